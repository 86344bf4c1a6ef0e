"""Convolution layers: plain, transposed, separable and depthwise."""

from typing import Any

from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.engine.base_layer import InputSpec, Layer
from tensorflow.python.keras.layers.resizing import *  # noqa: F403  Programs import these from here.
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.keras.utils.generic_utils import arguments_of
from tensorflow.python.ops import array_ops, nn_convolution, nn_ops, nn_windows
from tensorflow.python.util.tf_export import tf_export


class Conv(Layer):
  """Returns `activation(convolution(inputs, kernel) + bias)`. Subclasses set `rank`.

  Args:
    filters: The number of output channels.
    kernel_size: The window: one size per spatial axis, or one for all. So are `strides` and
      `dilation_rate`.
    padding: "valid" or "same"; for sequences also "causal", where no output sees later inputs.
    data_format: "channels_last" or "channels_first".
  """

  rank: int

  def __init__(
    self,
    filters: Any,
    kernel_size: Any,
    strides: Any = 1,
    padding: Any = "valid",
    data_format: str | None = None,
    dilation_rate: Any = 1,
    activation: Any = None,
    use_bias: bool = True,
    kernel_initializer: Any = "glorot_uniform",
    bias_initializer: Any = "zeros",
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**kwargs)
    if data_format is None and self.rank == 1:  # Keras's default is for images.
      data_format = "channels_last"
    self._configure(
      filters=None if filters is None else int(filters),
      kernel_size=conv_utils.normalize_tuple(kernel_size, self.rank, "kernel_size"),
      strides=conv_utils.normalize_tuple(strides, self.rank, "strides"),
      padding=conv_utils.normalize_padding(padding),
      data_format=conv_utils.normalize_data_format(data_format),
      dilation_rate=conv_utils.normalize_tuple(dilation_rate, self.rank, "dilation_rate"),
      activation=activation,
      use_bias=use_bias,
      kernel_initializer=kernel_initializer,
      bias_initializer=bias_initializer,
      kernel_regularizer=kernel_regularizer,
      bias_regularizer=bias_regularizer,
      activity_regularizer=activity_regularizer,
      kernel_constraint=kernel_constraint,
      bias_constraint=bias_constraint,
    )
    if self.padding == "causal" and self.rank != 1:
      raise ValueError("Causal padding is only supported for `Conv1D` and `SeparableConv1D`.")
    self.input_spec = InputSpec(ndim=self.rank + 2)

  def _omit_from_config(self, *keys: str) -> None:
    self._config_keys = tuple(key for key in self._config_keys if key not in keys)

  @property
  def _channel_axis(self) -> int:
    return 1 if self.data_format == "channels_first" else -1

  @property
  def _op_format(self) -> str:
    return conv_utils.convert_data_format(self.data_format, self.rank + 2)

  @property
  def _op_padding(self) -> Any:
    if not isinstance(self.padding, str):
      return self.padding
    return "SAME" if self.padding == "same" else "VALID"

  def _add_kernels(self, channels: int) -> None:
    self.kernel = self._add_configured_weight("kernel", (*self.kernel_size, channels, self.filters))

  def _output_channels(self, channels: Any) -> Any:
    return self.filters

  def _output_length(self, length: Any, i: int) -> Any:
    padding = self.padding
    if length is not None and not isinstance(padding, str):
      length += sum(padding[conv_utils.spatial_axes(self.data_format, self.rank)[i]])
      padding = "valid"
    return conv_utils.conv_output_length(
      length, self.kernel_size[i], padding, self.strides[i], self.dilation_rate[i]
    )

  def _convolve(self, inputs: Tensor) -> Tensor:
    convolve: Any = [nn_ops.conv1d, nn_ops.conv2d, nn_ops.conv3d][self.rank - 1]
    options = {"data_format": self._op_format, "dilations": self.dilation_rate}
    return convolve(inputs, self.kernel, self.strides, self._op_padding, **options)

  def build(self, input_shape: Any) -> None:
    channels = tensor_shape.as_shape(input_shape)[self._channel_axis].value
    if channels is None:
      raise ValueError(
        f"The channel dimension of the inputs should be defined. Found `None`. Layer: {self.name}"
      )
    if max(self.strides) > 1 and max(self.dilation_rate) > 1:
      raise ValueError(
        f"strides > 1 not supported in conjunction with dilation_rate > 1. Layer: {self.name}"
      )
    self.input_spec = InputSpec(ndim=self.rank + 2, axes={self._channel_axis: channels})
    self._add_kernels(channels)
    bias_shape = [self._output_channels(channels)]
    self.bias = self._add_configured_weight("bias", bias_shape) if self.use_bias else None
    self.built = True

  def call(self, inputs: Any) -> Tensor:
    inputs = ops.convert_to_tensor(inputs)
    if self.padding == "causal":
      reach = self.dilation_rate[0] * (self.kernel_size[0] - 1)
      amounts = conv_utils.arrange(self.data_format, (0, 0), [(reach, 0)], (0, 0))
      inputs = array_ops.pad(inputs, amounts)
    outputs = self._convolve(inputs)
    if self.use_bias:
      outputs = nn_ops.bias_add(outputs, self.bias, self._op_format)
    return outputs if self.activation is None else self.activation(outputs)

  def _output_sizes(self, sizes: list[Any]) -> list[Any]:
    axes = conv_utils.spatial_axes(self.data_format, self.rank)
    spatial = [self._output_length(sizes[axis], i) for i, axis in enumerate(axes)]
    channels = self._output_channels(sizes[self._channel_axis])
    return conv_utils.arrange(self.data_format, sizes[0], spatial, channels)

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    sizes = tensor_shape.as_shape(input_shape).with_rank(self.rank + 2).as_list()
    return tensor_shape.TensorShape(self._output_sizes(sizes))


