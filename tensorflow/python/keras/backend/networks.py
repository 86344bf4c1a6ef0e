"""Convolution, pooling and normalization. `padding` is "valid" or "same"."""

import math
from typing import Any

import numpy as np

from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.backend import layouts
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.ops import (
  array_ops,
  math_ops,
  nn_convolution,
  nn_layers,
  nn_normalization,
  nn_pooling,
  nn_softmax,
)
from tensorflow.python.util.tf_export import tf_export


def _op_options(rank: int, padding: str, data_format: str | None) -> dict[str, Any]:
  if padding not in ("valid", "same"):
    raise ValueError(f"Invalid padding: {padding}")
  data_format = conv_utils.normalize_data_format(data_format)
  return {
    "padding": padding.upper(),
    "data_format": conv_utils.convert_data_format(data_format, rank + 2),
  }


@tf_export("keras.backend.conv1d")
def conv1d(
  x: TensorLike,
  kernel: Any,
  strides: Any = 1,
  padding: str = "valid",
  data_format: str | None = None,
  dilation_rate: Any = 1,
) -> Tensor:
  """Convolves sequences. With "causal" padding, no output sees later inputs."""
  if padding == "causal":
    reach = int(np.squeeze(dilation_rate)) * (int(kernel.shape[0]) - 1)
    x, padding = layouts.pad_spatial(x, [(reach, 0)], data_format), "valid"
  options = _op_options(1, padding, data_format)
  return nn_convolution.conv1d(x, kernel, strides, dilations=dilation_rate, **options)


@tf_export("keras.backend.conv2d")
def conv2d(
  x: TensorLike,
  kernel: Any,
  strides: Any = (1, 1),
  padding: str = "valid",
  data_format: str | None = None,
  dilation_rate: Any = (1, 1),
) -> Tensor:
  """Convolves images."""
  options = _op_options(2, padding, data_format)
  return nn_convolution.conv2d(x, kernel, strides, dilations=dilation_rate, **options)


@tf_export("keras.backend.conv3d")
def conv3d(
  x: TensorLike,
  kernel: Any,
  strides: Any = (1, 1, 1),
  padding: str = "valid",
  data_format: str | None = None,
  dilation_rate: Any = (1, 1, 1),
) -> Tensor:
  """Convolves volumes."""
  options = _op_options(3, padding, data_format)
  return nn_convolution.conv3d(x, kernel, strides, dilations=dilation_rate, **options)


@tf_export("keras.backend.conv2d_transpose")
def conv2d_transpose(
  x: TensorLike,
  kernel: Any,
  output_shape: Any,
  strides: Any = (1, 1),
  padding: str = "valid",
  data_format: str | None = None,
  dilation_rate: Any = (1, 1),
) -> Tensor:
  """The transpose of `conv2d`. The batch size in `output_shape` may be None."""
  if not tensor_util.is_tensor(output_shape) and output_shape[0] is None:
    output_shape = [array_ops.shape(x)[0], *output_shape[1:]]
  options = _op_options(2, padding, data_format) | {"dilations": dilation_rate}
  return nn_convolution.conv2d_transpose(x, kernel, output_shape, strides, **options)


@tf_export("keras.backend.separable_conv2d")
def separable_conv2d(
  x: TensorLike,
  depthwise_kernel: Any,
  pointwise_kernel: Any,
  strides: Any = (1, 1),
  padding: str = "valid",
  data_format: str | None = None,
  dilation_rate: Any = (1, 1),
) -> Tensor:
  """Convolves each channel alone, and then mixes the channels."""
  options = _op_options(2, padding, data_format) | {"rate": dilation_rate}
  return nn_convolution.separable_conv2d(x, depthwise_kernel, pointwise_kernel, strides, **options)


@tf_export("keras.backend.depthwise_conv2d")
def depthwise_conv2d(
  x: TensorLike,
  depthwise_kernel: Any,
  strides: Any = (1, 1),
  padding: str = "valid",
  data_format: str | None = None,
  dilation_rate: Any = (1, 1),
) -> Tensor:
  """Convolves each channel alone."""
  options = _op_options(2, padding, data_format) | {"rate": dilation_rate}
  return nn_convolution.depthwise_conv2d(x, depthwise_kernel, strides, **options)


def _pool(x: TensorLike, size: Any, strides: Any, mode: str, options: dict[str, Any]) -> Tensor:
  if mode not in ("max", "avg"):
    raise ValueError(f"Invalid pooling mode: {mode}")
  pool = nn_pooling.max_pool_v2 if mode == "max" else nn_pooling.avg_pool_v2
  return pool(x, size, strides, **options)


@tf_export("keras.backend.pool2d")
def pool2d(
  x: TensorLike,
  pool_size: Any,
  strides: Any = (1, 1),
  padding: str = "valid",
  data_format: str | None = None,
  pool_mode: str = "max",
) -> Tensor:
  """Takes the "max" or the "avg" of each window of images."""
  return _pool(x, pool_size, strides, pool_mode, _op_options(2, padding, data_format))


@tf_export("keras.backend.pool3d")
def pool3d(
  x: TensorLike,
  pool_size: Any,
  strides: Any = (1, 1, 1),
  padding: str = "valid",
  data_format: str | None = None,
  pool_mode: str = "max",
) -> Tensor:
  """Takes the "max" or the "avg" of each window of volumes."""
  return _pool(x, pool_size, strides, pool_mode, _op_options(3, padding, data_format))


