// Maxima and means over windows. Padding takes no part in either.

#include "tensorflow/core/ops/nn/rules.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace::nn_rules {
namespace {

absl::StatusOr<PartialShape> Pooled(const Window& window, const PartialShape& input) {
  const auto& [a, b, c] = window.axes;
  return window.OutputShape(input, {a.size, b.size, c.size}, input.dim(window.channel_axis()));
}

// The same for any pooling, whose window may be its last two inputs.
absl::StatusOr<PartialShape> Pooled(ShapeContext& c, const Window& window,
                                    const PartialShape& input) {
  if (c.node().FindAttr<std::vector<int64_t>>("ksize") != nullptr) return Pooled(window, input);
  for (const int i : {2, 1}) TF_RETURN_IF_ERROR(ExpectShape(c, c.num_inputs() - i, {4}));
  const Tensor* ksize = c.InputValue("ksize");
  const Tensor* strides = c.InputValue("strides");
  if (ksize == nullptr || strides == nullptr) {
    return input.WithDim(window.tensor_axis(0), kUnknownDim)
        .WithDim(window.tensor_axis(1), kUnknownDim);
  }
  TF_ASSIGN_OR_RETURN(const Window given, Window::FromInputs(c.node(), *ksize, *strides));
  return Pooled(given, input);
}

absl::Status PoolShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const Window window, Window::FromNode(c.node()));
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRank(0, window.tensor_rank()));
  TF_ASSIGN_OR_RETURN(const PartialShape output, Pooled(c, window, input));
  for (int i = 0; i < c.num_outputs(); ++i) c.SetOutput(i, output);
  return absl::OkStatus();
}

absl::Status AvgPoolGradShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const Window window, Window::FromNode(c.node()));
  TF_ASSIGN_OR_RETURN(const PartialShape input, SizesWithRank(c, 0, window.tensor_rank()));
  TF_ASSIGN_OR_RETURN(const PartialShape output, Pooled(window, input));
  c.SetOutput(0, input);
  return ExpectShape(c, 1, output);
}

// The first order maps the pooling's output shape to its input shape, and the second maps it back.
absl::Status MaxPoolGradShape(ShapeContext& c, bool second_order) {
  TF_ASSIGN_OR_RETURN(const Window window, Window::FromNode(c.node()));
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRank(0, window.tensor_rank()));
  TF_ASSIGN_OR_RETURN(const PartialShape output, Pooled(c, window, input));
  TF_RETURN_IF_ERROR(ExpectShape(c, 1, output));
  c.SetOutput(0, second_order ? output : input);
  return ExpectShape(c, 2, second_order ? input : output);
}

void Pool2DWindow(OpBuilder& op) {
  op.Attr("ksize: list(int) >= 4").Attr("strides: list(int) >= 4").With(SameOrValid);
}
void Pool2DAttrs(OpBuilder& op) { op.With(Pool2DWindow).With(ImageFormat); }
void Pool3DAttrs(OpBuilder& op) {
  op.Attr("ksize: list(int) >= 5").Attr("strides: list(int) >= 5");
  op.With(SameOrValid).With(VolumeFormat);
}

REGISTER_OP("AvgPool")
    .Input("value: T")
    .Output("output: T")
    .With(Pool2DAttrs)
    .With(FloatT)
    .SetShapeFn(PoolShape)
    .Doc("The mean of each window of an image, not counting padding.");
REGISTER_OP("AvgPool3D")
    .Input("input: T")
    .Output("output: T")
    .With(Pool3DAttrs)
    .With(FloatT)
    .SetShapeFn(PoolShape)
    .Doc("Like AvgPool, for volumes.");

void AvgPoolGrad(OpBuilder& op) {
  op.Input("orig_input_shape: int32").Input("grad: T").Output("output: T").With(FloatT);
  op.SetShapeFn(AvgPoolGradShape).Doc("Shares each element of `grad` out over its window.");
}
REGISTER_OP("AvgPoolGrad").With(Pool2DAttrs).With(AvgPoolGrad);
REGISTER_OP("AvgPool3DGrad").With(Pool3DAttrs).With(AvgPoolGrad);

