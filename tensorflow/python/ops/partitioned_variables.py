"""Partitioners: functions that tell `get_variable` how many parts to cut each axis into."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.ops import variable_scope
from tensorflow.python.util.tf_export import tf_export

Partitioner = Callable[..., list[int]]


def _along_axis(
  axis: int, count: Callable[[int, int], int], bytes_per_string_element: int = 16
) -> Partitioner:
  """Returns a partitioner for `count(rows, bytes_per_row)` parts, but no more than rows."""

  def partitioner(shape: Any, dtype: Any = dtypes.float32) -> list[int]:
    sizes = tensor_shape.as_shape(shape).as_list()
    if not -len(sizes) <= axis < len(sizes):
      raise ValueError(f"Can not partition variable along axis {axis} when shape is only {sizes}")
    dtype = dtypes.as_dtype(dtype).base_dtype
    element_bytes = bytes_per_string_element if dtype == dtypes.string else dtype.size
    rows, sizes[axis] = sizes[axis], 1
    partitions = [1] * len(sizes)
    partitions[axis] = max(1, min(rows, count(rows, math.prod(sizes) * element_bytes)))
    return partitions

  return partitioner


@tf_export("fixed_size_partitioner")
def fixed_size_partitioner(num_shards: int, axis: int = 0) -> Partitioner:
  """Cuts `axis` into `num_shards` parts."""
  return _along_axis(axis, lambda rows, row_bytes: num_shards)


@tf_export("variable_axis_size_partitioner")
def variable_axis_size_partitioner(
  max_shard_bytes: int,
  axis: int = 0,
  bytes_per_string_element: int = 16,
  max_shards: int | None = None,
) -> Partitioner:
  """Cuts `axis` into parts of at most `max_shard_bytes`, as far as `max_shards` allows."""
  if max_shard_bytes < 1 or bytes_per_string_element < 1:
    raise ValueError("Both max_shard_bytes and bytes_per_string_element must be positive.")
  if max_shards is not None and max_shards < 1:
    raise ValueError(f"max_shards must be positive: {max_shards}")

  def count(rows: int, row_bytes: int) -> int:
    rows_per_shard = max(1, max_shard_bytes // max(row_bytes, 1))
    return min(math.ceil(rows / rows_per_shard), max_shards or rows)

  return _along_axis(axis, count, bytes_per_string_element)


@tf_export("min_max_variable_partitioner")
def min_max_variable_partitioner(
  max_partitions: int = 1,
  axis: int = 0,
  min_slice_size: int = 256 << 10,
  bytes_per_string_element: int = 16,
) -> Partitioner:
  """Cuts `axis` into up to `max_partitions` parts, of about `min_slice_size` bytes or more."""

  def count(rows: int, row_bytes: int) -> int:
    return min(math.ceil(rows * row_bytes / min_slice_size), max_partitions)

  return _along_axis(axis, count, bytes_per_string_element)


@tf_export("create_partitioned_variables")
def create_partitioned_variables(
  shape: Sequence[int],
  slicing: Sequence[int],
  initializer: Any,
  dtype: Any = dtypes.float32,
  trainable: bool = True,
  collections: Any = None,
  name: str | None = None,
  reuse: bool | None = None,
) -> list[Any]:
  """Returns the parts of a variable of `shape`, with `slicing[i]` parts along axis `i`."""
  if not shape:
    raise ValueError(f"A partitioned variable must have rank at least 1: shape: {shape}")
  if not callable(initializer):
    initializer = ops.convert_to_tensor(initializer)
    dtype = initializer.dtype.base_dtype
  with variable_scope.variable_scope(name, "PartitionedVariable", reuse=reuse) as scope:
    whole = scope.get_variable(
      variable_scope._get_default_variable_store(),
      None,
      shape,
      dtype,
      initializer,
      trainable=trainable,
      collections=collections,
      partitioner=lambda **unused: slicing,
    )
  return list(whole)
