"""Finds a checkpoint that does not fit a graph, before any variable has been changed."""

from typing import Any, NamedTuple

from tensorflow.python.framework import errors, ops, tensor_shape, tensor_util
from tensorflow.python.training.py_checkpoint_reader import CheckpointReader


class Expectation(NamedTuple):
  """What one assignment needs of a checkpoint."""

  key: str
  shape: tensor_shape.TensorShape
  assignment: ops.Operation


def expectations(restore_op: ops.Operation) -> list[Expectation]:
  """Reads them from the graph, so that an imported Saver has them too."""
  found = []
  keys: dict[ops.Operation, Any] = {}
  pending = [restore_op]
  while pending:
    op = pending.pop()
    if op.type == "NoOp":
      pending += op.control_inputs
    if op.type not in ("Assign", "AssignVariableOp"):
      continue
    variable, value = op.inputs
    while value.op.type == "Identity":
      value = value.op.inputs[0]
    if value.op.type != "RestoreV2":
      continue
    if value.op not in keys:
      keys[value.op] = [tensor_util.constant_value(each) for each in value.op.inputs[1:]]
    names, slices = keys[value.op]
    if names is None or slices is None:
      continue
    shape: Any = None
    if spec := slices[value.value_index]:
      shape = [int(size) for size in spec.split()[:-1]]
    elif variable.op.type == "VarHandleOp":
      shape = variable.op.get_attr("shape")
    elif op.type == "Assign" and op.get_attr("validate_shape"):
      shape = variable.shape
    found.append(Expectation(names[value.value_index].decode(), tensor_shape.as_shape(shape), op))
  return sorted(found, key=lambda expectation: expectation.key)


def check(path: str, expected: list[Expectation]) -> None:
  """Raises NotFoundError for a missing key, and InvalidArgumentError for a different shape."""
  saved = CheckpointReader(path).get_variable_to_shape_map()
  if missing := [each for each in expected if each.key not in saved]:
    first, others = missing[0], sorted({each.key for each in missing})[1:]
    raise errors.NotFoundError(
      first.assignment.node_def,
      first.assignment,
      f"Restoring from checkpoint failed, since a Variable name or other graph key is missing. "
      f"Key {first.key} not found in checkpoint {path}"
      + (f", nor are {len(others)} more, such as {', '.join(others[:5])}" if others else ""),
    )
  for key, shape, assignment in expected:
    if not shape.is_compatible_with(saved[key]):
      ours = ",".join(str(size) for size in shape.as_list())
      raise errors.InvalidArgumentError(
        assignment.node_def,
        assignment,
        "Restoring from checkpoint failed, for a mismatch between the current graph and the graph "
        f"from the checkpoint. The variable {assignment.inputs[0].op.name} does not fit the key "
        f"{key} of {path}. Assign requires shapes of both tensors to match. lhs shape= [{ours}] "
        f"rhs shape= [{','.join(map(str, saved[key]))}]",
      )
