"""Repeating a tensor's slices, and removing the repeated ones."""

from typing import Any, NamedTuple

import numpy as np

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import (
  array_gathers,
  array_shapes,
  gen_array_ops,
  gen_logging_ops,
  gen_math_ops,
  gen_string_ops,
  math_axes,
  math_casts,
)
from tensorflow.python.util.tf_export import tf_export


@tf_export("repeat")
def repeat(
  input: TensorLike, repeats: TensorLike, axis: int | None = None, name: str | None = None
) -> Tensor:
  """Repeats each slice along `axis`, or each element of the flattened `input`, as NumPy does.

  >>> tf.repeat([7, 8, 9], [2, 0, 1]).eval().tolist()
  [7, 7, 9]
  """
  with ops.name_scope(name, "Repeat", [input, repeats]) as scope:
    x = ops.convert_to_tensor(input, name="input")
    if axis is None or x.shape.rank == 0:
      x, axis = array_shapes.reshape(x, [-1]), 0
    repeats = ops.convert_to_tensor(repeats, name="repeats", preferred_dtype=dtypes.int32)
    repeats.shape.with_rank_at_most(1)
    is_valid = gen_math_ops._all(array_shapes.reshape(repeats >= 0, [-1]), 0)
    check = gen_logging_ops._assert(is_valid, ["repeats must not be negative:", repeats])
    with ops.control_dependencies([check]):
      counts = gen_array_ops.broadcast_to(repeats, [array_shapes.shape(x)[axis]])
    counts = math_casts.cast(counts, dtypes.int32)
    positions = gen_math_ops._range(0, gen_math_ops._sum(counts, 0), 1)
    sources = array_gathers.searchsorted(gen_math_ops.cumsum(counts, 0), positions, "right")
    known, size = tensor_util.constant_value(repeats), x.shape[axis].value
    if known is not None and size is not None and known.min(initial=0) >= 0:
      sources.set_shape([np.broadcast_to(known, [size]).sum()])
    return gen_array_ops.gather_v2(x, sources, axis, name=scope)


class UniqueV2(NamedTuple):
  y: Tensor
  idx: Tensor


def unique_v2(
  x: TensorLike, axis: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None
) -> UniqueV2:
  """Is `unique` for the slices along one axis. `axis` lists it, or is empty if `x` is a vector."""
  with ops.name_scope(name, "UniqueV2", [x, axis]):
    x = ops.convert_to_tensor(x, name="x")
    axes = ops.convert_to_tensor(axis, name="axis", preferred_dtype=dtypes.int32)
    if axes.shape.num_elements() == 0:
      return UniqueV2(*gen_array_ops.unique(x, out_idx))
    axes.shape.assert_is_compatible_with([1])
    # Unique takes scalars, so each slice becomes one string: the numbers of its values.
    numbers = gen_array_ops.unique(array_shapes.reshape(x, [-1]), dtypes.int64).idx
    numbers = array_shapes.reshape(numbers, array_shapes.shape(x))
    rows, _, _ = math_axes.as_matrix(numbers, axes, axes_first=True)
    keys = gen_string_ops.reduce_join(gen_string_ops.as_string(rows), 1, separator=",")
    distinct, idx = gen_array_ops.unique(keys, out_idx)
    positions = gen_math_ops._range(0, array_shapes.size(keys), 1)
    first = gen_math_ops.unsorted_segment_min(positions, idx, array_shapes.size(distinct))
    return UniqueV2(gen_array_ops.gather_v2(x, first, axes[0]), idx)
