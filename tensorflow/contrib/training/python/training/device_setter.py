"""Values for the `ps_strategy` of `tf.train.replica_device_setter`."""

import hashlib
from collections.abc import Callable

from tensorflow.python.framework import tensor_shape
from tensorflow.python.framework.ops import Operation


class RandomStrategy:
  """Picks a task by a hash of the op's name, so that every worker picks the same."""

  def __init__(self, num_ps_tasks: int, seed: int = 0) -> None:
    self._num_tasks = num_ps_tasks
    self._seed = seed

  def __call__(self, op: Operation) -> int:
    digest = hashlib.md5(f"{op.name}_{self._seed}".encode(), usedforsecurity=False).hexdigest()
    return int(digest, 16) % self._num_tasks


class GreedyLoadBalancingStrategy:
  """Picks the task whose ops so far have the least total `load_fn`."""

  def __init__(self, num_tasks: int, load_fn: Callable[[Operation], float]) -> None:
    self._load_fn = load_fn
    self._loads = [0.0] * num_tasks

  def __call__(self, op: Operation) -> int:
    task = self._loads.index(min(self._loads))
    self._loads[task] += self._load_fn(op)
    return task


def byte_size_load_fn(op: Operation) -> int:
  """Returns the bytes of the variable, or the one tensor, that `op` makes."""
  if len(op.outputs) != 1:
    raise ValueError(f"Op {op.name} must have a single output")
  shape, dtype = op.outputs[0].shape, op.outputs[0].dtype
  if op.type in ("Variable", "VariableV2", "VarHandleOp"):
    shape, dtype = tensor_shape.TensorShape(op.get_attr("shape")), op.get_attr("dtype")
  if (elements := shape.num_elements()) is None:
    raise ValueError(f"Shape {shape} of {op.name} is not fully defined")
  return elements * dtype.size
