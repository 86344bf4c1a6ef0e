// Hue, saturation and contrast.

#include <algorithm>
#include <array>
#include <cmath>

#include "tensorflow/core/kernels/nn/widened.h"

namespace headrace {
namespace {

// A color as its place on the wheel, in [0, 6], its greatest channel, and that less its least.
// The conversions have no branches, so that loops over them vectorise.
template <typename T>
struct WheelColor {
  T hue;
  T value;
  T chroma;

  static T ClampToUnit(T x) { return std::min<T>(std::max<T>(x, 0), 1); }

  static WheelColor FromRgb(T r, T g, T b) {
    const T value = std::max(r, std::max(g, b));
    const T chroma = value - std::min(r, std::min(g, b));
    const T sector = r == value ? 0 : (g == value ? 2 : 4);
    const T lean = r == value ? g - b : (g == value ? b - r : r - g);
    const T hue = sector + lean / (chroma > 0 ? chroma : 1);
    return {hue < 0 ? hue + 6 : hue, value, chroma};
  }

  T saturation() const { return value > 0 ? chroma / value : 0; }

  std::array<T, 3> ToRgb() const {
    return {value - chroma * ClampToUnit(2 - std::abs(hue - 3)),
            value - chroma * ClampToUnit(std::abs(hue - 2) - 1),
            value - chroma * ClampToUnit(std::abs(hue - 4) - 1)};
  }
};

// Sets each output pixel to `map` of the input's three channels, as float or double.
template <typename Map>
absl::Status MapPixels(KernelContext& ctx, Map map) {
  TF_ASSIGN_OR_RETURN(Tensor output, WideOutput(ctx, 0));
  TF_ASSIGN_OR_RETURN(const Tensor input, WideInput(ctx, 0));
  return Dispatch(kWideFloatTypes, input.dtype(), [&](auto zero) {
    using T = decltype(zero);
    ctx.ParallelFor(input.num_elements() / 3, 64, [&](int64_t begin, int64_t end) {
      constexpr int kBlock = 64;  // Pixels are split into planes, a block at a time.
      std::array<std::array<T, kBlock>, 3> planes = {};
      for (; begin < end; begin += kBlock) {
        const int64_t count = std::min<int64_t>(kBlock, end - begin);
        const T* in = input.data<T>() + 3 * begin;
        for (int64_t i = 0; i < count; ++i, in += 3) {
          planes[0][i] = in[0];
          planes[1][i] = in[1];
          planes[2][i] = in[2];
        }
        for (int i = 0; i < kBlock; ++i) {
          const std::array<T, 3> pixel = map(planes[0][i], planes[1][i], planes[2][i]);
          planes[0][i] = pixel[0];
          planes[1][i] = pixel[1];
          planes[2][i] = pixel[2];
        }
        T* out = output.mutable_data<T>() + 3 * begin;
        for (int64_t i = 0; i < count; ++i, out += 3) {
          out[0] = planes[0][i];
          out[1] = planes[1][i];
          out[2] = planes[2][i];
        }
      }
    });
    return SetConvertedOutput(ctx, 0, output);
  });
}

absl::Status RgbToHsv(KernelContext& ctx) {
  return MapPixels(ctx, [](auto r, auto g, auto b) {
    const auto color = WheelColor<decltype(r)>::FromRgb(r, g, b);
    return std::array{color.hue / 6, color.saturation(), color.value};
  });
}
REGISTER_KERNEL("RGBToHSV", kCpu, RgbToHsv);

absl::Status HsvToRgb(KernelContext& ctx) {
  return MapPixels(ctx, [](auto hue, auto saturation, auto value) {
    return WheelColor<decltype(hue)>{6 * hue, value, saturation * value}.ToRgb();
  });
}
REGISTER_KERNEL("HSVToRGB", kCpu, HsvToRgb);

absl::Status AdjustHue(KernelContext& ctx) {
  const double turns = ctx.input(1).scalar<float>();
  return MapPixels(ctx, [sixths = 6 * (turns - std::floor(turns))](auto r, auto g, auto b) {
    const auto shift = static_cast<decltype(r)>(sixths);
    auto color = WheelColor<decltype(r)>::FromRgb(r, g, b);
    color.hue += color.hue + shift < 6 ? shift : shift - 6;
    return color.ToRgb();
  });
}
REGISTER_KERNEL("AdjustHue", kCpu, AdjustHue);

absl::Status AdjustSaturation(KernelContext& ctx) {
  return MapPixels(ctx, [scale = ctx.input(1).scalar<float>()](auto r, auto g, auto b) {
    using Color = WheelColor<decltype(r)>;
    Color color = Color::FromRgb(r, g, b);
    color.chroma = color.value * Color::ClampToUnit(color.saturation() * scale);
    return color.ToRgb();
  });
}
REGISTER_KERNEL("AdjustSaturation", kCpu, AdjustSaturation);

// Works on strips of several pixels, since one pixel is too short to vectorise.
template <typename T>
void ScaleAboutMeans(const T* in, int64_t pixels, int64_t depth, T factor, T* out) {
  const int64_t size = pixels * depth;
  const int64_t strip = depth * std::min<int64_t>(pixels, 16);
  std::vector<double> sums(strip);
  for (int64_t at = 0; at < size; at += strip) {
    const int64_t count = std::min(strip, size - at);
    for (int64_t i = 0; i < count; ++i) sums[i] += in[at + i];
  }
  for (int64_t i = depth; i < strip; ++i) sums[i % depth] += sums[i];
  std::vector<T> means(strip);
  for (int64_t i = 0; i < strip; ++i) means[i] = sums[i % depth] / static_cast<double>(pixels);
  for (int64_t at = 0; at < size; at += strip) {
    const int64_t count = std::min(strip, size - at);
    for (int64_t i = 0; i < count; ++i) out[at + i] = (in[at + i] - means[i]) * factor + means[i];
  }
}

absl::Status AdjustContrast(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor output, WideOutput(ctx, 0, {0}));
  TF_ASSIGN_OR_RETURN(const Tensor input, WideInput(ctx, 0));
  if (input.num_elements() == 0) return SetConvertedOutput(ctx, 0, output);
  const int64_t pixels = input.dim(-3) * input.dim(-2);
  const int64_t size = pixels * input.dim(-1);
  return Dispatch(kWideFloatTypes, input.dtype(), [&](auto zero) {
    using T = decltype(zero);
    ctx.ParallelFor(input.num_elements() / size, 12 * size, [&](int64_t begin, int64_t end) {
      for (int64_t at = begin * size; at < end * size; at += size) {
        ScaleAboutMeans<T>(input.data<T>() + at, pixels, input.dim(-1),
                           ctx.input(1).scalar<float>(), output.mutable_data<T>() + at);
      }
    });
    return SetConvertedOutput(ctx, 0, output);
  });
}
REGISTER_KERNEL("AdjustContrastv2", kCpu, AdjustContrast);

}  // namespace
}  // namespace headrace
