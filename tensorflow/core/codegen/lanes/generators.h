// What LaneLoop::Compile chooses between.
#pragma once

#include "tensorflow/core/codegen/lanes/lane_loop.h"

namespace headrace {

// Interprets the code with Highway, a block of columns at a time.
std::shared_ptr<const LaneLoop> NewPortableLoop(const LaneLoopSpec& spec);

// Writes machine code with Xbyak.
absl::StatusOr<std::shared_ptr<const LaneLoop>> NewX86Loop(const LaneLoopSpec& spec,
                                                           bool has_avx512);

}  // namespace headrace
