// The ops of contrib.image.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status ProjectiveTransformShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(PartialShape images, c.InputWithRank("images", 4));
  const PartialShape& transforms = c.Input("transforms");
  if (!transforms.IsCompatibleWith({1, 8}) && !transforms.IsCompatibleWith({images.dim(0), 8})) {
    return errors::InvalidArgument("Input transform should be num_images x 8 or 1 x 8, not ",
                                   transforms);
  }
  const auto& method = c.attr<std::string>("interpolation");
  if (method != "NEAREST" && method != "BILINEAR") {
    return errors::InvalidArgument("Invalid interpolation ", method,
                                   ". Supported types: NEAREST, BILINEAR");
  }
  if (c.num_inputs() > 2) {
    TF_ASSIGN_OR_RETURN(const PartialShape size, c.InputAsShape("output_shape"));
    if (size.has_rank() && size.rank() != 2) {
      return errors::InvalidArgument("output_shape must have two elements, not ", size.rank());
    }
    images = images.WithDim(1, size.dim(0)).WithDim(2, size.dim(1));
  }
  c.SetOutput(0, images);
  return absl::OkStatus();
}
void ProjectsImages(OpBuilder& op) {
  op.Input("images: dtype")
      .Input("transforms: float")
      .Output("transformed_images: dtype")
      .Attr("dtype: {uint8, int32, int64, half, float, double}")
      .Attr("interpolation: string")
      .SetShapeFn(ProjectiveTransformShape);
}
REGISTER_OP("ImageProjectiveTransform")
    .With(ProjectsImages)
    .Doc(R"(Resamples images. What lies outside them is zero.
transforms: For each image, or one for all, the first eight elements of the 3 x 3 matrix that maps
  an output point (x, y, 1) to the input. The ninth is 1.)");
REGISTER_OP("ImageProjectiveTransformV2")
    .With(ProjectsImages)
    .Input("output_shape: int32")
    .Doc("Like ImageProjectiveTransform, with a new height and width.");

}  // namespace
}  // namespace headrace
