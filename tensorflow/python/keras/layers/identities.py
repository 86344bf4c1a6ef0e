"""Layers that pass their input on, and attach a mask or a penalty to it."""

from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras import regularizers
from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.layers.Masking")
class Masking(Layer):
  """Masks, and sets to zero, the time steps whose features all equal `mask_value`."""

  supports_masking = True

  def __init__(self, mask_value: Any = 0.0, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(mask_value=mask_value)

  def compute_mask(self, inputs: Any, mask: Any = None) -> Tensor:
    return math_ops.reduce_any(math_ops.not_equal(inputs, self.mask_value), -1)

  def call(self, inputs: Tensor) -> Tensor:
    return inputs * array_ops.expand_dims(
      math_ops.cast(self.compute_mask(inputs), inputs.dtype), -1
    )


@tf_export("keras.layers.ActivityRegularization")
class ActivityRegularization(Layer):
  """Adds the L1 and L2 penalties of its input to the losses."""

  supports_masking = True

  def __init__(self, l1: float = 0.0, l2: float = 0.0, **kwargs: Any) -> None:
    super().__init__(activity_regularizer=regularizers.L1L2(l1, l2), **kwargs)
    self._configure(l1=l1, l2=l2)
