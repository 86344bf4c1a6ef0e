// Ops that move, pick or add entries of sparse tensors without computing on their values.

#include "tensorflow/core/ops/sparse/parts.h"

namespace headrace {
namespace {

absl::Status SparseReorderShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 0));
  c.SetOutput("output_indices", {input.count, input.rank});
  c.SetOutput("output_values", {input.count});
  return absl::OkStatus();
}
REGISTER_OP("SparseReorder")
    .Input("input_indices: int64")
    .Input("input_values: T")
    .Input("input_shape: int64")
    .Output("output_indices: int64")
    .Output("output_values: T")
    .Attr("T: type")
    .SetShapeFn(SparseReorderShape)
    .Doc("Puts entries in row-major order. Those with equal indices keep their order.");

absl::Status SparseReshapeShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 0, kNoPart, 1));
  TF_ASSIGN_OR_RETURN(const PartialShape sizes, c.InputWithRank("new_shape", 1));
  c.SetOutput("output_indices", {input.count, sizes.dim(0)});
  c.SetOutput("output_shape", sizes);
  return absl::OkStatus();
}
REGISTER_OP("SparseReshape")
    .Input("input_indices: int64")
    .Input("input_shape: int64")
    .Input("new_shape: int64")
    .Output("output_indices: int64")
    .Output("output_shape: int64")
    .SetShapeFn(SparseReshapeShape)
    .Doc(R"(Yields the indices that entries have once their dense tensor is reshaped.
new_shape: One size may be -1, and is then inferred.)");

absl::Status SparseConcatShape(ShapeContext& c) {
  const int n = c.num_inputs() / 3;
  SparseSizes output = {0, kUnknownDim};
  for (int i = 0; i < n; ++i) {
    TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, i, n + i, 2 * n + i));
    TF_ASSIGN_OR_RETURN(output.count, AddDims(output.count, input.count));
    TF_ASSIGN_OR_RETURN(output.rank, MergeRanks(output.rank, input.rank));
  }
  SetSparseOutput(c, output);
  return absl::OkStatus();
}
REGISTER_OP("SparseConcat")
    .Input("indices: N * int64")
    .Input("values: N * T")
    .Input("shapes: N * int64")
    .With(SparseOutputs)
    .Attr("concat_dim: int")
    .Attr("N: int >= 2")
    .Attr("T: type")
    .SetShapeFn(SparseConcatShape)
    .Doc("Joins sparse tensors along an axis. The result is in row-major order.");

absl::Status SparseSplitShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("split_dim", 0));
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 1));
  const int n = c.num_outputs() / 3;
  for (int i = 0; i < n; ++i) SetSparseOutput(c, {kUnknownDim, input.rank}, i, n);
  return absl::OkStatus();
}
REGISTER_OP("SparseSplit")
    .Input("split_dim: int64")
    .Input("indices: int64")
    .Input("values: T")
    .Input("shape: int64")
    .Output("output_indices: num_split * int64")
    .Output("output_values: num_split * T")
    .Output("output_shape: num_split * int64")
    .Attr("num_split: int >= 1")
    .Attr("T: type")
    .SetShapeFn(SparseSplitShape)
    .Doc("Cuts a sparse tensor along an axis. If that is uneven, the first pieces are one longer.");

absl::Status SparseSliceShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 0));
  for (const int bound : {3, 4}) TF_RETURN_IF_ERROR(SparseInput(c, 0, kNoPart, bound).status());
  SetSparseOutput(c, {kUnknownDim, input.rank});
  return absl::OkStatus();
}
REGISTER_OP("SparseSlice")
    .Input("indices: int64")
    .Input("values: T")
    .Input("shape: int64")
    .Input("start: int64")
    .Input("size: int64")
    .With(SparseOutputs)
    .Attr("T: type")
    .SetShapeFn(SparseSliceShape)
    .Doc("Cuts a box out of a sparse tensor. The box is clipped to the tensor's shape.");

absl::Status SparseSliceGradShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 1, kNoPart, 2));
  TF_RETURN_IF_ERROR(SparseInput(c, 3, 0, 2).status());
  c.SetOutput("val_grad", {input.count});
  return absl::OkStatus();
}
REGISTER_OP("SparseSliceGrad")
    .Input("backprop_val_grad: T")
    .Input("input_indices: int64")
    .Input("input_start: int64")
    .Input("output_indices: int64")
    .Output("val_grad: T")
    .Attr("T: numbertype")
    .SetShapeFn(SparseSliceGradShape)
    .Doc("The gradient of SparseSlice.");

absl::Status SparseFillEmptyRowsShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes input, SparseInput(c, 0));
  TF_RETURN_IF_ERROR(c.CheckRank("default_value", 0));
  TF_ASSIGN_OR_RETURN(const PartialShape dense, c.InputAsShape("dense_shape"));
  if (input.rank == 0) return errors::InvalidArgument("A sparse scalar has no rows to fill");
  c.SetOutput("output_indices", {kUnknownDim, input.rank});
  c.SetOutput("output_values", {kUnknownDim});
  c.SetOutput("empty_row_indicator", {dense.dim(0)});
  c.SetOutput("reverse_index_map", {input.count});
  return absl::OkStatus();
}
REGISTER_OP("SparseFillEmptyRows")
    .Input("indices: int64")
    .Input("values: T")
    .Input("dense_shape: int64")
    .Input("default_value: T")
    .Output("output_indices: int64")
    .Output("output_values: T")
    .Output("empty_row_indicator: bool")
    .Output("reverse_index_map: int64")
    .Attr("T: type")
    .SetShapeFn(SparseFillEmptyRowsShape)
    .Doc(R"(Puts `default_value` at the start of each empty row, and orders the entries by row.
reverse_index_map: The position of each input entry in the output.)");

absl::Status SparseFillEmptyRowsGradShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape map, c.InputWithRank("reverse_index_map", 1));
  c.SetOutput("d_values", map);
  c.SetOutput("d_default_value", PartialShape::Scalar());
  return c.CheckRank("grad_values", 1);
}
REGISTER_OP("SparseFillEmptyRowsGrad")
    .Input("reverse_index_map: int64")
    .Input("grad_values: T")
    .Output("d_values: T")
    .Output("d_default_value: T")
    .Attr("T: type")
    .SetShapeFn(SparseFillEmptyRowsGradShape)
    .Doc("The gradient of SparseFillEmptyRows.");

}  // namespace
}  // namespace headrace
