// Ops that pass their input on unchanged.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"

namespace headrace {
namespace {

void PassesInputOn(OpBuilder& op) {
  op.Input("input: T").Output("output: T").SetAliasesInput().SetShapeFn(UnchangedShape);
}

REGISTER_OP("StopGradient")
    .With(PassesInputOn)
    .Attr("T: type")
    .Doc("Yields `input`, which gradients then treat as a constant.");

REGISTER_OP("PreventGradient")
    .With(PassesInputOn)
    .Attr("T: type")
    .Attr("message: string = ''")
    .Doc("Yields `input`. Asking for its gradient is an error that quotes `message`.");

REGISTER_OP("GuaranteeConst")
    .With(PassesInputOn)
    .Attr("T: type")
    .SetIsStateful()
    .Doc("Yields `input`, which the caller promises is the same in every step.");

REGISTER_OP("Snapshot")
    .Input("input: T")
    .Output("output: T")
    .Attr("T: type")
    .SetShapeFn(UnchangedShape)
    .Doc("Yields a copy of `input`, which later updates of a variable leave alone.");

REGISTER_OP("RefIdentity")
    .Input("input: Ref(T)")
    .Output("output: Ref(T)")
    .Attr("T: type")
    .SetAllowsUninitializedInput()
    .SetAliasesInput()
    .SetShapeFn(UnchangedShape)
    .Doc("Yields the variable `input` itself.");

absl::Status IdentityNShape(ShapeContext& c) {
  for (int i = 0; i < c.num_inputs(); ++i) {
    c.SetOutput(i, c.Input(i));
    c.SetOutputContents(i, c.InputContents(i));
  }
  return absl::OkStatus();
}
REGISTER_OP("IdentityN")
    .Input("input: T")
    .Output("output: T")
    .Attr("T: list(type) >= 1")
    .SetAliasesInput()
    .SetShapeFn(IdentityNShape)
    .Doc("Yields each input, once all are ready.");

absl::Status EnsureShapeShape(ShapeContext& c) {
  const auto& expected = c.attr<PartialShape>("shape");
  const absl::StatusOr<PartialShape> shape = Merge(c.Input("input"), expected);
  if (!shape.ok()) {
    return errors::InvalidArgument("Shape of tensor ", c.Input("input"),
                                   " is not compatible with expected shape ", expected);
  }
  c.SetOutput("output", *shape);
  return absl::OkStatus();
}
REGISTER_OP("EnsureShape")
    .With(PassesInputOn)
    .Attr("shape: shape")
    .Attr("T: type")
    .SetShapeFn(EnsureShapeShape)
    .Doc("Yields `input`, and fails unless it has `shape`.");

REGISTER_OP("CheckNumerics")
    .Input("tensor: T")
    .Output("output: T")
    .Attr("T: {bfloat16, half, float, double}")
    .Attr("message: string")
    .SetAliasesInput()
    .SetShapeFn(UnchangedShape)
    .Doc("Yields `tensor`, and fails with `message` if it holds a NaN or an infinity.");

}  // namespace
}  // namespace headrace
