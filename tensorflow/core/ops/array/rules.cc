#include "tensorflow/core/ops/array/rules.h"

namespace headrace {

PartialShape InsertDim(const PartialShape& shape, int axis, int64_t size) {
  return Concatenate(Concatenate(shape.Slice(0, axis), {size}), shape.DropFront(axis));
}

PartialShape RemoveDim(const PartialShape& shape, int axis) {
  return Concatenate(shape.Slice(0, axis), shape.DropFront(axis + 1));
}

absl::StatusOr<int64_t> DivideDim(int64_t size, int64_t divisor) {
  if (size == kUnknownDim || divisor == kUnknownDim) return kUnknownDim;
  if (divisor <= 0 || size % divisor != 0) {
    return errors::InvalidArgument("Dimension size must be evenly divisible by ", divisor,
                                   " but is ", size);
  }
  return size / divisor;
}

absl::StatusOr<PartialShape> InputWithRankOfLength(ShapeContext& c, int data,
                                                   std::initializer_list<int> per_axis) {
  PartialShape shape = c.Input(data);
  for (const int input : per_axis) {
    TF_ASSIGN_OR_RETURN(const PartialShape vector, c.InputWithRank(input, 1));
    const int64_t length = vector.dim(0);
    if (length == kUnknownDim) continue;
    if (shape.has_rank() ? length != shape.rank() : length > kMaxRank) {
      return errors::InvalidArgument(c.node().InputName(input), " has length ", length,
                                     ", but must have an element for each axis of ", shape);
    }
    if (!shape.has_rank()) shape = PartialShape::OfRank(static_cast<int>(length));
  }
  return shape;
}

absl::StatusOr<std::optional<Dims>> InputPairs(ShapeContext& c, int input, int64_t rows) {
  const PartialShape wanted = {rows, 2};
  if (!wanted.IsCompatibleWith(c.Input(input))) {
    return errors::InvalidArgument(c.node().InputName(input), " must have shape ", wanted,
                                   ", but has ", c.Input(input));
  }
  std::optional<Dims> pairs = c.InputInts(input);
  if (!pairs) return std::nullopt;
  for (const int64_t count : *pairs) {
    if (count < 0) {
      return errors::InvalidArgument(c.node().InputName(input), " must be non-negative, but has ",
                                     count);
    }
  }
  return pairs;
}

void SetEveryOutput(ShapeContext& c, const PartialShape& shape) {
  for (int i = 0; i < c.num_outputs(); ++i) c.SetOutput(i, shape);
}

}  // namespace headrace
