// Reductions and scans along axes.

#include "tensorflow/core/codegen/reducers.h"
#include "tensorflow/core/kernels/gpu/loop.h"

namespace headrace::gpu {
namespace {

// `x` with the axes that are the node's second input reduced to size 1.
absl::StatusOr<Dims> KeptSizes(const KernelContext& ctx) {
  Dims kept = ctx.input(0).shape().dims();
  for (const int64_t given : ctx.input(1).ToInts()) {
    TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(given, ctx.input(0).rank()));
    kept[axis] = 1;
  }
  return kept;
}

absl::Status ReduceAxes(KernelContext& ctx, const Reducer& reducer, std::string_view term) {
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const Dims kept, KeptSizes(ctx));
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  return Loop(x.shape().dims())
      .Read(x)
      .Reduce(reducer, *out, BroadcastStrides(kept, x.shape().dims()))
      .Run(ctx, "reducers.cuh", term);
}

absl::Status ReducePlainly(KernelContext& ctx, std::string_view reducer, DataType terms) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  if (shape->num_elements() != ctx.input(0).num_elements()) {
    return ReduceAxes(ctx, {reducer, terms}, "v1 = v0;");
  }
  ctx.SetOutput(0, ctx.input(0).Reshaped(*shape));
  return absl::OkStatus();
}

absl::Status Sum(KernelContext& ctx) {
  return ReducePlainly(ctx, "Sum", AccumulatorType(ctx.output_type(0)));
}
REGISTER_GPU_KERNEL("Sum", Sum).HostMemory({"reduction_indices"});

absl::Status Prod(KernelContext& ctx) {
  return ReducePlainly(ctx, "Product", AccumulatorType(ctx.output_type(0)));
}
REGISTER_GPU_KERNEL("Prod", Prod).HostMemory({"reduction_indices"});

absl::Status Mean(KernelContext& ctx) {
  const DataType type = AccumulatorType(ctx.output_type(0));
  return ReducePlainly(ctx, "Mean", type == DataType::kInt32 ? DataType::kInt64 : type);
}
REGISTER_GPU_KERNEL("Mean", Mean).HostMemory({"reduction_indices"});

template <bool kGreatest>
absl::Status Extremum(KernelContext& ctx) {
  return ReducePlainly(ctx, kGreatest ? "Max" : "Min", WideType(ctx.output_type(0)));
}
REGISTER_GPU_KERNEL("Max", Extremum<true>).HostMemory({"reduction_indices"});
REGISTER_GPU_KERNEL("Any", Extremum<true>).HostMemory({"reduction_indices"});
REGISTER_GPU_KERNEL("Min", Extremum<false>).HostMemory({"reduction_indices"});
REGISTER_GPU_KERNEL("All", Extremum<false>).HostMemory({"reduction_indices"});

absl::Status EuclideanNorm(KernelContext& ctx) {
  return ReduceAxes(ctx, {"RootOfSum", DataType::kDouble}, "v1 = double(v0) * v0;");
}
REGISTER_GPU_KERNEL("EuclideanNorm", EuclideanNorm).HostMemory({"reduction_indices"});

absl::Status L2Loss(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  return Loop({x.num_elements()})
      .Read(x)
      .Reduce({"Sum", WideType(x.dtype())}, *out, {0})
      .Run(ctx, "reducers.cuh", "v1 = v0 * v0 / 2;");
}
REGISTER_GPU_KERNEL("L2Loss", L2Loss);

// It can fail, so it waits for the device.
absl::Status CheckNumerics(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(Tensor found, ctx.AllocateTemp(DataType::kBool, {2}));
  const Reducer any("Max", DataType::kBool);
  Loop loop({x.num_elements()});
  loop.Read(x).Reduce(any, found, {0}, 0).Reduce(any, found, {0}, 1);
  TF_RETURN_IF_ERROR(loop.Run(ctx, "reducers.cuh", "v1 = std::isnan(v0); v2 = std::isinf(v0);"));
  TF_ASSIGN_OR_RETURN(found, found.OnHost());
  const bool nan = found.data<bool>()[0];
  const bool inf = found.data<bool>()[1];
  ctx.ForwardInput(0, 0);
  if (!nan && !inf) return absl::OkStatus();
  const std::string_view kinds = !nan ? "Inf" : inf ? "Inf and NaN" : "NaN";
  return errors::InvalidArgument(ctx.attr<std::string>("message"), " : Tensor had ", kinds,
                                 " values");
}
REGISTER_GPU_KERNEL("CheckNumerics", CheckNumerics);

