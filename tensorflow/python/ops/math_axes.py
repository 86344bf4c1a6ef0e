"""Arithmetic on shapes and axes: in Python where they are known, and in the graph where not."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_math_ops, math_casts


def sizes(x: Tensor) -> list[Any]:
  """Returns each size of a tensor of known rank: an int if that is known, else a scalar tensor."""
  known = x.shape.as_list()
  if None not in known:
    return known
  shape = gen_array_ops.shape(x)
  return [shape[axis] if size is None else size for axis, size in enumerate(known)]


def product(factors: Sequence[Any]) -> Any:
  """Multiplies some of `sizes`."""
  return math.prod(factors[1:], start=factors[0]) if factors else 1


def known_axes(x: Tensor, axes: TensorLike) -> list[int] | None:
  """Returns `axes`, counted from the front; None unless they and the rank of `x` are known."""
  values, rank = tensor_util.constant_value(axes), x.shape.rank
  if values is None or rank is None:
    return None
  values = np.ravel(values).tolist()
  if not all(-rank <= axis < rank for axis in values):
    raise ValueError(f"The axes {values} are out of range for a tensor of shape {x.shape}")
  return [axis % rank for axis in values]


def _from_front(axes: TensorLike, rank: Tensor) -> Tensor:
  axes = gen_array_ops.reshape(math_casts.cast(axes, dtypes.int32), [-1])
  return gen_math_ops.select(axes < 0, axes + rank, axes)


def axis_mask(axes: TensorLike, rank: Tensor) -> Tensor:
  """Returns whether each axis of a tensor of `rank` is among `axes`."""
  every = gen_array_ops.expand_dims(gen_math_ops._range(0, rank, 1), 1)
  return gen_math_ops._any(gen_math_ops.equal(every, _from_front(axes, rank)), 1)


def axes_where(mask: Tensor) -> Tensor:
  """Returns the axes that a mask marks."""
  return math_casts.cast(gen_array_ops.reshape(gen_array_ops.where(mask), [-1]), dtypes.int32)


def reduced_shape(input_shape: TensorLike, axes: TensorLike) -> Tensor:
  """Returns `input_shape` with a 1 at each of `axes`."""
  shape = math_casts.cast(input_shape, dtypes.int32)
  mask = axis_mask(axes, gen_array_ops.size(shape))
  return gen_math_ops.select(mask, gen_array_ops.ones_like(shape), shape)


def transposed(x: Tensor, order: Sequence[int]) -> Tensor:
  """Reorders the axes, adding no operation if they are in order already."""
  return x if list(order) == sorted(order) else gen_array_ops.transpose(x, list(order))


def reshaped(x: Tensor, shape: Any) -> Tensor:
  """Reshapes to a tensor or a list of `sizes`, adding no operation if `x` has that shape."""
  if isinstance(shape, list):
    if x.shape.is_fully_defined() and x.shape.as_list() == shape:
      return x
    shape = ops.convert_to_tensor(shape, dtypes.int32)
  return gen_array_ops.reshape(x, shape)


def as_matrix(x: Tensor, axes: TensorLike, axes_first: bool = False) -> tuple[Tensor, Any, Any]:
  """Flattens `axes` into a matrix's columns (or with `axes_first`, rows), and the rest likewise.

  Returns:
    The matrix, the order that the axes were put in, and the sizes of the axes not among `axes`.
  """
  step = -1 if axes_first else 1
  chosen = known_axes(x, axes)
  if chosen is not None:
    shape = sizes(x)
    others = [axis for axis in range(len(shape)) if axis not in chosen]
    groups = [others, chosen][::step]
    sides = [product([shape[axis] for axis in group]) for group in groups]
    order = groups[0] + groups[1]
    return reshaped(transposed(x, order), sides), order, [shape[axis] for axis in others]
  rank, dynamic_shape = gen_array_ops.rank(x), gen_array_ops.shape(x)
  parts = [axes_where(~axis_mask(axes, rank)), _from_front(axes, rank)][::step]
  part_sizes = [gen_array_ops.gather_v2(dynamic_shape, part, 0) for part in parts]
  permutation = gen_array_ops.concat_v2(parts, 0)
  sides = [gen_math_ops.prod(part, 0) for part in part_sizes]
  matrix = reshaped(gen_array_ops.transpose(x, permutation), sides)
  return matrix, permutation, part_sizes[::step][0]
