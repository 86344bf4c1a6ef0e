// Kernels that repeat one value or two.

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/array/strided_copy.h"
#include "tensorflow/core/kernels/gpu/launch.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {
namespace {

absl::Status Fill(KernelContext& ctx) {
  return AllocateFilledOutput(ctx, 0, ctx.input(1)).status();
}
REGISTER_KERNEL("Fill", kCpu, Fill);
REGISTER_GPU_KERNEL("Fill", Fill).HostMemory({"dims"});

absl::Status ZerosLike(KernelContext& ctx) { return AllocateZeroedOutput(ctx, 0).status(); }
REGISTER_KERNEL("ZerosLike", kCpu, ZerosLike);
REGISTER_GPU_KERNEL("ZerosLike", ZerosLike).AnyMemory();

absl::Status OnesLike(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor one, ctx.AllocateTemp(ctx.output_type(0), {}));
  TF_RETURN_IF_ERROR(Dispatch(kNumberTypes + TypeList<bool>(), one.dtype(), [&](auto zero) {
    *one.mutable_data<decltype(zero)>() = decltype(zero)(1);
    return absl::OkStatus();
  }));
  return AllocateFilledOutput(ctx, 0, one).status();
}
REGISTER_KERNEL("OnesLike", kCpu, OnesLike);

absl::Status OneHot(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* output, AllocateFilledOutput(ctx, 0, ctx.input(3)));
  if (output->num_elements() == 0) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.attr<int64_t>("axis"), output->rank()));
  const Tensor& indices = ctx.input(0);
  const int64_t depth = output->dim(axis);
  const int64_t inner = indices.shape().Product(axis, indices.rank());
  const bool narrow = indices.dtype() == DataType::kUint8;
  const RowCopier copy(output->dtype(), 1);
  for (int64_t start = 0; start < indices.num_elements(); start += inner) {
    for (int64_t i = 0; i < inner; ++i) {
      const int64_t hot = narrow ? indices.data<uint8_t>()[start + i] : indices.IntAt(start + i);
      if (hot >= 0 && hot < depth) copy(*output, start * depth + hot * inner + i, ctx.input(2), 0);
    }
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("OneHot", kCpu, OneHot);

}  // namespace
}  // namespace headrace
