// Ops that combine the rows of a tensor that have the same segment id.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tensorflow/core/codegen/reducers.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/math/reduction.h"
#include "tensorflow/core/kernels/math/segment_ids.h"

namespace headrace {
namespace {

// What a segment's total is divided by.
enum class Divisor { kNone, kCount, kRootOfCount };

Shape WithRows(int64_t rows, const Shape& row) {
  return Concatenate({rows}, PartialShape(row)).ToShape();
}

// out = rows, each divided as `divisor` says. They may be the same tensor.
absl::Status DivideRows(const KernelContext& ctx, const Tensor& rows, const Tensor& ids,
                        Divisor divisor, Tensor& out) {
  if (rows.num_elements() == 0) return absl::OkStatus();
  const Shape matrix = {rows.dim(0), rows.num_elements() / rows.dim(0)};
  TF_ASSIGN_OR_RETURN(Tensor counts, ctx.AllocateTemp(DataType::kDouble, {rows.dim(0), 1}));
  const absl::Span<double> values = counts.mutable_flat<double>();
  std::fill(values.begin(), values.end(), 0);
  for (int64_t i = 0; i < ids.num_elements(); ++i) ++values[ids.IntAt(i)];
  for (double& value : values) {
    value = std::max(divisor == Divisor::kCount ? value : std::sqrt(value), 1.0);
  }
  TF_ASSIGN_OR_RETURN(counts, Converted(ctx, counts, rows.dtype()));
  TF_ASSIGN_OR_RETURN(const Pointwise divide, Pointwise::Find("Div", rows.dtype()));
  Tensor quotients = out.Reshaped(matrix);
  return Map(ctx, divide, rows.Reshaped(matrix), counts, quotients);
}

// The ids and sources of these kernels are checked before any row is touched.
class SegmentKernel : public Kernel {
 public:
  SegmentKernel(Reduction reduction, Divisor divisor) : reduction_(reduction), divisor_(divisor) {}

  absl::Status Init(const NodeInfo& node, Device&) override {
    const char* primitive = reduction_ == Reduction::kSum       ? "Add"
                            : reduction_ == Reduction::kProduct ? "Mul"
                            : reduction_ == Reduction::kMax     ? "Maximum"
                                                                : "Minimum";
    TF_ASSIGN_OR_RETURN(combine_,
                        Pointwise::Find(primitive, AccumulatorType(node.output_types()[0])));
    return absl::OkStatus();
  }

 protected:
  // Combines row `sources[i]` of `data` (or row i) into row `ids[i]` of a result of that `shape`.
  // Rows that receive nothing hold the neutral element of `gaps`.
  absl::StatusOr<Tensor> Combine(const KernelContext& ctx, const Tensor& data,
                                 const Tensor* sources, const Tensor& ids, const Shape& shape,
                                 Reduction gaps) const {
    TF_RETURN_IF_ERROR(shape.CheckedNumElements().status());
    TF_ASSIGN_OR_RETURN(const Tensor rows, Converted(ctx, data, AccumulatorType(data.dtype())));
    TF_ASSIGN_OR_RETURN(Tensor out, NeutralElement(gaps, data.dtype(), /*finite=*/true));
    TF_ASSIGN_OR_RETURN(out, Converted(ctx, out, rows.dtype()));
    TF_ASSIGN_OR_RETURN(out, Expanded(ctx, out, shape));
    if (out.num_elements() == 0) return out;
    const int64_t segments = shape.dim(0);
    TF_ASSIGN_OR_RETURN(Tensor started, ctx.AllocateTemp(DataType::kBool, {segments}));
    std::fill_n(started.mutable_data<bool>(), segments, false);
    const int64_t columns = out.num_elements() / segments;
    const int64_t row_bytes = columns * rows.element_size();
    // Each part reads every id but owns some segments, which pays only if rows are long.
    const int64_t parts = std::clamp<int64_t>(row_bytes / 128, 1, 8);
    const int64_t share = (segments + parts - 1) / parts;
    ctx.ParallelFor(parts, ids.num_elements() * row_bytes / parts, [&](int64_t begin, int64_t end) {
      for (int64_t i = 0; i < ids.num_elements(); ++i) {
        const int64_t id = ids.IntAt(i);
        if (id < begin * share || id >= end * share) continue;
        const std::byte* row = rows.bytes() + (sources ? sources->IntAt(i) : i) * row_bytes;
        std::byte* total = out.mutable_bytes() + id * row_bytes;
        if (std::exchange(started.mutable_data<bool>()[id], true)) {
          combine_.Run(kContiguous, total, row, total, columns);
        } else {
          std::memcpy(total, row, row_bytes);
        }
      }
    });
    return out;
  }

  Reduction reduction() const { return reduction_; }
  Divisor divisor() const { return divisor_; }

 private:
  const Reduction reduction_;
  const Divisor divisor_;
  Pointwise combine_;
};

// Takes (data, segment_ids, num_segments).
class UnsortedSegmentKernel final : public SegmentKernel {
 public:
  using SegmentKernel::SegmentKernel;

  absl::Status Compute(KernelContext& ctx) override {
    const Tensor& ids = ctx.input(1);
    TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
    TF_RETURN_IF_ERROR(CheckIds("segment_ids", ids, shape->dim(0), /*may_be_negative=*/true));
    TF_ASSIGN_OR_RETURN(const Tensor out,
                        Combine(ctx, ctx.input(0), nullptr, ids, *shape, reduction()));
    return SetConvertedOutput(ctx, 0, out);
  }
};

// Takes (data, segment_ids), or (data, indices, segment_ids) and perhaps num_segments.
class SortedSegmentKernel final : public SegmentKernel {
 public:
  using SegmentKernel::SegmentKernel;

