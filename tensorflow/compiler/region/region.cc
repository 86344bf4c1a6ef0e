#include "tensorflow/compiler/region/region.h"

#include <queue>

#include "tensorflow/core/graph/traversal.h"

namespace headrace {
namespace {

// The order in which a model was written keeps a tensor's uses near its making.
std::vector<NodeId> WrittenOrder(const Graph& graph) {
  Successors successors(graph);
  std::priority_queue<NodeId, std::vector<NodeId>, std::greater<>> ready;
  std::vector<NodeId> order;
  const auto visit = [&](NodeId id) {
    order.push_back(id);
    for (const NodeId target : successors.of[id]) {
      if (--successors.num_incoming[target] == 0) ready.push(target);
    }
  };
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    if (graph.node(id).inputs.empty() && graph.node(id).control_inputs.empty()) visit(id);
  }
  while (!ready.empty()) {
    const NodeId next = ready.top();
    ready.pop();
    visit(next);
  }
  return order;
}

}  // namespace

Region::Region(Graph graph, std::vector<std::shared_ptr<Kernel>> kernels, Device& device,
               bool dumps)
    : source_{std::move(graph), {}, std::move(kernels), &device},
      dumps_(dumps),
      programs_(device,
                dumps ? absl::StrCat("A region of ", source_.graph.num_nodes(), " nodes") : "") {
  source_.order = WrittenOrder(source_.graph);
}

}  // namespace headrace
