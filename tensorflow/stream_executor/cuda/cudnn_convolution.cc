// cuDNN pads both ends of an axis alike, and has a filter's outputs outermost. So the filter is
// always rearranged, and x is when its padding is lopsided.

#include <algorithm>

#include "tensorflow/stream_executor/cuda/cuda_libraries.h"

namespace headrace::se::cuda {

struct CudaLibraries::ConvolutionPlan {
  struct Algorithm {
    int number;
    size_t workspace_size;
    Plan state = {};
  };

  // A tensor as the caller has it, and as cuDNN is to see it.
  struct Operand {
    Layout ours;
    Layout theirs;
    Sizes shift = {};
  };

  absl::Status Estimate(cudnnContext* handle, int room, int* count, AlgorithmEstimate* out) const {
    switch (pass) {
      case ConvolutionPass::kForward:
        return cudnnGetConvolutionForwardAlgorithm_v7(handle, xd.get(), wd.get(), window.get(),
                                                      yd.get(), room, count, out);
      case ConvolutionPass::kInputGradient:
        return cudnnGetConvolutionBackwardDataAlgorithm_v7(handle, wd.get(), yd.get(), window.get(),
                                                           xd.get(), room, count, out);
      default:
        return cudnnGetConvolutionBackwardFilterAlgorithm_v7(
            handle, xd.get(), yd.get(), window.get(), wd.get(), room, count, out);
    }
  }

  absl::Status Measure(cudnnContext* handle, int algorithm, size_t* size) const {
    switch (pass) {
      case ConvolutionPass::kForward:
        return cudnnGetConvolutionForwardWorkspaceSize(handle, xd.get(), wd.get(), window.get(),
                                                       yd.get(), algorithm, size);
      case ConvolutionPass::kInputGradient:
        return cudnnGetConvolutionBackwardDataWorkspaceSize(
            handle, wd.get(), yd.get(), window.get(), xd.get(), algorithm, size);
      default:
        return cudnnGetConvolutionBackwardFilterWorkspaceSize(
            handle, xd.get(), yd.get(), window.get(), wd.get(), algorithm, size);
    }
  }

  absl::Status Run(cudnnContext* handle, const Algorithm& algorithm, TypedOperands data,
                   void* workspace) const {
    const void* one = One(data.type);
    const void* zero = Zero(data.type);
    const int number = algorithm.number;
    const size_t size = algorithm.workspace_size;
    switch (pass) {
      case ConvolutionPass::kForward:
        return cudnnConvolutionForward(handle, one, xd.get(), data.a, wd.get(), data.b,
                                       window.get(), number, workspace, size, zero, yd.get(),
                                       data.result);
      case ConvolutionPass::kInputGradient:
        return cudnnConvolutionBackwardData(handle, one, wd.get(), data.b, yd.get(), data.a,
                                            window.get(), number, workspace, size, zero, xd.get(),
                                            data.result);
      default:
        return cudnnConvolutionBackwardFilter(handle, one, xd.get(), data.a, yd.get(), data.b,
                                              window.get(), number, workspace, size, zero, wd.get(),
                                              data.result);
    }
  }

  // As in TypedOperands.
  const Operand& a() const { return pass == ConvolutionPass::kInputGradient ? y : x; }
  const Operand& b() const { return pass == ConvolutionPass::kFilterGradient ? y : w; }
  const Operand& result() const {
    return pass == ConvolutionPass::kForward ? y : pass == ConvolutionPass::kInputGradient ? x : w;
  }

