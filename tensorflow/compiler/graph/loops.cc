#include "tensorflow/compiler/graph/loops.h"

#include <algorithm>

#include "tensorflow/compiler/graph/regions.h"
#include "tensorflow/compiler/graph/rewrite.h"
#include "tensorflow/core/graph/frames.h"
#include "tensorflow/core/graph/traversal.h"

namespace headrace {
namespace {

class LoopOutliner {
 public:
  // `members` are in topological order, and include the loop's Enters and inner loops.
  LoopOutliner(const Graph& graph, const Frames& frames, int frame,
               const std::vector<NodeId>& members)
      : graph_(graph), frames_(frames), frame_(frame), members_(members) {}

  bool Recognize() {
    if (predicate_ == kNoNode) return false;
    const auto classify = [&](NodeId id) { return Classify(id); };
    const auto is_in_body = [&](NodeId merge) { return kinds_[NextOf(merge)] == Kind::kNext; };
    return std::all_of(members_.begin(), members_.end(), classify) &&
           std::all_of(merges_.begin(), merges_.end(), is_in_body) &&
           kinds_[predicate_] == Kind::kCondition &&
           !(condition_branches_ && body_needs_condition_);
  }

  absl::StatusOr<OutlinedLoop> Outline() {
    for (const std::vector<NodeId>* inputs : {&merges_, &invariants_}) {
      for (const NodeId id : *inputs) places_.emplace(Endpoint{id, 0}, places_.size());
    }
    OutlinedLoop loop;
    Rewrite body = CopyOf(Kind::kBody);
    for (const NodeId merge : merges_) {
      const Node& next = graph_.node(NextOf(merge));
      body.AddResult(next.inputs[0], graph_.TypeOf({merge, 0}), ControlsOf(next));
    }
    TF_ASSIGN_OR_RETURN(Rewrite::Result finished_body, std::move(body).Finish());
    std::vector<Endpoint> needs[2] = {{graph_.node(predicate_).inputs[0]}, {}};
    for (const Endpoint argument : finished_body.arguments) {
      if (kinds_[argument.node] == Kind::kPrelude) needs[1].push_back(argument);
      if (kinds_[argument.node] == Kind::kCondition) needs[0].push_back(argument);
    }
    int next_place = static_cast<int>(places_.size());
    for (const auto& [part, kind] :
         {std::pair{&loop.condition, Kind::kCondition}, {&loop.prelude, Kind::kPrelude}}) {
      Rewrite rewrite = CopyOf(kind);
      const std::vector<Endpoint>& results = needs[kind == Kind::kPrelude];
      for (const Endpoint result : results) rewrite.AddResult(result, graph_.TypeOf(result));
      TF_ASSIGN_OR_RETURN(Rewrite::Result finished, std::move(rewrite).Finish());
      *part = MakePart(std::move(finished), next_place, results.size());
      for (const Endpoint result : results) places_.emplace(result, next_place++);
    }
    loop.body = MakePart(std::move(finished_body), 0, merges_.size());
    return loop;
  }

  // Adds the node that stands for the loop.
  NodeId AddTo(Rewrite& outer) const {
    std::vector<NodeId> enters;
    for (const NodeId merge : merges_) enters.push_back(EnterOf(merge));
    enters.insert(enters.end(), invariants_.begin(), invariants_.end());
    std::vector<Endpoint> inputs;
    std::vector<NodeId> controls;
    DataTypes types;
    for (const NodeId id : enters) {
      const Node& enter = graph_.node(id);
      inputs.push_back(enter.inputs[0]);
      types.push_back(enter.info->input_types()[0]);
      controls.insert(controls.end(), enter.control_inputs.begin(), enter.control_inputs.end());
    }
    const DataTypes outputs(types.begin(), types.begin() + merges_.size());
    const NodeId added =
        outer.Add(MakeInternalNode(graph_.node(predicate_).name(), "_Loop", types, outputs), inputs,
                  controls);
    for (const NodeId exit : exits_) {
      const Endpoint merge = graph_.node(graph_.node(exit).inputs[0].node).inputs[0];
      outer.Redirect({exit, 0}, {added, places_.at(merge)});
      outer.RedirectControl(exit, added);
    }
    return added;
  }

 private:
  enum class Kind {
    kNone,
    kEnter,
    kInvariant,
    kMerge,
    kCondition,
    kSwitch,
    kExit,
    kBody,
    kPrelude,
    kNext
  };

