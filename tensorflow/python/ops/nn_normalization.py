"""Moments, and normalizations by them."""

import math
from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import constant_op, dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

# cuDNN takes no less, and results should not depend on the device.
_LEAST_FUSED_EPSILON = 1.001e-5

lrn = tf_export("nn.lrn", "nn.local_response_normalization")(gen_nn_ops.lrn)


@tf_export("nn.l2_normalize", "math.l2_normalize", "linalg.l2_normalize")
def l2_normalize(
  x: TensorLike,
  axis: TensorLike = None,
  epsilon: TensorLike = 1e-12,
  name: str | None = None,
  dim: TensorLike = None,
) -> Tensor:
  """Returns `x / sqrt(max(sum(x**2, axis), epsilon))`."""
  axis = deprecated_argument_lookup("axis", axis, "dim", dim)
  with ops.name_scope(name, "l2_normalize", [x]) as scope:
    x = ops.convert_to_tensor(x, name="x")
    energy = math_ops.reduce_sum(math_ops.square(x), axis, keepdims=True)
    return math_ops.multiply(x, math_ops.rsqrt(math_ops.maximum(energy, epsilon)), name=scope)


@tf_export("nn.zero_fraction", "math.zero_fraction")
def zero_fraction(value: TensorLike, name: str | None = None) -> Tensor:
  """Returns the share of `value` that is zero, as a float32 scalar; NaN if it is empty."""
  with ops.name_scope(name, "zero_fraction", [value]):
    value = ops.convert_to_tensor(value, name="value")
    nonzero = math_ops.count_nonzero(value)  # int64: a float32 count is inexact past 2**24.
    size = array_ops.size(value, out_type=dtypes.int64)
    return math_ops.cast((size - nonzero) / size, dtypes.float32, name="fraction")


def _widened(x: Tensor) -> Tensor:
  """float16 is too narrow for sums of squares."""
  return math_ops.cast(x, dtypes.float32) if x.dtype.base_dtype == dtypes.float16 else x


def _finish_moments(
  results: Sequence[Tensor], axes: TensorLike, keepdims: bool | None, dtype: dtypes.DType
) -> tuple[Tensor, Tensor]:
  """Takes a mean and a variance whose reduced axes were kept."""
  if not keepdims:
    if isinstance(axes, list | tuple) and axes and all(isinstance(axis, int) for axis in axes):
      results = [array_ops.squeeze(result, axes) for result in results]
    else:  # Squeeze takes only constant axes, and takes none to mean all.
      results = [math_ops.reduce_sum(result, axes) for result in results]
  mean, variance = (math_ops.cast(result, dtype.base_dtype) for result in results)
  return mean, variance


