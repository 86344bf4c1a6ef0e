// The layers and losses that need no library.

#include "tensorflow/core/codegen/reducers.h"
#include "tensorflow/core/kernels/gpu/copy.h"
#include "tensorflow/core/kernels/gpu/pointwise.h"
#include "tensorflow/core/kernels/gpu/rows.h"

namespace headrace::gpu {
namespace {

Dims AroundChannels(const KernelContext& ctx) {
  const auto* format = ctx.node().FindAttr<std::string>("data_format");
  const Shape& shape = ctx.input(0).shape();
  return AroundAxis(shape, format != nullptr && *format == "NCHW" ? 1 : shape.rank() - 1);
}

absl::Status BiasAdd(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({0}, 0));
  Loop loop(AroundChannels(ctx));
  loop.Read(ctx.input(0)).Read(ctx.input(1), {0, 1, 0}).Write(*out);
  return loop.Run(ctx, "types.cuh", "v2 = v0 + v1;");
}
REGISTER_GPU_KERNEL("BiasAdd", BiasAdd);
REGISTER_GPU_KERNEL("BiasAddV1", BiasAdd);

absl::Status BiasAddGrad(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  return Loop(AroundChannels(ctx))
      .Read(ctx.input(0))
      .Reduce({"Sum", AccumulatorType(out->dtype())}, *out, {0, 1, 0})
      .Run(ctx, "reducers.cuh", "v1 = v0;");
}
REGISTER_GPU_KERNEL("BiasAddGrad", BiasAddGrad);

// As in device/softmax.cu.
enum SoftmaxForm { kSoftmax, kLogSoftmax, kCrossEntropy, kSparseCrossEntropy };

absl::Status Normalize(const KernelContext& ctx, SoftmaxForm form, const Tensor& logits,
                       const Tensor& labels, Tensor& out, const Tensor& losses) {
  constexpr int kMostThreads = 1024;
  const int64_t rows = out.shape().Product(0, out.rank() - 1);
  if (rows == 0) return absl::OkStatus();
  const Teams teams = {TeamSize(out.dim(-1), kMostThreads), 1};
  const uint32_t threads = std::max(teams.size, kThreads);
  Arguments arguments;
  arguments.Add(rows).Add(out.dim(-1)).Add(teams).AddInput(logits).AddInput(labels);
  arguments.AddOutput(out).AddOutput(losses);
  const std::string definitions =
      absl::StrCat("using T = ", TypeName(out.dtype()),
                   "; using Label = ", labels.has_value() ? TypeName(labels.dtype()) : "T",
                   "; constexpr int kForm = ", form, ", kMostThreads = ", kMostThreads, ";");
  return LaunchFile(ctx, "softmax.cu", definitions,
                    {BlocksFor(rows, threads / teams.size), 1, threads}, arguments);
}

template <SoftmaxForm kForm>
absl::Status Softmax(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({0}, 0));
  if (out->num_elements() == 0) return absl::OkStatus();
  return Normalize(ctx, kForm, ctx.input(0), Tensor(), *out, Tensor());
}
REGISTER_GPU_KERNEL("Softmax", Softmax<kSoftmax>);
REGISTER_GPU_KERNEL("LogSoftmax", Softmax<kLogSoftmax>);

absl::StatusOr<Tensor> Expanded(const KernelContext& ctx, const Tensor& x, const Shape& shape) {
  if (x.num_elements() == shape.num_elements()) return x;
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(x.dtype(), shape));
  TF_RETURN_IF_ERROR(Copy(ctx, shape.dims(), {out, DenseStrides(shape.dims())},
                          {x, BroadcastStrides(x.shape().dims(), shape.dims())}));
  return out;
}

