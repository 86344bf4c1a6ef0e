"""Gradient descent with regularization."""

from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.ProximalGradientDescentOptimizer")
class ProximalGradientDescentOptimizer(fused_optimizer.FusedOptimizer):
  """Gradient descent, with a proximal step for L1 and L2 regularization after each update."""

  def __init__(
    self,
    learning_rate: Any,
    l1_regularization_strength: Any = 0.0,
    l2_regularization_strength: Any = 0.0,
    use_locking: bool = False,
    name: str = "ProximalGradientDescent",
  ) -> None:
    super().__init__(use_locking, name)
    self._learning_rate = learning_rate
    self._l1_regularization_strength = l1_regularization_strength
    self._l2_regularization_strength = l2_regularization_strength

  def _prepare(self) -> None:
    self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")
    self._l1_regularization_strength_tensor = self._setting(
      self._l1_regularization_strength, "l1_regularization_strength"
    )
    self._l2_regularization_strength_tensor = self._setting(
      self._l2_regularization_strength, "l2_regularization_strength"
    )

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    scalars = [
      self._learning_rate_tensor,
      self._l1_regularization_strength_tensor,
      self._l2_regularization_strength_tensor,
    ]
    return self._add_update("ProximalGradientDescent", grad, var, indices, [], scalars)
