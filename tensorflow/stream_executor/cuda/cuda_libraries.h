// cuBLAS and cuDNN. Each kind of routine has a source file of its own.
#pragma once

#include <mutex>
#include <optional>

#include "tensorflow/stream_executor/cuda/cudnn_layout.h"
#include "tensorflow/stream_executor/cuda/work_queue.h"
#include "tensorflow/stream_executor/gpu/gpu_libraries.h"

namespace headrace::se::cuda {

// Thread-safe, and never destroyed.
class CudaLibraries final : public GpuLibraries {
 public:
  CudaLibraries(GpuStream& stream, WorkQueue& queue);

  absl::Status Gemm(const GemmShape& shape, const GemmBatch& batch, TypedOperands data) override;
  absl::Status Convolve(ConvolutionPass pass, const WindowShape& shape, TypedOperands data,
                        Scratch& scratch) override;
  absl::Status Pool(PoolingPass pass, const WindowShape& shape, TypedOperands data,
                    Scratch& scratch) override;
  absl::Status Normalize(const Normalization& norm, const float* offset, void* y, float* unbiased,
                         Scratch& scratch) override;
  absl::Status NormalizeBackward(const Normalization& norm, const void* dy, void* dx, float* dscale,
                                 float* doffset, Scratch& scratch) override;

 private:
  // What has been prepared for one routine on one shape.
  struct Plan {
    virtual ~Plan() = default;
    bool has_run = false;
  };
  struct ConvolutionChoice;
  struct ConvolutionPlan;
  struct PoolingPlan;
  struct NormalizationPlan;

  // One way to do one pass of a convolution on one shape.
  struct Route {
    std::function<absl::Status(TypedOperands, Scratch&)> run;
    int64_t scratch_bytes;  // At most, as ScratchFor counts them.
  };

  // These need `mutex_`.
  absl::Status StartCublas();
  absl::Status StartCudnn();

  // The plan under `key`, which `prepare` fills in the first time.
  template <typename P, typename Prepare>
  absl::StatusOr<P*> PlanFor(const LaunchArguments& key, Prepare prepare) {
    const auto found = plans_.find(key.bytes());
    if (found != plans_.end()) return static_cast<P*>(found->second.get());
    TF_RETURN_IF_ERROR(StartCudnn());
    auto plan = std::make_unique<P>();
    TF_RETURN_IF_ERROR(prepare(*plan));
    return static_cast<P*>((plans_[key.bytes()] = std::move(plan)).get());
  }

  // A plan's first call is made at once, so that a refusal fails its own node and no more.
  absl::Status Submit(Plan& plan, const LaunchArguments& key, Footprint footprint,
                      std::function<absl::Status(CUstream_st*)> call);

  // Keeps the calls of cuDNN in order, since its handle may own memory on the device.
  Extent UsesCudnn() const { return Writes(cudnn_, 1); }

  absl::Status Multiply(const GemmShape& shape, const GemmBatch& batch, TypedOperands data);

  // `data`, or a copy of it if it is not aligned as cuDNN's kernels may assume.
  absl::StatusOr<const void*> Aligned(const void* data, int64_t bytes, Scratch& scratch);

  absl::Status FindRoutes(ConvolutionPass pass, const WindowShape& shape, ElementType type,
                          std::vector<Route>& routes);
  void PutFastestFirst(std::vector<Route>& routes, TypedOperands data, Scratch& scratch);
  std::optional<Route> ProductRoute(ConvolutionPass pass, const WindowShape& shape,
                                    ElementType type);
  absl::Status AddCudnnRoutes(ConvolutionPass pass, const WindowShape& shape, ElementType type,
                              bool channels_first, std::vector<Route>& routes);
  absl::Status PlanConvolution(ConvolutionPass pass, const WindowShape& shape, ElementType type,
                               bool channels_first, ConvolutionPlan& plan);
  absl::Status RunCudnnRoute(ConvolutionPlan& plan, size_t index, TypedOperands data,
                             Scratch& scratch);
  absl::StatusOr<NormalizationPlan*> PlanNormalization(const Normalization& norm, int routine);
  absl::Status Infer(const Normalization& norm, const void* x, const float* offset,
                     const float* mean, void* y);

  GpuStream& stream_;
  WorkQueue& queue_;
  const bool allows_tf32_;
  const bool times_convolutions_;

  std::mutex mutex_;
  cublasContext* cublas_ = nullptr;
  char* cublas_workspaces_ = nullptr;
  std::array<Plan, 4> product_plans_;  // By type.
  cudnnContext* cudnn_ = nullptr;
  absl::flat_hash_map<std::string, std::unique_ptr<Plan>> plans_;
};

constexpr int64_t ScratchFor(int64_t bytes) { return (bytes + 255) / 256 * 256; }

// The factors alpha and beta, in the type that goes with `type`.
const void* One(ElementType type);
const void* Zero(ElementType type);

}  // namespace headrace::se::cuda
