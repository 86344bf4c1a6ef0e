"""Learning rates as functions of the step, which an optimizer takes in place of a number."""

from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.training import learning_rate_decay
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.optimizers.schedules.LearningRateSchedule")
class LearningRateSchedule:
  """A subclass implements `__call__` and, to be saved, `get_config`."""

  def __call__(self, step: Any) -> Tensor:
    raise NotImplementedError("Learning rate schedule must override __call__")

  def get_config(self) -> dict[str, Any]:
    raise NotImplementedError("Learning rate schedule must override get_config")

  @classmethod
  def from_config(cls, config: dict[str, Any]) -> Any:
    return cls(**config)


class _Decay(LearningRateSchedule):
  """One of the decays of `tf.train`, whose arguments are the attributes."""

  def __init__(self, decay: Any, scope: dict[str, Any]) -> None:
    arguments = generic_utils.arguments_of(scope)
    self._decay, self._keys = decay, list(arguments)
    vars(self).update(arguments)

  def __call__(self, step: Any) -> Tensor:
    arguments = self.get_config()
    rate = [arguments.pop("initial_learning_rate")] if "initial_learning_rate" in arguments else []
    return self._decay(*rate, step, **arguments)

  def get_config(self) -> dict[str, Any]:
    return {key: getattr(self, key) for key in self._keys}


@tf_export("keras.optimizers.schedules.ExponentialDecay")
class ExponentialDecay(_Decay):
  """See `tf.train.exponential_decay`."""

  def __init__(
    self,
    initial_learning_rate: Any,
    decay_steps: Any,
    decay_rate: Any,
    staircase: bool = False,
    name: str | None = None,
  ) -> None:
    super().__init__(learning_rate_decay.exponential_decay, locals())


@tf_export("keras.optimizers.schedules.InverseTimeDecay")
class InverseTimeDecay(_Decay):
  """See `tf.train.inverse_time_decay`."""

  def __init__(
    self,
    initial_learning_rate: Any,
    decay_steps: Any,
    decay_rate: Any,
    staircase: bool = False,
    name: str | None = None,
  ) -> None:
    super().__init__(learning_rate_decay.inverse_time_decay, locals())


@tf_export("keras.optimizers.schedules.PolynomialDecay")
class PolynomialDecay(_Decay):
  """See `tf.train.polynomial_decay`."""

  def __init__(
    self,
    initial_learning_rate: Any,
    decay_steps: Any,
    end_learning_rate: Any = 0.0001,
    power: Any = 1.0,
    cycle: bool = False,
    name: str | None = None,
  ) -> None:
    super().__init__(learning_rate_decay.polynomial_decay, locals())


@tf_export("keras.optimizers.schedules.PiecewiseConstantDecay")
class PiecewiseConstantDecay(_Decay):
  """See `tf.train.piecewise_constant`."""

  def __init__(self, boundaries: Any, values: Any, name: str | None = None) -> None:
    super().__init__(learning_rate_decay.piecewise_constant, locals())


@tf_export("keras.experimental.CosineDecay")
class CosineDecay(_Decay):
  """See `tf.train.cosine_decay`."""

  def __init__(
    self, initial_learning_rate: Any, decay_steps: Any, alpha: Any = 0.0, name: str | None = None
  ) -> None:
    super().__init__(learning_rate_decay.cosine_decay, locals())


@tf_export("keras.experimental.CosineDecayRestarts")
class CosineDecayRestarts(_Decay):
  """See `tf.train.cosine_decay_restarts`."""

  def __init__(
    self,
    initial_learning_rate: Any,
    first_decay_steps: Any,
    t_mul: Any = 2.0,
    m_mul: Any = 1.0,
    alpha: Any = 0.0,
    name: str | None = None,
  ) -> None:
    super().__init__(learning_rate_decay.cosine_decay_restarts, locals())


@tf_export("keras.experimental.LinearCosineDecay")
class LinearCosineDecay(_Decay):
  """See `tf.train.linear_cosine_decay`."""

  def __init__(
    self,
    initial_learning_rate: Any,
    decay_steps: Any,
    num_periods: Any = 0.5,
    alpha: Any = 0.0,
    beta: Any = 0.001,
    name: str | None = None,
  ) -> None:
    super().__init__(learning_rate_decay.linear_cosine_decay, locals())


@tf_export("keras.experimental.NoisyLinearCosineDecay")
class NoisyLinearCosineDecay(_Decay):
  """See `tf.train.noisy_linear_cosine_decay`."""

  def __init__(
    self,
    initial_learning_rate: Any,
    decay_steps: Any,
    initial_variance: Any = 1.0,
    variance_decay: Any = 0.55,
    num_periods: Any = 0.5,
    alpha: Any = 0.0,
    beta: Any = 0.001,
    name: str | None = None,
  ) -> None:
    super().__init__(learning_rate_decay.noisy_linear_cosine_decay, locals())


@tf_export("keras.optimizers.schedules.serialize")
def serialize(learning_rate_schedule: LearningRateSchedule) -> Any:
  """Returns the class name and the config."""
  return generic_utils.serialize_keras_object(learning_rate_schedule)


@tf_export("keras.optimizers.schedules.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
  """Undoes `serialize`."""
  return generic_utils.deserialize_keras_object(config, globals(), custom_objects, "decay")
