"""RNNs that run their cell in a loop. The static ones can be imported from here too."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  control_flow_ops,
  math_ops,
  rnn_cell_base,
  rnn_steps,
  variable_scope,
)
from tensorflow.python.ops.rnn_static import static_bidirectional_rnn as static_bidirectional_rnn
from tensorflow.python.ops.rnn_static import static_rnn as static_rnn
from tensorflow.python.ops.rnn_static import static_state_saving_rnn as static_state_saving_rnn
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

_transpose_batch_time = rnn_steps.transpose_batch_time  # Programs' own decoders import it.
_PARALLEL_ITERATIONS = 32


def _check_sequences(sequences: list[Tensor]) -> None:
  for x in sequences:
    x.shape.with_rank_at_least(3)
    if not x.shape[2:].is_fully_defined():
      raise ValueError(
        f"Input size (depth of inputs) must be accessible via shape inference, but saw {x.shape}"
      )
    if not x.shape[:2].is_compatible_with(sequences[0].shape[:2]):
      raise ValueError(
        "Time steps and batch size must be the same for all the elements in the input, but saw "
        f"{sequences[0].shape[:2]} and {x.shape[:2]}"
      )


@tf_export("nn.dynamic_rnn")
def dynamic_rnn(
  cell: Any,
  inputs: Any,
  sequence_length: Any = None,
  initial_state: Any = None,
  dtype: Any = None,
  parallel_iterations: int | None = None,
  swap_memory: bool = False,
  time_major: bool = False,
  scope: Any = None,
) -> tuple[Any, Any]:
  """Runs `cell` on each time step, and returns all the outputs and the last state.

  Args:
    inputs: `[batch, time, ...]`, or `[time, batch, ...]` if `time_major`; or a structure of such.
      The outputs have the same two axes first.
    sequence_length: A length per row. Past it, the outputs are zeros and the state stays.
    initial_state: By default the cell's zero state, of type `dtype`.
    dtype: The outputs' type too; by default that of `initial_state`.
    parallel_iterations: As for `tf.while_loop`, like `swap_memory`. By default 32.
    scope: The variable scope; by default "rnn".
  """
  rnn_cell_base.assert_like_rnncell("cell", cell)
  with rnn_steps.caching_scope(scope or "rnn"):
    sequences = [ops.convert_to_tensor(x) for x in nest.flatten(inputs)]
    if not time_major:
      sequences = [rnn_steps.transpose_batch_time(x) for x in sequences]
    _check_sequences(sequences)
    batch_size = rnn_steps.best_effort_input_batch_size(sequences)
    state = rnn_steps.as_loop_state(
      rnn_steps.starting_state(cell, initial_state, batch_size, dtype)
    )
    steps = bound = array_ops.shape(sequences[0])[0]
    lengths = None if sequence_length is None else rnn_steps.as_lengths(sequence_length)
    if lengths is not None:
      if lengths.shape.is_fully_defined() and not isinstance(batch_size, int):
        # The outputs' static batch size is the inputs' alone.
        lengths = array_ops.placeholder_with_default(lengths, [None])
      # The steps that are left out read as zeros, whose shape the first step shows.
      bound = math_ops.minimum(steps, math_ops.maximum(1, math_ops.reduce_max(lengths)))
    sources = [rnn_steps.unstacked(x) for x in sequences]
    types = [rnn_steps.output_dtype(dtype, state)] * len(nest.flatten(cell.output_size))
    sinks = rnn_steps.output_arrays(cell.output_size, types, batch_size, size=steps)

    def step(time: Tensor, sinks: list[Any], state: Any) -> tuple[Any, ...]:
      x = nest.pack_sequence_as(inputs, [source.read(time) for source in sources])
      output, new_state = rnn_steps.run_cell(cell, x, state)
      if lengths is not None:
        finished = time >= lengths
        output = rnn_steps.zero_finished(finished, output)
        new_state = rnn_steps.hold_finished(finished, state, new_state)
      sinks = [sink.write(time, y) for sink, y in zip(sinks, nest.flatten(output), strict=True)]
      return time + 1, sinks, rnn_steps.keep_shapes(state, new_state)

    _, sinks, state = control_flow_ops.while_loop(
      lambda time, *_: time < bound,
      step,
      (0, sinks, state),
      parallel_iterations=parallel_iterations or _PARALLEL_ITERATIONS,
      swap_memory=swap_memory,
    )
    outputs = [sink.stack() for sink in sinks]
    for output in outputs:
      output.set_shape(sequences[0].shape[:2].concatenate(output.shape[2:]))
    if not time_major:
      outputs = [rnn_steps.transpose_batch_time(output) for output in outputs]
    return nest.pack_sequence_as(cell.output_size, outputs), state


def reverse_time(values: Any, lengths: Any, time_major: bool) -> Any:
  """Reverses each row of a structure's tensors, up to its length if there are `lengths`."""
  time_axis, batch_axis = (0, 1) if time_major else (1, 0)
  if lengths is None:
    return nest.map_structure(lambda x: array_ops.reverse(x, [time_axis]), values)
  return nest.map_structure(
    lambda x: array_ops.reverse_sequence(x, lengths, time_axis, batch_axis), values
  )


