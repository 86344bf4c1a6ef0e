"""Initializers that keep the scale of signals about the same from layer to layer."""

import math
from collections.abc import Callable
from typing import Any

import tensorflow as tf
from tensorflow.python.ops import init_ops

__all__ = ["variance_scaling_initializer", "xavier_initializer", "xavier_initializer_conv2d"]

_TRUNCATION_GAIN = 1.3  # Makes up for the variance that cutting off the tails takes away.


def variance_scaling_initializer(
  factor: float = 2.0,
  mode: str = "FAN_IN",
  uniform: bool = False,
  seed: int | None = None,
  dtype: Any = tf.float32,
) -> Callable[..., tf.Tensor]:
  """Has the variance `factor` over the number of inputs, of outputs, or their mean (`mode`)."""
  if not tf.as_dtype(dtype).is_floating:
    raise TypeError(f"Cannot create initializer for non-floating point type {dtype}.")
  if mode not in ("FAN_IN", "FAN_OUT", "FAN_AVG"):
    raise TypeError(f"Unknown mode {mode!r} [FAN_IN, FAN_OUT, FAN_AVG]")

  def _initializer(shape: Any, dtype: Any = dtype, partition_info: Any = None) -> tf.Tensor:
    if not tf.as_dtype(dtype).is_floating:
      raise TypeError(f"Cannot create initializer for non-floating point type {dtype}.")
    fan_in, fan_out = init_ops._compute_fans(shape)
    fan = {"FAN_IN": fan_in, "FAN_OUT": fan_out, "FAN_AVG": (fan_in + fan_out) / 2}[mode] or 1
    if uniform:
      limit = math.sqrt(3 * factor / fan)
      return tf.random_uniform(shape, -limit, limit, dtype, seed)
    return tf.truncated_normal(shape, 0.0, math.sqrt(_TRUNCATION_GAIN * factor / fan), dtype, seed)

  return _initializer


def xavier_initializer(
  uniform: bool = True, seed: int | None = None, dtype: Any = tf.float32
) -> Callable[..., tf.Tensor]:
  """Has the variance 2 / (inputs + outputs), after Glorot and Bengio (2010)."""
  return variance_scaling_initializer(1.0, "FAN_AVG", uniform, seed, dtype)


xavier_initializer_conv2d = xavier_initializer