def window_indices(item_shape: Any, kernel_size: Any, strides: Any, data_format: str) -> np.ndarray:
  """Returns, for each place of a window, the flat indices of the elements that it covers."""
  numbers = np.arange(math.prod(item_shape)).reshape(item_shape)
  axes = [axis - 1 for axis in conv_utils.spatial_axes(data_format, len(kernel_size))]
  window = list(item_shape)
  for axis, size in zip(axes, kernel_size):
    window[axis] = size
  steps = conv_utils.arrange(data_format, 1, strides, 1)[1:]
  views = np.lib.stride_tricks.sliding_window_view(numbers, tuple(window))
  return views[tuple(slice(None, None, step) for step in steps)].reshape(-1, math.prod(window))


def local_conv(
  inputs: TensorLike,
  kernel: Any,
  kernel_size: Any,
  strides: Any,
  output_shape: Any,
  data_format: str | None = None,
) -> Tensor:
  """A convolution whose `kernel`, `[places, window elements, filters]`, differs at each place."""
  data_format = conv_utils.normalize_data_format(data_format)
  inputs = ops.convert_to_tensor(inputs)
  indices = window_indices(inputs.shape.as_list()[1:], kernel_size, strides, data_format)
  windows = array_ops.gather(array_ops.transpose(layouts.batch_flatten(inputs)), indices)
  outputs = math_ops.matmul(windows, kernel, transpose_a=True)  # [places, batch, filters]
  outputs = array_ops.transpose(outputs, conv_utils.arrange(data_format, 1, [0], 2))
  return array_ops.reshape(
    outputs, conv_utils.arrange(data_format, -1, output_shape, int(kernel.shape[-1]))
  )


@tf_export("keras.backend.local_conv1d")
def local_conv1d(
  inputs: Any, kernel: Any, kernel_size: Any, strides: Any, data_format: str | None = None
) -> Tensor:
  """Like `conv1d`, with a kernel for each place."""
  return local_conv(inputs, kernel, kernel_size, strides, [int(kernel.shape[0])], data_format)


@tf_export("keras.backend.local_conv2d")
def local_conv2d(
  inputs: Any,
  kernel: Any,
  kernel_size: Any,
  strides: Any,
  output_shape: Any,
  data_format: str | None = None,
) -> Tensor:
  """Like `conv2d`, with a kernel for each place. `output_shape` is the height and width."""
  return local_conv(inputs, kernel, kernel_size, strides, output_shape, data_format)


@tf_export("keras.backend.bias_add")
def bias_add(x: TensorLike, bias: Any, data_format: str | None = None) -> Tensor:
  """Adds a bias for each channel, or for each element of an item."""
  x, bias = ops.convert_to_tensor(x), ops.convert_to_tensor(bias)
  channels_first = conv_utils.normalize_data_format(data_format) == "channels_first"
  if bias.shape.rank == 1:
    return nn_layers.bias_add(x, bias, "NCHW" if channels_first else "NHWC")
  *places, channels = bias.shape.as_list()
  if len(places) + 2 != x.shape.rank:
    raise ValueError(f"Unexpected bias dimensions {bias.shape}, for inputs of shape {x.shape}")
  return x + (array_ops.reshape(bias, [channels, *places]) if channels_first else bias)


@tf_export("keras.backend.softmax")
def softmax(x: TensorLike, axis: Any = -1) -> Tensor:
  """Turns scores into probabilities along `axis`."""
  return nn_softmax.softmax(x, axis)


@tf_export("keras.backend.dropout")
def dropout(x: TensorLike, level: Any, noise_shape: Any = None, seed: Any = None) -> Tensor:
  """Zeroes each element with probability `level`, and scales the rest up."""
  return nn_layers.dropout_v2(x, level, noise_shape, seed)


@tf_export("keras.backend.l2_normalize")
def l2_normalize(x: TensorLike, axis: Any = None) -> Tensor:
  """Scales the vectors along `axis` to length one."""
  return nn_normalization.l2_normalize(x, axis)


@tf_export("keras.backend.batch_normalization")
def batch_normalization(
  x: TensorLike, mean: Any, var: Any, beta: Any, gamma: Any, axis: Any = -1, epsilon: Any = 1e-3
) -> Tensor:
  """Returns `(x - mean) / sqrt(var + epsilon) * gamma + beta`. Vectors lie along `axis`."""
  x = ops.convert_to_tensor(x)

  def align(value: Any) -> Any:
    if value is None or axis == -1 or ops.convert_to_tensor(value).shape.rank != 1:
      return value
    return array_ops.reshape(value, [-1] + [1] * (x.shape.rank - 1 - axis % x.shape.rank))

  return nn_normalization.batch_normalization(
    x, align(mean), align(var), align(beta), align(gamma), epsilon
  )


@tf_export("keras.backend.normalize_batch_in_training")
def normalize_batch_in_training(
  x: TensorLike, gamma: Any, beta: Any, reduction_axes: Any, epsilon: Any = 1e-3
) -> tuple[Tensor, Tensor, Tensor]:
  """Standardizes `x` by its moments along `reduction_axes`. Returns it and those moments."""
  x, axes = ops.convert_to_tensor(x), list(reduction_axes)
  if x.shape.rank == 4 and axes == [0, 1, 2] and gamma is not None and beta is not None:
    return nn_normalization.fused_batch_norm(x, gamma, beta, epsilon=epsilon)
  mean, variance = nn_normalization.moments(x, axes, keepdims=True)
  beta, gamma = (
    None if p is None else array_ops.reshape(p, array_ops.shape(mean)) for p in (beta, gamma)
  )
  result = nn_normalization.batch_normalization(x, mean, variance, beta, gamma, epsilon)
  return result, array_ops.squeeze(mean, axes), array_ops.squeeze(variance, axes)
