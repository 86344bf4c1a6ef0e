"""Sets of operations, and the tensors that cross their border."""

from collections.abc import Iterable
from typing import Any

from tensorflow.python.framework.ops import Graph, Operation, Tensor


def as_list(items: Any) -> list[Any]:
  """Returns the items of an iterable, or a lone tensor or operation, as a list."""
  is_lone = isinstance(items, Tensor) or not isinstance(items, Iterable)
  return [items] if is_lone else list(items)


def make_list_of_op(ops: Any) -> list[Operation]:
  """Returns an operation, an iterable of them, or those of a graph or view, as a list."""
  if isinstance(ops, Graph):
    return ops.get_operations()
  result = ops.ops if isinstance(ops, SubGraphView) else as_list(ops)
  for op in result:
    if not isinstance(op, Operation):
      raise TypeError(f"Expected a tf.Operation, not {op!r}")
  return list(result)


class SubGraphView:
  """Some operations: `ops`, the `inputs` that they read from outside, and all their `outputs`."""

  def __init__(self, inside_ops: Any = ()) -> None:
    self.ops: list[Operation] = list(dict.fromkeys(make_list_of_op(inside_ops)))
    self.graph = self.ops[0].graph if self.ops else None
    inside = set(self.ops)
    self.inputs = list({x: None for op in self.ops for x in op.inputs if x.op not in inside})
    self.outputs = [tensor for op in self.ops for tensor in op.outputs]


def make_view(*args: Any) -> SubGraphView:
  """Returns a view of all the operations in the arguments."""
  return SubGraphView([op for arg in args for op in make_list_of_op(arg)])
