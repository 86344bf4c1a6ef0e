// Fused batch normalization. Each direction is two passes: sums per channel, then an affine map.

#include <algorithm>
#include <cmath>

#include "tensorflow/core/kernels/nn/nn_loops.h"
#include "tensorflow/core/kernels/nn/widened.h"
#include "tensorflow/core/ops/nn/narrow_norm.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace {
namespace {

// A batch of images, as `outer` slices of `channels` planes of `inner` elements.
struct Planes {
  Planes(const Shape& shape, bool channels_first)
      : outer(shape.Product(0, channels_first ? 1 : 3)),
        channels(shape.dim(channels_first ? 1 : 3)),
        inner(channels_first ? shape.Product(2, 4) : 1) {}

  double per_channel() const { return static_cast<double>(outer * inner); }

  int64_t outer;
  int64_t channels;
  int64_t inner;
};

// In double, so that a variance can be taken from them without first subtracting the mean.
struct ChannelSums {
  explicit ChannelSums(int64_t channels) : a(channels), ab(channels) {}

  std::vector<double> a;
  std::vector<double> ab;
};

ChannelSums SumByChannel(const KernelContext& ctx, const Planes& planes, const float* a,
                         const float* b) {
  const NnLoops& loops = GetNnLoops();
  const int64_t channels = planes.channels;
  const int64_t cost = planes.outer * planes.inner * 2 * sizeof(float);
  ChannelSums sums(channels);
  if (cost == 0 || channels == 0) return sums;
  if (planes.inner > 1) {
    ctx.ParallelFor(channels, cost, [&](int64_t begin, int64_t end) {
      for (int64_t i = 0; i < planes.outer; ++i) {
        for (int64_t c = begin; c < end; ++c) {
          const int64_t at = (i * channels + c) * planes.inner;
          loops.floats.add_sums(a + at, b + at, planes.inner, &sums.a[c], &sums.ab[c]);
        }
      }
    });
    return sums;
  }
  const int64_t rows = std::max<int64_t>(256, (planes.outer + 15) / 16);
  std::vector<ChannelSums> bands((planes.outer + rows - 1) / rows, ChannelSums(0));
  ctx.ParallelFor(bands.size(), cost * channels / bands.size(), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      ChannelSums& band = bands[i] = ChannelSums(channels);  // Apart from other threads' sums.
      const int64_t at = i * rows * channels;
      loops.matrix.add_column_sums(a + at, b + at, std::min(rows, planes.outer - i * rows),
                                   channels, band.a.data(), band.ab.data());
    }
  });
  for (const ChannelSums& band : bands) {
    for (int64_t c = 0; c < channels; ++c) {
      sums.a[c] += band.a[c];
      sums.ab[c] += band.ab[c];
    }
  }
  return sums;
}

void MapByChannel(const KernelContext& ctx, const Planes& planes, const AffineMap& map,
                  const float* x, const float* y, Tensor& output) {
  if (output.num_elements() == 0) return;
  const MatrixLoops& loops = GetNnLoops().matrix;
  float* out = output.mutable_data<float>();
  const int64_t n = planes.inner == 1 ? planes.channels : planes.inner;
  const auto y_at = [&](int64_t row) { return y == nullptr ? y : y + row * n; };
  ctx.ParallelFor(
      output.num_elements() / n, n * 3 * sizeof(float), [&](int64_t begin, int64_t end) {
        if (planes.inner == 1) {
          return loops.map_columns(map, x + begin * n, y_at(begin), end - begin, n,
                                   out + begin * n);
        }
        for (int64_t row = begin; row < end; ++row) {
          loops.map_row(map, row % planes.channels, x + row * n, y_at(row), n, out + row * n);
        }
      });
}

// Allocates the outputs at [1, 5), which are all vectors of float.
absl::StatusOr<std::array<float*, 4>> AllocateVectors(KernelContext& ctx) {
  std::array<float*, 4> vectors;
  for (int i = 0; i < vectors.size(); ++i) {
    TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(i + 1));
    vectors[i] = output->mutable_data<float>();
    std::fill_n(vectors[i], output->num_elements(), 0);
  }
  return vectors;
}

// The arithmetic for `NormalizesInRowOrder`. Each step rounds to float32, as TensorFlow's does.
void NormalizeInRowOrder(const KernelContext& ctx, const Planes& planes, const float* x, float* y,
                         float* mean, float* variance) {
  const int64_t channels = planes.channels;
  const int64_t size = planes.outer * channels;
  const float share = 1 / static_cast<float>(planes.outer);
  const float epsilon = ctx.attr<float>("epsilon");
  for (int64_t c = 0; c < channels; ++c) {
    float sum = 0;
    for (int64_t i = c; i < size; i += channels) sum += x[i];
    const float average = sum * share;
    float squares = 0;
    for (int64_t i = c; i < size; i += channels) squares += (x[i] - average) * (x[i] - average);
    mean[c] = average;
    variance[c] = squares * share;
    const float factor = 1 / std::sqrt(variance[c] + epsilon) * ctx.input(1).data<float>()[c];
    const float offset = ctx.input(2).data<float>()[c];
    for (int64_t i = c; i < size; i += channels) y[i] = (x[i] - average) * factor + offset;
  }
}

