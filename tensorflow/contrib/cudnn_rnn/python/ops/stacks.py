"""cuDNN's RNNs, from ordinary ops."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tensorflow.contrib.rnn.python.ops import fused_rnn_cell
from tensorflow.python.framework import ops, smart_cond
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, math_ops, nn_ops, rnn, rnn_cell_impl, rnn_steps

GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1, "rnn_relu": 1}


class Weights(NamedTuple):
  """Those of one direction of one layer, with the gates side by side as the plain cells have them.

  `recurrent_bias` is a GRU's bias for its candidate, which the reset gate scales.
  """

  kernel: Any
  recurrent_kernel: Any
  bias: Any
  recurrent_bias: Any = None


class Stack:
  """The shape of a stack of RNNs, and how to run it."""

  _rnn_mode: str

  def _describe(
    self,
    num_layers: int,
    num_units: int,
    input_mode: str,
    direction: str,
    dropout: Any,
    seed: int | None,
  ) -> None:
    if direction not in ("unidirectional", "bidirectional"):
      raise ValueError(f"Invalid direction: {direction}, expecting unidirectional or bidirectional")
    if input_mode != "linear_input":
      raise ValueError(f"input_mode={input_mode!r} is not supported: only 'linear_input' is")
    self.num_layers, self.num_units = num_layers, num_units
    self.input_mode, self.direction = input_mode, direction
    self.num_dirs = 2 if direction == "bidirectional" else 1
    self._dropout, self._seed = dropout, seed

  @property
  def rnn_mode(self) -> str:
    return self._rnn_mode

  def _depths(self, input_size: int) -> list[int]:
    """Returns the inputs' width for each direction of each layer."""
    above = [self.num_dirs * self.num_units] * self.num_dirs * (self.num_layers - 1)
    return [input_size] * self.num_dirs + above

  def _step(self, weights: Weights, x: Tensor, state: Sequence[Tensor]) -> tuple[Tensor, ...]:
    h = state[-1]
    recurrent = math_ops.matmul(h, weights.recurrent_kernel)
    if self._rnn_mode == "lstm":
      return rnn_cell_impl.lstm_update(array_ops.split(x + recurrent, 4, 1), state[0])
    if self._rnn_mode != "gru":
      return ((math_ops.tanh if self._rnn_mode == "rnn_tanh" else nn_ops.relu)(x + recurrent),)
    xs, hs = array_ops.split(x, 3, 1), array_ops.split(recurrent, 3, 1)
    reset, keep = math_ops.sigmoid(xs[0] + hs[0]), math_ops.sigmoid(xs[1] + hs[1])
    candidate = math_ops.tanh(xs[2] + reset * (hs[2] + weights.recurrent_bias))
    return (keep * h + (1 - keep) * candidate,)

  def _run_direction(
    self, weights: Weights, x: Tensor, state: Any, lengths: Any, backward: bool
  ) -> tuple[Tensor, Any]:
    x = rnn.reverse_time(x, lengths, time_major=True) if backward else x
    for part in state:
      part.set_shape([None, self.num_units])
    y, state = fused_rnn_cell.project_and_scan(
      x, weights.kernel, weights.bias, lambda *step: self._step(weights, *step), state, lengths
    )
    return rnn.reverse_time(y, lengths, time_major=True) if backward else y, state

  def _run(
    self,
    weights: Sequence[Weights],
    x: Any,
    states: Sequence[Any],
    lengths: Any,
    time_major: bool,
    training: Any,
  ) -> tuple[Tensor, tuple[Tensor, ...]]:
    """`states` are `h` and any `c`: `[layers * directions, batch, units]`, if `time_major`."""
    x = ops.convert_to_tensor(x) if time_major else rnn_steps.transpose_batch_time(x)
    axis = 0 if time_major else 1
    starts = list(zip(*(array_ops.unstack(s, len(weights), axis) for s in reversed(states))))
    ends = []
    for first in range(0, len(weights), self.num_dirs):
      if first and (not isinstance(self._dropout, int | float) or self._dropout):
        x = smart_cond.smart_cond(
          training,
          lambda x=x: nn_ops.dropout(x, rate=self._dropout, seed=self._seed or None),
          lambda x=x: x,
        )
      indices = range(first, first + self.num_dirs)
      results = [self._run_direction(weights[i], x, starts[i], lengths, i > first) for i in indices]
      x = array_ops.concat([y for y, _ in results], 2)
      ends += [state for _, state in results]
    finals = tuple(array_ops.stack(parts, axis) for parts in zip(*ends))[::-1]
    return x if time_major else rnn_steps.transpose_batch_time(x), finals
