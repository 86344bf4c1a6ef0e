"""The built-in optimizers."""

import types
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import config
from tensorflow.python.keras.optimizer_v2 import optimizer_v2
from tensorflow.python.ops import array_ops, control_flow_ops, init_ops, math_ops, state_ops
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


class _Rule(optimizer_v2.OptimizerV2):
  """An optimizer with one `_apply` for whole variables and for rows."""

  # Adds one of the update kernels that the optimizers of `tf.train` use.
  _fused: Any = fused_optimizer.FusedOptimizer._add_update

  def __init__(self, name: str, kwargs: dict[str, Any], learning_rate: Any, **hypers: Any) -> None:
    super().__init__(name, **kwargs)
    hypers = {
      "learning_rate": kwargs.get("lr", learning_rate),
      "decay": self._initial_decay,
    } | hypers
    for key, value in hypers.items():
      self._set_hyper(key, value)
    self._fixed: tuple[str, ...] = ()

  def _fix(self, **settings: Any) -> None:
    """Keeps the arguments that do not become variables."""
    if "epsilon" in settings and settings["epsilon"] is None:
      settings["epsilon"] = config.epsilon()
    vars(self).update(settings)
    self._fixed = tuple(settings)

  def get_config(self) -> dict[str, Any]:
    hypers = {key: self._serialize_hyperparameter(key) for key in self._hyper}
    return super().get_config() | hypers | {key: getattr(self, key) for key in self._fixed}

  def _slot_names(self) -> list[str]:
    raise NotImplementedError

  def _create_slots(self, var_list: list[Any]) -> None:
    start = vars(self).get("initial_accumulator_value", 0)
    for name in self._slot_names():
      for var in var_list:
        self.add_slot(var, name, init_ops.Constant(start) if name == "accumulator" else "zeros")

  def _prepare(self, var_list: list[Any]) -> None:
    kinds = dict.fromkeys(var.dtype.base_dtype for var in var_list)
    self._scalars = {dtype: self._make_scalars(dtype) for dtype in kinds}

  def _make_scalars(self, dtype: Any) -> Any:
    """Returns the hyperparameters as tensors, with the rate `lr` and the step `t`, from 1."""
    hypers = {key: self._get_hyper(key, dtype) for key in self._hyper if key != "learning_rate"}
    h = types.SimpleNamespace(lr=self._decayed_lr(dtype), **hypers)
    h.t = math_ops.cast(self.iterations + 1, dtype)
    if "beta_1" in hypers:
      h.beta_1_power, h.beta_2_power = h.beta_1**h.t, h.beta_2**h.t
    return h

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    raise NotImplementedError

  def _resource_apply_dense(self, grad: Tensor, var: Any) -> Any:
    return self._apply(grad, var, None, self._scalars[var.dtype.base_dtype])

  def _resource_apply_sparse(self, grad: Tensor, var: Any, indices: Tensor) -> Any:
    return self._apply(grad, var, indices, self._scalars[var.dtype.base_dtype])

  def _average(self, var: Any, slot_name: str, value: Tensor, decay: Tensor) -> Tensor:
    """Moves a slot towards `value`, and returns its new value."""
    slot = self.get_slot(var, slot_name)
    return state_ops.assign(slot, decay * slot + (1 - decay) * value)


def _dense(grad: Tensor, var: Any, indices: Tensor | None) -> Tensor:
  """For the rules whose averages decay in every row, whether or not it has a gradient."""
  return grad if indices is None else math_ops.unsorted_segment_sum(grad, indices, var.shape[0])


def _has_momentum(momentum: Any) -> bool:
  if not isinstance(momentum, int | float):
    return True
  if not 0 <= momentum <= 1:
    raise ValueError(f"`momentum` must be between [0, 1], not {momentum}.")
  return momentum > 0


@tf_export("keras.optimizers.SGD")
class SGD(_Rule):
  """Gradient descent: `velocity = momentum * velocity - learning_rate * gradient` is added."""

  def __init__(
    self,
    learning_rate: Any = 0.01,
    momentum: Any = 0.0,
    nesterov: bool = False,
    name: str = "SGD",
    **kwargs: Any,
  ) -> None:
    super().__init__(name, kwargs, learning_rate, momentum=momentum)
    self._fix(nesterov=nesterov)
    self._momentum = _has_momentum(momentum)

  def _slot_names(self) -> list[str]:
    return ["momentum"] * self._momentum

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    if self._momentum:
      scalars = [h.lr, h.momentum]
      return self._fused(
        "KerasMomentum", grad, var, indices, ["momentum"], scalars, use_nesterov=self.nesterov
      )
    if indices is None:
      return self._fused("GradientDescent", grad, var, None, [], [h.lr])
    return state_ops.scatter_sub(var, indices, h.lr * grad)


