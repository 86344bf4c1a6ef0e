// Lets a kernel that is written for float and double take the 16-bit types too.
#pragma once

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"

namespace headrace {

inline DataType ComputeType(DataType type) {
  return type == DataType::kDouble ? type : DataType::kFloat;
}

// An input, as float unless it is double.
inline absl::StatusOr<Tensor> WideInput(const KernelContext& ctx, int index) {
  return Converted(ctx, ctx.input(index), ComputeType(ctx.input(index).dtype()));
}

// Memory in which to compute an output for SetConvertedOutput, perhaps that of one of the
// `reusable` inputs. Ask before WideInput, whose result holds on to the input.
inline absl::StatusOr<Tensor> WideOutput(KernelContext& ctx, int index,
                                         std::initializer_list<int> reusable = {}) {
  const DataType type = ComputeType(ctx.output_type(index));
  if (type == ctx.output_type(index)) {
    TF_ASSIGN_OR_RETURN(const Tensor* output, ctx.ReuseInputOrAllocateOutput(reusable, index));
    return *output;
  }
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(index));
  return ctx.AllocateTemp(type, *shape);
}

}  // namespace headrace
