"""Random tensors.

An op with a `seed`, or in a graph that has one, yields the same tensors in each session.
"""

from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, random_seed
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_random_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


def shape_tensor(shape: TensorLike) -> Tensor:
  """Converts a shape; an empty list would otherwise become float32."""
  is_empty = isinstance(shape, list | tuple) and not shape
  return ops.convert_to_tensor(shape, dtypes.int32 if is_empty else None, name="shape")


def rescale(standard: Tensor, mean: TensorLike, stddev: TensorLike, name: str) -> Tensor:
  """Returns `standard * stddev + mean`."""
  mean = ops.convert_to_tensor(mean, standard.dtype, name="mean")
  stddev = ops.convert_to_tensor(stddev, standard.dtype, name="stddev")
  return math_ops.add(standard * stddev, mean, name=name)


def uniform_bounds(minval: TensorLike, maxval: TensorLike, dtype: Any) -> tuple[Tensor, Tensor]:
  """Converts the bounds of a uniform distribution."""
  dtype = dtypes.as_dtype(dtype).base_dtype
  if not dtype.is_floating and dtype not in (dtypes.int32, dtypes.int64):
    raise ValueError(f"Invalid dtype {dtype!r}: it must be floating-point, int32 or int64")
  if maxval is None and dtype.is_integer:
    raise ValueError(f"Must specify maxval for integer dtype {dtype!r}")
  low = ops.convert_to_tensor(minval, dtype, name="min")
  return low, ops.convert_to_tensor(1 if maxval is None else maxval, dtype, name="max")


@tf_export("random.uniform", "random_uniform")
def random_uniform(
  shape: TensorLike,
  minval: TensorLike = 0,
  maxval: TensorLike = None,
  dtype: Any = dtypes.float32,
  seed: int | None = None,
  name: str | None = None,
) -> Tensor:
  """Draws uniformly from [minval, maxval). For floating-point types, `maxval` defaults to 1."""
  with ops.name_scope(name, "random_uniform", [shape, minval, maxval]) as scope:
    shape = shape_tensor(shape)
    low, high = uniform_bounds(minval, maxval, dtype)
    seed, seed2 = random_seed.get_seed(seed)
    if low.dtype.is_integer:
      return gen_random_ops.random_uniform_int(shape, low, high, seed, seed2, name=scope)
    unit = gen_random_ops.random_uniform(shape, low.dtype.base_dtype, seed, seed2)
    return rescale(unit, low, high - low, scope)


@tf_export("random.normal", "random_normal")
def random_normal(
  shape: TensorLike,
  mean: TensorLike = 0.0,
  stddev: TensorLike = 1.0,
  dtype: Any = dtypes.float32,
  seed: int | None = None,
  name: str | None = None,
) -> Tensor:
  """Draws from a normal distribution."""
  with ops.name_scope(name, "random_normal", [shape, mean, stddev]) as scope:
    seed, seed2 = random_seed.get_seed(seed)
    standard = gen_random_ops.random_standard_normal(shape_tensor(shape), dtype, seed, seed2)
    return rescale(standard, mean, stddev, scope)


@tf_export("random.truncated_normal", "truncated_normal")
def truncated_normal(
  shape: TensorLike,
  mean: TensorLike = 0.0,
  stddev: TensorLike = 1.0,
  dtype: Any = dtypes.float32,
  seed: int | None = None,
  name: str | None = None,
) -> Tensor:
  """Draws from a normal distribution, rejecting values two `stddev` or more from `mean`."""
  with ops.name_scope(name, "truncated_normal", [shape, mean, stddev]) as scope:
    seed, seed2 = random_seed.get_seed(seed)
    standard = gen_random_ops.truncated_normal(shape_tensor(shape), dtype, seed, seed2)
    return rescale(standard, mean, stddev, scope)


