#include "tensorflow/core/graph/traversal.h"

namespace headrace {

Successors::Successors(const Graph& graph)
    : of(graph.num_nodes()), num_incoming(graph.num_nodes()) {
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    const Node& node = graph.node(id);
    ForEachSource(node, [&](NodeId source) {
      if (node.role == Role::kMerge && graph.node(source).role == Role::kNextIteration) return;
      of[source].push_back(id);
      ++num_incoming[id];
    });
  }
}

absl::StatusOr<std::vector<NodeId>> TopologicalOrder(const Graph& graph) {
  Successors successors(graph);
  std::vector<NodeId> order;
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    for (const Endpoint input : graph.node(id).inputs) {
      if (input.node != kNoNode) continue;
      return graph.node(id).info->Blame(errors::InvalidArgument("An input is not connected"));
    }
    if (successors.num_incoming[id] == 0) order.push_back(id);
  }
  for (size_t next = 0; next < order.size(); ++next) {
    for (const NodeId target : successors.of[order[next]]) {
      if (--successors.num_incoming[target] == 0) order.push_back(target);
    }
  }
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    if (successors.num_incoming[id] == 0) continue;
    return graph.node(id).info->Blame(errors::InvalidArgument("The graph contains a cycle"));
  }
  return order;
}

}  // namespace headrace
