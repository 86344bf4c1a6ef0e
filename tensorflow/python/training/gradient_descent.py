"""Plain gradient descent."""

from typing import Any

from tensorflow.python.framework.ops import IndexedSlices, Tensor
from tensorflow.python.ops import math_ops, state_ops
from tensorflow.python.training import fused_optimizer
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.GradientDescentOptimizer")
class GradientDescentOptimizer(fused_optimizer.FusedOptimizer):
  """`var -= learning_rate * gradient`."""

  def __init__(
    self,
    learning_rate: Any,
    use_locking: bool = False,
    name: str = "GradientDescent",
  ) -> None:
    super().__init__(use_locking, name)
    self._learning_rate = learning_rate

  def _prepare(self) -> None:
    self._learning_rate_tensor = self._setting(self._learning_rate, "learning_rate")

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    rate = self._learning_rate_tensor
    if indices is None:
      return self._add_update("GradientDescent", grad, var, None, [], [rate])
    step = grad * math_ops.cast(rate, var.dtype.base_dtype)
    return state_ops.scatter_sub(var, indices, step, self._use_locking)

  # Steps on a repeated row add up by themselves.
  def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Any) -> Any:
    return self._apply_sparse(grad, var)

  def _resource_apply_sparse_duplicate_indices(
    self, grad: Tensor, var: Any, indices: Tensor
  ) -> Any:
    return self._resource_apply_sparse(grad, var, indices)
