"""Locally connected layers: convolutions that share no weights between places."""

import math
from typing import Any

import numpy as np

from tensorflow.python.framework import tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import layouts, networks
from tensorflow.python.keras.engine.base_layer import InputSpec
from tensorflow.python.keras.layers import convolutional
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.keras.utils.generic_utils import arguments_of
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


class _LocallyConnected(convolutional.Conv):
  """`implementation` 1 keeps a kernel per place; 2 keeps a dense matrix, and masks it."""

  def __init__(
    self,
    filters: int,
    kernel_size: Any,
    strides: Any = 1,
    padding: str = "valid",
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
    implementation: int = 1,
    **kwargs: Any,
  ) -> None:
    arguments = arguments_of(locals())
    del arguments["implementation"]
    super().__init__(**arguments)
    if implementation not in (1, 2):
      raise ValueError(f"Unrecognized implementation mode: {implementation}. Use 1 or 2.")
    if self.padding != "valid" and (implementation, self.padding) != (2, "same"):
      raise ValueError(f'Invalid border mode {padding}: only implementation 2 supports "same".')
    self._omit_from_config("dilation_rate")
    self._configure(implementation=implementation)

  def build(self, input_shape: Any) -> None:
    shape = tensor_shape.as_shape(input_shape)
    if not shape[1:].is_fully_defined():
      raise ValueError(f"The inputs of {self.name} must have known sizes, but have shape {shape}")
    sizes = shape.as_list()
    self._item_shape = self._output_sizes(sizes)[1:]
    axes = conv_utils.spatial_axes(self.data_format, self.rank)
    self._places = [self._item_shape[axis - 1] for axis in axes]
    if self.implementation == 1:
      window = math.prod(self.kernel_size) * sizes[self._channel_axis]
      kernel_shape = [math.prod(self._places), window, self.filters]
    else:
      kernel_shape = sizes[1:] + self._item_shape
      self.kernel_mask = self._connections([sizes[axis] for axis in axes])
    self.kernel = self._add_configured_weight("kernel", kernel_shape)
    bias_shape = [*self._places, self.filters]
    self.bias = self._add_configured_weight("bias", bias_shape) if self.use_bias else None
    self.input_spec = InputSpec(shape=[None, *sizes[1:]])
    self.built = True

  def _connections(self, lengths: list[int]) -> np.ndarray:
    """Returns which inputs each output sees, in a shape that broadcasts against the kernel."""
    rank, axes = self.rank + 1, conv_utils.spatial_axes(self.data_format, self.rank)
    mask = np.ones([1] * 2 * rank, bool)
    for i, axis in enumerate(axes):
      size = self.kernel_size[i]
      starts = np.arange(self._places[i]) * self.strides[i] - (self.padding == "same") * (size // 2)
      offsets = np.arange(lengths[i])[:, None] - starts
      shape = [1] * 2 * rank
      shape[axis - 1], shape[rank + axis - 1] = offsets.shape
      mask = mask & ((offsets >= 0) & (offsets < size)).reshape(shape)
    return mask

  def call(self, inputs: Tensor) -> Tensor:
    if self.implementation == 1:
      window = self.kernel_size, self.strides, self._places, self.data_format
      outputs = networks.local_conv(inputs, self.kernel, *window)
    else:
      masked = self.kernel * self.kernel_mask.astype(self.dtype)
      matrix = array_ops.reshape(masked, [-1, math.prod(self._item_shape)])
      outputs = math_ops.matmul(layouts.batch_flatten(inputs), matrix)
      outputs = array_ops.reshape(outputs, [-1, *self._item_shape])
    if self.use_bias:
      outputs = networks.bias_add(outputs, self.bias, self.data_format)
    return self.activation(outputs)


@tf_export("keras.layers.LocallyConnected1D")
class LocallyConnected1D(_LocallyConnected):
  """Like `Conv1D`, with other weights at each place."""

  rank = 1


@tf_export("keras.layers.LocallyConnected2D")
class LocallyConnected2D(_LocallyConnected):
  """Like `Conv2D`, with other weights at each place."""

  rank = 2
