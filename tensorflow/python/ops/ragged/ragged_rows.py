"""Counting and picking the rows of tensors, dense or ragged.

`RaggedTensor`'s methods are made of these, so they know it only by its attributes.
"""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, check_ops, control_flow_ops, math_ops
from tensorflow.python.ops.ragged import segment_id_ops


def count(values: Any) -> Tensor:
  if isinstance(values, Tensor):
    return array_ops.shape(values, out_type=dtypes.int64)[0]
  return values.nrows()


def take(values: Any, indices: Tensor) -> Any:
  """Returns the rows `indices`, an int64 vector."""
  if isinstance(values, Tensor):
    return array_ops.gather(values, indices)
  starts, lengths = (
    array_ops.gather(x, indices) for x in (values.row_starts(), values.row_lengths())
  )
  return runs(values, starts, lengths)


def runs(ragged: Any, starts: Tensor, lengths: Tensor, step: Any = 1) -> Any:
  """Returns a row for each run of `ragged.values`, which has a start and a length."""
  splits = segment_id_ops.splits_of(lengths)
  rows, columns = segment_id_ops.places_in_rows(splits)
  return type(ragged)(take(ragged.values, array_ops.gather(starts, rows) + columns * step), splits)


def unpadded_lengths(rows: Tensor, padding: TensorLike) -> Tensor:
  """Returns how long dense rows are without the `padding` at their ends."""
  differs = math_ops.not_equal(rows, ops.convert_to_tensor(padding, rows.dtype, name="padding"))
  differs = math_ops.reduce_any(differs, math_ops.range(2, array_ops.rank(rows)))
  ends = math_ops.cast(differs, dtypes.int32) * math_ops.range(1, array_ops.shape(rows)[1] + 1)
  return math_ops.maximum(math_ops.reduce_max(ends, 1), 0)


def cut(rows: Tensor, lengths: TensorLike) -> tuple[Tensor, Tensor]:
  """Returns the values and the splits of dense rows, cut to `lengths` if those are given."""
  height, width = array_ops.unstack(array_ops.shape(rows, out_type=dtypes.int64)[:2], 2)
  lengths = (
    width
    if lengths is None
    else math_ops.cast(segment_id_ops.integers(lengths, "lengths"), dtypes.int64)
  )
  lengths = array_ops.broadcast_to(math_ops.maximum(math_ops.minimum(lengths, width), 0), [height])
  splits = segment_id_ops.splits_of(lengths)
  splits.set_shape([rows.shape[0] + 1])
  places = array_ops.stack(segment_id_ops.places_in_rows(splits), axis=1)
  return array_ops.gather_nd(rows, places), splits


def shared_splits(first: Tensor, *others: Tensor) -> Tensor:
  """Returns row splits that fail when they are run, unless all those given are the same."""
  message = "Inputs must have identical ragged splits"
  checks = []
  for other in others:
    if other is not first:
      # With their sizes in front and cut to one size, so that nothing is broadcast.
      a, b = (array_ops.concat([[count(x)], x], 0) for x in (first, other))
      checks.append(check_ops.assert_equal(a[: count(b)], b[: count(a)], message=message))
  return control_flow_ops.with_dependencies(checks, first) if checks else first
