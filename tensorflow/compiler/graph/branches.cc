#include "tensorflow/compiler/graph/branches.h"

#include <algorithm>
#include <optional>
#include <set>

#include "tensorflow/compiler/graph/rewrite.h"
#include "tensorflow/core/graph/traversal.h"

namespace headrace {
namespace {

int ArgumentIndex(const Node& node) { return static_cast<int>(node.info->attr<int64_t>("index")); }

class BranchRemover {
 public:
  BranchRemover(const Graph& graph, const std::map<int, bool>& arguments)
      : graph_(graph), taken_(graph.num_nodes(), kEither), is_dead_(graph.num_nodes()) {
    for (NodeId id = 0; id < graph.num_nodes(); ++id) {
      if (graph.node(id).op().name != "Switch") continue;
      const Node& source = graph.node(PredicateSource(graph, graph.node(id).inputs[1]).node);
      if (source.role == Role::kArg && arguments.count(ArgumentIndex(source)) != 0) {
        taken_[id] = arguments.at(ArgumentIndex(source));
      } else if (source.role == Role::kConstant && source.info->attr<Tensor>("value").rank() == 0) {
        taken_[id] = source.info->attr<Tensor>("value").scalar<bool>();
      }
    }
  }

  absl::StatusOr<Graph> Run() {
    if (std::count(taken_.begin(), taken_.end(), kEither) == taken_.size()) return graph_;
    TF_ASSIGN_OR_RETURN(const std::vector<NodeId> order, TopologicalOrder(graph_));
    for (const NodeId id : order) is_dead_[id] = Dies(graph_.node(id));
    if (!std::all_of(order.begin(), order.end(), [&](NodeId id) { return CanSettle(id); })) {
      return graph_;
    }
    DropUnneeded(order);
    Rewrite rewrite(graph_);
    for (NodeId id = 0; id < graph_.num_nodes(); ++id) {
      if (!is_dead_[id]) TF_RETURN_IF_ERROR(Keep(id, rewrite));
    }
    TF_ASSIGN_OR_RETURN(Rewrite::Result result, std::move(rewrite).Finish());
    return std::move(result.graph);
  }

 private:
  static constexpr int kEither = -1;

  bool IsDead(Endpoint edge) const {
    return is_dead_[edge.node] || (taken_[edge.node] != kEither && taken_[edge.node] != edge.index);
  }

  std::vector<Endpoint> LiveInputs(const Node& node) const {
    std::vector<Endpoint> inputs;
    std::copy_if(node.inputs.begin(), node.inputs.end(), std::back_inserter(inputs),
                 [&](Endpoint input) { return !IsDead(input); });
    return inputs;
  }

  bool Dies(const Node& node) const {
    const std::vector<Endpoint> live = LiveInputs(node);
    if (node.role == Role::kMerge) {
      return std::all_of(live.begin(), live.end(), [&](Endpoint input) {
        return graph_.node(input.node).role == Role::kNextIteration;
      });
    }
    const auto is_dead = [&](NodeId source) { return is_dead_[source]; };
    const std::vector<NodeId>& controls = node.control_inputs;
    if (node.role == Role::kControlTrigger) return false;
    return live.size() < node.inputs.size() ||
           std::any_of(controls.begin(), controls.end(), is_dead);
  }

  // A dead node must be able to vanish, and a live one to do without its dead sources.
  bool CanSettle(NodeId id) const {
    const Node& node = graph_.node(id);
    if (is_dead_[id]) {
      return node.role != Role::kSend && node.role != Role::kRecv && node.role != Role::kRetval;
    }
    const auto is_live = [&](NodeId source) { return !is_dead_[source]; };
    if (node.role == Role::kControlTrigger && !node.control_inputs.empty()) {
      // Only its sources say which loop it is in.
      return std::any_of(node.control_inputs.begin(), node.control_inputs.end(), is_live);
    }
    for (const Endpoint input : node.inputs) {
      const Node& source = graph_.node(input.node);
      if (source.role == Role::kNextIteration && IsDead(input)) return false;
      const bool is_cut = source.role == Role::kMerge && LiveInputs(source) != source.inputs;
      if (is_cut && input.index == 1) return false;  // The number of the chosen input would change.
    }
    return true;
  }

  // Drops what was computed for dead nodes alone.
  void DropUnneeded(const std::vector<NodeId>& order) {
    const Successors successors(graph_);
    for (auto id = order.rbegin(); id != order.rend(); ++id) {
      const Node& node = graph_.node(*id);
      const DataTypes& types = node.info->input_types();
      const bool is_pure =
          !node.op().is_stateful && std::none_of(types.begin(), types.end(), IsRef);
      const bool is_plain =
          node.role == Role::kIdentity || node.role == Role::kConstant || taken_[*id] != kEither;
      const std::vector<NodeId>& users = successors.of[*id];
      if (is_pure && is_plain && !users.empty() &&
          std::all_of(users.begin(), users.end(), [&](NodeId user) { return is_dead_[user]; })) {
        is_dead_[*id] = true;
      }
    }
  }

  absl::Status Keep(NodeId id, Rewrite& rewrite) const {
    const Node& node = graph_.node(id);
    std::vector<Endpoint> inputs = LiveInputs(node);
    const bool is_settled = taken_[id] != kEither;
    if (!is_settled && inputs.size() == node.inputs.size()) {
      rewrite.Copy(id);
      return absl::OkStatus();
    }
    std::vector<NodeId> controls = node.control_inputs;
    std::string op = node.op().name;
    AttrMap attrs = {{"T", node.info->attr<DataType>("T")}};
    if (is_settled) {
      controls.push_back(inputs[1].node);  // The predicate may itself be dead.
      inputs.pop_back();
    }
    if (is_settled || (op == "Merge" && inputs.size() == 1 && controls.empty())) {
      op = "Identity";
    } else {
      attrs["N"] = static_cast<int64_t>(inputs.size());
    }
    TF_ASSIGN_OR_RETURN(const OpDef* definition, graph_.library().LookUpOp(op));
    TF_ASSIGN_OR_RETURN(auto info, NodeInfo::Make(node.name(), *definition, std::move(attrs)));
    const NodeId added = rewrite.Replace(id, std::move(info), inputs, controls);
    if (is_settled) rewrite.Redirect({id, taken_[id]}, {added, 0});
    return absl::OkStatus();
  }

  const Graph& graph_;
  std::vector<int> taken_;  // By node: the output that a Switch is known to take.
  std::vector<bool> is_dead_;
};

}  // namespace

Endpoint PredicateSource(const Graph& graph, Endpoint predicate) {
  while (true) {
    const Node& node = graph.node(predicate.node);
    if (node.role != Role::kIdentity && node.op().name != "PlaceholderWithDefault")
      return predicate;
    if (IsRef(graph.TypeOf(node.inputs[0]))) return predicate;
    predicate = node.inputs[0];
  }
}

std::vector<int> PredicateArguments(const Graph& graph) {
  std::set<int> indices;
  for (const Node& node : graph.nodes()) {
    if (node.op().name != "Switch") continue;
    const Node& source = graph.node(PredicateSource(graph, node.inputs[1]).node);
    if (source.role == Role::kArg) indices.insert(ArgumentIndex(source));
  }
  return {indices.begin(), indices.end()};
}

absl::StatusOr<Graph> RemoveDeadBranches(const Graph& graph, const std::map<int, bool>& arguments) {
  return BranchRemover(graph, arguments).Run();
}

}  // namespace headrace
