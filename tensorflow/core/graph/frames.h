// Which loop each node is in.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "tensorflow/core/graph/graph.h"

namespace headrace {

inline constexpr int kRootFrame = 0;
inline constexpr int kMaxLoopDepth = 256;

struct Frames {
  struct Loop {
    std::string name;
    int parent = kRootFrame;
    int depth = 0;
    int64_t parallel_iterations = 1;
    NodeId loop_cond = kNoNode;  // A piece of a partitioned loop may have none.
  };

  // Fails if a node takes inputs from two frames, or an op is in a frame where it cannot be.
  static absl::StatusOr<Frames> Analyze(const Graph& graph);

  // The loop, right under the root, that a node is in or enters; or else kRootFrame.
  int OutermostLoopOf(NodeId id) const {
    int frame = std::max(runs_in[id], sends_to[id]);
    while (loops[frame].depth > 1) frame = loops[frame].parent;
    return frame;
  }

  std::vector<Loop> loops;  // By frame: the root first, and parents before their children.

  // By node. The two differ only for an Enter or an Exit.
  std::vector<int> runs_in;
  std::vector<int> sends_to;
};

}  // namespace headrace
