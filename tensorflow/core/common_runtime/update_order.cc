#include "tensorflow/core/common_runtime/update_order.h"

#include <algorithm>
#include <deque>

#include "absl/strings/match.h"
#include "tensorflow/core/graph/traversal.h"

namespace headrace {
namespace {

// A variable goes by the number of the node that yields it.
struct VariableUse {
  NodeId variable;
  bool writes;
};

// By node: the variables that it reads or writes, directly or through aliases.
std::vector<std::vector<VariableUse>> FindAccesses(const Graph& graph, const Frames& frames) {
  std::vector<std::vector<VariableUse>> accesses(graph.num_nodes());
  std::vector<NodeId> aliased(graph.num_nodes(), kNoNode);
  const std::vector<NodeId> order = *TopologicalOrder(graph);
  for (const NodeId id : order) {
    const Node& node = graph.node(id);
    const DataTypes& outputs = node.info->output_types();
    const bool yields_ref = !outputs.empty() && IsRef(outputs[0]);
    if (node.inputs.empty()) {
      // The string handle of a queue or an accumulator is a ref too, but is never written.
      if (yields_ref && !absl::EndsWith(node.op().outputs[0].name, "handle")) aliased[id] = id;
      continue;
    }
    if (yields_ref || node.op().aliases_input) aliased[id] = aliased[node.inputs[0].node];

    const bool computes =
        node.role == Role::kOrdinary || node.role == Role::kIdentity || node.role == Role::kSend;
    if (!computes || frames.runs_in[id] != kRootFrame) continue;
    const bool only_looks = node.op().aliases_input || node.op().name == "IsVariableInitialized";
    for (int i = 0; i < node.inputs.size(); ++i) {
      const NodeId variable = aliased[node.inputs[i].node];
      if (variable == kNoNode) continue;
      accesses[id].push_back({variable, IsRef(node.info->input_types()[i]) && !only_looks});
    }
  }
  return accesses;
}

// A topological order that puts each update off for as long as it can.
std::vector<NodeId> OrderWithLateUpdates(Successors successors,
                                         const std::vector<std::vector<VariableUse>>& accesses) {
  std::vector<int> reads_left(accesses.size());
  for (const std::vector<VariableUse>& node : accesses) {
    for (const VariableUse access : node) reads_left[access.variable] += !access.writes;
  }
  std::deque<NodeId> updates;
  std::deque<NodeId> others;
  const auto make_ready = [&](NodeId id) {
    const auto writes = [](VariableUse access) { return access.writes; };
    (std::any_of(accesses[id].begin(), accesses[id].end(), writes) ? updates : others)
        .push_back(id);
  };
  const auto overtakes_no_read = [&](NodeId id) {
    const auto overtakes = [&](VariableUse a) { return a.writes && reads_left[a.variable] > 0; };
    return std::none_of(accesses[id].begin(), accesses[id].end(), overtakes);
  };
  for (NodeId id = 0; id < accesses.size(); ++id) {
    if (successors.num_incoming[id] == 0) make_ready(id);
  }
  std::vector<NodeId> order;
  while (!others.empty() || !updates.empty()) {
    if (others.empty()) {
      auto update = std::find_if(updates.begin(), updates.end(), overtakes_no_read);
      if (update == updates.end()) update = updates.begin();
      others.push_back(*update);
      updates.erase(update);
    }
    const NodeId id = order.emplace_back(others.front());
    others.pop_front();
    for (const VariableUse access : accesses[id]) reads_left[access.variable] -= !access.writes;
    for (const NodeId target : successors.of[id]) {
      if (--successors.num_incoming[target] == 0) make_ready(target);
    }
  }
  return order;
}

}  // namespace

NodeOrder OrderUpdates(const Graph& graph, const Frames& frames,
                       absl::FunctionRef<bool(NodeId)> may_block) {
  const std::vector<std::vector<VariableUse>> accesses = FindAccesses(graph, frames);
  const Successors successors(graph);
  const std::vector<NodeId> order = OrderWithLateUpdates(successors, accesses);

  // Pairs that follow one topological order make no cycle of edges. But a node that blocks, or an
  // Exit, also waits for others in ways that no edge shows; so what comes after such a node must
  // not hold up what comes before one of those others.
  std::vector<bool> may_be_awaited(graph.num_nodes());
  for (auto id = order.rbegin(); id != order.rend(); ++id) {
    const Role role = graph.node(*id).role;
    may_be_awaited[*id] = role == Role::kSend || role == Role::kEnter || may_block(*id) ||
                          std::any_of(successors.of[*id].begin(), successors.of[*id].end(),
                                      [&](NodeId target) { return may_be_awaited[target]; });
  }

  struct History {
    NodeId last_write = kNoNode;
    std::vector<NodeId> reads_since;
  };
  std::vector<History> histories(graph.num_nodes());
  std::vector<bool> may_wait(graph.num_nodes());
  NodeOrder pairs;
  for (const NodeId id : order) {
    const auto follow = [&](NodeId earlier) {
      if (earlier == kNoNode || earlier == id || (may_wait[earlier] && may_be_awaited[id])) return;
      pairs.emplace_back(earlier, id);
      if (may_wait[earlier]) may_wait[id] = true;
    };
    for (const VariableUse access : accesses[id]) {
      History& history = histories[access.variable];
      follow(history.last_write);
      if (access.writes) {
        std::for_each(history.reads_since.begin(), history.reads_since.end(), follow);
        history = {id, {}};
      } else {
        history.reads_since.push_back(id);
      }
    }
    if (may_block(id) || graph.node(id).role == Role::kExit) may_wait[id] = true;
    if (!may_wait[id]) continue;
    for (const NodeId target : successors.of[id]) may_wait[target] = true;
  }
  return pairs;
}

}  // namespace headrace
