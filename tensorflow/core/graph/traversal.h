// Walking a graph. A back edge is one from a NextIteration; without those a graph has no cycle.
#pragma once

#include <vector>

#include "tensorflow/core/graph/graph.h"

namespace headrace {

// Pairs of nodes that must run in this order, though no edge says so.
using NodeOrder = std::vector<std::pair<NodeId, NodeId>>;

// Calls visit(source) for each data and control edge into `node`.
template <typename Visit>
void ForEachSource(const Node& node, Visit visit) {
  for (const Endpoint input : node.inputs) {
    if (input.node != kNoNode) visit(input.node);
  }
  for (const NodeId input : node.control_inputs) visit(input);
}

// The edges, back edges apart, as a topological sort needs them.
struct Successors {
  explicit Successors(const Graph& graph);

  std::vector<std::vector<NodeId>> of;  // With a repeat for each further edge.
  std::vector<int> num_incoming;
};

// Every node after its sources, back edges apart. Fails on a cycle or an input that is not joined.
absl::StatusOr<std::vector<NodeId>> TopologicalOrder(const Graph& graph);

}  // namespace headrace
