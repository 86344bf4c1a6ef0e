"""The block LSTM cells. They are made of ordinary ops, and have `LSTMCell`'s variables."""

import abc
from typing import Any

from tensorflow.contrib.rnn.python.ops import fused_rnn_cell
from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.layers import base
from tensorflow.python.ops import (
  array_ops,
  init_ops,
  math_ops,
  rnn_cell_base,
  rnn_cell_impl,
  rnn_steps,
)
from tensorflow.python.ops.rnn_cell_base import LSTMStateTuple


def _limit(cell_clip: float | None) -> float | None:
  return cell_clip if cell_clip is not None and cell_clip > 0 else None


class LSTMBlockCell(rnn_cell_impl.LSTMCell):
  """An `LSTMCell` without a projection. A `cell_clip` that is not positive means none."""

  _PEEPHOLE_ORDER = "ifo"

  def __init__(
    self,
    num_units: int,
    forget_bias: float = 1.0,
    cell_clip: float | None = None,
    use_peephole: bool = False,
    dtype: Any = None,
    reuse: Any = None,
    name: str = "lstm_cell",
  ) -> None:
    super().__init__(
      num_units,
      use_peephole,
      _limit(cell_clip),
      forget_bias=forget_bias,
      reuse=reuse,
      name=name,
      dtype=dtype,
    )


class LSTMBlockWrapper(base.Layer, abc.ABC):
  """An LSTM that is called like a `FusedRNNCell`."""

  @property
  @abc.abstractmethod
  def num_units(self) -> int:
    """The width of the outputs."""

  @abc.abstractmethod
  def _run(self, inputs: Tensor, state: LSTMStateTuple, lengths: Any) -> tuple[Tensor, Any]:
    """Returns the outputs and the last state."""

  def call(
    self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None
  ) -> tuple[Any, Any]:
    is_list = isinstance(inputs, list)
    sequence = array_ops.stack(inputs) if is_list else ops.convert_to_tensor(inputs)
    if sequence.shape.rank != 3:
      raise ValueError(f"Expecting inputs of shape [time, batch, depth], but saw {sequence.shape}")
    if initial_state is None:
      if dtype is None:
        raise ValueError("Either initial_state or dtype needs to be specified")
      batch_size = rnn_steps.size_of(sequence, 1)
      initial_state = rnn_cell_base._zero_state_tensors([self.num_units] * 2, batch_size, dtype)
    if len(initial_state) != 2:
      raise ValueError("Expecting initial_state to be a tuple with length 2 or None")
    state = LSTMStateTuple(*map(ops.convert_to_tensor, initial_state))
    outputs, state = self._run(sequence, state, sequence_length)
    return array_ops.unstack(outputs) if is_list else outputs, state


class LSTMBlockFusedCell(LSTMBlockWrapper):
  """An `LSTMBlockCell` for whole sequences, which multiplies all steps' inputs at once."""

  def __init__(
    self,
    num_units: int,
    forget_bias: float = 1.0,
    cell_clip: float | None = None,
    use_peephole: bool = False,
    reuse: Any = None,
    dtype: Any = None,
    name: str = "lstm_fused_cell",
  ) -> None:
    super().__init__(_reuse=reuse, name=name, dtype=dtype)
    self._num_units, self._forget_bias = num_units, forget_bias
    self._cell_clip, self._use_peephole = _limit(cell_clip), use_peephole

  @property
  def num_units(self) -> int:
    return self._num_units

  def build(self, input_shape: Any) -> None:
    units = self._num_units
    depth = rnn_cell_base.input_depth(
      input_shape[0] if isinstance(input_shape, list) else input_shape
    )
    self._kernel = self.add_weight("kernel", [depth + units, 4 * units])
    self._bias = self.add_weight("bias", [4 * units], initializer=init_ops.Zeros())
    gates = "ifo" if self._use_peephole else ""
    self._peepholes = [self.add_weight(f"w_{gate}_diag", [units]) for gate in gates]
    self.built = True

  def _run(self, inputs: Tensor, state: LSTMStateTuple, lengths: Any) -> tuple[Tensor, Any]:
    kernel, recurrent = array_ops.split(self._kernel, [inputs.shape[2].value, self._num_units])

    def step(x: Tensor, state: LSTMStateTuple) -> LSTMStateTuple:
      gates = array_ops.split(x + math_ops.matmul(state.h, recurrent), 4, axis=1)
      return LSTMStateTuple(
        *rnn_cell_impl.lstm_update(
          gates, state.c, self._forget_bias, math_ops.tanh, self._peepholes, self._cell_clip
        )
      )

    return fused_rnn_cell.project_and_scan(inputs, kernel, self._bias, step, state, lengths)
