// cuDNN takes the number of windows from y, so only the padding before each axis is given.

#include "tensorflow/stream_executor/cuda/cuda_libraries.h"

namespace headrace::se::cuda {

struct CudaLibraries::PoolingPlan : Plan {
  OwnedTensor xd, yd;
  Owned<PoolingDescriptor, cudnnDestroyPoolingDescriptor> window;
  Plan backward;
};

absl::Status CudaLibraries::Pool(PoolingPass pass, const WindowShape& shape, TypedOperands data,
                                 Scratch& scratch) {
  if (pass == PoolingPass::kMaxSecondGradient) {
    return errors::Unimplemented("cuDNN has no second gradient of pooling");
  }
  const ElementType type = data.type;
  const bool is_max = pass == PoolingPass::kMax || pass == PoolingPass::kMaxGradient;
  const Layout x_layout = Layout::OfInput(shape);
  const Layout y_layout = Layout::OfOutput(shape);
  LaunchArguments key(&cudnnPoolingForward, is_max, type);
  AppendShape(key, shape);
  const auto prepare = [&](PoolingPlan& plan) {
    const bool is_volume = IsVolume(shape);
    TF_ASSIGN_OR_RETURN(plan.xd, Describe(x_layout, type, is_volume));
    TF_ASSIGN_OR_RETURN(plan.yd, Describe(y_layout, type, is_volume));
    std::vector<int> sizes, pads, strides;
    for (int i = is_volume ? 0 : 1; i < 3; ++i) {
      sizes.push_back(static_cast<int>(shape.axes[i].window));
      pads.push_back(static_cast<int>(shape.axes[i].pad));
      strides.push_back(static_cast<int>(shape.axes[i].stride));
    }
    PoolingDescriptor* window = nullptr;
    TF_RETURN_IF_ERROR(cudnnCreatePoolingDescriptor(&window));
    plan.window.reset(window);
    return cudnnSetPoolingNdDescriptor(
        window,
        is_max ? CUDNN_POOLING_MAX_DETERMINISTIC : CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING,
        CUDNN_PROPAGATE_NAN, static_cast<int>(sizes.size()), sizes.data(), pads.data(),
        strides.data());
  };
  const std::lock_guard lock(mutex_);
  TF_ASSIGN_OR_RETURN(PoolingPlan* const plan, PlanFor<PoolingPlan>(key, prepare));
  cudnnContext* const handle = cudnn_;
  const int64_t x_bytes = x_layout.count() * SizeOf(type);
  const int64_t y_bytes = y_layout.count() * SizeOf(type);
  const auto forward = [&](const void* x, void* y) {
    const std::array footprint = {Reads(x, x_bytes), Writes(y, y_bytes), UsesCudnn()};
    return Submit(*plan, LaunchArguments(plan, x, y), footprint, [=](CUstream_st*) {
      return cudnnPoolingForward(handle, plan->window.get(), One(type), plan->xd.get(), x,
                                 Zero(type), plan->yd.get(), y);
    });
  };
  const void* x = data.result;  // The gradient of a mean reads neither x nor y.
  if (pass != PoolingPass::kMeanGradient) {
    TF_ASSIGN_OR_RETURN(x, Aligned(data.a, x_bytes, scratch));
  }
  if (pass == PoolingPass::kMax || pass == PoolingPass::kMean) return forward(x, data.result);

  TF_ASSIGN_OR_RETURN(const void* const dy, Aligned(data.b, y_bytes, scratch));
  const void* y = dy;
  if (is_max) {  // cuDNN finds the maxima by comparing with y, so that must be exact.
    TF_ASSIGN_OR_RETURN(void* maxima, scratch.AllocateBytes(y_bytes));
    TF_RETURN_IF_ERROR(forward(x, maxima));
    y = maxima;
  }
  const LaunchArguments operands(plan, x, y, dy, data.result);
  const std::array footprint = {Reads(x, x_bytes), Reads(y, y_bytes), Reads(dy, y_bytes),
                                Writes(data.result, x_bytes), UsesCudnn()};
  return Submit(plan->backward, operands, footprint, [=](CUstream_st*) {
    return cudnnPoolingBackward(handle, plan->window.get(), One(type), plan->yd.get(), y,
                                plan->yd.get(), dy, plan->xd.get(), x, Zero(type), plan->xd.get(),
                                data.result);
  });
}

}  // namespace headrace::se::cuda
