// What cuDNN's documentation says that its routines compute.

#include <algorithm>
#include <cmath>
#include <utility>

#include "tensorflow/stream_executor/simulator/cudnn.h"

namespace headrace::se::cuda::simulator {
namespace {

using Values = std::vector<double>;

bool AreAligned(std::initializer_list<const void*> pointers) {
  return std::all_of(pointers.begin(), pointers.end(),
                     [](const void* data) { return reinterpret_cast<uintptr_t>(data) % 16 == 0; });
}

// ---- Convolution ----

// In the order in which they are recommended. Only the last two work.
enum Algorithm { kUnavailable, kFailsWhenRun, kNeedsWorkspace, kNeedsNone, kNumAlgorithms };

size_t WorkspaceOf(int algorithm) {
  return algorithm == kNeedsWorkspace ? Setting("WORKSPACE_KB", 4) << 10 : 0;
}

int Recommend(int room, int* count, AlgorithmEstimate* estimates) {
  *count = std::min<int>(room, kNumAlgorithms);
  for (int i = 0; i < *count; ++i) estimates[i] = {i, i == kUnavailable ? kNotSupported : 0};
  return 0;
}

int Measure(int algorithm, size_t* bytes) {
  *bytes = WorkspaceOf(algorithm);
  return algorithm == kUnavailable ? kNotSupported : 0;
}

enum Made { kX, kW, kY };

int Convolve(cudnnContext* handle, Made made, const std::array<Array, 3>& arrays,
             const std::array<const void*, 3>& data, const ConvolutionDescriptor& convolution,
             int algorithm, void* workspace, size_t workspace_size, const void* alpha,
             const void* beta) {
  if (algorithm < kNeedsWorkspace) return kNotSupported;
  if (Setting(arrays[kW].strides[4] == 1 ? "REFUSES_NCHW" : "REFUSES_NHWC", 0) != 0)
    return kNotSupported;
  if (!IsPlainResult(arrays[kX].format, alpha, beta) || workspace_size < WorkspaceOf(algorithm) ||
      !AreAligned({data[kX], data[kW], data[kY], workspace})) {
    return kBadParameter;
  }
  Count("convolutions");
  if (arrays[kX].format == Format::kFloat && convolution.math != CUDNN_FMA_MATH) Count("tf32");
  const auto run = [=] {
    if (workspace_size > 0) std::memset(workspace, 0xff, workspace_size);
    std::array<Values, 3> v;
    for (const Made i : {kX, kW, kY}) {
      v[i] = i == made ? Values(arrays[i].count()) : arrays[i].Load(data[i]);
    }
    const Array& w = arrays[kW];
    const int64_t inputs = w.channels();
    const int64_t outputs = w.sizes[0];
    convolution.ForEachTap(
        arrays[kX], arrays[kY], {w.sizes[2], w.sizes[3], w.sizes[4]},
        [&](int64_t out, int64_t in, int64_t tap) {
          for (int64_t o = 0; o < outputs; ++o) {
            double* xs =
                &v[kX][(in * convolution.groups + o * convolution.groups / outputs) * inputs];
            double* ws = &v[kW][(o * w.pixels() + tap) * inputs];
            double& y = v[kY][out * outputs + o];
            double sum = 0;
            for (int64_t i = 0; made == kY && i < inputs; ++i) sum += xs[i] * ws[i];
            for (int64_t i = 0; made == kX && i < inputs; ++i) xs[i] += y * ws[i];
            for (int64_t i = 0; made == kW && i < inputs; ++i) ws[i] += y * xs[i];
            y += sum;
          }
        });
    arrays[made].Store(v[made], const_cast<void*>(data[made]));
  };
  return Enqueue(handle->stream, {run});
}

// ---- Pooling ----

// For a mean: by pixel of y, how many of x it covers.
Values Coverage(const PoolingDescriptor& pooling, const Array& x, const Array& y) {
  Values counts(y.count() / y.channels());
  pooling.ForEachTap(x, y, pooling.window, [&](int64_t out, int64_t, int64_t) { ++counts[out]; });
  return counts;
}

// ---- Batch normalization ----

// By channel: the mean of term(i, channel) over the elements i.
Values MeanByChannel(const Array& x, const std::function<double(int64_t, int64_t)>& term) {
  Values means(x.channels());
  for (int64_t i = 0; i < x.count(); ++i) means[i % x.channels()] += term(i, i % x.channels());
  for (double& mean : means) mean /= static_cast<double>(x.sizes[0] * x.pixels());
  return means;
}

void Normalize(Values& values, const Values& mean, const Values& variance, double epsilon,
               const Values& scale, const Values& offset) {
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t c = i % mean.size();
    values[i] = (values[i] - mean[c]) / std::sqrt(variance[c] + epsilon) * scale[c] + offset[c];
  }
}

bool FitsChannels(int mode, const Array& x, const Array& vector) {
  return mode == CUDNN_BATCHNORM_SPATIAL && vector.sizes == Five{1, x.channels(), 1, 1, 1} &&
         vector.format == Format::kFloat;
}

}  // namespace

