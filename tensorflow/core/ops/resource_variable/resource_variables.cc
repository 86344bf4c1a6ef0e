// Variables that are reached by a handle. What was read from one never changes afterwards.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/state/update_shapes.h"

namespace headrace {
namespace {

absl::Status VarHandleShape(ShapeContext& c) {
  c.SetOutputContents(0, {{c.attr<PartialShape>("shape"), c.attr<DataType>("dtype")}});
  return ScalarShape(c);
}
REGISTER_OP("VarHandleOp")
    .Output("resource: resource")
    .Attr("container: string = ''")
    .Attr("shared_name: string = ''")
    .Attr("dtype: type")
    .Attr("shape: shape")
    .SetShapeFn(VarHandleShape)
    .Doc("Yields the handle of a variable, which exists once it has been assigned.");

absl::Status HandleQueryShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank(0, 0));
  return ScalarShape(c);
}
REGISTER_OP("VarIsInitializedOp")
    .Input("resource: resource")
    .Output("is_initialized: bool")
    .SetShapeFn(HandleQueryShape)
    .Doc("Tells whether a variable has a value.");

REGISTER_OP("DestroyResourceOp")
    .Input("resource: resource")
    .Attr("ignore_lookup_error: bool = true")
    .SetShapeFn(HandleQueryShape)
    .Doc("Deletes the resource that a handle names.");

absl::Status ReadVariableShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, 0));
  c.SetOutput(0, variable);
  return absl::OkStatus();
}
REGISTER_OP("ReadVariableOp")
    .Input("resource: resource")
    .Output("value: dtype")
    .Attr("dtype: type")
    .SetShapeFn(ReadVariableShape)
    .Doc("Yields a variable's present value.");

absl::Status VariableShapeShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, 0));
  c.SetOutput(0, {variable.has_rank() ? variable.rank() : kUnknownDim});
  return absl::OkStatus();
}
REGISTER_OP("VariableShape")
    .Input("input: resource")
    .Output("output: out_type")
    .Attr("out_type: {int32, int64} = int32")
    .SetShapeFn(VariableShapeShape)
    .Doc("Yields the shape of a variable's value.");

void WholeValueSignature(OpBuilder& op) {
  op.Input("resource: resource")
      .Input("value: dtype")
      .Attr("dtype: type")
      .SetShapeFn(DenseUpdateShape);
}
REGISTER_OP("AssignVariableOp").With(WholeValueSignature).Doc("`variable = value`.");
REGISTER_OP("AssignAddVariableOp").With(WholeValueSignature).Doc("`variable += value`.");
REGISTER_OP("AssignSubVariableOp").With(WholeValueSignature).Doc("`variable -= value`.");

absl::Status ResourceGatherShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, 0));
  const PartialShape& indices = c.Input("indices");
  const int64_t batch_dims = c.attr<int64_t>("batch_dims");
  if (batch_dims < 0 || (variable.has_rank() && batch_dims >= variable.rank()) ||
      (indices.has_rank() && batch_dims > indices.rank())) {
    return errors::InvalidArgument(
        "params must be at least 1 dimensional after batch_dims = ", batch_dims,
        ", but params.shape is ", variable, " and indices.shape is ", indices);
  }
  const int batch = static_cast<int>(batch_dims);
  TF_RETURN_IF_ERROR(Merge(variable.Slice(0, batch), indices.Slice(0, batch)).status());
  c.SetOutput(0, Concatenate(indices, variable.DropFront(batch + 1)));
  return absl::OkStatus();
}
REGISTER_OP("ResourceGather")
    .Input("resource: resource")
    .Input("indices: Tindices")
    .Output("output: dtype")
    .Attr("batch_dims: int = 0")
    .Attr("validate_indices: bool = true")
    .Attr("dtype: type")
    .Attr("Tindices: {int32, int64}")
    .SetShapeFn(ResourceGatherShape)
    .Doc(R"(Yields `variable[indices]`, without reading the other rows.
validate_indices: Ignored: indices are always checked.)");

absl::Status ResourceGatherNdShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, 0));
  TF_ASSIGN_OR_RETURN(const PartialShape slices, NdSlicesShape(variable, c.Input("indices")));
  c.SetOutput(0, slices);
  return absl::OkStatus();
}
REGISTER_OP("ResourceGatherNd")
    .Input("resource: resource")
    .Input("indices: Tindices")
    .Output("output: dtype")
    .Attr("dtype: type")
    .Attr("Tindices: {int32, int64}")
    .SetShapeFn(ResourceGatherNdShape)
    .Doc("Yields the slices of a variable whose coordinates are the rows of `indices`.");

void ResourceScatterSignature(OpBuilder& op) {
  op.Input("resource: resource")
      .Input("indices: Tindices")
      .Input("updates: dtype")
      .Attr("Tindices: {int32, int64}")
      .SetShapeFn(ScatterShape)
      .Doc("Combines `updates` into `variable[indices]`, in order, as the op's name says.");
}
REGISTER_OP("ResourceScatterUpdate").Attr("dtype: type").With(ResourceScatterSignature);
REGISTER_OP("ResourceScatterAdd").Attr("dtype: numbertype").With(ResourceScatterSignature);
REGISTER_OP("ResourceScatterSub").Attr("dtype: numbertype").With(ResourceScatterSignature);
REGISTER_OP("ResourceScatterMul").Attr("dtype: numbertype").With(ResourceScatterSignature);
REGISTER_OP("ResourceScatterDiv").Attr("dtype: numbertype").With(ResourceScatterSignature);
REGISTER_OP("ResourceScatterMin").Attr("dtype: numbertype").With(ResourceScatterSignature);
REGISTER_OP("ResourceScatterMax").Attr("dtype: numbertype").With(ResourceScatterSignature);

}  // namespace
}  // namespace headrace
