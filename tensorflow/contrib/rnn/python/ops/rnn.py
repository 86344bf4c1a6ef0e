"""Stacks of bidirectional RNNs, in which each layer sees both directions of the one below."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.ops import array_ops, rnn, variable_scope


def _stack(
  layer: Callable[..., Any], inputs: Any, cells: Sequence[Any], states: Sequence[Any], scope: Any
) -> tuple[Any, Any, Any]:
  if not all(isinstance(side, list) and side for side in cells):
    raise ValueError("cells_fw and cells_bw must be lists of RNNCells, with one per layer.")
  if len(cells[0]) != len(cells[1]):
    raise ValueError("Forward and Backward cells must have the same depth.")
  states = [[None] * len(cells[0]) if side is None else side for side in states]
  if any(len(side) != len(cells[0]) for side in states):
    raise ValueError("initial_states_fw and initial_states_bw must have one state per layer.")
  forward, backward = [], []
  with variable_scope.variable_scope(scope or "stack_bidirectional_rnn"):
    for index, arguments in enumerate(zip(*cells, *states)):
      with variable_scope.variable_scope(f"cell_{index}"):
        inputs, state_fw, state_bw = layer(inputs, *arguments)
      forward.append(state_fw)
      backward.append(state_bw)
  return inputs, tuple(forward), tuple(backward)


def stack_bidirectional_rnn(
  cells_fw: list[Any],
  cells_bw: list[Any],
  inputs: Any,
  initial_states_fw: Any = None,
  initial_states_bw: Any = None,
  dtype: Any = None,
  sequence_length: Any = None,
  scope: Any = None,
) -> tuple[Any, Any, Any]:
  """Runs a `static_bidirectional_rnn` per layer. Returns the top outputs, and all last states."""

  def layer(x: Any, cell_fw: Any, cell_bw: Any, state_fw: Any, state_bw: Any) -> Any:
    scope = variable_scope.get_variable_scope()  # Unlike the dynamic layers, these add none.
    return rnn.static_bidirectional_rnn(
      cell_fw, cell_bw, x, state_fw, state_bw, dtype, sequence_length, scope
    )

  return _stack(layer, inputs, (cells_fw, cells_bw), (initial_states_fw, initial_states_bw), scope)


def stack_bidirectional_dynamic_rnn(
  cells_fw: list[Any],
  cells_bw: list[Any],
  inputs: Any,
  initial_states_fw: Any = None,
  initial_states_bw: Any = None,
  dtype: Any = None,
  sequence_length: Any = None,
  parallel_iterations: int | None = None,
  time_major: bool = False,
  scope: Any = None,
  swap_memory: bool = False,
) -> tuple[Any, Any, Any]:
  """Like `stack_bidirectional_rnn`, on `bidirectional_dynamic_rnn`."""

  def layer(x: Any, cell_fw: Any, cell_bw: Any, *start: Any) -> Any:
    options = (*start, dtype, parallel_iterations, swap_memory, time_major)
    outputs, states = rnn.bidirectional_dynamic_rnn(cell_fw, cell_bw, x, sequence_length, *options)
    return array_ops.concat(outputs, 2), *states

  return _stack(layer, inputs, (cells_fw, cells_bw), (initial_states_fw, initial_states_bw), scope)
