"""Columns of numbers."""

import dataclasses
import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python.feature_column import base
from tensorflow.python.feature_column.base import Features
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, gen_math_ops, math_ops, parsing_ops, sparse_ops
from tensorflow.python.util.tf_export import tf_export


@dataclasses.dataclass(frozen=True)
class _Numbers(base.DenseColumn):
  key: str
  shape: tuple[int, ...]
  default_value: Any
  dtype: dtypes.DType
  normalizer_fn: Callable[[Any], Any] | None

  def __post_init__(self) -> None:
    base.check_key(self.key)
    if not (self.dtype.is_integer or self.dtype.is_floating):
      raise ValueError(f"dtype must be convertible to float. dtype: {self.dtype}, key: {self.key}")
    if self.normalizer_fn is not None and not callable(self.normalizer_fn):
      raise TypeError(f"normalizer_fn must be a callable. Given: {self.normalizer_fn}")

  @property
  def name(self) -> str:
    return self.key

  @property
  def variable_shape(self) -> TensorShape:
    return TensorShape(self.shape)

  def _normalized(self, tensor: Any) -> Any:
    return self.normalizer_fn(tensor) if self.normalizer_fn else tensor


class NumericColumn(_Numbers):
  @property
  def parse_example_spec(self) -> dict[str, Any]:
    return {self.key: parsing_ops.FixedLenFeature(self.shape, self.dtype, self.default_value)}

  def _transform(self, features: Features) -> ops.Tensor:
    tensor = features.raw(self.key)
    if isinstance(tensor, SparseTensor):
      raise ValueError(f"A numeric column needs a Tensor, not a SparseTensor. key: {self.key}")
    if tensor.dtype == dtypes.string and self.normalizer_fn is None:
      raise ValueError(f"A numeric column needs numbers, not strings. key: {self.key}")
    return math_ops.cast(self._normalized(tensor), dtypes.float32)


class SequenceNumericColumn(_Numbers):
  _is_sequence = True

  @property
  def parse_example_spec(self) -> dict[str, Any]:
    return {self.key: parsing_ops.VarLenFeature(self.dtype)}

  def _transform(self, features: Features) -> SparseTensor:
    if not isinstance(tensor := features.raw(self.key), SparseTensor):
      raise TypeError(f"A sequence numeric column needs a SparseTensor. key: {self.key}")
    return self._normalized(tensor)

  def _dense(self, features: Features, state: Any) -> ops.Tensor:
    given = features.transformed(self)
    values = base.with_values(given, math_ops.cast(given.values, dtypes.float32))
    dense = sparse_ops.sparse_tensor_to_dense(values, float(self.default_value))
    return array_ops.reshape(dense, [array_ops.shape(dense)[0], -1, *self.shape])

  def _sequence_length(self, features: Features) -> ops.Tensor:
    values = features.transformed(self)
    # In a matrix, the steps' values lie one after another.
    per_step = self.variable_shape.num_elements() if values.shape.ndims == 2 else 1
    return (base.row_lengths(values) + per_step - 1) // per_step


@dataclasses.dataclass(frozen=True)
class BucketizedColumn(base.DenseColumn, base.CategoricalColumn):
  source_column: NumericColumn
  boundaries: tuple[float, ...]

  @property
  def name(self) -> str:
    return f"{self.source_column.name}_bucketized"

  @property
  def parse_example_spec(self) -> dict[str, Any]:
    return self.source_column.parse_example_spec

  @property
  def variable_shape(self) -> TensorShape:
    return TensorShape([*self.source_column.shape, len(self.boundaries) + 1])

  @property
  def num_buckets(self) -> Any:
    return self.variable_shape.num_elements()

  def _transform(self, features: Features) -> ops.Tensor:
    boundaries = [float(boundary) for boundary in self.boundaries]
    buckets = gen_math_ops.bucketize(features.transformed(self.source_column), boundaries)
    return math_ops.cast(buckets, dtypes.int64)

  def _dense(self, features: Features, state: Any) -> ops.Tensor:
    return array_ops.one_hot(features.transformed(self), len(self.boundaries) + 1)

  def _ids_and_weights(self, features: Features) -> tuple[SparseTensor, None]:
    # Each of an example's values has its own range of ids.
    offsets = np.arange(0, self.num_buckets, len(self.boundaries) + 1, dtype=np.int64)
    ids = array_ops.reshape(features.transformed(self), [-1, len(offsets)]) + offsets
    everywhere = array_ops.where(array_ops.ones_like(ids, dtypes.bool))
    shape = array_ops.shape(ids, out_type=dtypes.int64)
    return SparseTensor(everywhere, array_ops.reshape(ids, [-1]), shape), None


