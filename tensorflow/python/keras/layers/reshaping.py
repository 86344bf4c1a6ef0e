"""Layers that rearrange their input's axes. The batch axis stays first."""

import math
from typing import Any

from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.engine.base_layer import InputSpec, Layer
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.ops import array_ops
from tensorflow.python.util.tf_export import tf_export


def _reshape_items(x: Tensor, item_shape: list[Any]) -> Tensor:
  """Reshapes each item of a batch. One size may be -1."""
  count = x.shape[1:].num_elements()
  known = math.prod(size for size in item_shape if size != -1)
  if count is not None:
    if -1 in item_shape and known and count % known == 0:
      item_shape = [count // known if size == -1 else size for size in item_shape]
    elif count != known:
      raise ValueError(
        f"total size of new array must be unchanged: cannot reshape {x.shape[1:]} to {item_shape}"
      )
  batch: Any = x.shape[0].value
  if batch is None:
    batch = -1 if count else array_ops.shape(x)[0]
  return array_ops.reshape(x, [batch, *item_shape])


@tf_export("keras.layers.Flatten")
class Flatten(Layer):
  """Makes each item a vector. With "channels_first", the channels are first moved to the end."""

  def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(data_format=conv_utils.normalize_data_format(data_format))
    self.input_spec = InputSpec(min_ndim=1)

  def call(self, inputs: Any) -> Tensor:
    inputs = ops.convert_to_tensor(inputs)
    if self.data_format == "channels_first" and inputs.shape.rank > 2:
      inputs = array_ops.transpose(inputs, [0, *range(2, inputs.shape.rank), 1])
    return _reshape_items(inputs, [-1])

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    shape = tensor_shape.as_shape(input_shape)
    return shape[:1].concatenate([shape[1:].num_elements()])


@tf_export("keras.layers.Reshape")
class Reshape(Layer):
  """Gives each item `target_shape`, in which one size may be -1."""

  def __init__(self, target_shape: Any, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(target_shape=tuple(getattr(size, "value", size) for size in target_shape))
    if sum(isinstance(size, int) and size < 0 for size in self.target_shape) > 1:
      raise ValueError(f"Can only specify one unknown dimension, but got {self.target_shape}")

  def call(self, inputs: Tensor) -> Tensor:
    if any(isinstance(size, Tensor) for size in self.target_shape):
      return array_ops.reshape(inputs, [array_ops.shape(inputs)[0], *self.target_shape])
    return _reshape_items(inputs, list(self.target_shape))


@tf_export("keras.layers.Permute")
class Permute(Layer):
  """Reorders the axes of each item. `dims` counts from 1."""

  def __init__(self, dims: Any, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(dims=tuple(dims))
    if sorted(dims) != list(range(1, len(dims) + 1)):
      raise ValueError(
        f"Invalid permutation `dims` for Permute Layer: {dims}. The set of indices in `dims` must "
        "be consecutive and start from 1."
      )
    self.input_spec = InputSpec(ndim=len(dims) + 1)

  def call(self, inputs: Tensor) -> Tensor:
    return array_ops.transpose(inputs, (0, *self.dims))


@tf_export("keras.layers.RepeatVector")
class RepeatVector(Layer):
  """Turns `[batch, features]` into `[batch, n, features]`."""

  def __init__(self, n: int, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(n=n)
    self.input_spec = InputSpec(ndim=2)

  def call(self, inputs: Tensor) -> Tensor:
    return array_ops.tile(array_ops.expand_dims(inputs, 1), [1, self.n, 1])
