"""The loop that runs a decoder."""

import abc
import contextlib
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, control_flow_ops, math_ops, rnn_steps
from tensorflow.python.util import nest

_transpose_batch_time = rnn_steps.transpose_batch_time  # Programs' own helpers import it.


class Decoder(abc.ABC):
  """Makes a batch of sequences step by step, under `dynamic_decode`."""

  @property
  def batch_size(self) -> Any:
    raise NotImplementedError

  @property
  def output_size(self) -> Any:
    """The size of one row of each of a step's outputs."""
    raise NotImplementedError

  @property
  def output_dtype(self) -> Any:
    raise NotImplementedError

  @property
  def tracks_own_finished(self) -> bool:
    """Whether a row that has finished can start again, as when rows are reordered."""
    return False

  @abc.abstractmethod
  def initialize(self, name: str | None = None) -> Any:
    """Returns `(finished, inputs, state)` for the first step."""

  @abc.abstractmethod
  def step(self, time: Tensor, inputs: Any, state: Any, name: str | None = None) -> Any:
    """Returns `(outputs, next_state, next_inputs, finished)`."""

  def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Tensor) -> Any:
    """Returns what `dynamic_decode` should in place of the time-major `outputs` and the state."""
    raise NotImplementedError


def dynamic_decode(
  decoder: Decoder,
  output_time_major: bool = False,
  impute_finished: bool = False,
  maximum_iterations: Any = None,
  parallel_iterations: int = 32,
  swap_memory: bool = False,
  scope: Any = None,
) -> tuple[Any, Any, Tensor]:
  """Steps `decoder` until all rows have finished, or `maximum_iterations` times.

  Args:
    output_time_major: Whether the outputs are `[time, batch, ...]`, not `[batch, time, ...]`.
    impute_finished: Whether a row that has finished keeps its state, and yields zeros.
    scope: The variable scope; by default "decoder", made unique.

  Returns:
    The outputs, the last state, and each row's length.
  """
  if not isinstance(decoder, Decoder):
    raise TypeError(f"Expected decoder to be type Decoder, but saw: {type(decoder)}")
  with rnn_steps.caching_scope(scope, "decoder"):
    if maximum_iterations is not None:
      maximum_iterations = ops.convert_to_tensor(maximum_iterations, dtypes.int32)
      if maximum_iterations.shape.rank != 0:
        raise ValueError(f"maximum_iterations must be a scalar, not {maximum_iterations}")
    finished, inputs, state = rnn_steps.as_loop_state(decoder.initialize())
    types, sizes = nest.flatten(decoder.output_dtype), decoder.output_size
    sinks = rnn_steps.output_arrays(sizes, types, decoder.batch_size, size=0, dynamic_size=True)

    def goes_on(time: Tensor, finished: Tensor, *_: Any) -> Tensor:
      active = math_ops.logical_not(math_ops.reduce_all(finished))
      return active if maximum_iterations is None else active & (time < maximum_iterations)

    def step(
      time: Tensor, finished: Tensor, sinks: Any, state: Any, inputs: Any, lengths: Tensor
    ) -> tuple[Any, ...]:
      outputs, new_state, new_inputs, ended = decoder.step(time, inputs, state)
      nest.assert_same_structure(sizes, outputs)
      if impute_finished:
        outputs = rnn_steps.zero_finished(finished, outputs)
        new_state = rnn_steps.hold_finished(finished, state, new_state)
      sinks = [sink.write(time, y) for sink, y in zip(sinks, nest.flatten(outputs))]
      lengths = array_ops.where(finished, lengths, array_ops.zeros_like(lengths) + time + 1)
      ended = ended if decoder.tracks_own_finished else math_ops.logical_or(finished, ended)
      kept = rnn_steps.keep_shapes((finished, state, inputs), (ended, new_state, new_inputs))
      return time + 1, kept[0], sinks, *kept[1:], lengths

    _, _, sinks, state, _, lengths = control_flow_ops.while_loop(
      goes_on,
      step,
      (0, finished, sinks, state, inputs, array_ops.zeros_like(finished, dtypes.int32)),
      parallel_iterations=parallel_iterations,
      swap_memory=swap_memory,
    )
    outputs = nest.pack_sequence_as(sizes, [sink.stack() for sink in sinks])
    with contextlib.suppress(NotImplementedError):
      outputs, state = decoder.finalize(outputs, state, lengths)
    if not output_time_major:
      outputs = nest.map_structure(rnn_steps.transpose_batch_time, outputs)
  return outputs, state, lengths
