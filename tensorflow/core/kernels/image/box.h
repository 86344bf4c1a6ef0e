#pragma once

#include <algorithm>

namespace headrace {

// An upright rectangle, in the order of a tensor's row. It is empty if its edges cross.
struct Box {
  float top;
  float left;
  float bottom;
  float right;

  static Box FromRow(const float* row) { return {row[0], row[1], row[2], row[3]}; }

  float area() const { return std::max(bottom - top, 0.0F) * std::max(right - left, 0.0F); }

  Box Intersect(const Box& other) const {
    return {std::max(top, other.top), std::max(left, other.left), std::min(bottom, other.bottom),
            std::min(right, other.right)};
  }
};

}  // namespace headrace
