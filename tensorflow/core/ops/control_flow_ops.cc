// The primitives of conditionals and loops. docs/architecture.md says how they are executed.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

REGISTER_OP("NoOp").Doc("Does nothing; it gathers control edges.");

REGISTER_OP("ControlTrigger").Doc("A NoOp that runs even if its control inputs are dead.");

absl::Status SwitchShape(ShapeContext& c) {
  for (const int branch : {0, 1}) {
    c.SetOutput(branch, c.Input("data"));
    c.SetOutputContents(branch, c.InputContents("data"));
  }
  return c.CheckRank("pred", 0);
}
REGISTER_OP("Switch")
    .Input("data: T")
    .Input("pred: bool")
    .Output("output_false: T")
    .Output("output_true: T")
    .Attr("T: type")
    .SetAliasesInput()
    .SetShapeFn(SwitchShape)
    .Doc("Sends `data` to the output that `pred` chooses. The other output is dead.");
REGISTER_OP("RefSwitch")
    .Input("data: Ref(T)")
    .Input("pred: bool")
    .Output("output_false: Ref(T)")
    .Output("output_true: Ref(T)")
    .Attr("T: type")
    .SetAllowsUninitializedInput()
    .SetAliasesInput()
    .SetShapeFn(SwitchShape)
    .Doc("Switch, for a variable.");

absl::Status MergeShape(ShapeContext& c) {
  PartialShape shape = c.Input(0);
  for (int i = 1; i < c.num_inputs(); ++i) shape = Relax(shape, c.Input(i));
  c.SetOutput("output", shape);
  c.SetOutputContents("output", c.InputContents(0));
  c.SetOutput("value_index", PartialShape::Scalar());
  return absl::OkStatus();
}
REGISTER_OP("Merge")
    .Input("inputs: N * T")
    .Output("output: T")
    .Output("value_index: int32")
    .Attr("T: type")
    .Attr("N: int >= 1")
    .SetShapeFn(MergeShape)
    .Doc("Yields the first input to arrive alive, and its position.");
REGISTER_OP("RefMerge")
    .Input("inputs: Ref(N * T)")
    .Output("output: Ref(T)")
    .Output("value_index: int32")
    .Attr("T: type")
    .Attr("N: int >= 1")
    .SetAliasesInput()
    .SetShapeFn(MergeShape)
    .Doc("Merge, for variables.");

void PassesValue(OpBuilder& op) {
  op.Input("data: T").Output("output: T").Attr("T: type").SetShapeFn(UnchangedShape);
  op.SetAliasesInput();
}

void PassesVariable(OpBuilder& op) {
  op.Input("data: Ref(T)").Output("output: Ref(T)").Attr("T: type").SetShapeFn(UnchangedShape);
  op.SetAliasesInput();
}

// A loop variable may change shape, so only the loop's builder can say what its shape is.
absl::Status EnterShape(ShapeContext& c) {
  c.SetOutputContents("output", c.InputContents("data"));
  if (c.attr<bool>("is_constant")) c.SetOutput("output", c.Input("data"));
  return absl::OkStatus();
}

void EntersFrame(OpBuilder& op) {
  op.Attr("frame_name: string")
      .Attr("is_constant: bool = false")
      .Attr("parallel_iterations: int = 10");
}

REGISTER_OP("Enter")
    .With(PassesValue)
    .With(EntersFrame)
    .SetShapeFn(EnterShape)
    .Doc(
        "Takes `data` into the loop `frame_name`: to every iteration if `is_constant`, else the "
        "first.");
REGISTER_OP("RefEnter").With(PassesVariable).With(EntersFrame).Doc("Enter, for a variable.");
REGISTER_OP("Exit").With(PassesValue).Doc("Takes `data` out of its loop.");
REGISTER_OP("RefExit").With(PassesVariable).Doc("Exit, for a variable.");
REGISTER_OP("NextIteration").With(PassesValue).Doc("Takes `data` to its loop's next iteration.");
REGISTER_OP("RefNextIteration").With(PassesVariable).Doc("NextIteration, for a variable.");

absl::Status LoopCondShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("input", 0));
  return ScalarShape(c);
}
REGISTER_OP("LoopCond")
    .Input("input: bool")
    .Output("output: bool")
    .SetShapeFn(LoopCondShape)
    .Doc("Marks the predicate that keeps a loop going.");

}  // namespace
}  // namespace headrace
