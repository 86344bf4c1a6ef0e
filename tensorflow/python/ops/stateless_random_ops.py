"""Random tensors that are pure functions of `seed`, a pair of integers."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_stateless_random_ops, random_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("random.stateless_uniform")
def stateless_random_uniform(
  shape: TensorLike,
  seed: TensorLike,
  minval: TensorLike = 0,
  maxval: TensorLike = None,
  dtype: Any = dtypes.float32,
  name: str | None = None,
) -> Tensor:
  """Like `tf.random.uniform`, but the same `seed` always gives the same values."""
  with ops.name_scope(name, "stateless_random_uniform", [shape, seed, minval, maxval]) as scope:
    shape = random_ops.shape_tensor(shape)
    low, high = random_ops.uniform_bounds(minval, maxval, dtype)
    if low.dtype.is_integer:
      return gen_stateless_random_ops.stateless_random_uniform_int(shape, seed, low, high, scope)
    unit = gen_stateless_random_ops.stateless_random_uniform(shape, seed, dtype)
    return random_ops.rescale(unit, low, high - low, scope)


@tf_export("random.stateless_normal")
def stateless_random_normal(
  shape: TensorLike,
  seed: TensorLike,
  mean: TensorLike = 0.0,
  stddev: TensorLike = 1.0,
  dtype: Any = dtypes.float32,
  name: str | None = None,
) -> Tensor:
  """Like `tf.random.normal`, but the same `seed` always gives the same values."""
  with ops.name_scope(name, "stateless_random_normal", [shape, seed, mean, stddev]) as scope:
    shape = random_ops.shape_tensor(shape)
    standard = gen_stateless_random_ops.stateless_random_normal(shape, seed, dtype)
    return random_ops.rescale(standard, mean, stddev, scope)


@tf_export("random.stateless_truncated_normal")
def stateless_truncated_normal(
  shape: TensorLike,
  seed: TensorLike,
  mean: TensorLike = 0.0,
  stddev: TensorLike = 1.0,
  dtype: Any = dtypes.float32,
  name: str | None = None,
) -> Tensor:
  """Like `tf.random.truncated_normal`, but the same `seed` always gives the same values."""
  with ops.name_scope(name, "stateless_truncated_normal", [shape, seed, mean, stddev]) as scope:
    shape = random_ops.shape_tensor(shape)
    standard = gen_stateless_random_ops.stateless_truncated_normal(shape, seed, dtype)
    return random_ops.rescale(standard, mean, stddev, scope)


@tf_export("random.stateless_categorical")
def stateless_categorical(
  logits: TensorLike,
  num_samples: TensorLike,
  seed: TensorLike,
  dtype: Any = dtypes.int64,
  name: str | None = None,
) -> Tensor:
  """Like `tf.random.categorical`, but the same `seed` always gives the same values."""
  return stateless_multinomial(logits, num_samples, seed, dtype, name or "stateless_categorical")


@tf_export("random.stateless_multinomial")
def stateless_multinomial(
  logits: TensorLike,
  num_samples: TensorLike,
  seed: TensorLike,
  output_dtype: Any = dtypes.int64,
  name: str | None = None,
) -> Tensor:
  """An older form of `stateless_categorical`."""
  with ops.name_scope(name, "stateless_multinomial", [logits, seed]):
    return gen_stateless_random_ops.stateless_multinomial(logits, num_samples, seed, output_dtype)
