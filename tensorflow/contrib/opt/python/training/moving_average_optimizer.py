"""An optimizer that also averages the variables that it trains."""

from collections.abc import Mapping
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation
from tensorflow.python.ops import control_flow_ops, variables
from tensorflow.python.training import moving_averages, optimizer, saver
from tensorflow.python.training.saving import saveable_object_util
from tensorflow.python.training.wrapping_optimizer import WrappingOptimizer


class MovingAverageOptimizer(WrappingOptimizer):
  """Wraps `opt`. Checkpoints of `swapping_saver` hold the averages under the variables' names.

  Without `sequential_update`, an average may be of the value before the step or after it.
  """

  def __init__(
    self,
    opt: optimizer.Optimizer,
    average_decay: Any = 0.9999,
    num_updates: Any = None,
    sequential_update: bool = True,
  ) -> None:
    super().__init__(opt, False, "MovingAverage")
    self._ema = moving_averages.ExponentialMovingAverage(average_decay, num_updates)
    self._sequential_update = sequential_update
    self._partners: dict[Any, Any] = {}  # Each variable's average, and each average's variable.

  def apply_gradients(
    self, grads_and_vars: Any, global_step: Any = None, name: str | None = None
  ) -> Operation:
    grads_and_vars = list(grads_and_vars)
    step = super().apply_gradients(grads_and_vars, global_step=global_step, name=name)
    trained = [var for grad, var in grads_and_vars if grad is not None]
    with ops.control_dependencies([step] if self._sequential_update else []):
      averaging = self._ema.apply(trained)
    for var in trained:
      self._partners |= {var: self._ema.average(var), self._ema.average(var): var}
    return control_flow_ops.group(step, averaging, name="train_with_avg")

  def swapping_saver(
    self, var_list: Any = None, name: str = "swapping_saver", **kwargs: Any
  ) -> saver.Saver:
    """Returns a Saver in which variables and their averages have changed places."""
    if not self._partners:
      raise RuntimeError("Must call apply_gradients or minimize before creating the swapping_saver")
    if not isinstance(var_list, Mapping):
      var_list = saveable_object_util.op_list_to_dict(
        variables.global_variables() if var_list is None else var_list, False
      )

    def swapped(item: Any) -> Any:
      if isinstance(item, list | variables.PartitionedVariable):
        return [swapped(part) for part in item]
      return self._partners.get(item, item)

    return saver.Saver({key: swapped(item) for key, item in var_list.items()}, name=name, **kwargs)
