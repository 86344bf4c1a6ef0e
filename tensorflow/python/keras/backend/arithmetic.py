"""Pointwise functions, reductions and products. Some names hide Python's built-ins."""

import builtins
from typing import Any

from tensorflow.python.framework import dtypes, ops, sparse_tensor
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.backend import config
from tensorflow.python.ops import array_ops, clip_ops, math_ops, sparse_ops
from tensorflow.python.util.tf_export import tf_export

abs = tf_export("keras.backend.abs")(math_ops.abs)
cos = tf_export("keras.backend.cos")(math_ops.cos)
sin = tf_export("keras.backend.sin")(math_ops.sin)
exp = tf_export("keras.backend.exp")(math_ops.exp)
log = tf_export("keras.backend.log")(math_ops.log)
round = tf_export("keras.backend.round")(math_ops.round)
sign = tf_export("keras.backend.sign")(math_ops.sign)
square = tf_export("keras.backend.square")(math_ops.square)
equal = tf_export("keras.backend.equal")(math_ops.equal)
not_equal = tf_export("keras.backend.not_equal")(math_ops.not_equal)
greater = tf_export("keras.backend.greater")(math_ops.greater)
greater_equal = tf_export("keras.backend.greater_equal")(math_ops.greater_equal)
less = tf_export("keras.backend.less")(math_ops.less)
less_equal = tf_export("keras.backend.less_equal")(math_ops.less_equal)
maximum = tf_export("keras.backend.maximum")(math_ops.maximum)
minimum = tf_export("keras.backend.minimum")(math_ops.minimum)


@tf_export("keras.backend.pow")
def pow(x: TensorLike, a: Any) -> Tensor:
  """Returns `x ** a`."""
  return math_ops.pow(x, a)


@tf_export("keras.backend.sqrt")
def sqrt(x: TensorLike) -> Tensor:
  """Returns the square root, which is taken to be 0 for negative numbers."""
  return math_ops.sqrt(math_ops.maximum(x, 0.0))


@tf_export("keras.backend.clip")
def clip(x: TensorLike, min_value: Any, max_value: Any) -> Tensor:
  """Limits `x` to a range. Either end may be None."""
  if min_value is None or max_value is None:
    x = ops.convert_to_tensor(x) if min_value is None else math_ops.maximum(x, min_value)
    return x if max_value is None else math_ops.minimum(x, max_value)
  if isinstance(min_value, int | float) and isinstance(max_value, int | float):
    max_value = builtins.max(min_value, max_value)
  return clip_ops.clip_by_value(x, min_value, max_value)


def _numeric(x: TensorLike) -> Tensor:
  x = ops.convert_to_tensor(x)
  return math_ops.cast(x, config.floatx()) if x.dtype.base_dtype == dtypes.bool else x


@tf_export("keras.backend.max")
def max(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns the largest element along `axis`."""
  return math_ops.reduce_max(x, axis, keepdims)


@tf_export("keras.backend.min")
def min(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns the smallest element along `axis`."""
  return math_ops.reduce_min(x, axis, keepdims)


@tf_export("keras.backend.sum")
def sum(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns the sum along `axis`."""
  return math_ops.reduce_sum(x, axis, keepdims)


@tf_export("keras.backend.prod")
def prod(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns the product along `axis`."""
  return math_ops.reduce_prod(x, axis, keepdims)


@tf_export("keras.backend.mean")
def mean(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns the mean along `axis`."""
  return math_ops.reduce_mean(_numeric(x), axis, keepdims)


@tf_export("keras.backend.any")
def any(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns whether any element is nonzero along `axis`."""
  return math_ops.reduce_any(math_ops.cast(x, dtypes.bool), axis, keepdims)


@tf_export("keras.backend.all")
def all(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns whether all elements are nonzero along `axis`."""
  return math_ops.reduce_all(math_ops.cast(x, dtypes.bool), axis, keepdims)


@tf_export("keras.backend.var")
def var(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns the variance along `axis`."""
  x = _numeric(x)
  return mean(math_ops.square(x - mean(x, axis, keepdims=True)), axis, keepdims)


@tf_export("keras.backend.std")
def std(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns the standard deviation along `axis`."""
  return math_ops.sqrt(var(x, axis, keepdims))


def logsumexp(x: TensorLike, axis: Any = None, keepdims: bool = False) -> Tensor:
  """Returns `log(sum(exp(x)))` along `axis`, without overflow."""
  return math_ops.reduce_logsumexp(x, axis, keepdims)


@tf_export("keras.backend.cumsum")
def cumsum(x: TensorLike, axis: Any = 0) -> Tensor:
  """Returns the running sum along `axis`."""
  return math_ops.cumsum(x, axis)


@tf_export("keras.backend.cumprod")
def cumprod(x: TensorLike, axis: Any = 0) -> Tensor:
  """Returns the running product along `axis`."""
  return math_ops.cumprod(x, axis)


@tf_export("keras.backend.argmax")
def argmax(x: TensorLike, axis: Any = -1) -> Tensor:
  """Returns the place of the largest element along `axis`."""
  return math_ops.argmax(x, axis)


@tf_export("keras.backend.argmin")
def argmin(x: TensorLike, axis: Any = -1) -> Tensor:
  """Returns the place of the smallest element along `axis`."""
  return math_ops.argmin(x, axis)


@tf_export("keras.backend.dot")
def dot(x: TensorLike, y: TensorLike) -> Tensor:
  """Sums products over the last axis of `x` and the last but one of `y`, like `np.dot`."""
  if isinstance(x, sparse_tensor.SparseTensor):
    return sparse_ops.sparse_tensor_dense_matmul(x, y)
  x, y = ops.convert_to_tensor(x), ops.convert_to_tensor(y)
  if x.shape.rank in (2, None) and y.shape.rank in (2, None):
    return math_ops.matmul(x, y)
  return math_ops.tensordot(x, y, [[x.shape.rank - 1], [builtins.max(y.shape.rank - 2, 0)]])


@tf_export("keras.backend.batch_dot")
def batch_dot(x: TensorLike, y: TensorLike, axes: Any = None) -> Tensor:
  """Multiplies corresponding items of two batches, summing over one of `axes` in each.

  All axes but the last two count as the batch's. The result has at least two axes.
  """
  x, y = ops.convert_to_tensor(x), ops.convert_to_tensor(y)
  x_rank, y_rank = x.shape.rank, y.shape.rank
  if axes is None:
    axes = x_rank - 1, builtins.max(y_rank - 2, 1)
  x_axis, y_axis = (axes, axes) if isinstance(axes, int) else axes
  x_axis, y_axis = x_axis % x_rank, y_axis % y_rank
  if x_rank == y_rank == 2:
    x = x if x_axis == y_axis else array_ops.transpose(x)
    return array_ops.expand_dims(math_ops.reduce_sum(x * y, y_axis), 1)
  rank = builtins.max(x_rank, y_rank)
  for _ in range(rank - x_rank):
    x = array_ops.expand_dims(x, -1)
  for _ in range(rank - y_rank):
    y = array_ops.expand_dims(y, -1)
  product = math_ops.matmul(x, y, transpose_a=x_axis != rank - 1, transpose_b=y_axis == rank - 1)
  if x_rank == y_rank:
    return product
  first = x_rank - 1 if x_rank < y_rank else x_rank + y_rank - 3
  return array_ops.squeeze(product, list(range(first, first + builtins.abs(x_rank - y_rank))))
