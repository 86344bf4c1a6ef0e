"""RNNs that repeat the cell's ops for each step of a list."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops, rnn_cell_base, rnn_steps, variable_scope
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


def _check_steps(inputs: Any) -> None:
  if not nest.is_nested(inputs):
    raise TypeError(f"inputs must be a sequence, but is {inputs}")
  if not inputs:
    raise ValueError("inputs must not be empty")


@tf_export("nn.static_rnn")
def static_rnn(
  cell: Any,
  inputs: Sequence[Any],
  initial_state: Any = None,
  dtype: Any = None,
  sequence_length: Any = None,
  scope: Any = None,
) -> tuple[list[Any], Any]:
  """Runs `cell` on each of `inputs`, and returns the list of outputs and the last state.

  The other arguments are those of `dynamic_rnn`.
  """
  rnn_cell_base.assert_like_rnncell("cell", cell)
  _check_steps(inputs)
  with rnn_steps.caching_scope(scope or "rnn") as opened:
    first = [ops.convert_to_tensor(x) for x in nest.flatten(inputs[0])]
    for x in first:
      if x.shape.with_rank_at_least(1).rank != 1 and not x.shape[1:].is_fully_defined():
        raise ValueError(
          "Input size (depth of inputs) must be accessible via shape inference, but saw shape "
          f"{x.shape}"
        )
    state = rnn_steps.starting_state(cell, initial_state, rnn_steps.size_of(first[0], 0), dtype)
    lengths = None if sequence_length is None else rnn_steps.as_lengths(sequence_length)
    outputs = []
    for time, step in enumerate(inputs):
      if time:
        opened.reuse_variables()
      output, new_state = rnn_steps.run_cell(cell, step, state)
      if lengths is not None:
        finished = time >= lengths
        output = rnn_steps.zero_finished(finished, output)
        new_state = rnn_steps.hold_finished(finished, state, new_state)
      outputs.append(output)
      state = new_state
    return outputs, state


@tf_export("nn.static_state_saving_rnn")
def static_state_saving_rnn(
  cell: Any,
  inputs: Sequence[Any],
  state_saver: Any,
  state_name: Any,
  sequence_length: Any = None,
  scope: Any = None,
) -> tuple[list[Any], Any]:
  """Like `static_rnn`, from `state_saver.state(name)` and ending in `save_state(name, value)`.

  `state_name` has a name for each tensor of the state. Fetching the last output or the state saves.
  """
  sizes, names = cell.state_size, nest.flatten(state_name)
  if nest.is_nested(sizes) != nest.is_nested(state_name) or len(nest.flatten(sizes)) != len(names):
    raise ValueError(
      f"state_name should be of the same structure as cell.state_size: {state_name} and {sizes}"
    )
  state = nest.pack_sequence_as(sizes, [state_saver.state(name) for name in names])
  outputs, state = static_rnn(cell, inputs, state, None, sequence_length, scope)
  saves = [state_saver.save_state(name, x) for name, x in zip(names, nest.flatten(state))]
  with ops.control_dependencies(saves):
    outputs[-1], state = nest.map_structure(array_ops.identity, (outputs[-1], state))
  return outputs, state


def _reverse_steps(steps: Sequence[Any], lengths: Any) -> list[Any]:
  if lengths is None:
    return list(reversed(steps))
  columns = [
    array_ops.unstack(array_ops.reverse_sequence(array_ops.stack(column), lengths, 0, 1))
    for column in zip(*map(nest.flatten, steps))
  ]
  return [nest.pack_sequence_as(steps[0], list(row)) for row in zip(*columns)]


@tf_export("nn.static_bidirectional_rnn")
def static_bidirectional_rnn(
  cell_fw: Any,
  cell_bw: Any,
  inputs: Sequence[Any],
  initial_state_fw: Any = None,
  initial_state_bw: Any = None,
  dtype: Any = None,
  sequence_length: Any = None,
  scope: Any = None,
) -> tuple[Any, Any, Any]:
  """Runs a `static_rnn` each way. Returns their outputs side by side, and each one's last state."""
  rnn_cell_base.assert_like_rnncell("cell_fw", cell_fw)
  rnn_cell_base.assert_like_rnncell("cell_bw", cell_bw)
  _check_steps(inputs)
  with variable_scope.variable_scope(scope or "bidirectional_rnn"):
    lengths = None if sequence_length is None else rnn_steps.as_lengths(sequence_length)
    forward, state_fw = static_rnn(cell_fw, inputs, initial_state_fw, dtype, lengths, "fw")
    steps = _reverse_steps(inputs, lengths)
    backward, state_bw = static_rnn(cell_bw, steps, initial_state_bw, dtype, lengths, "bw")
  backward = _reverse_steps(backward, lengths)
  outputs = nest.map_structure(lambda *both: array_ops.concat(both, -1), forward, backward)
  return outputs, state_fw, state_bw
