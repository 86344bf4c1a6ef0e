"""Adagrad with dual averaging."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.AdagradDAOptimizer")
class AdagradDAOptimizer(fused_optimizer.FusedOptimizer):
  """Sets each element from the sums of its gradients and their squares. Suits sparse models."""

  def __init__(
    self,
    learning_rate: Any,
    global_step: Any,
    initial_gradient_squared_accumulator_value: float = 0.1,
    l1_regularization_strength: Any = 0.0,
    l2_regularization_strength: Any = 0.0,
    use_locking: bool = False,
    name: str = "AdagradDA",
  ) -> None:
    super().__init__(use_locking, name)
    start = initial_gradient_squared_accumulator_value
    if start <= 0:
      raise ValueError(f"initial_gradient_squared_accumulator_value must be positive: {start}")
    self._initial_gradient_squared_accumulator_value = start
    self._learning_rate = learning_rate
    self._global_step = global_step
    self._l1_regularization_strength = l1_regularization_strength
    self._l2_regularization_strength = l2_regularization_strength

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    start = self._initial_gradient_squared_accumulator_value
    for var in var_list:
      self._zeros_slot(var, "gradient_accumulator", self._name)
      self._filled_slot(var, start, "gradient_squared_accumulator", self._name)

  def _prepare(self) -> None:
    self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")
    self._l1_regularization_strength_tensor = self._setting(
      self._l1_regularization_strength, "l1_regularization_strength"
    )
    self._l2_regularization_strength_tensor = self._setting(
      self._l2_regularization_strength, "l2_regularization_strength"
    )
    self._global_step_on_worker = self._setting(self._global_step, "global_step") + 1

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    slots = ["gradient_accumulator", "gradient_squared_accumulator"]
    scalars = [
      self._learning_rate_tensor,
      self._l1_regularization_strength_tensor,
      self._l2_regularization_strength_tensor,
      self._global_step_on_worker,
    ]
    return self._add_update("AdagradDA", grad, var, indices, slots, scalars)
