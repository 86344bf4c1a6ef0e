// Evenly spaced numbers, and ops that sort numbers into intervals.

#include <algorithm>
#include <cmath>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"

namespace headrace {
namespace {

constexpr auto kSpacedTypes = kIndexTypes + kWideFloatTypes + TypeList<BFloat16>();

absl::Status Range(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  return Dispatch(kSpacedTypes, out->dtype(), [&](auto zero) {
    using T = decltype(zero);
    using Wide = std::conditional_t<std::is_integral_v<T>, T, double>;
    const Wide start = ctx.input(0).scalar<T>();
    const Wide delta = ctx.input(2).scalar<T>();
    const absl::Span<T> values = out->mutable_flat<T>();
    for (int64_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<T>(start + static_cast<Wide>(i) * delta);
    }
    return absl::OkStatus();
  });
}
REGISTER_KERNEL("Range", kCpu, Range);

absl::Status LinSpace(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor start, Converted(ctx, ctx.input(0), DataType::kDouble));
  TF_ASSIGN_OR_RETURN(const Tensor stop, Converted(ctx, ctx.input(1), DataType::kDouble));
  const int64_t last = ctx.input(2).IntAt(0) - 1;
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(DataType::kDouble, {last + 1}));
  double* values = out.mutable_data<double>();
  values[last] = stop.scalar<double>();
  values[0] = start.scalar<double>();
  const double step = (values[last] - values[0]) / static_cast<double>(last);
  for (int64_t i = 1; i < last; ++i) values[i] = values[0] + static_cast<double>(i) * step;
  return SetConvertedOutput(ctx, 0, out);
}
REGISTER_KERNEL("LinSpace", kCpu, LinSpace);

absl::Status Bincount(KernelContext& ctx) {
  const absl::Span<const int32_t> values = ctx.input(0).flat<int32_t>();
  const Tensor& weights = ctx.input(2);
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  return Dispatch(kIndexTypes + kWideFloatTypes, out->dtype(), [&](auto zero) {
    using T = decltype(zero);
    const absl::Span<T> bins = out->mutable_flat<T>();
    std::fill(bins.begin(), bins.end(), zero);
    for (int64_t i = 0; i < values.size(); ++i) {
      if (values[i] < 0) {
        return errors::InvalidArgument("Input arr must be non-negative! It holds ", values[i]);
      }
      if (values[i] >= bins.size()) continue;
      bins[values[i]] += weights.num_elements() == 0 ? 1 : weights.data<T>()[i];
    }
    return absl::OkStatus();
  });
}
REGISTER_KERNEL("Bincount", kCpu, Bincount);

absl::Status HistogramFixedWidth(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor values, Converted(ctx, ctx.input(0), DataType::kDouble));
  TF_ASSIGN_OR_RETURN(const Tensor range, Converted(ctx, ctx.input(1), DataType::kDouble));
  const int64_t bins = ctx.input(2).IntAt(0);
  const double low = range.data<double>()[0];
  const double high = range.data<double>()[1];
  if (!(low < high) || std::isinf(high - low)) {
    return errors::InvalidArgument(
        "value_range should be finite and satisfy value_range[0] < value_range[1], but got [", low,
        ", ", high, "]");
  }
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(DataType::kInt64, {bins}));
  int64_t* counts = out.mutable_data<int64_t>();
  std::fill_n(counts, bins, 0);
  const double width = (high - low) / static_cast<double>(bins);
  for (const double value : values.flat<double>()) {
    if (std::isnan(value)) return errors::InvalidArgument("Histogram values must not contain NaN");
    const double bin = value <= low ? 0 : (value - low) / width;
    ++counts[bin < static_cast<double>(bins) ? static_cast<int64_t>(bin) : bins - 1];
  }
  return SetConvertedOutput(ctx, 0, out);
}
REGISTER_KERNEL("HistogramFixedWidth", kCpu, HistogramFixedWidth);

absl::Status Bucketize(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor values, Converted(ctx, ctx.input(0), DataType::kDouble));
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  const auto& boundaries = ctx.attr<std::vector<float>>("boundaries");
  for (int64_t i = 0; i < values.num_elements(); ++i) {
    const auto above =
        std::upper_bound(boundaries.begin(), boundaries.end(), values.data<double>()[i]);
    out->mutable_data<int32_t>()[i] = static_cast<int32_t>(above - boundaries.begin());
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("Bucketize", kCpu, Bucketize);

}  // namespace
}  // namespace headrace
