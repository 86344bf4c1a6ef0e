// Shape: a tensor's sizes. PartialShape: what is known of them while the graph is built.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "tensorflow/core/lib/errors.h"

namespace headrace {

using Dims = absl::InlinedVector<int64_t, 5>;

inline constexpr int64_t kUnknownDim = -1;
inline constexpr int kMaxRank = 254;

// "[2,?,3]"
std::string FormatDims(absl::Span<const int64_t> dims);

// Any sizes can be held; a Tensor's shape has passed CheckedNumElements.
class Shape {
 public:
  Shape() = default;  // A scalar.
  Shape(std::initializer_list<int64_t> dims) : dims_(dims) {}
  explicit Shape(absl::Span<const int64_t> dims) : dims_(dims.begin(), dims.end()) {}

  int rank() const { return static_cast<int>(dims_.size()); }
  int64_t dim(int axis) const { return dims_[axis < 0 ? axis + rank() : axis]; }
  const Dims& dims() const { return dims_; }

  // The product of the sizes of axes [begin, end).
  int64_t Product(int begin, int end) const {
    int64_t product = 1;
    for (int axis = begin; axis < end; ++axis) product *= dims_[axis];
    return product;
  }
  int64_t num_elements() const { return Product(0, rank()); }

  // Fails on a negative size, too high a rank, or if any product of the sizes would overflow.
  absl::StatusOr<int64_t> CheckedNumElements() const;

  Shape Slice(int begin, int end) const {
    return Shape(absl::MakeConstSpan(dims_).subspan(begin, end - begin));
  }
  Shape DropFront(int count) const { return Slice(count, rank()); }
  Shape DropBack(int count) const { return Slice(0, rank() - count); }

  friend bool operator==(const Shape& a, const Shape& b) { return a.dims_ == b.dims_; }
  friend bool operator!=(const Shape& a, const Shape& b) { return !(a == b); }

  template <typename Sink>
  friend void AbslStringify(Sink& sink, const Shape& shape) {
    sink.Append(FormatDims(shape.dims_));
  }

 private:
  Dims dims_;
};

// Every accessor tolerates an unknown rank, and answers "unknown" in turn.
class PartialShape {
 public:
  static PartialShape Unknown() { return PartialShape(); }
  static PartialShape Scalar() { return OfRank(0); }
  static PartialShape OfRank(int rank) { return PartialShape(Dims(rank, kUnknownDim)); }

  PartialShape() = default;  // Unknown rank.
  PartialShape(std::initializer_list<int64_t> dims) : has_rank_(true), dims_(dims) {}
  explicit PartialShape(absl::Span<const int64_t> dims)
      : has_rank_(true), dims_(dims.begin(), dims.end()) {}
  PartialShape(const Shape& shape) : PartialShape(shape.dims()) {}  // NOLINT: nothing is lost.

  bool has_rank() const { return has_rank_; }
  int rank() const { return has_rank_ ? static_cast<int>(dims_.size()) : -1; }
  const Dims& dims() const { return dims_; }
  int64_t dim(int axis) const {
    return has_rank_ ? dims_[axis < 0 ? axis + rank() : axis] : kUnknownDim;
  }

  bool IsFullyDefined() const;
  Shape ToShape() const { return Shape(dims_); }  // Only if fully defined.

  // kUnknownDim unless fully defined. Fails on overflow.
  absl::StatusOr<int64_t> NumElements() const;

  PartialShape WithDim(int axis, int64_t size) const;
  PartialShape Slice(int begin, int end) const;
  PartialShape DropFront(int count) const { return Slice(count, rank()); }
  PartialShape DropBack(int count) const { return Slice(0, rank() - count); }

  bool IsCompatibleWith(const PartialShape& other) const;

  friend bool operator==(const PartialShape& a, const PartialShape& b) {
    return a.has_rank_ == b.has_rank_ && a.dims_ == b.dims_;
  }
  friend bool operator!=(const PartialShape& a, const PartialShape& b) { return !(a == b); }

  template <typename Sink>
  friend void AbslStringify(Sink& sink, const PartialShape& shape) {
    sink.Append(shape.has_rank_ ? FormatDims(shape.dims_) : "<unknown>");
  }

 private:
  bool has_rank_ = false;
  Dims dims_;
};

// What is known if both describe the same thing. Fails if they cannot.
absl::StatusOr<int64_t> MergeDims(int64_t a, int64_t b);
absl::StatusOr<PartialShape> Merge(const PartialShape& a, const PartialShape& b);

// What is known of a tensor that has one shape or the other.
PartialShape Relax(const PartialShape& a, const PartialShape& b);

PartialShape Concatenate(const PartialShape& a, const PartialShape& b);

// The shape of an elementwise result, by NumPy's rule.
absl::StatusOr<PartialShape> Broadcast(const PartialShape& a, const PartialShape& b);

// Arithmetic on sizes that passes kUnknownDim on, and fails on overflow.
absl::StatusOr<int64_t> AddDims(int64_t a, int64_t b);
absl::StatusOr<int64_t> MultiplyDims(int64_t a, int64_t b);

// Maps an axis in [-rank, rank) to [0, rank). `what` names the argument in the error.
absl::StatusOr<int> CanonicalAxis(int64_t axis, int rank, std::string_view what = "axis");

}  // namespace headrace
