// Kernels that add a border.

#include <array>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/array/strided_copy.h"
#include "tensorflow/core/kernels/gpu/launch.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {
namespace {

// Where the unpadded box begins within the padded one.
Dims PaddingBefore(const KernelContext& ctx) {
  Dims before(ctx.input(0).rank());
  for (int axis = 0; axis < before.size(); ++axis) before[axis] = ctx.input(1).IntAt(2 * axis);
  return before;
}

// Makes the output, with the input in its middle and the border left unset.
absl::StatusOr<Tensor*> AllocatePadded(KernelContext& ctx, const Dims& before) {
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  const Dims& sizes = ctx.input(0).shape().dims();
  TF_RETURN_IF_ERROR(StridedCopy(ctx, sizes, *output, Window::At(output->shape().dims(), before),
                                 ctx.input(0), Window::Dense(sizes)));
  return output;
}

absl::Status PadWith(KernelContext& ctx, const Tensor& value) {
  const Dims before = PaddingBefore(ctx);
  TF_ASSIGN_OR_RETURN(Tensor* output, AllocatePadded(ctx, before));
  return FillAround(ctx, *output, before, ctx.input(0).shape().dims(), value);
}

absl::Status Pad(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor zero, ZeroOf(ctx, ctx.output_type(0)));
  return PadWith(ctx, zero);
}
REGISTER_KERNEL("Pad", kCpu, Pad);
REGISTER_GPU_KERNEL("Pad", Pad).HostMemory({"paddings"});

absl::Status PadV2(KernelContext& ctx) { return PadWith(ctx, ctx.input(2)); }
REGISTER_KERNEL("PadV2", kCpu, PadV2);
REGISTER_GPU_KERNEL("PadV2", PadV2).HostMemory({"paddings"});

// Along one axis: `count` elements from `first` on mirror those from `source` backwards.
struct MirroredRun {
  int64_t first;
  int64_t count;
  int64_t source;
};
std::array<MirroredRun, 2> MirroredRuns(const KernelContext& ctx, int64_t before, int64_t inner,
                                        int64_t padded) {
  const int64_t skip = ctx.attr<std::string>("mode") == "REFLECT" ? 1 : 0;
  const int64_t stop = before + inner;
  return {{{0, before, 2 * before - 1 + skip}, {stop, padded - stop, stop - 1 - skip}}};
}

absl::Status MirrorPad(KernelContext& ctx) {
  const Dims before = PaddingBefore(ctx);
  TF_ASSIGN_OR_RETURN(Tensor* output, AllocatePadded(ctx, before));
  // The finished box grows by an axis at a time, so corners mirror the borders made earlier.
  Dims sizes = ctx.input(0).shape().dims();
  Window done = Window::At(output->shape().dims(), before);
  for (int axis = output->rank() - 1; axis >= 0; --axis) {
    done.Narrow(axis, -before[axis]);
    for (const MirroredRun& run : MirroredRuns(ctx, before[axis], sizes[axis], output->dim(axis))) {
      sizes[axis] = run.count;
      TF_RETURN_IF_ERROR(StridedCopy(ctx, sizes, *output, Window(done).Narrow(axis, run.first),
                                     *output, Window(done).Narrow(axis, run.source, -1)));
    }
    sizes[axis] = output->dim(axis);
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("MirrorPad", kCpu, MirrorPad);
REGISTER_GPU_KERNEL("MirrorPad", MirrorPad).HostMemory({"paddings"});

absl::Status MirrorPadGrad(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Shape* inner, ctx.OutputShape(0));
  if (inner->num_elements() == 0) return ctx.AllocateOutput(0).status();
  TF_ASSIGN_OR_RETURN(const RowAdder add, FindRowAdder(ctx.output_type(0)));
  TF_ASSIGN_OR_RETURN(Tensor sums, ctx.input(0).Clone(ctx.device().allocator()));
  const Dims before = PaddingBefore(ctx);
  for (int axis = 0; axis < sums.rank(); ++axis) {
    const int64_t length = sums.shape().Product(axis + 1, sums.rank());
    const int64_t row_bytes = length * sums.element_size();
    const int64_t outer = sums.shape().Product(0, axis);
    for (const MirroredRun& run :
         MirroredRuns(ctx, before[axis], inner->dim(axis), sums.dim(axis))) {
      for (int64_t block = 0; run.count > 0 && block < outer; ++block) {
        std::byte* rows = sums.mutable_bytes() + block * sums.dim(axis) * row_bytes;
        for (int64_t i = 0; i < run.count; ++i) {
          add(rows + (run.source - i) * row_bytes, rows + (run.first + i) * row_bytes, length);
        }
      }
    }
  }
  return SetOutputToBox(ctx, 0, inner->dims(), sums, Window::At(sums.shape().dims(), before));
}
REGISTER_KERNEL("MirrorPadGrad", kCpu, MirrorPadGrad);

}  // namespace
}  // namespace headrace
