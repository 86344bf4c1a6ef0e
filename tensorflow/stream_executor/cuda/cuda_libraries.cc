#include "tensorflow/stream_executor/cuda/cuda_libraries.h"

#include <cstdlib>

namespace headrace::se::cuda {

CudaLibraries::CudaLibraries(GpuStream& stream, WorkQueue& queue)
    : stream_(stream),
      queue_(queue),
      allows_tf32_(absl::NullSafeStringView(std::getenv("HEADRACE_TF32")) == "1"),
      times_convolutions_(absl::NullSafeStringView(std::getenv("TF_CUDNN_USE_AUTOTUNE")) != "0") {}

absl::Status CudaLibraries::StartCudnn() {
  if (cudnn_ != nullptr) return absl::OkStatus();
  return queue_.Now([&](CUstream_st* stream) {
    cudnnContext* handle = nullptr;
    TF_RETURN_IF_ERROR(cudnnCreate(&handle));
    TF_RETURN_IF_ERROR(cudnnSetStream(handle, stream));
    cudnn_ = handle;
    return absl::OkStatus();
  });
}

absl::Status CudaLibraries::Submit(Plan& plan, const LaunchArguments& key, Footprint footprint,
                                   std::function<absl::Status(CUstream_st*)> call) {
  if (plan.has_run) return queue_.Defer(key, footprint, std::move(call));
  TF_RETURN_IF_ERROR(queue_.Now(call));
  plan.has_run = true;
  return absl::OkStatus();
}

absl::StatusOr<const void*> CudaLibraries::Aligned(const void* data, int64_t bytes,
                                                   Scratch& scratch) {
  if (Address(data) % 16 == 0) return data;
  TF_ASSIGN_OR_RETURN(void* copy, scratch.AllocateBytes(bytes));
  TF_RETURN_IF_ERROR(stream_.Copy(CopyKind::kDeviceToDevice, copy, data, bytes));
  return copy;
}

const void* One(ElementType type) {
  static constexpr float kFloat = 1;
  static constexpr double kDouble = 1;
  return type == ElementType::kDouble ? static_cast<const void*>(&kDouble) : &kFloat;
}

const void* Zero(ElementType) {
  static constexpr double kEither = 0;
  return &kEither;
}

}  // namespace headrace::se::cuda
