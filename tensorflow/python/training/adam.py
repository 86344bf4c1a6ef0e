"""Adam."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.AdamOptimizer")
class AdamOptimizer(fused_optimizer.FusedOptimizer):
  """Steps by the gradient's moving mean, over the root of its moving mean square.

  `beta1` and `beta2` are the decays of the two averages, and `epsilon` is added to the root. A
  sparse gradient counts as zero in the other rows, which therefore go on moving.
  """

  def __init__(
    self,
    learning_rate: Any = 0.001,
    beta1: Any = 0.9,
    beta2: Any = 0.999,
    epsilon: Any = 1e-8,
    use_locking: bool = False,
    name: str = "Adam",
  ) -> None:
    super().__init__(use_locking, name)
    self._lr = learning_rate
    self._beta1 = beta1
    self._beta2 = beta2
    self._epsilon = epsilon

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    first = min(var_list, key=lambda var: var.name)
    self._create_non_slot_variable(self._beta1, "beta1_power", first)
    self._create_non_slot_variable(self._beta2, "beta2_power", first)
    for var in var_list:
      self._zeros_slot(var, "m", self._name)
      self._zeros_slot(var, "v", self._name)

  def _prepare(self) -> None:
    self._lr_t = self._setting(self._lr, "learning_rate")
    self._beta1_t = self._setting(self._beta1, "beta1")
    self._beta2_t = self._setting(self._beta2, "beta2")
    self._epsilon_t = self._setting(self._epsilon, "epsilon")

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    if indices is not None:
      grad = math_ops.unsorted_segment_sum(grad, indices, array_ops.shape(var)[0])
    powers = self._get_beta_accumulators()
    scalars = [*powers, self._lr_t, self._beta1_t, self._beta2_t, self._epsilon_t]
    return self._add_update("Adam", grad, var, None, ["m", "v"], scalars)

  def _get_beta_accumulators(self) -> tuple[Any, Any]:
    return self._get_non_slot_variable("beta1_power"), self._get_non_slot_variable("beta2_power")

  def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
    powers = self._get_beta_accumulators()
    with ops.control_dependencies(update_ops), ops.colocate_with(powers[0]):
      decays = [
        power.assign(power * beta, self._use_locking, read_value=False)
        for power, beta in zip(powers, (self._beta1_t, self._beta2_t))
      ]
    return super()._finish(update_ops + decays, name_scope)
