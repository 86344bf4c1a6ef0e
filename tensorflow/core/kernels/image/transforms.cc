// Projective transforms.

#include <cmath>
#include <type_traits>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {
namespace {

template <typename T>
void ProjectRow(const Tensor& images, const float* matrix, bool is_bilinear, int64_t image,
                int64_t row, Tensor& output) {
  using Real = std::conditional_t<sizeof(T) == 8, double, float>;
  const int64_t height = images.dim(1);
  const int64_t width = images.dim(2);
  const int64_t channels = images.dim(3);
  // Null outside the image, and for NaN.
  const auto pixel = [&](double y, double x) -> const T* {
    if (!(y >= 0 && y < static_cast<double>(height) && x >= 0 && x < static_cast<double>(width))) {
      return nullptr;
    }
    return images.data<T>() +
           ((image * height + static_cast<int64_t>(y)) * width + static_cast<int64_t>(x)) *
               channels;
  };
  T* to = output.mutable_data<T>() + (image * output.dim(1) + row) * output.dim(2) * channels;
  for (int64_t column = 0; column < output.dim(2); ++column, to += channels) {
    const auto u = static_cast<float>(column);
    const auto v = static_cast<float>(row);
    const float scale = matrix[6] * u + matrix[7] * v + 1;
    const float x = (matrix[0] * u + matrix[1] * v + matrix[2]) / scale;
    const float y = (matrix[3] * u + matrix[4] * v + matrix[5]) / scale;
    if (!is_bilinear || !std::isfinite(x + y)) {
      const T* const nearest = pixel(std::round(y), std::round(x));
      for (int64_t c = 0; c < channels; ++c) to[c] = nearest != nullptr ? nearest[c] : T{};
      continue;
    }
    const float top = std::floor(y);
    const float left = std::floor(x);
    const T* const corners[] = {pixel(top, left), pixel(top, left + 1), pixel(top + 1, left),
                                pixel(top + 1, left + 1)};
    for (int64_t c = 0; c < channels; ++c) {
      const auto at = [&](int i) { return corners[i] ? static_cast<Real>(corners[i][c]) : 0; };
      const auto across = [&](int i) { return (left + 1 - x) * at(i) + (x - left) * at(i + 1); };
      to[c] = static_cast<T>((top + 1 - y) * across(0) + (y - top) * across(2));
    }
  }
}

absl::Status ImageProjectiveTransform(KernelContext& ctx) {
  constexpr TypeList<uint8_t, int32_t, int64_t, Half, float, double> kTypes;
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  const bool is_bilinear = ctx.attr<std::string>("interpolation") == "BILINEAR";
  const Tensor& transforms = ctx.input(1);
  const int64_t rows = output->dim(1);
  return Dispatch(kTypes, output->dtype(), [&](auto zero) {
    const int64_t cost = 64 * output->shape().Product(2, 4);
    ctx.ParallelFor(output->dim(0) * rows, cost, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const float* matrix = transforms.data<float>() + i / rows % transforms.dim(0) * 8;
        ProjectRow<decltype(zero)>(ctx.input(0), matrix, is_bilinear, i / rows, i % rows, *output);
      }
    });
    return absl::OkStatus();
  });
}
REGISTER_KERNEL("ImageProjectiveTransform", kCpu, ImageProjectiveTransform);
REGISTER_KERNEL("ImageProjectiveTransformV2", kCpu, ImageProjectiveTransform);

}  // namespace
}  // namespace headrace
