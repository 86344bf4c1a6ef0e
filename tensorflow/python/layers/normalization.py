"""The batch normalization of `tf.layers`."""

from typing import Any

from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.layers import normalization
from tensorflow.python.keras.utils.generic_utils import arguments_of
from tensorflow.python.layers import base
from tensorflow.python.util.tf_export import tf_export


@tf_export("layers.BatchNormalization")
class BatchNormalization(normalization.BatchNormalization, base.Layer):
  """Like Keras's layer. Its updates join `GraphKeys.UPDATE_OPS`, which a training step must run."""

  def __init__(
    self,
    axis: Any = -1,
    momentum: Any = 0.99,
    epsilon: float = 1e-3,
    center: bool = True,
    scale: bool = True,
    beta_initializer: Any = base.ZEROS,
    gamma_initializer: Any = base.ONES,
    moving_mean_initializer: Any = base.ZEROS,
    moving_variance_initializer: Any = base.ONES,
    beta_regularizer: Any = None,
    gamma_regularizer: Any = None,
    beta_constraint: Any = None,
    gamma_constraint: Any = None,
    renorm: bool = False,
    renorm_clipping: Any = None,
    renorm_momentum: Any = 0.99,
    fused: bool | None = None,
    trainable: bool = True,
    virtual_batch_size: int | None = None,
    adjustment: Any = None,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))

  def call(self, inputs: Tensor, training: Any = False) -> Tensor:
    return super().call(inputs, training)


@tf_export("layers.batch_normalization")
def batch_normalization(
  inputs: TensorLike,
  axis: Any = -1,
  momentum: Any = 0.99,
  epsilon: float = 1e-3,
  center: bool = True,
  scale: bool = True,
  beta_initializer: Any = base.ZEROS,
  gamma_initializer: Any = base.ONES,
  moving_mean_initializer: Any = base.ZEROS,
  moving_variance_initializer: Any = base.ONES,
  beta_regularizer: Any = None,
  gamma_regularizer: Any = None,
  beta_constraint: Any = None,
  gamma_constraint: Any = None,
  training: Any = False,
  trainable: bool = True,
  name: str | None = None,
  reuse: Any = None,
  renorm: bool = False,
  renorm_clipping: Any = None,
  renorm_momentum: Any = 0.99,
  fused: bool | None = None,
  virtual_batch_size: int | None = None,
  adjustment: Any = None,
) -> Tensor:
  """Applies a new `BatchNormalization` layer. With `reuse`, it shares the variables of `name`."""
  options = arguments_of(locals())
  del options["inputs"], options["training"], options["reuse"]
  return BatchNormalization(**options, _scope=name, _reuse=reuse)(inputs, training=training)


BatchNorm, batch_norm = BatchNormalization, batch_normalization
