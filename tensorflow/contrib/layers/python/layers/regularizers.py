"""Penalties on weights. A regularizer maps a tensor to a scalar, or to None for no penalty."""

import numbers
from collections.abc import Callable, Iterable
from typing import Any

import tensorflow as tf

__all__ = [
  "apply_regularization",
  "l1_l2_regularizer",
  "l1_regularizer",
  "l2_regularizer",
  "sum_regularizer",
]

Regularizer = Callable[[Any], Any]


def _scaled(penalty: Regularizer, scale: Any, scope: str | None, default_name: str) -> Regularizer:
  if isinstance(scale, numbers.Integral):
    raise ValueError(f"scale cannot be an integer: {scale}")
  if isinstance(scale, numbers.Real):
    if scale < 0:
      raise ValueError(f"Setting a scale less than 0 on a regularizer: {scale}")
    if scale == 0:
      return lambda _: None

  def regularize(weights: Any, name: str | None = None) -> tf.Tensor:
    with tf.name_scope(name or scope, default_name, [weights]) as name:
      factor = tf.convert_to_tensor(scale, weights.dtype.base_dtype, name="scale")
      return tf.multiply(factor, penalty(weights), name=name)

  return regularize


def l1_regularizer(scale: Any, scope: str | None = None) -> Regularizer:
  """`scale` times the sum of absolute values."""
  return _scaled(lambda x: tf.reduce_sum(tf.abs(x)), scale, scope, "l1_regularizer")


def l2_regularizer(scale: Any, scope: str | None = None) -> Regularizer:
  """`scale` times half the sum of squares."""
  return _scaled(tf.nn.l2_loss, scale, scope, "l2_regularizer")


def l1_l2_regularizer(
  scale_l1: Any = 1.0, scale_l2: Any = 1.0, scope: str | None = None
) -> Regularizer:
  """The sum of `l1_regularizer` and `l2_regularizer`."""
  return sum_regularizer(
    [l1_regularizer(scale_l1), l2_regularizer(scale_l2)], scope or "l1_l2_regularizer"
  )


def sum_regularizer(regularizer_list: Iterable[Any], scope: str | None = None) -> Any:
  """The sum of the regularizers that are not None. If all are, None."""
  regularizers = [regularizer for regularizer in regularizer_list if regularizer is not None]

  def regularize(weights: Any) -> tf.Tensor | None:
    with tf.name_scope(scope, "sum_regularizer", [weights]) as name:
      penalties = [penalty for fn in regularizers if (penalty := fn(weights)) is not None]
      return tf.add_n(penalties, name=name) if penalties else None

  return regularize if regularizers else None


def apply_regularization(regularizer: Regularizer, weights_list: Any = None) -> tf.Tensor:
  """Returns the weights' total penalty, and adds it to `GraphKeys.REGULARIZATION_LOSSES`."""
  weights_list = weights_list or tf.get_collection(tf.GraphKeys.WEIGHTS)
  if not weights_list:
    raise ValueError("No weights to regularize.")
  with tf.name_scope("get_regularization_penalty", values=weights_list) as name:
    penalties = [tf.constant(0.0) if p is None else p for p in map(regularizer, weights_list)]
    for penalty in penalties:
      if penalty.shape.ndims != 0:
        raise ValueError(
          f"regularizer must return a scalar Tensor, not one of shape {penalty.shape}"
        )
    total = tf.add_n(penalties, name=name)
  tf.add_to_collection(tf.GraphKeys.REGULARIZATION_LOSSES, total)
  return total
