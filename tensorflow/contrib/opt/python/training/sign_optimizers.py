"""Optimizers that step further where a gradient has the sign of its moving average."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.training import fused_optimizer

SignDecay = Callable[[Any], Any] | None


class _SignOptimizer(fused_optimizer.FusedOptimizer):
  def __init__(
    self,
    rule: str,
    learning_rate: Any,
    strength: Any,
    beta: Any,
    sign_decay_fn: SignDecay,
    use_locking: bool,
    name: str,
  ) -> None:
    super().__init__(use_locking, name)
    self._rule = rule
    self._lr = learning_rate
    self._strength = strength
    self._beta = beta
    self._sign_decay_fn = sign_decay_fn

  def apply_gradients(
    self, grads_and_vars: Any, global_step: Any = None, name: str | None = None
  ) -> Operation:
    self._sign_decay = self._sign_decay_fn(global_step) if self._sign_decay_fn else 1.0
    return super().apply_gradients(grads_and_vars, global_step, name)

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    for var in var_list:
      self._zeros_slot(var, "m", self._name)

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    if indices is not None:
      grad = math_ops.unsorted_segment_sum(grad, indices, array_ops.shape(var)[0])
    scalars = [self._call_if_callable(self._lr), self._strength, self._sign_decay, self._beta]
    return self._add_update(self._rule, grad, var, None, ["m"], scalars)


class AddSignOptimizer(_SignOptimizer):
  """Scales a step by `alpha + sign_decay_fn(global_step) * sign(gradient) * sign(average)`."""

  def __init__(
    self,
    learning_rate: Any = 0.1,
    alpha: Any = 1.0,
    beta: Any = 0.9,
    sign_decay_fn: SignDecay = None,
    use_locking: bool = False,
    name: str = "AddSignOptimizer",
  ) -> None:
    super().__init__("AddSign", learning_rate, alpha, beta, sign_decay_fn, use_locking, name)


class PowerSignOptimizer(_SignOptimizer):
  """Scales a step by `base ** (sign_decay_fn(global_step) * sign(gradient) * sign(average))`."""

  def __init__(
    self,
    learning_rate: Any = 0.1,
    base: float = math.e,
    beta: Any = 0.9,
    sign_decay_fn: SignDecay = None,
    use_locking: bool = False,
    name: str = "PowerSignOptimizer",
  ) -> None:
    super().__init__(
      "PowerSign", learning_rate, math.log(base), beta, sign_decay_fn, use_locking, name
    )
