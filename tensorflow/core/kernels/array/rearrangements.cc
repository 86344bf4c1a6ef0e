// Kernels that repeat or reorder elements along whole axes.

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/array/strided_copy.h"
#include "tensorflow/core/kernels/gpu/launch.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {
namespace {

absl::Status Tile(KernelContext& ctx) {
  const Tensor& input = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  if (shape->num_elements() == 0) return ctx.AllocateOutput(0).status();
  const Window dense = Window::Dense(input.shape().dims());
  Dims sizes;
  Window source;
  for (int axis = 0; axis < input.rank(); ++axis) {
    sizes.insert(sizes.end(), {shape->dim(axis) / input.dim(axis), input.dim(axis)});
    source.strides.insert(source.strides.end(), {0, dense.strides[axis]});
  }
  return SetOutputToBox(ctx, 0, sizes, input, source);
}
REGISTER_KERNEL("Tile", kCpu, Tile);
REGISTER_GPU_KERNEL("Tile", Tile).HostMemory({"multiples"});

absl::Status BroadcastTo(KernelContext& ctx) {
  const Tensor& input = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  Window source = Window::Dense(input.shape().dims());
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (input.dim(axis) == 1) source.strides[axis] = 0;
  }
  source.strides.insert(source.strides.begin(), shape->rank() - input.rank(), 0);
  return SetOutputToBox(ctx, 0, shape->dims(), input, source);
}
REGISTER_KERNEL("BroadcastTo", kCpu, BroadcastTo);
REGISTER_GPU_KERNEL("BroadcastTo", BroadcastTo).HostMemory({"shape"});

absl::Status Transpose(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  const Dims perm = ctx.input(1).ToInts();
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  return SetOutputToBox(ctx, 0, shape->dims(), x, Window::Dense(x.shape().dims()).Permuted(perm));
}
REGISTER_KERNEL("Transpose", kCpu, Transpose);
REGISTER_GPU_KERNEL("Transpose", Transpose).HostMemory({"perm"});

absl::Status ConjugateTranspose(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  if (x.dtype() != DataType::kComplex64 && x.dtype() != DataType::kComplex128) {
    return Transpose(ctx);
  }
  TF_ASSIGN_OR_RETURN(Tensor* y, ctx.AllocateOutput(0));
  const Dims& sizes = y->shape().dims();
  TF_RETURN_IF_ERROR(StridedCopy(ctx, sizes, *y, Window::Dense(sizes), x,
                                 Window::Dense(x.shape().dims()).Permuted(ctx.input(1).ToInts())));
  return Dispatch(kComplexTypes, x.dtype(), [&](auto zero) {
    for (auto& value : y->mutable_flat<decltype(zero)>()) value = std::conj(value);
    return absl::OkStatus();
  });
}
REGISTER_KERNEL("ConjugateTranspose", kCpu, ConjugateTranspose);
REGISTER_GPU_KERNEL("ConjugateTranspose", ConjugateTranspose).HostMemory({"perm"});

absl::Status ReverseAxes(KernelContext& ctx, const Dims& axes) {
  const Tensor& input = ctx.input(0);
  Window source = Window::Dense(input.shape().dims());
  for (const int64_t entry : axes) {
    TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(entry, input.rank()));
    source.Narrow(axis, input.dim(axis) - 1, -1);
  }
  return SetOutputToBox(ctx, 0, input.shape().dims(), input, source);
}

absl::Status ReverseV2(KernelContext& ctx) { return ReverseAxes(ctx, ctx.input(1).ToInts()); }
REGISTER_KERNEL("ReverseV2", kCpu, ReverseV2);
REGISTER_GPU_KERNEL("ReverseV2", ReverseV2).HostMemory({"axis"});

absl::Status Reverse(KernelContext& ctx) {
  Dims axes;
  for (int axis = 0; axis < ctx.input(0).rank(); ++axis) {
    if (ctx.input(1).data<bool>()[axis]) axes.push_back(axis);
  }
  return ReverseAxes(ctx, axes);
}
REGISTER_KERNEL("Reverse", kCpu, Reverse);
REGISTER_GPU_KERNEL("Reverse", Reverse).HostMemory({"dims"});

absl::Status ReverseSequence(KernelContext& ctx) {
  const Tensor& input = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const int batch, CanonicalAxis(ctx.attr<int64_t>("batch_dim"), input.rank()));
  TF_ASSIGN_OR_RETURN(const int time, CanonicalAxis(ctx.attr<int64_t>("seq_dim"), input.rank()));
  TF_ASSIGN_OR_RETURN(const Dims lengths,
                      CheckedIndices("seq_lengths", ctx.input(1), input.dim(time) + 1));
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  const int64_t item_bytes = input.num_bytes() / input.dim(batch);
  ctx.ParallelFor(input.dim(batch), item_bytes, [&](int64_t begin, int64_t end) {
    Dims sizes = input.shape().dims();
    sizes[batch] = 1;
    for (int64_t i = begin; i < end; ++i) {
      Window item = Window::Dense(input.shape().dims()).Narrow(batch, i);
      sizes[time] = lengths[i];
      StridedCopyOnHost(ctx, sizes, *output, item, input,
                        Window(item).Narrow(time, lengths[i] - 1, -1));
      sizes[time] = input.dim(time) - lengths[i];
      item.Narrow(time, lengths[i]);
      StridedCopyOnHost(ctx, sizes, *output, item, input, item);
    }
  });
  return absl::OkStatus();
}
REGISTER_KERNEL("ReverseSequence", kCpu, ReverseSequence);

// Each axis from `axis` on that is shifted cuts the box in two.
absl::Status CopyRolled(const KernelContext& ctx, Tensor& output, const Dims& shifts, int axis,
                        Dims sizes, Window target, Window source) {
  for (; axis < output.rank(); ++axis) {
    if (shifts[axis] == 0) continue;
    const int64_t kept = output.dim(axis) - shifts[axis];
    sizes[axis] = shifts[axis];
    TF_RETURN_IF_ERROR(CopyRolled(ctx, output, shifts, axis + 1, sizes, target,
                                  Window(source).Narrow(axis, kept)));
    sizes[axis] = kept;
    target.Narrow(axis, shifts[axis]);
  }
  return StridedCopy(ctx, sizes, output, target, ctx.input(0), source);
}

absl::Status Roll(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  const Dims& sizes = output->shape().dims();
  Dims shifts(sizes.size(), 0);
  for (int64_t i = 0; i < ctx.input(1).num_elements(); ++i) {
    TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.input(2).IntAt(i), output->rank()));
    shifts[axis] = (shifts[axis] + ctx.input(1).IntAt(i) % sizes[axis] + sizes[axis]) % sizes[axis];
  }
  return CopyRolled(ctx, *output, shifts, 0, sizes, Window::Dense(sizes), Window::Dense(sizes));
}
REGISTER_KERNEL("Roll", kCpu, Roll);
REGISTER_GPU_KERNEL("Roll", Roll).HostMemory({"shift", "axis"});

}  // namespace
}  // namespace headrace
