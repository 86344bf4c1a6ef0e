// The indices of sparse tensors. Every kernel of this folder gets them through ReadSparse, which is
// where they are checked. Shape rules have already checked that the three parts fit together.
#pragma once

#include <vector>

#include "tensorflow/core/framework/kernel_context.h"

namespace headrace {

// Numbers of entries, groups or elements.
using Positions = std::vector<int64_t>;

struct Grouping;

// A list of index tuples of one length. They are compared as tuples and never flattened, since a
// sparse tensor may stand for more elements than an int64 can count.
class Coordinates {
 public:
  using Tuple = absl::Span<const int64_t>;

  explicit Coordinates(int64_t rank) : rank_(rank) {}

  // Copies an int32 or int64 matrix. Such tuples may be compared, but must address nothing.
  static Coordinates Unchecked(const Tensor& indices);

  int64_t count() const { return count_; }
  int64_t rank() const { return rank_; }
  Tuple operator[](int64_t i) const {
    return {flat_.data() + i * rank_, static_cast<size_t>(rank_)};
  }

  // Returns the new tuple, which may be edited until the next is added.
  int64_t* Append(Tuple tuple);
  void Extend(const Coordinates& more);

  Coordinates Picked(const Positions& entries) const;

  // The entries in row-major order; equal ones keep their order.
  Positions Order() const;
  Grouping Group() const;

  // Fails unless the tuples are in row-major order, without repeats.
  absl::Status CheckOrder() const;

  // Where each tuple lies in a dense tensor that exists, and that has the shape which the tuples
  // were checked against or broadcasts to it.
  Positions Addresses(const Shape& dense) const;

  absl::Status SetOutput(KernelContext& ctx, int index) const;

 private:
  bool Precedes(int64_t i, int64_t j) const;

  int64_t rank_;
  int64_t count_ = 0;
  std::vector<int64_t> flat_;
};

struct Grouping {
  Coordinates distinct;  // In row-major order.
  Positions group_of;    // For each entry, its tuple's place in `distinct`.
};

// Every index lies within `shape`. Indices may be in any order, and may repeat.
struct Sparse {
  Coordinates indices;
  Tensor values;
  Shape shape;
};

// The indices are copied because they may be a variable, which could change after the check.
absl::StatusOr<Sparse> ReadSparse(const Tensor& indices, const Tensor& values, const Tensor& shape);
inline absl::StatusOr<Sparse> ReadSparse(const KernelContext& ctx, int first) {
  return ReadSparse(ctx.input(first), ctx.input(first + 1), ctx.input(first + 2));
}

// Sets indices, values and shape as the outputs `first`, `first + step` and `first + 2 * step`.
absl::Status WriteSparse(KernelContext& ctx, const Sparse& sparse, int first = 0, int step = 1);

}  // namespace headrace
