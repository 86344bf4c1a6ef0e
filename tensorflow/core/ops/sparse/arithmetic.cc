// Ops that compute on the values of sparse tensors.

#include "tensorflow/core/ops/sparse/parts.h"

namespace headrace {
namespace {

// The shape of two operands that must have the same.
absl::StatusOr<PartialShape> MergeOperands(const PartialShape& a, const PartialShape& b) {
  if (a.IsCompatibleWith(b)) return Merge(a, b);
  return errors::InvalidArgument("Operands' shapes do not match: ", a, " and ", b);
}

void TwoSparseInputs(OpBuilder& op) {
  op.Input("a_indices: int64").Input("a_values: T").Input("a_shape: int64");
  op.Input("b_indices: int64").Input("b_values: T").Input("b_shape: int64");
}

absl::Status SparseUnionShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes a, SparseInput(c, 0));
  TF_ASSIGN_OR_RETURN(const SparseSizes b, SparseInput(c, 3));
  TF_ASSIGN_OR_RETURN(const int64_t rank, MergeRanks(a.rank, b.rank));
  TF_ASSIGN_OR_RETURN(const PartialShape a_shape, c.InputAsShape("a_shape"));
  TF_ASSIGN_OR_RETURN(const PartialShape b_shape, c.InputAsShape("b_shape"));
  c.SetOutput(0, {kUnknownDim, rank});
  c.SetOutput(1, {kUnknownDim});
  return MergeOperands(a_shape, b_shape).status();
}
void SparseExtremum(OpBuilder& op) {
  op.With(TwoSparseInputs).Output("output_indices: int64").Output("output_values: T");
  op.SetShapeFn(SparseUnionShape);
}
REGISTER_OP("SparseSparseMaximum")
    .With(SparseExtremum)
    .Attr("T: realnumbertype")
    .Doc("The larger of two sparse tensors, wherever either has an entry.");
REGISTER_OP("SparseSparseMinimum")
    .With(SparseExtremum)
    .Attr("T: numbertype")
    .Doc("The smaller of two sparse tensors, wherever either has an entry.");

absl::Status SparseAddShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(SparseUnionShape(c));
  c.SetOutput("sum_shape", {c.outputs()[0].shape.dim(1)});
  return c.CheckRank("thresh", 0);
}
REGISTER_OP("SparseAdd")
    .With(TwoSparseInputs)
    .Input("thresh: Treal")
    .Output("sum_indices: int64")
    .Output("sum_values: T")
    .Output("sum_shape: int64")
    .Attr("T: numbertype")
    .Attr("Treal: realnumbertype")
    .SetShapeFn(SparseAddShape)
    .Doc(R"(Adds two sparse tensors. The result is in row-major order, without repeats.
thresh: Where entries of both meet, a sum of smaller magnitude is left out.)");

absl::Status SparseAddGradShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(SparseSizes sum, SparseInput(c, 3, 0, kNoPart));
  for (const int operand : {0, 1}) {
    TF_ASSIGN_OR_RETURN(const SparseSizes sizes, SparseInput(c, 1 + operand, kNoPart, kNoPart));
    TF_ASSIGN_OR_RETURN(sum.rank, MergeRanks(sum.rank, sizes.rank));
    c.SetOutput(operand, {sizes.count});
  }
  return absl::OkStatus();
}
REGISTER_OP("SparseAddGrad")
    .Input("backprop_val_grad: T")
    .Input("a_indices: int64")
    .Input("b_indices: int64")
    .Input("sum_indices: int64")
    .Output("a_val_grad: T")
    .Output("b_val_grad: T")
    .Attr("T: numbertype")
    .SetShapeFn(SparseAddGradShape)
    .Doc(
        "Reads the sparse tensor of `sum_indices` and `backprop_val_grad` at two sets of indices.");

absl::Status SparseTensorDenseAddShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(SparseInput(c, 0).status());
  TF_ASSIGN_OR_RETURN(const PartialShape a, c.InputAsShape("a_shape"));
  c.SetOutput("output", c.Input("b"));
  return MergeOperands(a, c.Input("b")).status();
}
REGISTER_OP("SparseTensorDenseAdd")
    .Input("a_indices: Tindices")
    .Input("a_values: T")
    .Input("a_shape: Tindices")
    .Input("b: T")
    .Output("output: T")
    .Attr("T: numbertype")
    .Attr("Tindices: {int32, int64}")
    .SetShapeFn(SparseTensorDenseAddShape)
    .Doc("Adds a sparse tensor to a dense one of the same shape.");

absl::Status SparseDenseCwiseShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 0));
  TF_ASSIGN_OR_RETURN(const PartialShape sparse, c.InputAsShape("sp_shape"));
  const PartialShape& dense = c.Input("dense");
  for (int back = 1; sparse.has_rank() && back <= dense.rank(); ++back) {
    if (back > sparse.rank() ||
        (dense.dim(-back) != 1 && !MergeDims(dense.dim(-back), sparse.dim(-back)).ok())) {
      return errors::InvalidArgument(c.Input("dense"), " cannot be stretched to ", sparse,
                                     ": this op broadcasts dense to sparse only");
    }
  }
  c.SetOutput("output", {input.count});
  return absl::OkStatus();
}
void SparseDenseCwise(OpBuilder& op) {
  op.Input("sp_indices: int64").Input("sp_values: T").Input("sp_shape: int64").Input("dense: T");
  op.Output("output: T").Attr("T: numbertype").SetShapeFn(SparseDenseCwiseShape);
}
REGISTER_OP("SparseDenseCwiseAdd")
    .With(SparseDenseCwise)
    .Doc("Adds to each entry the element of `dense` that broadcasts to it.");
