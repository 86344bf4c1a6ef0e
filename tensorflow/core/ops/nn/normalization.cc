// Batch normalization and local response normalization.

#include "tensorflow/core/ops/nn/rules.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace::nn_rules {
namespace {

// Gives output 0 the shape of the images, and returns that of the per-channel inputs [begin, end).
absl::StatusOr<PartialShape> MatchChannels(ShapeContext& c, int begin, int end) {
  TF_ASSIGN_OR_RETURN(const PartialShape images, c.InputWithRank(0, 4));
  const int axis = IsChannelsFirst(c.node()) ? 1 : 3;
  PartialShape channels = {images.dim(axis)};
  for (int i = begin; i < end; ++i) {
    TF_RETURN_IF_ERROR(ExpectShape(c, i, channels));
    TF_ASSIGN_OR_RETURN(channels, Merge(channels, c.Input(i)));
  }
  c.SetOutput(0, images.WithDim(axis, channels.dim(0)));
  return channels;
}

absl::Status BatchNormShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape channels,
                      MatchChannels(c, 1, c.attr<bool>("is_training") ? 3 : 5));
  for (int i = 1; i < 5; ++i) c.SetOutput(i, channels);
  return absl::OkStatus();
}

absl::Status BatchNormGradShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape channels, MatchChannels(c, 2, 5));
  TF_RETURN_IF_ERROR(ExpectShape(c, 1, c.outputs()[0].shape));
  for (const int i : {1, 2}) c.SetOutput(i, channels);
  for (const int i : {3, 4}) {
    c.SetOutput(i, c.attr<bool>("is_training") ? PartialShape{0} : channels);
  }
  return absl::OkStatus();
}

void OneType(OpBuilder& op) { op.Attr("T: {float}"); }
void TwoTypes(OpBuilder& op) { op.Attr("T: {half, bfloat16, float}").Attr("U: {float}"); }

void BatchNormAttrs(OpBuilder& op) {
  op.Attr("epsilon: float = 0.0001").With(ImageFormat).Attr("is_training: bool = true");
}

// `kType` is the attribute that types the per-channel tensors.
template <char kType>
void BatchNorm(OpBuilder& op) {
  op.Input("x: T").Output("y: T");
  for (const std::string name : {"scale", "offset", "mean", "variance"}) {
    op.Input(name + ": " + kType);
  }
  for (const std::string name :
       {"batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2"}) {
    op.Output(name + ": " + kType);
  }
  op.With(BatchNormAttrs).SetShapeFn(BatchNormShape);
  op.Doc(R"(Normalizes each channel of a batch of images, then scales and shifts it.
mean: With `variance`, the moments to use unless `is_training`.
batch_variance: In training, it has Bessel's correction.
reserve_space_1: With `reserve_space_2`, the moments that were used, for the gradient.)");
}
REGISTER_OP("FusedBatchNorm").With(OneType).With(BatchNorm<'T'>);
REGISTER_OP("FusedBatchNormV2").With(TwoTypes).With(BatchNorm<'U'>);
REGISTER_OP("FusedBatchNormV3").With(TwoTypes).With(BatchNorm<'U'>).Output("reserve_space_3: U");

template <char kType>
void BatchNormGrad(OpBuilder& op) {
  op.Input("y_backprop: T").Input("x: T").Input(kType == 'T' ? "scale: T" : "scale: float");
  for (const std::string name : {"reserve_space_1", "reserve_space_2"}) {
    op.Input(name + ": " + kType);
  }
  op.Output("x_backprop: T");
  for (const std::string name : {"scale_backprop", "offset_backprop"}) {
    op.Output(name + ": " + kType);
  }
  op.With(BatchNormAttrs).SetShapeFn(BatchNormGradShape);
  op.Doc("The gradient of a fused batch normalization. The reserved outputs mean nothing.");
}
REGISTER_OP("FusedBatchNormGrad")
    .With(OneType)
    .With(BatchNormGrad<'T'>)
    .Output("reserve_space_3: T")
    .Output("reserve_space_4: T");
REGISTER_OP("FusedBatchNormGradV2")
    .With(TwoTypes)
    .With(BatchNormGrad<'U'>)
    .Output("reserve_space_3: U")
    .Output("reserve_space_4: U");
REGISTER_OP("FusedBatchNormGradV3")
    .With(TwoTypes)
    .With(BatchNormGrad<'U'>)
    .Input("reserve_space_3: U")
    .Output("reserve_space_4: U")
    .Output("reserve_space_5: U");

absl::Status LrnShape(ShapeContext& c) {
  const int64_t radius = c.attr<int64_t>("depth_radius");
  if (radius < 0) return errors::InvalidArgument("depth_radius = ", radius, " must be >= 0");
  TF_ASSIGN_OR_RETURN(PartialShape shape, c.InputWithRank(0, 4));
  for (int i = 1; i < c.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(shape, Merge(shape, c.Input(i)));
  }
  c.SetOutput(0, shape);
  return absl::OkStatus();
}

void Lrn(OpBuilder& op) {
  op.Output("output: T")
      .Attr("depth_radius: int = 5")
      .Attr("bias: float = 1")
      .Attr("alpha: float = 1")
      .Attr("beta: float = 0.5")
      .Attr("T: {half, bfloat16, float} = float")
      .SetShapeFn(LrnShape);
}
REGISTER_OP("LRN")
    .Input("input: T")
    .With(Lrn)
    .Doc(
        "Divides by `(bias + alpha * s) ** beta`, where `s` sums the squares of the channels "
        "within "
        "`depth_radius`.");
REGISTER_OP("LRNGrad")
    .Input("input_grads: T")
    .Input("input_image: T")
    .Input("output_image: T")
    .With(Lrn)
    .Doc("The gradient of LRN.");

}  // namespace
}  // namespace headrace::nn_rules