REGISTER_OP("MaxPool")
    .Input("input: T")
    .Output("output: T")
    .Attr(
        "T: {half, bfloat16, float, double, int32, int64, uint8, int16, int8, uint16, qint8} = "
        "float")
    .With(Pool2DWindow)
    .Attr("data_format: {'NHWC', 'NCHW', 'NCHW_VECT_C'} = 'NHWC'")
    .SetShapeFn(PoolShape)
    .Doc("The largest element of each window of an image.");
REGISTER_OP("MaxPool3D")
    .Input("input: T")
    .Output("output: T")
    .With(Pool3DAttrs)
    .Attr("T: {half, bfloat16, float}")
    .SetShapeFn(PoolShape)
    .Doc("Like MaxPool, for volumes.");
REGISTER_OP("MaxPoolWithArgmax")
    .Input("input: T")
    .Output("output: T")
    .Output("argmax: Targmax")
    .With(Pool2DWindow)
    .Attr("Targmax: {int32, int64} = int64")
    .Attr("include_batch_in_index: bool = false")
    .Attr("T: realnumbertype")
    .SetShapeFn(PoolShape)
    .Doc("MaxPool in NHWC, and each maximum's position in the flattened image or batch.");

void MaxPoolGrad(OpBuilder& op) {
  op.Input("grad: T").Output("output: T");
  op.SetShapeFn([](ShapeContext& c) { return MaxPoolGradShape(c, false); });
  op.Doc("Adds each element of `grad` at the first place where its window is largest.");
}
REGISTER_OP("MaxPoolGrad")
    .Input("orig_input: T")
    .Input("orig_output: T")
    .With(MaxPoolGrad)
    .With(Pool2DAttrs)
    .Attr("T: realnumbertype = float");
REGISTER_OP("MaxPool3DGrad")
    .Input("orig_input: TInput")
    .Input("orig_output: TInput")
    .With(MaxPoolGrad)
    .With(Pool3DAttrs)
    .Attr("T: {half, bfloat16, float} = float")
    .Attr("TInput: {half, bfloat16, float} = float");

void MaxPoolGradGrad(OpBuilder& op) {
  op.Input("orig_input: T").Input("orig_output: T").Input("grad: T").Output("output: T");
  op.Attr("T: realnumbertype");
  op.SetShapeFn([](ShapeContext& c) { return MaxPoolGradShape(c, true); });
  op.Doc("Reads `grad` at the first place where each window of `orig_input` is largest.");
}
REGISTER_OP("MaxPoolGradGrad").With(Pool2DAttrs).With(MaxPoolGradGrad);
REGISTER_OP("MaxPool3DGradGrad").With(Pool3DAttrs).With(MaxPoolGradGrad);

void WindowAsInputs(OpBuilder& op) {
  op.Input("ksize: int32").Input("strides: int32").With(SameOrValid);
}
REGISTER_OP("MaxPoolV2")
    .Input("input: T")
    .Output("output: T")
    .Attr(
        "T: {half, bfloat16, float, double, int32, int64, uint8, int16, int8, uint16, qint8} = "
        "float")
    .With(WindowAsInputs)
    .Attr("data_format: {'NHWC', 'NCHW', 'NCHW_VECT_C'} = 'NHWC'")
    .SetShapeFn(PoolShape)
    .Doc("MaxPool with a window that the graph computes.");
REGISTER_OP("MaxPoolGradV2")
    .Input("orig_input: T")
    .Input("orig_output: T")
    .With(MaxPoolGrad)
    .With(WindowAsInputs)
    .With(ImageFormat)
    .Attr("T: realnumbertype = float");
REGISTER_OP("MaxPoolGradGradV2").With(MaxPoolGradGrad).With(WindowAsInputs).With(ImageFormat);

}  // namespace
}  // namespace headrace::nn_rules
