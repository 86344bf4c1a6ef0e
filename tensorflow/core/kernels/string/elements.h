// Ways to go through the elements of string tensors.
#pragma once

#include <string>
#include <vector>

#include "tensorflow/core/framework/kernel_context.h"

namespace headrace {

// Sets each element of output 0 to `function` of the matching string of input 0, in parallel.
template <typename T, typename Function>
absl::Status MapStrings(KernelContext& ctx, Function function) {
  constexpr int64_t kCostInBytes = 512;  // About that of one allocation.
  const std::string* strings = ctx.input(0).data<std::string>();
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  T* results = output->mutable_data<T>();
  ctx.ParallelFor(output->num_elements(), kCostInBytes, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) results[i] = function(strings[i]);
  });
  return absl::OkStatus();
}

// The offset of each element of a box, in row-major order.
inline std::vector<int64_t> BoxOffsets(const Dims& sizes, const Dims& strides) {
  std::vector<int64_t> offsets(Shape(sizes).num_elements());
  if (offsets.empty()) return offsets;
  int64_t filled = 1;
  for (int axis = static_cast<int>(sizes.size()) - 1; axis >= 0; filled *= sizes[axis--]) {
    for (int64_t i = filled; i < filled * sizes[axis]; ++i) {
      offsets[i] = offsets[i - filled] + strides[axis];
    }
  }
  return offsets;
}

}  // namespace headrace
