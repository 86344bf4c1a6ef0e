"""Layers that combine a list of tensors into one, and functions that apply a new one of each."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import arithmetic, layouts
from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.ops import array_ops, math_ops, nn_normalization
from tensorflow.python.util.tf_export import tf_export


class _Merge(Layer):
  """Combines elements. Inputs of lower rank gain axes after the batch's, and are broadcast."""

  supports_masking = True
  _combine: Callable[[Tensor, Tensor], Tensor]
  _takes_pair = False

  def _merge_function(self, inputs: list[Tensor]) -> Tensor:
    return functools.reduce(type(self)._combine, inputs)

  def _check(self, inputs: Any) -> None:
    kind = f"A `{type(self).__name__}` layer should be called on a list of"
    if not isinstance(inputs, list | tuple) or len(inputs) < 2:
      raise ValueError(f"{kind} at least 2 inputs, but {self.name} got {inputs}")
    if self._takes_pair and len(inputs) != 2:
      raise ValueError(f"{kind} exactly 2 inputs, but {self.name} got {len(inputs)}")

  def call(self, inputs: Any) -> Tensor:
    self._check(inputs)
    rank = max(x.shape.rank or 0 for x in inputs)
    aligned = []
    for x in inputs:
      while x.shape.rank and x.shape.rank < rank:
        x = array_ops.expand_dims(x, 1)
      aligned.append(x)
    return self._merge_function(aligned)

  def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
    masks = [m for m in mask or () if m is not None]
    return functools.reduce(math_ops.logical_and, masks) if masks else None


@tf_export("keras.layers.Add")
class Add(_Merge):
  """Adds tensors."""

  _combine = staticmethod(operator.add)


@tf_export("keras.layers.Subtract")
class Subtract(_Merge):
  """Subtracts the second of two tensors from the first."""

  _combine, _takes_pair = staticmethod(operator.sub), True


@tf_export("keras.layers.Multiply")
class Multiply(_Merge):
  """Multiplies tensors, element by element."""

  _combine = staticmethod(operator.mul)


@tf_export("keras.layers.Maximum")
class Maximum(_Merge):
  """Takes the largest of tensors, element by element."""

  _combine = staticmethod(math_ops.maximum)


@tf_export("keras.layers.Minimum")
class Minimum(_Merge):
  """Takes the smallest of tensors, element by element."""

  _combine = staticmethod(math_ops.minimum)


@tf_export("keras.layers.Average")
class Average(_Merge):
  """Takes the mean of tensors, element by element."""

  def _merge_function(self, inputs: list[Tensor]) -> Tensor:
    return functools.reduce(operator.add, inputs) / len(inputs)


@tf_export("keras.layers.Concatenate")
class Concatenate(_Merge):
  """Joins tensors along `axis`."""

  def __init__(self, axis: int = -1, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(axis=axis)

  def call(self, inputs: Any) -> Tensor:
    self._check(inputs)
    return layouts.concatenate(inputs, self.axis)

  def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
    if mask is None or all(m is None for m in mask):
      return None
    if self.axis in (-1, inputs[0].shape.rank - 1):
      return super().compute_mask(inputs, mask)
    every = [
      array_ops.ones(array_ops.shape(x)[:-1], dtypes.bool) if m is None else m
      for x, m in zip(inputs, mask)
    ]
    return array_ops.concat(every, self.axis % inputs[0].shape.rank)


@tf_export("keras.layers.Dot")
class Dot(_Merge):
  """Sums products over one axis of each of two tensors. With `normalize`, these are cosines."""

  _takes_pair = True

  def __init__(self, axes: Any, normalize: bool = False, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    if not isinstance(axes, int | list | tuple):
      raise TypeError(f"Invalid type for `axes` - should be a list or an int, not {axes!r}.")
    if not isinstance(axes, int) and len(axes) != 2:
      raise ValueError(f"Invalid format for `axes` - should contain two elements, not {axes}.")
    self._configure(axes=axes, normalize=normalize)

  def call(self, inputs: Any) -> Tensor:
    self._check(inputs)
    axes = [self.axes] * 2 if isinstance(self.axes, int) else self.axes
    if self.normalize:
      inputs = [nn_normalization.l2_normalize(x, axis) for x, axis in zip(inputs, axes)]
    return arithmetic.batch_dot(inputs[0], inputs[1], axes)

  def compute_mask(self, inputs: Any, mask: Any = None) -> None:
    return None


@tf_export("keras.layers.add")
def add(inputs: Any, **kwargs: Any) -> Tensor:
  """Applies a new `Add` layer."""
  return Add(**kwargs)(inputs)


@tf_export("keras.layers.subtract")
def subtract(inputs: Any, **kwargs: Any) -> Tensor:
  """Applies a new `Subtract` layer."""
  return Subtract(**kwargs)(inputs)


@tf_export("keras.layers.multiply")
def multiply(inputs: Any, **kwargs: Any) -> Tensor:
  """Applies a new `Multiply` layer."""
  return Multiply(**kwargs)(inputs)


@tf_export("keras.layers.maximum")
def maximum(inputs: Any, **kwargs: Any) -> Tensor:
  """Applies a new `Maximum` layer."""
  return Maximum(**kwargs)(inputs)


@tf_export("keras.layers.minimum")
def minimum(inputs: Any, **kwargs: Any) -> Tensor:
  """Applies a new `Minimum` layer."""
  return Minimum(**kwargs)(inputs)


@tf_export("keras.layers.average")
def average(inputs: Any, **kwargs: Any) -> Tensor:
  """Applies a new `Average` layer."""
  return Average(**kwargs)(inputs)


@tf_export("keras.layers.concatenate")
def concatenate(inputs: Any, axis: int = -1, **kwargs: Any) -> Tensor:
  """Applies a new `Concatenate` layer."""
  return Concatenate(axis, **kwargs)(inputs)


@tf_export("keras.layers.dot")
def dot(inputs: Any, axes: Any, normalize: bool = False, **kwargs: Any) -> Tensor:
  """Applies a new `Dot` layer."""
  return Dot(axes, normalize, **kwargs)(inputs)