REGISTER_OP("SparseDenseCwiseMul")
    .With(SparseDenseCwise)
    .Doc("Multiplies each entry by the element of `dense` that broadcasts to it.");
REGISTER_OP("SparseDenseCwiseDiv")
    .With(SparseDenseCwise)
    .Doc("Divides each entry by the element of `dense` that broadcasts to it.");

absl::Status SparseTensorDenseMatMulShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 0));
  if (!MergeDims(input.rank, 2).ok()) {
    return errors::InvalidArgument("a must be a matrix, but has rank ", input.rank);
  }
  TF_ASSIGN_OR_RETURN(const PartialShape a, c.InputAsShape("a_shape"));
  TF_ASSIGN_OR_RETURN(const PartialShape b, c.InputWithRank("b", 2));
  const int a_outer = c.attr<bool>("adjoint_a") ? 1 : 0;
  const int b_outer = c.attr<bool>("adjoint_b") ? 0 : 1;
  if (!MergeDims(a.dim(1 - a_outer), b.dim(1 - b_outer)).ok()) {
    return errors::InvalidArgument("Dimensions must be equal, but are ", a.dim(1 - a_outer),
                                   " and ", b.dim(1 - b_outer), ": cannot multiply ", a, " by ", b);
  }
  c.SetOutput("product", {a.dim(a_outer), b.dim(b_outer)});
  return absl::OkStatus();
}
REGISTER_OP("SparseTensorDenseMatMul")
    .Input("a_indices: Tindices")
    .Input("a_values: T")
    .Input("a_shape: int64")
    .Input("b: T")
    .Output("product: T")
    .Attr("T: type")
    .Attr("Tindices: {int32, int64} = int64")
    .Attr("adjoint_a: bool = false")
    .Attr("adjoint_b: bool = false")
    .SetShapeFn(SparseTensorDenseMatMulShape)
    .Doc("Multiplies a sparse matrix, whose entries may be in any order, by a dense one.");

absl::Status SparseSoftmaxShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 0));
  if (input.rank == 0 || input.rank == 1) {
    return errors::InvalidArgument("Input should have rank >= 2, but has rank ", input.rank);
  }
  c.SetOutput("output", {input.count});
  return absl::OkStatus();
}
REGISTER_OP("SparseSoftmax")
    .Input("sp_indices: int64")
    .Input("sp_values: T")
    .Input("sp_shape: int64")
    .Output("output: T")
    .Attr("T: {float, double}")
    .SetShapeFn(SparseSoftmaxShape)
    .Doc("The softmax along the last axis, over the entries that are present.");

absl::Status SparseReductionInputs(ShapeContext& c) {
  TF_RETURN_IF_ERROR(SparseInput(c, 0).status());
  return c.InputWithRankAtMost("reduction_axes", 1).status();
}
absl::Status SparseReduceShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(SparseReductionInputs(c));
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputAsShape("input_shape"));
  const std::optional<Dims> axes = c.InputInts("reduction_axes");
  if (!axes || !input.IsFullyDefined()) return absl::OkStatus();
  Dims is_reduced(input.rank(), 0);
  for (const int64_t given : *axes) {
    TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(given, input.rank(), "reduction dimension"));
    is_reduced[axis] = 1;
  }
  Dims sizes;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!is_reduced[axis]) {
      sizes.push_back(input.dim(axis));
    } else if (c.attr<bool>("keep_dims")) {
      sizes.push_back(1);
    }
  }
  c.SetOutput("output", PartialShape(sizes));
  return absl::OkStatus();
}
void SparseReduction(OpBuilder& op) {
  op.Input("input_indices: int64").Input("input_values: T").Input("input_shape: int64");
  op.Input("reduction_axes: int32").Attr("keep_dims: bool = false");
}
void ReductionToDense(OpBuilder& op) {
  op.With(SparseReduction).Output("output: T").SetShapeFn(SparseReduceShape);
}
void ReductionToSparse(OpBuilder& op) {
  op.With(SparseReduction).With(SparseOutputs).SetShapeFn(SparseReductionInputs);
}
REGISTER_OP("SparseReduceSum")
    .With(ReductionToDense)
    .Attr("T: numbertype")
    .Doc("Sums a sparse tensor along axes, into a dense one.");
REGISTER_OP("SparseReduceMax")
    .With(ReductionToDense)
    .Attr("T: realnumbertype")
    .Doc("The largest entry along axes, as a dense tensor; zero where there is none.");
REGISTER_OP("SparseReduceSumSparse")
    .With(ReductionToSparse)
    .Attr("T: numbertype")
    .Doc("Sums a sparse tensor along axes, into a sparse one.");
REGISTER_OP("SparseReduceMaxSparse")
    .With(ReductionToSparse)
    .Attr("T: realnumbertype")
    .Doc("The largest entry along axes, as a sparse tensor.");

}  // namespace
}  // namespace headrace
