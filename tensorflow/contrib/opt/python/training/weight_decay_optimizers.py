"""Weight decay that acts on the variables directly, and not through their gradients."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import IndexedSlices, Operation, Tensor
from tensorflow.python.ops import array_ops, math_ops, state_ops
from tensorflow.python.training import adam, momentum, optimizer


class DecoupledWeightDecayExtension(optimizer.Optimizer):
  """Comes first among an optimizer's bases, to take `weight_decay * var` off before each update.

  The decay is not multiplied by the learning rate. A sparse gradient decays only its own rows.
  """

  def __init__(self, weight_decay: Any, *args: Any, **kwargs: Any) -> None:
    super().__init__(*args, **kwargs)
    self._weight_decay = weight_decay
    self._decay_var_list: Any = None

  def minimize(
    self,
    loss: Tensor,
    global_step: Any = None,
    var_list: Any = None,
    gate_gradients: int = optimizer.Optimizer.GATE_OP,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    name: str | None = None,
    grad_loss: Tensor | None = None,
    decay_var_list: Any = None,
  ) -> Operation:
    """As in `Optimizer`; if there is a `decay_var_list`, only its variables decay."""
    grads = self.compute_gradients(
      loss, var_list, gate_gradients, aggregation_method, colocate_gradients_with_ops, grad_loss
    )
    return self.apply_gradients(grads, global_step, name, decay_var_list)

  def apply_gradients(
    self,
    grads_and_vars: Any,
    global_step: Any = None,
    name: str | None = None,
    decay_var_list: Any = None,
  ) -> Operation:
    """As in `Optimizer`; if there is a `decay_var_list`, only its variables decay."""
    self._decay_var_list = set(decay_var_list or ())
    return super().apply_gradients(grads_and_vars, global_step, name)

  def _update(self, grad: Tensor | IndexedSlices, var: Any) -> Any:
    if self._decay_var_list and var not in self._decay_var_list:
      return super()._update(grad, var)
    rate = math_ops.cast(self._call_if_callable(self._weight_decay), var.dtype.base_dtype)
    # The gradient may be computed from the variable, and so must come before the decay.
    with ops.control_dependencies([grad.values if isinstance(grad, IndexedSlices) else grad]):
      if isinstance(grad, IndexedSlices):
        rows = array_ops.unique(grad.indices)[0]
        decay = state_ops.scatter_sub(
          var, rows, rate * array_ops.gather(var, rows), self._use_locking
        )
      else:
        decay = state_ops.assign_sub(var, rate * var, self._use_locking)
    with ops.control_dependencies([decay]):
      return super()._update(grad, var)


def extend_with_decoupled_weight_decay(base_optimizer: type) -> type:
  """Returns a subclass of an optimizer whose first argument is `weight_decay`."""
  return type(
    "OptimizerWithDecoupledWeightDecay", (DecoupledWeightDecayExtension, base_optimizer), {}
  )


class AdamWOptimizer(DecoupledWeightDecayExtension, adam.AdamOptimizer):
  """Adam with decoupled weight decay."""

  def __init__(
    self,
    weight_decay: Any,
    learning_rate: Any = 0.001,
    beta1: Any = 0.9,
    beta2: Any = 0.999,
    epsilon: Any = 1e-8,
    use_locking: bool = False,
    name: str = "AdamW",
  ) -> None:
    super().__init__(weight_decay, learning_rate, beta1, beta2, epsilon, use_locking, name)


class MomentumWOptimizer(DecoupledWeightDecayExtension, momentum.MomentumOptimizer):
  """Momentum with decoupled weight decay."""

  def __init__(
    self,
    weight_decay: Any,
    learning_rate: Any,
    momentum: Any,
    use_locking: bool = False,
    name: str = "MomentumW",
    use_nesterov: bool = False,
  ) -> None:
    super().__init__(weight_decay, learning_rate, momentum, use_locking, name, use_nesterov)
