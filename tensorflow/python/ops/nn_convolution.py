"""Convolutions, plain and transposed, in one to three dimensions.

A filter is `[spatial..., in_channels, out_channels]` and is not flipped. `strides` and `dilations`
are one number, one per spatial axis, or one per axis. `padding` is "SAME", which gives
`ceil(size / stride)` outputs, or "VALID", which pads nothing; in two dimensions it may also be a
(before, after) pair per axis.
"""

from typing import Any

from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import gen_nn_ops, nn_windows
from tensorflow.python.ops.nn_windows import Layout, Sizes
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

depthwise_conv2d_native = tf_export("nn.depthwise_conv2d_native")(
  gen_nn_ops.depthwise_conv2d_native
)
depthwise_conv2d_native_backprop_input = tf_export(
  "nn.depthwise_conv2d_native_backprop_input", "nn.depthwise_conv2d_backprop_input"
)(gen_nn_ops.depthwise_conv2d_native_backprop_input)
depthwise_conv2d_native_backprop_filter = tf_export(
  "nn.depthwise_conv2d_native_backprop_filter", "nn.depthwise_conv2d_backprop_filter"
)(gen_nn_ops.depthwise_conv2d_native_backprop_filter)
conv3d_backprop_filter_v2 = tf_export("nn.conv3d_backprop_filter", "nn.conv3d_backprop_filter_v2")(
  gen_nn_ops.conv3d_backprop_filter_v2
)


def _attrs(layout: Layout, strides: Sizes, padding: Any, dilations: Sizes) -> dict[str, Any]:
  padding, explicit_paddings = nn_windows.split_padding(padding)
  if explicit_paddings and layout.spatial_rank != 2:
    raise ValueError("Explicit padding is supported only in two dimensions")
  return {
    "strides": layout.per_axis(strides, "strides"),
    "padding": padding,
    "data_format": layout.op_format,
    "dilations": layout.per_axis(dilations, "dilations"),
    **({"explicit_paddings": explicit_paddings} if explicit_paddings else {}),
  }


def _convolve(layout: Layout, x: TensorLike, filters: TensorLike, **attrs: Any) -> Tensor:
  op: Any = gen_nn_ops.conv3d if layout.spatial_rank == 3 else gen_nn_ops.conv2d
  return layout.apply(lambda lifted: op(lifted, layout.lift_filter(filters), **attrs), x)


def _transpose(
  layout: Layout, x: TensorLike, filters: TensorLike, shape: TensorLike, **attrs: Any
) -> Tensor:
  is_3d = layout.spatial_rank == 3
  op: Any = gen_nn_ops.conv3d_backprop_input_v2 if is_3d else gen_nn_ops.conv2d_backprop_input
  shape, filters = layout.lift_shape(shape), layout.lift_filter(filters)
  return layout.apply(lambda lifted: op(shape, filters, lifted, **attrs), x)


@tf_export("nn.conv1d")
def conv1d(
  value: TensorLike = None,
  filters: TensorLike = None,
  stride: Sizes = None,
  padding: str | None = None,
  use_cudnn_on_gpu: bool | None = None,
  data_format: str | None = None,
  name: str | None = None,
  input: TensorLike = None,
  dilations: Sizes = None,
) -> Tensor:
  """Convolves a batch of sequences with `[width, in_channels, out_channels]` filters."""
  value = deprecated_argument_lookup("input", input, "value", value)
  layout = Layout.parse(1, data_format)
  attrs = _attrs(layout, stride, padding, dilations)
  with ops.name_scope(name, "conv1d", [value, filters]) as scope:
    return _convolve(layout, value, filters, use_cudnn_on_gpu=use_cudnn_on_gpu, name=scope, **attrs)


@tf_export("nn.conv2d")
def conv2d(
  input: TensorLike,
  filter: TensorLike = None,
  strides: Sizes = None,
  padding: Any = None,
  use_cudnn_on_gpu: bool = True,
  data_format: str | None = "NHWC",
  dilations: Sizes = (1, 1, 1, 1),
  name: str | None = None,
  filters: TensorLike = None,
) -> Tensor:
  """Convolves a batch of images with `[height, width, in_channels, out_channels]` filters.

  Args:
    input: The images. If they have a multiple of `in_channels`, each group of that many makes its
      own share of the output channels.
    filter: The filters.
    strides: One number, one for each of height and width, or one per axis.
    padding: "SAME", "VALID", or a (before, after) pair per axis.
    use_cudnn_on_gpu: Recorded in the graph; it does not change the result.
    data_format: "NHWC" or "NCHW".
    dilations: The spacing of the filter's taps, given like `strides`.
    name: The op's name.
    filters: Another name for `filter`.
  """
  filter = deprecated_argument_lookup("filters", filters, "filter", filter)
  attrs = _attrs(Layout.parse(2, data_format), strides, padding, dilations)
  return gen_nn_ops.conv2d(input, filter, use_cudnn_on_gpu=use_cudnn_on_gpu, name=name, **attrs)


