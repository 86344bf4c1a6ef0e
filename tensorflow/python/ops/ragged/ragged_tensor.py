"""Tensors whose rows differ in length."""

import reprlib
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.ops import array_ops, check_ops, math_ops
from tensorflow.python.ops.ragged import (
  ragged_getitem,
  ragged_operators,
  ragged_rows,
  segment_id_ops,
)
from tensorflow.python.ops.ragged.ragged_tensor_value import RaggedTensorValue
from tensorflow.python.util.tf_export import tf_export


def _indices(values: TensorLike, name: str) -> Tensor:
  return math_ops.cast(segment_id_ops.integers(values, name), dtypes.int64)


def check_row_splits_dtype(dtype: Any) -> None:
  if dtypes.as_dtype(dtype) != dtypes.int64:
    raise NotImplementedError(f"row_splits_dtype={dtype!r} is not supported: splits are int64")


def convert_to_tensor_or_ragged_tensor(value: Any, dtype: Any = None, name: Any = None) -> Any:
  if isinstance(value, RaggedTensorValue):
    values = convert_to_tensor_or_ragged_tensor(value.values, dtype, name)
    return RaggedTensor(values, value.row_splits)
  if not isinstance(value, RaggedTensor):
    return ops.convert_to_tensor(value, dtype, name)
  if dtype is not None and value.dtype != dtype:
    raise ValueError(f"{name} must have dtype {dtype.name}, not {value.dtype.name}")
  return value


