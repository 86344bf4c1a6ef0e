// Elementwise kernels on sparse tensors.

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/rows/rows.h"
#include "tensorflow/core/kernels/sparse/values.h"

namespace headrace {
namespace {

// primitive(x, y), for vectors of one length.
absl::StatusOr<Tensor> Applied(const KernelContext& ctx, std::string_view primitive,
                               const Tensor& x, const Tensor& y) {
  TF_ASSIGN_OR_RETURN(const Pointwise function, Pointwise::Find(primitive, x.dtype()));
  TF_ASSIGN_OR_RETURN(Tensor result, ctx.AllocateTemp(x.dtype(), x.shape()));
  TF_RETURN_IF_ERROR(Map(ctx, function, x, y, result));
  return result;
}

// primitive(a, b) of the op's two sparse operands, wherever either has an entry.
absl::StatusOr<Sparse> AppliedToUnion(const KernelContext& ctx, std::string_view primitive) {
  TF_ASSIGN_OR_RETURN(Sparse a, ReadSparse(ctx, 0));
  TF_ASSIGN_OR_RETURN(const Sparse b, ReadSparse(ctx, 3));
  a.indices.Extend(b.indices);
  Grouping groups = a.indices.Group();
  const Shape length = {groups.distinct.count()};
  const Coordinates::Tuple targets = groups.group_of;
  TF_ASSIGN_OR_RETURN(const Tensor x, CombinedValues(ctx, "Add", a.values, targets, length));
  TF_ASSIGN_OR_RETURN(const Tensor y, CombinedValues(ctx, "Add", b.values,
                                                     targets.subspan(a.values.dim(0)), length));
  TF_ASSIGN_OR_RETURN(Tensor values, Applied(ctx, primitive, x, y));
  return Sparse{std::move(groups.distinct), std::move(values), a.shape};
}

absl::Status SparseExtremum(KernelContext& ctx, std::string_view primitive) {
  TF_ASSIGN_OR_RETURN(const Sparse result, AppliedToUnion(ctx, primitive));
  ctx.SetOutput(1, result.values);
  return result.indices.SetOutput(ctx, 0);
}
REGISTER_KERNEL(
    "SparseSparseMaximum", kCpu,
    +[](KernelContext& ctx) { return SparseExtremum(ctx, "Maximum"); });
REGISTER_KERNEL(
    "SparseSparseMinimum", kCpu,
    +[](KernelContext& ctx) { return SparseExtremum(ctx, "Minimum"); });

absl::Status SparseAdd(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Sparse terms, ReadSparse(ctx, 0));
  TF_ASSIGN_OR_RETURN(const Sparse b, ReadSparse(ctx, 3));
  terms.indices.Extend(b.indices);
  TF_ASSIGN_OR_RETURN(terms.values, JoinedValues(ctx, {terms.values, b.values}));
  Grouping groups = terms.indices.Group();
  const int64_t count = groups.distinct.count();
  Sparse sum = {std::move(groups.distinct), Tensor(), terms.shape};
  TF_ASSIGN_OR_RETURN(sum.values,
                      CombinedValues(ctx, "Add", terms.values, groups.group_of, {count}));

  TF_ASSIGN_OR_RETURN(const Tensor threshold, Converted(ctx, ctx.input(6), DataType::kDouble));
  if (threshold.scalar<double>() > 0) {
    Positions num_terms(count, 0);
    for (const int64_t group : groups.group_of) ++num_terms[group];
    TF_ASSIGN_OR_RETURN(const Tensor wide, Converted(ctx, sum.values, DataType::kComplex128));
    Positions kept;
    for (int64_t i = 0; i < count; ++i) {
      const bool is_small = std::abs(wide.data<complex128>()[i]) < threshold.scalar<double>();
      if (num_terms[i] == 1 || !is_small) kept.push_back(i);
    }
    TF_ASSIGN_OR_RETURN(sum, PickedEntries(ctx, sum, kept));
  }
  return WriteSparse(ctx, sum);
}
REGISTER_KERNEL("SparseAdd", kCpu, SparseAdd);

absl::Status SparseAddGrad(KernelContext& ctx) {
  const Tensor& grad = ctx.input(0);
  for (const int operand : {0, 1}) {
    // Refuses a huge list of empty tuples, which takes no memory as an input.
    TF_RETURN_IF_ERROR(ctx.AllocateOutput(operand).status());
    Coordinates both = Coordinates::Unchecked(ctx.input(3));
    both.Extend(Coordinates::Unchecked(ctx.input(1 + operand)));
    const Grouping groups = both.Group();
    const Coordinates::Tuple targets = groups.group_of;
    TF_ASSIGN_OR_RETURN(Tensor result,
                        CombinedValues(ctx, "Add", grad, targets, {groups.distinct.count()}));
    TF_ASSIGN_OR_RETURN(result, PickedValues(ctx, result, targets.subspan(grad.dim(0))));
    ctx.SetOutput(operand, std::move(result));
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("SparseAddGrad", kCpu, SparseAddGrad);

absl::Status SparseTensorDenseAdd(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse a, ReadSparse(ctx, 0));
  const std::byte* b = ctx.input(3).bytes();
  TF_ASSIGN_OR_RETURN(Tensor* sum, ctx.ReuseInputOrAllocateOutput({3}, 0));
  if (sum->bytes() != b) CopyElements(sum->dtype(), sum->mutable_bytes(), b, sum->num_elements());
  return AddRows(*sum, a.indices.Addresses(sum->shape()), 1, a.values);
}
REGISTER_KERNEL("SparseTensorDenseAdd", kCpu, SparseTensorDenseAdd);

absl::Status SparseDenseCwise(KernelContext& ctx, std::string_view primitive) {
  TF_ASSIGN_OR_RETURN(const Sparse x, ReadSparse(ctx, 0));
  const Tensor& dense = ctx.input(3);
  TF_ASSIGN_OR_RETURN(const Tensor y, PickedValues(ctx, dense, x.indices.Addresses(dense.shape())));
  TF_ASSIGN_OR_RETURN(Tensor result, Applied(ctx, primitive, x.values, y));
  ctx.SetOutput(0, std::move(result));
  return absl::OkStatus();
}
REGISTER_KERNEL(
    "SparseDenseCwiseAdd", kCpu, +[](KernelContext& ctx) { return SparseDenseCwise(ctx, "Add"); });
REGISTER_KERNEL(
    "SparseDenseCwiseMul", kCpu, +[](KernelContext& ctx) { return SparseDenseCwise(ctx, "Mul"); });
REGISTER_KERNEL(
    "SparseDenseCwiseDiv", kCpu, +[](KernelContext& ctx) { return SparseDenseCwise(ctx, "Div"); });

}  // namespace
}  // namespace headrace
