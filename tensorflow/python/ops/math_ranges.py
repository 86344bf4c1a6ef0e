"""Evenly spaced numbers, and counts of the numbers in intervals."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_math_ops, math_casts, math_reductions
from tensorflow.python.util.tf_export import tf_export

linspace = tf_export("linspace", "lin_space")(gen_math_ops.lin_space)

# A range takes whichever of its arguments' types comes last here.
_RANGE_TYPES = [dtypes.int32, dtypes.int64, dtypes.bfloat16, dtypes.float32, dtypes.float64]


@tf_export("range")
def range(
  start: TensorLike,
  limit: TensorLike = None,
  delta: TensorLike = 1,
  dtype: Any = None,
  name: str | None = "range",
) -> Tensor:
  """Returns `start, start + delta, ...`, short of `limit`. One argument alone is the limit.

  >>> tf.range(3, 12, 4).eval()
  array([ 3,  7, 11], dtype=int32)
  """
  if limit is None:
    start, limit = 0, start
  with ops.name_scope(name, "Range", [start, limit, delta]) as name:
    arguments = [
      value if isinstance(value, Tensor) else ops.convert_to_tensor(value, dtype, label)
      for label, value in [("start", start), ("limit", limit), ("delta", delta)]
    ]
    if dtype is None:
      found = [argument.dtype.base_dtype for argument in arguments]
      if not set(found) <= set(_RANGE_TYPES):
        raise TypeError(f"A range cannot be made of {[t.name for t in found]}")
      dtype = max(found, key=_RANGE_TYPES.index)
    start, limit, delta = (math_casts.cast(argument, dtype) for argument in arguments)
    return gen_math_ops._range(start, limit, delta, name)


@tf_export("math.bincount", "bincount")
def bincount(
  arr: TensorLike,
  weights: TensorLike = None,
  minlength: TensorLike = None,
  maxlength: TensorLike = None,
  dtype: Any = dtypes.int32,
) -> Tensor:
  """Counts how often 0, 1, 2, ... occur in `arr`.

  Args:
    arr: Integers that are not negative.
    weights: What each element of `arr` counts for.
    minlength: The fewest bins to return.
    maxlength: The most bins to return. Values beyond them are ignored.
    dtype: The result's type if there are no weights.
  """
  with ops.name_scope("bincount", values=[arr, weights]):
    arr = ops.convert_to_tensor(arr, dtypes.int32, name="arr")
    size = gen_math_ops.maximum(math_reductions.reduce_max(arr), -1) + 1
    if minlength is not None:
      size = gen_math_ops.maximum(size, minlength)
    if maxlength is not None:
      size = gen_math_ops.minimum(size, maxlength)
    if weights is None:
      return gen_math_ops.bincount(arr, size, ops.convert_to_tensor([], dtype))
    # Unlike Bincount, this has a gradient and takes any type.
    bins = gen_math_ops.select(arr < size, arr, -gen_array_ops.ones_like(arr))
    return gen_math_ops.unsorted_segment_sum(weights, bins, size)
