// Bodies of loops that pick elements. An index that is out of range picks zeros.
#pragma once

#include "tensorflow/core/kernels/gpu/device/types.cuh"

namespace headrace {

template <class T>
void Gather(int64_t index, int64_t limit, int64_t row_length, int64_t offset, const T* params,
            T& out) {
  out = index >= 0 && index < limit ? params[offset + index * row_length] : 0;
}

// The number of the slice that a tuple of coordinates names, or -1.
template <class Index, class... Size>
void Flatten(const Index* coordinates, int64_t first, int64_t& slice, Size... sizes) {
  bool is_inside = true;
  uint64_t number = 0;
  [[maybe_unused]] const auto take = [&](int64_t size) {
    const int64_t coordinate = coordinates[first++];
    is_inside = is_inside && coordinate >= 0 && coordinate < size;
    number = number * size + coordinate;
  };
  (take(sizes), ...);
  slice = is_inside ? number : -1;
}

// Picks from matrices that lie side by side, each of which is given with its width.
template <class T, class... Rest>
void Join(T& out, int64_t row, int64_t column, const T* part, int64_t width, Rest... rest) {
  if constexpr (sizeof...(rest) > 0) {
    if (column >= width) return Join(out, row, column - width, rest...);
  }
  out = part[row * width + column];
}

template <class T>
void OneHot(int64_t index, int64_t position, T on, T off, T& out) {
  out = index == position ? on : off;
}

// `diagonal` is the column less the row.
template <class T>
void Band(T x, int64_t diagonal, int64_t lower, int64_t upper, T& out) {
  out = -lower <= diagonal && diagonal <= upper ? x : 0;
}

template <class T>
void ReverseSequence(int64_t length, int64_t time, int64_t limit, int64_t stride, int64_t offset,
                     const T* x, T& out) {
  if (length < 0 || length > limit) {
    out = 0;
  } else {
    out = x[time < length ? offset + (length - 1 - 2 * time) * stride : offset];
  }
}

// Adds to element `i` of an axis of `size` its images in the mirrored borders. `skip` is 1 if the
// mirror leaves the edge out.
template <class T>
void FoldBorders(const T* padded, int64_t offset, int64_t stride, int64_t i, int64_t size,
                 int64_t before, int64_t after, int64_t skip, Wide<T>& out) {
  const auto at = [&](int64_t position) { return Widen(padded[offset + position * stride]); };
  out = at(before + i);
  if (const int64_t depth = i - skip; depth >= 0 && depth < before) out += at(before - 1 - depth);
  if (const int64_t depth = size - 1 - i - skip; depth >= 0 && depth < after) {
    out += at(before + size + depth);
  }
}

}  // namespace headrace
