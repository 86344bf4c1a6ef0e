"""What the canned Estimators' models share."""

from typing import Any

from tensorflow.python.ops import partitioned_variables
from tensorflow.python.training import adagrad, adam, ftrl, gradient_descent, rmsprop
from tensorflow.python.training.optimizer import Optimizer

_OPTIMIZERS: dict[str, Any] = {
  "Adagrad": adagrad.AdagradOptimizer,
  "Adam": adam.AdamOptimizer,
  "Ftrl": ftrl.FtrlOptimizer,
  "RMSProp": rmsprop.RMSPropOptimizer,
  "SGD": gradient_descent.GradientDescentOptimizer,
}


def as_optimizer(optimizer: Any, learning_rate: float) -> Optimizer:
  """Takes an Optimizer, a function that makes one, or a name, which gets `learning_rate`."""
  if isinstance(optimizer, str):
    if optimizer not in _OPTIMIZERS:
      raise ValueError(f"Unsupported optimizer name: {optimizer}. Supported: {list(_OPTIMIZERS)}")
    return _OPTIMIZERS[optimizer](learning_rate)
  optimizer = optimizer() if callable(optimizer) else optimizer
  if not isinstance(optimizer, Optimizer):
    raise ValueError(f"The given object is not an Optimizer instance. Given: {optimizer!r}")
  return optimizer


def layer_partitioner(config: Any) -> Any:
  return partitioned_variables.min_max_variable_partitioner(max(config.num_ps_replicas, 1))


def table_partitioner(config: Any) -> Any:
  parts = max(config.num_ps_replicas, 1)
  return partitioned_variables.min_max_variable_partitioner(parts, min_slice_size=64 << 20)