  ConvolutionPass pass;
  Operand x, w, y;
  OwnedTensor xd, yd;
  Owned<FilterDescriptor, cudnnDestroyFilterDescriptor> wd;
  Owned<ConvolutionDescriptor, cudnnDestroyConvolutionDescriptor> window;
  std::vector<Algorithm> algorithms;  // The best first.
};

absl::Status CudaLibraries::PlanConvolution(ConvolutionPass pass, const WindowShape& shape,
                                            ElementType type, bool channels_first,
                                            ConvolutionPlan& plan) {
  const bool is_volume = IsVolume(shape);
  plan.pass = pass;
  plan.x = {Layout::OfInput(shape)};
  plan.w = {Layout::OfFilter(shape)};
  plan.y = {Layout::OfOutput(shape)};
  Sizes padded = plan.x.ours.sizes;
  std::vector<int> pads, strides, dilations;
  for (int i = is_volume ? 0 : 1; i < 3; ++i) {
    const WindowAxis& axis = shape.axes[i];
    const int64_t reach = (axis.window - 1) * axis.dilation;
    const int64_t last = (axis.output - 1) * axis.stride + reach;  // In the padded input.
    const int64_t after = std::max<int64_t>(last + 1 - axis.pad - axis.input, 0);
    // Padding past the last window does no harm, unless it makes room for another.
    const bool is_even =
        after <= axis.pad && axis.pad <= reach && axis.input + 2 * axis.pad <= last + axis.stride;
    const int64_t common = is_even ? axis.pad : std::min({axis.pad, after, reach});
    plan.x.shift[2 + i] = axis.pad - common;
    if (!is_even) padded[2 + i] += axis.pad + after - 2 * common;
    pads.push_back(static_cast<int>(common));
    strides.push_back(static_cast<int>(axis.stride));
    dilations.push_back(static_cast<int>(axis.dilation));
  }
  plan.x.theirs = Layout::OfData(padded, channels_first);
  plan.w.theirs = Layout::OfData(plan.w.ours.sizes, channels_first);
  plan.y.theirs = Layout::OfData(plan.y.ours.sizes, channels_first);
  TF_ASSIGN_OR_RETURN(plan.xd, Describe(plan.x.theirs, type, is_volume));
  TF_ASSIGN_OR_RETURN(plan.yd, Describe(plan.y.theirs, type, is_volume));
  TF_RETURN_IF_ERROR(Describe(plan.w.theirs, type, is_volume).status());  // For its size.

  FilterDescriptor* filter = nullptr;
  TF_RETURN_IF_ERROR(cudnnCreateFilterDescriptor(&filter));
  plan.wd.reset(filter);
  const int rank = is_volume ? 5 : 4;
  TF_RETURN_IF_ERROR(cudnnSetFilterNdDescriptor(
      filter, CudnnType(type), channels_first ? CUDNN_TENSOR_NCHW : CUDNN_TENSOR_NHWC, rank,
      AxesOf(plan.w.theirs.sizes, is_volume).data()));

  ConvolutionDescriptor* window = nullptr;
  TF_RETURN_IF_ERROR(cudnnCreateConvolutionDescriptor(&window));
  plan.window.reset(window);
  TF_RETURN_IF_ERROR(cudnnSetConvolutionNdDescriptor(
      window, rank - 2, pads.data(), strides.data(), dilations.data(), CUDNN_CROSS_CORRELATION,
      type == ElementType::kDouble ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT));
  TF_RETURN_IF_ERROR(cudnnSetConvolutionGroupCount(window, static_cast<int>(shape.groups)));
  // cuDNN's default would round floats to TF32.
  const int math = SizeOf(type) == 2                              ? CUDNN_TENSOR_OP_MATH
                   : type == ElementType::kFloat && !allows_tf32_ ? CUDNN_FMA_MATH
                                                                  : CUDNN_DEFAULT_MATH;
  TF_RETURN_IF_ERROR(cudnnSetConvolutionMathType(window, math));
  std::vector<int> made(rank);
  TF_RETURN_IF_ERROR(
      cudnnGetConvolutionNdForwardOutputDim(window, plan.xd.get(), filter, rank, made.data()));
  if (made != AxesOf(plan.y.theirs.sizes, is_volume)) {
    return errors::Internal("cuDNN gives the convolution's result another shape");
  }

  return queue_.Now([&](CUstream_st*) {
    static constexpr size_t kMostWorkspace = size_t{2} << 30;
    std::array<AlgorithmEstimate, 32> estimates;
    int count = 0;
    TF_RETURN_IF_ERROR(plan.Estimate(cudnn_, estimates.size(), &count, estimates.data()));
    for (const AlgorithmEstimate& estimate : absl::MakeSpan(estimates.data(), count)) {
      const auto is_same = [&](const auto& known) { return known.number == estimate.algo; };
      size_t size = 0;
      if (estimate.status == 0 &&
          std::none_of(plan.algorithms.begin(), plan.algorithms.end(), is_same) &&
          plan.Measure(cudnn_, estimate.algo, &size).ok()) {
        plan.algorithms.push_back({estimate.algo, size});
      }
    }
    std::stable_partition(plan.algorithms.begin(), plan.algorithms.end(),
                          [](const auto& known) { return known.workspace_size <= kMostWorkspace; });
    return plan.algorithms.empty()
               ? errors::Unimplemented("cuDNN has no algorithm for this convolution")
               : absl::OkStatus();
  });
}

absl::Status CudaLibraries::AddCudnnRoutes(ConvolutionPass pass, const WindowShape& shape,
                                           ElementType type, bool channels_first,
                                           std::vector<Route>& routes) {
  const auto plan = std::make_shared<ConvolutionPlan>();
  TF_RETURN_IF_ERROR(PlanConvolution(pass, shape, type, channels_first, *plan));
  int64_t copies = 0;  // Even an operand that lies as cuDNN wants may have to be aligned.
  for (const ConvolutionPlan::Operand* operand : {&plan->x, &plan->w, &plan->y}) {
    copies += ScratchFor(operand->theirs.count() * SizeOf(type));
  }
  for (size_t i = 0; i < plan->algorithms.size(); ++i) {
    const auto workspace = static_cast<int64_t>(plan->algorithms[i].workspace_size);
    routes.push_back({[this, plan, i](TypedOperands data, Scratch& scratch) {
                        return RunCudnnRoute(*plan, i, data, scratch);
                      },
                      copies + ScratchFor(workspace)});
  }
  return absl::OkStatus();
}

absl::Status CudaLibraries::RunCudnnRoute(ConvolutionPlan& plan, size_t index, TypedOperands data,
                                          Scratch& scratch) {
  using Operand = ConvolutionPlan::Operand;
  const ElementType type = data.type;
  const auto bytes = [&](const Operand& operand) { return operand.theirs.count() * SizeOf(type); };
  const auto bring = [&](const Operand& operand, const void* from) -> absl::StatusOr<const void*> {
    if (operand.ours.Matches(operand.theirs)) return Aligned(from, bytes(operand), scratch);
    TF_ASSIGN_OR_RETURN(void* to, scratch.AllocateBytes(bytes(operand)));
    TF_RETURN_IF_ERROR(
        Rearrange(stream_, type, from, operand.ours, to, operand.theirs, operand.shift));
    return to;
  };
  ConvolutionPlan::Algorithm& algorithm = plan.algorithms[index];
  const auto room = static_cast<int64_t>(algorithm.workspace_size);
  TF_ASSIGN_OR_RETURN(void* const workspace, room > 0 ? scratch.AllocateBytes(room) : nullptr);
  TypedOperands theirs = data;
  TF_ASSIGN_OR_RETURN(theirs.a, bring(plan.a(), data.a));
  TF_ASSIGN_OR_RETURN(theirs.b, bring(plan.b(), data.b));
  const Operand& made = plan.result();
  const bool is_made_in_place = made.ours.Matches(made.theirs);
  if (!is_made_in_place) {
    TF_ASSIGN_OR_RETURN(theirs.result, scratch.AllocateBytes(bytes(made)));
  }
  TF_RETURN_IF_ERROR(
      Submit(algorithm.state, LaunchArguments(&algorithm, theirs, workspace),
             {Reads(theirs.a, bytes(plan.a())), Reads(theirs.b, bytes(plan.b())),
              Writes(theirs.result, bytes(made)), Writes(workspace, room), UsesCudnn()},
             [=, &plan, &algorithm, handle = cudnn_](CUstream_st*) {
               return plan.Run(handle, algorithm, theirs, workspace);
             }));
  if (is_made_in_place) return absl::OkStatus();
  Sizes back;
  std::transform(made.shift.begin(), made.shift.end(), back.begin(), std::negate<>());
  return Rearrange(stream_, type, theirs.result, made.theirs, data.result, made.ours, back);
}

}  // namespace headrace::se::cuda
