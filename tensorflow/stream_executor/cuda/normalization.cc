// cuDNN gives the unbiased variance, and wants an inverse deviation back. We keep the biased
// variance between the two passes, as the CPU does, since they may run on different devices.

#include "tensorflow/stream_executor/cuda/cuda_libraries.h"

namespace headrace::se::cuda {
namespace {

enum NormalizationRoutine { kTraining, kInference, kBackward };

// One element has no unbiased variance: cuDNN divides by zero, where the CPU says zero.
constexpr std::string_view kBiasVariance = R"(
extern "C" __global__ void Main(float* unbiased, float* biased, float factor, int channels) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= channels) return;
  if (factor == 0) unbiased[c] = 0;
  biased[c] = unbiased[c] * factor;
})";

constexpr std::string_view kInvertDeviation = R"(
#ifndef __CUDA_ARCH__
#define sqrtf __builtin_sqrtf
#endif
extern "C" __global__ void Main(const float* variance, float* inverse, float epsilon, int channels) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c < channels) inverse[c] = 1 / sqrtf(variance[c] + epsilon);
})";

absl::Status ForEachChannel(GpuStream& stream, std::string_view source, const float* from,
                            float* to, double number, int64_t channels) {
  TF_ASSIGN_OR_RETURN(const GpuFunction* function, stream.Load(source));
  return stream.Launch(
      *function, LaunchShape::Covering(channels),
      LaunchArguments(from, to, static_cast<float>(number), static_cast<int>(channels)),
      kAnyMemory);
}

int64_t PerChannel(const Normalization& norm) { return norm.batch * norm.height * norm.width; }
int64_t BytesOf(const Normalization& norm) {
  return PerChannel(norm) * norm.channels * SizeOf(norm.type);
}

}  // namespace

struct CudaLibraries::NormalizationPlan : Plan {
  OwnedTensor data, vector;
};

absl::StatusOr<CudaLibraries::NormalizationPlan*> CudaLibraries::PlanNormalization(
    const Normalization& norm, int routine) {
  const Sizes sizes = {norm.batch, norm.channels, 1, norm.height, norm.width};
  const LaunchArguments key(&cudnnBatchNormalizationBackward, routine, norm.type, sizes,
                            norm.channels_first);
  return PlanFor<NormalizationPlan>(key, [&](NormalizationPlan& plan) {
    TF_ASSIGN_OR_RETURN(plan.data,
                        Describe(Layout::OfData(sizes, norm.channels_first), norm.type, false));
    TF_ASSIGN_OR_RETURN(plan.vector, Describe(Layout::OfData({1, norm.channels, 1, 1, 1}, true),
                                              ElementType::kFloat, false));
    return absl::OkStatus();
  });
}

absl::Status CudaLibraries::Infer(const Normalization& norm, const void* x, const float* offset,
                                  const float* mean, void* y) {
  TF_ASSIGN_OR_RETURN(NormalizationPlan* const plan, PlanNormalization(norm, kInference));
  const LaunchArguments key(plan, x, y, norm.scale, offset, mean, norm.variance, norm.epsilon);
  return Submit(*plan, key, kAnyMemory, [=, handle = cudnn_](CUstream_st*) {
    return cudnnBatchNormalizationForwardInference(
        handle, CUDNN_BATCHNORM_SPATIAL, One(norm.type), Zero(norm.type), plan->data.get(), x,
        plan->data.get(), y, plan->vector.get(), norm.scale, offset, mean, norm.variance,
        norm.epsilon);
  });
}

absl::Status CudaLibraries::Normalize(const Normalization& norm, const float* offset, void* y,
                                      float* unbiased, Scratch& scratch) {
  const std::lock_guard lock(mutex_);
  TF_ASSIGN_OR_RETURN(const void* const x, Aligned(norm.x, BytesOf(norm), scratch));
  if (!norm.is_training) return Infer(norm, x, offset, norm.mean, y);
  TF_ASSIGN_OR_RETURN(NormalizationPlan* const plan, PlanNormalization(norm, kTraining));
  // The batch's moments come as running ones that keep none of their past. That past is still
  // multiplied by zero, so it must not be NaN.
  for (float* moment : {norm.mean, unbiased}) {
    TF_RETURN_IF_ERROR(stream_.Zero(moment, norm.channels * sizeof(float)));
  }
  TF_ASSIGN_OR_RETURN(float* const saved_mean, scratch.Allocate<float>(norm.channels));
  float* const saved_inverse = norm.variance;
  const LaunchArguments key(plan, x, y, norm.scale, offset, norm.mean, unbiased, norm.epsilon,
                            saved_mean, saved_inverse);
  TF_RETURN_IF_ERROR(Submit(*plan, key, kAnyMemory, [=, handle = cudnn_](CUstream_st*) {
    return cudnnBatchNormalizationForwardTraining(
        handle, CUDNN_BATCHNORM_SPATIAL, One(norm.type), Zero(norm.type), plan->data.get(), x,
        plan->data.get(), y, plan->vector.get(), norm.scale, offset, /*newest share*/ 1, norm.mean,
        unbiased, norm.epsilon, saved_mean, saved_inverse);
  }));
  const auto count = static_cast<double>(PerChannel(norm));
  return ForEachChannel(stream_, kBiasVariance, unbiased, norm.variance, (count - 1) / count,
                        norm.channels);
}

absl::Status CudaLibraries::NormalizeBackward(const Normalization& norm, const void* dy, void* dx,
                                              float* dscale, float* doffset, Scratch& scratch) {
  const std::lock_guard lock(mutex_);
  TF_ASSIGN_OR_RETURN(NormalizationPlan* const plan, PlanNormalization(norm, kBackward));
  TF_ASSIGN_OR_RETURN(const void* const x, Aligned(norm.x, BytesOf(norm), scratch));
  TF_ASSIGN_OR_RETURN(dy, Aligned(dy, BytesOf(norm), scratch));
  TF_ASSIGN_OR_RETURN(float* const inverse, scratch.Allocate<float>(norm.channels));
  TF_RETURN_IF_ERROR(ForEachChannel(stream_, kInvertDeviation, norm.variance, inverse, norm.epsilon,
                                    norm.channels));
  const LaunchArguments key(plan, x, dy, dx, norm.scale, dscale, doffset, norm.epsilon, norm.mean,
                            inverse);
  TF_RETURN_IF_ERROR(Submit(*plan, key, kAnyMemory, [=, handle = cudnn_](CUstream_st*) {
    const void* one = One(norm.type);
    const void* zero = Zero(norm.type);
    TensorDescriptor* data = plan->data.get();
    return cudnnBatchNormalizationBackward(
        handle, CUDNN_BATCHNORM_SPATIAL, one, zero, one, zero, data, x, data, dy, data, dx,
        plan->vector.get(), norm.scale, dscale, doffset, norm.epsilon, norm.mean, inverse);
  }));
  if (norm.is_training) return absl::OkStatus();
  // With fixed moments the two sums are the same, but dx is only dy, scaled.
  float* const zeros = inverse;
  TF_RETURN_IF_ERROR(stream_.Zero(zeros, norm.channels * sizeof(float)));
  return Infer(norm, dy, zeros, zeros, dx);
}

}  // namespace headrace::se::cuda
