"""Layers that perturb their input at random, in training only."""

import math
from typing import Any

from tensorflow.python.framework import smart_cond, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import state
from tensorflow.python.keras.engine.base_layer import InputSpec, Layer
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.ops import array_ops, math_ops, nn_layers, random_ops
from tensorflow.python.util.tf_export import tf_export

# What SELU tends to for very negative inputs.
_SELU_FLOOR = -1.0507009873554805 * 1.6732632423543772


class _Noise(Layer):
  supports_masking = True

  def _perturb(self, inputs: Tensor) -> Tensor:
    raise NotImplementedError

  def call(self, inputs: Tensor, training: Any = None) -> Tensor:
    return smart_cond.smart_cond(
      state.training_flag(training),
      lambda: self._perturb(inputs),
      lambda: array_ops.identity(inputs),
    )

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    return tensor_shape.as_shape(input_shape)


@tf_export("keras.layers.Dropout")
class Dropout(_Noise):
  """Zeroes each element with probability `rate`, and scales the rest to keep the expected value.

  `noise_shape` is that of the random mask, which is broadcast; None in it means the input's size.
  """

  def __init__(self, rate: Any, noise_shape: Any = None, seed: Any = None, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(rate=rate, noise_shape=noise_shape, seed=seed)

  def _get_noise_shape(self, inputs: Tensor) -> Any:
    return self.noise_shape

  def _perturb(self, inputs: Tensor) -> Tensor:
    return nn_layers.dropout_v2(inputs, self.rate, self._get_noise_shape(inputs), self.seed)


class _SpatialDropout(Dropout):
  """Drops whole channels."""

  rank: int

  def __init__(self, rate: Any, data_format: str | None = None, **kwargs: Any) -> None:
    super().__init__(rate, **kwargs)
    self.data_format = conv_utils.normalize_data_format(data_format)
    if self.data_format == "channels_first":
      self._configure(data_format=self.data_format)
    self.input_spec = InputSpec(ndim=self.rank + 2)

  def _get_noise_shape(self, inputs: Tensor) -> Any:
    return conv_utils.arrange(self.data_format, None, [1] * self.rank, None)


@tf_export("keras.layers.SpatialDropout1D")
class SpatialDropout1D(_SpatialDropout):
  """Drops whole channels of sequences."""

  rank = 1

  def __init__(self, rate: Any, **kwargs: Any) -> None:
    super().__init__(rate, "channels_last", **kwargs)


@tf_export("keras.layers.SpatialDropout2D")
class SpatialDropout2D(_SpatialDropout):
  """Drops whole channels of images."""

  rank = 2


@tf_export("keras.layers.SpatialDropout3D")
class SpatialDropout3D(_SpatialDropout):
  """Drops whole channels of volumes."""

  rank = 3


def _normal_like(x: Tensor, mean: float, stddev: Any) -> Tensor:
  return random_ops.random_normal(array_ops.shape(x), mean, stddev, x.dtype.base_dtype)


@tf_export("keras.layers.GaussianNoise")
class GaussianNoise(_Noise):
  """Adds normal noise."""

  def __init__(self, stddev: Any, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(stddev=stddev)

  def _perturb(self, inputs: Tensor) -> Tensor:
    return inputs + _normal_like(inputs, 0.0, self.stddev)


@tf_export("keras.layers.GaussianDropout")
class GaussianDropout(_Noise):
  """Multiplies by normal noise that has the mean and variance of dropout's mask."""

  def __init__(self, rate: float, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(rate=rate)

  def _perturb(self, inputs: Tensor) -> Tensor:
    if not 0 < self.rate < 1:
      return array_ops.identity(inputs)
    return inputs * _normal_like(inputs, 1.0, math.sqrt(self.rate / (1 - self.rate)))


@tf_export("keras.layers.AlphaDropout")
class AlphaDropout(_Noise):
  """Dropout for SELU networks: it keeps a mean of 0 and a variance of 1."""

  def __init__(self, rate: float, noise_shape: Any = None, seed: Any = None, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(rate=rate)
    self.noise_shape, self.seed = noise_shape, seed
    if noise_shape is not None or seed is not None:
      self._config_keys += ("noise_shape", "seed")

  def _perturb(self, inputs: Tensor) -> Tensor:
    if not 0 < self.rate < 1:
      return array_ops.identity(inputs)
    shape = nn_layers._get_noise_shape(inputs, self.noise_shape)
    kept = math_ops.cast(
      random_ops.random_uniform(shape, seed=self.seed) >= self.rate, inputs.dtype
    )
    mean = self.rate * _SELU_FLOOR
    variance = (1 - self.rate) * (1 + self.rate * _SELU_FLOOR**2)
    return (inputs * kept + _SELU_FLOOR * (1 - kept) - mean) / math.sqrt(variance)
