"""Adagrad with regularization."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.ProximalAdagradOptimizer")
class ProximalAdagradOptimizer(fused_optimizer.FusedOptimizer):
  """Adagrad, with a proximal step for L1 and L2 regularization after each update."""

  def __init__(
    self,
    learning_rate: Any,
    initial_accumulator_value: float = 0.1,
    l1_regularization_strength: Any = 0.0,
    l2_regularization_strength: Any = 0.0,
    use_locking: bool = False,
    name: str = "ProximalAdagrad",
  ) -> None:
    super().__init__(use_locking, name)
    if initial_accumulator_value <= 0:
      raise ValueError(f"initial_accumulator_value must be positive: {initial_accumulator_value}")
    self._learning_rate = learning_rate
    self._initial_accumulator_value = initial_accumulator_value
    self._l1_regularization_strength = l1_regularization_strength
    self._l2_regularization_strength = l2_regularization_strength

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    for var in var_list:
      self._filled_slot(var, self._initial_accumulator_value, "accumulator", self._name)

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
    return self._add_update("ProximalAdagrad", grad, var, indices, ["accumulator"], scalars)
