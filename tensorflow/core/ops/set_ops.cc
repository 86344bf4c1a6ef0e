// Ops on sets. A tensor holds a set along its last axis, for each position of the other axes.

#include "tensorflow/core/ops/sparse/parts.h"

namespace headrace {
namespace {

constexpr std::string_view kSetTypes = "T: {int8, int16, int32, int64, uint8, uint16, string}";

// The shape of the axes before the last, for a dense or sparse operand that starts at `first`.
absl::StatusOr<PartialShape> SetGroups(ShapeContext& c, int first, bool is_sparse) {
  PartialShape shape = c.Input(first);
  if (is_sparse) {
    TF_RETURN_IF_ERROR(SparseInput(c, first).status());
    TF_ASSIGN_OR_RETURN(shape, c.InputAsShape(first + 2));
  }
  if (!shape.has_rank()) return shape;
  if (shape.rank() >= 2) return shape.DropBack(1);
  return errors::InvalidArgument("Shape must be at least rank 2 but is rank ", shape.rank());
}

template <bool kFirstIsSparse, bool kSecondIsSparse>
absl::Status SetOperationShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape a, SetGroups(c, 0, kFirstIsSparse));
  TF_ASSIGN_OR_RETURN(const PartialShape b, SetGroups(c, kFirstIsSparse ? 3 : 1, kSecondIsSparse));
  const absl::StatusOr<PartialShape> groups = Merge(a, b);
  if (!groups.ok()) {
    return errors::InvalidArgument("All sizes but the last must be equal, but are ", a, " and ", b);
  }
  SetSparseOutput(c, {kUnknownDim, groups->has_rank() ? groups->rank() + 1 : kUnknownDim});
  return absl::OkStatus();
}

void SecondSetIsSparse(OpBuilder& op) {
  op.Input("set2_indices: int64").Input("set2_values: T").Input("set2_shape: int64");
}

void SetOperationResult(OpBuilder& op) {
  op.Output("result_indices: int64").Output("result_values: T").Output("result_shape: int64");
  op.Attr("set_operation: string").Attr("validate_indices: bool = true").Attr(kSetTypes);
  op.Doc(R"(Combines the sets along the last axes of two tensors. Each result is sorted.
set_operation: "a-b", "b-a", "intersection" or "union".
validate_indices: Whether sparse indices must be in row-major order, without repeats.)");
}

REGISTER_OP("DenseToDenseSetOperation")
    .Input("set1: T")
    .Input("set2: T")
    .With(SetOperationResult)
    .SetShapeFn(SetOperationShape<false, false>);
REGISTER_OP("DenseToSparseSetOperation")
    .Input("set1: T")
    .With(SecondSetIsSparse)
    .With(SetOperationResult)
    .SetShapeFn(SetOperationShape<false, true>);
REGISTER_OP("SparseToSparseSetOperation")
    .Input("set1_indices: int64")
    .Input("set1_values: T")
    .Input("set1_shape: int64")
    .With(SecondSetIsSparse)
    .With(SetOperationResult)
    .SetShapeFn(SetOperationShape<true, true>);

absl::Status SetSizeShape(ShapeContext& c) { return SetGroups(c, 0, /*is_sparse=*/true).status(); }
REGISTER_OP("SetSize")
    .Input("set_indices: int64")
    .Input("set_values: T")
    .Input("set_shape: int64")
    .Output("size: int32")
    .Attr("validate_indices: bool = true")
    .Attr(kSetTypes)
    .SetShapeFn(SetSizeShape)
    .Doc("Counts the distinct values along the last axis of a sparse tensor.");

}  // namespace
}  // namespace headrace
