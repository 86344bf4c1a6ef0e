// Ops that pick elements by their place, or by indices. Those that only copy boxes share the CPU's
// kernels, in core/kernels/array.

#include "absl/strings/strip.h"
#include "tensorflow/core/kernels/array/strided_copy.h"
#include "tensorflow/core/kernels/gpu/copy.h"
#include "tensorflow/core/kernels/gpu/rows.h"

namespace headrace::gpu {
namespace {

absl::Status OnesLike(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  return Loop({out->num_elements()}).Write(*out).Run(ctx, "types.cuh", "v0 = 1;");
}
REGISTER_GPU_KERNEL("OnesLike", OnesLike).AnyMemory();

absl::Status OneHot(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.attr<int64_t>("axis"), out->rank()));
  const Dims sizes = AroundAxis(out->shape(), axis);
  Tensor bits = AsBits(*out);
  return Loop(sizes)
      .Read(ctx.input(0), {sizes[2], 0, 1})
      .Count({0, 1, 0})
      .Read(AsBits(ctx.input(2)))
      .Read(AsBits(ctx.input(3)))
      .Write(bits)
      .Call(ctx, "array.cuh", "OneHot");
}
REGISTER_GPU_KERNEL("OneHot", OneHot).HostMemory({"depth"});

absl::Status MatrixBandPart(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({0}, 0));
  const auto reach = [&](int input, int axis) {
    return ctx.input(input).IntAt(0) < 0 ? out->dim(axis) : ctx.input(input).IntAt(0);
  };
  Tensor bits = AsBits(*out);
  return Loop(AroundAxis(out->shape(), out->rank() - 2))
      .Read(AsBits(ctx.input(0)))
      .Count({0, -1, 1})
      .Pass(reach(1, -2))
      .Pass(reach(2, -1))
      .Write(bits)
      .Call(ctx, "array.cuh", "Band");
}
REGISTER_GPU_KERNEL("MatrixBandPart", MatrixBandPart).HostMemory({"num_lower", "num_upper"});

absl::Status ReverseSequence(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const int batch, CanonicalAxis(ctx.attr<int64_t>("batch_dim"), x.rank()));
  TF_ASSIGN_OR_RETURN(const int time, CanonicalAxis(ctx.attr<int64_t>("seq_dim"), x.rank()));
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  const auto along = [&](int axis) {
    Dims strides(x.rank(), 0);
    strides[axis] = 1;
    return strides;
  };
  const Dims dense = DenseStrides(x.shape().dims());
  Tensor bits = AsBits(*out);
  Loop loop(x.shape().dims());
  loop.Read(ctx.input(1), along(batch)).Count(along(time)).Pass(x.dim(time)).Pass(dense[time]);
  return loop.Count(dense).Table(AsBits(x)).Write(bits).Call(ctx, "array.cuh", "ReverseSequence");
}
REGISTER_GPU_KERNEL("ReverseSequence", ReverseSequence);

absl::Status MirrorPadGrad(KernelContext& ctx) {
  Tensor padded = ctx.input(0);
  for (int axis = 0; axis < padded.rank(); ++axis) {
    const int64_t before = ctx.input(1).IntAt(2 * axis);
    const int64_t after = ctx.input(1).IntAt(2 * axis + 1);
    if (before + after == 0) continue;
    Dims dims = padded.shape().dims();
    dims[axis] -= before + after;
    TF_ASSIGN_OR_RETURN(Tensor folded, ctx.AllocateTemp(padded.dtype(), Shape(dims)));
    const Dims sizes = AroundAxis(folded.shape(), axis);
    Loop loop(sizes);
    loop.Table(padded).Count({padded.dim(axis) * sizes[2], 0, 1}).Pass(sizes[2]).Count({0, 1, 0});
    loop.Pass(dims[axis]).Pass(before).Pass(after).Pass(ctx.attr<std::string>("mode") == "REFLECT");
    TF_RETURN_IF_ERROR(loop.Write(folded).Call(ctx, "array.cuh", "FoldBorders"));
    padded = std::move(folded);
  }
  if (padded.SharesBufferWith(ctx.input(0))) return CopyOrReuseInput(ctx).status();
  ctx.SetOutput(0, std::move(padded));
  return absl::OkStatus();
}
REGISTER_GPU_KERNEL("MirrorPadGrad", MirrorPadGrad).HostMemory({"paddings"});

absl::Status GatherAlongAxis(KernelContext& ctx) {
  const Tensor& params = ctx.input(0);
  const Tensor& indices = ctx.input(1);
  const bool has_axis = ctx.num_inputs() == 3;
  TF_ASSIGN_OR_RETURN(const int axis,
                      CanonicalAxis(has_axis ? ctx.input(2).IntAt(0) : 0, params.rank()));
  int batch_dims = has_axis ? static_cast<int>(ctx.attr<int64_t>("batch_dims")) : 0;
  if (batch_dims < 0) batch_dims += indices.rank();
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  return Gather(ctx, params, indices, axis, batch_dims, *out);
}
REGISTER_GPU_KERNEL("Gather", GatherAlongAxis);
REGISTER_GPU_KERNEL("GatherV2", GatherAlongAxis).HostMemory({"axis"});

absl::Status GatherAtCoordinates(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  return GatherNd(ctx, ctx.input(0), ctx.input(1), *out);
}
REGISTER_GPU_KERNEL("GatherNd", GatherAtCoordinates);

// The indices are the input `first`, and the updates are the next.
absl::Status ScatterInputs(KernelContext& ctx, std::string_view primitive, int first, Tensor& out) {
  if (out.dtype() == DataType::kBool && !primitive.empty()) {
    primitive = primitive == "Add" ? "LogicalOr" : "NotEqual";
  }
  TF_ASSIGN_OR_RETURN(const Rows rows, Rows::AtCoordinates(ctx, out.shape(), ctx.input(first)));
  return Scatter(ctx, primitive, rows, ctx.input(first + 1), out);
}

absl::Status ScatterNd(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, AllocateZeroedOutput(ctx, 0));
  return ScatterInputs(ctx, "Add", 0, *out);
}
REGISTER_GPU_KERNEL("ScatterNd", ScatterNd).HostMemory({"shape"});

absl::Status TensorScatter(KernelContext& ctx) {
  const std::string_view how = absl::StripPrefix(ctx.node().op().name, "TensorScatter");
  TF_ASSIGN_OR_RETURN(Tensor* out, CopyOrReuseInput(ctx));
  return ScatterInputs(ctx, how == "Update" ? "" : how, 1, *out);
}
REGISTER_GPU_KERNEL("TensorScatterUpdate", TensorScatter);
REGISTER_GPU_KERNEL("TensorScatterAdd", TensorScatter);
REGISTER_GPU_KERNEL("TensorScatterSub", TensorScatter);

}  // namespace
}  // namespace headrace::gpu
