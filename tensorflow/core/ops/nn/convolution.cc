// Convolutions. Filters are [spatial..., input channels, output channels] in either data format.

#include "tensorflow/core/ops/nn/rules.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace::nn_rules {
namespace {

// Gives the number of output channels, from those of the input and the filter's last two sizes.
using ChannelRule = absl::StatusOr<int64_t> (*)(int64_t input, int64_t filter_in,
                                                int64_t filter_out);

absl::StatusOr<int64_t> GroupedChannels(int64_t input, int64_t filter_in, int64_t filter_out) {
  if (input == kUnknownDim || filter_in == kUnknownDim || input == filter_in) return filter_out;
  if (input == 0 || filter_in == 0 || input % filter_in != 0) {
    return errors::InvalidArgument("Depth of input (", input,
                                   ") is not a multiple of input depth of filter (", filter_in,
                                   ")");
  }
  const int64_t groups = input / filter_in;
  if (filter_out != kUnknownDim && filter_out % groups != 0) {
    return errors::InvalidArgument("Depth of output (", filter_out,
                                   ") is not a multiple of the number of groups (", groups, ")");
  }
  return filter_out;
}

absl::StatusOr<int64_t> DepthwiseChannels(int64_t input, int64_t filter_in, int64_t multiplier) {
  const absl::StatusOr<int64_t> channels = MergeDims(input, filter_in);
  if (!channels.ok()) {
    return errors::Append(channels.status(), ": input and filter must have the same depth");
  }
  return MultiplyDims(*channels, multiplier);
}

absl::StatusOr<PartialShape> Convolved(const Window& window, const PartialShape& input,
                                       const PartialShape& filter, ChannelRule channel_rule) {
  TF_ASSIGN_OR_RETURN(const int64_t channels, channel_rule(input.dim(window.channel_axis()),
                                                           filter.dim(-2), filter.dim(-1)));
  return window.OutputShape(input, filter.dims(), channels);
}

template <ChannelRule kChannels>
absl::Status ConvolutionShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const Window window, Window::FromNode(c.node()));
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRank(0, window.tensor_rank()));
  TF_ASSIGN_OR_RETURN(const PartialShape filter, c.InputWithRank(1, window.tensor_rank()));
  TF_ASSIGN_OR_RETURN(const PartialShape output, Convolved(window, input, filter, kChannels));
  c.SetOutput(0, output);
  return absl::OkStatus();
}

// The inputs are the convolution's two operands, the one at `wanted` given by its sizes alone, and
// the gradient of its output.
absl::Status BackpropShape(ShapeContext& c, int wanted, ChannelRule channel_rule) {
  TF_ASSIGN_OR_RETURN(const Window window, Window::FromNode(c.node()));
  std::array<PartialShape, 2> operands;
  TF_ASSIGN_OR_RETURN(operands[wanted], SizesWithRank(c, wanted, window.tensor_rank()));
  TF_ASSIGN_OR_RETURN(operands[1 - wanted], c.InputWithRank(1 - wanted, window.tensor_rank()));
  TF_ASSIGN_OR_RETURN(const PartialShape output,
                      Convolved(window, operands[0], operands[1], channel_rule));
  c.SetOutput(0, operands[wanted]);
  return ExpectShape(c, 2, output);
}

template <ChannelRule kChannels>
void Forward(OpBuilder& op) {
  op.Input("input: T").Input("filter: T").Output("output: T");
  op.SetShapeFn(ConvolutionShape<kChannels>);
}

// Follows the declaration of `input_sizes`, whose type varies.
template <ChannelRule kChannels>
void BackpropInput(OpBuilder& op) {
  op.Input("filter: T").Input("out_backprop: T").Output("output: T");
  op.SetShapeFn([](ShapeContext& c) { return BackpropShape(c, 0, kChannels); });
  op.Doc("The gradient of a convolution with respect to its input: a transposed convolution.");
}

template <ChannelRule kChannels>
void BackpropFilter(OpBuilder& op) {
  op.Input("input: T").Input("filter_sizes: int32").Input("out_backprop: T").Output("output: T");
  op.SetShapeFn([](ShapeContext& c) { return BackpropShape(c, 1, kChannels); });
  op.Doc("The gradient of a convolution with respect to its filter.");
}

void Conv2DAttrs(OpBuilder& op) {
  op.With(FloatT)
      .Attr("strides: list(int)")
      .Attr("use_cudnn_on_gpu: bool = true")
      .Attr("padding: {'SAME', 'VALID', 'EXPLICIT'}")
      .Attr("explicit_paddings: list(int) = []")
      .With(ImageFormat)
      .Attr("dilations: list(int) = [1, 1, 1, 1]");
}
REGISTER_OP("Conv2D")
    .With(Forward<GroupedChannels>)
    .With(Conv2DAttrs)
    .Doc(R"(Correlates each image with a bank of filters.
filter: `[height, width, in_channels, out_channels]`. An input with a multiple of `in_channels` is
  cut into groups, each of which makes its share of the output channels.
use_cudnn_on_gpu: Ignored: a GPU always uses cuDNN.)");
REGISTER_OP("Conv2DBackpropInput")
    .Input("input_sizes: int32")
    .With(BackpropInput<GroupedChannels>)
    .With(Conv2DAttrs)
    .Doc(R"(The gradient of Conv2D with respect to its input: a transposed convolution.
use_cudnn_on_gpu: Ignored: a GPU always uses cuDNN.)");
REGISTER_OP("Conv2DBackpropFilter")
    .With(BackpropFilter<GroupedChannels>)
    .With(Conv2DAttrs)
    .Doc(R"(The gradient of Conv2D with respect to its filter.
use_cudnn_on_gpu: Ignored: a GPU always uses cuDNN.)");

void DepthwiseAttrs(OpBuilder& op) {
  op.With(FloatT)
      .Attr("strides: list(int)")
      .With(SameOrValid)
      .With(ImageFormat)
      .Attr("dilations: list(int) = [1, 1, 1, 1]");
}
REGISTER_OP("DepthwiseConv2dNative")
    .With(Forward<DepthwiseChannels>)
    .With(DepthwiseAttrs)
    .Doc(R"(Correlates each channel with filters of its own.
filter: `[height, width, channels, multiplier]`; `[..., c, m]` makes channel `c * multiplier + m`.)");
REGISTER_OP("DepthwiseConv2dNativeBackpropInput")
    .Input("input_sizes: int32")
    .With(BackpropInput<DepthwiseChannels>)
    .With(DepthwiseAttrs);
REGISTER_OP("DepthwiseConv2dNativeBackpropFilter")
    .With(BackpropFilter<DepthwiseChannels>)
    .With(DepthwiseAttrs);

void Conv3DAttrs(OpBuilder& op) {
  op.With(FloatT)
      .Attr("strides: list(int) >= 5")
      .With(SameOrValid)
      .With(VolumeFormat)
      .Attr("dilations: list(int) = [1, 1, 1, 1, 1]");
}
REGISTER_OP("Conv3D")
    .With(Forward<GroupedChannels>)
    .With(Conv3DAttrs)
    .Doc("Like Conv2D, for volumes.");
REGISTER_OP("Conv3DBackpropInputV2")
    .Input("input_sizes: Tshape")
    .With(BackpropInput<GroupedChannels>)
    .With(Conv3DAttrs)
    .Attr("Tshape: {int32, int64} = int32");
REGISTER_OP("Conv3DBackpropFilterV2").With(BackpropFilter<GroupedChannels>).With(Conv3DAttrs);

}  // namespace
}  // namespace headrace::nn_rules