  NodeId InputWithRole(NodeId merge, Role role) const {
    for (const Endpoint input : graph_.node(merge).inputs) {
      if (graph_.node(input.node).role == role) return input.node;
    }
    return kNoNode;
  }
  NodeId EnterOf(NodeId merge) const { return InputWithRole(merge, Role::kEnter); }
  NodeId NextOf(NodeId merge) const { return InputWithRole(merge, Role::kNextIteration); }

  // Gives the node a kind, unless it is not where the form allows.
  bool Classify(NodeId id) {
    const Node& node = graph_.node(id);
    if (frames_.runs_in[id] == kRootFrame) {
      const bool is_invariant = node.info->attr<bool>("is_constant");
      kinds_[id] = is_invariant ? Kind::kInvariant : Kind::kEnter;
      if (is_invariant) invariants_.push_back(id);
      writes_variables_ |= IsRef(node.info->input_types()[0]);
      return true;
    }
    if (frames_.runs_in[id] != frame_) return ClassifyOther(id);
    const bool is_bare = node.control_inputs.empty();
    if (node.role == Role::kMerge && NextOf(id) != kNoNode) {
      kinds_[merges_.emplace_back(id)] = Kind::kMerge;
      return is_bare && node.inputs.size() == 2 && kinds_[EnterOf(id)] == Kind::kEnter &&
             graph_.TypeOf({id, 0}) == graph_.TypeOf({EnterOf(id), 0});
    }
    if (node.role == Role::kSwitch && node.inputs[1].node == predicate_) {
      kinds_[switches_.emplace_back(id)] = Kind::kSwitch;
      return is_bare && node.inputs[0].index == 0 && kinds_[node.inputs[0].node] == Kind::kMerge &&
             graph_.TypeOf({id, 0}) == graph_.TypeOf(node.inputs[0]);
    }
    if (node.role == Role::kExit) {
      kinds_[exits_.emplace_back(id)] = Kind::kExit;
      return is_bare && node.inputs[0].index == 0 && kinds_[node.inputs[0].node] == Kind::kSwitch;
    }
    return ClassifyOther(id);
  }

  bool ClassifyOther(NodeId id) {
    const Node& node = graph_.node(id);
    for (const Endpoint input : node.inputs) {
      const Kind source = kinds_[input.node];
      if (input.index != (source == Kind::kSwitch) &&
          (source == Kind::kSwitch || source == Kind::kMerge)) {
        return false;
      }
    }
    for (const NodeId source : node.control_inputs) {
      if (kinds_[source] == Kind::kSwitch) return false;
    }
    bool is_misplaced = false;
    bool is_in_body = false;
    bool needs_condition = false;
    ForEachSource(node, [&](NodeId source) {
      const Kind kind = kinds_[source];
      const bool is_back_edge = graph_.node(source).role == Role::kNextIteration;
      is_misplaced |= kind == Kind::kEnter || (is_back_edge && frames_.runs_in[id] == frame_);
      is_in_body |= kind == Kind::kSwitch || kind == Kind::kBody || kind == Kind::kPrelude;
      needs_condition |= kind == Kind::kCondition;
    });
    kinds_[id] = is_in_body ? Kind::kBody : Kind::kCondition;
    const bool is_own = frames_.runs_in[id] == frame_;
    if (is_in_body && is_own && node.role == Role::kNextIteration) kinds_[id] = Kind::kNext;
    if (is_in_body && is_own && IsInvariant(node)) kinds_[id] = Kind::kPrelude;
    condition_branches_ |= !is_in_body && node.role == Role::kSwitch;
    body_needs_condition_ |= is_in_body && needs_condition;
    // An inner loop is wholly in one part.
    const int inner = node.role == Role::kEnter ? frames_.sends_to[id] : frames_.runs_in[id];
    return !is_misplaced &&
           (inner == frame_ || inner_kinds_.emplace(inner, kinds_[id]).first->second == kinds_[id]);
  }

  // A pivot only makes what waits for it run once in each iteration.
  bool IsPivot(NodeId id) {
    const Node& node = graph_.node(id);
    return kinds_[id] == Kind::kMerge ||
           (node.role == Role::kIdentity && node.control_inputs.empty() &&
            kinds_[node.inputs[0].node] == Kind::kSwitch);
  }

  std::vector<NodeId> ControlsOf(const Node& node) {
    std::vector<NodeId> controls;
    std::copy_if(node.control_inputs.begin(), node.control_inputs.end(),
                 std::back_inserter(controls), [&](NodeId source) { return !IsPivot(source); });
    return controls;
  }

