// Ops that combine the rows of a tensor that have the same segment id.

#include <numeric>

#include "tensorflow/core/codegen/reducers.h"
#include "tensorflow/core/kernels/gpu/copy.h"
#include "tensorflow/core/kernels/gpu/pointwise.h"
#include "tensorflow/core/kernels/gpu/rows.h"
#include "tensorflow/core/kernels/math/reduction.h"
#include "tensorflow/core/kernels/math/segment_ids.h"

namespace headrace::gpu {
namespace {

absl::Status UnsortedSegments(KernelContext& ctx, Reduction reduction, std::string_view primitive) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  const DataType type = ctx.output_type(0);
  // Sums are made in a wider type, which has atomic addition.
  const DataType totals = reduction == Reduction::kSum ? AccumulatorType(type) : type;
  TF_ASSIGN_OR_RETURN(const Tensor data, Converted(ctx, ctx.input(0), totals));
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(totals, *shape));
  TF_ASSIGN_OR_RETURN(const Tensor neutral, NeutralElement(reduction, totals, /*finite=*/true));
  int64_t word = 0;
  std::memcpy(&word, neutral.bytes(), neutral.num_bytes());
  Tensor bits = AsBits(out);
  TF_RETURN_IF_ERROR(
      Loop({out.num_elements()}).Pass(word).Write(bits).Run(ctx, "types.cuh", "v1 = v0;"));
  TF_RETURN_IF_ERROR(Scatter(ctx, primitive, Rows::AtIndices(*shape, ctx.input(1)), data, out));
  TF_ASSIGN_OR_RETURN(out, Converted(ctx, out, type));
  ctx.SetOutput(0, std::move(out));
  return absl::OkStatus();
}

void RegisterUnsorted(std::string_view op, KernelFunction kernel) {
  RegisterKernel(op, kGpu, kernel).If(HasGpuTypes).HostMemory({"num_segments"});
}

// Where each segment's ids begin, and where the last one's end.
std::vector<int64_t> SegmentBounds(const Tensor& ids, int64_t segments) {
  std::vector<int64_t> bounds(segments + 1);
  for (int64_t i = 0; i < ids.num_elements(); ++i) ++bounds[ids.IntAt(i) + 1];
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  return bounds;
}

// Takes (data, segment_ids), or (data, indices, segment_ids) and perhaps num_segments. The ids
// decide the result's shape, so they are read on the host.
class GpuSortedSegmentKernel final : public Kernel {
 public:
  // See ReduceSegment in device/scatter.cuh.
  GpuSortedSegmentKernel(std::string_view reducer, int root) : reducer_(reducer), root_(root) {}

  absl::Status Compute(KernelContext& ctx) override {
    const Tensor& data = ctx.input(0);
    const bool is_sparse = ctx.num_inputs() > 2;
    const Tensor& ids = ctx.input(is_sparse ? 2 : 1);
    Dims dims = data.shape().dims();
    TF_ASSIGN_OR_RETURN(dims[0], CountSortedSegments(ids));
    if (ctx.num_inputs() > 3) {
      dims[0] = ctx.input(3).IntAt(0);
      TF_RETURN_IF_ERROR(CheckIds("segment_ids", ids, dims[0]));
    }
    TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0, Shape(dims)));
    if (out->num_elements() == 0) return absl::OkStatus();
    TF_ASSIGN_OR_RETURN(const Tensor bounds,
                        Tensor::Vector(SegmentBounds(ids, dims[0])).In(ctx.device().memory()));
    const int64_t length = out->num_elements() / dims[0];
    const Reducer reducer(reducer_, AccumulatorType(data.dtype()));
    Loop loop({dims[0], length});
    loop.Read(bounds, {1, 0}).Read(bounds, {1, 0}, 1).Table(is_sparse ? ctx.input(1) : Tensor());
    loop.Pass(data.dim(0)).Pass(length).Count({0, 1}).Table(data).Pass(reducer_ == "Product");
    return loop.Write(*out).Call(ctx, "scatter.cuh",
                                 absl::StrCat("ReduceSegment<", reducer.name, ", ", root_, ">"));
  }

 private:
  const std::string_view reducer_;
  const int root_;
};

