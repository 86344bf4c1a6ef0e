// Containers that last for one step: TensorArrays, and the stacks of loops' gradients.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

// Graphs give these handles two elements, of which only the first is used.
PartialShape StepHandleShape() { return {2}; }

absl::Status CheckStepHandle(ShapeContext& c) {
  if (c.Input("handle").IsCompatibleWith(StepHandleShape())) return absl::OkStatus();
  return errors::InvalidArgument("handle must have shape [2], but has ", c.Input("handle"));
}

void TakesStepHandle(OpBuilder& op) {
  op.Input("handle: resource").SetIsStateful().SetShapeFn(CheckStepHandle);
}

// ---- Stacks ----

absl::Status NewStackShape(ShapeContext& c) {
  c.SetOutput("handle", StepHandleShape());
  return c.CheckRank("max_size", 0);
}
REGISTER_OP("StackV2")
    .Input("max_size: int32")
    .Output("handle: resource")
    .Attr("elem_type: type")
    .Attr("stack_name: string = ''")
    .SetIsStateful()
    .SetShapeFn(NewStackShape)
    .Doc(R"(Makes an empty stack.
max_size: The most elements that it may hold; no limit if negative.
stack_name: Ignored: each run of the node makes a stack of its own.)");

absl::Status StackPushShape(ShapeContext& c) {
  c.SetOutput("output", c.Input("elem"));
  return CheckStepHandle(c);
}
REGISTER_OP("StackPushV2")
    .With(TakesStepHandle)
    .Input("elem: T")
    .Output("output: T")
    .Attr("T: type")
    .Attr("swap_memory: bool = false")
    .SetAliasesInput()
    .SetShapeFn(StackPushShape)
    .Doc(R"(Puts `elem` on a stack, and passes it on.
swap_memory: Ignored: elements stay in the memory where they were made.)");

REGISTER_OP("StackPopV2")
    .With(TakesStepHandle)
    .Output("elem: elem_type")
    .Attr("elem_type: type")
    .Doc("Takes the top element off a stack.");

REGISTER_OP("StackCloseV2").With(TakesStepHandle).Doc("Frees a stack.");

// ---- TensorArrays ----

absl::Status NewTensorArrayShape(ShapeContext& c) {
  c.SetOutput("handle", StepHandleShape());
  c.SetOutput("flow", PartialShape::Scalar());
  return c.CheckRank("size", 0);
}
REGISTER_OP("TensorArrayV3")
    .Input("size: int32")
    .Output("handle: resource")
    .Output("flow: float")
    .Attr("dtype: type")
    .Attr("element_shape: shape = unknown")
    .Attr("dynamic_size: bool = false")
    .Attr("clear_after_read: bool = true")
    .Attr("identical_element_shapes: bool = false")
    .Attr("tensor_array_name: string = ''")
    .SetIsStateful()
    .SetShapeFn(NewTensorArrayShape)
    .Doc(R"(Makes a list of tensors, each of which can be written once.
flow: A dummy, passed from op to op to put them in order.)");

absl::Status TensorArrayGradShape(ShapeContext& c) {
  c.SetOutput("grad_handle", StepHandleShape());
  c.SetOutput("flow_out", PartialShape::Scalar());
  return CheckStepHandle(c);
}
REGISTER_OP("TensorArrayGradV3")
    .With(TakesStepHandle)
    .Input("flow_in: float")
    .Output("grad_handle: resource")
    .Output("flow_out: float")
    .Attr("source: string")
    .SetShapeFn(TensorArrayGradShape)
    .Doc(R"(Finds or makes the array of a TensorArray's gradients, in which writes add up.
source: Keeps apart the gradients of different functions.)");

// For an op whose second input, which says where to read or write, has the given rank.
absl::Status CheckAccess(ShapeContext& c, int rank) {
  TF_RETURN_IF_ERROR(c.CheckRank(1, rank));
  TF_RETURN_IF_ERROR(c.CheckRank("flow_in", 0));
  return CheckStepHandle(c);
}

