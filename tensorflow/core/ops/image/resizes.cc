// Ops that resample images of shape [batch, height, width, channels], and their gradients.

#include "tensorflow/core/ops/nn/rules.h"

namespace headrace {
namespace {

void PixelT(OpBuilder& op) {
  op.Attr("T: {int8, uint8, int16, uint16, int32, int64, bfloat16, half, float, double}");
}

// Output pixel i lies at i * in / out of the input. With `align_corners` the first and last pixels
// of both coincide; with `half_pixel_centers`, their outer edges do.
void Sampling(OpBuilder& op) {
  op.Attr("align_corners: bool = false").Attr("half_pixel_centers: bool = false");
}

absl::Status CheckSampling(const ShapeContext& c) {
  if (c.attr<bool>("align_corners") && c.attr<bool>("half_pixel_centers")) {
    return errors::InvalidArgument("If half_pixel_centers is True, align_corners must be False");
  }
  return absl::OkStatus();
}

absl::Status CheckHasPixels(const PartialShape& images) {
  if (images.dim(1) != 0 && images.dim(2) != 0) return absl::OkStatus();
  return errors::InvalidArgument("input image must be of non-zero size, but has shape ", images);
}

// The shape of input 0, with the height and width that the input `size_input` holds.
absl::StatusOr<PartialShape> Resized(ShapeContext& c, int size_input) {
  TF_ASSIGN_OR_RETURN(const PartialShape images, c.InputWithRank(0, 4));
  TF_RETURN_IF_ERROR(CheckHasPixels(images));
  TF_ASSIGN_OR_RETURN(const PartialShape size, nn_rules::SizesWithRank(c, size_input, 2));
  if (size.dim(0) == 0 || size.dim(1) == 0) {
    return errors::InvalidArgument("output dimensions must be positive, got ", size);
  }
  return PartialShape{images.dim(0), size.dim(0), size.dim(1), images.dim(3)};
}

absl::Status ResizeAreaShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape resized, Resized(c, 1));
  c.SetOutput(0, resized);
  return absl::OkStatus();
}

absl::Status ResizeShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckSampling(c));
  return ResizeAreaShape(c);
}

absl::Status ResizeGradShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckSampling(c));
  TF_ASSIGN_OR_RETURN(const PartialShape image, c.InputWithRank("original_image", 4));
  c.SetOutput(0, image);
  return nn_rules::ExpectShape(c, 0, {image.dim(0), kUnknownDim, kUnknownDim, image.dim(3)});
}

void ResizesToFloat(OpBuilder& op) {
  op.Input("images: T").Input("size: int32").Output("resized_images: float").With(PixelT);
}

void InterpolationGrad(OpBuilder& op) {
  op.Input("grads: float").Input("original_image: T").Output("output: T");
  op.With(nn_rules::FloatT).With(Sampling).SetShapeFn(ResizeGradShape);
}

REGISTER_OP("ResizeBilinear")
    .With(ResizesToFloat)
    .With(Sampling)
    .SetShapeFn(ResizeShape)
    .Doc("Resizes images to `size`, a height and a width, by linear interpolation.");
REGISTER_OP("ResizeBilinearGrad").With(InterpolationGrad).Doc("The gradient of ResizeBilinear.");

REGISTER_OP("ResizeBicubic")
    .With(ResizesToFloat)
    .With(Sampling)
    .SetShapeFn(ResizeShape)
    .Doc("Resizes images to `size` by cubic interpolation, which may overshoot their range.");
REGISTER_OP("ResizeBicubicGrad").With(InterpolationGrad).Doc("The gradient of ResizeBicubic.");

REGISTER_OP("ResizeArea")
    .With(ResizesToFloat)
    .Attr("align_corners: bool = false")
    .SetShapeFn(ResizeAreaShape)
    .Doc("Resizes images to `size`: each pixel is the mean of the area that it covers.");

