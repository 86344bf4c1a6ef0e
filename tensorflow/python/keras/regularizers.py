"""`tf.keras.regularizers`: penalties on weights and activations."""

from typing import Any

from tensorflow.python.framework import constant_op, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.backend import config as backend_config
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.regularizers.Regularizer")
class Regularizer:
  """The base of regularizers. A subclass overrides `__call__` to return a scalar."""

  def __call__(self, x: TensorLike) -> TensorLike:
    return 0.0

  @classmethod
  def from_config(cls, config: dict[str, Any]) -> "Regularizer":
    return cls(**config)


@tf_export("keras.regularizers.L1L2")
class L1L2(Regularizer):
  """The penalty `l1 * sum(abs(x)) + l2 * sum(x ** 2)`."""

  def __init__(self, l1: float = 0.0, l2: float = 0.0) -> None:
    self.l1, self.l2 = backend_config.cast_to_floatx(l1), backend_config.cast_to_floatx(l2)

  def __call__(self, x: TensorLike) -> Tensor:
    x = ops.convert_to_tensor(x)
    terms = [
      float(factor) * math_ops.reduce_sum(measure(x))
      for factor, measure in [(self.l1, math_ops.abs), (self.l2, math_ops.square)]
      if factor
    ]
    return sum(terms[1:], terms[0]) if terms else constant_op.constant(0, x.dtype.base_dtype)

  def get_config(self) -> dict[str, float]:
    return {"l1": float(self.l1), "l2": float(self.l2)}


@tf_export("keras.regularizers.l1")
def l1(l: float = 0.01) -> L1L2:  # noqa: E741
  """The penalty `l * sum(abs(x))`."""
  return L1L2(l1=l)


@tf_export("keras.regularizers.l2")
def l2(l: float = 0.01) -> L1L2:  # noqa: E741
  """The penalty `l * sum(x ** 2)`."""
  return L1L2(l2=l)


@tf_export("keras.regularizers.l1_l2")
def l1_l2(l1: float = 0.01, l2: float = 0.01) -> L1L2:
  """The sum of the penalties `l1` and `l2`."""
  return L1L2(l1, l2)


_BY_NAME = {"L1L2": L1L2, "l1": l1, "l2": l2, "l1_l2": l1_l2}


@tf_export("keras.regularizers.serialize")
def serialize(regularizer: Any) -> Any:
  """Returns the class name and the config, or a function's name."""
  return generic_utils.serialize_keras_object(regularizer)


@tf_export("keras.regularizers.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
  """Undoes `serialize`. A name alone gives that regularizer with its defaults."""
  if isinstance(config, str) and config in _BY_NAME:
    config = generic_utils.serialize_keras_class_and_config(config, {})
  return generic_utils.deserialize_keras_object(config, _BY_NAME, custom_objects, "regularizer")


@tf_export("keras.regularizers.get")
def get(identifier: Any) -> Any:
  """Returns the regularizer for a name, a config or a callable."""
  return generic_utils.get_object(identifier, deserialize, "regularizer")
