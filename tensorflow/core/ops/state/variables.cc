// Ref variables, and updates of their whole value.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/state/update_shapes.h"

namespace headrace {
namespace {

void VariableSignature(OpBuilder& op) {
  op.Output("ref: Ref(dtype)")
      .Attr("shape: shape")
      .Attr("dtype: type")
      .Attr("container: string = ''")
      .Attr("shared_name: string = ''")
      .SetIsStateful();
}

REGISTER_OP("VariableV2")
    .With(VariableSignature)
    .SetShapeFn(ShapeFromAttr)
    .Doc(R"(Holds a tensor from one run to the next. It has no value until it is assigned.
shared_name: Nodes with the same name and container are one variable. By default, the node's name.)");

absl::Status LegacyVariableShape(ShapeContext& c) {
  return c.attr<PartialShape>("shape").rank() == 0 ? absl::OkStatus() : ShapeFromAttr(c);
}
REGISTER_OP("Variable")
    .With(VariableSignature)
    .SetShapeFn(LegacyVariableShape)
    .Doc("The VariableV2 of old graphs, in which a scalar `shape` stands for an unknown one.");

REGISTER_OP("TemporaryVariable")
    .Output("ref: Ref(dtype)")
    .Attr("shape: shape")
    .Attr("dtype: type")
    .Attr("var_name: string = ''")
    .SetIsStateful()
    .SetShapeFn(ShapeFromAttr)
    .Doc("A variable that lasts for one run, and starts as zeros.");

REGISTER_OP("DestroyTemporaryVariable")
    .Input("ref: Ref(T)")
    .Output("value: T")
    .Attr("T: type")
    .Attr("var_name: string")
    .SetShapeFn(UnchangedShape)
    .Doc("Takes the final value out of the TemporaryVariable called `var_name`.");

REGISTER_OP("IsVariableInitialized")
    .Input("ref: Ref(dtype)")
    .Output("is_initialized: bool")
    .Attr("dtype: type")
    .SetAllowsUninitializedInput()
    .SetShapeFn(ScalarShape)
    .Doc("Tells whether a variable has a value.");

absl::Status AssignShape(ShapeContext& c) {
  const PartialShape ref = c.attr<bool>("validate_shape") ? c.Input("ref") : PartialShape();
  const absl::StatusOr<PartialShape> merged = Merge(ref, c.Input("value"));
  if (!merged.ok()) {
    return errors::Append(merged.status(),
                          ". Assign requires shapes of both tensors to match. lhs shape= ", ref,
                          " rhs shape= ", c.Input("value"));
  }
  c.SetOutput(0, *merged);
  return absl::OkStatus();
}
REGISTER_OP("Assign")
    .Input("ref: Ref(T)")
    .Input("value: T")
    .Output("output_ref: Ref(T)")
    .Attr("T: type")
    .Attr("validate_shape: bool = true")
    .Attr("use_locking: bool = true")
    .SetAllowsUninitializedInput()
    .SetShapeFn(AssignShape)
    .Doc(R"(Sets a variable to `value`, and yields the variable.
validate_shape: If false, the variable takes the shape of `value`.)");

void DenseUpdateSignature(OpBuilder& op) {
  op.Input("ref: Ref(T)")
      .Input("value: T")
      .Output("output_ref: Ref(T)")
      .Attr("T: numbertype")
      .Attr("use_locking: bool = false")
      .SetShapeFn(DenseUpdateShape);
}
REGISTER_OP("AssignAdd").With(DenseUpdateSignature).Doc("`ref += value`, in place.");
REGISTER_OP("AssignSub").With(DenseUpdateSignature).Doc("`ref -= value`, in place.");

void CountUpToSignature(OpBuilder& op) {
  op.Output("output: T")
      .Attr("limit: int")
      .Attr("T: {int32, int64}")
      .SetShapeFn(CountUpToShape)
      .Doc(
          "Yields a scalar variable's value and adds one to it, atomically. At `limit`, fails "
          "with OutOfRange.");
}
REGISTER_OP("CountUpTo").Input("ref: Ref(T)").With(CountUpToSignature);
REGISTER_OP("ResourceCountUpTo").Input("resource: resource").With(CountUpToSignature);

}  // namespace
}  // namespace headrace
