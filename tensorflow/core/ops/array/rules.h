// Pieces that the shape rules of array ops share.
#pragma once

#include "tensorflow/core/framework/shape_context.h"

namespace headrace {

// `shape` with `size` before `axis`, or without `axis`. The rank is known, and `axis` is within it.
PartialShape InsertDim(const PartialShape& shape, int axis, int64_t size);
PartialShape RemoveDim(const PartialShape& shape, int axis);

// `size / divisor`, which must leave no remainder. Passes kUnknownDim on.
absl::StatusOr<int64_t> DivideDim(int64_t size, int64_t divisor);

// Input `data`, whose rank must be the length of each of the vectors `per_axis`.
absl::StatusOr<PartialShape> InputWithRankOfLength(ShapeContext& c, int data,
                                                   std::initializer_list<int> per_axis);

// The elements of a matrix with a (before, after) pair of counts for each of `rows` axes, if known.
absl::StatusOr<std::optional<Dims>> InputPairs(ShapeContext& c, int input, int64_t rows);

void SetEveryOutput(ShapeContext& c, const PartialShape& shape);

}  // namespace headrace
