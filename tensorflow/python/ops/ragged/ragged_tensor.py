"""Tensors whose rows differ in length: enough to take the results of string ops apart."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.ops import array_ops, check_ops, math_ops
from tensorflow.python.ops.ragged.ragged_tensor_value import RaggedTensorValue
from tensorflow.python.util.tf_export import tf_export


def _indices(values: TensorLike) -> Tensor:
  vector = ops.convert_to_tensor(values, preferred_dtype=dtypes.int64)
  vector.shape.assert_has_rank(1)
  return math_ops.cast(vector, dtypes.int64)


def _count(values: Any) -> Tensor:
  if isinstance(values, RaggedTensor):
    return values.nrows()
  return array_ops.shape(values, out_type=dtypes.int64)[0]


@tf_export("RaggedTensor")
class RaggedTensor:
  """Row `i` is `values[row_splits[i]:row_splits[i + 1]]`; `values` may be ragged in turn.

  Make one with a `from_*` method. Ops do not take it: use `flat_values`, `to_tensor` or
  `to_sparse`.
  """

  def __init__(self, values: Any, row_splits: TensorLike) -> None:
    self._values = values if isinstance(values, RaggedTensor) else ops.convert_to_tensor(values)
    self._row_splits = _indices(row_splits)

  @classmethod
  def from_row_splits(
    cls, values: Any, row_splits: TensorLike, name: str | None = None, validate: bool = True
  ) -> "RaggedTensor":
    with ops.name_scope(name, "RaggedFromRowSplits", [row_splits]):
      ragged = cls(values, row_splits)
      if not validate:
        return ragged
      splits = ragged.row_splits
      message = "row_splits must rise from 0 to the number of values"
      checks = [
        check_ops.assert_equal(
          [splits[0], splits[-1]], [0, _count(ragged.values)], message=message
        ),
        check_ops.assert_non_negative(ragged.row_lengths(), message=message),
      ]
      with ops.control_dependencies(checks):
        return cls(ragged.values, array_ops.identity(splits))

  @classmethod
  def from_row_lengths(
    cls, values: Any, row_lengths: TensorLike, name: str | None = None, validate: bool = True
  ) -> "RaggedTensor":
    splits = array_ops.pad(math_ops.cumsum(_indices(row_lengths), 0), [[1, 0]])
    return cls.from_row_splits(values, splits, name, validate)

  @classmethod
  def from_value_rowids(
    cls,
    values: Any,
    value_rowids: TensorLike,
    nrows: TensorLike = None,
    name: str | None = None,
    validate: bool = True,
  ) -> "RaggedTensor":
    """`value_rowids` holds each value's row, in order. By default the last row is not empty."""
    rows = _indices(value_rowids)
    if validate:
      check = check_ops.assert_less_equal(
        rows[:-1], rows[1:], message="value_rowids must be sorted"
      )
      with ops.control_dependencies([check]):
        rows = array_ops.identity(rows)
    if nrows is None:
      nrows = math_ops.maximum(math_ops.reduce_max(rows), -1) + 1
    lengths = math_ops.unsorted_segment_sum(array_ops.ones_like(rows), rows, nrows)
    return cls.from_row_lengths(values, lengths, name, validate)

  @classmethod
  def from_nested_row_splits(
    cls,
    flat_values: TensorLike,
    nested_row_splits: Sequence[TensorLike],
    name: str | None = None,
    validate: bool = True,
  ) -> Any:
    result = flat_values
    for splits in reversed(nested_row_splits):
      result = cls.from_row_splits(result, splits, name, validate)
    return result

  @classmethod
  def from_sparse(cls, st_input: SparseTensor, name: str | None = None) -> "RaggedTensor":
    """Takes the entries of each row of an ordered sparse matrix, closing any gaps."""
    st_input.indices.shape.assert_is_compatible_with([None, 2])
    rows = st_input.indices[:, 0]
    return cls.from_value_rowids(st_input.values, rows, st_input.dense_shape[0], name)

  @property
  def values(self) -> Any:
    return self._values

  @property
  def row_splits(self) -> Tensor:
    return self._row_splits

  @property
  def nested_row_splits(self) -> tuple[Tensor, ...]:
    return self._row_splits, *getattr(self._values, "nested_row_splits", ())

  @property
  def flat_values(self) -> Tensor:
    return self._values.flat_values if isinstance(self._values, RaggedTensor) else self._values

  @property
  def ragged_rank(self) -> int:
    return len(self.nested_row_splits)

  @property
  def dtype(self) -> dtypes.DType:
    return self._values.dtype

  @property
  def shape(self) -> tensor_shape.TensorShape:
    rows = tensor_shape.TensorShape([self._row_splits.shape.with_rank(1)[0] - 1, None])
    return rows.concatenate(self._values.shape[1:])

  def nrows(self) -> Tensor:
    return _count(self._row_splits) - 1

  def row_starts(self) -> Tensor:
    return self._row_splits[:-1]

  def row_limits(self) -> Tensor:
    return self._row_splits[1:]

  def row_lengths(self) -> Tensor:
    return self.row_limits() - self.row_starts()

  def value_rowids(self) -> Tensor:
    """Returns the row of each of `values`."""
    limits, places = self.row_limits()[None], math_ops.range(self._row_splits[-1])[None]
    return array_ops.searchsorted(limits, places, "right", dtypes.int64)[0]

  def with_values(self, new_values: Any) -> "RaggedTensor":
    return RaggedTensor(new_values, self._row_splits)

  def with_flat_values(self, new_values: Any) -> "RaggedTensor":
    return self.from_nested_row_splits(new_values, self.nested_row_splits, validate=False)

  def bounding_shape(self) -> Tensor:
    """Returns the shape of the smallest dense tensor that has room for every row."""
    widths = [
      math_ops.maximum(math_ops.reduce_max(splits[1:] - splits[:-1]), 0)
      for splits in self.nested_row_splits
    ]
    inner = array_ops.shape(self.flat_values, out_type=dtypes.int64)[1:]
    return array_ops.concat([[self.nrows(), *widths], inner], 0)

  def _coordinates(self) -> list[Tensor]:
    """Returns the position of each of `flat_values` along the first axis and each ragged one."""
    rows = self.value_rowids()
    columns = math_ops.range(_count(rows)) - array_ops.gather(self._row_splits, rows)
    if not isinstance(self._values, RaggedTensor):
      return [rows, columns]
    parents, *inner = self._values._coordinates()
    return [array_ops.gather(rows, parents), array_ops.gather(columns, parents), *inner]

  def to_sparse(self, name: str | None = None) -> SparseTensor:
    """Returns the same entries as a sparse tensor. `flat_values` must be a vector."""
    with ops.name_scope(name, "RaggedToSparse", [self._row_splits]):
      indices = array_ops.stack(self._coordinates(), axis=1)
      return SparseTensor(indices, self.flat_values, self.bounding_shape())

  def to_tensor(self, default_value: TensorLike = None, name: str | None = None) -> Tensor:
    """Pads the rows with `default_value`, or else with zeros or empty strings."""
    with ops.name_scope(name, "RaggedToTensor", [self._row_splits]):
      flat = self.flat_values
      filler_shape = array_ops.concat([[1], array_ops.shape(flat)[1:]], 0)
      filler = array_ops.zeros(filler_shape, self.dtype)
      if default_value is not None:
        default_value = ops.convert_to_tensor(default_value, self.dtype)
        filler = array_ops.broadcast_to(default_value, filler_shape)
      sources = array_ops.scatter_nd(
        array_ops.stack(self._coordinates(), axis=1),
        math_ops.range(_count(flat)) + 1,
        self.bounding_shape()[: self.ragged_rank + 1],
      )
      dense = array_ops.gather(array_ops.concat([filler, flat], 0), sources)
      dense.set_shape(self.shape)
      return dense

  def _as_fetches(self) -> tuple[Callable[..., Any], list[Any]]:
    return lambda parts: RaggedTensorValue(*parts), [self._values, self._row_splits]

  def __repr__(self) -> str:
    return f"tf.RaggedTensor(values={self._values}, row_splits={self._row_splits})"


def is_ragged(value: Any) -> bool:
  return isinstance(value, RaggedTensor | RaggedTensorValue)
