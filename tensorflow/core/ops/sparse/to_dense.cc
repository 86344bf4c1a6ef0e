// From a sparse tensor to a dense one.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status SparseToDenseShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape indices, c.InputWithRankAtMost("sparse_indices", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape values, c.InputWithRankAtMost("sparse_values", 1));
  TF_RETURN_IF_ERROR(c.CheckRank("output_shape", 1));
  TF_RETURN_IF_ERROR(c.CheckRank("default_value", 0));
  TF_ASSIGN_OR_RETURN(const PartialShape dense, c.InputAsShape("output_shape"));
  const PartialShape matrix = Concatenate(indices, {1, 1}).Slice(0, 2);
  if (dense.has_rank() && !MergeDims(matrix.dim(1), dense.rank()).ok()) {
    return errors::InvalidArgument("sparse_indices of shape ", indices, " cannot index ", dense);
  }
  if (values.rank() == 1 && !MergeDims(matrix.dim(0), values.dim(0)).ok()) {
    return errors::InvalidArgument("sparse_values has incorrect shape ", values,
                                   ", should be [] or [", matrix.dim(0), "]");
  }
  c.SetOutput("dense", dense);
  return absl::OkStatus();
}
REGISTER_OP("SparseToDense")
    .Input("sparse_indices: Tindices")
    .Input("output_shape: Tindices")
    .Input("sparse_values: T")
    .Input("default_value: T")
    .Output("dense: T")
    .Attr("validate_indices: bool = true")
    .Attr("T: type")
    .Attr("Tindices: {int32, int64}")
    .SetShapeFn(SparseToDenseShape)
    .Doc(R"(Yields a tensor with `sparse_values` at `sparse_indices`, and `default_value` elsewhere.
validate_indices: Whether the indices must be in row-major order, without repeats.)");

}  // namespace
}  // namespace headrace
