#include "tensorflow/core/framework/shape.h"

#include <algorithm>

#include "absl/strings/str_join.h"

namespace headrace {

std::string FormatDims(absl::Span<const int64_t> dims) {
  const auto format = [](std::string* out, int64_t size) {
    size == kUnknownDim ? absl::StrAppend(out, "?") : absl::StrAppend(out, size);
  };
  return absl::StrCat("[", absl::StrJoin(dims, ",", format), "]");
}

absl::StatusOr<int64_t> Shape::CheckedNumElements() const {
  if (rank() > kMaxRank) {
    return errors::InvalidArgument("A shape has rank ", rank(), "; the limit is ", kMaxRank);
  }
  int64_t product = 1;
  bool empty = false;
  for (const int64_t size : dims_) {
    if (size < 0) return errors::InvalidArgument("Dimension ", size, " must be >= 0");
    empty |= size == 0;
    if (size > 0 && __builtin_mul_overflow(product, size, &product)) {
      return errors::InvalidArgument("Shape ", *this, " would have more than 2**63 - 1 elements");
    }
  }
  return empty ? 0 : product;
}

bool PartialShape::IsFullyDefined() const {
  return has_rank_ && std::count(dims_.begin(), dims_.end(), kUnknownDim) == 0;
}

absl::StatusOr<int64_t> PartialShape::NumElements() const {
  return IsFullyDefined() ? ToShape().CheckedNumElements() : kUnknownDim;
}

PartialShape PartialShape::WithDim(int axis, int64_t size) const {
  PartialShape result = *this;
  if (has_rank_) result.dims_[axis < 0 ? axis + rank() : axis] = size;
  return result;
}

PartialShape PartialShape::Slice(int begin, int end) const {
  if (!has_rank_) return Unknown();
  return PartialShape(absl::MakeConstSpan(dims_).subspan(begin, end - begin));
}

bool PartialShape::IsCompatibleWith(const PartialShape& other) const {
  const auto agree = [](int64_t a, int64_t b) {
    return a == b || a == kUnknownDim || b == kUnknownDim;
  };
  return !has_rank_ || !other.has_rank_ ||
         std::equal(dims_.begin(), dims_.end(), other.dims_.begin(), other.dims_.end(), agree);
}

absl::StatusOr<int64_t> MergeDims(int64_t a, int64_t b) {
  if (a == b || b == kUnknownDim) return a;
  if (a == kUnknownDim) return b;
  return errors::InvalidArgument("Dimensions must be equal, but are ", a, " and ", b);
}

absl::StatusOr<PartialShape> Merge(const PartialShape& a, const PartialShape& b) {
  if (!a.has_rank()) return b;
  if (!b.has_rank()) return a;
  if (a.rank() != b.rank()) {
    return errors::InvalidArgument("Shapes must be equal rank, but are ", a.rank(), " and ",
                                   b.rank());
  }
  Dims dims = a.dims();
  for (int axis = 0; axis < a.rank(); ++axis) {
    const absl::StatusOr<int64_t> size = MergeDims(a.dim(axis), b.dim(axis));
    if (!size.ok()) {
      return errors::InvalidArgument("Dimension ", axis, " in both shapes must be equal, but are ",
                                     a.dim(axis), " and ", b.dim(axis), ". Shapes are ", a, " and ",
                                     b);
    }
    dims[axis] = *size;
  }
  return PartialShape(dims);
}

PartialShape Relax(const PartialShape& a, const PartialShape& b) {
  if (!a.has_rank() || a.rank() != b.rank()) return PartialShape::Unknown();
  Dims dims = a.dims();
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (dims[axis] != b.dim(axis)) dims[axis] = kUnknownDim;
  }
  return PartialShape(dims);
}

PartialShape Concatenate(const PartialShape& a, const PartialShape& b) {
  if (!a.has_rank() || !b.has_rank()) return PartialShape::Unknown();
  Dims dims = a.dims();
  dims.insert(dims.end(), b.dims().begin(), b.dims().end());
  return PartialShape(dims);
}

absl::StatusOr<PartialShape> Broadcast(const PartialShape& a, const PartialShape& b) {
  if (!a.has_rank() || !b.has_rank()) return PartialShape::Unknown();
  const int rank = std::max(a.rank(), b.rank());
  Dims dims(rank);
  for (int back = 1; back <= rank; ++back) {
    const int64_t x = back <= a.rank() ? a.dim(-back) : 1;
    const int64_t y = back <= b.rank() ? b.dim(-back) : 1;
    const absl::StatusOr<int64_t> size = x == 1 ? y : y == 1 ? x : MergeDims(x, y);
    if (!size.ok()) {
      return errors::InvalidArgument("Incompatible shapes: ", a, " vs. ", b, ". ",
                                     size.status().message());
    }
    dims[rank - back] = *size;
  }
  return PartialShape(dims);
}

absl::StatusOr<int64_t> AddDims(int64_t a, int64_t b) {
  int64_t sum = kUnknownDim;
  if (a != kUnknownDim && b != kUnknownDim && __builtin_add_overflow(a, b, &sum)) {
    return errors::InvalidArgument("Dimension size overflows when adding ", a, " and ", b);
  }
  return sum;
}

absl::StatusOr<int64_t> MultiplyDims(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  int64_t product = kUnknownDim;
  if (a != kUnknownDim && b != kUnknownDim && __builtin_mul_overflow(a, b, &product)) {
    return errors::InvalidArgument("Dimension size overflows when multiplying ", a, " and ", b);
  }
  return product;
}

absl::StatusOr<int> CanonicalAxis(int64_t axis, int rank, std::string_view what) {
  if (axis < -rank || axis >= rank) {
    return errors::InvalidArgument(what, " = ", axis, " is not in [", -rank, ", ", rank, ")");
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

}  // namespace headrace
