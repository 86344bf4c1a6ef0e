// The broadcast driver: runs a pointwise function over tensors of any rank and type, in parallel.
//
//   TF_ASSIGN_OR_RETURN(add_, Pointwise::Find("Add", dtype));            // In Init.
//   TF_RETURN_IF_ERROR(Map(ctx, add_, value, bias, *output));            // In Compute.
#pragma once

#include "tensorflow/core/codegen/pointwise.h"
#include "tensorflow/core/framework/kernel_context.h"

namespace headrace {

// out = function(x). They have as many elements, and may be the same memory.
absl::Status Map(const KernelContext& ctx, const Pointwise& function, const Tensor& x, Tensor& out);

// out = function(x, y). An operand has as many elements as `out`, and may then be the same memory,
// or else has a shape that broadcasts to that of `out`.
absl::Status Map(const KernelContext& ctx, const Pointwise& function, const Tensor& x,
                 const Tensor& y, Tensor& out);

// `x` repeated to fill a shape that it broadcasts to. A view if nothing needs repeating.
absl::StatusOr<Tensor> Expanded(const KernelContext& ctx, const Tensor& x, const Shape& shape);

// `x` in another type: itself, if it has that type already.
absl::StatusOr<Tensor> Converted(const KernelContext& ctx, const Tensor& x, DataType type);

// Sets an output to `result`, converted to the output's type.
absl::Status SetConvertedOutput(KernelContext& ctx, int index, const Tensor& result);

}  // namespace headrace
