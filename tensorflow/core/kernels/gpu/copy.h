// Moving elements within a GPU's memory.
#pragma once

#include "tensorflow/core/kernels/gpu/launch.h"

namespace headrace::gpu {

// Where a box lies within a tensor, counted in elements.
struct Box {
  const Tensor& tensor;
  const Dims& strides;
  int64_t offset = 0;
};

// The tensors' elements have one size. The boxes must not overlap.
absl::Status Copy(const KernelContext& ctx, const Dims& sizes, const Box& to, const Box& from);

// The same memory as unsigned integers, so that one kernel moves all types of a size.
Tensor AsBits(const Tensor& tensor);

// Whether one launch of JoinSmall is quicker than a Copy of each part.
constexpr bool IsSmallJoin(int parts, int64_t elements) {
  return parts <= 8 && elements <= 1 << 18;
}

// Puts the inputs [first, first + count), as matrices of so many `rows`, side by side in `out`.
absl::Status JoinSmall(const KernelContext& ctx, int first, int count, int64_t rows, Tensor& out);

}  // namespace headrace::gpu
