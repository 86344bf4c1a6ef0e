#pragma once

#include "absl/functional/function_ref.h"
#include "tensorflow/core/graph/frames.h"
#include "tensorflow/core/graph/traversal.h"

namespace headrace {

// Ref variables are updated in place, so a read and an update that the graph leaves unordered would
// race. Returns (earlier, later) pairs that settle each such race outside loops, the read going
// first wherever it can. Waiting on them never deadlocks; a race is left where it might.
NodeOrder OrderUpdates(const Graph& graph, const Frames& frames,
                       absl::FunctionRef<bool(NodeId)> may_block);

}  // namespace headrace