@tf_export("keras.optimizers.RMSprop")
class RMSprop(_Rule):
  """Divides the gradient by the root of its mean square or, if `centered`, of its variance."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    rho: Any = 0.9,
    momentum: Any = 0.0,
    epsilon: float = 1e-7,
    centered: bool = False,
    name: str = "RMSprop",
    **kwargs: Any,
  ) -> None:
    super().__init__(name, kwargs, learning_rate, rho=rho, momentum=momentum)
    self._fix(epsilon=epsilon, centered=centered)
    self._momentum = _has_momentum(momentum)

  def _slot_names(self) -> list[str]:
    return ["rms"] + ["momentum"] * self._momentum + ["mg"] * self.centered

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    if self._momentum:
      rule, slots = ("CenteredRMSProp", ["mg"]) if self.centered else ("RMSProp", [])
      scalars = [h.lr, h.rho, h.momentum, self.epsilon]
      return self._fused(rule, grad, var, indices, [*slots, "rms", "momentum"], scalars)
    grad = _dense(grad, var, indices)
    spread = self._average(var, "rms", math_ops.square(grad), h.rho)
    if self.centered:
      spread = spread - math_ops.square(self._average(var, "mg", grad, h.rho))
    return state_ops.assign_sub(var, h.lr * grad / (math_ops.sqrt(spread) + self.epsilon))


@tf_export("keras.optimizers.Adam")
class Adam(_Rule):
  """Adam (Kingma and Ba, 2014). With `amsgrad`, the second moment never falls."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    beta_1: Any = 0.9,
    beta_2: Any = 0.999,
    epsilon: float = 1e-7,
    amsgrad: bool = False,
    name: str = "Adam",
    **kwargs: Any,
  ) -> None:
    super().__init__(name, kwargs, learning_rate, beta_1=beta_1, beta_2=beta_2)
    self._fix(epsilon=epsilon, amsgrad=amsgrad)

  def _slot_names(self) -> list[str]:
    return ["m", "v"] + ["vhat"] * self.amsgrad

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    scalars = [h.beta_1_power, h.beta_2_power, h.lr, h.beta_1, h.beta_2, self.epsilon]
    rule = "AdamWithAmsgrad" if self.amsgrad else "Adam"
    return self._fused(rule, _dense(grad, var, indices), var, None, self._slot_names(), scalars)


@tf_export("keras.optimizers.Adamax")
class Adamax(_Rule):
  """Adam with a decaying maximum in place of the second moment."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    beta_1: Any = 0.9,
    beta_2: Any = 0.999,
    epsilon: float = 1e-7,
    name: str = "Adamax",
    **kwargs: Any,
  ) -> None:
    super().__init__(name, kwargs, learning_rate, beta_1=beta_1, beta_2=beta_2)
    self._fix(epsilon=epsilon)

  def _slot_names(self) -> list[str]:
    return ["m", "v"]

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    if indices is None:
      scalars = [h.beta_1_power, h.lr, h.beta_1, h.beta_2, self.epsilon]
      return self._fused("AdaMax", grad, var, None, ["m", "v"], scalars)
    m, v = self.get_slot(var, "m"), self.get_slot(var, "v")
    mean = h.beta_1 * array_ops.gather(m, indices) + (1 - h.beta_1) * grad
    peak = math_ops.maximum(h.beta_2 * array_ops.gather(v, indices), abs(grad))
    step = h.lr / (1 - h.beta_1_power) * mean / (peak + self.epsilon)
    return control_flow_ops.group(
      state_ops.scatter_update(m, indices, mean),
      state_ops.scatter_update(v, indices, peak),
      state_ops.scatter_sub(var, indices, step),
    )


@tf_export("keras.optimizers.Nadam")
class Nadam(_Rule):
  """Adam with Nesterov's momentum, which rises at the rate `schedule_decay` (Dozat, 2016)."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    beta_1: Any = 0.9,
    beta_2: Any = 0.999,
    epsilon: float = 1e-7,
    name: str = "Nadam",
    **kwargs: Any,
  ) -> None:
    kwargs["decay"] = kwargs.pop("schedule_decay", kwargs.get("decay", 0.004))
    super().__init__(name, kwargs, learning_rate, beta_1=beta_1, beta_2=beta_2)
    self._fix(epsilon=epsilon)
    self._initial_decay = 0.0  # `decay` concerns the momentum here, not the learning rate.
    self._m_cache: Any = None

  def _slot_names(self) -> list[str]:
    return ["m", "v"]

  def _create_slots(self, var_list: list[Any]) -> None:
    if self._m_cache is None:
      self._m_cache = self.add_weight("momentum_cache", [], var_list[0].dtype.base_dtype, "ones")
      self._weights.append(self._m_cache)
    super()._create_slots(var_list)

  def _prepare(self, var_list: list[Any]) -> None:
    super()._prepare(var_list)
    product = None
    for dtype, h in self._scalars.items():
      h.now, h.next = (h.beta_1 * (1 - 0.5 * 0.96 ** (h.decay * t)) for t in (h.t, h.t + 1))
      if product is None:
        product = state_ops.assign(self._m_cache, self._m_cache * h.now)
      h.product = math_ops.cast(product, dtype)

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    grad = _dense(grad, var, indices)
    mean = self._average(var, "m", grad, h.beta_1) / (1 - h.product * h.next)
    square = self._average(var, "v", math_ops.square(grad), h.beta_2) / (1 - h.beta_2_power)
    direction = (1 - h.now) / (1 - h.product) * grad + h.next * mean
    step = h.lr * direction / (math_ops.sqrt(square) + self.epsilon)
    if indices is None:
      return state_ops.assign_sub(var, step)
    return state_ops.scatter_sub(var, indices, array_ops.gather(step, indices))