@tf_export("nn.conv3d")
def conv3d(
  input: TensorLike,
  filter: TensorLike = None,
  strides: Sizes = None,
  padding: str | None = None,
  data_format: str | None = "NDHWC",
  dilations: Sizes = (1, 1, 1, 1, 1),
  name: str | None = None,
  filters: TensorLike = None,
) -> Tensor:
  """Like `conv2d`, for a batch of volumes."""
  filter = deprecated_argument_lookup("filters", filters, "filter", filter)
  attrs = _attrs(Layout.parse(3, data_format), strides, padding, dilations)
  return gen_nn_ops.conv3d(input, filter, name=name, **attrs)


@tf_export("nn.convolution")
def convolution(
  input: TensorLike,
  filter: TensorLike,
  padding: Any,
  strides: Sizes = None,
  dilation_rate: Sizes = None,
  name: str | None = None,
  data_format: str | None = None,
  filters: TensorLike = None,
  dilations: Sizes = None,
) -> Tensor:
  """`conv1d`, `conv2d` or `conv3d`, by the rank of the arguments."""
  filter = deprecated_argument_lookup("filters", filters, "filter", filter)
  dilations = deprecated_argument_lookup("dilations", dilations, "dilation_rate", dilation_rate)
  with ops.name_scope(name, "convolution", [input, filter]) as scope:
    input = ops.convert_to_tensor(input, name="input")
    filter = ops.convert_to_tensor(filter, input.dtype.base_dtype, name="filter")
    layout = Layout.parse(nn_windows.spatial_rank(input, filter), data_format)
    padding = padding.upper() if isinstance(padding, str) else padding
    attrs = _attrs(layout, strides, padding, dilations)
    return _convolve(layout, input, filter, name=scope, **attrs)


class Convolution:
  """`convolution` with its options fixed, as the layers that programs write themselves keep it."""

  def __init__(
    self,
    input_shape: Any,
    filter_shape: Any,
    padding: Any,
    strides: Sizes = None,
    dilation_rate: Sizes = None,
    name: str | None = None,
    data_format: str | None = None,
  ) -> None:
    self.input_shape = TensorShape(input_shape)
    self.filter_shape = TensorShape(filter_shape)
    self.input_shape.assert_same_rank(self.filter_shape)
    self._options = padding, strides, dilation_rate, name, data_format

  def __call__(self, inp: TensorLike, filter: TensorLike) -> Tensor:
    return convolution(inp, filter, *self._options)


@tf_export("nn.atrous_conv2d")
def atrous_conv2d(
  value: TensorLike, filters: TensorLike, rate: Sizes, padding: str, name: str | None = None
) -> Tensor:
  """`conv2d` with a stride of one, and the filter's taps `rate` apart."""
  return convolution(value, filters, padding, dilation_rate=rate, name=name)


@tf_export("nn.depthwise_conv2d")
def depthwise_conv2d(
  input: TensorLike,
  filter: TensorLike,
  strides: Sizes,
  padding: str,
  rate: Sizes = None,
  name: str | None = None,
  data_format: str | None = None,
  dilations: Sizes = None,
) -> Tensor:
  """Convolves each channel alone. `filter` is `[height, width, channels, multiplier]`."""
  rate = deprecated_argument_lookup("dilations", dilations, "rate", rate)
  if tensor_util.is_tensor(rate):
    rate = tensor_util.constant_value(rate)
    if rate is None:
      raise ValueError("rate must be a constant")
  attrs = _attrs(Layout.parse(2, data_format), strides, padding, rate)
  return depthwise_conv2d_native(input, filter, name=name or "depthwise", **attrs)


@tf_export("nn.separable_conv2d")
def separable_conv2d(
  input: TensorLike,
  depthwise_filter: TensorLike,
  pointwise_filter: TensorLike,
  strides: Sizes,
  padding: str,
  rate: Sizes = None,
  name: str | None = None,
  data_format: str | None = None,
  dilations: Sizes = None,
) -> Tensor:
  """`depthwise_conv2d`, and then `conv2d` with the 1 x 1 `pointwise_filter`."""
  arguments = [input, depthwise_filter, pointwise_filter]
  with ops.name_scope(name, "separable_conv2d", arguments) as scope:
    spread = depthwise_conv2d(
      input, depthwise_filter, strides, padding, rate, None, data_format, dilations
    )
    pointwise_filter = ops.convert_to_tensor(pointwise_filter, spread.dtype, "pointwise_filter")
    pointwise_filter.shape.assert_is_compatible_with([1, 1, None, None])
    return conv2d(spread, pointwise_filter, 1, "VALID", data_format=data_format, name=scope)