@tf_export("keras.layers.Conv1D", "keras.layers.Convolution1D")
class Conv1D(Conv):
  """Convolves sequences. See `Conv` for the arguments."""

  rank = 1


@tf_export("keras.layers.Conv2D", "keras.layers.Convolution2D")
class Conv2D(Conv):
  """Convolves images. See `Conv` for the arguments."""

  rank = 2


@tf_export("keras.layers.Conv3D", "keras.layers.Convolution3D")
class Conv3D(Conv):
  """Convolves volumes. See `Conv` for the arguments."""

  rank = 3


class _Transposed(Conv):
  """The transpose of a convolution. `output_padding` picks among sizes that map to the input."""

  def __init__(self, output_padding: Any, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    if output_padding is not None:
      output_padding = conv_utils.normalize_tuple(output_padding, self.rank, "output_padding")
      if any(extra >= stride for extra, stride in zip(output_padding, self.strides)):
        raise ValueError(
          f"Stride {self.strides} must be greater than output padding {output_padding}"
        )
    self._configure(output_padding=output_padding)

  def _add_kernels(self, channels: int) -> None:
    self.kernel = self._add_configured_weight("kernel", (*self.kernel_size, self.filters, channels))

  def _output_length(self, length: Any, i: int) -> Any:
    extra = None if self.output_padding is None else self.output_padding[i]
    return conv_utils.deconv_output_length(
      length, self.kernel_size[i], self.padding, extra, self.strides[i], self.dilation_rate[i]
    )

  def _convolve(self, inputs: Tensor) -> Tensor:
    sizes = inputs.shape.as_list()
    if None in sizes:
      actual = array_ops.shape(inputs)
      sizes = [actual[axis] if size is None else size for axis, size in enumerate(sizes)]
    transpose: Any = nn_ops.conv2d_transpose if self.rank == 2 else nn_ops.conv3d_transpose
    shape = array_ops.stack(self._output_sizes(sizes))
    options = {"data_format": self._op_format, "dilations": self.dilation_rate}
    outputs = transpose(inputs, self.kernel, shape, self.strides, self._op_padding, **options)
    outputs.set_shape(self.compute_output_shape(inputs.shape))
    return outputs


@tf_export("keras.layers.Conv2DTranspose", "keras.layers.Convolution2DTranspose")
class Conv2DTranspose(_Transposed, Conv2D):
  """The transpose of `Conv2D`, which enlarges images by `strides`."""

  def __init__(
    self,
    filters: Any,
    kernel_size: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    output_padding: Any = None,
    data_format: str | None = None,
    dilation_rate: Any = (1, 1),
    activation: Any = None,
    use_bias: bool = True,
    kernel_initializer: Any = "glorot_uniform",
    bias_initializer: Any = "zeros",
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))


