"""The ways to say where rows end: by their splits, their lengths, or the row of each value."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, check_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


def integers(values: TensorLike, name: str) -> Tensor:
  """Returns a vector of int32 or int64; the latter if Python's numbers are given."""
  vector = ops.convert_to_tensor(values, name=name, preferred_dtype=dtypes.int64)
  if vector.dtype.base_dtype not in (dtypes.int32, dtypes.int64):
    raise ValueError(f"{name} must have dtype int32 or int64, not {vector.dtype.name}")
  vector.shape.assert_has_rank(1)
  return vector


def splits_of(lengths: Tensor) -> Tensor:
  return array_ops.pad(math_ops.cumsum(lengths, 0), [[1, 0]])


def places_in_rows(splits: Tensor) -> tuple[Tensor, Tensor]:
  """Returns the row and the column of each value."""
  rows = row_splits_to_segment_ids(splits)
  return rows, math_ops.range(splits[-1]) - array_ops.gather(splits, rows)


@tf_export("ragged.row_splits_to_segment_ids")
def row_splits_to_segment_ids(
  splits: TensorLike, name: str | None = None, out_type: Any = None
) -> Tensor:
  """Returns the row of each value.

  >>> tf.ragged.row_splits_to_segment_ids([0, 2, 2, 3]).eval().tolist()
  [0, 0, 2]
  """
  with ops.name_scope(name, "RaggedSplitsToSegmentIds", [splits]):
    splits = integers(splits, "splits")
    if splits.shape.num_elements() == 0:
      raise ValueError("Invalid row_splits: []")
    places = math_ops.range(splits[-1])
    return array_ops.searchsorted(
      splits[None, 1:], places[None], "right", out_type or splits.dtype
    )[0]


@tf_export("ragged.segment_ids_to_row_splits")
def segment_ids_to_row_splits(
  segment_ids: TensorLike,
  num_segments: TensorLike = None,
  out_type: Any = None,
  name: str | None = None,
) -> Tensor:
  """Undoes `row_splits_to_segment_ids`. Without `num_segments`, the last row is not empty."""
  with ops.name_scope(name, "SegmentIdsToRaggedSplits", [segment_ids, num_segments]):
    rows = integers(segment_ids, "segment_ids")
    if num_segments is None:
      num_segments = math_ops.maximum(math_ops.reduce_max(rows), -1) + 1
    num_segments = ops.convert_to_tensor(num_segments, name="num_segments")
    check = check_ops.assert_non_negative(rows, message="segment_ids must not be negative")
    with ops.control_dependencies([check]):
      ones = array_ops.ones_like(rows, out_type, optimize=False)
    splits = splits_of(math_ops.unsorted_segment_sum(ones, rows, num_segments))
    if (known := tensor_util.constant_value(num_segments)) is not None:
      splits.set_shape([known + 1])
    return splits