@tf_export("nn.conv2d_backprop_input")
def conv2d_backprop_input(
  input_sizes: TensorLike,
  filter: TensorLike = None,
  out_backprop: TensorLike = None,
  strides: Sizes = None,
  padding: Any = None,
  use_cudnn_on_gpu: bool = True,
  data_format: str = "NHWC",
  dilations: Sizes = (1, 1, 1, 1),
  name: str | None = None,
  filters: TensorLike = None,
) -> Tensor:
  """Returns the gradient of `conv2d` with respect to its input."""
  filter = deprecated_argument_lookup("filters", filters, "filter", filter)
  attrs = _attrs(Layout.parse(2, data_format), strides, padding, dilations)
  return gen_nn_ops.conv2d_backprop_input(
    input_sizes, filter, out_backprop, use_cudnn_on_gpu=use_cudnn_on_gpu, name=name, **attrs
  )


@tf_export("nn.conv2d_backprop_filter")
def conv2d_backprop_filter(
  input: TensorLike,
  filter_sizes: TensorLike,
  out_backprop: TensorLike,
  strides: Sizes,
  padding: Any,
  use_cudnn_on_gpu: bool = True,
  data_format: str = "NHWC",
  dilations: Sizes = (1, 1, 1, 1),
  name: str | None = None,
) -> Tensor:
  """Returns the gradient of `conv2d` with respect to its filter."""
  attrs = _attrs(Layout.parse(2, data_format), strides, padding, dilations)
  return gen_nn_ops.conv2d_backprop_filter(
    input, filter_sizes, out_backprop, use_cudnn_on_gpu=use_cudnn_on_gpu, name=name, **attrs
  )


@tf_export("nn.conv1d_transpose")
def conv1d_transpose(
  input: TensorLike,
  filters: TensorLike,
  output_shape: TensorLike,
  strides: Sizes,
  padding: str = "SAME",
  data_format: str | None = "NWC",
  dilations: Sizes = None,
  name: str | None = None,
) -> Tensor:
  """Like `conv2d_transpose`, for a batch of sequences."""
  layout = Layout.parse(1, data_format)
  attrs = _attrs(layout, strides, padding, dilations)
  with ops.name_scope(name, "conv1d_transpose", [input, filters, output_shape]) as scope:
    return _transpose(layout, input, filters, output_shape, name=scope, **attrs)


@tf_export("nn.conv2d_transpose")
def conv2d_transpose(
  value: TensorLike = None,
  filter: TensorLike = None,
  output_shape: TensorLike = None,
  strides: Sizes = None,
  padding: Any = "SAME",
  data_format: str | None = "NHWC",
  name: str | None = None,
  input: TensorLike = None,
  filters: TensorLike = None,
  dilations: Sizes = None,
) -> Tensor:
  """The transpose of the `conv2d` that maps `output_shape` to the shape of `value`.

  `filter` is that convolution's: `[height, width, output channels, channels of value]`.
  """
  value = deprecated_argument_lookup("input", input, "value", value)
  filter = deprecated_argument_lookup("filters", filters, "filter", filter)
  layout = Layout.parse(2, data_format)
  attrs = _attrs(layout, strides, padding, dilations)
  return _transpose(layout, value, filter, output_shape, name=name or "conv2d_transpose", **attrs)


@tf_export("nn.conv3d_transpose")
def conv3d_transpose(
  value: TensorLike,
  filter: TensorLike = None,
  output_shape: TensorLike = None,
  strides: Sizes = None,
  padding: str = "SAME",
  data_format: str | None = "NDHWC",
  name: str | None = None,
  input: TensorLike = None,
  filters: TensorLike = None,
  dilations: Sizes = None,
) -> Tensor:
  """Like `conv2d_transpose`, for a batch of volumes."""
  value = deprecated_argument_lookup("input", input, "value", value)
  filter = deprecated_argument_lookup("filters", filters, "filter", filter)
  layout = Layout.parse(3, data_format)
  attrs = _attrs(layout, strides, padding, dilations)
  return _transpose(layout, value, filter, output_shape, name=name or "conv3d_transpose", **attrs)


@tf_export("nn.conv_transpose")
def conv_transpose(
  input: TensorLike,
  filters: TensorLike,
  output_shape: TensorLike,
  strides: Sizes,
  padding: Any = "SAME",
  data_format: str | None = None,
  dilations: Sizes = None,
  name: str | None = None,
) -> Tensor:
  """`conv1d_transpose`, `conv2d_transpose` or `conv3d_transpose`, by the rank of the arguments."""
  with ops.name_scope(name, "conv_transpose", [input, filters, output_shape]) as scope:
    input = ops.convert_to_tensor(input, name="input")
    filters = ops.convert_to_tensor(filters, input.dtype.base_dtype, name="filter")
    layout = Layout.parse(nn_windows.spatial_rank(input, filters), data_format)
    attrs = _attrs(layout, strides, padding, dilations)
    return _transpose(layout, input, filters, output_shape, name=scope, **attrs)


@tf_export("nn.atrous_conv2d_transpose")
def atrous_conv2d_transpose(
  value: TensorLike,
  filters: TensorLike,
  output_shape: TensorLike,
  rate: Sizes,
  padding: str,
  name: str | None = None,
) -> Tensor:
  """The transpose of `atrous_conv2d`."""
  name = name or "atrous_conv2d_transpose"
  return conv2d_transpose(value, filters, output_shape, 1, padding, name=name, dilations=rate)
