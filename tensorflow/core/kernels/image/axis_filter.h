// Resizing along one axis, as a sparse matrix. An image is resized by one filter per axis, and the
// gradient by their transposes.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace headrace {

enum class Interpolation : uint8_t { kNearest, kLinear, kCubic, kArea };

// Where the pixels of a resized axis lie in the original. Both sizes are positive.
struct AxisSampling {
  int64_t in_size;
  int64_t out_size;
  bool align_corners;
  bool half_pixel_centers;
};

class AxisFilter {
 public:
  struct Tap {
    int64_t source;
    float weight;
  };

  // A pixel gets one tap by kNearest, and two by kLinear.
  AxisFilter(Interpolation method, const AxisSampling& sampling);

  AxisFilter Transposed() const;

  int64_t out_size() const { return static_cast<int64_t>(starts_.size()) - 1; }
  int64_t num_taps() const { return starts_.back(); }

  // The input pixels whose weighted sum is output pixel `i`.
  absl::Span<const Tap> taps(int64_t i) const {
    return {taps_.data() + starts_[i], static_cast<size_t>(starts_[i + 1] - starts_[i])};
  }

 private:
  explicit AxisFilter(int64_t in_size) : in_size_(in_size) {}

  void AddTap(int64_t source, float weight);
  void AddCubicTaps(float position, bool half_pixel_centers);
  void AddAreaTaps(float begin, float end);

  int64_t in_size_;
  std::vector<int64_t> starts_ = {0};
  std::vector<Tap> taps_;
};

}  // namespace headrace
