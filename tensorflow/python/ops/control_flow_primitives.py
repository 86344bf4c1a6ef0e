"""Ordering operations, and routing values without `cond`."""

import builtins
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import IndexedSlices, Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_array_ops, gen_control_flow_ops, math_ops
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

no_op = tf_export("no_op")(gen_control_flow_ops.no_op)


def map_components(function: Callable[..., Tensor], *values: Any) -> Any:
  """Applies `function` to tensors, or to each part of sparse values or TensorArrays."""
  return nest.map_structure(function, *values, expand_composites=True)


def _convert(value: TensorLike, dtype: Any = None) -> Any:
  return ops.internal_convert_to_tensor_or_indexed_slices(value, dtype, as_ref=True)


@tf_export("group")
def group(*inputs: Any, name: str | None = None) -> Operation:
  """Returns an operation that finishes when all of `inputs`, which may be nested, have."""
  items = nest.flatten(inputs, expand_composites=True)
  with ops.name_scope(name, "group_deps", items) as scope:
    by_device: dict[str, list[Any]] = {}
    for item in items:
      if not hasattr(item, "device"):
        raise TypeError(f"tf.group() expected Tensor arguments, not {item!r} of type {type(item)}")
      by_device.setdefault(item.device, []).append(item)

    def wait_on(device: str, name: str | None) -> Operation:
      with ops.device(device), ops.control_dependencies(by_device[device]):
        return no_op(name=name)

    if len(by_device) == 1:
      return wait_on(items[0].device, scope)
    # Only one signal from each device has to cross to another.
    with ops.control_dependencies([wait_on(device, None) for device in sorted(by_device)]):
      return no_op(name=scope)


def with_dependencies(
  dependencies: Iterable[Any], output_tensor: TensorLike, name: str | None = None
) -> Any:
  """Returns `output_tensor`, but only once `dependencies` have run."""
  dependencies = list(dependencies)
  with ops.name_scope(name, "control_dependency", [*dependencies, output_tensor]) as scope:
    value = ops.convert_to_tensor_or_indexed_slices(output_tensor)
    parts = nest.flatten(value, expand_composites=True)
    with ops.colocate_with(parts[0]), ops.control_dependencies(dependencies):
      held = [_identity(part, None if index else scope) for index, part in enumerate(parts)]
    return nest.pack_sequence_as(value, held, expand_composites=True)


def _identity(tensor: Tensor, name: str | None) -> Tensor:
  make = gen_array_ops.ref_identity if tensor.dtype._is_ref_dtype else gen_array_ops.identity
  return make(tensor, name=name)


@tf_export("tuple")
def tuple(
  tensors: Sequence[Any], name: str | None = None, control_inputs: Iterable[Any] | None = None
) -> list[Any]:
  """Returns `tensors`, none of them before all are computed and `control_inputs` have run.

  None stays None, and an Operation gives an Operation.
  """
  with ops.name_scope(name, "tuple", tensors):
    values = [
      value
      if value is None or isinstance(value, Operation)
      else ops.convert_to_tensor_or_indexed_slices(value)
      for value in tensors
    ]
    awaited = [value for value in values if value is not None] + list(control_inputs or ())
    if not awaited:
      raise ValueError(f"Must have at least one Tensor: {tensors}")
    gate = group(awaited)

    def held(value: Any) -> Any:
      return group(gate) if isinstance(value, Operation) else with_dependencies([gate], value)

    return [None if value is None else held(value) for value in values]


def switch(
  data: TensorLike, pred: TensorLike, dtype: Any = None, name: str | None = None
) -> builtins.tuple[Any, Any]:
  """Returns `(if_false, if_true)`: the one that `pred` chooses is `data`, and the other is dead."""
  with ops.name_scope(name, "Switch", [data, pred]) as scope:
    data = _convert(data, dtype)
    pred = ops.convert_to_tensor(pred, name="pred")
    pairs = [
      gen_control_flow_ops.switch(part, pred, name=None if index else scope)
      for index, part in enumerate(nest.flatten(data, expand_composites=True))
    ]
    if_false, if_true = (nest.pack_sequence_as(data, parts, True) for parts in zip(*pairs))
    return if_false, if_true


def merge(inputs: Sequence[TensorLike], name: str | None = None) -> builtins.tuple[Any, Tensor]:
  """Returns the first of `inputs` to arrive alive, and its position."""
  if any(value is None for value in inputs):
    raise ValueError(f"At least one of the merge inputs is None: {inputs}")
  with ops.name_scope(name, "Merge", inputs) as scope:
    values = in_one_form([_convert(value) for value in inputs])
    pairs: list[Any] = []
    for parts in zip(*(nest.flatten(value, expand_composites=True) for value in values)):
      is_ref = all(part.dtype._is_ref_dtype for part in parts)
      make = gen_control_flow_ops.ref_merge if is_ref else gen_control_flow_ops.merge
      pairs.append(make(list(parts), name=None if pairs else scope))
    return nest.pack_sequence_as(values[0], [pair[0] for pair in pairs], True), pairs[0][1]


def in_one_form(values: Sequence[Any]) -> list[Any]:
  """If any of `values` are IndexedSlices, makes them all so, with parts of matching types."""
  sparse = [value for value in values if isinstance(value, IndexedSlices)]
  if not sparse:
    return list(values)
  has_shape = all(value.dense_shape is not None for value in sparse)
  index_type = _widest([value.indices for value in sparse])
  shape_type = _widest([value.dense_shape for value in sparse]) if has_shape else dtypes.int32

  def convert(value: Any) -> IndexedSlices:
    is_dense = isinstance(value, Tensor)
    with contexts.inside(contexts.context_of(value if is_dense else value.values)):
      if is_dense:
        shape = gen_array_ops.shape(value)  # Not a constant: it must be dead if `value` is.
        value = IndexedSlices(value, math_ops.range(array_ops.gather(shape, 0)), shape)
      dense_shape = math_ops.cast(value.dense_shape, shape_type) if has_shape else None
      return IndexedSlices(value.values, math_ops.cast(value.indices, index_type), dense_shape)

  return [convert(value) for value in values]


def _widest(integers: list[Tensor]) -> dtypes.DType:
  return max((tensor.dtype.base_dtype for tensor in integers), key=lambda dtype: dtype.size)
