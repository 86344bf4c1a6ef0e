// The reduction driver: sums, products and extremes over any axes, in parallel.
//
// Long axes are reduced in blocks, then the blocks' results likewise. So rounding errors grow with
// the logarithm of the length, and the result does not depend on the number of threads.
#pragma once

#include "tensorflow/core/codegen/loops.h"
#include "tensorflow/core/framework/kernel_context.h"

namespace headrace {

// Reduces `axes` of `x`, which are in [-rank, rank) and may repeat. `shape` is the result's, and
// must have as many elements as the other axes. The result has the type of `x`, and is a view of it
// if there is nothing to reduce.
//
//   TF_ASSIGN_OR_RETURN(Tensor sums, Reduce(ctx, Reduction::kSum, matrix, {0}, {matrix.dim(1)}));
absl::StatusOr<Tensor> Reduce(const KernelContext& ctx, Reduction reduction, const Tensor& x,
                              absl::Span<const int64_t> axes, const Shape& shape);

// A scalar holding the result of reducing nothing. For extremes that is infinite where the type
// allows, unless `finite` is set.
absl::StatusOr<Tensor> NeutralElement(Reduction reduction, DataType type, bool finite = false);

}  // namespace headrace
