// The boxes into which a partitioned variable is cut.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/framework/tensor.h"

namespace headrace::checkpoint {

// A range along one axis.
struct Extent {
  static constexpr int64_t kWhole = -1;

  int64_t start = 0;
  int64_t length = kWhole;
};

// An extent for each axis, as it is stored: "all of it" and "0 to its size" have different keys.
using Slice = std::vector<Extent>;

// A slice whose lengths are spelled out, and which lies within its tensor.
struct Box {
  Dims corner;
  Shape shape;

  friend bool operator==(const Box& a, const Box& b) {
    return a.corner == b.corner && a.shape == b.shape;
  }
};

absl::StatusOr<Box> BoxOf(const Slice& slice, const Shape& whole);

// Nothing if they share no element.
std::optional<Box> Overlap(const Box& a, const Box& b);

// Copies the elements that the two boxes share. Each tensor holds its box.
void CopyOverlap(const Tensor& from, const Box& from_box, Tensor& to, const Box& to_box);

// What an op's `shape_and_slice` says. "5 2 3,2:-" is rows 3 and 4 of a 5 x 2 matrix.
struct SliceSpec {
  Shape whole;
  Slice slice;
  Box box;
};

// Nothing for "", which stands for a whole tensor.
absl::StatusOr<std::optional<SliceSpec>> ParseSliceSpec(std::string_view text);

// The key under which a table holds this part of the tensor `name`. It starts with a NUL byte.
std::string SliceKey(std::string_view name, const Slice& slice);

}  // namespace headrace::checkpoint
