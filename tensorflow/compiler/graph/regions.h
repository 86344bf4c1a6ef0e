// Gathering nodes into regions: pieces without state, branches or waiting, which can be specialised
// to the shapes of their inputs and run straight through.
#pragma once

#include <map>

#include "absl/functional/function_ref.h"
#include "tensorflow/core/graph/traversal.h"

namespace headrace {

// Whether the node, unless it blocks, may be in a region. Ops whose shapes depend on their data may
// not, so that what follows them can be specialised to what they yield.
bool FitsRegion(const Node& node);

struct GraphWithRegions {
  Graph graph;
  NodeOrder order;
  std::map<NodeId, Graph> regions;  // Each has an _Arg per input, and a _Retval per output.
};

// Replaces each region outside loops by one node. Its nodes are alive or dead together, and waiting
// for all of its inputs cannot deadlock.
absl::StatusOr<GraphWithRegions> FindRegions(const Graph& graph, const NodeOrder& order,
                                             absl::FunctionRef<bool(const Node&)> may_block);

}  // namespace headrace
