// Rounding floats as quantisation would, so that training can adapt to it.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {
namespace {

// Evenly spaced levels, of which zero is one. With no `step`, zero is the only one.
struct Levels {
  static constexpr float kTiniest = std::numeric_limits<float>::min();

  float lowest = 0;
  float highest = 0;
  float step = 0;

  float Nearest(float x) const {
    const float clamped = std::max(std::min(x, highest), lowest);
    const float steps = (clamped - lowest) / std::max(std::abs(step), kTiniest) + 0.5F;
    // A floor that the compiler can vectorise for any processor: the sum has no fraction.
    const float whole = (steps + 0x1p23F) - 0x1p23F;
    return (whole - static_cast<float>(static_cast<int>(whole > steps))) * step + lowest;
  }
};

Levels LevelsBetween(const KernelContext& ctx, float min, float max) {
  if (min == 0 && max == 0) return {};
  const float first = ctx.attr<bool>("narrow_range") ? 1 : 0;
  const auto last = static_cast<float>((1 << ctx.attr<int64_t>("num_bits")) - 1);
  const float step = (max - min) / (last - first);
  const float zero = std::round(std::clamp(first - min / step, first, last));
  return {(first - zero) * step, (last - zero) * step, step};
}

// One for each channel, or for all. The limits are inputs from `first` on, or else attributes.
absl::StatusOr<std::vector<Levels>> ReadLevels(const KernelContext& ctx, int first) {
  if (ctx.num_inputs() == first) {
    const float min = ctx.attr<float>("min");
    const float max = ctx.attr<float>("max");
    if (min < max) return std::vector{LevelsBetween(ctx, min, max)};
    return errors::InvalidArgument("min has to be smaller than max, was: ", min, " >= ", max);
  }
  std::vector<Levels> levels(ctx.input(first).num_elements());
  for (size_t i = 0; i < levels.size(); ++i) {
    levels[i] = LevelsBetween(ctx, ctx.input(first).data<float>()[i],
                              ctx.input(first + 1).data<float>()[i]);
  }
  return levels;
}

absl::Status FakeQuant(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const std::vector<Levels> levels, ReadLevels(ctx, 1));
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  const auto channels = static_cast<int64_t>(levels.size());
  if (channels == 0) return absl::OkStatus();
  const float* x = ctx.input(0).data<float>();
  float* y = output->mutable_data<float>();
  ctx.ParallelFor(output->num_elements() / channels, 32 * channels,
                  [&](int64_t begin, int64_t end) {
                    if (channels == 1) {
                      std::transform(x + begin, x + end, y + begin,
                                     [all = levels[0]](float v) { return all.Nearest(v); });
                      return;
                    }
                    for (int64_t row = begin * channels; row < end * channels; row += channels) {
                      for (int64_t c = 0; c < channels; ++c)
                        y[row + c] = levels[c].Nearest(x[row + c]);
                    }
                  });
  return absl::OkStatus();
}
REGISTER_KERNEL("FakeQuantWithMinMaxArgs", kCpu, FakeQuant);
REGISTER_KERNEL("FakeQuantWithMinMaxVars", kCpu, FakeQuant);
REGISTER_KERNEL("FakeQuantWithMinMaxVarsPerChannel", kCpu, FakeQuant);

absl::Status FakeQuantGradient(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const std::vector<Levels> levels, ReadLevels(ctx, 2));
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  const float* gradient = ctx.input(0).data<float>();
  const float* x = ctx.input(1).data<float>();
  std::vector<std::array<double, 2>> clipped(levels.size());  // To the min, and to the max.
  for (int64_t i = 0; i < output->num_elements();) {
    for (size_t c = 0; c < levels.size(); ++c, ++i) {
      const bool is_low = x[i] < levels[c].lowest;
      const bool passes = levels[c].step == 0 || !(is_low || x[i] > levels[c].highest);
      output->mutable_data<float>()[i] = passes ? gradient[i] : 0;
      if (!passes) clipped[c][is_low ? 0 : 1] += gradient[i];
    }
  }
  for (int i = 1; i < ctx.num_outputs(); ++i) {
    TF_ASSIGN_OR_RETURN(Tensor* const limit, ctx.AllocateOutput(i));
    for (size_t c = 0; c < levels.size(); ++c) {
      limit->mutable_data<float>()[c] = static_cast<float>(clipped[c][i - 1]);
    }
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("FakeQuantWithMinMaxArgsGradient", kCpu, FakeQuantGradient);
REGISTER_KERNEL("FakeQuantWithMinMaxVarsGradient", kCpu, FakeQuantGradient);
REGISTER_KERNEL("FakeQuantWithMinMaxVarsPerChannelGradient", kCpu, FakeQuantGradient);

}  // namespace
}  // namespace headrace
