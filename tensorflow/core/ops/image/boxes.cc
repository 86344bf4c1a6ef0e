// Ops on bounding boxes, which are rows of [y_min, x_min, y_max, x_max].

#include "tensorflow/core/ops/nn/rules.h"
#include "tensorflow/core/ops/random/rules.h"

namespace headrace {
namespace {

absl::Status CheckScalarsFrom(const ShapeContext& c, int first_input) {
  for (int i = first_input; i < c.num_inputs(); ++i) TF_RETURN_IF_ERROR(c.CheckRank(i, 0));
  return absl::OkStatus();
}

absl::Status DrawBoxesShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape images, c.InputWithRank("images", 4));
  const int64_t depth = images.dim(3);
  if (depth == 0 || depth == 2 || depth > 4) {
    return errors::InvalidArgument(
        "Channel depth should be either 1 (GRY), 3 (RGB), or 4 (RGBA), but is ", depth);
  }
  if (c.num_inputs() == 3) {
    TF_ASSIGN_OR_RETURN(const PartialShape colors, c.InputWithRank("colors", 2));
    if (colors.IsFullyDefined() && colors.dim(0) > 0 && colors.dim(1) < depth) {
      return errors::InvalidArgument("colors of shape ", colors, " lack some of the images' ",
                                     depth, " channels");
    }
  }
  c.SetOutput(0, images);
  return nn_rules::ExpectShape(c, 1, {images.dim(0), kUnknownDim, 4});
}

void DrawsBoxes(OpBuilder& op) {
  op.Input("images: T").Input("boxes: float").Output("output: T");
  op.Attr("T: {float, half} = float").SetShapeFn(DrawBoxesShape);
}

REGISTER_OP("DrawBoundingBoxes")
    .With(DrawsBoxes)
    .Doc("Outlines `boxes[i]` in `images[i]`. Coordinates are fractions of the image's size.");
REGISTER_OP("DrawBoundingBoxesV2")
    .With(DrawsBoxes)
    .Input("colors: float")
    .Doc("Like DrawBoundingBoxes, cycling through the rows of `colors` if there are any.");

absl::Status CheckPositiveRange(const ShapeContext& c, std::string_view name, float limit) {
  const auto& range = c.attr<std::vector<float>>(name);
  if (range.size() != 2) {
    return errors::InvalidArgument(name, " must have 2 elements, but has ", range.size());
  }
  if (range[0] > 0 && range[0] <= range[1] && range[1] <= limit) return absl::OkStatus();
  return errors::InvalidArgument(name, " must be an interval within (0, ", limit, "], got [",
                                 range[0], ", ", range[1], "]");
}

absl::Status SampleBoxShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(nn_rules::ExpectShape(c, 0, {3}));
  TF_RETURN_IF_ERROR(nn_rules::ExpectShape(c, 1, {kUnknownDim, kUnknownDim, 4}));
  TF_RETURN_IF_ERROR(CheckScalarsFrom(c, 2));
  TF_RETURN_IF_ERROR(CheckPositiveRange(c, "area_range", 1));
  TF_RETURN_IF_ERROR(
      CheckPositiveRange(c, "aspect_ratio_range", std::numeric_limits<float>::max()));
  if (const int64_t attempts = c.attr<int64_t>("max_attempts"); attempts <= 0) {
    return errors::InvalidArgument("max_attempts must be positive, got ", attempts);
  }
  c.SetOutput("begin", {3});
  c.SetOutput("size", {3});
  c.SetOutput("bboxes", {1, 1, 4});
  return absl::OkStatus();
}

void SamplesBox(OpBuilder& op) {
  op.Input("image_size: T").Input("bounding_boxes: float");
  op.Output("begin: T").Output("size: T").Output("bboxes: float");
  op.Attr("T: {uint8, int8, int16, int32, int64}").With(random_rules::Seeded);
  op.SetShapeFn(SampleBoxShape);
}

