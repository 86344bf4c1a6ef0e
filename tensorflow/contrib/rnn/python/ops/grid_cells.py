"""LSTMs that run along frequency within each time step (Sainath and Li, 2016).

The inputs are cut into windows of `feature_size` columns, `frequency_skip` apart. Each window has a
memory and an output of its own, which go on to the next time step.
"""

import collections
from collections.abc import Iterator, Sequence
from typing import Any

from tensorflow.contrib.rnn.python.ops.lstm_cells import sharded_matrix
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, init_ops, variable_scope
from tensorflow.python.ops.math_ops import sigmoid, tanh
from tensorflow.python.ops.rnn_cell_base import RNNCell, input_depth
from tensorflow.python.ops.rnn_cell_impl import affine, clip, lstm_update
from tensorflow.python.ops.variable_scope import get_variable


class _FrequencyCell(RNNCell):
  def __init__(
    self,
    num_units: int,
    use_peepholes: bool,
    cell_clip: Any,
    initializer: Any,
    shards: int,
    forget_bias: float,
    feature_size: Any,
    frequency_skip: Any,
    reuse: Any,
  ) -> None:
    super().__init__(_reuse=reuse)
    self._num_units, self._use_peepholes, self._cell_clip = num_units, use_peepholes, cell_clip
    self._initializer, self._shards, self._forget_bias = initializer, shards, forget_bias
    self._feature_size, self._frequency_skip = feature_size, frequency_skip

  def _windows(self, inputs: Tensor, start: int, end: int, offset: int = 0) -> list[Tensor]:
    if offset:
      inputs = array_ops.pad(inputs, [[0, 0], [max(-offset, 0), max(offset, 0)]])[
        :, max(offset, 0) :
      ]
    starts = range(start, end - self._feature_size + 1, self._frequency_skip)
    return [inputs[:, first : first + self._feature_size] for first in starts]

  def _get_affine(self, suffix: str, gates: int, dtype: Any) -> tuple[Any, Any]:
    shape = [self._feature_size + 2 * self._num_units, gates * self._num_units]
    kernel = sharded_matrix(f"W{suffix}", shape, dtype, self._shards, self._initializer)
    return kernel, get_variable(f"B{suffix}", shape[1:], dtype, init_ops.Zeros())

  def _get_peephole(self, name: str, dtype: Any) -> Any:
    return get_variable(name, [self._num_units], dtype, self._initializer)