  // An invariant may alias a variable, so nothing is hoisted from a loop that can write one.
  bool IsInvariant(const Node& node) {
    const auto is_fixed = [&](Endpoint input) {
      return kinds_[input.node] == Kind::kInvariant || kinds_[input.node] == Kind::kPrelude;
    };
    return (!writes_variables_ || node.role == Role::kConstant) && FitsRegion(node) &&
           !node.op().is_stateful && ControlsOf(node).empty() &&
           std::all_of(node.inputs.begin(), node.inputs.end(), is_fixed);
  }

  Rewrite CopyOf(Kind kind) {
    Rewrite rewrite(graph_);
    for (const NodeId id : switches_) rewrite.Substitute({id, 1}, graph_.node(id).inputs[0]);
    std::vector<NodeId> ids = members_;
    std::sort(ids.begin(), ids.end());
    for (const NodeId id : ids) {
      const Node& node = graph_.node(id);
      if (id == predicate_) {
        rewrite.Substitute({id, 0}, node.inputs[0]);
      } else if (kinds_[id] == kind &&
                 !(node.role == Role::kConstant && ControlsOf(node).empty())) {
        rewrite.Replace(id, node.info, node.inputs, ControlsOf(node));
      }
    }
    return rewrite;
  }

  OutlinedLoop::Part MakePart(Rewrite::Result finished, int first_result,
                              size_t num_results) const {
    OutlinedLoop::Part part = {
        std::move(finished.graph), {}, first_result, static_cast<int>(num_results)};
    for (const Endpoint argument : finished.arguments)
      part.arguments.push_back(places_.at(argument));
    return part;
  }

  const Graph& graph_;
  const Frames& frames_;
  const int frame_;
  const std::vector<NodeId>& members_;
  const NodeId predicate_ = frames_.loops[frame_].loop_cond;

  absl::flat_hash_map<NodeId, Kind> kinds_;
  absl::flat_hash_map<int, Kind> inner_kinds_;  // By frame.
  std::vector<NodeId> invariants_;
  std::vector<NodeId> merges_;
  std::vector<NodeId> switches_;
  std::vector<NodeId> exits_;
  bool writes_variables_ = false;
  bool condition_branches_ = false;  // Then what the body needs of it might be dead.
  bool body_needs_condition_ = false;
  absl::flat_hash_map<Endpoint, int> places_;
};

}  // namespace

absl::StatusOr<GraphWithLoops> OutlineLoops(const Graph& graph,
                                            absl::FunctionRef<bool(const Node&)> may_block) {
  TF_ASSIGN_OR_RETURN(const Frames frames, Frames::Analyze(graph));
  if (frames.loops.size() == 1) return GraphWithLoops{graph, {}};
  TF_ASSIGN_OR_RETURN(std::vector<NodeId> order, TopologicalOrder(graph));
  // A loop's own Enters depend on none of its other nodes, so they can be seen first.
  std::stable_partition(order.begin(), order.end(),
                        [&](NodeId id) { return frames.runs_in[id] == kRootFrame; });
  std::vector<std::vector<NodeId>> members(frames.loops.size());
  for (const NodeId id : order) members[frames.OutermostLoopOf(id)].push_back(id);

  Rewrite outer(graph);
  std::map<NodeId, OutlinedLoop> loops;
  std::vector<bool> is_handled(frames.loops.size());
  std::vector<bool> is_outlined(frames.loops.size());
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    const int frame = frames.OutermostLoopOf(id);
    if (frame != kRootFrame && !is_handled[frame]) {
      is_handled[frame] = true;
      LoopOutliner outliner(graph, frames, frame, members[frame]);
      const auto blocks = [&](NodeId member) { return may_block(graph.node(member)); };
      if (std::none_of(members[frame].begin(), members[frame].end(), blocks) &&
          outliner.Recognize()) {
        TF_ASSIGN_OR_RETURN(OutlinedLoop loop, outliner.Outline());
        loops.emplace(outliner.AddTo(outer), std::move(loop));
        is_outlined[frame] = true;
      }
    }
    if (!is_outlined[frame]) outer.Copy(id);
  }
  TF_ASSIGN_OR_RETURN(Rewrite::Result result, std::move(outer).Finish());
  // An Enter that waits for an Exit of its own loop makes a cycle of one node.
  if (!TopologicalOrder(result.graph).ok()) return GraphWithLoops{graph, {}};
  return GraphWithLoops{std::move(result.graph), std::move(loops)};
}

}  // namespace headrace
