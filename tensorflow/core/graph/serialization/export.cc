#include "tensorflow/core/graph/serialization/export.h"

namespace headrace {

NodeDef ExportNode(const Graph& graph, NodeId id) {
  const Node& node = graph.node(id);
  NodeDef stored{node.name(), node.op().name, {}, node.device, node.info->attrs()};
  for (const Endpoint input : node.inputs) {
    stored.inputs.push_back(input.index == 0 ? graph.node(input.node).name() : graph.NameOf(input));
  }
  for (const NodeId input : node.control_inputs) {
    stored.inputs.push_back("^" + graph.node(input).name());
  }
  return stored;
}

GraphDef ExportGraph(const Graph& graph) {
  GraphDef stored{{}, graph.library(), {}};
  stored.nodes.reserve(graph.num_nodes());
  for (NodeId id = 0; id < graph.num_nodes(); ++id) stored.nodes.push_back(ExportNode(graph, id));
  return stored;
}

}  // namespace headrace
