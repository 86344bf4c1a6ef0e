// Softmax, and losses.

#include "tensorflow/core/ops/nn/rules.h"

namespace headrace::nn_rules {
namespace {

absl::Status SoftmaxShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.InputWithRankAtLeast("logits", 1).status());
  return UnchangedShape(c);
}
REGISTER_OP("Softmax")
    .Input("logits: T")
    .Output("softmax: T")
    .With(FloatT)
    .SetShapeFn(SoftmaxShape)
    .Doc("`exp(logits)`, scaled to sum to one along the last axis.");
REGISTER_OP("LogSoftmax")
    .Input("logits: T")
    .Output("logsoftmax: T")
    .With(FloatT)
    .SetShapeFn(SoftmaxShape)
    .Doc("The logarithm of Softmax, without underflow.");

absl::Status CrossEntropyShape(ShapeContext& c) {
  const PartialShape& logits = c.Input("features");
  const PartialShape& labels = c.Input("labels");
  // Sizes broadcast at run time, but the graph assumes equal shapes wherever they are possible.
  absl::StatusOr<PartialShape> shape = Merge(logits, labels);
  if (!shape.ok()) shape = Broadcast(logits, labels);
  if (!shape.ok()) {
    return errors::Append(shape.status(), ": logits and labels must be broadcastable");
  }
  if (shape->has_rank() && shape->rank() != 2) {
    return errors::InvalidArgument("logits and labels must be 2-dimensional, but have shapes ",
                                   logits, " and ", labels);
  }
  c.SetOutput("loss", {shape->dim(0)});
  c.SetOutput("backprop", {shape->dim(0), shape->dim(1)});
  return absl::OkStatus();
}
REGISTER_OP("SoftmaxCrossEntropyWithLogits")
    .Input("features: T")
    .Input("labels: T")
    .Output("loss: T")
    .Output("backprop: T")
    .With(FloatT)
    .SetShapeFn(CrossEntropyShape)
    .Doc(R"(The cross-entropy between each row of `labels` and the softmax of that of `features`.
backprop: `softmax(features) - labels`: the gradient, where a row of labels sums to one.)");

absl::Status SparseCrossEntropyShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape logits, c.InputWithRank("features", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape labels, c.InputWithRank("labels", 1));
  const absl::StatusOr<int64_t> batch = MergeDims(logits.dim(0), labels.dim(0));
  if (!batch.ok()) {
    return errors::Append(batch.status(), ": logits and labels must have the same first dimension");
  }
  c.SetOutput("loss", {*batch});
  c.SetOutput("backprop", {*batch, logits.dim(1)});
  return absl::OkStatus();
}
REGISTER_OP("SparseSoftmaxCrossEntropyWithLogits")
    .Input("features: T")
    .Input("labels: Tlabels")
    .Output("loss: T")
    .Output("backprop: T")
    .With(FloatT)
    .Attr("Tlabels: {int32, int64} = int64")
    .SetShapeFn(SparseCrossEntropyShape)
    .Doc("Like SoftmaxCrossEntropyWithLogits, with a class number for each row.");

REGISTER_OP("L2Loss")
    .Input("t: T")
    .Output("output: T")
    .With(FloatT)
    .SetShapeFn(ScalarShape)
    .Doc("`sum(t ** 2) / 2`.");

}  // namespace
}  // namespace headrace::nn_rules
