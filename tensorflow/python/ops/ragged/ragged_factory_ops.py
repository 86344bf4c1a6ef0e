"""Ragged tensors from nested lists, and from feeds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python.framework import constant_op, dtypes, ops, tensor_shape
from tensorflow.python.ops import array_ops
from tensorflow.python.ops.ragged.ragged_tensor import RaggedTensor, check_row_splits_dtype
from tensorflow.python.ops.ragged.ragged_tensor_value import RaggedTensorValue
from tensorflow.python.util.tf_export import tf_export


def _is_row(item: Any) -> bool:
  return isinstance(item, list | tuple) or np.ndim(item) > 0


def _depth(pylist: Any) -> int:
  return 1 + max(map(_depth, pylist), default=0) if _is_row(pylist) else 0


def _build(
  pylist: Any,
  ragged_rank: int | None,
  inner_shape: Any,
  dense: Callable[[Any, Any], Any],
  ragged: Callable[[Any, np.ndarray], Any],
) -> Any:
  if not _is_row(pylist):
    if ragged_rank or inner_shape:
      raise ValueError(f"Invalid pylist={pylist!r}: a scalar has no ragged_rank or inner_shape")
    return dense(pylist, None)
  if ragged_rank is None:
    ragged_rank = max(_depth(pylist) - 1 - len(inner_shape or ()), 0)
  if ragged_rank < 0:
    raise ValueError(f"Invalid ragged_rank={ragged_rank}: must be nonnegative")
  values, splits = pylist, []
  for _ in range(ragged_rank):
    if not all(map(_is_row, values)):
      raise ValueError(f"All scalars of pylist must lie deeper than ragged_rank={ragged_rank}")
    splits.append(np.cumsum([0, *map(len, values)]))
    values = [item for row in values for item in row]
  result = dense(values, None if inner_shape is None else [len(values), *inner_shape])
  for row_splits in reversed(splits):
    result = ragged(result, row_splits)
  return result


@tf_export("ragged.constant")
def constant(
  pylist: Any,
  dtype: Any = None,
  ragged_rank: int | None = None,
  inner_shape: Any = None,
  name: str | None = None,
  row_splits_dtype: Any = dtypes.int64,
) -> Any:
  """Returns nested lists as a RaggedTensor, or as a Tensor if no axis is ragged.

  By default, every axis after the first is ragged, but for those of `inner_shape` at the end.
  """
  check_row_splits_dtype(row_splits_dtype)

  def dense(values: Any, shape: Any) -> ops.Tensor:
    return constant_op.constant(values, dtype, shape, verify_shape=np.size(values) > 0)

  with ops.name_scope(name, "RaggedConstant"):
    return _build(pylist, ragged_rank, inner_shape, dense, RaggedTensor)


@tf_export("ragged.constant_value")
def constant_value(
  pylist: Any,
  dtype: Any = None,
  ragged_rank: int | None = None,
  inner_shape: Any = None,
  row_splits_dtype: Any = "int64",
) -> Any:
  """Like `tf.ragged.constant`, but returns a RaggedTensorValue or an array."""
  element, index = (getattr(t, "as_numpy_dtype", t) for t in (dtype, row_splits_dtype))

  def dense(values: Any, shape: Any) -> np.ndarray:
    array = np.array(values, element)
    return array if shape is None else array.reshape(shape)

  def ragged(values: Any, splits: np.ndarray) -> RaggedTensorValue:
    return RaggedTensorValue(values, splits.astype(index))

  return _build(pylist, ragged_rank, inner_shape, dense, ragged)


@tf_export("ragged.placeholder")
def placeholder(
  dtype: Any, ragged_rank: int, value_shape: Any = None, name: str | None = None
) -> Any:
  """Returns a RaggedTensor to be fed a `constant_value`. `value_shape` is that of a flat value."""
  if ragged_rank == 0:
    return array_ops.placeholder(dtype, value_shape, name)
  with ops.name_scope(name, "RaggedPlaceholder"):
    shape = tensor_shape.TensorShape([None]).concatenate(tensor_shape.as_shape(value_shape))
    values = array_ops.placeholder(dtype, shape, "flat_values")
    splits = [
      array_ops.placeholder(dtypes.int64, [None], f"row_splits_{i}") for i in range(ragged_rank)
    ]
    return RaggedTensor.from_nested_row_splits(values, splits, validate=False)