template <SoftmaxForm kForm>
absl::Status CrossEntropy(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor* losses, ctx.AllocateOutput(0));
  TF_ASSIGN_OR_RETURN(Tensor* backprop, ctx.ReuseInputOrAllocateOutput({0}, 1));
  TF_ASSIGN_OR_RETURN(const Tensor logits, Expanded(ctx, ctx.input(0), backprop->shape()));
  TF_ASSIGN_OR_RETURN(
      const Tensor labels,
      Expanded(ctx, ctx.input(1), (kForm == kCrossEntropy ? backprop : losses)->shape()));
  return Normalize(ctx, kForm, logits, labels, *backprop, *losses);
}
REGISTER_GPU_KERNEL("SoftmaxCrossEntropyWithLogits", CrossEntropy<kCrossEntropy>);
REGISTER_GPU_KERNEL("SparseSoftmaxCrossEntropyWithLogits", CrossEntropy<kSparseCrossEntropy>);

// Takes (x), or for the gradient (y_grad, x, y).
absl::Status Lrn(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  const int64_t depth = out->dim(3);
  Loop loop({out->shape().Product(0, 3), depth});
  loop.Count({depth, 1}).Count({0, 1}).Pass(depth);
  loop.Pass(std::min(ctx.attr<int64_t>("depth_radius"), depth));
  for (const char* name : {"bias", "alpha", "beta"}) loop.PassReal(ctx.attr<float>(name));
  const auto run = [&](const Loop& whole, std::string_view function) {
    return whole.Run(ctx, "nn.cuh",
                     absl::StrCat(function, "({v0, v1, v2, v3}, ", whole.Values(4), ");"));
  };
  if (ctx.num_inputs() == 1) return run(loop.Table(ctx.input(0)).Write(*out), "Lrn");
  TF_ASSIGN_OR_RETURN(Tensor shares, ctx.AllocateTemp(DataType::kFloat, out->shape()));
  loop.Table(ctx.input(1)).Read(ctx.input(0));
  TF_RETURN_IF_ERROR(run(Loop(loop).Read(ctx.input(2)).Write(shares), "LrnShares"));
  return run(loop.Table(shares).Write(*out), "LrnGrad");
}
REGISTER_GPU_KERNEL("LRN", Lrn);
REGISTER_GPU_KERNEL("LRNGrad", Lrn);

absl::Status TopK(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  if (shape->num_elements() == 0) {
    TF_RETURN_IF_ERROR(ctx.AllocateOutput(0).status());
    return ctx.AllocateOutput(1).status();
  }
  const Tensor matrix = x.Reshaped({x.num_elements() / x.dim(-1), x.dim(-1)});
  TF_ASSIGN_OR_RETURN(const Ranking best, Rank(ctx, matrix, shape->dim(-1)));
  TF_ASSIGN_OR_RETURN(const Tensor indices, Converted(ctx, best.origins, DataType::kInt32));
  ctx.SetOutput(0, best.keys.Reshaped(*shape));
  ctx.SetOutput(1, indices.Reshaped(*shape));
  return absl::OkStatus();
}
REGISTER_GPU_KERNEL("TopK", TopK);
REGISTER_GPU_KERNEL("TopKV2", TopK).HostMemory({"k"});

absl::Status InTopK(KernelContext& ctx) {
  const Tensor& scores = ctx.input(0);
  const int64_t k = ctx.num_inputs() == 3 ? ctx.input(2).IntAt(0) : ctx.attr<int64_t>("k");
  const int64_t n = scores.dim(1);
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  if (n == 0) return out->SetZero();
  TF_ASSIGN_OR_RETURN(Tensor ranks, ctx.AllocateTemp(DataType::kDouble, out->shape()));
  Loop loop(scores.shape().dims());
  loop.Read(scores).Read(ctx.input(1), {1, 0}).Pass(n).Count({n, 0}).Table(scores);
  loop.Reduce({"Sum", DataType::kDouble}, ranks, {1, 0});
  TF_RETURN_IF_ERROR(loop.Call(ctx, "nn.cuh", "Demotion"));
  return Loop({out->dim(0)}).Read(ranks).Pass(k).Write(*out).Run(ctx, "types.cuh", "v2 = v0 < v1;");
}
REGISTER_GPU_KERNEL("InTopK", InTopK);
REGISTER_GPU_KERNEL("InTopKV2", InTopK).HostMemory({"k"});

}  // namespace
}  // namespace headrace::gpu