void WritesTensorArray(OpBuilder& op) {
  op.Input("flow_in: float").Output("flow_out: float").Attr("T: type");
}

void ReadsTensorArray(OpBuilder& op) {
  op.Input("flow_in: float").Output("value: dtype").Attr("dtype: type");
}

absl::Status TensorArrayWriteShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckAccess(c, 0));
  return ScalarShape(c);
}
REGISTER_OP("TensorArrayWriteV3")
    .With(TakesStepHandle)
    .Input("index: int32")
    .Input("value: T")
    .With(WritesTensorArray)
    .SetShapeFn(TensorArrayWriteShape)
    .Doc("Sets an element.");

absl::Status TensorArrayReadShape(ShapeContext& c) { return CheckAccess(c, 0); }
REGISTER_OP("TensorArrayReadV3")
    .With(TakesStepHandle)
    .Input("index: int32")
    .With(ReadsTensorArray)
    .SetShapeFn(TensorArrayReadShape)
    .Doc("Gets an element: zeros if it was never written and its shape is known.");

absl::Status TensorArrayScatterShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckAccess(c, 1));
  TF_ASSIGN_OR_RETURN(const PartialShape value, c.InputWithRankAtLeast("value", 1));
  if (!MergeDims(c.Input("indices").dim(0), value.dim(0)).ok()) {
    return errors::InvalidArgument("Expected len(indices) == value.shape[0], but saw: ",
                                   c.Input("indices").dim(0), " vs. ", value.dim(0));
  }
  return ScalarShape(c);
}
REGISTER_OP("TensorArrayScatterV3")
    .With(TakesStepHandle)
    .Input("indices: int32")
    .Input("value: T")
    .With(WritesTensorArray)
    .SetShapeFn(TensorArrayScatterShape)
    .Doc("Sets the element `indices[i]` to `value[i]`.");

absl::Status TensorArrayGatherShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckAccess(c, 1));
  c.SetOutput("value",
              Concatenate({c.Input("indices").dim(0)}, c.attr<PartialShape>("element_shape")));
  return absl::OkStatus();
}
REGISTER_OP("TensorArrayGatherV3")
    .With(TakesStepHandle)
    .Input("indices: int32")
    .With(ReadsTensorArray)
    .Attr("element_shape: shape = unknown")
    .SetShapeFn(TensorArrayGatherShape)
    .Doc("Stacks the elements at `indices`.");

absl::Status TensorArraySplitShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckStepHandle(c));
  TF_RETURN_IF_ERROR(c.InputWithRankAtLeast("value", 1).status());
  TF_RETURN_IF_ERROR(c.CheckRank("lengths", 1));
  TF_RETURN_IF_ERROR(c.CheckRank("flow_in", 0));
  return ScalarShape(c);
}
REGISTER_OP("TensorArraySplitV3")
    .With(TakesStepHandle)
    .Input("value: T")
    .Input("lengths: int64")
    .With(WritesTensorArray)
    .SetShapeFn(TensorArraySplitShape)
    .Doc("Sets the element `i` to the next `lengths[i]` rows of `value`.");

absl::Status TensorArrayConcatShape(ShapeContext& c) {
  c.SetOutput("lengths", PartialShape::OfRank(1));
  return CheckAccess(c, 0);
}
REGISTER_OP("TensorArrayConcatV3")
    .With(TakesStepHandle)
    .With(ReadsTensorArray)
    .Output("lengths: int64")
    .Attr("element_shape_except0: shape = unknown")
    .SetShapeFn(TensorArrayConcatShape)
    .Doc("Joins all elements along their first axis, and gives each one's length.");

absl::Status TensorArraySizeShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckStepHandle(c));
  return ScalarShape(c);
}
REGISTER_OP("TensorArraySizeV3")
    .With(TakesStepHandle)
    .Input("flow_in: float")
    .Output("size: int32")
    .SetShapeFn(TensorArraySizeShape)
    .Doc("The number of elements.");

REGISTER_OP("TensorArrayCloseV3").With(TakesStepHandle).Doc("Frees a TensorArray.");

}  // namespace
}  // namespace headrace
