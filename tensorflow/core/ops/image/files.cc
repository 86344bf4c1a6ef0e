// Ops that decode and encode image files.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status DecodedImageShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("contents", 0));
  const auto channels = c.attr<int64_t>("channels");
  if (channels < 0 || channels > 4) {
    return errors::InvalidArgument("channels must be 0, 1, 2, 3 or 4, got ", channels);
  }
  PartialShape image = {kUnknownDim, kUnknownDim, channels == 0 ? kUnknownDim : channels};
  if (c.num_inputs() > 1) {
    if (!c.Input("crop_window").IsCompatibleWith({4})) {
      return errors::InvalidArgument("crop_window must have four elements, but has shape ",
                                     c.Input("crop_window"));
    }
    // The kernel refuses a window that is empty, as it does one that is too large.
    const Dims window = c.InputPartialInts("crop_window").value_or(Dims(4, kUnknownInt));
    for (int axis = 0; axis < 2; ++axis) {
      if (window[2 + axis] > 0) image = image.WithDim(axis, window[2 + axis]);
    }
  }
  c.SetOutput("image", image);
  return absl::OkStatus();
}

void DecodesImage(OpBuilder& op) {
  op.Input("contents: string").Attr("channels: int = 0").SetShapeFn(DecodedImageShape);
}

void DecodesJpeg(OpBuilder& op) {
  op.With(DecodesImage)
      .Output("image: uint8")
      .Attr("ratio: int = 1")
      .Attr("fancy_upscaling: bool = true")
      .Attr("try_recover_truncated: bool = false")
      .Attr("acceptable_fraction: float = 1.0")
      .Attr("dct_method: string = ''");
}
REGISTER_OP("DecodeJpeg").With(DecodesJpeg).Doc(R"(Decodes a JPEG file, or a PNG, BMP or still GIF.
channels: 1 for grey, 3 for RGB, or 0 for what the file has.
ratio: Shrinks the image by 1, 2, 4 or 8 while decoding, which saves time.
fancy_upscaling: Whether to interpolate the chroma planes.
try_recover_truncated: Whether to accept a truncated file, whose missing part becomes grey.
acceptable_fraction: If under 1, the share of rows that a truncated file must have.
dct_method: "INTEGER_FAST", which is the default, or "INTEGER_ACCURATE".)");
REGISTER_OP("DecodeAndCropJpeg")
    .With(DecodesJpeg)
    .Input("crop_window: int32")
    .Doc(R"(Like DecodeJpeg, but decodes only a part of a JPEG file.
crop_window: Top, left, height and width.)");

REGISTER_OP("DecodePng")
    .With(DecodesImage)
    .Output("image: dtype")
    .Attr("dtype: {uint8, uint16} = uint8")
    .Doc(R"(Decodes a PNG file, or a JPEG, BMP or still GIF.
channels: 1 for grey, 2 with alpha, 3 for RGB, 4 with alpha, or 0 for what the file has.)");

REGISTER_OP("DecodeBmp")
    .With(DecodesImage)
    .Output("image: uint8")
    .Doc("Decodes an uncompressed BMP file, or a JPEG, PNG or still GIF.");

absl::Status DecodeGifShape(ShapeContext& c) {
  c.SetOutput("image", {kUnknownDim, kUnknownDim, kUnknownDim, 3});
  return c.CheckRank("contents", 0);
}
REGISTER_OP("DecodeGif")
    .Input("contents: string")
    .Output("image: uint8")
    .SetShapeFn(DecodeGifShape)
    .Doc("Decodes a GIF file, or a JPEG, PNG or BMP, as [frames, height, width, 3].");

absl::Status ExtractJpegShapeShape(ShapeContext& c) {
  c.SetOutput("image_shape", {3});
  return c.CheckRank("contents", 0);
}
REGISTER_OP("ExtractJpegShape")
    .Input("contents: string")
    .Output("image_shape: output_type")
    .Attr("output_type: {int32, int64} = int32")
    .SetShapeFn(ExtractJpegShapeShape)
    .Doc("Reads the height, width and channels from a JPEG file's header.");

absl::Status EncodedImageShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank(0, 3));
  if (c.num_inputs() > 1) TF_RETURN_IF_ERROR(c.CheckRank("quality", 0));
  return ScalarShape(c);
}

REGISTER_OP("EncodeJpeg")
    .Input("image: uint8")
    .Output("contents: string")
    .Attr("format: {'', 'grayscale', 'rgb'} = ''")
    .Attr("quality: int = 95")
    .Attr("progressive: bool = false")
    .Attr("optimize_size: bool = false")
    .Attr("chroma_downsampling: bool = true")
    .Attr("density_unit: {'in', 'cm'} = 'in'")
    .Attr("x_density: int = 300")
    .Attr("y_density: int = 300")
    .Attr("xmp_metadata: string = ''")
    .SetShapeFn(EncodedImageShape)
    .Doc(R"(Encodes a grey or RGB image as a JPEG file.
format: If given, it must agree with the image's channels.
quality: From 0 to 100.)");

REGISTER_OP("EncodeJpegVariableQuality")
    .Input("images: uint8")
    .Input("quality: int32")
    .Output("contents: string")
    .SetShapeFn(EncodedImageShape)
    .Doc("Like EncodeJpeg, with the quality as an input.");

REGISTER_OP("EncodePng")
    .Input("image: T")
    .Output("contents: string")
    .Attr("compression: int = -1")
    .Attr("T: {uint8, uint16} = uint8")
    .SetShapeFn(EncodedImageShape)
    .Doc(R"(Encodes an image of one to four channels as a PNG file.
compression: zlib's level from 0 to 9, or -1 for its default.)");

}  // namespace
}  // namespace headrace