@tf_export("random.gamma", "random_gamma")
def random_gamma(
  shape: TensorLike,
  alpha: TensorLike,
  beta: TensorLike = None,
  dtype: Any = dtypes.float32,
  seed: int | None = None,
  name: str | None = None,
) -> Tensor:
  """Draws `shape` values from each gamma distribution, of concentration `alpha` and rate `beta`.

  The distributions' axes come last. The values are differentiable in both parameters.
  """
  with ops.name_scope(name, "random_gamma", [shape, alpha, beta]):
    alpha = ops.convert_to_tensor(alpha, dtype, name="alpha")
    beta = ops.convert_to_tensor(1 if beta is None else beta, dtype, name="beta")
    alpha += array_ops.zeros_like(beta)
    seed, seed2 = random_seed.get_seed(seed)
    unit_rate = gen_random_ops.random_gamma(shape_tensor(shape), alpha, seed, seed2)
    # A small alpha gives values that underflow, and users take their logarithms.
    return math_ops.maximum(unit_rate / beta, np.finfo(alpha.dtype.as_numpy_dtype).tiny)


@tf_export("random.poisson", "random_poisson")
def random_poisson(
  lam: TensorLike,
  shape: TensorLike,
  dtype: Any = dtypes.float32,
  seed: int | None = None,
  name: str | None = None,
) -> Tensor:
  """Draws `shape` Poisson counts for each rate in `lam`, whose axes come last."""
  with ops.name_scope(name, "random_poisson", [lam, shape]):
    seed, seed2 = random_seed.get_seed(seed)
    return gen_random_ops.random_poisson_v2(shape_tensor(shape), lam, seed, seed2, dtype=dtype)


@tf_export("random.categorical")
def categorical(
  logits: TensorLike,
  num_samples: TensorLike,
  dtype: Any = None,
  seed: int | None = None,
  name: str | None = None,
) -> Tensor:
  """Draws `num_samples` class numbers from `softmax` of each row; int64 unless `dtype` is int32."""
  return multinomial(logits, num_samples, seed, name or "categorical", dtype)


@tf_export("random.multinomial", "multinomial")
def multinomial(
  logits: TensorLike,
  num_samples: TensorLike,
  seed: int | None = None,
  name: str | None = None,
  output_dtype: Any = None,
) -> Tensor:
  """An older form of `categorical`."""
  with ops.name_scope(name, "multinomial", [logits]):
    seed, seed2 = random_seed.get_seed(seed)
    return gen_random_ops.multinomial(logits, num_samples, seed, seed2, output_dtype=output_dtype)


@tf_export("random.shuffle", "random_shuffle")
def random_shuffle(value: TensorLike, seed: int | None = None, name: str | None = None) -> Tensor:
  """Returns the rows of `value` in a random order."""
  with ops.name_scope(name, "RandomShuffle", [value]) as scope:
    seed, seed2 = random_seed.get_seed(seed)
    return gen_random_ops.random_shuffle(value, seed, seed2, name=scope)


@tf_export("image.random_crop", "random_crop")
def random_crop(
  value: TensorLike, size: TensorLike, seed: int | None = None, name: str | None = None
) -> Tensor:
  """Returns a block of shape `size` from a random place in `value`."""
  from tensorflow.python.ops import control_flow_ops

  with ops.name_scope(name, "random_crop", [value, size]) as scope:
    value = ops.convert_to_tensor(value, name="value")
    size = ops.convert_to_tensor(size, dtypes.int32, name="size")
    shape = array_ops.shape(value)
    message = ["Need value.shape >= size, got ", shape, size]
    fits = control_flow_ops.Assert(math_ops.reduce_all(shape >= size), message, summarize=1000)
    with ops.control_dependencies([fits]):
      choices = shape - size + 1
    draws = random_uniform(array_ops.shape(shape), 0, dtypes.int32.max, dtypes.int32, seed)
    return array_ops.slice(value, draws % choices, size, name=scope)


def parameterized_truncated_normal(
  shape: TensorLike,
  means: TensorLike = 0.0,
  stddevs: TensorLike = 1.0,
  minvals: TensorLike = -2.0,
  maxvals: TensorLike = 2.0,
  dtype: Any = dtypes.float32,
  seed: int | None = None,
  name: str | None = None,
) -> Tensor:
  """Returns normal values between two bounds. A parameter is one number, or one for each row."""
  given = [means, stddevs, minvals, maxvals]
  with ops.name_scope(name, "parameterized_truncated_normal", [shape, *given]):
    means = ops.convert_to_tensor(means, dtype)  # The others take its type.
    return gen_random_ops.parameterized_truncated_normal(
      shape_tensor(shape), means, stddevs, minvals, maxvals, *random_seed.get_seed(seed)
    )


ops.NotDifferentiable("ParameterizedTruncatedNormal")
