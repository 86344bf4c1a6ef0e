// Ops that change colors. The last axis holds the channels.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status ThreeChannelShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape images, c.InputWithRankAtLeast(0, 1));
  if (!MergeDims(images.dim(-1), 3).ok()) {
    return errors::InvalidArgument("input must have 3 channels, but has shape ", images);
  }
  if (images.has_rank()) c.SetOutput(0, images.WithDim(images.rank() - 1, 3));
  return absl::OkStatus();
}

absl::Status AdjustContrastShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.InputWithRankAtLeast(0, 3).status());
  TF_RETURN_IF_ERROR(c.CheckRank(1, 0));
  return UnchangedShape(c);
}

absl::Status AdjustColorShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(AdjustContrastShape(c));
  return ThreeChannelShape(c);
}

void Recolors(OpBuilder& op) {
  op.Input("images: T").Output("output: T").Attr("T: {half, bfloat16, float, double} = float");
}

REGISTER_OP("RGBToHSV")
    .With(Recolors)
    .SetShapeFn(ThreeChannelShape)
    .Doc("Converts red, green and blue to hue, saturation and value, all in [0, 1].");

REGISTER_OP("HSVToRGB")
    .With(Recolors)
    .SetShapeFn(ThreeChannelShape)
    .Doc("Converts hue, saturation and value to red, green and blue, all in [0, 1].");

REGISTER_OP("AdjustHue")
    .With(Recolors)
    .Input("delta: float")
    .SetShapeFn(AdjustColorShape)
    .Doc("Rotates the hue of RGB images by `delta` turns.");

REGISTER_OP("AdjustSaturation")
    .With(Recolors)
    .Input("scale: float")
    .SetShapeFn(AdjustColorShape)
    .Doc("Multiplies the saturation of RGB images by `scale`, keeping it in [0, 1].");

REGISTER_OP("AdjustContrastv2")
    .With(Recolors)
    .Input("contrast_factor: float")
    .SetShapeFn(AdjustContrastShape)
    .Doc("Scales each value's distance from the mean of its channel in its image.");

}  // namespace
}  // namespace headrace
