#include "tensorflow/core/ops/state/update_shapes.h"

namespace headrace {

absl::StatusOr<PartialShape> VariableShape(ShapeContext& c, int input) {
  if (IsRef(c.node().input_types()[input])) return c.Input(input);
  TF_RETURN_IF_ERROR(c.CheckRank(input, 0));
  if (c.InputContents(input).empty()) return PartialShape::Unknown();
  const ShapeAndType& held = c.InputContents(input).front();
  const DataType* expected = c.node().FindAttr<DataType>("T");
  if (expected == nullptr) expected = c.node().FindAttr<DataType>("dtype");
  if (expected != nullptr && *expected != held.dtype) {
    return errors::InvalidArgument("Trying to use a variable with wrong dtype. Expected ",
                                   held.dtype, " got ", *expected);
  }
  return held.shape;
}

absl::Status CheckRowsShape(const PartialShape& variable, const PartialShape& indices,
                            const PartialShape& rows) {
  if (variable.rank() == 0) {
    return errors::InvalidArgument("params must be at least 1-D, but the variable is a scalar");
  }
  if (rows.IsCompatibleWith(Concatenate(indices, variable.DropFront(1)))) return absl::OkStatus();
  return errors::InvalidArgument(
      "Must have updates.shape = indices.shape + params.shape[1:], got updates.shape ", rows,
      ", indices.shape ", indices, ", params.shape ", variable);
}

absl::StatusOr<PartialShape> NdSlicesShape(const PartialShape& variable,
                                           const PartialShape& indices) {
  if (indices.rank() == 0) return errors::InvalidArgument("indices must be at least a vector");
  const int64_t depth = indices.dim(-1);
  if (depth == kUnknownDim || !variable.has_rank()) return PartialShape::Unknown();
  if (depth > variable.rank()) {
    return errors::InvalidArgument(
        "indices.shape[-1] must be <= params.rank, but indices.shape is ", indices,
        " and params.shape is ", variable);
  }
  return Concatenate(indices.DropBack(1), variable.DropFront(static_cast<int>(depth)));
}

absl::Status DenseUpdateShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, 0));
  const absl::StatusOr<PartialShape> merged = Merge(variable, c.Input(1));
  if (!merged.ok()) {
    return errors::Append(merged.status(), ". Parameters and update must be the same size");
  }
  if (c.num_outputs() > 0) c.SetOutput(0, *merged);
  return absl::OkStatus();
}

absl::Status ScatterShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, 0));
  if (c.num_outputs() > 0) c.SetOutput(0, variable);
  const PartialShape& updates = c.Input("updates");
  const bool one_for_all = updates.rank() == 0;
  return CheckRowsShape(variable, c.Input("indices"),
                        one_for_all ? PartialShape::Unknown() : updates);
}

absl::Status CountUpToShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, 0));
  if (variable.rank() > 0) return errors::InvalidArgument("input is not a scalar: ", variable);
  return ScalarShape(c);
}

}  // namespace headrace
