"""Cells that take a whole time-major sequence at once."""

import abc
from collections.abc import Callable
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, math_ops, nn_ops, rnn, rnn_cell_base
from tensorflow.python.util import nest


class FusedRNNCell(abc.ABC):
  """Maps inputs, `[time, batch, depth]` or a list of steps, to outputs and a last state."""

  @abc.abstractmethod
  def __call__(
    self,
    inputs: Any,
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
  ) -> tuple[Any, Any]:
    """The arguments are those of `tf.nn.dynamic_rnn`."""


class FusedRNNCellAdaptor(FusedRNNCell):
  """Runs an ordinary cell by `static_rnn`, or by `dynamic_rnn`."""

  def __init__(self, cell: Any, use_dynamic_rnn: bool = False) -> None:
    self._cell, self._use_dynamic_rnn = cell, use_dynamic_rnn

  def __call__(
    self,
    inputs: Any,
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
  ) -> tuple[Any, Any]:
    is_list = isinstance(inputs, list)
    if self._use_dynamic_rnn:
      sequence = array_ops.stack(inputs) if is_list else inputs
      outputs, state = rnn.dynamic_rnn(
        self._cell, sequence, sequence_length, initial_state, dtype, time_major=True, scope=scope
      )
      return array_ops.unstack(outputs) if is_list else outputs, state
    steps = inputs if is_list else array_ops.unstack(inputs)
    outputs, state = rnn.static_rnn(self._cell, steps, initial_state, dtype, sequence_length, scope)
    return outputs if is_list else array_ops.stack(outputs), state


class TimeReversedFusedRNN(FusedRNNCell):
  """Runs a fused cell from the end of each sequence. The outputs are in the inputs' order."""

  def __init__(self, cell: Any) -> None:
    self._cell = cell

  def __call__(
    self,
    inputs: Any,
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
  ) -> tuple[Any, Any]:
    def reverse(steps: Any) -> Any:
      if isinstance(steps, list):
        return array_ops.unstack(reverse(array_ops.stack(steps)))
      return rnn.reverse_time(steps, sequence_length, time_major=True)

    outputs, state = self._cell(
      reverse(inputs),
      initial_state=initial_state,
      dtype=dtype,
      sequence_length=sequence_length,
      scope=scope,
    )
    return reverse(outputs), state


class _Step(rnn_cell_base.RNNCell):
  """A function without variables as a cell, whose output is the last tensor of its state."""

  def __init__(self, function: Callable[[Tensor, Any], Any], state: Any) -> None:
    self._function = function
    self._sizes = nest.map_structure(lambda x: x.shape[1:], state)

  state_size = property(lambda self: self._sizes)
  output_size = property(lambda self: nest.flatten(self._sizes)[-1])

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    state = self._function(inputs, state)
    return nest.flatten(state)[-1], state


def project_and_scan(
  inputs: Tensor,
  kernel: Any,
  bias: Any,
  step: Callable[[Tensor, Any], Any],
  state: Any,
  lengths: Any,
) -> tuple[Tensor, Any]:
  """Runs `state = step(x @ kernel + bias, state)` for each step `x` of time-major `inputs`.

  One large product before the loop is faster than a small one in each step.
  """
  projected = nn_ops.bias_add(math_ops.tensordot(inputs, kernel, 1), bias)
  return rnn.dynamic_rnn(_Step(step, state), projected, lengths, state, time_major=True)