  absl::Status Compute(KernelContext& ctx) override {
    const Tensor& data = ctx.input(0);
    const Tensor* indices = ctx.num_inputs() > 2 ? &ctx.input(1) : nullptr;
    const Tensor& ids = ctx.input(indices == nullptr ? 1 : 2);
    if (indices != nullptr) TF_RETURN_IF_ERROR(CheckIds("indices", *indices, data.dim(0)));
    TF_ASSIGN_OR_RETURN(int64_t segments, CountSortedSegments(ids));
    if (ctx.num_inputs() > 3) {
      segments = ctx.input(3).IntAt(0);
      TF_RETURN_IF_ERROR(CheckIds("segment_ids", ids, segments));
    }
    const Reduction gaps = reduction() == Reduction::kProduct ? reduction() : Reduction::kSum;
    const Shape shape = WithRows(segments, data.shape().DropFront(1));
    TF_ASSIGN_OR_RETURN(Tensor out, Combine(ctx, data, indices, ids, shape, gaps));
    if (divisor() != Divisor::kNone) TF_RETURN_IF_ERROR(DivideRows(ctx, out, ids, divisor(), out));
    return SetConvertedOutput(ctx, 0, out);
  }
};

// Takes (grad, indices, segment_ids, output_dim0), and sends rows back the way they came.
class SparseSegmentGradKernel final : public SegmentKernel {
 public:
  using SegmentKernel::SegmentKernel;

  absl::Status Compute(KernelContext& ctx) override {
    const Tensor& grad = ctx.input(0);
    const Tensor& indices = ctx.input(1);
    const Tensor& ids = ctx.input(2);
    TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
    TF_RETURN_IF_ERROR(CheckIds("indices", indices, shape->dim(0)));
    TF_RETURN_IF_ERROR(CheckIds("segment_ids", ids, grad.dim(0)));
    TF_ASSIGN_OR_RETURN(Tensor scaled, ctx.AllocateTemp(grad.dtype(), grad.shape()));
    TF_RETURN_IF_ERROR(DivideRows(ctx, grad, ids, divisor(), scaled));
    TF_ASSIGN_OR_RETURN(const Tensor out, Combine(ctx, scaled, &ids, indices, *shape, reduction()));
    return SetConvertedOutput(ctx, 0, out);
  }
};

template <typename K>
auto Segments(Reduction reduction, Divisor divisor = Divisor::kNone) {
  return std::function<std::unique_ptr<Kernel>()>(
      [=] { return std::make_unique<K>(reduction, divisor); });
}
template <typename K>
auto Segments(Divisor divisor) {
  return Segments<K>(Reduction::kSum, divisor);
}

REGISTER_KERNEL("UnsortedSegmentSum", kCpu, Segments<UnsortedSegmentKernel>(Reduction::kSum));
REGISTER_KERNEL("UnsortedSegmentProd", kCpu, Segments<UnsortedSegmentKernel>(Reduction::kProduct));
REGISTER_KERNEL("UnsortedSegmentMax", kCpu, Segments<UnsortedSegmentKernel>(Reduction::kMax));
REGISTER_KERNEL("UnsortedSegmentMin", kCpu, Segments<UnsortedSegmentKernel>(Reduction::kMin));
REGISTER_KERNEL("SegmentSum", kCpu, Segments<SortedSegmentKernel>(Reduction::kSum));
REGISTER_KERNEL("SegmentProd", kCpu, Segments<SortedSegmentKernel>(Reduction::kProduct));
REGISTER_KERNEL("SegmentMax", kCpu, Segments<SortedSegmentKernel>(Reduction::kMax));
REGISTER_KERNEL("SegmentMin", kCpu, Segments<SortedSegmentKernel>(Reduction::kMin));
REGISTER_KERNEL("SegmentMean", kCpu, Segments<SortedSegmentKernel>(Divisor::kCount));
REGISTER_KERNEL("SparseSegmentSum", kCpu, Segments<SortedSegmentKernel>(Reduction::kSum));
REGISTER_KERNEL("SparseSegmentMean", kCpu, Segments<SortedSegmentKernel>(Divisor::kCount));
REGISTER_KERNEL("SparseSegmentSqrtN", kCpu, Segments<SortedSegmentKernel>(Divisor::kRootOfCount));
REGISTER_KERNEL("SparseSegmentSumWithNumSegments", kCpu,
                Segments<SortedSegmentKernel>(Reduction::kSum));
REGISTER_KERNEL("SparseSegmentMeanWithNumSegments", kCpu,
                Segments<SortedSegmentKernel>(Divisor::kCount));
REGISTER_KERNEL("SparseSegmentSqrtNWithNumSegments", kCpu,
                Segments<SortedSegmentKernel>(Divisor::kRootOfCount));
REGISTER_KERNEL("SparseSegmentMeanGrad", kCpu, Segments<SparseSegmentGradKernel>(Divisor::kCount));
REGISTER_KERNEL("SparseSegmentSqrtNGrad", kCpu,
                Segments<SparseSegmentGradKernel>(Divisor::kRootOfCount));

}  // namespace
}  // namespace headrace
