"""What the ways of running a cell over time have in common."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  control_flow_context,
  math_ops,
  rnn_cell_base,
  tensor_array_ops,
  variable_scope,
)
from tensorflow.python.util import nest


@contextlib.contextmanager
def caching_scope(scope: Any, default_name: str | None = None) -> Iterator[Any]:
  """Opens a variable scope whose variables are read once per run, rather than once per step."""
  with variable_scope.variable_scope(scope, default_name) as opened:
    context = ops.get_default_graph()._get_control_flow_context()
    # An enclosing loop may update the variables between its iterations.
    if opened.caching_device is None and not control_flow_context.loop_of(context):
      opened.set_caching_device(lambda op: op.device)
    yield opened


def transpose_batch_time(x: Tensor) -> Tensor:
  """Swaps the first two axes. A vector or scalar stays as it is."""
  x = ops.convert_to_tensor(x)
  if x.shape.rank is None:
    return array_ops.transpose(
      x, array_ops.concat([[1, 0], math_ops.range(2, array_ops.rank(x))], 0)
    )
  return x if x.shape.rank < 2 else array_ops.transpose(x, [1, 0, *range(2, x.shape.rank)])


def size_of(x: Tensor, axis: int) -> Any:
  """Returns the size of an axis: a number if it is known now, and otherwise a tensor."""
  known = x.shape[axis].value
  return array_ops.shape(x)[axis] if known is None else known


def best_effort_input_batch_size(flat_input: Sequence[Tensor]) -> Any:
  """Returns the batch size of time-major tensors: a number if any of them knows it."""
  for x in flat_input:
    if x.shape.rank is not None and x.shape.rank < 2:
      raise ValueError(f"Expected input tensor {x} to have rank at least 2")
    if x.shape[1].value is not None:
      return x.shape[1].value
  return array_ops.shape(flat_input[0])[1]


def as_lengths(sequence_length: Any) -> Tensor:
  """Returns an int32 vector."""
  lengths = math_ops.cast(ops.convert_to_tensor(sequence_length), dtypes.int32)
  if lengths.shape.rank not in (None, 1):
    raise ValueError(
      f"sequence_length must be a vector of length batch_size, but saw shape: {lengths.shape}"
    )
  return lengths


def unstacked(x: Tensor) -> tensor_array_ops.TensorArray:
  """Returns the steps of a time-major tensor."""
  return tensor_array_ops.TensorArray(
    x.dtype, array_ops.shape(x)[0], element_shape=x.shape[1:]
  ).unstack(x)


def starting_state(cell: Any, initial_state: Any, batch_size: Any, dtype: Any) -> Any:
  """Returns `initial_state`, or if that is None the cell's own."""
  if initial_state is not None:
    return initial_state
  if not dtype:
    raise ValueError("If there is no initial_state, you must give a dtype.")
  if hasattr(cell, "get_initial_state"):
    return cell.get_initial_state(inputs=None, batch_size=batch_size, dtype=dtype)
  return cell.zero_state(batch_size, dtype)


def run_cell(cell: Any, inputs: Any, state: Any) -> tuple[Any, Any]:
  """Calls a cell, which may be one of Keras's: those keep even a lone state in a list."""
  is_keras = hasattr(cell, "get_initial_state") and not hasattr(cell, "zero_state")
  if is_keras and not nest.is_nested(state):
    output, (state,) = cell(inputs, [state])
    return output, state
  return cell(inputs, state)


def is_array(x: Any) -> bool:
  return isinstance(x, tensor_array_ops.TensorArray)


def as_loop_state(state: Any) -> Any:
  """Converts a structure's leaves to tensors, other than its TensorArrays."""
  return nest.map_structure(lambda x: x if is_array(x) else ops.convert_to_tensor(x), state)


def hold_finished(finished: Tensor, old: Any, new: Any) -> Any:
  """Returns `new`, but with the rows of `old` where `finished`. Scalars and arrays have no rows."""
  nest.assert_same_structure(old, new, check_types=False)
  merged = []
  for before, after in zip(nest.flatten(old), nest.flatten(new)):
    if not is_array(after) and after.shape.rank != 0:
      with ops.colocate_with(after):
        after = array_ops.where(finished, before, after)
    merged.append(after)
  return nest.pack_sequence_as(old, merged)


def zero_finished(finished: Tensor, outputs: Any) -> Any:
  """Returns `outputs`, but with zeros in the rows that are `finished`."""
  return hold_finished(finished, nest.map_structure(array_ops.zeros_like, outputs), outputs)


def keep_shapes(old: Any, new: Any) -> Any:
  """Returns `new` in the structure of `old`, and with its static shapes, as a loop demands."""
  nest.assert_same_structure(old, new, check_types=False)
  flat = nest.flatten(as_loop_state(new))
  for before, after in zip(nest.flatten(old), flat):
    if not is_array(after):
      after.set_shape(before.shape)
  return nest.pack_sequence_as(old, flat)


def output_dtype(dtype: Any, state: Any) -> Any:
  """Returns `dtype`, or if that is None the one type of all of `state`."""
  if dtype is not None:
    return dtype
  found = {x.dtype.base_dtype for x in nest.flatten(state)}
  if len(found) != 1:
    raise ValueError(
      f"Unable to infer a single dtype from the state, so give one. Its types: {found}"
    )
  return found.pop()


def output_arrays(sizes: Any, types: Sequence[Any], batch_size: Any, **options: Any) -> list[Any]:
  """Returns a TensorArray for each size in a structure, to be filled with a batch per step."""
  shapes = [rnn_cell_base.static_shape(batch_size, size) for size in nest.flatten(sizes)]
  return [
    tensor_array_ops.TensorArray(dtype, element_shape=shape, **options)
    for shape, dtype in zip(shapes, types, strict=True)
  ]
