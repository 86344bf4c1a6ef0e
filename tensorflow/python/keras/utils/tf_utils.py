"""Questions that layers ask about tensors and shapes."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.framework import smart_cond as smart_module
from tensorflow.python.util import nest

smart_cond = smart_module.smart_cond
constant_value = smart_module.smart_constant_value


def static_shape(x: Any) -> tuple[int | None, ...] | None:
  """Returns the shape of a tensor as a tuple, or None if its rank is unknown."""
  shape = getattr(x, "shape", None)
  if shape is None or (shape := tensor_shape.as_shape(shape)).rank is None:
    return None
  return tuple(shape.as_list())


def _is_shape(value: Any) -> bool:
  if isinstance(value, list | tuple):
    return all(size is None or hasattr(size, "__index__") for size in value)
  return not nest.is_nested(value)


def convert_shapes(input_shape: Any, to_tuples: bool = True) -> Any:
  """Turns each shape in a structure into a tuple, or else into a TensorShape."""
  if not _is_shape(input_shape):
    if isinstance(input_shape, dict):
      return {key: convert_shapes(shape, to_tuples) for key, shape in input_shape.items()}
    return nest._sequence_like(input_shape, [convert_shapes(s, to_tuples) for s in input_shape])
  shape = tensor_shape.as_shape(input_shape)
  if not to_tuples:
    return shape
  return None if shape.rank is None else tuple(shape.as_list())


def shape_type_conversion(fn: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
  """Lets `build` or `compute_output_shape` work on tuples, while its callers see TensorShapes."""

  @functools.wraps(fn)
  def method(self: Any, input_shape: Any) -> Any:
    result = fn(self, convert_shapes(input_shape))
    return None if result is None else convert_shapes(result, to_tuples=False)

  return method


def get_reachable_from_inputs(inputs: Iterable[Any], targets: Any = None) -> set[Any]:
  """Returns the tensors and operations that depend on `inputs`, and the inputs themselves.

  The search stops early once it has found all `targets`.
  """
  pending = nest.flatten(inputs, expand_composites=True)
  reached, missing = set(pending), set(targets or ())
  while pending and (missing or not targets):
    item = pending.pop()
    missing.discard(item)
    if isinstance(item, ops.Operation):
      following = [*item.outputs, *getattr(item, "_control_outputs", ())]
    else:
      following = item.consumers() if isinstance(item, ops.Tensor) else []
    pending += [successor for successor in following if successor not in reached]
    reached.update(following)
  return reached


def dependents_among(items: list[Any], inputs: Any) -> list[Any]:
  """Returns the tensors or operations of `items` that depend on any of `inputs`."""
  followers: dict[Any, list[Any]] = {item: [] for item in items}
  pending = list(followers)
  while pending:  # Looks only at the part of the graph that leads to `items`.
    item = pending.pop()
    is_op = isinstance(item, ops.Operation)
    for source in [*item.inputs, *item.control_inputs] if is_op else [item.op]:
      if source not in followers:
        pending.append(source)
      followers.setdefault(source, []).append(item)
  pending, reached = nest.flatten(inputs, expand_composites=True), set()
  while pending:
    if (item := pending.pop()) not in reached:
      reached.add(item)
      pending += followers.get(item, ())
  return [item for item in items if item in reached]


def needs_feeding(item: Any) -> bool:
  """Returns whether a tensor or operation is computed from a placeholder without a default."""
  pending = [item if isinstance(item, ops.Operation) else item.op]
  seen = set(pending)
  while pending:
    op = pending.pop()
    if op.type == "Placeholder":
      return True
    earlier = {*(x.op for x in op.inputs), *op.control_inputs} - seen
    seen |= earlier
    pending += earlier
  return False
