"""Functions that combine the rows of a tensor that have the same segment id."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import IndexedSlices, Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_math_ops, math_casts
from tensorflow.python.util.tf_export import tf_export

segment_sum = tf_export("math.segment_sum", "segment_sum")(gen_math_ops.segment_sum)
segment_prod = tf_export("math.segment_prod", "segment_prod")(gen_math_ops.segment_prod)
segment_mean = tf_export("math.segment_mean", "segment_mean")(gen_math_ops.segment_mean)
segment_max = tf_export("math.segment_max", "segment_max")(gen_math_ops.segment_max)
segment_min = tf_export("math.segment_min", "segment_min")(gen_math_ops.segment_min)
unsorted_segment_sum = tf_export("math.unsorted_segment_sum", "unsorted_segment_sum")(
  gen_math_ops.unsorted_segment_sum
)
unsorted_segment_prod = tf_export("math.unsorted_segment_prod", "unsorted_segment_prod")(
  gen_math_ops.unsorted_segment_prod
)
unsorted_segment_max = tf_export("math.unsorted_segment_max", "unsorted_segment_max")(
  gen_math_ops.unsorted_segment_max
)
unsorted_segment_min = tf_export("math.unsorted_segment_min", "unsorted_segment_min")(
  gen_math_ops.unsorted_segment_min
)


def _sums_and_counts(
  data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike
) -> tuple[Tensor, Tensor]:
  """Returns each segment's sum, and its number of rows (at least 1), ready to be broadcast."""
  sums = unsorted_segment_sum(data, segment_ids, num_segments)
  ones = gen_array_ops.ones_like(segment_ids)
  counts = gen_math_ops.maximum(unsorted_segment_sum(ones, segment_ids, num_segments), 1)
  row = gen_array_ops.ones_like(gen_array_ops.shape(sums)[1:])
  shape = gen_array_ops.concat_v2([gen_array_ops.shape(counts), row], 0)
  return sums, math_casts.cast(gen_array_ops.reshape(counts, shape), sums.dtype)


@tf_export("math.unsorted_segment_mean", "unsorted_segment_mean")
def unsorted_segment_mean(
  data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike, name: str | None = None
) -> Tensor:
  """Averages rows by their ids; a segment without any is 0. Negative ids are dropped."""
  with ops.name_scope(name, "UnsortedSegmentMean", [data, segment_ids]):
    sums, counts = _sums_and_counts(data, segment_ids, num_segments)
    return sums / counts


@tf_export("math.unsorted_segment_sqrt_n", "unsorted_segment_sqrt_n")
def unsorted_segment_sqrt_n(
  data: TensorLike, segment_ids: TensorLike, num_segments: TensorLike, name: str | None = None
) -> Tensor:
  """Adds rows by their ids, and divides each sum by the square root of its number of rows."""
  with ops.name_scope(name, "UnsortedSegmentSqrtN", [data, segment_ids]):
    sums, counts = _sums_and_counts(data, segment_ids, num_segments)
    return sums / gen_math_ops.sqrt(counts)


@tf_export("sparse.segment_sum", "sparse_segment_sum")
def sparse_segment_sum(
  data: TensorLike,
  indices: TensorLike,
  segment_ids: TensorLike,
  name: str | None = None,
  num_segments: TensorLike = None,
) -> Tensor:
  """Returns `segment_sum(gather(data, indices), segment_ids)`, with `num_segments` rows."""
  inputs = data, indices, segment_ids
  if num_segments is None:
    return gen_math_ops.sparse_segment_sum(*inputs, name)
  return gen_math_ops.sparse_segment_sum_with_num_segments(*inputs, num_segments, name)


@tf_export("sparse.segment_mean", "sparse_segment_mean")
def sparse_segment_mean(
  data: TensorLike,
  indices: TensorLike,
  segment_ids: TensorLike,
  name: str | None = None,
  num_segments: TensorLike = None,
) -> Tensor:
  """Like `sparse_segment_sum`, but divides each sum by its number of rows."""
  inputs = data, indices, segment_ids
  if num_segments is None:
    return gen_math_ops.sparse_segment_mean(*inputs, name)
  return gen_math_ops.sparse_segment_mean_with_num_segments(*inputs, num_segments, name)


@tf_export("sparse.segment_sqrt_n", "sparse_segment_sqrt_n")
def sparse_segment_sqrt_n(
  data: TensorLike,
  indices: TensorLike,
  segment_ids: TensorLike,
  name: str | None = None,
  num_segments: TensorLike = None,
) -> Tensor:
  """Like `sparse_segment_sum`, but divides each sum by the root of its number of rows."""
  inputs = data, indices, segment_ids
  if num_segments is None:
    return gen_math_ops.sparse_segment_sqrt_n(*inputs, name)
  return gen_math_ops.sparse_segment_sqrt_n_with_num_segments(*inputs, num_segments, name)


def _as_indexed_slices_list(inputs: Sequence[Any]) -> list[IndexedSlices]:
  """Returns each input as slices, a tensor as all of its rows, with one type of index."""

  def as_slices(x: Any) -> IndexedSlices:
    if isinstance(x, IndexedSlices):
      return x
    shape = gen_array_ops.shape(x)
    return IndexedSlices(x, gen_math_ops._range(0, shape[0], 1), shape)

  slices = [as_slices(x) for x in ops.convert_n_to_tensor_or_indexed_slices(inputs)]
  if len({x.indices.dtype for x in slices}) < 2:
    return slices
  return [
    IndexedSlices(x.values, math_casts.cast(x.indices, dtypes.int64), x.dense_shape) for x in slices
  ]
