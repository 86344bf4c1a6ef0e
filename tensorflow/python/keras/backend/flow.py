"""Branches, loops and gradients."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, smart_cond
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.backend import state
from tensorflow.python.ops import (
  array_ops,
  control_flow_ops,
  functional_ops,
  gradients_impl,
  math_ops,
  tensor_array_ops,
)
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.backend.gradients")
def gradients(loss: Any, variables: Any) -> list[Any]:
  """Returns the gradient of `loss` with respect to each of `variables`."""
  return gradients_impl.gradients(loss, variables, colocate_gradients_with_ops=True)


@tf_export("keras.backend.stop_gradient")
def stop_gradient(variables: Any) -> Any:
  """Returns a tensor, or a list of them, through which no gradient flows."""
  return nest.map_structure(array_ops.stop_gradient, variables)


def _as_function(expression: Any) -> Any:
  return expression if callable(expression) else lambda: expression


def _select(condition: Tensor, chosen: Tensor, other: Tensor) -> Tensor:
  """Like `where`, for a `condition` that has only the leading axes of the values."""
  if condition.shape.rank is not None and len(condition.shape) > 1:
    for _ in range(len(chosen.shape) - len(condition.shape)):
      condition = array_ops.expand_dims(condition, -1)
    condition = array_ops.broadcast_to(condition, array_ops.shape(chosen))
  return array_ops.where(condition, chosen, other)


@tf_export("keras.backend.switch")
def switch(condition: Any, then_expression: Any, else_expression: Any) -> Any:
  """Chooses between two tensors, or functions that return one: whole, or by element."""
  condition = math_ops.cast(ops.convert_to_tensor(condition), dtypes.bool)
  branches = _as_function(then_expression), _as_function(else_expression)
  if not condition.shape.rank:
    return control_flow_ops.cond(condition, *branches)
  chosen, other = (ops.convert_to_tensor(branch()) for branch in branches)
  if condition.shape.rank > chosen.shape.rank:
    raise ValueError(
      "Rank of `condition` should be less than or equal to rank of `then_expression` and "
      f"`else_expression`, but the shapes are {condition.shape} and {chosen.shape}"
    )
  return _select(condition, chosen, other)


@tf_export("keras.backend.in_train_phase")
def in_train_phase(x: TensorLike, alt: Any, training: Any = None) -> Any:
  """Returns `x` in training and `alt` otherwise. Either may be a function that returns it."""
  return smart_cond.smart_cond(state.training_flag(training), _as_function(x), _as_function(alt))


@tf_export("keras.backend.in_test_phase")
def in_test_phase(x: TensorLike, alt: Any, training: Any = None) -> Any:
  """Returns `alt` in training and `x` otherwise."""
  return in_train_phase(alt, x, training)


@tf_export("keras.backend.map_fn")
def map_fn(fn: Any, elems: Any, name: str | None = None, dtype: Any = None) -> Any:
  """Applies `fn` to each row."""
  return functional_ops.map_fn(fn, elems, dtype, name=name)


@tf_export("keras.backend.foldl")
def foldl(fn: Any, elems: Any, initializer: Any = None, name: str | None = None) -> Any:
  """Accumulates the rows with `fn(total, row)`, from the first."""
  return functional_ops.foldl(fn, elems, initializer, name=name)


@tf_export("keras.backend.foldr")
def foldr(fn: Any, elems: Any, initializer: Any = None, name: str | None = None) -> Any:
  """Accumulates the rows with `fn(total, row)`, from the last."""
  return functional_ops.foldr(fn, elems, initializer, name=name)


def _swap_batch_and_time(x: Tensor) -> Tensor:
  return array_ops.transpose(x, [1, 0, *range(2, len(x.shape.with_rank_at_least(2)))])


@tf_export("keras.backend.rnn")
def rnn(
  step_function: Any,
  inputs: Any,
  initial_states: Any,
  go_backwards: bool = False,
  mask: Any = None,
  constants: Any = None,
  unroll: bool = False,
  input_length: Any = None,
  time_major: bool = False,
  zero_output_for_mask: bool = False,
) -> tuple[Any, Any, Any]:
  """Runs `outputs, states = step_function(inputs, states + constants)` for each time step.

  Args:
    inputs: `[batch, time, ...]`, or `[time, batch, ...]` if `time_major`; or a structure of such.
    go_backwards: Whether to start from the last step. The outputs are then in that order too.
    mask: Where it is false, a step keeps the states and repeats the output before it, or with
      `zero_output_for_mask` yields zeros.
    unroll: Whether to repeat the step's ops in place of a loop.
    input_length: The most steps to run.

  Returns:
    The last output, all the outputs, and the last states.
  """
  sequences = [ops.convert_to_tensor(x) for x in nest.flatten(inputs)]
  if mask is not None:
    mask = math_ops.cast(mask, dtypes.bool)
    is_column = mask.shape.rank == 3 and mask.shape[2].value == 1
    sequences.append(array_ops.squeeze(mask, [2]) if is_column else mask)
  if not time_major:
    sequences = [_swap_batch_and_time(x) for x in sequences]
  if go_backwards:
    sequences = [array_ops.reverse(x, [0]) for x in sequences]
  initial_states = list(initial_states)
  states = [ops.convert_to_tensor(s) for s in nest.flatten(initial_states)]

  def apply(rows: list[Tensor], states: list[Tensor]) -> tuple[Any, Any]:
    x = nest.pack_sequence_as(inputs, rows if mask is None else rows[:-1])
    return step_function(x, (*nest.pack_sequence_as(initial_states, states), *(constants or ())))

  def step(rows: list[Tensor], states: list[Tensor], previous: Any) -> tuple[Any, list[Tensor]]:
    result, new_states = apply(rows, states)
    outputs, new_states = nest.flatten(result), nest.flatten(new_states)
    if mask is not None:
      if zero_output_for_mask or not previous:
        previous = [array_ops.zeros_like(y) for y in outputs]
      outputs = [_select(rows[-1], new, old) for new, old in zip(outputs, previous)]
      new_states = [_select(rows[-1], new, old) for new, old in zip(new_states, states)]
    return nest.pack_sequence_as(result, outputs), new_states

  if unroll:
    last, stacked, states = _run_unrolled(step, sequences, states)
  else:
    # This step never runs. It gives the outputs' types, and lets the function build, outside the
    # loop, whatever it caches.
    sample, _ = apply([x[0] for x in sequences], states)
    remembers = mask is not None and not zero_output_for_mask
    last, stacked, states = _run_loop(step, sequences, states, sample, remembers, input_length)
  stacked = stacked if time_major else [_swap_batch_and_time(y) for y in stacked]
  return last, nest.pack_sequence_as(last, stacked), nest.pack_sequence_as(initial_states, states)


def _run_unrolled(step: Any, sequences: list[Tensor], states: list[Tensor]) -> tuple[Any, Any, Any]:
  length = sequences[0].shape[0].value
  if not length:
    raise ValueError("Unrolling requires a fixed number of timesteps.")
  history: list[list[Tensor]] = []
  for rows in zip(*(array_ops.unstack(x, length) for x in sequences)):
    last, states = step(list(rows), states, history[-1] if history else None)
    history.append(nest.flatten(last))
  return last, [array_ops.stack(column) for column in zip(*history)], states


def _run_loop(
  step: Any, sequences: list[Tensor], states: list[Tensor], sample: Any, remembers: bool, limit: Any
) -> tuple[Any, Any, Any]:
  count, known = array_ops.shape(sequences[0])[0], sequences[0].shape[0].value
  sources = [tensor_array_ops.TensorArray(x.dtype, count).unstack(x) for x in sequences]
  if limit is not None and limit != known:
    count, known = math_ops.minimum(count, math_ops.reduce_max(limit)), None
  samples = nest.flatten(sample)
  sinks = [tensor_array_ops.TensorArray(y.dtype, count) for y in samples]
  previous = [array_ops.zeros_like(y) for y in samples] if remembers else []

  def body(time: Tensor, sinks: Any, states: Any, previous: Any) -> tuple[Any, ...]:
    rows = [source.read(time) for source in sources]
    for row, sequence in zip(rows, sequences):
      row.set_shape(sequence.shape[1:])
    result, new_states = step(rows, states, previous)
    outputs = nest.flatten(result)
    for new, old in [*zip(new_states, states), *zip(outputs, previous)]:
      new.set_shape(old.shape)
    sinks = [sink.write(time, y) for sink, y in zip(sinks, outputs)]
    return time + 1, sinks, new_states, outputs if remembers else []

  _, sinks, states, _ = control_flow_ops.while_loop(
    lambda time, *_: time < count, body, (0, sinks, states, previous), parallel_iterations=32
  )
  stacked = [sink.stack() for sink in sinks]
  for sequence, y in zip(stacked, samples):
    sequence.set_shape([known] + y.shape)
  lasts = [sequence[-1] for sequence in stacked]
  return nest.pack_sequence_as(sample, lasts), stacked, states