KernelDef& RegisterSorted(std::string_view op, std::string_view reducer, int root = 0) {
  const auto make = [=] { return std::make_unique<GpuSortedSegmentKernel>(reducer, root); };
  return RegisterKernel(op, kGpu, make).If(HasGpuTypes).HostMemory({"segment_ids"});
}

// Takes (grad, indices, segment_ids, output_dim0), and sends rows back the way they came.
template <bool kRoot>
absl::Status SparseSegmentGrad(KernelContext& ctx) {
  const Tensor& grad = ctx.input(0);
  TF_RETURN_IF_ERROR(CheckIds("segment_ids", ctx.input(2), grad.dim(0)));
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  if (out->num_elements() == 0) return absl::OkStatus();
  TF_RETURN_IF_ERROR(out->SetZero());
  const Rows rows = Rows::AtIndices(out->shape(), ctx.input(1));
  const std::vector<int64_t> bounds = SegmentBounds(ctx.input(2), grad.dim(0));
  std::vector<double> divisors;
  for (const int64_t id : ctx.input(2).ToInts()) {
    const auto count = static_cast<double>(bounds[id + 1] - bounds[id]);
    divisors.push_back(kRoot ? std::sqrt(count) : count);
  }
  const int64_t count = ctx.input(2).num_elements();
  TF_ASSIGN_OR_RETURN(const Tensor ids, ctx.input(2).In(ctx.device().memory()));
  TF_ASSIGN_OR_RETURN(const Tensor shares, Tensor::Vector(divisors).In(ctx.device().memory()));
  TF_ASSIGN_OR_RETURN(Tensor updates, ctx.AllocateTemp(grad.dtype(), {count, rows.length}));
  TF_RETURN_IF_ERROR(Gather(ctx, grad, ids, 0, 0, updates));
  TF_RETURN_IF_ERROR(Combine(ctx, "Div", updates, shares.Reshaped({count, 1})));
  return Scatter(ctx, "Add", rows, updates, *out);
}
REGISTER_GPU_KERNEL("SparseSegmentMeanGrad", SparseSegmentGrad<false>)
    .HostMemory({"segment_ids", "output_dim0"});
REGISTER_GPU_KERNEL("SparseSegmentSqrtNGrad", SparseSegmentGrad<true>)
    .HostMemory({"segment_ids", "output_dim0"});

[[maybe_unused]] const bool kGpuSegmentsAreRegistered = [] {
  using R = Reduction;
  RegisterUnsorted("UnsortedSegmentSum",
                   [](auto& c) { return UnsortedSegments(c, R::kSum, "Add"); });
  RegisterUnsorted("UnsortedSegmentProd",
                   [](auto& c) { return UnsortedSegments(c, R::kProduct, "Mul"); });
  RegisterUnsorted("UnsortedSegmentMax",
                   [](auto& c) { return UnsortedSegments(c, R::kMax, "Maximum"); });
  RegisterUnsorted("UnsortedSegmentMin",
                   [](auto& c) { return UnsortedSegments(c, R::kMin, "Minimum"); });
  RegisterSorted("SegmentSum", "Sum");
  RegisterSorted("SegmentMean", "Sum", 1);
  RegisterSorted("SegmentProd", "Product");
  RegisterSorted("SegmentMax", "Max");
  RegisterSorted("SegmentMin", "Min");
  constexpr std::array kSparse = {"SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN"};
  for (int root = 0; root < kSparse.size(); ++root) {
    RegisterSorted(kSparse[root], "Sum", root);
    RegisterSorted(absl::StrCat(kSparse[root], "WithNumSegments"), "Sum", root)
        .HostMemory({"num_segments"});
  }
  return true;
}();

}  // namespace
}  // namespace headrace::gpu
