#include "tensorflow/core/kernels/image/axis_filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headrace {
namespace {

// Keys' cubic convolution kernel, for a distance in [0, 2]. `slope` is its derivative at 1.
float CubicWeight(float distance, float slope) {
  if (distance <= 1) return ((slope + 2) * distance - (slope + 3)) * distance * distance + 1;
  return slope * (distance - 1) * (distance - 2) * (distance - 2);
}

}  // namespace

// Positions are rounded to float at each step, as TensorFlow's are: that decides which pixel is
// nearest, and trained models depend on it.
AxisFilter::AxisFilter(Interpolation method, const AxisSampling& sampling)
    : in_size_(sampling.in_size) {
  const int shrink = sampling.align_corners && sampling.out_size > 1 ? 1 : 0;
  const float scale =
      static_cast<float>(in_size_ - shrink) / static_cast<float>(sampling.out_size - shrink);
  const float center = sampling.half_pixel_centers ? 0.5F : 0;
  starts_.reserve(sampling.out_size + 1);
  taps_.reserve(2 * sampling.out_size);
  for (int64_t i = 0; i < sampling.out_size; ++i) {
    const float from_edge = (static_cast<float>(i) + center) * scale;
    const float position = from_edge - center;
    const float fraction = position - std::floor(position);
    switch (method) {
      case Interpolation::kNearest:
        AddTap(sampling.align_corners ? std::llround(from_edge) : static_cast<int64_t>(from_edge),
               1);
        break;
      case Interpolation::kLinear:
        AddTap(static_cast<int64_t>(std::floor(position)), 1 - fraction);
        AddTap(static_cast<int64_t>(std::ceil(position)), fraction);
        break;
      case Interpolation::kCubic:
        AddCubicTaps(position, sampling.half_pixel_centers);
        break;
      case Interpolation::kArea:
        AddAreaTaps(position, static_cast<float>(i + 1) * scale);
        break;
    }
    starts_.push_back(static_cast<int64_t>(taps_.size()));
  }
}

// Beyond its ends, the axis repeats its first or last pixel.
void AxisFilter::AddTap(int64_t source, float weight) {
  taps_.push_back({std::clamp<int64_t>(source, 0, in_size_ - 1), weight});
}

// Half-pixel sampling has a gentler kernel, and leaves out the pixels beyond the ends.
void AxisFilter::AddCubicTaps(float position, bool half_pixel_centers) {
  constexpr float kStepsPerPixel = 1024;  // TensorFlow rounds positions to this grid.
  const float whole = std::floor(position);
  const float fraction = std::rint((position - whole) * kStepsPerPixel) / kStepsPerPixel;
  float total = 0;
  for (int offset = -1; offset <= 2; ++offset) {
    const int64_t source = static_cast<int64_t>(whole) + offset;
    if (half_pixel_centers && (source < 0 || source >= in_size_)) continue;
    const float distance = std::abs(static_cast<float>(offset) - fraction);
    AddTap(source, CubicWeight(distance, half_pixel_centers ? -0.5F : -0.75F));
    total += taps_.back().weight;
  }
  for (size_t i = starts_.back(); i < taps_.size(); ++i) taps_[i].weight /= total;
}

void AxisFilter::AddAreaTaps(float begin, float end) {
  auto source = static_cast<int64_t>(begin);
  if (begin == end) return AddTap(source, 1);
  for (; static_cast<double>(source) < end; ++source) {
    const auto edge = static_cast<double>(source);
    const double covered = std::min<double>(edge + 1, end) - std::max<double>(edge, begin);
    AddTap(source, static_cast<float>(covered / (end - begin)));
  }
}

AxisFilter AxisFilter::Transposed() const {
  AxisFilter transposed(out_size());
  transposed.starts_.resize(in_size_ + 1);
  for (const Tap& tap : taps_) ++transposed.starts_[tap.source + 1];
  std::partial_sum(transposed.starts_.begin(), transposed.starts_.end(),
                   transposed.starts_.begin());
  transposed.taps_.resize(taps_.size());
  std::vector<int64_t> next = transposed.starts_;
  for (int64_t i = 0; i < out_size(); ++i) {
    for (const Tap& tap : taps(i)) transposed.taps_[next[tap.source]++] = {i, tap.weight};
  }
  return transposed;
}

}  // namespace headrace
