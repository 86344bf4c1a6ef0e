#include "tensorflow/core/kernels/sparse/coordinates.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_join.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {
namespace {

// Unlike FormatDims, shows -1 as it is.
std::string FormatTuple(Coordinates::Tuple tuple) { return "[" + absl::StrJoin(tuple, ",") + "]"; }

// The first tuple that lies outside `limits`, or the count if none does.
int64_t FirstOutside(const Coordinates& indices, Coordinates::Tuple limits) {
  const int64_t* const flat = indices[0].data();
  const int64_t rank = indices.rank();
  int64_t first = indices.count();
  for (size_t axis = 0; axis < limits.size(); ++axis) {  // Outermost, since it is the short loop.
    const auto limit = static_cast<uint64_t>(limits[axis]);
    int64_t i = 0;
    while (i < first && static_cast<uint64_t>(flat[i * rank + axis]) < limit) ++i;
    first = i;
  }
  return first;
}

}  // namespace

Coordinates Coordinates::Unchecked(const Tensor& indices) {
  Coordinates result(indices.dim(1));
  result.count_ = indices.dim(0);
  if (indices.dtype() == DataType::kInt32) {
    result.flat_.assign(indices.flat<int32_t>().begin(), indices.flat<int32_t>().end());
  } else {
    result.flat_.assign(indices.flat<int64_t>().begin(), indices.flat<int64_t>().end());
  }
  return result;
}

int64_t* Coordinates::Append(Tuple tuple) {
  flat_.insert(flat_.end(), tuple.begin(), tuple.end());
  return flat_.data() + count_++ * rank_;
}

void Coordinates::Extend(const Coordinates& more) {
  flat_.insert(flat_.end(), more.flat_.begin(), more.flat_.end());
  count_ += more.count_;
}

Coordinates Coordinates::Picked(const Positions& entries) const {
  Coordinates result(rank_);
  result.flat_.reserve(entries.size() * rank_);
  for (const int64_t entry : entries) result.Append((*this)[entry]);
  return result;
}

bool Coordinates::Precedes(int64_t i, int64_t j) const {
  const Tuple a = (*this)[i];
  const Tuple b = (*this)[j];
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
}

Positions Coordinates::Order() const {
  Positions order(count_);
  std::iota(order.begin(), order.end(), 0);
  const auto precedes = [this](int64_t i, int64_t j) { return Precedes(i, j); };
  // Usually this is one ordered list, or two that were joined, and takes linear time.
  const auto rest = std::is_sorted_until(order.begin(), order.end(), precedes);
  if (!std::is_sorted(rest, order.end(), precedes)) std::stable_sort(rest, order.end(), precedes);
  std::inplace_merge(order.begin(), rest, order.end(), precedes);
  return order;
}

Grouping Coordinates::Group() const {
  Grouping groups = {Coordinates(rank_), Positions(count_)};
  const Positions order = Order();
  for (int64_t i = 0; i < count_; ++i) {
    if (i == 0 || Precedes(order[i - 1], order[i])) groups.distinct.Append((*this)[order[i]]);
    groups.group_of[order[i]] = groups.distinct.count() - 1;
  }
  return groups;
}

absl::Status Coordinates::CheckOrder() const {
  for (int64_t i = 1; i < count_; ++i) {
    if (Precedes(i - 1, i)) continue;
    return errors::InvalidArgument("indices[", i, "] = ", FormatTuple((*this)[i]),
                                   Precedes(i, i - 1) ? " is out of order" : " is repeated");
  }
  return absl::OkStatus();
}

Positions Coordinates::Addresses(const Shape& dense) const {
  Positions addresses(count_, 0);
  int64_t stride = 1;
  for (int back = 1; back <= dense.rank(); ++back) {
    if (dense.dim(-back) == 1) continue;
    for (int64_t i = 0; i < count_; ++i) addresses[i] += (*this)[i][rank_ - back] * stride;
    stride *= dense.dim(-back);
  }
  return addresses;
}

absl::Status Coordinates::SetOutput(KernelContext& ctx, int index) const {
  return SetIntOutput(ctx, index, {count_, rank_}, flat_);
}

absl::StatusOr<Sparse> ReadSparse(const Tensor& indices, const Tensor& values,
                                  const Tensor& shape) {
  Sparse sparse = {Coordinates::Unchecked(indices), values, Shape(shape.ToInts())};
  const Coordinates::Tuple limits = sparse.shape.dims();
  if (limits.size() > kMaxRank) {
    return errors::InvalidArgument("A sparse tensor has ", limits.size(), " axes; the limit is ",
                                   kMaxRank);
  }
  if (std::any_of(limits.begin(), limits.end(), [](int64_t size) { return size < 0; })) {
    return errors::InvalidArgument("The dense shape ", FormatTuple(limits), " has a negative size");
  }
  if (const int64_t i = FirstOutside(sparse.indices, limits); i < sparse.indices.count()) {
    return errors::InvalidArgument("indices[", i, "] = ", FormatTuple(sparse.indices[i]),
                                   " is out of bounds: need 0 <= index < ", sparse.shape);
  }
  return sparse;
}

absl::Status WriteSparse(KernelContext& ctx, const Sparse& sparse, int first, int step) {
  TF_RETURN_IF_ERROR(sparse.indices.SetOutput(ctx, first));
  ctx.SetOutput(first + step, sparse.values);
  return SetIntVectorOutput(ctx, first + 2 * step, sparse.shape.dims());
}

}  // namespace headrace