absl::Status ArgExtreme(KernelContext& ctx) {
  constexpr int64_t kTermBytes = 16;
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.input(1).IntAt(0), x.rank(), "dimension"));
  if (x.dim(axis) == 0) {
    return errors::InvalidArgument("Reduction axis ", axis, " is empty in shape ", x.shape());
  }
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  const Dims sizes = AroundAxis(x.shape(), axis);
  const Reducer reducer(
      absl::StrCat(ctx.node().op().name, "<", TypeName(AccumulatorType(x.dtype())), ">"),
      kTermBytes);
  return Loop(sizes)
      .Read(x)
      .Count({0, 1, 0})
      .Reduce(reducer, *out, BroadcastStrides({sizes[0], 1, sizes[2]}, sizes))
      .Run(ctx, "reducers.cuh", absl::StrCat("v2 = ", reducer.name, "::Term(v0, v1);"));
}
REGISTER_GPU_KERNEL("ArgMax", ArgExtreme).HostMemory({"dimension"});
REGISTER_GPU_KERNEL("ArgMin", ArgExtreme).HostMemory({"dimension"});

struct ScanForm {
  std::string_view reducer;
  DataType totals;
  bool exclusive;
  bool reverse;
};

// `x` is [outer, length, inner]. Long lines are cut into chunks, whose totals are scanned first.
absl::StatusOr<Tensor> Scanned(const KernelContext& ctx, const Tensor& x, const ScanForm& form) {
  constexpr int64_t kShortLine = 32;
  constexpr int64_t kSector = 8;  // Threads that walk along memory then waste no part of a load.
  const int64_t length = x.dim(1);
  const int64_t inner = x.dim(2);
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(x.dtype(), x.shape()));
  if (out.num_elements() == 0) return out;
  const int64_t chunk = inner == 1 && length > kShortLine ? kSector : kShortLine;
  const Shape chunks = {x.dim(0), CeilDivide(length, chunk), inner};
  const std::string reducer = Reducer(form.reducer, form.totals).name;
  Loop loop(chunks.dims());
  loop.Table(x).Count({length * inner, 0, 1}, form.reverse ? (length - 1) * inner : 0);
  loop.Pass(form.reverse ? -inner : inner).Pass(length).Count({0, chunk, 0}).Pass(chunk);

  Tensor totals;
  if (length > chunk) {
    TF_ASSIGN_OR_RETURN(totals, ctx.AllocateTemp(form.totals, chunks));
    TF_RETURN_IF_ERROR(
        Loop(loop).Write(totals).Call(ctx, "scan.cuh", "TotalOfChunk<" + reducer + ">"));
    TF_ASSIGN_OR_RETURN(totals, Scanned(ctx, totals, {form.reducer, form.totals, true, false}));
  }
  loop.Target(out).Pass(form.exclusive);
  if (totals.has_value()) loop.Read(totals);
  TF_RETURN_IF_ERROR(loop.Call(ctx, "scan.cuh", "ScanChunk<" + reducer + ">"));
  return out;
}

absl::Status Scan(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.input(1).IntAt(0), x.rank()));
  const DataType totals = AccumulatorType(x.dtype());
  const ScanForm form = {ctx.node().op().name == "Cumsum" ? "Sum" : "Product",
                         totals == DataType::kFloat ? DataType::kDouble : totals,
                         ctx.attr<bool>("exclusive"), ctx.attr<bool>("reverse")};
  TF_ASSIGN_OR_RETURN(const Tensor out,
                      Scanned(ctx, x.Reshaped(Shape(AroundAxis(x.shape(), axis))), form));
  ctx.SetOutput(0, out.Reshaped(x.shape()));
  return absl::OkStatus();
}
REGISTER_GPU_KERNEL("Cumsum", Scan).HostMemory({"axis"});
REGISTER_GPU_KERNEL("Cumprod", Scan).HostMemory({"axis"});

}  // namespace
}  // namespace headrace::gpu
