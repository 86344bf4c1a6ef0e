"""The dense, dropout and flattening layers of `tf.layers`."""

from typing import Any

from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.layers import dense as keras_dense
from tensorflow.python.keras.layers import noise, reshaping
from tensorflow.python.keras.utils.generic_utils import arguments_of
from tensorflow.python.layers import base
from tensorflow.python.util.tf_export import tf_export


@tf_export("layers.Dense")
class Dense(keras_dense.Dense, base.Layer):
  """Returns `activation(inputs @ kernel + bias)`. The scope gives the default initializer."""

  def __init__(
    self,
    units: int,
    activation: Any = None,
    use_bias: bool = True,
    kernel_initializer: Any = None,
    bias_initializer: Any = base.ZEROS,
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    trainable: bool = True,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))


FullyConnected = Dense
dense = tf_export("layers.dense")(base.as_function(Dense, reuse=None))
fully_connected = dense


@tf_export("layers.Dropout")
class Dropout(noise.Dropout, base.Layer):
  """In training, zeroes each element with probability `rate`, and scales the rest up."""

  def __init__(
    self,
    rate: Any = 0.5,
    noise_shape: Any = None,
    seed: int | None = None,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))

  def call(self, inputs: Tensor, training: Any = False) -> Tensor:
    return super().call(inputs, training)


@tf_export("layers.dropout")
def dropout(
  inputs: TensorLike,
  rate: Any = 0.5,
  noise_shape: Any = None,
  seed: int | None = None,
  training: Any = False,
  name: str | None = None,
) -> Tensor:
  """Applies a new `Dropout` layer."""
  return Dropout(rate, noise_shape, seed, name)(inputs, training=training)


@tf_export("layers.Flatten")
class Flatten(reshaping.Flatten, base.Layer):
  """Makes each item of a batch a vector."""


@tf_export("layers.flatten")
def flatten(
  inputs: TensorLike, name: str | None = None, data_format: str = "channels_last"
) -> Tensor:
  """Applies a new `Flatten` layer."""
  return Flatten(data_format, name=name)(inputs)
