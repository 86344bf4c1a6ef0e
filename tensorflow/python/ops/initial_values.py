"""Turns what was given as a variable's initial value into a tensor that is safe to run."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor

_VARIABLE_OPS = frozenset(["Variable", "VariableV2", "VarHandleOp"])
# Copies of these would not belong to their cond or loop. `initialized_value` ends in one, too.
_CONTROL_FLOW_OPS = frozenset(
  ["Merge", "RefMerge", "Switch", "RefSwitch", "Enter", "RefEnter", "Exit", "RefExit"]
)


class _FutureOperation:
  """Lets `colocate_with` name an operation that is still to be made."""

  device = ""

  def __init__(self, name: str) -> None:
    self.op = self
    self._group = f"loc:@{name}".encode()

  def colocation_groups(self) -> list[bytes]:
    return [self._group]


def as_tensor(initial_value: Any, dtype: Any, variable_name: str) -> Tensor:
  """Converts a value, or calls a function for one; the function's ops go beside the variable."""
  if callable(initial_value):
    with ops.colocate_with(_FutureOperation(variable_name)), ops.name_scope("Initializer"):
      return ops.convert_to_tensor(initial_value(), dtype, "initial_value")
  tensor = ops.convert_to_tensor(initial_value, dtype, "initial_value")
  if tensor.op._get_control_flow_context() is not None:
    raise ValueError(
      f"Initializer for variable {variable_name} is from inside a control-flow construct, such as "
      "a loop or conditional. There, use a lambda as the initializer."
    )
  return tensor


def guard(initial_value: Tensor) -> Tensor:
  """Returns `initial_value` computed from the `initialized_value` of each variable that it reads.

  All variables can then be initialised in one run. The operations on the way are copied.
  """
  guarded: dict[Operation, list[Tensor]] = {}  # An operation -> what replaces its outputs.
  pending = [initial_value.op]
  while pending:
    op = pending[-1]
    if op in guarded:
      pending.pop()
    elif (variable := _variable_read_by(op)) is not None:
      guarded[op] = [variable.initialized_value()]
    elif not _can_copy(op):
      guarded[op] = op.outputs
    elif unseen := [tensor.op for tensor in op.inputs if tensor.op not in guarded]:
      pending += unseen
    else:
      guarded[op] = _with_inputs(op, [guarded[x.op][x.value_index] for x in op.inputs]).outputs
  return guarded[initial_value.op][initial_value.value_index]


def _variable_read_by(op: Operation) -> Any:
  source = op.inputs[0].op if op.type == "ReadVariableOp" else op
  if source.type not in _VARIABLE_OPS or op.type == "VarHandleOp":
    return None
  for key in ops.GraphKeys._VARIABLE_COLLECTIONS:
    for variable in op.graph.get_collection(key):
      if getattr(variable, "op", None) is source and hasattr(variable, "initialized_value"):
        return variable
  return None


def _can_copy(op: Operation) -> bool:
  if op.type in _CONTROL_FLOW_OPS:
    return False
  return not any(arg.is_ref for arg in op.graph._signature(op.type).inputs)


def _with_inputs(op: Operation, inputs: list[Tensor]) -> Operation:
  if all(new is old for new, old in zip(inputs, op.inputs)):
    return op
  name = op.name.rpartition("/")[2]
  with ops.colocate_with(None, ignore_existing=True), ops.device(op.device):
    with ops.control_dependencies(op.control_inputs):
      return op.graph.create_op(op.type, inputs, name=name, attrs=op.node_def.attr)
