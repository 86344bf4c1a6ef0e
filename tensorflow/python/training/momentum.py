"""Gradient descent with momentum."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.MomentumOptimizer")
class MomentumOptimizer(fused_optimizer.FusedOptimizer):
  """`velocity = momentum * velocity + gradient`, then `var -= learning_rate * velocity`.

  With `use_nesterov`, the step looks one update of the velocity ahead. A sparse gradient changes
  only its own rows.
  """

  def __init__(
    self,
    learning_rate: Any,
    momentum: Any,
    use_locking: bool = False,
    name: str = "Momentum",
    use_nesterov: bool = False,
  ) -> None:
    super().__init__(use_locking, name)
    self._learning_rate = learning_rate
    self._momentum = momentum
    self._use_nesterov = use_nesterov

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    for var in var_list:
      self._zeros_slot(var, "momentum", self._name)

  def _prepare(self) -> None:
    self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")
    self._momentum_tensor = self._setting(self._momentum, "momentum")

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    scalars = [self._learning_rate_tensor, self._momentum_tensor]
    return self._add_update(
      "Momentum", grad, var, indices, ["momentum"], scalars, use_nesterov=self._use_nesterov
    )
