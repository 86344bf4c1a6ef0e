// Elementwise functions of three or more tensors.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/ops/math/types.h"

namespace headrace {
namespace {

void SumOfInputs(OpBuilder& op) {
  op.Input("inputs: N * T").Output("sum: T").Attr("N: int >= 1");
  op.SetIsCommutative().SetIsAggregate();
}
REGISTER_OP("AddN")
    .With(SumOfInputs)
    .Attr("T: {numbertype, variant}")
    .SetShapeFn(MergedShape)
    .Doc("Adds tensors of one shape.");

absl::Status AccumulateShape(ShapeContext& c) {
  PartialShape shape = c.attr<PartialShape>("shape");
  for (int i = 0; i < c.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(shape, Merge(shape, c.Input(i)));
  }
  c.SetOutput("sum", shape);
  return absl::OkStatus();
}
REGISTER_OP("AccumulateNV2")
    .With(SumOfInputs)
    .Attr(math_types::kNumber)
    .Attr("shape: shape")
    .SetShapeFn(AccumulateShape)
    .Doc("Adds tensors of the given shape.");

absl::Status SelectShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(PartialShape shape, Merge(c.Input("t"), c.Input("e")));
  const PartialShape& condition = c.Input("condition");
  if (condition.rank() == 1 && shape.rank() > 0) {
    TF_ASSIGN_OR_RETURN(const int64_t rows, MergeDims(condition.dim(0), shape.dim(0)));
    shape = shape.WithDim(0, rows);
  } else if (condition.rank() > 1 || (condition.rank() == 1 && shape.has_rank())) {
    TF_ASSIGN_OR_RETURN(shape, Merge(shape, condition));
  }
  c.SetOutput("output", shape);
  c.SetOutputContents("output", c.InputContents("t"));
  return absl::OkStatus();
}
void Choice(OpBuilder& op) {
  op.Input("condition: bool").Input("t: T").Input("e: T").Output("output: T").Attr("T: type");
}
REGISTER_OP("Select")
    .With(Choice)
    .SetShapeFn(SelectShape)
    .Doc(
        R"(Takes from `t` where the condition holds, and from `e` elsewhere.
condition: A scalar, a vector that chooses whole rows, or a tensor of the others' shape.)");
REGISTER_OP("SelectV2")
    .With(Choice)
    .SetShapeFn(BroadcastShape)
    .Doc("Takes from `t` where the condition holds, and from `e` elsewhere. All three broadcast.");

absl::Status ClipShape(ShapeContext& c) {
  for (int limit = 1; limit <= 2; ++limit) {
    if (c.Input(limit).rank() > 0) TF_RETURN_IF_ERROR(Merge(c.Input("t"), c.Input(limit)).status());
  }
  return UnchangedShape(c);
}
REGISTER_OP("ClipByValue")
    .Input("t: T")
    .Input("clip_value_min: T")
    .Input("clip_value_max: T")
    .Output("output: T")
    .Attr(math_types::kNumber)
    .SetShapeFn(ClipShape)
    .Doc("Limits `t` to a range. Each limit is a scalar, or has the shape of `t`.");

REGISTER_OP("Betainc")
    .Input("a: T")
    .Input("b: T")
    .Input("x: T")
    .Output("z: T")
    .Attr(math_types::kWideFloat)
    .SetShapeFn(BroadcastShape)
    .Doc("The regularised incomplete beta function.");

}  // namespace
}  // namespace headrace
