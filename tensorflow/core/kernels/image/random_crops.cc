// SampleDistortedBoundingBox. The order of the draws, and each rounding, is part of what a seed
// means.

#include <algorithm>
#include <cmath>
#include <optional>

#include "tensorflow/core/kernels/image/box.h"
#include "tensorflow/core/kernels/nn/widened.h"
#include "tensorflow/core/kernels/random/random_source.h"

namespace headrace {
namespace {

// Sizes are whole numbers of pixels held in floats, which are exact up to here.
constexpr int64_t kMaxImageSide = 1 << 24;

// Draws a shape, then a size, then a place. Fails if no such crop fits in the image.
std::optional<Box> DrawCrop(const Box& image, absl::Span<const float> aspects,
                            absl::Span<const float> areas, PhiloxReader& random) {
  const auto below = [&](float limit) {
    return limit < 1 ? 0 : static_cast<float>(random.Word() % static_cast<uint32_t>(limit));
  };
  const float aspect = UnitFloat<23>(random.Word()) * (aspects[1] - aspects[0]) + aspects[0];
  const auto width_for = [&](float height) { return std::rint(height * aspect); };
  const float least_area = areas[0] * image.right * image.bottom;
  const float most_area = areas[1] * image.right * image.bottom;

  float tallest = std::rint(std::sqrt(most_area / aspect));
  if (width_for(tallest) > image.right) {
    tallest = static_cast<float>(std::floor((image.right + 0.5 - 1e-7) / aspect));
  }
  tallest = std::min(tallest, image.bottom);
  float height = std::min(std::rint(std::sqrt(least_area / aspect)), tallest);
  if (height < tallest) height += below(tallest - height + 1);

  // Rounding may have taken the area just out of range.
  if (height * width_for(height) < least_area) ++height;
  if (height * width_for(height) > most_area) --height;
  const float width = width_for(height);
  if (height * width < least_area || height * width > most_area || height < 1 || width < 1 ||
      height > image.bottom || width > image.right) {
    return std::nullopt;
  }
  const float top = below(image.bottom - height);
  const float left = below(image.right - width);
  return Box{top, left, top + height, left + width};
}

// The boxes that a crop should cover, in pixels.
absl::StatusOr<std::vector<Box>> ObjectsIn(const KernelContext& ctx, const Box& image) {
  const absl::Span<const float> corners = ctx.input(1).flat<float>();
  for (const float corner : corners) {
    if (!(corner >= 0) || corner > 1) {
      return errors::InvalidArgument("All bounding box coordinates must be in [0.0, 1.0]: ",
                                     corner);
    }
  }
  std::vector<Box> objects;
  for (size_t i = 0; i < corners.size(); i += 4) {
    const Box box = Box::FromRow(&corners[i]);
    objects.push_back({std::floor(box.top * image.bottom), std::floor(box.left * image.right),
                       std::floor(box.bottom * image.bottom), std::floor(box.right * image.right)});
  }
  if (!objects.empty()) return objects;
  if (ctx.attr<bool>("use_image_if_no_bounding_boxes")) return std::vector{image};
  return errors::InvalidArgument(
      "No bounding boxes provided as input: give some, or set use_image_if_no_bounding_boxes");
}

absl::Status SampleCrop(KernelContext& ctx, RandomSource& source) {
  TF_ASSIGN_OR_RETURN(const Tensor size, Converted(ctx, ctx.input(0), DataType::kInt64));
  if (std::min(size.IntAt(0), size.IntAt(1)) < 1 ||
      std::max(size.IntAt(0), size.IntAt(1)) > kMaxImageSide) {
    return errors::InvalidArgument("The image's height and width must be in [1, ", kMaxImageSide,
                                   "], got ", size.IntAt(0), " and ", size.IntAt(1));
  }
  const Box image = {0, 0, static_cast<float>(size.IntAt(0)), static_cast<float>(size.IntAt(1))};
  TF_ASSIGN_OR_RETURN(const std::vector<Box> objects, ObjectsIn(ctx, image));
  const float coverage =
      ctx.num_inputs() == 3 ? ctx.input(2).scalar<float>() : ctx.attr<float>("min_object_covered");
  if (!(coverage >= 0)) {
    return errors::InvalidArgument("min_object_covered must be non-negative, got ", coverage);
  }

  const auto& aspects = ctx.attr<std::vector<float>>("aspect_ratio_range");
  const auto& areas = ctx.attr<std::vector<float>>("area_range");
  const int64_t attempts = ctx.attr<int64_t>("max_attempts");
  PhiloxReader random(source.Reserve(ctx, attempts));
  Box crop = image;
  for (int64_t attempt = 0; attempt < attempts; ++attempt) {
    const std::optional<Box> drawn = DrawCrop(image, aspects, areas, random);
    if (drawn && std::any_of(objects.begin(), objects.end(), [&](const Box& object) {
          return object.area() > 0 && drawn->Intersect(object).area() / object.area() >= coverage;
        })) {
      crop = *drawn;
      break;
    }
  }

  const Tensor fractions =
      Tensor::Vector<float>({crop.top / image.bottom, crop.left / image.right,
                             crop.bottom / image.bottom, crop.right / image.right});
  ctx.SetOutput(2, fractions.Reshaped({1, 1, 4}));
  TF_RETURN_IF_ERROR(SetConvertedOutput(ctx, 0, Tensor::Vector<float>({crop.top, crop.left, 0})));
  return SetConvertedOutput(
      ctx, 1, Tensor::Vector<float>({crop.bottom - crop.top, crop.right - crop.left, -1}));
}
REGISTER_KERNEL("SampleDistortedBoundingBox", kCpu, MakeKernel<RandomKernel<SampleCrop>>);
REGISTER_KERNEL("SampleDistortedBoundingBoxV2", kCpu, MakeKernel<RandomKernel<SampleCrop>>);

}  // namespace
}  // namespace headrace
