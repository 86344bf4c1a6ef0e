// How a loop over the elements of one tensor reaches those of another.
#pragma once

#include <algorithm>

#include "tensorflow/core/framework/shape.h"

namespace headrace {

// Element i of the loop, with i split into row-major coordinates along `axes`, goes with the
// element at `offset` plus each coordinate times its stride. No axis has size 1, and no two
// neighbours could be one, so equal accesses compare equal.
struct Access {
  struct Axis {
    int64_t size;
    int64_t stride;
    friend bool operator==(Axis a, Axis b) { return a.size == b.size && a.stride == b.stride; }
  };

  static Access Strided(const Dims& sizes, const Dims& strides, int64_t offset = 0);
  static Access Dense(int64_t size) { return Strided({size}, {1}); }
  static Access Broadcast(const Dims& from, const Dims& to);

  // Whether every element of the loop goes with the same one.
  bool IsUniform() const { return axes.empty() || (axes.size() == 1 && axes[0].stride == 0); }

  friend bool operator==(const Access& a, const Access& b) {
    return a.offset == b.offset && a.axes == b.axes;
  }

  absl::InlinedVector<Axis, 3> axes;
  int64_t offset = 0;
};

Dims RowMajorStrides(const Dims& sizes);

// Axes that several accesses can share: each axis of each is made of whole ones of these.
class SharedAxes {
 public:
  // Each fails, leaving this unusable, if there are no such axes or a vector loop over them would
  // be slow.
  [[nodiscard]] bool Add(const Access& access);
  [[nodiscard]] bool Add(const SharedAxes& other);

  // There are at least two: the last are the rows and the columns.
  Dims Sizes(int64_t num_elements) const;
  Dims Strides(const Access& access, int64_t num_elements) const;

 private:
  bool Cut(int64_t period);

  Dims periods_;  // For each axis but the first, the product of its size and those after it.
};

}  // namespace headrace
