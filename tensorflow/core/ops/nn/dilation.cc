// Grayscale dilation: a depthwise convolution with max for the sum, and + for the product.

#include "tensorflow/core/ops/nn/rules.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace::nn_rules {
namespace {

absl::StatusOr<PartialShape> Dilated(const ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const Window window, Window::FromNode(c.node()));
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRank("input", 4));
  TF_ASSIGN_OR_RETURN(const PartialShape filter, c.InputWithRank("filter", 3));
  TF_RETURN_IF_ERROR(ExpectShape(c, 1, {kUnknownDim, kUnknownDim, input.dim(3)}));
  return window.OutputShape(input, filter.dims(), std::max(input.dim(3), filter.dim(2)));
}

void Dilation(OpBuilder& op) {
  op.Input("input: T").Input("filter: T").Attr("T: realnumbertype");
  op.Attr("strides: list(int) >= 4").Attr("rates: list(int) >= 4").With(SameOrValid);
}
REGISTER_OP("Dilation2D")
    .With(Dilation)
    .Output("output: T")
    .SetShapeFn([](ShapeContext& c) -> absl::Status {
      TF_ASSIGN_OR_RETURN(const PartialShape output, Dilated(c));
      c.SetOutput(0, output);
      return absl::OkStatus();
    })
    .Doc("For each channel and window of NHWC images, the largest of `input + filter`.");

template <int kInput>
void DilationGradient(OpBuilder& op) {
  op.With(Dilation).Input("out_backprop: T");
  op.SetShapeFn([](ShapeContext& c) -> absl::Status {
    TF_ASSIGN_OR_RETURN(const PartialShape output, Dilated(c));
    c.SetOutput(0, c.Input(kInput));
    return ExpectShape(c, 2, output);
  });
  op.Doc("Adds each element of `out_backprop` at the first place that makes its window's maximum.");
}
REGISTER_OP("Dilation2DBackpropInput").With(DilationGradient<0>).Output("in_backprop: T");
REGISTER_OP("Dilation2DBackpropFilter").With(DilationGradient<1>).Output("filter_backprop: T");

}  // namespace
}  // namespace headrace::nn_rules
