"""Generalized divisive normalization (Ballé et al., 2016)."""

from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.layers import base

__all__ = ["GDN", "gdn"]


def _at_least(value: Any, bound: float) -> tf.Tensor:
  """Unlike `tf.maximum`, passes on the gradients that would lift a value back over the bound."""

  @tf.custom_gradient
  def clip(x: tf.Tensor) -> tuple[tf.Tensor, Any]:
    return tf.maximum(x, bound), lambda dy: dy * tf.cast((x >= bound) | (dy < 0), dy.dtype)

  return clip(tf.convert_to_tensor(value))


class GDN(base.Layer):
  """Divides each channel by `sqrt(beta + x**2 @ gamma)`; multiplies, if `inverse`.

  The variables hold `sqrt(parameter + reparam_offset**2)`, which trains better near zero.
  """

  def __init__(
    self,
    inverse: bool = False,
    beta_min: float = 1e-6,
    gamma_init: float = 0.1,
    reparam_offset: float = 2**-18,
    data_format: str = "channels_last",
    activity_regularizer: Any = None,
    trainable: bool = True,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(trainable, name, activity_regularizer=activity_regularizer, **kwargs)
    self.inverse, self.data_format = inverse, conv_utils.normalize_data_format(data_format)
    self._beta_min, self._gamma_init, self._pedestal = beta_min, gamma_init, reparam_offset**2

  def _parameter(self, name: str, value: np.ndarray, minimum: float) -> tf.Tensor:
    initializer = tf.constant_initializer(np.sqrt(value + self._pedestal))
    root = self.add_weight(f"reparam_{name}", value.shape, initializer=initializer)
    return tf.square(_at_least(root, (minimum + self._pedestal) ** 0.5)) - self._pedestal

  def build(self, input_shape: Any) -> None:
    channels = input_shape[1 if self.data_format == "channels_first" else -1].value
    if channels is None:
      raise ValueError(
        f"The channel dimension of the inputs to `GDN` must be defined: {input_shape}"
      )
    self.beta = self._parameter("beta", np.ones(channels), self._beta_min)
    self.gamma = self._parameter("gamma", self._gamma_init * np.eye(channels), 0)
    self.built = True

  def call(self, inputs: tf.Tensor) -> tf.Tensor:
    axis, last = 1 if self.data_format == "channels_first" else -1, len(inputs.shape) - 1
    norm = tf.sqrt(tf.tensordot(tf.square(inputs), self.gamma, [[axis], [0]]) + self.beta)
    if axis == 1:
      norm = tf.transpose(norm, [0, last, *range(1, last)])
    return inputs * norm if self.inverse else inputs / norm


gdn = base.as_function(GDN, reuse=None)
