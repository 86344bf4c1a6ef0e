// The transforms of Winograd's convolution, on tiles of 6 by 6 pixels and vectors of channels.
//
// Along each axis, a filter and a tile of results are polynomials, evaluated at six points. Their
// products there determine the convolution: 36 multiplications give 4 by 4 results of a 3 by 3
// filter, or 2 by 2 results of a 5 by 5 one.
#pragma once

#include "tensorflow/stream_executor/routine.h"

namespace headrace::se {

inline constexpr int kWinogradTile = 6;
inline constexpr int kWinogradPoints = kWinogradTile * kWinogradTile;

// Rows of floats that lie `stride` apart: one for each point, or for each tap of a filter.
template <typename T>
struct Planes {
  T* data;
  int64_t stride;
};

// Each count of channels or elements is a multiple of `lanes`. Pixels are listed row by row.
struct WinogradTransforms {
  static constexpr int64_t kOutside = -1;

  // For a window of 3 or 5, and this processor.
  static WinogradTransforms For(int64_t window);

  int64_t lanes;
  void (*input)(const float* const* pixels, int64_t channels, Planes<float> to);
  void (*filter)(Planes<const float> taps, int64_t count, Planes<float> to);
  void (*output)(Planes<const float> from, int64_t channels, float* result, const int64_t* offsets,
                 const Epilogue& epilogue);

  // The transposes of the last two. The first writes one row of panels that are `depth` rows deep.
  void (*output_gradient)(const float* const* pixels, int64_t channels, Planes<float> to,
                          int64_t depth);
  void (*filter_gradient)(Planes<const float> from, int64_t count, Planes<float> taps);
};

}  // namespace headrace::se