@tf_export("RaggedTensor")
class RaggedTensor:
  """Row `i` is `values[row_splits[i]:row_splits[i + 1]]`; `values` may be ragged in turn.

  Make one with a `from_*` method. It has subscripts and operators, and can be fed and fetched. Ops
  do not take it: use `tf.ragged.map_flat_values`, `to_tensor` or `to_sparse`.
  """

  __array_priority__ = 100  # `array + ragged` is this class's operator.

  def __init__(self, values: Any, row_splits: TensorLike) -> None:
    self._values = convert_to_tensor_or_ragged_tensor(values, name="values")
    self._row_splits = _indices(row_splits, "row_splits")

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
          [splits[0], splits[-1]], [0, ragged_rows.count(ragged.values)], message=message
        ),
        check_ops.assert_non_negative(ragged.row_lengths(), message=message),
      ]
      with ops.control_dependencies(checks):
        return cls(ragged.values, array_ops.identity(splits))

  @classmethod
  def from_row_lengths(
    cls, values: Any, row_lengths: TensorLike, name: str | None = None, validate: bool = True
  ) -> "RaggedTensor":
    splits = segment_id_ops.splits_of(_indices(row_lengths, "row_lengths"))
    return cls.from_row_splits(values, splits, name, validate)

  @classmethod
  def from_row_starts(
    cls, values: Any, row_starts: TensorLike, name: str | None = None, validate: bool = True
  ) -> "RaggedTensor":
    values = convert_to_tensor_or_ragged_tensor(values, name="values")
    splits = array_ops.concat([_indices(row_starts, "row_starts"), [ragged_rows.count(values)]], 0)
    return cls.from_row_splits(values, splits, name, validate)

  @classmethod
  def from_row_limits(
    cls, values: Any, row_limits: TensorLike, name: str | None = None, validate: bool = True
  ) -> "RaggedTensor":
    splits = array_ops.pad(_indices(row_limits, "row_limits"), [[1, 0]])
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
    rows = _indices(value_rowids, "value_rowids")
    if validate:
      check = check_ops.assert_less_equal(
        rows[:-1], rows[1:], message="value_rowids must be sorted"
      )
      with ops.control_dependencies([check]):
        rows = array_ops.identity(rows)
    splits = segment_id_ops.segment_ids_to_row_splits(rows, nrows)
    return cls.from_row_splits(values, splits, name, validate)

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
  def from_nested_row_lengths(
    cls,
    flat_values: TensorLike,
    nested_row_lengths: Sequence[TensorLike],
    name: str | None = None,
    validate: bool = True,
  ) -> Any:
    splits = [segment_id_ops.splits_of(_indices(x, "row_lengths")) for x in nested_row_lengths]
    return cls.from_nested_row_splits(flat_values, splits, name, validate)

  @classmethod
  def from_nested_value_rowids(
    cls,
    flat_values: TensorLike,
    nested_value_rowids: Sequence[TensorLike],
    nested_nrows: Sequence[TensorLike] | None = None,
    name: str | None = None,
    validate: bool = True,
  ) -> Any:
    counts = [None] * len(nested_value_rowids) if nested_nrows is None else nested_nrows
    if len(counts) != len(nested_value_rowids):
      raise ValueError("nested_nrows must have the same length as nested_value_rowids")
    result = flat_values
    for rows, nrows in zip(reversed(nested_value_rowids), reversed(counts)):
      result = cls.from_value_rowids(result, rows, nrows, name, validate)
    return result

  @classmethod
  def from_tensor(
    cls,
    tensor: TensorLike,
    lengths: Any = None,
    padding: TensorLike = None,
    ragged_rank: int = 1,
    name: str | None = None,
    row_splits_dtype: Any = dtypes.int64,
  ) -> Any:
    """Makes `ragged_rank` axes ragged, from the second on.

    Rows of the last of them are cut to `lengths`, or lose the `padding` at their ends. `lengths`
    may also be a list with a vector for each ragged axis.
    """
    check_row_splits_dtype(row_splits_dtype)
    if lengths is not None and padding is not None:
      raise ValueError("Specify lengths or padding, but not both")
    if ragged_rank < 0:
      raise ValueError(f"ragged_rank must not be negative, got {ragged_rank}")
    with ops.name_scope(name, "RaggedFromTensor", [tensor]):
      values = ops.convert_to_tensor(tensor, name="tensor")
      levels = [*[None] * (ragged_rank - 1), lengths][:ragged_rank]
      if (
        isinstance(lengths, list | tuple)
        and lengths
        and ops.convert_to_tensor(lengths[0]).shape.rank
      ):
        levels = list(lengths)
      values.shape.with_rank_at_least(len(levels) + 1)
      nested_splits = []
      for depth, level in enumerate(levels, 1):
        if padding is not None and depth == len(levels):
          level = ragged_rows.unpadded_lengths(values, padding)
        values, splits = ragged_rows.cut(values, level)
        nested_splits.append(splits)
      return cls.from_nested_row_splits(values, nested_splits, validate=False)

  @classmethod
  def from_sparse(
    cls, st_input: SparseTensor, name: str | None = None, row_splits_dtype: Any = dtypes.int64
  ) -> "RaggedTensor":
    """Takes the entries of each row of an ordered sparse matrix, closing any gaps."""
    check_row_splits_dtype(row_splits_dtype)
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

  def nrows(self, out_type: Any = None, name: str | None = None) -> Tensor:
    size = array_ops.size(self._row_splits, out_type=out_type or dtypes.int64)
    return math_ops.subtract(size, 1, name=name)

  def row_starts(self, name: str | None = None) -> Tensor:
    with ops.name_scope(name, "RaggedRowStarts", [self._row_splits]):
      return self._row_splits[:-1]

  def row_limits(self, name: str | None = None) -> Tensor:
    with ops.name_scope(name, "RaggedRowLimits", [self._row_splits]):
      return self._row_splits[1:]

  def row_lengths(self, axis: int = 1, name: str | None = None) -> Any:
    """Returns the sizes along `axis`, laid out as the axes before it are."""
    rank = self.shape.rank
    if (axis < 0 and rank is None) or (rank is not None and not -rank <= axis < rank):
      raise ValueError(f"axis={axis} is out of bounds for the shape {self.shape}")
    axis = axis + (rank or 0) if axis < 0 else axis
    with ops.name_scope(name, "RaggedRowLengths", [self._row_splits]):
      if axis < 2:
        return self.row_limits() - self.row_starts() if axis else self.nrows()
      if isinstance(self._values, RaggedTensor):
        return self.with_values(self._values.row_lengths(axis - 1))
      shape = array_ops.shape(self._values, out_type=dtypes.int64)
      return self.with_values(array_ops.fill(shape[: axis - 1], shape[axis - 1]))

  def nested_row_lengths(self, name: str | None = None) -> tuple[Tensor, ...]:
    with ops.name_scope(name, "RaggedNestedRowLengths", [self._row_splits]):
      return tuple(splits[1:] - splits[:-1] for splits in self.nested_row_splits)

  def value_rowids(self, name: str | None = None) -> Tensor:
    """Returns the row of each of `values`."""
    return segment_id_ops.row_splits_to_segment_ids(self._row_splits, name)

  def with_values(self, new_values: Any) -> "RaggedTensor":
    return RaggedTensor(new_values, self._row_splits)

  def with_flat_values(self, new_values: Any) -> "RaggedTensor":
    return self.from_nested_row_splits(new_values, self.nested_row_splits, validate=False)

  def bounding_shape(
    self, axis: TensorLike = None, name: str | None = None, out_type: Any = None
  ) -> Tensor:
    """Returns the shape, or some sizes, of the smallest dense tensor with room for every row."""
    with ops.name_scope(name, "RaggedBoundingBox", [self._row_splits]):
      widths = [math_ops.maximum(math_ops.reduce_max(x), 0) for x in self.nested_row_lengths()]
      inner = array_ops.shape(self.flat_values, out_type=dtypes.int64)[1:]
      shape = array_ops.concat([[self.nrows(), *widths], inner], 0)
      shape = shape if axis is None else array_ops.gather(shape, axis)
      return math_ops.cast(shape, out_type or dtypes.int64)

  def _coordinates(self) -> list[Tensor]:
    """Returns the position of each of `flat_values` along the first axis and each ragged one."""
    rows, columns = segment_id_ops.places_in_rows(self._row_splits)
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
        math_ops.range(ragged_rows.count(flat)) + 1,
        self.bounding_shape()[: self.ragged_rank + 1],
      )
      dense = array_ops.gather(array_ops.concat([filler, flat], 0), sources)
      dense.set_shape(self.shape)
      return dense

  def _as_fetches(self) -> tuple[Callable[..., Any], list[Any]]:
    return lambda parts: RaggedTensorValue(*parts), [self._values, self._row_splits]

  def _as_feeds(self, value: Any) -> list[Any]:
    """Returns what to feed to the parts that `_as_fetches` lists."""
    if getattr(value, "ragged_rank", None) != self.ragged_rank:
      raise TypeError(
        f"Feed this RaggedTensor a tf.ragged.constant_value of ragged_rank {self.ragged_rank}, "
        f"not {reprlib.repr(value)}"
      )
    return [value.values, value.row_splits]

  def __getitem__(self, key: Any) -> Any:
    return ragged_getitem.subscript(self, key)

  def __iter__(self) -> NoReturn:
    raise TypeError(
      "A RaggedTensor is not iterable. Its value, which a session returns, has to_list."
    )

  def __bool__(self) -> NoReturn:
    raise TypeError("RaggedTensor may not be used as a boolean.")

  def __repr__(self) -> str:
    return f"tf.RaggedTensor(values={self._values}, row_splits={self._row_splits})"


def _refuse_conversion(value: RaggedTensor, **_options: Any) -> NoReturn:
  raise TypeError(
    f"Expected a Tensor, but got a RaggedTensor of shape {value.shape}. Use "
    "tf.ragged.map_flat_values, or its to_tensor() or to_sparse()."
  )


ops.register_tensor_conversion_function(RaggedTensor, _refuse_conversion)
for _name in ragged_operators.NAMES:
  setattr(RaggedTensor, _name, ragged_operators.operator(_name))


def is_ragged(value: Any) -> bool:
  return isinstance(value, RaggedTensor | RaggedTensorValue)