def _as_shape(shape: Any, key: str) -> tuple[int, ...]:
  try:
    sizes = tuple(map(operator.index, shape if np.iterable(shape) else [shape]))
  except TypeError:
    raise TypeError(f"shape dimensions must be integer. shape: {shape}, key: {key}") from None
  if any(size < 1 for size in sizes):
    raise ValueError(f"shape dimensions must be greater than 0. shape: {shape}, key: {key}")
  return sizes


def _as_tuples(value: Any) -> Any:
  return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def _as_default(value: Any, shape: tuple[int, ...], dtype: dtypes.DType, key: str) -> Any:
  if value is None:
    return None
  array = np.asarray(value)
  if array.dtype.kind not in ("iuf" if dtype.is_floating else "iu"):
    raise TypeError(
      f"default_value must be compatible with dtype. default_value: {value}, dtype: {dtype}, "
      f"key: {key}"
    )
  if array.ndim and array.shape != shape:
    raise ValueError(
      f"The shape of default_value must be equal to given shape. default_value: {value}, "
      f"shape: {shape}, key: {key}"
    )
  return _as_tuples(np.broadcast_to(array, shape).tolist())


@tf_export("feature_column.numeric_column")
def numeric_column(
  key: str,
  shape: Any = (1,),
  default_value: Any = None,
  dtype: Any = dtypes.float32,
  normalizer_fn: Callable[[Any], Any] | None = None,
) -> NumericColumn:
  """Returns a column of numbers, which are cast to float32.

  Args:
    key: The feature's name.
    shape: That of one example's values.
    default_value: What parsing gives an Example without the feature; None makes that an error.
    dtype: The type to parse.
    normalizer_fn: Is applied to the feature's tensor.
  """
  shape, dtype = _as_shape(shape, key), dtypes.as_dtype(dtype)
  default_value = _as_default(default_value, shape, dtype, key)
  return NumericColumn(key, shape, default_value, dtype, normalizer_fn)


@tf_export("feature_column.sequence_numeric_column")
def sequence_numeric_column(
  key: str,
  shape: Any = (1,),
  default_value: float = 0.0,
  dtype: Any = dtypes.float32,
  normalizer_fn: Callable[[Any], Any] | None = None,
) -> SequenceNumericColumn:
  """Returns a column with numbers of `shape` at each time step, padded with `default_value`."""
  shape, dtype = _as_shape(shape, key), dtypes.as_dtype(dtype)
  return SequenceNumericColumn(key, shape, default_value, dtype, normalizer_fn)


@tf_export("feature_column.bucketized_column")
def bucketized_column(source_column: NumericColumn, boundaries: Any) -> BucketizedColumn:
  """Returns a column that says which interval each number is in. Intervals hold their left end."""
  if not isinstance(source_column, NumericColumn):
    raise ValueError(
      f"source_column must be a column generated with numeric_column(). Given: {source_column}"
    )
  if len(source_column.shape) > 1:
    raise ValueError(f"source_column must be one-dimensional column. Given: {source_column}")
  if np.ndim(boundaries) != 1 or not len(boundaries):
    raise ValueError(f"boundaries must be a sorted list, and not empty. Given: {boundaries}")
  if not all(low < high for low, high in itertools.pairwise(boundaries)):
    raise ValueError(f"boundaries must be a sorted list. Given: {boundaries}")
  return BucketizedColumn(source_column, tuple(boundaries))
