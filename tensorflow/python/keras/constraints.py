"""`tf.keras.constraints`: functions that an optimizer applies to a weight after each update."""

from typing import Any

from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.backend import config as backend_config
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import clip_ops, math_ops, nn_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.constraints.Constraint")
class Constraint:
  """The base of constraints. A subclass overrides `__call__` to return the corrected weights."""

  def __call__(self, w: TensorLike) -> TensorLike:
    return w

  def get_config(self) -> dict[str, Any]:
    return {}


class _NormConstraint(Constraint):
  """Rescales the vectors along `axis`. Its attributes are its constructor's arguments."""

  axis: Any

  def _target(self, norms: Tensor) -> TensorLike:
    raise NotImplementedError

  def __call__(self, w: TensorLike) -> Tensor:
    norms = math_ops.sqrt(math_ops.reduce_sum(math_ops.square(w), self.axis, keepdims=True))
    return w * (self._target(norms) / (norms + backend_config.epsilon()))

  def get_config(self) -> dict[str, Any]:
    return dict(vars(self))


@tf_export("keras.constraints.MaxNorm", "keras.constraints.max_norm")
class MaxNorm(_NormConstraint):
  """Shortens the vectors along `axis` that are longer than `max_value`."""

  def __init__(self, max_value: float = 2, axis: Any = 0) -> None:
    self.max_value, self.axis = max_value, axis

  def _target(self, norms: Tensor) -> Tensor:
    return math_ops.minimum(norms, self.max_value)


@tf_export("keras.constraints.UnitNorm", "keras.constraints.unit_norm")
class UnitNorm(_NormConstraint):
  """Gives the vectors along `axis` a length of one."""

  def __init__(self, axis: Any = 0) -> None:
    self.axis = axis

  def _target(self, norms: Tensor) -> float:
    return 1.0


@tf_export("keras.constraints.MinMaxNorm", "keras.constraints.min_max_norm")
class MinMaxNorm(_NormConstraint):
  """Moves the lengths along `axis` the share `rate` of the way into `[min_value, max_value]`."""

  def __init__(
    self, min_value: float = 0.0, max_value: float = 1.0, rate: float = 1.0, axis: Any = 0
  ) -> None:
    self.min_value, self.max_value, self.rate, self.axis = min_value, max_value, rate, axis

  def _target(self, norms: Tensor) -> Tensor:
    clipped = clip_ops.clip_by_value(norms, self.min_value, self.max_value)
    return self.rate * clipped + (1 - self.rate) * norms


@tf_export("keras.constraints.NonNeg", "keras.constraints.non_neg")
class NonNeg(Constraint):
  """Sets negative weights to zero."""

  def __call__(self, w: TensorLike) -> Tensor:
    return nn_ops.relu(w)


max_norm = maxnorm = MaxNorm
unit_norm = unitnorm = UnitNorm
non_neg = nonneg = NonNeg
min_max_norm = MinMaxNorm

_BY_NAME = {
  name: value
  for name, value in dict(globals()).items()
  if isinstance(value, type) and issubclass(value, Constraint)
}


@tf_export("keras.constraints.serialize")
def serialize(constraint: Any) -> Any:
  """Returns the class name and the config, or a function's name."""
  return generic_utils.serialize_keras_object(constraint)


@tf_export("keras.constraints.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
  """Undoes `serialize`. A name alone gives that constraint with its defaults."""
  return generic_utils.deserialize_keras_object(config, _BY_NAME, custom_objects, "constraint")


@tf_export("keras.constraints.get")
def get(identifier: Any) -> Any:
  """Returns the constraint for a name, a config or a callable."""
  return generic_utils.get_object(identifier, deserialize, "constraint")