def _check_not_negative(**settings: float) -> None:
  for name, value in settings.items():
    if value < 0:
      raise ValueError(f"{name} must be non-negative: {value}")


@tf_export("keras.optimizers.Adagrad")
class Adagrad(_Rule):
  """Divides the gradient by the root of the sum of its squares so far."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    initial_accumulator_value: float = 0.1,
    epsilon: float = 1e-7,
    name: str = "Adagrad",
    **kwargs: Any,
  ) -> None:
    _check_not_negative(initial_accumulator_value=initial_accumulator_value)
    super().__init__(name, kwargs, learning_rate)
    self._fix(initial_accumulator_value=initial_accumulator_value, epsilon=epsilon)

  def _slot_names(self) -> list[str]:
    return ["accumulator"]

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    slot = self.get_slot(var, "accumulator")
    if indices is None:
      total = state_ops.assign_add(slot, math_ops.square(grad))
      return state_ops.assign_sub(var, h.lr * grad / (math_ops.sqrt(total) + self.epsilon))
    total = array_ops.gather(slot, indices) + math_ops.square(grad)
    return control_flow_ops.group(
      state_ops.scatter_update(slot, indices, total),
      state_ops.scatter_sub(var, indices, h.lr * grad / (math_ops.sqrt(total) + self.epsilon)),
    )


@tf_export("keras.optimizers.Adadelta")
class Adadelta(_Rule):
  """Scales the gradient by the ratio of recent steps to recent gradients (Zeiler, 2012)."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    rho: Any = 0.95,
    epsilon: float = 1e-7,
    name: str = "Adadelta",
    **kwargs: Any,
  ) -> None:
    super().__init__(name, kwargs, learning_rate, rho=rho)
    self._fix(epsilon=epsilon)

  def _slot_names(self) -> list[str]:
    return ["accum_grad", "accum_var"]

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    return self._fused(
      "Adadelta", grad, var, indices, self._slot_names(), [h.lr, h.rho, self.epsilon]
    )


@tf_export("keras.optimizers.Ftrl")
class Ftrl(_Rule):
  """Follows the regularized leader, as `tf.train.FtrlOptimizer` does."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    learning_rate_power: float = -0.5,
    initial_accumulator_value: float = 0.1,
    l1_regularization_strength: float = 0.0,
    l2_regularization_strength: float = 0.0,
    name: str = "Ftrl",
    l2_shrinkage_regularization_strength: float = 0.0,
    **kwargs: Any,
  ) -> None:
    if learning_rate_power > 0:
      raise ValueError(f"learning_rate_power {learning_rate_power} needs to be negative or zero")
    strengths = {
      "l1_regularization_strength": l1_regularization_strength,
      "l2_regularization_strength": l2_regularization_strength,
    }
    fixed = {
      "initial_accumulator_value": initial_accumulator_value,
      "l2_shrinkage_regularization_strength": l2_shrinkage_regularization_strength,
    }
    _check_not_negative(**strengths, **fixed)
    super().__init__(
      name, kwargs, learning_rate, learning_rate_power=learning_rate_power, **strengths
    )
    self._fix(**fixed)

  def _slot_names(self) -> list[str]:
    return ["accumulator", "linear"]

  def _create_slots(self, var_list: list[Any]) -> None:
    for var in var_list:  # Files hold this optimizer's slots variable by variable.
      super()._create_slots([var])

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None, h: Any) -> Any:
    shrinkage = self.l2_shrinkage_regularization_strength
    rule, more = ("FtrlV2", [shrinkage]) if shrinkage else ("Ftrl", [])
    strengths = h.l1_regularization_strength, h.l2_regularization_strength, *more
    scalars = [h.lr, *strengths, h.learning_rate_power]
    return self._fused(rule, grad, var, indices, self._slot_names(), scalars)
