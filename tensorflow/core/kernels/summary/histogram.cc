// HistogramSummary.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "absl/base/casts.h"
#include "tensorflow/core/kernels/summary/output.h"

namespace headrace {
namespace {

constexpr double kLargestDouble = std::numeric_limits<double>::max();

// The buckets of every histogram. Their limits are 0, and plus and minus each of 1e-12 * 1.1^k up
// to 1e20 and the largest double. A bucket holds the values from the previous limit to below its
// own.
class HistogramBuckets {
 public:
  static const HistogramBuckets& Get() {
    static const auto* const buckets = new HistogramBuckets;
    return *buckets;
  }

  int size() const { return 2 * zero() + 1; }

  double Limit(int bucket) const {
    if (bucket == zero()) return 0;
    return bucket > zero() ? limits_[bucket - zero() - 1] : -limits_[zero() - bucket - 1];
  }

  int Find(double value) const {
    const double magnitude = std::min(std::abs(value), kHighest);
    const int below = limits_below_[std::max(Cell(magnitude), Cell(kLowest)) - Cell(kLowest)];
    const double limit = limits_[below];
    return value < 0 ? zero() - below - static_cast<int>(magnitude > limit)
                     : zero() + 1 + below + static_cast<int>(magnitude >= limit);
  }

 private:
  static constexpr double kLowest = 1e-12;
  static constexpr double kHighest = 1e20;

  // A double's exponent and first four bits. A cell spans under a tenth, so holds at most one
  // limit.
  static constexpr int kCellShift = 48;
  static uint64_t Cell(double magnitude) {
    return absl::bit_cast<uint64_t>(magnitude) >> kCellShift;
  }

  HistogramBuckets() : limits_({kLowest}) {
    while (limits_.back() * 1.1 < kHighest) limits_.push_back(limits_.back() * 1.1);
    limits_.push_back(kLargestDouble);
    for (uint64_t cell = Cell(kLowest); cell <= Cell(kHighest); ++cell) {
      const auto start = absl::bit_cast<double>(cell << kCellShift);
      limits_below_.push_back(std::lower_bound(limits_.begin(), limits_.end(), start) -
                              limits_.begin());
    }
  }

  int zero() const { return static_cast<int>(limits_.size()); }  // The bucket whose limit is 0.

  std::vector<double> limits_;     // The positive ones.
  std::vector<int> limits_below_;  // How many of them lie below each cell.
};

template <typename T>
absl::Status FillHistogram(absl::Span<const T> values, std::string_view tag,
                           std::vector<int64_t>& counts, tensorflow::HistogramProto& histogram) {
  const HistogramBuckets& buckets = HistogramBuckets::Get();
  double min = kLargestDouble;
  double max = -kLargestDouble;
  double sum = 0;
  double sum_squares = 0;
  for (const T element : values) {
    const auto value = static_cast<double>(element);
    if (!std::isfinite(value)) {
      return errors::InvalidArgument(std::isnan(value) ? "Nan" : "Infinity",
                                     " in summary histogram for: ", tag);
    }
    ++counts[buckets.Find(value)];
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value;
    sum_squares += value * value;
  }
  histogram.set_min(min);
  histogram.set_max(max);
  histogram.set_num(static_cast<double>(values.size()));
  histogram.set_sum(sum);
  histogram.set_sum_squares(sum_squares);
  return absl::OkStatus();
}

absl::Status HistogramSummary(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const std::string tag, SummaryTag(ctx));
  tensorflow::Summary summary;
  tensorflow::Summary::Value& value = *summary.add_value();
  value.set_tag(tag);
  tensorflow::HistogramProto& histogram = *value.mutable_histo();
  const HistogramBuckets& buckets = HistogramBuckets::Get();
  std::vector<int64_t> counts(buckets.size());
  TF_RETURN_IF_ERROR(Dispatch(kRealTypes, ctx.input(1).dtype(), [&](auto zero) {
    return FillHistogram(ctx.input(1).flat<decltype(zero)>(), tag, counts, histogram);
  }));
  for (int i = 0; i < buckets.size(); ++i) {
    // A run of empty buckets is stored as its last.
    if (counts[i] == 0 && i + 1 < buckets.size() && counts[i + 1] == 0) continue;
    histogram.add_bucket_limit(buckets.Limit(i));
    histogram.add_bucket(static_cast<double>(counts[i]));
  }
  return SetSummaryOutput(ctx, summary);
}
REGISTER_KERNEL("HistogramSummary", kCpu, HistogramSummary);

}  // namespace
}  // namespace headrace