@tf_export("keras.layers.Conv3DTranspose", "keras.layers.Convolution3DTranspose")
class Conv3DTranspose(_Transposed, Conv3D):
  """The transpose of `Conv3D`, which enlarges volumes by `strides`."""

  def __init__(
    self,
    filters: Any,
    kernel_size: Any,
    strides: Any = (1, 1, 1),
    padding: str = "valid",
    output_padding: Any = None,
    data_format: str | None = None,
    activation: Any = None,
    use_bias: bool = True,
    kernel_initializer: Any = "glorot_uniform",
    bias_initializer: Any = "zeros",
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))
    if max(self.dilation_rate) == 1:
      self._omit_from_config("dilation_rate")


class _Depthwise(Conv):
  """Convolves each channel alone, into `depth_multiplier` channels."""

  def __init__(self, **kwargs: Any) -> None:
    own = {key: kwargs.pop(key) for key in list(kwargs) if key.startswith(("depth", "pointwise"))}
    super().__init__(**kwargs)
    self._configure(**own)

  def _add_kernels(self, channels: int) -> None:
    shape = (*self.kernel_size, channels, self.depth_multiplier)
    self.depthwise_kernel = self._add_configured_weight("depthwise", shape, "depthwise_kernel")


class SeparableConv(_Depthwise):
  """A depthwise convolution, and then a 1 x 1 convolution into `filters` channels."""

  def __init__(
    self,
    filters: Any,
    kernel_size: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: str | None = None,
    dilation_rate: Any = 1,
    depth_multiplier: int = 1,
    activation: Any = None,
    use_bias: bool = True,
    depthwise_initializer: Any = "glorot_uniform",
    pointwise_initializer: Any = "glorot_uniform",
    bias_initializer: Any = "zeros",
    depthwise_regularizer: Any = None,
    pointwise_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    depthwise_constraint: Any = None,
    pointwise_constraint: Any = None,
    bias_constraint: Any = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))

  def _add_kernels(self, channels: int) -> None:
    super()._add_kernels(channels)
    shape = (*[1] * self.rank, channels * self.depth_multiplier, self.filters)
    self.pointwise_kernel = self._add_configured_weight("pointwise", shape, "pointwise_kernel")

  def _convolve(self, inputs: Tensor) -> Tensor:
    layout = nn_windows.Layout.parse(self.rank, self._op_format)
    kernels = layout.lift_filter(self.depthwise_kernel), layout.lift_filter(self.pointwise_kernel)
    # The depthwise op wants equal strides; along an axis of size one, any stride does the same.
    strides = self.strides * 2 if self.rank == 1 else self.strides
    rate = (1, *self.dilation_rate)[-2:]
    return layout.apply(
      lambda images: nn_convolution.separable_conv2d(
        images, *kernels, strides, self._op_padding, rate, data_format=layout.op_format
      ),
      inputs,
    )


@tf_export("keras.layers.SeparableConv1D", "keras.layers.SeparableConvolution1D")
class SeparableConv1D(SeparableConv):
  """A depthwise and then a pointwise convolution of sequences."""

  rank = 1


@tf_export("keras.layers.SeparableConv2D", "keras.layers.SeparableConvolution2D")
class SeparableConv2D(SeparableConv):
  """A depthwise and then a pointwise convolution of images."""

  rank = 2


@tf_export("keras.layers.DepthwiseConv2D")
class DepthwiseConv2D(_Depthwise, Conv2D):
  """Convolves each channel of images alone, into `depth_multiplier` channels."""

  def __init__(
    self,
    kernel_size: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    depth_multiplier: int = 1,
    data_format: str | None = None,
    activation: Any = None,
    use_bias: bool = True,
    depthwise_initializer: Any = "glorot_uniform",
    bias_initializer: Any = "zeros",
    depthwise_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    depthwise_constraint: Any = None,
    bias_constraint: Any = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(filters=None, **arguments_of(locals()))
    self._omit_from_config(
      "filters", "kernel_initializer", "kernel_regularizer", "kernel_constraint"
    )

  def _output_channels(self, channels: Any) -> Any:
    return None if channels is None else channels * self.depth_multiplier

  def _convolve(self, inputs: Tensor) -> Tensor:
    window = self.strides, self._op_padding, self.dilation_rate
    return nn_convolution.depthwise_conv2d(
      inputs, self.depthwise_kernel, *window, data_format=self._op_format
    )


Convolution1D, Convolution2D, Convolution3D = Conv1D, Conv2D, Conv3D
Convolution2DTranspose, Convolution3DTranspose = Conv2DTranspose, Conv3DTranspose
SeparableConvolution1D, SeparableConvolution2D = SeparableConv1D, SeparableConv2D
