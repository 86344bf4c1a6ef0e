// The inner loops of our own matrix products and convolutions.
#pragma once

#include <cstdint>

#include "tensorflow/stream_executor/routine.h"

namespace headrace::se {

// Offsets in elements: from a table, or else evenly spaced.
struct Offsets {
  int64_t stride = 0;
  const int64_t* table = nullptr;

  int64_t operator[](int64_t i) const { return table != nullptr ? table[i] : i * stride; }
};

// A left operand that is read where it lies. Its columns come in segments:
//   A(i, s * length + p) = data[rows[i] + segments[s] + p * step]
// which describes a matrix, its transpose, and the patches of a padded image alike.
template <typename T>
struct LeftOperand {
  const T* data;
  Offsets rows;
  int64_t num_rows;
  int64_t length;
  int64_t step = 1;
  Offsets segments = {};
  int64_t num_segments = 1;
};

// A right operand as it lies. One of the strides is 1.
template <typename T>
struct RightOperand {
  const T* data;
  int64_t row_stride;
  int64_t column_stride;
  int64_t num_rows;
  int64_t num_columns;
};

// A right operand is first packed into panels, each `panel_width` columns wide and contiguous.
template <typename T>
struct Microkernel {
  static constexpr int64_t kRows = 6;  // Of the tile that stays in registers.

  // For the best instruction set that this processor has.
  static const Microkernel& Get();

  int64_t RoundUp(int64_t columns) const {
    return (columns + panel_width - 1) / panel_width * panel_width;
  }

  int64_t panel_width;

  // Fills the first `b.num_rows` rows at `panels`, in panels that are `depth` rows deep in all.
  void (*pack)(const RightOperand<T>& b, int64_t depth, T* panels);

  // Sets row i of the result, at c + c_rows[i], or adds to it. For float, then applies `epilogue`.
  void (*multiply)(const LeftOperand<T>& a, const T* panels, int64_t num_columns, T* c,
                   Offsets c_rows, bool accumulate, const Epilogue& epilogue);

  // Sets `to` to `from` with the epilogue applied. They are one row, and may be the same.
  void (*finish)(const Epilogue& epilogue, const float* from, int64_t num_columns, float* to);
};

}  // namespace headrace::se
