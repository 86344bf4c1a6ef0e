"""Factors for a loss, which keep its float16 gradients from rounding to zero."""

import abc
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, Self

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import IndexedSlices, Tensor
from tensorflow.python.ops import array_ops, control_flow_ops, math_ops
from tensorflow.python.ops.variables import Variable
from tensorflow.python.training.tracking import base as trackable
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.experimental.LossScale")
class LossScale(trackable.Trackable, abc.ABC):
  """What `MixedPrecisionLossScaleOptimizer` multiplies a loss by."""

  @abc.abstractmethod
  def __call__(self) -> Tensor:
    """Returns the present factor, a float32 scalar."""

  @abc.abstractmethod
  def update(self, grads: Iterable[Any]) -> tuple[Any, Any]:
    """Returns what to run in each step, and whether the step is to apply `grads`."""

  @abc.abstractmethod
  def get_config(self) -> dict[str, Any]:
    """Returns the constructor's arguments."""

  @classmethod
  def from_config(cls, config: Mapping[str, Any]) -> Self:
    return cls(**config)


@tf_export("train.experimental.FixedLossScale")
class FixedLossScale(LossScale):
  """A constant factor. No step is skipped, whatever its gradients."""

  def __init__(self, loss_scale_value: float) -> None:
    if not isinstance(loss_scale_value, numbers.Real) or not loss_scale_value >= 1:
      raise ValueError(f"loss_scale_value must be a number, at least 1, not {loss_scale_value!r}")
    self._value: float = float(loss_scale_value)

  def __call__(self) -> Tensor:
    return ops.convert_to_tensor(self._value)

  def update(self, grads: Iterable[Any]) -> tuple[Any, Any]:
    return control_flow_ops.no_op(), True

  def get_config(self) -> dict[str, Any]:
    return {"loss_scale_value": self._value}


@tf_export("train.experimental.DynamicLossScale")
class DynamicLossScale(LossScale):
  """A factor that stays about as large as the gradients allow.

  A step with a gradient that is not finite is skipped, and divides the factor by `multiplier`, down
  to 1. After `increment_period` other steps in a row, the factor is multiplied by it.
  """

  def __init__(
    self, initial_loss_scale: float = 2**15, increment_period: int = 2000, multiplier: float = 2.0
  ) -> None:
    self.initial_loss_scale = float(initial_loss_scale)
    self.increment_period = int(increment_period)
    self.multiplier = float(multiplier)
    self._scale = self._add_variable("current_loss_scale", self.initial_loss_scale, dtypes.float32)
    self._good_steps = self._add_variable("good_steps", 0, dtypes.int64)

  def _add_variable(self, name: str, value: float, dtype: dtypes.DType) -> Any:
    variable = Variable(value, trainable=False, name=name, dtype=dtype, use_resource=True)
    return self._track_trackable(variable, name)

  def __call__(self) -> Tensor:
    return self._scale.read_value()

  def update(self, grads: Iterable[Any]) -> tuple[Any, Any]:
    values = [x.values if isinstance(x, IndexedSlices) else x for x in grads if x is not None]
    each_is_finite = [math_ops.reduce_all(math_ops.is_finite(x)) for x in values]
    is_good = math_ops.reduce_all([True, *each_is_finite])
    scale, streak = self(), self._good_steps + 1
    is_due = is_good & (streak >= self.increment_period)
    higher, lower = scale * self.multiplier, math_ops.maximum(scale / self.multiplier, 1)
    scale = array_ops.where(is_due & math_ops.is_finite(higher), higher, scale)
    step = control_flow_ops.group(
      self._scale.assign(array_ops.where(is_good, scale, lower), read_value=False),
      self._good_steps.assign(streak * math_ops.to_int64(is_good & ~is_due), read_value=False),
    )
    return step, is_good

  def get_config(self) -> dict[str, Any]:
    names = "initial_loss_scale", "increment_period", "multiplier"
    return {name: getattr(self, name) for name in names}


def get(identifier: Any) -> LossScale:
  """Takes a `LossScale`, a number for a fixed one, or "dynamic"."""
  if isinstance(identifier, LossScale):
    return identifier
  if isinstance(identifier, numbers.Real):
    return FixedLossScale(float(identifier))
  if identifier == "dynamic":
    return DynamicLossScale()
  raise ValueError(
    f"Could not interpret loss scale identifier: {identifier!r}. "
    'It must be a LossScale, a number or "dynamic".'
  )
