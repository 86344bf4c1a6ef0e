// Reductions, scans and other ops that work along axes.

#include <algorithm>
#include <limits>

#include "tensorflow/core/codegen/reducers.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/math/reduction.h"

namespace headrace {
namespace {

constexpr auto kRealAccumulators = kWideFloatTypes + TypeList<int32_t, int64_t, uint64_t>();

bool HasComplexType(const Tensor& x) {
  return x.dtype() == DataType::kComplex64 || x.dtype() == DataType::kComplex128;
}

absl::StatusOr<Tensor> Widened(const KernelContext& ctx, const Tensor& x) {
  return Converted(ctx, x, AccumulatorType(x.dtype()));
}

// Reduces `x` over the axes that are the node's second input.
absl::StatusOr<Tensor> ReduceAsAsked(KernelContext& ctx, Reduction reduction, const Tensor& x) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  return Reduce(ctx, reduction, x, ctx.input(1).ToInts(), *shape);
}

template <Reduction kReduction>
absl::Status ReduceInput(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor result, ReduceAsAsked(ctx, kReduction, ctx.input(0)));
  ctx.SetOutput(0, std::move(result));
  return absl::OkStatus();
}
REGISTER_KERNEL("Sum", kCpu, ReduceInput<Reduction::kSum>);
REGISTER_KERNEL("Prod", kCpu, ReduceInput<Reduction::kProduct>);
REGISTER_KERNEL("Max", kCpu, ReduceInput<Reduction::kMax>);
REGISTER_KERNEL("Min", kCpu, ReduceInput<Reduction::kMin>);
REGISTER_KERNEL("All", kCpu, ReduceInput<Reduction::kAll>);
REGISTER_KERNEL("Any", kCpu, ReduceInput<Reduction::kAny>);

class MeanKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    sum_type_ = AccumulatorType(node.output_types()[0]);
    if (sum_type_ == DataType::kInt32)
      sum_type_ = DataType::kInt64;  // The mean fits; a sum may not.
    TF_ASSIGN_OR_RETURN(divide_, Pointwise::Find("Div", sum_type_));
    TF_ASSIGN_OR_RETURN(from_count_, Pointwise::Cast(DataType::kInt64, sum_type_));
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(const Tensor x, Converted(ctx, ctx.input(0), sum_type_));
    TF_ASSIGN_OR_RETURN(Tensor sums, ReduceAsAsked(ctx, Reduction::kSum, x));
    // With no more elements than sums, `sums` may be a view of the input.
    if (sums.num_elements() > 0 && sums.num_elements() != x.num_elements()) {
      const int64_t count = x.num_elements() / sums.num_elements();
      complex128 divisor;  // Has room for any type.
      from_count_.Run(kContiguous, &count, nullptr, &divisor, 1);
      // Only integers can fault, on an empty axis. That leaves the 0 which is their mean.
      divide_.Run(kScalarY, sums.bytes(), &divisor, sums.mutable_bytes(), sums.num_elements());
    }
    return SetConvertedOutput(ctx, 0, sums);
  }

 private:
  DataType sum_type_ = DataType::kInvalid;
  Pointwise divide_;
  Pointwise from_count_;
};
REGISTER_KERNEL("Mean", kCpu, MakeKernel<MeanKernel>);

// Applies a unary primitive to all of `x`, giving doubles.
absl::StatusOr<Tensor> MapToDoubles(const KernelContext& ctx, const char* name, const Tensor& x) {
  TF_ASSIGN_OR_RETURN(const Pointwise map, Pointwise::Find(name, x.dtype(), DataType::kDouble));
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(DataType::kDouble, x.shape()));
  TF_RETURN_IF_ERROR(Map(ctx, map, x, out));
  return out;
}

absl::Status EuclideanNorm(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(Tensor result, HasComplexType(x) ? MapToDoubles(ctx, "Abs", x)
                                                       : Converted(ctx, x, DataType::kDouble));
  TF_ASSIGN_OR_RETURN(result, MapToDoubles(ctx, "Square", result));
  TF_ASSIGN_OR_RETURN(result, ReduceAsAsked(ctx, Reduction::kSum, result));
  TF_ASSIGN_OR_RETURN(result, MapToDoubles(ctx, "Sqrt", result));
  return SetConvertedOutput(ctx, 0, result);
}
REGISTER_KERNEL("EuclideanNorm", kCpu, EuclideanNorm);

// A tensor seen as [outer, length, inner], around one axis.
struct AroundAxis {
  AroundAxis(const Shape& shape, int axis)
      : outer(shape.Product(0, axis)),
        length(shape.dim(axis)),
        inner(shape.Product(axis + 1, shape.rank())) {}

  // Calls body(slab, first, count) on strips of at most kStrip adjacent lines along the axis.
  void ForEachStrip(const KernelContext& ctx,
                    absl::FunctionRef<void(int64_t, int64_t, int64_t)> body) const {
    const int64_t strips = (inner + kStrip - 1) / kStrip;
    const int64_t cost = 8 * length * std::min(inner, kStrip) + 64;
    ctx.ParallelFor(length == 0 ? 0 : outer * strips, cost, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const int64_t slab = strips == 1 ? i : i / strips;
        const int64_t first = (i - slab * strips) * kStrip;
        body(slab, first, std::min(kStrip, inner - first));
      }
    });
  }

  static constexpr int64_t kStrip = 128;
  int64_t outer;
  int64_t length;
  int64_t inner;
};

