// Kernels that combine the entries of a sparse tensor along axes.

#include <algorithm>
#include <cmath>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/sparse/values.h"

namespace headrace {
namespace {

// The input with each entry moved to where it is reduced to.
absl::StatusOr<Sparse> ReadCollapsed(const KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse input, ReadSparse(ctx, 0));
  const int rank = input.shape.rank();
  std::vector<bool> is_reduced(rank);
  for (const int64_t given : ctx.input(3).ToInts()) {
    TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(given, rank, "reduction dimension"));
    is_reduced[axis] = true;
  }
  const bool keep_dims = ctx.attr<bool>("keep_dims");
  const auto collapse = [&](Coordinates::Tuple tuple, int64_t filler) {
    Dims kept;
    for (int axis = 0; axis < rank; ++axis) {
      if (keep_dims || !is_reduced[axis]) kept.push_back(is_reduced[axis] ? filler : tuple[axis]);
    }
    return kept;
  };
  const Shape shape(collapse(input.shape.dims(), 1));
  Coordinates indices(shape.rank());
  for (int64_t i = 0; i < input.indices.count(); ++i) indices.Append(collapse(input.indices[i], 0));
  return Sparse{std::move(indices), input.values, shape};
}

absl::Status ReduceToDense(KernelContext& ctx, std::string_view primitive) {
  TF_ASSIGN_OR_RETURN(const Sparse x, ReadCollapsed(ctx));
  TF_RETURN_IF_ERROR(x.shape.CheckedNumElements().status());
  TF_ASSIGN_OR_RETURN(Tensor result, CombinedValues(ctx, primitive, x.values,
                                                    x.indices.Addresses(x.shape), x.shape));
  ctx.SetOutput(0, std::move(result));
  return absl::OkStatus();
}
REGISTER_KERNEL(
    "SparseReduceSum", kCpu, +[](KernelContext& ctx) { return ReduceToDense(ctx, "Add"); });
REGISTER_KERNEL(
    "SparseReduceMax", kCpu, +[](KernelContext& ctx) { return ReduceToDense(ctx, "Maximum"); });

absl::Status ReduceToSparse(KernelContext& ctx, std::string_view primitive) {
  TF_ASSIGN_OR_RETURN(const Sparse x, ReadCollapsed(ctx));
  Grouping groups = x.indices.Group();
  TF_ASSIGN_OR_RETURN(const Tensor values, CombinedValues(ctx, primitive, x.values, groups.group_of,
                                                          {groups.distinct.count()}));
  return WriteSparse(ctx, {std::move(groups.distinct), values, x.shape});
}
REGISTER_KERNEL(
    "SparseReduceSumSparse", kCpu, +[](KernelContext& ctx) { return ReduceToSparse(ctx, "Add"); });
REGISTER_KERNEL(
    "SparseReduceMaxSparse", kCpu,
    +[](KernelContext& ctx) { return ReduceToSparse(ctx, "Maximum"); });

absl::Status SparseSoftmax(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse input, ReadSparse(ctx, 0));
  const int64_t count = input.indices.count();
  Coordinates leading(input.shape.rank() - 1);
  for (int64_t i = 0; i < count; ++i) leading.Append(input.indices[i].first(leading.rank()));
  const Grouping rows = leading.Group();
  const Positions& row = rows.group_of;

  TF_ASSIGN_OR_RETURN(const Tensor logits, Converted(ctx, input.values, DataType::kDouble));
  TF_ASSIGN_OR_RETURN(Tensor result, ctx.AllocateTemp(DataType::kDouble, {count}));
  const double* x = logits.data<double>();
  double* y = result.mutable_data<double>();
  std::vector<double> largest(rows.distinct.count(), -HUGE_VAL);
  std::vector<double> total(rows.distinct.count(), 0);
  for (int64_t i = 0; i < count; ++i) largest[row[i]] = std::max(largest[row[i]], x[i]);
  for (int64_t i = 0; i < count; ++i) {
    y[i] = std::exp(x[i] - largest[row[i]]);
    total[row[i]] += y[i];
  }
  for (int64_t i = 0; i < count; ++i) y[i] /= total[row[i]];
  return SetConvertedOutput(ctx, 0, result);
}
REGISTER_KERNEL("SparseSoftmax", kCpu, SparseSoftmax);

}  // namespace
}  // namespace headrace
