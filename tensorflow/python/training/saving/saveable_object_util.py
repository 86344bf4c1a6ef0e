"""Turns what users give a Saver into SaveableObjects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from tensorflow.python.framework import device, ops, tensor_shape
from tensorflow.python.ops import array_ops, gen_resource_variable_ops, gen_state_ops
from tensorflow.python.ops.variable_base import Variable
from tensorflow.python.ops.variable_parts import PartitionedVariable
from tensorflow.python.training.saving.saveable_object import SaveableObject, SaveSpec
from tensorflow.python.training.tracking import base
from tensorflow.python.util import nest


def set_cpu0(device_string: str) -> str:
  """Returns the first CPU of the task that a device belongs to."""
  spec = device.DeviceSpec.from_string(device_string)
  return spec.replace(device_type="CPU", device_index=0).to_string()


class ReferenceVariableSaveable(SaveableObject):
  """A ref variable, or its tensor."""

  def __init__(self, var: Any, slice_spec: str, name: str) -> None:
    ref = ops.convert_to_tensor(var) if not isinstance(var, Variable) else var._storage
    super().__init__(ref, [SaveSpec(ref, slice_spec, name)], name)

  def restore(self, restored_tensors: Sequence[Any], restored_shapes: Sequence[Any] | None) -> Any:
    value = restored_tensors[0]
    if restored_shapes is not None:
      value = array_ops.reshape(value, restored_shapes[0])
    validate = restored_shapes is None and self.op.shape.is_fully_defined()
    return gen_state_ops.assign(self.op, value, validate_shape=validate)


class ResourceVariableSaveable(SaveableObject):
  """A resource variable, or a read of one."""

  def __init__(self, var: Any, slice_spec: str, name: str) -> None:
    is_variable = isinstance(var, Variable)
    self.handle_op = var.handle if is_variable else var.op.inputs[0]
    value = var._as_graph_element() if is_variable else var
    super().__init__(var, [SaveSpec(value, slice_spec, name, device=self.handle_op.device)], name)

  def restore(self, restored_tensors: Sequence[Any], restored_shapes: Sequence[Any] | None) -> Any:
    value = restored_tensors[0]
    with ops.device(self.device):
      if restored_shapes is not None:
        value = array_ops.reshape(value, restored_shapes[0])
      return gen_resource_variable_ops.assign_variable_op(self.handle_op, array_ops.identity(value))


def _variable_op(value: Any) -> ops.Operation:
  """Returns the operation that is the variable which `value` stands for."""
  op = value.op if isinstance(value, Variable | ops.Tensor) else None
  if op is not None and op.type == "ReadVariableOp":
    return op.inputs[0].op
  if op is None or not (isinstance(value, Variable) or op.type in ("Variable", "VariableV2")):
    raise TypeError(f"Variable to save is not a Variable: {value!r}")
  return op


def _variable_saveable(variable: Any, slice_spec: str, name: str) -> SaveableObject:
  if _variable_op(variable).type in ("Variable", "VariableV2"):
    return ReferenceVariableSaveable(variable, slice_spec, name)
  return ResourceVariableSaveable(variable, slice_spec, name)


def saveable_objects_for_op(op: Any, name: str) -> Iterator[SaveableObject]:
  """Yields those of a variable, of the parts of one, or of any other Trackable."""
  if not isinstance(name, str):
    raise TypeError(f"The names of what is saved must be strings, but one is {name!r}")
  if isinstance(op, SaveableObject):
    yield op
  elif isinstance(op, list | tuple | PartitionedVariable):
    if not all(isinstance(part, Variable) and part._save_slice_info for part in op):
      raise ValueError(f"Slices must all be slices of a partitioned variable: {op}")
    if len(wholes := {part._save_slice_info.full_name for part in op}) > 1:
      raise ValueError(f"Slices must all be from the same tensor: {sorted(wholes)}")
    yield from (_variable_saveable(part, part._save_slice_info.spec, name) for part in op)
  elif isinstance(op, base.Trackable) and not isinstance(op, Variable):
    for attribute, source in op._gather_saveables_for_checkpoint().items():
      key = name if attribute == base.VARIABLE_VALUE_KEY else f"{name}_{attribute}"
      yield from saveable_objects_for_op(source(name=key) if callable(source) else source, key)
  else:
    yield _variable_saveable(op, "", name)


def op_list_to_dict(op_list: Any, convert_variable_to_tensor: bool = True) -> dict[str, Any]:
  """Returns variables and SaveableObjects by their keys; a partitioned variable's as a list."""
  if not isinstance(op_list, list | tuple | set):
    raise TypeError(f"Variables to save should be passed in a dict or a list: {op_list!r}")
  named: dict[str, Any] = {}
  for item in dict.fromkeys(nest.flatten(list(op_list))):
    if isinstance(item, PartitionedVariable):
      name, item = item.name, list(item)
    elif isinstance(item, Variable) and item._save_slice_info is not None:
      name = item._save_slice_info.full_name
      if isinstance(parts := named.setdefault(name, []), list):
        parts.append(item)
        continue
    elif isinstance(item, base.Trackable) and not isinstance(item, Variable):
      sources = item._gather_saveables_for_checkpoint().values()
      named |= op_list_to_dict([source() if callable(source) else source for source in sources])
      continue
    else:
      name = item.name if isinstance(item, SaveableObject) else _variable_op(item).name
    if name in named and not isinstance(item, SaveableObject):
      raise ValueError(f"At least two variables have the same name: {name}")
    named[name] = item
  return named


def validate_and_slice_inputs(names_to_saveables: Any) -> list[SaveableObject]:
  """Returns the SaveableObjects of a Saver's `var_list`, in the order of their keys."""
  named = names_to_saveables
  if not isinstance(named, Mapping):
    named = op_list_to_dict(named)
  by_op: dict[int, SaveableObject] = {}
  for name in sorted(named):
    for saveable in saveable_objects_for_op(named[name], name):
      identity = id(saveable if saveable.op is None else saveable.op)
      if identity in by_op:
        raise ValueError(f"The same saveable will be restored with two names: {saveable.name}")
      by_op[identity] = saveable
  return list(by_op.values())


def static_bytes(saveables: Iterable[SaveableObject]) -> int:
  """Returns the size of those that are variables of known shape."""
  kinds = ReferenceVariableSaveable, ResourceVariableSaveable
  return sum(
    (tensor_shape.as_shape(each.op.shape).num_elements() or 0) * each.op.dtype.size
    for each in saveables
    if isinstance(each, kinds)
  )