absl::Status BatchNorm(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor y, WideOutput(ctx, 0, {0}));
  TF_ASSIGN_OR_RETURN(const Tensor x, WideInput(ctx, 0));
  TF_ASSIGN_OR_RETURN(const auto vectors, AllocateVectors(ctx));
  const auto [reported_mean, reported_variance, mean, variance] = vectors;
  const Planes planes(x.shape(), IsChannelsFirst(ctx.node()));
  const bool is_training = ctx.attr<bool>("is_training");
  bool in_row_order = NormalizesInRowOrder(ctx.node(), x.shape());
  const double count = planes.per_channel();
  const double bessel = is_training && count > 1 ? count / (count - 1) : 1;
  if (is_training) {
    const ChannelSums sums = SumByChannel(ctx, planes, x.data<float>(), x.data<float>());
    for (int64_t c = 0; c < planes.channels; ++c) {
      const double average = sums.a[c] / count;
      mean[c] = static_cast<float>(average);
      variance[c] = static_cast<float>(std::max(sums.ab[c] / count - average * average, 0.0));
      // A mean that dwarfs the deviation would make float32's rounding a real error.
      if (average * average > 64 * variance[c]) in_row_order = false;
    }
    if (in_row_order) {
      NormalizeInRowOrder(ctx, planes, x.data<float>(), y.mutable_data<float>(), mean, variance);
    }
  } else {
    std::copy_n(ctx.input(3).data<float>(), planes.channels, mean);
    std::copy_n(ctx.input(4).data<float>(), planes.channels, variance);
  }

  const float epsilon = ctx.attr<float>("epsilon");
  std::vector<float> factor(planes.channels);
  for (int64_t c = 0; c < planes.channels; ++c) {
    reported_mean[c] = mean[c];
    reported_variance[c] = static_cast<float>(variance[c] * bessel);
    factor[c] = ctx.input(1).data<float>()[c] / std::sqrt(variance[c] + epsilon);
  }
  const AffineMap map = {mean, factor.data(), nullptr, ctx.input(2).data<float>()};
  if (!in_row_order) MapByChannel(ctx, planes, map, x.data<float>(), nullptr, y);
  if (ctx.num_outputs() == 6) ctx.SetOutput(5, Tensor::Scalar(0.0F));  // Scratch, for cuDNN.
  return SetConvertedOutput(ctx, 0, y);
}
REGISTER_KERNEL("FusedBatchNorm", kCpu, BatchNorm);
REGISTER_KERNEL("FusedBatchNormV2", kCpu, BatchNorm);
REGISTER_KERNEL("FusedBatchNormV3", kCpu, BatchNorm);

absl::Status BatchNormGrad(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor x_grad, WideOutput(ctx, 0, {0, 1}));
  TF_ASSIGN_OR_RETURN(const Tensor y_grad, WideInput(ctx, 0));
  TF_ASSIGN_OR_RETURN(const Tensor x, WideInput(ctx, 1));
  TF_ASSIGN_OR_RETURN(const auto vectors, AllocateVectors(ctx));
  float* scale_grad = vectors[0];
  float* offset_grad = vectors[1];
  const float* scale = ctx.input(2).data<float>();
  const float* mean = ctx.input(3).data<float>();
  const float* variance = ctx.input(4).data<float>();
  const Planes planes(x.shape(), IsChannelsFirst(ctx.node()));
  const double epsilon = ctx.attr<float>("epsilon");
  // How much each element moves the moments.
  const double share = ctx.attr<bool>("is_training") ? 1 / planes.per_channel() : 0;

  const ChannelSums sums = SumByChannel(ctx, planes, y_grad.data<float>(), x.data<float>());
  std::vector<float> x_factor(planes.channels);
  std::vector<float> y_factor(planes.channels);
  std::vector<float> offset(planes.channels);
  // An empty batch has no moments, and its gradients stay zero.
  for (int64_t c = 0; c < planes.channels && x.num_elements() > 0; ++c) {
    const double inverse = 1 / std::sqrt(variance[c] + epsilon);
    const double along_x = (sums.ab[c] - mean[c] * sums.a[c]) * inverse;
    const double gain = scale[c] * inverse;
    scale_grad[c] = static_cast<float>(along_x);
    offset_grad[c] = static_cast<float>(sums.a[c]);
    x_factor[c] = static_cast<float>(-gain * share * along_x * inverse);
    y_factor[c] = static_cast<float>(gain);
    offset[c] = static_cast<float>(-gain * share * sums.a[c]);
  }
  const AffineMap map = {mean, x_factor.data(), y_factor.data(), offset.data()};
  MapByChannel(ctx, planes, map, x.data<float>(), y_grad.data<float>(), x_grad);
  return SetConvertedOutput(ctx, 0, x_grad);
}
REGISTER_KERNEL("FusedBatchNormGrad", kCpu, BatchNormGrad);
REGISTER_KERNEL("FusedBatchNormGradV2", kCpu, BatchNormGrad);
REGISTER_KERNEL("FusedBatchNormGradV3", kCpu, BatchNormGrad);

}  // namespace
}  // namespace headrace