extern "C" {

int cudnnGetConvolutionForwardAlgorithm_v7(cudnnContext*, TensorDescriptor*, FilterDescriptor*,
                                           ConvolutionDescriptor*, TensorDescriptor*, int room,
                                           int* count, AlgorithmEstimate* estimates) {
  Count("algorithm_searches");
  return Recommend(room, count, estimates);
}
int cudnnGetConvolutionBackwardDataAlgorithm_v7(cudnnContext*, FilterDescriptor*, TensorDescriptor*,
                                                ConvolutionDescriptor*, TensorDescriptor*, int room,
                                                int* count, AlgorithmEstimate* estimates) {
  return Recommend(room, count, estimates);
}
int cudnnGetConvolutionBackwardFilterAlgorithm_v7(cudnnContext*, TensorDescriptor*,
                                                  TensorDescriptor*, ConvolutionDescriptor*,
                                                  FilterDescriptor*, int room, int* count,
                                                  AlgorithmEstimate* estimates) {
  return Recommend(room, count, estimates);
}

int cudnnGetConvolutionForwardWorkspaceSize(cudnnContext*, TensorDescriptor*, FilterDescriptor*,
                                            ConvolutionDescriptor*, TensorDescriptor*,
                                            int algorithm, size_t* bytes) {
  return Measure(algorithm, bytes);
}
int cudnnGetConvolutionBackwardDataWorkspaceSize(cudnnContext*, FilterDescriptor*,
                                                 TensorDescriptor*, ConvolutionDescriptor*,
                                                 TensorDescriptor*, int algorithm, size_t* bytes) {
  return Measure(algorithm, bytes);
}
int cudnnGetConvolutionBackwardFilterWorkspaceSize(cudnnContext*, TensorDescriptor*,
                                                   TensorDescriptor*, ConvolutionDescriptor*,
                                                   FilterDescriptor*, int algorithm,
                                                   size_t* bytes) {
  return Measure(algorithm, bytes);
}

int cudnnConvolutionForward(cudnnContext* handle, const void* alpha, TensorDescriptor* xd,
                            const void* x, FilterDescriptor* wd, const void* w,
                            ConvolutionDescriptor* convolution, int algorithm, void* workspace,
                            size_t size, const void* beta, TensorDescriptor* yd, void* y) {
  return Convolve(handle, kY, {*xd, *wd, *yd}, {x, w, y}, *convolution, algorithm, workspace, size,
                  alpha, beta);
}
int cudnnConvolutionBackwardData(cudnnContext* handle, const void* alpha, FilterDescriptor* wd,
                                 const void* w, TensorDescriptor* yd, const void* y,
                                 ConvolutionDescriptor* convolution, int algorithm, void* workspace,
                                 size_t size, const void* beta, TensorDescriptor* xd, void* x) {
  return Convolve(handle, kX, {*xd, *wd, *yd}, {x, w, y}, *convolution, algorithm, workspace, size,
                  alpha, beta);
}
int cudnnConvolutionBackwardFilter(cudnnContext* handle, const void* alpha, TensorDescriptor* xd,
                                   const void* x, TensorDescriptor* yd, const void* y,
                                   ConvolutionDescriptor* convolution, int algorithm,
                                   void* workspace, size_t size, const void* beta,
                                   FilterDescriptor* wd, void* w) {
  return Convolve(handle, kW, {*xd, *wd, *yd}, {x, w, y}, *convolution, algorithm, workspace, size,
                  alpha, beta);
}

int cudnnPoolingForward(cudnnContext* handle, PoolingDescriptor* descriptor, const void* alpha,
                        TensorDescriptor* x_descriptor, const void* x, const void* beta,
                        TensorDescriptor* y_descriptor, void* y) {
  if (!IsPlainResult(x_descriptor->format, alpha, beta) || !AreAligned({x, y})) {
    return kBadParameter;
  }
  const auto run = [=, pooling = *descriptor, xd = *x_descriptor, yd = *y_descriptor] {
    const Values xs = xd.Load(x);
    const Values counts = Coverage(pooling, xd, yd);
    Values ys(yd.count(), pooling.is_max ? -INFINITY : 0);
    pooling.ForEachTap(xd, yd, pooling.window, [&](int64_t out, int64_t in, int64_t) {
      for (int64_t c = 0; c < xd.channels(); ++c) {
        const double value = xs[in * xd.channels() + c];
        double& result = ys[out * xd.channels() + c];
        if (!pooling.is_max) result += value / counts[out];
        if (pooling.is_max && (value > result || std::isnan(value))) result = value;
      }
    });
    yd.Store(ys, y);
  };
  return Enqueue(handle->stream, {run});
}

int cudnnPoolingBackward(cudnnContext* handle, PoolingDescriptor* descriptor, const void* alpha,
                         TensorDescriptor* y_descriptor, const void* y, TensorDescriptor*,
                         const void* dy, TensorDescriptor* x_descriptor, const void* x,
                         const void* beta, TensorDescriptor*, void* dx) {
  if (!IsPlainResult(x_descriptor->format, alpha, beta) || !AreAligned({x, y, dx, dy})) {
    return kBadParameter;
  }
  const auto run = [=, pooling = *descriptor, xd = *x_descriptor, yd = *y_descriptor] {
    const Values xs = xd.Load(x);
    const Values ys = yd.Load(y);
    const Values counts = Coverage(pooling, xd, yd);
    Values dys = yd.Load(dy);
    Values dxs(xs.size());
    pooling.ForEachTap(xd, yd, pooling.window, [&](int64_t out, int64_t in, int64_t) {
      for (int64_t c = 0; c < xd.channels(); ++c) {
        const int64_t i = in * xd.channels() + c;
        const int64_t o = out * xd.channels() + c;
        if (!pooling.is_max) {
          dxs[i] += dys[o] / counts[out];
        } else if (xs[i] == ys[o] || std::isnan(xs[i])) {
          dxs[i] += std::exchange(dys[o], 0);
        }
      }
    });
    xd.Store(dxs, dx);
  };
  return Enqueue(handle->stream, {run});
}

int cudnnBatchNormalizationForwardInference(cudnnContext* handle, int mode, const void* alpha,
                                            const void* beta, TensorDescriptor* x_descriptor,
                                            const void* x, TensorDescriptor*, void* y,
                                            TensorDescriptor* vector, const void* scale,
                                            const void* offset, const void* mean,
                                            const void* variance, double epsilon) {
  if (!FitsChannels(mode, *x_descriptor, *vector) || !AreAligned({x, y}) ||
      !IsPlainResult(x_descriptor->format, alpha, beta)) {
    return kBadParameter;
  }
  const auto run = [=, xd = *x_descriptor, vd = *vector] {
    Values values = xd.Load(x);
    Normalize(values, vd.Load(mean), vd.Load(variance), epsilon, vd.Load(scale), vd.Load(offset));
    xd.Store(values, y);
  };
  return Enqueue(handle->stream, {run});
}

int cudnnBatchNormalizationForwardTraining(cudnnContext* handle, int mode, const void* alpha,
                                           const void* beta, TensorDescriptor* x_descriptor,
                                           const void* x, TensorDescriptor*, void* y,
                                           TensorDescriptor* vector, const void* scale,
                                           const void* offset, double share, void* running_mean,
                                           void* running_variance, double epsilon, void* saved_mean,
                                           void* saved_inverse) {
  if (!FitsChannels(mode, *x_descriptor, *vector) || !AreAligned({x, y}) ||
      !IsPlainResult(x_descriptor->format, alpha, beta)) {
    return kBadParameter;
  }
  const auto run = [=, xd = *x_descriptor, vd = *vector] {
    Values values = xd.Load(x);
    const Values mean = MeanByChannel(xd, [&](int64_t i, int64_t) { return values[i]; });
    const Values variance =
        MeanByChannel(xd, [&](int64_t i, int64_t c) { return std::pow(values[i] - mean[c], 2); });
    Normalize(values, mean, variance, epsilon, vd.Load(scale), vd.Load(offset));
    xd.Store(values, y);
    const auto count = static_cast<double>(xd.sizes[0] * xd.pixels());
    const auto blend = [&](void* running, int64_t c, double value) {
      Write(vd.format, running, c, Read(vd.format, running, c) * (1 - share) + value * share);
    };
    for (int64_t c = 0; c < xd.channels(); ++c) {
      blend(running_mean, c, mean[c]);
      blend(running_variance, c, variance[c] * count / (count - 1));
      Write(vd.format, saved_mean, c, mean[c]);
      Write(vd.format, saved_inverse, c, 1 / std::sqrt(variance[c] + epsilon));
    }
  };
  return Enqueue(handle->stream, {run});
}

int cudnnBatchNormalizationBackward(cudnnContext* handle, int mode, const void* alpha,
                                    const void* beta, const void* vector_alpha,
                                    const void* vector_beta, TensorDescriptor* x_descriptor,
                                    const void* x, TensorDescriptor*, const void* dy,
                                    TensorDescriptor*, void* dx, TensorDescriptor* vector,
                                    const void* scale, void* dscale, void* doffset, double,
                                    const void* saved_mean, const void* saved_inverse) {
  if (!FitsChannels(mode, *x_descriptor, *vector) || !AreAligned({x, dx, dy}) ||
      !IsPlainResult(x_descriptor->format, alpha, beta) ||
      !IsPlainResult(x_descriptor->format, vector_alpha, vector_beta)) {
    return kBadParameter;
  }
  const auto run = [=, xd = *x_descriptor, vd = *vector] {
    const Values mean = vd.Load(saved_mean);
    const Values inverse = vd.Load(saved_inverse);
    const Values gain = vd.Load(scale);
    const Values xs = xd.Load(x);
    Values ds = xd.Load(dy);
    const auto normal = [&](int64_t i, int64_t c) { return (xs[i] - mean[c]) * inverse[c]; };
    const Values level = MeanByChannel(xd, [&](int64_t i, int64_t) { return ds[i]; });
    const Values slope =
        MeanByChannel(xd, [&](int64_t i, int64_t c) { return ds[i] * normal(i, c); });
    for (int64_t i = 0; i < xd.count(); ++i) {
      const int64_t c = i % xd.channels();
      ds[i] = (ds[i] - level[c] - normal(i, c) * slope[c]) * gain[c] * inverse[c];
    }
    xd.Store(ds, dx);
    const auto count = static_cast<double>(xd.sizes[0] * xd.pixels());
    for (int64_t c = 0; c < xd.channels(); ++c) {
      Write(vd.format, dscale, c, slope[c] * count);
      Write(vd.format, doffset, c, level[c] * count);
    }
  };
  return Enqueue(handle->stream, {run});
}

}  // extern "C"
}  // namespace headrace::se::cuda::simulator
