// Which elements a strided slice picks. Shape rules and kernels share this.
#pragma once

#include "tensorflow/core/framework/node_info.h"

namespace headrace {

// Bit i of a mask is about item i of a subscript such as `x[1, ..., None, ::2]`.
struct SliceMasks {
  static SliceMasks Of(const NodeInfo& node);

  uint64_t begin = 0;  // The item has no start.
  uint64_t end = 0;    // The item has no stop.
  uint64_t ellipsis = 0;
  uint64_t new_axis = 0;
  uint64_t shrink_axis = 0;  // The item is one index, not a range.
};

struct SlicePlan {
  // For each axis of the input: `count` elements, `step` apart, from `first` on.
  Dims first;
  Dims step;
  Dims count;

  Dims shape;  // The counts, with axes added and dropped.
};

// `begin` and `end` are as long as `strides`, or null if they are not known. Then, as where the
// input's size is unknown, a count is kUnknownDim unless it follows from the masks.
absl::StatusOr<SlicePlan> PlanSlice(const Dims& input, const SliceMasks& masks, const Dims* begin,
                                    const Dims* end, const Dims& strides);

}  // namespace headrace