@tf_export("nn.bidirectional_dynamic_rnn")
def bidirectional_dynamic_rnn(
  cell_fw: Any,
  cell_bw: Any,
  inputs: Any,
  sequence_length: Any = None,
  initial_state_fw: Any = None,
  initial_state_bw: Any = None,
  dtype: Any = None,
  parallel_iterations: int | None = None,
  swap_memory: bool = False,
  time_major: bool = False,
  scope: Any = None,
) -> tuple[Any, Any]:
  """Runs a `dynamic_rnn` each way. Returns the pair of their outputs, and that of their states."""
  rnn_cell_base.assert_like_rnncell("cell_fw", cell_fw)
  rnn_cell_base.assert_like_rnncell("cell_bw", cell_bw)
  options = dtype, parallel_iterations, swap_memory, time_major
  with variable_scope.variable_scope(scope or "bidirectional_rnn"):
    lengths = None if sequence_length is None else rnn_steps.as_lengths(sequence_length)
    forward, state_fw = dynamic_rnn(cell_fw, inputs, lengths, initial_state_fw, *options, "fw")
    inputs = reverse_time(inputs, lengths, time_major)
    backward, state_bw = dynamic_rnn(cell_bw, inputs, lengths, initial_state_bw, *options, "bw")
  return (forward, reverse_time(backward, lengths, time_major)), (state_fw, state_bw)


@tf_export("nn.raw_rnn")
def raw_rnn(
  cell: Any,
  loop_fn: Callable[..., Any],
  parallel_iterations: int | None = None,
  swap_memory: bool = False,
  scope: Any = None,
) -> tuple[Any, Any, Any]:
  """Runs `cell` on inputs that `loop_fn` chooses step by step, until all rows have finished.

  `loop_fn(time, cell_output, cell_state, loop_state)` returns `(finished, next_input, state, emit,
  loop_state)`. It is first called with time 0 and Nones; its `emit` is then None, for the cell's
  output size, or an example of one row's.

  Returns:
    TensorArrays of what was emitted, with zeros for finished rows; the last state; and the last
    `loop_state`.
  """
  rnn_cell_base.assert_like_rnncell("cell", cell)
  if not callable(loop_fn):
    raise TypeError("loop_fn must be a callable")
  with rnn_steps.caching_scope(scope or "rnn"):
    time = ops.convert_to_tensor(0)
    finished, inputs, state, example, extra = loop_fn(time, None, None, None)
    nest.assert_same_structure(state, cell.state_size)
    inputs, state = rnn_steps.as_loop_state((inputs, state))
    batch_size = rnn_steps.size_of(nest.flatten(inputs)[0], 0)
    if example is None:
      example, sizes = cell.output_size, nest.flatten(cell.output_size)
      types = [nest.flatten(state)[0].dtype] * len(sizes)
    else:
      sizes = [x.shape for x in nest.flatten(example)]
      types = [x.dtype for x in nest.flatten(example)]
    sinks = rnn_steps.output_arrays(sizes, types, batch_size, size=0, dynamic_size=True)

    def step(
      time: Tensor, finished: Tensor, inputs: Any, sinks: Any, state: Any, extras: Any
    ) -> tuple[Any, ...]:
      output, cell_state = cell(inputs, state)
      ended, inputs, new_state, emit, new_extra = loop_fn(
        time + 1, output, cell_state, extras[0] if extras else None
      )
      nest.assert_same_structure(example, emit)
      emitted = nest.flatten(rnn_steps.zero_finished(finished, emit))
      sinks = [sink.write(time, y) for sink, y in zip(sinks, emitted)]
      state = rnn_steps.hold_finished(finished, state, new_state)
      extras = [new_extra] if extras and new_extra is not None else extras
      return time + 1, math_ops.logical_or(finished, ended), inputs, sinks, state, extras

    *_, sinks, state, extras = control_flow_ops.while_loop(
      lambda _, finished, *rest: math_ops.logical_not(math_ops.reduce_all(finished)),
      step,
      (time, finished, inputs, sinks, state, [] if extra is None else [extra]),
      parallel_iterations=parallel_iterations or _PARALLEL_ITERATIONS,
      swap_memory=swap_memory,
    )
    return nest.pack_sequence_as(example, sinks), state, extras[0] if extras else None
