"""Adadelta."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.AdadeltaOptimizer")
class AdadeltaOptimizer(fused_optimizer.FusedOptimizer):
  """Scales each gradient by the ratio of recent updates to recent gradients."""

  def __init__(
    self,
    learning_rate: Any = 0.001,
    rho: Any = 0.95,
    epsilon: Any = 1e-8,
    use_locking: bool = False,
    name: str = "Adadelta",
  ) -> None:
    super().__init__(use_locking, name)
    self._lr = learning_rate
    self._rho = rho
    self._epsilon = epsilon

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    for var in var_list:
      self._zeros_slot(var, "accum", self._name)
      self._zeros_slot(var, "accum_update", self._name)

  def _prepare(self) -> None:
    self._lr_t = self._setting(self._lr, "lr")
    self._rho_t = self._setting(self._rho, "rho")
    self._epsilon_t = self._setting(self._epsilon, "epsilon")

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    scalars = [self._lr_t, self._rho_t, self._epsilon_t]
    return self._add_update("Adadelta", grad, var, indices, ["accum", "accum_update"], scalars)
