// Adding a value to each channel.

#include "tensorflow/core/ops/nn/rules.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace::nn_rules {
namespace {

absl::Status BiasAddShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape value, c.InputWithRankAtLeast("value", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape bias, c.InputWithRank("bias", 1));
  if (!value.has_rank()) return absl::OkStatus();
  const int axis = IsChannelsFirst(c.node()) ? 1 : value.rank() - 1;
  TF_RETURN_IF_ERROR(ExpectShape(c, 1, {value.dim(axis)}));
  c.SetOutput(0, bias.IsFullyDefined() ? value.WithDim(axis, bias.dim(0)) : value);
  return absl::OkStatus();
}

void BiasAdd(OpBuilder& op) {
  op.Input("value: T").Input("bias: T").Output("output: T").Attr("T: numbertype");
  op.SetShapeFn(BiasAddShape);
}
REGISTER_OP("BiasAdd")
    .With(BiasAdd)
    .With(ImageFormat)
    .Doc("Adds a vector along the last axis, or along axis 1 for NCHW.");
REGISTER_OP("BiasAddV1").With(BiasAdd).Doc("Adds a vector along the last axis.");

absl::Status BiasAddGradShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape grad, c.InputWithRankAtLeast(0, 2));
  c.SetOutput(0, {grad.dim(IsChannelsFirst(c.node()) ? 1 : -1)});
  return absl::OkStatus();
}
REGISTER_OP("BiasAddGrad")
    .Input("out_backprop: T")
    .Output("output: T")
    .Attr("T: numbertype")
    .With(ImageFormat)
    .SetShapeFn(BiasAddGradShape)
    .Doc("Sums over every axis but that of the channels.");

}  // namespace
}  // namespace headrace::nn_rules
