// The vector loops of this folder's kernels. An output may be the same memory as an input.
#pragma once

#include <cstdint>

namespace headrace {

// softmax(x) is exp(x - max) / sum.
template <typename T>
struct Normalizer {
  T max;
  T sum;
};

// Loops over one row of `n` elements.
template <typename T>
struct RowLoops {
  Normalizer<T> (*softmax)(const T* x, int64_t n, T* out);
  Normalizer<T> (*log_softmax)(const T* x, int64_t n, T* out);
  // Writes softmax(x) - labels, and returns the loss.
  T (*cross_entropy)(const T* x, const T* labels, int64_t n, T* out);
  // Adds sum(a) and sum(a * b) to the totals.
  void (*add_sums)(const T* a, const T* b, int64_t n, double* total_a, double* total_ab);
};

// out = (x - center) * x_factor + y * y_factor + offset. A null `y` is left out.
struct AffineMap {
  const float* center;
  const float* x_factor;
  const float* y_factor;
  const float* offset;
};

// Loops over a matrix of `rows` by `n`.
struct MatrixLoops {
  // Like RowLoops::add_sums, with totals for each column.
  void (*add_column_sums)(const float* a, const float* b, int64_t rows, int64_t n, double* total_a,
                          double* total_ab);
  // Applies the map's coefficients to every row: `n` of each, or else only those at `channel`.
  void (*map_columns)(const AffineMap& map, const float* x, const float* y, int64_t rows, int64_t n,
                      float* out);
  void (*map_row)(const AffineMap& map, int64_t channel, const float* x, const float* y, int64_t n,
                  float* out);
  // x = x^exponent, for x >= 0.
  void (*raise)(float* x, int64_t n, float exponent);
};

struct NnLoops {
  const RowLoops<float>& rows(float) const { return floats; }
  const RowLoops<double>& rows(double) const { return doubles; }

  RowLoops<float> floats;
  RowLoops<double> doubles;
  MatrixLoops matrix;
};

// For this processor's widest vectors.
const NnLoops& GetNnLoops();

}  // namespace headrace
