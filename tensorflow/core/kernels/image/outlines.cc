// Drawing bounding boxes.

#include <algorithm>
#include <array>
#include <cmath>

#include "tensorflow/core/kernels/nn/widened.h"

namespace headrace {
namespace {

constexpr std::array<std::array<float, 4>, 10> kOutlineColors = {{
    {1, 1, 0, 1},
    {0, 0, 1, 1},
    {1, 0, 0, 1},
    {0, 1, 0, 1},
    {0.5, 0, 0.5, 1},
    {0.5, 0.5, 0, 1},
    {0.5, 0, 0, 1},
    {0, 0, 0.5, 1},
    {0, 1, 1, 1},
    {1, 0, 1, 1},
}};
constexpr float kWhite = 1;

// The pixel at a fraction of an axis; -1 or `size` if that is outside.
int64_t PixelAt(float fraction, int64_t size) {
  const float position = fraction * static_cast<float>(size - 1);
  return std::isnan(position)
             ? -1
             : static_cast<int64_t>(std::clamp<double>(position, -1, static_cast<double>(size)));
}

// Edges outside the image are left out, and so is a box whose edges cross.
void Outline(const float* box, const float* color, int64_t image, Tensor& canvas) {
  const int64_t height = canvas.dim(1);
  const int64_t width = canvas.dim(2);
  const int64_t depth = canvas.dim(3);
  const int64_t top = PixelAt(box[0], height);
  const int64_t left = PixelAt(box[1], width);
  const int64_t bottom = PixelAt(box[2], height);
  const int64_t right = PixelAt(box[3], width);
  if (top > bottom || left > right) return;
  const auto paint = [&](int64_t y, int64_t x) {
    if (y < 0 || y >= height || x < 0 || x >= width) return;
    std::copy_n(color, depth,
                canvas.mutable_data<float>() + ((image * height + y) * width + x) * depth);
  };
  for (int64_t x = left; x <= right; ++x) {
    paint(top, x);
    paint(bottom, x);
  }
  for (int64_t y = top; y <= bottom; ++y) {
    paint(y, left);
    paint(y, right);
  }
}

absl::Status DrawBoxes(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor images, WideInput(ctx, 0));
  TF_ASSIGN_OR_RETURN(Tensor canvas, images.Clone());
  const Tensor& boxes = ctx.input(1);
  const auto color = [&](int64_t box) {
    if (ctx.num_inputs() == 3 && ctx.input(2).dim(0) > 0) {
      const Tensor& colors = ctx.input(2);
      return colors.data<float>() + box % colors.dim(0) * colors.dim(1);
    }
    return canvas.dim(3) == 1 ? &kWhite : kOutlineColors[box % kOutlineColors.size()].data();
  };
  const int64_t count = canvas.num_elements() == 0 ? 0 : boxes.num_elements() / 4;
  for (int64_t i = 0; i < count; ++i) {
    Outline(boxes.data<float>() + 4 * i, color(i % boxes.dim(1)), i / boxes.dim(1), canvas);
  }
  return SetConvertedOutput(ctx, 0, canvas);
}
REGISTER_KERNEL("DrawBoundingBoxes", kCpu, DrawBoxes);
REGISTER_KERNEL("DrawBoundingBoxesV2", kCpu, DrawBoxes);

}  // namespace
}  // namespace headrace