@tf_export("nn.moments")
def moments(
  x: TensorLike,
  axes: TensorLike,
  shift: TensorLike = None,
  name: str | None = None,
  keep_dims: bool | None = None,
  keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
  """Returns the mean and the variance of `x` over `axes`. No `shift` could change them."""
  keepdims = deprecated_argument_lookup("keepdims", keepdims, "keep_dims", keep_dims)
  with ops.name_scope(name, "moments", [x, axes]):
    x = ops.convert_to_tensor(x, name="x")
    wide = _widened(x)
    mean = math_ops.reduce_mean(wide, axes, keepdims=True, name="mean")
    # The variance is stationary in the mean, so that path of the gradient would sum to zero.
    squares = math_ops.squared_difference(wide, array_ops.stop_gradient(mean))
    variance = math_ops.reduce_mean(squares, axes, keepdims=True, name="variance")
    return _finish_moments([mean, variance], axes, keepdims, x.dtype)


@tf_export("nn.weighted_moments")
def weighted_moments(
  x: TensorLike,
  axes: TensorLike,
  frequency_weights: TensorLike,
  name: str | None = None,
  keep_dims: bool | None = None,
  keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
  """Like `moments`, counting each element as often as `frequency_weights` says."""
  keepdims = deprecated_argument_lookup("keepdims", keepdims, "keep_dims", keep_dims)
  with ops.name_scope(name, "weighted_moments", [x, frequency_weights, axes]):
    x = ops.convert_to_tensor(x, name="x")
    wide = _widened(x)
    weights = math_ops.cast(frequency_weights, wide.dtype.base_dtype) + array_ops.zeros_like(wide)
    shares = weights / math_ops.reduce_sum(weights, axes, keepdims=True)
    mean = math_ops.reduce_sum(shares * wide, axes, keepdims=True)
    squares = math_ops.squared_difference(wide, mean)
    variance = math_ops.reduce_sum(shares * squares, axes, keepdims=True)
    return _finish_moments([mean, variance], axes, keepdims, x.dtype)


@tf_export("nn.sufficient_statistics")
def sufficient_statistics(
  x: TensorLike,
  axes: Sequence[int],
  shift: TensorLike = None,
  keep_dims: bool | None = None,
  name: str | None = None,
  keepdims: bool | None = None,
) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
  """Returns the count, sum and sum of squares of `x - shift` over `axes`, and `shift`."""
  keepdims = bool(deprecated_argument_lookup("keepdims", keepdims, "keep_dims", keep_dims))
  axes = sorted(set(axes))
  with ops.name_scope(name, "sufficient_statistics", [x, shift]):
    x = ops.convert_to_tensor(x, name="x")
    sizes: list[Any] = [x.shape[axis].value or array_ops.shape(x)[axis] for axis in axes]
    count = math_ops.cast(math.prod(sizes), x.dtype.base_dtype)
    if shift is not None:
      shift = ops.convert_to_tensor(shift, x.dtype.base_dtype, name="shift")
      x -= shift
    total = math_ops.reduce_sum(x, axes, keepdims=keepdims, name="mean_ss")
    squares = math_ops.reduce_sum(math_ops.square(x), axes, keepdims=keepdims, name="var_ss")
    return count, total, squares, shift


@tf_export("nn.normalize_moments")
def normalize_moments(
  counts: TensorLike,
  mean_ss: TensorLike,
  variance_ss: TensorLike,
  shift: TensorLike,
  name: str | None = None,
) -> tuple[Tensor, Tensor]:
  """Returns the mean and the variance, from the results of `sufficient_statistics`."""
  with ops.name_scope(name, "normalize", [counts, mean_ss, variance_ss, shift]):
    share = math_ops.reciprocal(counts, name="divisor")
    offset = math_ops.multiply(mean_ss, share, name="mean" if shift is None else "shifted_mean")
    variance = math_ops.subtract(share * variance_ss, math_ops.square(offset), name="variance")
    return offset if shift is None else math_ops.add(offset, shift, name="mean"), variance


@tf_export("nn.batch_normalization")
def batch_normalization(
  x: TensorLike,
  mean: TensorLike,
  variance: TensorLike,
  offset: TensorLike,
  scale: TensorLike,
  variance_epsilon: TensorLike,
  name: str | None = None,
) -> Tensor:
  """Returns `(x - mean) / sqrt(variance + variance_epsilon) * scale + offset`.

  `scale` and `offset` may be None.
  """
  with ops.name_scope(name, "batchnorm", [x, mean, variance, scale, offset]):
    x = ops.convert_to_tensor(x, name="x")
    factor = math_ops.rsqrt(variance + variance_epsilon)
    if scale is not None:
      factor *= scale
    shift = -(factor * mean) if offset is None else offset - factor * mean
    dtype = x.dtype.base_dtype
    return x * math_ops.cast(factor, dtype) + math_ops.cast(shift, dtype)


@tf_export("nn.batch_norm_with_global_normalization")
def batch_norm_with_global_normalization(
  t: TensorLike = None,
  m: TensorLike = None,
  v: TensorLike = None,
  beta: TensorLike = None,
  gamma: TensorLike = None,
  variance_epsilon: TensorLike = None,
  scale_after_normalization: bool | None = None,
  name: str | None = None,
  input: TensorLike = None,
  mean: TensorLike = None,
  variance: TensorLike = None,
) -> Tensor:
  """An old form of `batch_normalization`; `gamma` applies only if `scale_after_normalization`."""
  t = deprecated_argument_lookup("input", input, "t", t)
  m = deprecated_argument_lookup("mean", mean, "m", m)
  v = deprecated_argument_lookup("variance", variance, "v", v)
  scale = gamma if scale_after_normalization else None
  return batch_normalization(t, m, v, beta, scale, variance_epsilon, name)


@tf_export("nn.fused_batch_norm")
def fused_batch_norm(
  x: TensorLike,
  scale: TensorLike,
  offset: TensorLike,
  mean: TensorLike = None,
  variance: TensorLike = None,
  epsilon: float = 0.001,
  data_format: str = "NHWC",
  is_training: bool = True,
  name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
  """Normalizes each channel of a batch of images, in one op.

  Args:
    x: The images.
    scale: A factor for each channel.
    offset: A term for each channel.
    mean: What to subtract if not training; None if training.
    variance: Likewise, the variance to divide out.
    epsilon: Added to the variance. It is raised to 1.001e-5 if it is less.
    data_format: "NHWC" or "NCHW".
    is_training: Whether to use the moments of `x` itself.
    name: The op's name.

  Returns:
    The result, the mean and the variance. In training, this variance has Bessel's correction.
  """
  if is_training and (mean is not None or variance is not None):
    raise ValueError("Both 'mean' and 'variance' must be None if is_training is True.")
  x = ops.convert_to_tensor(x, name="input")
  mean, variance = (constant_op.constant([]) if m is None else m for m in (mean, variance))
  is_narrow = x.dtype.base_dtype in (dtypes.float16, dtypes.bfloat16)
  op = gen_nn_ops.fused_batch_norm_v2 if is_narrow else gen_nn_ops.fused_batch_norm
  epsilon = max(epsilon, _LEAST_FUSED_EPSILON)
  return op(x, scale, offset, mean, variance, epsilon, data_format, is_training, name)[:3]
