"""Variations on Adam."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, control_flow_ops, math_ops, state_ops
from tensorflow.python.training import adam, optimizer


class _RowwiseAdam(adam.AdamOptimizer):
  """Gives sparse updates the settings in a variable's type, and access to some of its rows."""

  def _settings(self, var: Any) -> list[Tensor]:
    """Returns the learning rate, beta1, beta2 and epsilon."""
    settings = self._lr_t, self._beta1_t, self._beta2_t, self._epsilon_t
    return [math_ops.cast(x, var.dtype.base_dtype) for x in settings]

  def _debiased_rate(self, rate: Tensor) -> Tensor:
    power1, power2 = (math_ops.cast(x, rate.dtype) for x in self._get_beta_accumulators())
    return rate * math_ops.sqrt(1 - power2) / (1 - power1)

  def _rows(self, var: Any, indices: Tensor) -> list[Tensor]:
    return [array_ops.gather(self.get_slot(var, slot), indices) for slot in "mv"]

  def _store(self, var: Any, indices: Tensor, step: Tensor, m: Tensor, v: Tensor) -> Any:
    return control_flow_ops.group(
      state_ops.scatter_sub(var, indices, step, self._use_locking),
      state_ops.scatter_update(self.get_slot(var, "m"), indices, m, self._use_locking),
      state_ops.scatter_update(self.get_slot(var, "v"), indices, v, self._use_locking),
    )


class LazyAdamOptimizer(_RowwiseAdam):
  """Adam, where a sparse gradient touches only its own rows, so that a step costs only those."""

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    if indices is None:
      return super()._apply(grad, var, None)
    rate, beta1, beta2, epsilon = self._settings(var)
    m, v = self._rows(var, indices)
    m, v = beta1 * m + (1 - beta1) * grad, beta2 * v + (1 - beta2) * grad * grad
    step = self._debiased_rate(rate) * m / (math_ops.sqrt(v) + epsilon)
    return self._store(var, indices, step, m, v)


class NadamOptimizer(_RowwiseAdam):
  """Adam with Nesterov momentum. A sparse gradient moves only its rows; all averages decay."""

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    rate, beta1, beta2, epsilon = settings = self._settings(var)
    if indices is None:
      scalars = [*self._get_beta_accumulators(), *settings]
      return self._add_update("Adam", grad, var, None, ["m", "v"], scalars, use_nesterov=True)
    slots = [self.get_slot(var, slot) for slot in "mv"]
    with ops.control_dependencies([grad]):
      decays = [
        slot.assign(slot * beta, read_value=False) for slot, beta in zip(slots, (beta1, beta2))
      ]
    with ops.control_dependencies(decays):
      m, v = self._rows(var, indices)
    m, v = m + (1 - beta1) * grad, v + (1 - beta2) * grad * grad
    ahead = beta1 * m + (1 - beta1) * grad
    step = self._debiased_rate(rate) * ahead / (math_ops.sqrt(v) + epsilon)
    return self._store(var, indices, step, m, v)


class AdaMaxOptimizer(_RowwiseAdam):
  """Adam with a decaying maximum for the root mean square. It is lazy with sparse gradients."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    beta1: Any = 0.9,
    beta2: Any = 0.999,
    epsilon: Any = 1e-8,
    use_locking: bool = False,
    name: str = "AdaMax",
  ) -> None:
    super().__init__(learning_rate, beta1, beta2, epsilon, use_locking, name)

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    first = min(var_list, key=lambda var: var.name)
    self._create_non_slot_variable(self._beta1, "beta1_power", first)
    for var in var_list:
      self._zeros_slot(var, "m", self._name)
      self._zeros_slot(var, "v", self._name)

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    rate, beta1, beta2, epsilon = settings = self._settings(var)
    power = math_ops.cast(self._get_non_slot_variable("beta1_power"), rate.dtype)
    if indices is None:
      return self._add_update("AdaMax", grad, var, None, ["m", "v"], [power, *settings])
    m, v = self._rows(var, indices)
    m, v = beta1 * m + (1 - beta1) * grad, math_ops.maximum(beta2 * v, math_ops.abs(grad))
    return self._store(var, indices, rate / (1 - power) * m / (v + epsilon), m, v)

  def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
    power = self._get_non_slot_variable("beta1_power")
    with ops.control_dependencies(update_ops), ops.colocate_with(power):
      decay = power.assign(power * self._beta1_t, self._use_locking, read_value=False)
    return optimizer.Optimizer._finish(self, [*update_ops, decay], name_scope)
