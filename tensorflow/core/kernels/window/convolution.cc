#include "tensorflow/core/kernels/window/window_kernel.h"

namespace headrace {
namespace {

using se::ConvolutionPass;

// Every form takes (x, filter, dy), with the tensor that it makes left out or given by its sizes.
class ConvolutionKernel final : public WindowKernel {
 public:
  ConvolutionKernel(ConvolutionPass pass, bool is_depthwise)
      : pass_(pass), is_depthwise_(is_depthwise) {}

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(const Shape* made, ctx.OutputShape(0));
    const bool makes_x = pass_ == ConvolutionPass::kInputGradient;
    const bool makes_filter = pass_ == ConvolutionPass::kFilterGradient;
    const Shape& x = makes_x ? *made : ctx.input(0).shape();
    const Shape& filter = makes_filter ? *made : ctx.input(1).shape();
    const Shape& y = pass_ == ConvolutionPass::kForward ? *made : ctx.input(2).shape();
    return Apply(ctx, makes_x ? 2 : 0, makes_filter ? 2 : 1, [&](auto data, se::Scratch& scratch) {
      absl::StatusOr<se::WindowShape> shape = DescribeWindow(window(), x, y, filter.dims());
      if (!shape.ok()) return shape.status();
      shape->groups = shape->input_channels / (is_depthwise_ ? 1 : filter.dim(-2));
      return ctx.device().stream().dnn().Convolve(pass_, *shape, data, scratch);
    });
  }

 private:
  const ConvolutionPass pass_;
  const bool is_depthwise_;
};

auto Convolution(ConvolutionPass pass, bool is_depthwise = false) {
  return [=] { return std::make_unique<ConvolutionKernel>(pass, is_depthwise); };
}
auto Depthwise(ConvolutionPass pass) { return Convolution(pass, /*is_depthwise=*/true); }

REGISTER_KERNEL("Conv2D", kCpu, Convolution(ConvolutionPass::kForward));
REGISTER_KERNEL("Conv2DBackpropInput", kCpu, Convolution(ConvolutionPass::kInputGradient));
REGISTER_KERNEL("Conv2DBackpropFilter", kCpu, Convolution(ConvolutionPass::kFilterGradient));
REGISTER_KERNEL("Conv3D", kCpu, Convolution(ConvolutionPass::kForward));
REGISTER_KERNEL("Conv3DBackpropInputV2", kCpu, Convolution(ConvolutionPass::kInputGradient));
REGISTER_KERNEL("Conv3DBackpropFilterV2", kCpu, Convolution(ConvolutionPass::kFilterGradient));
REGISTER_KERNEL("DepthwiseConv2dNative", kCpu, Depthwise(ConvolutionPass::kForward));
REGISTER_KERNEL("DepthwiseConv2dNativeBackpropInput", kCpu,
                Depthwise(ConvolutionPass::kInputGradient));
REGISTER_KERNEL("DepthwiseConv2dNativeBackpropFilter", kCpu,
                Depthwise(ConvolutionPass::kFilterGradient));

}  // namespace
}  // namespace headrace
