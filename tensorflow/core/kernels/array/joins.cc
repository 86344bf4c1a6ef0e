// Kernels that join tensors along an axis, and that take them apart again. Both see each tensor as
// a matrix whose rows are the axes before that one, so that the parts lie side by side.

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/array/strided_copy.h"
#include "tensorflow/core/kernels/gpu/copy.h"

namespace headrace {
namespace {

// Joins the inputs [first, first + count).
absl::Status Join(KernelContext& ctx, int first, int count, int64_t given_axis) {
  constexpr int64_t kSmallBytes = 16 << 10;
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(given_axis, output->rank()));
  const int64_t rows = output->shape().Product(0, axis);
  if (gpu::IsOnGpu(ctx) && gpu::IsSmallJoin(count, output->num_elements())) {
    return gpu::JoinSmall(ctx, first, count, rows, *output);
  }
  Window target = Window::Dense({rows, output->num_elements() / rows});
  for (int i = first; i < first + count; ++i) {
    const Tensor& part = ctx.input(i);
    const int64_t width = part.num_elements() / rows;
    if (rows == 1 && part.num_bytes() < kSmallBytes && !gpu::IsOnGpu(ctx)) {
      CopyElements(part.dtype(), output->mutable_bytes() + target.offset * part.element_size(),
                   part.bytes(), width);
    } else {
      TF_RETURN_IF_ERROR(StridedCopy(ctx, {rows, width}, *output, target, part, {0, {width, 1}}));
    }
    target.Narrow(1, width);
  }
  return absl::OkStatus();
}

absl::Status Pack(KernelContext& ctx) {
  return Join(ctx, 0, ctx.num_inputs(), ctx.attr<int64_t>("axis"));
}
REGISTER_KERNEL("Pack", kCpu, Pack);
REGISTER_GPU_KERNEL("Pack", Pack);

absl::Status Concat(KernelContext& ctx) {
  return Join(ctx, 1, ctx.num_inputs() - 1, ctx.input(0).IntAt(0));
}
REGISTER_KERNEL("Concat", kCpu, Concat);
REGISTER_GPU_KERNEL("Concat", Concat).HostMemory({"concat_dim"});

absl::Status ConcatV2(KernelContext& ctx) {
  const int count = ctx.num_inputs() - 1;
  return Join(ctx, 0, count, ctx.input(count).IntAt(0));
}
REGISTER_KERNEL("ConcatV2", kCpu, ConcatV2);
REGISTER_GPU_KERNEL("ConcatV2", ConcatV2).HostMemory({"axis"});

absl::Status TakeApart(KernelContext& ctx, const Tensor& whole, int64_t given_axis) {
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(given_axis, whole.rank()));
  const int64_t rows = whole.shape().Product(0, axis);
  Window source = Window::Dense({rows, whole.shape().Product(axis, whole.rank())});
  for (int i = 0; i < ctx.num_outputs(); ++i) {
    TF_ASSIGN_OR_RETURN(const Shape* part, ctx.OutputShape(i));
    const int64_t width = part->Product(axis, part->rank());
    TF_RETURN_IF_ERROR(SetOutputToBox(ctx, i, {rows, width}, whole, source));
    source.Narrow(1, width);
  }
  return absl::OkStatus();
}

absl::Status Unpack(KernelContext& ctx) {
  return TakeApart(ctx, ctx.input(0), ctx.attr<int64_t>("axis"));
}
REGISTER_KERNEL("Unpack", kCpu, Unpack);
REGISTER_GPU_KERNEL("Unpack", Unpack);

absl::Status Split(KernelContext& ctx) {
  return TakeApart(ctx, ctx.input(1), ctx.input(0).IntAt(0));
}
REGISTER_KERNEL("Split", kCpu, Split);
REGISTER_GPU_KERNEL("Split", Split).HostMemory({"split_dim"});

absl::Status SplitV(KernelContext& ctx) {
  return TakeApart(ctx, ctx.input(0), ctx.input(2).IntAt(0));
}
REGISTER_KERNEL("SplitV", kCpu, SplitV);
REGISTER_GPU_KERNEL("SplitV", SplitV).HostMemory({"size_splits", "split_dim"});

}  // namespace
}  // namespace headrace
