"""Stacks of RNNs whose variables are those that cuDNN layers write to checkpoints."""

from typing import Any

from tensorflow.contrib.cudnn_rnn.python.ops import stacks
from tensorflow.contrib.cudnn_rnn.python.ops.cudnn_rnn_ops import (  # noqa: F401
  CUDNN_GRU,
  CUDNN_INPUT_LINEAR_MODE,
  CUDNN_LSTM,
  CUDNN_RNN_BIDIRECTION,
  CUDNN_RNN_RELU,
  CUDNN_RNN_TANH,
  CUDNN_RNN_UNIDIRECTION,
)
from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.layers import base
from tensorflow.python.ops import array_ops, init_ops, rnn_cell_base, rnn_steps


class _CudnnRNN(stacks.Stack, base.Layer):
  """`num_layers` RNNs, with `dropout` between them in training.

  `kernel_initializer`, by default Glorot's, fills each gate's matrices for the inputs and for the
  state separately. Likewise a gate's bias starts as the sum of two from `bias_initializer`.
  """

  _CELL_NAME = "basic_rnn_cell"

  def __init__(
    self,
    num_layers: int,
    num_units: int,
    input_mode: str = "linear_input",
    direction: str = "unidirectional",
    dropout: Any = 0.0,
    seed: int | None = None,
    dtype: Any = dtypes.float32,
    kernel_initializer: Any = None,
    bias_initializer: Any = None,
    name: str | None = None,
  ) -> None:
    super().__init__(dtype=dtype, name=name)
    self._describe(num_layers, num_units, input_mode, direction, dropout, seed)
    self._kernel_initializer = kernel_initializer or init_ops.GlorotUniform(seed)
    self._bias_initializer = bias_initializer or init_ops.Zeros()
    self.input_spec = base.InputSpec(ndim=3)

  def _add_affine(self, prefix: str, depths: list[int], gates: int) -> tuple[Any, Any]:
    units = self.num_units

    def draw_kernel(shape: Any, dtype: Any, partition_info: Any = None) -> Tensor:
      rows = [
        [self._kernel_initializer([units, d], dtype=dtype) for _ in range(gates)] for d in depths
      ]
      return array_ops.transpose(array_ops.concat([array_ops.concat(row, 0) for row in rows], 1))

    def draw_bias(shape: Any, dtype: Any, partition_info: Any = None) -> Tensor:
      sums = [
        sum(self._bias_initializer([units], dtype=dtype) for _ in depths) for _ in range(gates)
      ]
      return array_ops.concat(sums, 0)

    kernel = self.add_weight(
      f"{prefix}/kernel", [sum(depths), gates * units], initializer=draw_kernel
    )
    return kernel, self.add_weight(f"{prefix}/bias", [gates * units], initializer=draw_bias)

  def _add_direction(self, prefix: str, depth: int) -> Any:
    return self._add_affine(prefix, [depth, self.num_units], stacks.GATES[self._rnn_mode])

  def _arrange(self, variables: Any) -> stacks.Weights:
    kernel, bias = variables
    return stacks.Weights(kernel[: -self.num_units], kernel[-self.num_units :], bias)

  def build(self, input_shape: Any) -> None:
    if self.built:
      return
    self.input_size = rnn_cell_base.input_depth(input_shape)
    self.input_spec = base.InputSpec(ndim=3, axes={-1: self.input_size})
    self._directions = []
    for index, depth in enumerate(self._depths(self.input_size)):
      layer, backward = divmod(index, self.num_dirs)
      scope = f"rnn/multi_rnn_cell/cell_{layer}"
      if self.num_dirs == 2:
        scope = (
          f"stack_bidirectional_rnn/cell_{layer}/bidirectional_rnn/{'bw' if backward else 'fw'}"
        )
      self._directions.append(self._add_direction(f"{scope}/{self._CELL_NAME}", depth))
    self.built = True

  def state_shape(self, batch_size: Any) -> tuple[list[Any], ...]:
    """Returns the shape of `h`, and for an LSTM that of `c` too."""
    count = 2 if self._rnn_mode == CUDNN_LSTM else 1
    return ([self.num_layers * self.num_dirs, batch_size, self.num_units],) * count

  def call(
    self,
    inputs: Tensor,
    initial_state: Any = None,
    sequence_lengths: Any = None,
    time_major: bool = True,
    training: Any = True,
  ) -> tuple[Tensor, tuple[Tensor, ...]]:
    """Returns the top layer's outputs, and the tuple of the last `h` and any `c`.

    Unless `time_major`, the batch is the first axis of the states too.
    """
    if initial_state is None:
      shapes = self.state_shape(rnn_steps.size_of(inputs, 1 if time_major else 0))
      initial_state = tuple(
        array_ops.zeros(s if time_major else [s[1], s[0], s[2]], self.dtype) for s in shapes
      )
    if not isinstance(initial_state, tuple):
      raise TypeError(f"Invalid initial_state type: {type(initial_state)}, expecting tuple.")
    weights = [self._arrange(variables) for variables in self._directions]
    return self._run(weights, inputs, initial_state, sequence_lengths, time_major, training)


class CudnnLSTM(_CudnnRNN):
  """A stack of `CudnnCompatibleLSTMCell`s."""

  _rnn_mode, _CELL_NAME = CUDNN_LSTM, "cudnn_compatible_lstm_cell"


class CudnnGRU(_CudnnRNN):
  """A stack of `CudnnCompatibleGRUCell`s."""

  _rnn_mode, _CELL_NAME = CUDNN_GRU, "cudnn_compatible_gru_cell"

  def _add_direction(self, prefix: str, depth: int) -> Any:
    return (
      self._add_affine(f"{prefix}/gates", [depth, self.num_units], 2),
      self._add_affine(f"{prefix}/candidate/input_projection", [depth], 1),
      self._add_affine(f"{prefix}/candidate/hidden_projection", [self.num_units], 1),
    )

  def _arrange(self, variables: Any) -> stacks.Weights:
    gates = super()._arrange(variables[0])
    (kernel, bias), (recurrent, recurrent_bias) = variables[1:]
    return stacks.Weights(
      array_ops.concat([gates.kernel, kernel], 1),
      array_ops.concat([gates.recurrent_kernel, recurrent], 1),
      array_ops.concat([gates.bias, bias], 0),
      recurrent_bias,
    )


class CudnnRNNTanh(_CudnnRNN):
  """A stack of plain RNNs with tanh."""

  _rnn_mode = CUDNN_RNN_TANH


class CudnnRNNRelu(_CudnnRNN):
  """A stack of plain RNNs with ReLU."""

  _rnn_mode = CUDNN_RNN_RELU