template <bool kLargest, typename T>
void FindExtremes(const KernelContext& ctx, const AroundAxis& view, const T* data, int64_t* out) {
  using Limits = std::numeric_limits<T>;
  constexpr T kWorst = Limits::has_infinity ? (kLargest ? -Limits::infinity() : Limits::infinity())
                                            : (kLargest ? Limits::lowest() : Limits::max());
  view.ForEachStrip(ctx, [&](int64_t slab, int64_t first, int64_t count) {
    for (int64_t line = first; line < first + count; ++line) {
      const T* x = data + slab * view.length * view.inner + line;
      T best = kWorst;
      int64_t position = 0;
      for (int64_t i = 0; i < view.length; ++i, x += view.inner) {
        const bool better = kLargest ? *x > best : *x < best;
        position = better ? i : position;
        best = better ? *x : best;
      }
      out[slab * view.inner + line] = position;
    }
  });
}

template <bool kLargest>
absl::Status ArgExtreme(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor x, Widened(ctx, ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.input(1).IntAt(0), x.rank(), "dimension"));
  if (x.dim(axis) == 0) {
    return errors::InvalidArgument("Reduction axis ", axis, " is empty in shape ", x.shape());
  }
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  TF_ASSIGN_OR_RETURN(Tensor positions, ctx.AllocateTemp(DataType::kInt64, *shape));
  TF_RETURN_IF_ERROR(Dispatch(kRealAccumulators, x.dtype(), [&](auto zero) {
    FindExtremes<kLargest>(ctx, AroundAxis(x.shape(), axis), x.data<decltype(zero)>(),
                           positions.mutable_data<int64_t>());
    return absl::OkStatus();
  }));
  return SetConvertedOutput(ctx, 0, positions);
}
REGISTER_KERNEL("ArgMax", kCpu, ArgExtreme<true>);
REGISTER_KERNEL("ArgMin", kCpu, ArgExtreme<false>);

template <bool kMultiply, typename T>
void RunningTotals(const KernelContext& ctx, const AroundAxis& view, const T* x, T* out) {
  // Floats are totalled as doubles, or a long sum would stop growing.
  using Total = std::conditional_t<std::is_same_v<T, float>, double, T>;
  const bool exclusive = ctx.attr<bool>("exclusive");
  const bool reverse = ctx.attr<bool>("reverse");
  const int64_t step = reverse ? -view.inner : view.inner;
  const auto advance = [&](Total& total, int64_t at) {
    const Total next = kMultiply ? total * x[at] : total + x[at];
    out[at] = static_cast<T>(exclusive ? total : next);
    total = next;
  };
  view.ForEachStrip(ctx, [&](int64_t slab, int64_t first, int64_t count) {
    int64_t at = (slab * view.length + (reverse ? view.length - 1 : 0)) * view.inner + first;
    Total total = kMultiply ? 1 : 0;
    if (count == 1) {  // Keeps the total in a register.
      for (int64_t i = 0; i < view.length; ++i, at += step) advance(total, at);
      return;
    }
    std::array<Total, AroundAxis::kStrip> totals;
    std::fill_n(totals.begin(), count, total);
    for (int64_t i = 0; i < view.length; ++i, at += step) {
      for (int64_t line = 0; line < count; ++line) advance(totals[line], at + line);
    }
  });
}

template <bool kMultiply>
absl::Status Scan(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor x, Widened(ctx, ctx.input(0)));
  const int64_t given = ctx.input(1).IntAt(0);
  if (!CanonicalAxis(given, x.rank()).ok()) {
    return errors::InvalidArgument("Expected scan axis in the range [", -x.rank(), ", ", x.rank(),
                                   "), but got ", given);
  }
  const int axis = *CanonicalAxis(given, x.rank());
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(x.dtype(), x.shape()));
  TF_RETURN_IF_ERROR(
      Dispatch(kRealAccumulators + TypeList<complex128>(), x.dtype(), [&](auto zero) {
        using T = decltype(zero);
        RunningTotals<kMultiply>(ctx, AroundAxis(x.shape(), axis), x.data<T>(),
                                 out.mutable_data<T>());
        return absl::OkStatus();
      }));
  return SetConvertedOutput(ctx, 0, out);
}
REGISTER_KERNEL("Cumsum", kCpu, Scan<false>);
REGISTER_KERNEL("Cumprod", kCpu, Scan<true>);

absl::Status Cross(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor left, Widened(ctx, ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const Tensor right, Widened(ctx, ctx.input(1)));
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(left.dtype(), left.shape()));
  TF_RETURN_IF_ERROR(Dispatch(kRealAccumulators, out.dtype(), [&](auto zero) {
    using T = decltype(zero);
    for (int64_t i = 0; i < out.num_elements(); i += 3) {
      const T* a = left.data<T>() + i;
      const T* b = right.data<T>() + i;
      T* product = out.mutable_data<T>() + i;
      product[0] = a[1] * b[2] - a[2] * b[1];
      product[1] = a[2] * b[0] - a[0] * b[2];
      product[2] = a[0] * b[1] - a[1] * b[0];
    }
    return absl::OkStatus();
  }));
  return SetConvertedOutput(ctx, 0, out);
}
REGISTER_KERNEL("Cross", kCpu, Cross);

}  // namespace
}  // namespace headrace