void BoxLimits(OpBuilder& op) {
  op.Attr("aspect_ratio_range: list(float) = [0.75, 1.33]")
      .Attr("area_range: list(float) = [0.05, 1]")
      .Attr("max_attempts: int = 100")
      .Attr("use_image_if_no_bounding_boxes: bool = false");
}

REGISTER_OP("SampleDistortedBoundingBox")
    .With(SamplesBox)
    .Attr("min_object_covered: float = 0.1")
    .With(BoxLimits)
    .Doc("Like SampleDistortedBoundingBoxV2, with `min_object_covered` fixed.");
REGISTER_OP("SampleDistortedBoundingBoxV2")
    .With(SamplesBox)
    .Input("min_object_covered: float")
    .With(BoxLimits)
    .Doc(R"(Picks a random crop that covers `min_object_covered` of one of `bounding_boxes`.
After `max_attempts` failures it picks the whole image.)");

// Input 0 has a row of `columns` numbers for each score.
absl::Status SelectionShape(ShapeContext& c, int64_t columns) {
  TF_ASSIGN_OR_RETURN(const PartialShape scores, c.InputWithRank("scores", 1));
  TF_RETURN_IF_ERROR(nn_rules::ExpectShape(c, 0, {scores.dim(0), columns}));
  c.SetOutput(0, {kUnknownDim});
  return CheckScalarsFrom(c, 2);
}

absl::Status SuppressionShape(ShapeContext& c) { return SelectionShape(c, 4); }

absl::Status OverlapSuppressionShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape overlaps, c.InputWithRank("overlaps", 2));
  return SelectionShape(c, overlaps.dim(0));
}

absl::Status PaddedSuppressionShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(SuppressionShape(c));
  c.SetOutput("valid_outputs", PartialShape::Scalar());
  if (!c.attr<bool>("pad_to_max_output_size")) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const PartialShape padded, c.InputAsShape("max_output_size"));
  c.SetOutput(0, {padded.rank() == 1 ? padded.dim(0) : kUnknownDim});
  return absl::OkStatus();
}

REGISTER_OP("NonMaxSuppression")
    .Input("boxes: float")
    .Input("scores: float")
    .Input("max_output_size: int32")
    .Output("selected_indices: int32")
    .Attr("iou_threshold: float = 0.5")
    .SetShapeFn(SuppressionShape)
    .Doc(R"(Picks boxes by falling score, skipping those that overlap an earlier pick.
iou_threshold: The greatest intersection over union that two picks may have.)");

void Suppresses(OpBuilder& op) {
  op.Input("boxes: T").Input("scores: T").Input("max_output_size: int32");
  op.Input("iou_threshold: float").Output("selected_indices: int32");
  op.Attr("T: {half, float} = float");
}

REGISTER_OP("NonMaxSuppressionV2")
    .With(Suppresses)
    .SetShapeFn(SuppressionShape)
    .Doc("Like NonMaxSuppression, with the threshold as an input.");
REGISTER_OP("NonMaxSuppressionV3")
    .With(Suppresses)
    .Input("score_threshold: float")
    .SetShapeFn(SuppressionShape)
    .Doc("Like NonMaxSuppressionV2, among the boxes that score above `score_threshold`.");
REGISTER_OP("NonMaxSuppressionV4")
    .With(Suppresses)
    .Input("score_threshold: float")
    .Output("valid_outputs: int32")
    .Attr("pad_to_max_output_size: bool = false")
    .SetShapeFn(PaddedSuppressionShape)
    .Doc("Like NonMaxSuppressionV3; also counts the picks, and may pad them with zeros.");

REGISTER_OP("NonMaxSuppressionWithOverlaps")
    .Input("overlaps: float")
    .Input("scores: float")
    .Input("max_output_size: int32")
    .Input("overlap_threshold: float")
    .Input("score_threshold: float")
    .Output("selected_indices: int32")
    .SetShapeFn(OverlapSuppressionShape)
    .Doc("Like NonMaxSuppressionV3, given the overlap of every pair of boxes.");

}  // namespace
}  // namespace headrace
