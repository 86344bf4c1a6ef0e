"""RMSProp."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.RMSPropOptimizer")
class RMSPropOptimizer(fused_optimizer.FusedOptimizer):
  """Divides each gradient by the root of its moving mean square, which starts at one.

  With `centered`, the moving variance takes the place of the mean square.
  """

  def __init__(
    self,
    learning_rate: Any,
    decay: Any = 0.9,
    momentum: Any = 0.0,
    epsilon: Any = 1e-10,
    use_locking: bool = False,
    centered: bool = False,
    name: str = "RMSProp",
  ) -> None:
    super().__init__(use_locking, name)
    self._learning_rate = learning_rate
    self._decay = decay
    self._momentum = momentum
    self._epsilon = epsilon
    self._centered = centered

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    for var in var_list:
      self._filled_slot(var, 1.0, "rms", self._name)
      if self._centered:
        self._zeros_slot(var, "mg", self._name)
      self._zeros_slot(var, "momentum", self._name)

  def _prepare(self) -> None:
    self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")
    self._decay_tensor = self._setting(self._decay, "decay")
    self._momentum_tensor = self._setting(self._momentum, "momentum")
    self._epsilon_tensor = self._setting(self._epsilon, "epsilon")

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    scalars = [
      self._learning_rate_tensor,
      self._decay_tensor,
      self._momentum_tensor,
      self._epsilon_tensor,
    ]
    slots = ["rms", "momentum"]
    if self._centered:
      return self._add_update("CenteredRMSProp", grad, var, indices, ["mg", *slots], scalars)
    return self._add_update("RMSProp", grad, var, indices, slots, scalars)