class TimeFreqLSTMCell(_FrequencyCell):
  """An LSTM per window, which also sees the output of the window below.

  Its sizes are those of one window; the state and the output have them for each.
  """

  def __init__(
    self,
    num_units: int,
    use_peepholes: bool = False,
    cell_clip: float | None = None,
    initializer: Any = None,
    num_unit_shards: int = 1,
    forget_bias: float = 1.0,
    feature_size: int | None = None,
    frequency_skip: int = 1,
    reuse: Any = None,
  ) -> None:
    super().__init__(
      num_units,
      use_peepholes,
      cell_clip,
      initializer,
      num_unit_shards,
      forget_bias,
      feature_size,
      frequency_skip,
      reuse,
    )

  @property
  def state_size(self) -> Any:
    return 2 * self._num_units

  @property
  def output_size(self) -> Any:
    return self._num_units

  def call(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    windows = self._windows(inputs, 0, input_depth(inputs.shape))
    weights = self._get_affine("", 4, inputs.dtype)
    peepholes = []
    if self._use_peepholes:
      forget, write, read = (self._get_peephole(f"W_{gate}_diag", inputs.dtype) for gate in "FIO")
      peepholes = [write, forget, read]
    parts = array_ops.split(state, 2 * len(windows), 1)
    below = array_ops.zeros_like(parts[0])
    states: list[Tensor] = []
    for window, c, h in zip(windows, parts[::2], parts[1::2]):
      gates = array_ops.split(affine([window, h, below], *weights), 4, 1)
      c, below = lstm_update(gates, c, self._forget_bias, tanh, peepholes, self._cell_clip)
      states += c, below
    return array_ops.concat(states[1::2], 1), array_ops.concat(states, 1)


class GridLSTMCell(_FrequencyCell):
  """Two LSTMs per window, one along time and one along frequency, which see each other.

  Args:
    share_time_frequency_weights: Whether the two have the same weights.
    num_frequency_blocks: The number of windows in each block. Blocks have separate weights.
    start_freqindex_list: The first column of each block; `end_freqindex_list` has their ends. By
      default there is one block, of all columns.
    couple_input_forget_gates: Whether to forget as much as is written.
  """

  _DIRECTIONS: tuple[str, ...] = ("",)

  def __init__(
    self,
    num_units: int,
    use_peepholes: bool = False,
    share_time_frequency_weights: bool = False,
    cell_clip: float | None = None,
    initializer: Any = None,
    num_unit_shards: int = 1,
    forget_bias: float = 1.0,
    feature_size: int | None = None,
    frequency_skip: int | None = None,
    num_frequency_blocks: Sequence[int] | None = None,
    start_freqindex_list: Any = None,
    end_freqindex_list: Any = None,
    couple_input_forget_gates: bool = False,
    state_is_tuple: bool = True,
    reuse: Any = None,
  ) -> None:
    super().__init__(
      num_units,
      use_peepholes,
      cell_clip,
      initializer,
      num_unit_shards,
      forget_bias,
      feature_size,
      frequency_skip,
      reuse,
    )
    if num_frequency_blocks is None:
      raise ValueError("Must specify num_frequency_blocks")
    self._counts, self._starts, self._ends = (
      num_frequency_blocks,
      start_freqindex_list,
      end_freqindex_list,
    )
    self._shared, self._coupled = share_time_frequency_weights, couple_input_forget_gates
    self._state_is_tuple = state_is_tuple
    self._fields = [
      f"{direction}state_f{window:02}_b{block:02}_{part}"
      for direction in self._DIRECTIONS
      for block, count in enumerate(self._counts)
      for window in range(count)
      for part in "cm"
    ]
    name = type(self).__name__.removesuffix("Cell") + "StateTuple"
    make_type: Any = collections.namedtuple
    self.state_tuple_type = make_type(name, self._fields) if state_is_tuple else None

  @property
  def state_size(self) -> Any:
    if self.state_tuple_type is None:
      return self.output_size
    return self.state_tuple_type._make([self._num_units] * len(self._fields))

  @property
  def output_size(self) -> Any:
    return self._num_units * len(self._fields)

  def _blocks(self, inputs: Tensor, offset: int = 0) -> list[list[Tensor]]:
    bounds = zip(self._starts or [0], self._ends or [input_depth(inputs.shape)], strict=True)
    blocks = [self._windows(inputs, start, end, offset) for start, end in bounds]
    if (counts := [len(block) for block in blocks]) != list(self._counts):
      raise ValueError(f"Invalid num_frequency_blocks, requires {counts} but gets {self._counts}")
    return blocks

  def _get_weights(self, block: int, dtype: Any) -> list[tuple[Any, dict[str, Any]]]:
    """Returns the affine map and the peepholes for frequency, and then for time."""
    axes = ["freq"] if self._shared else ["freq", "time"]
    maps = [
      self._get_affine(f"_{axis[0]}_{block}", 3 if self._coupled else 4, dtype) for axis in axes
    ]
    gates = ("IO" if self._coupled else "FIO") if self._use_peepholes else ""
    peepholes = [
      {
        gate: [self._get_peephole(f"W_{gate}_diag_{axis}{seen}_{block}", dtype) for seen in "ft"]
        for gate in gates
      }
      for axis in axes
    ]
    return [(maps[i], peepholes[i]) for i in (0, -1)]

  def _step(
    self, weights: Any, seen: list[Tensor], memories: list[Tensor]
  ) -> tuple[list[Tensor], list[Tensor]]:
    """Returns a window's new memories and outputs: along frequency, and then along time."""

    def gate(x: Tensor, peepholes: Any, memories: list[Tensor]) -> Tensor:
      for weight, memory in zip(peepholes or (), memories):
        x += weight * memory
      return sigmoid(x)

    updated, reads = [], []
    for (kernel_and_bias, peepholes), memory in zip(weights, memories):
      write, candidate, *forget, read = array_ops.split(
        affine(seen, *kernel_and_bias), 3 if self._coupled else 4, 1
      )
      write = gate(write, peepholes.get("I"), memories)
      keep = (
        gate(forget[0] + self._forget_bias, peepholes.get("F"), memories) if forget else 1 - write
      )
      updated.append(clip(keep * memory + write * tanh(candidate), self._cell_clip))
      reads.append((read, peepholes.get("O")))
    return updated, [gate(*read, updated) * tanh(c) for read, c in zip(reads, updated)]

  def _sweep(
    self, blocks: list[list[Tensor]], state: Iterator[Tensor]
  ) -> tuple[list[Tensor], list[Tensor]]:
    outputs: list[Tensor] = []
    states: list[Tensor] = []
    for block, windows in enumerate(blocks):
      weights = self._get_weights(block, windows[0].dtype)
      for index, (window, c_time, h_time) in enumerate(zip(windows, state, state)):
        if index == 0:
          c_freq = h_freq = array_ops.zeros_like(c_time)
        memories, new = self._step(weights, [window, h_time, h_freq], [c_freq, c_time])
        c_freq, h_freq = memories[0], new[0]
        outputs += new[1], new[0]
        states += memories[1], new[1]
    return outputs, states

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    parts = state if self._state_is_tuple else array_ops.split(state, len(self._fields), 1)
    outputs, states = self._sweep(self._blocks(inputs), iter(parts))
    state = (
      self.state_tuple_type._make(states) if self.state_tuple_type else array_ops.concat(states, 1)
    )
    return array_ops.concat(outputs, 1), state


class BidirectionalGridLSTMCell(GridLSTMCell):
  """A `GridLSTMCell` up the frequencies and one down, on windows `backward_slice_offset` higher."""

  _DIRECTIONS = "fwd_", "bwd_"

  def __init__(
    self,
    num_units: int,
    use_peepholes: bool = False,
    share_time_frequency_weights: bool = False,
    cell_clip: float | None = None,
    initializer: Any = None,
    num_unit_shards: int = 1,
    forget_bias: float = 1.0,
    feature_size: int | None = None,
    frequency_skip: int | None = None,
    num_frequency_blocks: Sequence[int] | None = None,
    start_freqindex_list: Any = None,
    end_freqindex_list: Any = None,
    couple_input_forget_gates: bool = False,
    backward_slice_offset: int = 0,
    reuse: Any = None,
  ) -> None:
    super().__init__(
      num_units,
      use_peepholes,
      share_time_frequency_weights,
      cell_clip,
      initializer,
      num_unit_shards,
      forget_bias,
      feature_size,
      frequency_skip,
      num_frequency_blocks,
      start_freqindex_list,
      end_freqindex_list,
      couple_input_forget_gates,
      True,
      reuse,
    )
    self._backward_slice_offset = int(backward_slice_offset)

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    parts = iter(state)
    with variable_scope.variable_scope("fwd"):
      up, up_states = self._sweep(self._blocks(inputs), parts)
    with variable_scope.variable_scope("bwd"):
      blocks = [windows[::-1] for windows in self._blocks(inputs, self._backward_slice_offset)]
      down, down_states = self._sweep(blocks, parts)
    return array_ops.concat(up + down, 1), self.state_size._make(up_states + down_states)
