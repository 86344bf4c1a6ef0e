"""Functions that combine the elements along axes.

`axis` is one axis, several, or None for all. With `keepdims` they remain, with size 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python.framework import constant_op, dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_math_ops, math_casts
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

arg_max = tf_export("arg_max")(gen_math_ops.arg_max)
arg_min = tf_export("arg_min")(gen_math_ops.arg_min)


def _spelled(axis: Any, old_axis: Any, keepdims: Any, old_keepdims: Any) -> tuple[Any, bool]:
  axis = deprecated_argument_lookup("axis", axis, "reduction_indices", old_axis)
  return axis, bool(deprecated_argument_lookup("keepdims", keepdims, "keep_dims", old_keepdims))


def _reduce(
  reducer: Callable[..., Tensor], x: TensorLike, axis: TensorLike, keepdims: bool, name: str | None
) -> Tensor:
  if axis is not None:
    return reducer(x, axis, keepdims, name)
  with ops._get_graph_from_inputs([x]).as_default():
    shape = x.shape if isinstance(x, Tensor) else (x := ops.convert_to_tensor(x)).shape
    if shape.rank is not None:
      return reducer(x, constant_op.constant(np.arange(shape.rank, dtype=np.int32)), keepdims, name)
    result = reducer(x, gen_math_ops._range(0, gen_array_ops.rank(x), 1), keepdims, name)
  if not keepdims:
    result.set_shape([])
  return result


@tf_export("math.reduce_sum", "reduce_sum")
def reduce_sum(
  input_tensor: TensorLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Adds along `axis`, or all axes. Rounding errors stay small however long they are."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  return _reduce(gen_math_ops._sum, input_tensor, axis, keepdims, name)


@tf_export("math.reduce_mean", "reduce_mean")
def reduce_mean(
  input_tensor: TensorLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Averages along `axis`, or all axes. A mean of integers rounds toward zero."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  return _reduce(gen_math_ops.mean, input_tensor, axis, keepdims, name)


@tf_export("math.reduce_prod", "reduce_prod")
def reduce_prod(
  input_tensor: TensorLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Multiplies along `axis`, or all axes."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  return _reduce(gen_math_ops.prod, input_tensor, axis, keepdims, name)


@tf_export("math.reduce_max", "reduce_max")
def reduce_max(
  input_tensor: TensorLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Returns the largest element along `axis`, or all axes; NaN if there is one."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  return _reduce(gen_math_ops._max, input_tensor, axis, keepdims, name)


@tf_export("math.reduce_min", "reduce_min")
def reduce_min(
  input_tensor: TensorLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Returns the smallest element along `axis`, or all axes; NaN if there is one."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  return _reduce(gen_math_ops._min, input_tensor, axis, keepdims, name)


@tf_export("math.reduce_all", "reduce_all")
def reduce_all(
  input_tensor: TensorLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Returns whether every element along `axis`, or all axes, is true."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  return _reduce(gen_math_ops._all, input_tensor, axis, keepdims, name)


@tf_export("math.reduce_any", "reduce_any")
def reduce_any(
  input_tensor: TensorLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Returns whether some element along `axis`, or all axes, is true."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  return _reduce(gen_math_ops._any, input_tensor, axis, keepdims, name)


@tf_export("math.reduce_logsumexp", "reduce_logsumexp")
def reduce_logsumexp(
  input_tensor: TensorLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Returns `log(reduce_sum(exp(input_tensor)))`, without overflowing on the way."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  with ops.name_scope(name, "ReduceLogSumExp", [input_tensor]):
    x = ops.convert_to_tensor(input_tensor)
    peak = gen_array_ops.stop_gradient(reduce_max(x, axis, keepdims=True))
    peak = gen_math_ops.select(gen_math_ops.is_finite(peak), peak, gen_array_ops.zeros_like(peak))
    rest = gen_math_ops.log(reduce_sum(gen_math_ops.exp(x - peak), axis, keepdims))
    return rest + (peak if keepdims else reduce_sum(peak, axis))  # That sum only drops the axes.


@tf_export("math.reduce_euclidean_norm")
def reduce_euclidean_norm(
  input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
  """Returns `sqrt(reduce_sum(abs(input_tensor) ** 2))`."""
  return _reduce(gen_math_ops.euclidean_norm, input_tensor, axis, keepdims, name)


@tf_export("math.reduce_variance")
def reduce_variance(
  input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
  """Returns the mean squared distance from the mean."""
  with ops.name_scope(name, "reduce_variance", [input_tensor]):
    x = ops.convert_to_tensor(input_tensor)
    mean = reduce_mean(x, axis, keepdims=True)
    return reduce_mean(gen_math_ops.squared_difference(x, mean), axis, keepdims)


@tf_export("math.reduce_std")
def reduce_std(
  input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
  """Returns the square root of `reduce_variance`."""
  with ops.name_scope(name, "reduce_std", [input_tensor]):
    return gen_math_ops.sqrt(reduce_variance(input_tensor, axis, keepdims))


@tf_export("math.count_nonzero", "count_nonzero")
def count_nonzero(
  input_tensor: TensorLike = None,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  dtype: Any = dtypes.int64,
  name: str | None = None,
  reduction_indices: TensorLike = None,
  keep_dims: bool | None = None,
  input: TensorLike = None,
) -> Tensor:
  """Counts the elements that are not 0, False or the empty string."""
  axis, keepdims = _spelled(axis, reduction_indices, keepdims, keep_dims)
  x = deprecated_argument_lookup("input", input, "input_tensor", input_tensor)
  with ops.name_scope(name, "count_nonzero", [x]):
    x = ops.convert_to_tensor(x, name="input")
    if x.dtype.base_dtype == dtypes.string:
      x = gen_math_ops.not_equal(x, "")
    ones = math_casts.cast(math_casts.cast(x, dtypes.bool), dtypes.int64)
    return math_casts.cast(reduce_sum(ones, axis, keepdims), dtype)


@tf_export("math.argmax", "argmax")
def argmax(
  input: TensorLike,
  axis: TensorLike = None,
  name: str | None = None,
  dimension: TensorLike = None,
  output_type: Any = dtypes.int64,
) -> Tensor:
  """Returns where the largest element first is along `axis`, which is 0 by default."""
  axis = deprecated_argument_lookup("axis", axis, "dimension", dimension)
  return arg_max(input, 0 if axis is None else axis, output_type, name)


@tf_export("math.argmin", "argmin")
def argmin(
  input: TensorLike,
  axis: TensorLike = None,
  name: str | None = None,
  dimension: TensorLike = None,
  output_type: Any = dtypes.int64,
) -> Tensor:
  """Returns where the smallest element first is along `axis`, which is 0 by default."""
  axis = deprecated_argument_lookup("axis", axis, "dimension", dimension)
  return arg_min(input, 0 if axis is None else axis, output_type, name)


@tf_export("math.cumsum", "cumsum")
def cumsum(
  x: TensorLike,
  axis: TensorLike = 0,
  exclusive: bool = False,
  reverse: bool = False,
  name: str | None = None,
) -> Tensor:
  """Returns running sums. `exclusive` leaves out each element itself; `reverse` runs back."""
  return gen_math_ops.cumsum(x, axis, exclusive, reverse, name)


@tf_export("math.cumprod", "cumprod")
def cumprod(
  x: TensorLike,
  axis: TensorLike = 0,
  exclusive: bool = False,
  reverse: bool = False,
  name: str | None = None,
) -> Tensor:
  """Returns running products. `exclusive` leaves out each element itself; `reverse` runs back."""
  return gen_math_ops.cumprod(x, axis, exclusive, reverse, name)