REGISTER_OP("ResizeNearestNeighbor")
    .Input("images: T")
    .Input("size: int32")
    .Output("resized_images: T")
    .With(PixelT)
    .With(Sampling)
    .SetShapeFn(ResizeShape)
    .Doc("Resizes images to `size` by repeating or dropping pixels.");

REGISTER_OP("ResizeNearestNeighborGrad")
    .Input("grads: T")
    .Input("size: int32")
    .Output("output: T")
    .With(PixelT)
    .With(Sampling)
    .SetShapeFn(ResizeShape)
    .Doc("The gradient of ResizeNearestNeighbor, whose input had the height and width `size`.");

// The number of boxes, given that input `boxes` holds them and the next one their images' numbers.
absl::StatusOr<int64_t> CountCrops(const ShapeContext& c, int boxes) {
  TF_RETURN_IF_ERROR(nn_rules::ExpectShape(c, boxes, {kUnknownDim, 4}));
  TF_RETURN_IF_ERROR(nn_rules::ExpectShape(c, boxes + 1, {c.Input(boxes).dim(0)}));
  return MergeDims(c.Input(boxes).dim(0), c.Input(boxes + 1).dim(0));
}

absl::Status CropAndResizeShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const int64_t crops, CountCrops(c, 1));
  TF_ASSIGN_OR_RETURN(const PartialShape resized, Resized(c, 3));
  c.SetOutput(0, resized.WithDim(0, crops));
  return absl::OkStatus();
}

absl::Status CheckCropGrads(const ShapeContext& c, int boxes, const PartialShape& image) {
  TF_ASSIGN_OR_RETURN(const int64_t crops, CountCrops(c, boxes));
  TF_RETURN_IF_ERROR(CheckHasPixels(image));
  return nn_rules::ExpectShape(c, 0, {crops, kUnknownDim, kUnknownDim, image.dim(3)});
}

absl::Status CropGradImageShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape image, nn_rules::SizesWithRank(c, 3, 4));
  c.SetOutput(0, image);
  return CheckCropGrads(c, 1, image);
}

absl::Status CropGradBoxesShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape image, c.InputWithRank("image", 4));
  TF_RETURN_IF_ERROR(CheckCropGrads(c, 2, image));
  c.SetOutput(0, {c.Input("boxes").dim(0), 4});
  return absl::OkStatus();
}

REGISTER_OP("CropAndResize")
    .Input("image: T")
    .Input("boxes: float")
    .Input("box_ind: int32")
    .Input("crop_size: int32")
    .Output("crops: float")
    .With(PixelT)
    .Attr("method: {'bilinear', 'nearest'} = 'bilinear'")
    .Attr("extrapolation_value: float = 0")
    .SetShapeFn(CropAndResizeShape)
    .Doc(R"(Samples a grid of `crop_size` points from `boxes[i]` of `image[box_ind[i]]`.
boxes: Rows of [y1, x1, y2, x2], where 0 is the first pixel and 1 the last.
extrapolation_value: The value of points outside the image.)");

REGISTER_OP("CropAndResizeGradImage")
    .Input("grads: float")
    .Input("boxes: float")
    .Input("box_ind: int32")
    .Input("image_size: int32")
    .Output("output: T")
    .With(nn_rules::FloatT)
    .Attr("method: {'bilinear', 'nearest'} = 'bilinear'")
    .SetShapeFn(CropGradImageShape)
    .Doc("The gradient of CropAndResize with respect to the image.");

REGISTER_OP("CropAndResizeGradBoxes")
    .Input("grads: float")
    .Input("image: T")
    .Input("boxes: float")
    .Input("box_ind: int32")
    .Output("output: float")
    .With(PixelT)
    .Attr("method: {'bilinear'} = 'bilinear'")
    .SetShapeFn(CropGradBoxesShape)
    .Doc("The gradient of CropAndResize with respect to the boxes.");

}  // namespace
}  // namespace headrace
