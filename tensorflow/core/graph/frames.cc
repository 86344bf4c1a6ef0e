#include "tensorflow/core/graph/frames.h"

#include <map>

#include "tensorflow/core/graph/traversal.h"

namespace headrace {
namespace {

constexpr int kUnvisited = -1;

absl::Status CheckFrameOf(const Graph& graph, const Frames& frames, NodeId id) {
  const Node& node = graph.node(id);
  const int frame = frames.runs_in[id];
  const std::string& name = frames.loops[frame].name;
  absl::Status status;
  ForEachSource(node, [&](NodeId source) {
    if (frames.sends_to[source] == frame) return;
    status = errors::InvalidArgument("The node has inputs from different frames: '", name,
                                     "', and '", frames.loops[frames.sends_to[source]].name, "' (",
                                     graph.node(source).name(), ")");
  });
  if (frame == kRootFrame && (node.role == Role::kExit || node.role == Role::kNextIteration)) {
    return errors::InvalidArgument("The node is not inside a loop");
  }
  if (frame != kRootFrame && node.role == Role::kRetval) {
    return errors::InvalidArgument("Cannot fetch ", graph.NameOf(node.inputs[0]),
                                   ", which is inside the loop '", name, "'");
  }
  return status;
}

}  // namespace

absl::StatusOr<Frames> Frames::Analyze(const Graph& graph) {
  TF_ASSIGN_OR_RETURN(const std::vector<NodeId> order, TopologicalOrder(graph));
  Frames frames;
  frames.loops.emplace_back();
  frames.runs_in.resize(graph.num_nodes(), kRootFrame);
  frames.sends_to.resize(graph.num_nodes(), kUnvisited);
  std::map<std::pair<int, std::string>, int> children;
  for (const NodeId id : order) {
    const Node& node = graph.node(id);
    int& frame = frames.runs_in[id];
    ForEachSource(node, [&](NodeId source) { frame = std::max(frame, frames.sends_to[source]); });
    frames.sends_to[id] = node.role == Role::kExit ? frames.loops[frame].parent : frame;
    if (node.role == Role::kLoopCond) frames.loops[frame].loop_cond = id;
    if (node.role != Role::kEnter) continue;

    const Loop loop = {node.info->attr<std::string>("frame_name"), frame,
                       frames.loops[frame].depth + 1,
                       node.info->attr<int64_t>("parallel_iterations")};
    if (loop.parallel_iterations < 1) {
      return node.info->Blame(errors::InvalidArgument(
          "parallel_iterations must be positive, but is ", loop.parallel_iterations));
    }
    if (loop.depth > kMaxLoopDepth) {
      return node.info->Blame(
          errors::InvalidArgument("Loops are nested more than ", kMaxLoopDepth, " deep"));
    }
    const auto [child, is_new] = children.try_emplace({frame, loop.name}, frames.loops.size());
    if (is_new) frames.loops.push_back(loop);
    frames.sends_to[id] = child->second;
  }
  for (const NodeId id : order) {
    const absl::Status status = CheckFrameOf(graph, frames, id);
    if (!status.ok()) return graph.node(id).info->Blame(status);
  }
  return frames;
}

}  // namespace headrace
