"""Follow the regularized leader."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.FtrlOptimizer")
class FtrlOptimizer(fused_optimizer.FusedOptimizer):
  """FTRL-Proximal, whose L1 term sets many weights to exactly zero.

  The L2 term stabilises the steps; the shrinkage term is an L2 penalty in the loss.
  """

  def __init__(
    self,
    learning_rate: Any,
    learning_rate_power: float = -0.5,
    initial_accumulator_value: float = 0.1,
    l1_regularization_strength: float = 0.0,
    l2_regularization_strength: float = 0.0,
    use_locking: bool = False,
    name: str = "Ftrl",
    accum_name: str | None = None,
    linear_name: str | None = None,
    l2_shrinkage_regularization_strength: float = 0.0,
  ) -> None:
    super().__init__(use_locking, name)
    if learning_rate_power > 0:
      raise ValueError(f"learning_rate_power {learning_rate_power} needs to be negative or zero")
    for argument, value in [
      ("initial_accumulator_value", initial_accumulator_value),
      ("l1_regularization_strength", l1_regularization_strength),
      ("l2_regularization_strength", l2_regularization_strength),
      ("l2_shrinkage_regularization_strength", l2_shrinkage_regularization_strength),
    ]:
      if value < 0:
        raise ValueError(f"{argument} {value} needs to be positive or zero")
    self._learning_rate, self._learning_rate_power = learning_rate, learning_rate_power
    self._l1_regularization_strength = l1_regularization_strength
    self._l2_regularization_strength = l2_regularization_strength
    self._l2_shrinkage_regularization_strength = l2_shrinkage_regularization_strength
    self._initial_accumulator_value = initial_accumulator_value
    self._accum_name, self._linear_name = accum_name, linear_name

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    start = self._initial_accumulator_value
    for var in var_list:
      self._filled_slot(var, start, "accum", self._accum_name or self._name)
      self._zeros_slot(var, "linear", self._linear_name or self._name)

  def _prepare(self) -> None:
    self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")
    self._learning_rate_power_tensor = self._setting(
      self._learning_rate_power, "learning_rate_power"
    )
    self._l1_tensor = self._setting(self._l1_regularization_strength, "l1")
    self._l2_tensor = self._setting(self._l2_regularization_strength, "l2")
    self._shrinkage_tensor = self._setting(self._l2_shrinkage_regularization_strength, "shrinkage")

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    shrinkage = [self._shrinkage_tensor] if self._l2_shrinkage_regularization_strength else []
    scalars = [
      self._learning_rate_tensor,
      self._l1_tensor,
      self._l2_tensor,
      *shrinkage,
      self._learning_rate_power_tensor,
    ]
    rule = "FtrlV2" if shrinkage else "Ftrl"
    return self._add_update(rule, grad, var, indices, ["accum", "linear"], scalars)
