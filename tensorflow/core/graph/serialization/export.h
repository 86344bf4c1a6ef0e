// From a Graph to its stored form.
#pragma once

#include "tensorflow/core/graph/graph.h"
#include "tensorflow/core/util/graph_def.h"

namespace headrace {

// Every input must be joined.
NodeDef ExportNode(const Graph& graph, NodeId id);
GraphDef ExportGraph(const Graph& graph);

}  // namespace headrace
