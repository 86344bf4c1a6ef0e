"""RNNs whose parameters are one flat vector, and cells that read cuDNN layers' checkpoints."""

import math
from collections.abc import Sequence
from typing import Any

from tensorflow.contrib.cudnn_rnn.python.ops import stacks
from tensorflow.contrib.rnn.python.ops import lstm_ops
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, init_ops, rnn_cell_base, rnn_cell_impl

CUDNN_RNN_UNIDIRECTION, CUDNN_RNN_BIDIRECTION = "unidirectional", "bidirectional"
CUDNN_LSTM, CUDNN_GRU, CUDNN_RNN_RELU, CUDNN_RNN_TANH = "lstm", "gru", "rnn_relu", "rnn_tanh"
CUDNN_INPUT_LINEAR_MODE = "linear_input"


class CudnnCompatibleLSTMCell(lstm_ops.LSTMBlockCell):
  """One layer of a `CudnnLSTM`, with the variables of its checkpoints."""

  def __init__(self, num_units: int, reuse: Any = None) -> None:
    super().__init__(num_units, forget_bias=0, reuse=reuse, name="cudnn_compatible_lstm_cell")


class CudnnCompatibleGRUCell(rnn_cell_impl.GRUCell):
  """One layer of a `CudnnGRU`. Its reset gate applies after the recurrent product, not before."""

  def __init__(self, num_units: int, reuse: Any = None, kernel_initializer: Any = None) -> None:
    super().__init__(num_units, reuse=reuse, kernel_initializer=kernel_initializer)

  def build(self, inputs_shape: Any) -> None:
    depth, units, start = (
      rnn_cell_base.input_depth(inputs_shape),
      self._num_units,
      self._kernel_initializer,
    )
    self._gate_kernel, self._gate_bias = self._add_affine(
      "gates/", [depth + units, 2 * units], start, init_ops.Ones()
    )
    new, old = "candidate/input_projection", "candidate/hidden_projection"
    self._candidate_input_kernel = self.add_weight(f"{new}/kernel", [depth, units], None, start)
    self._candidate_hidden_kernel = self.add_weight(f"{old}/kernel", [units, units], None, start)
    self._candidate_input_bias = self.add_weight(f"{new}/bias", [units], None, init_ops.Zeros())
    self._candidate_hidden_bias = self.add_weight(f"{old}/bias", [units], None, init_ops.Zeros())
    self.built = True

  def _candidate(self, inputs: Tensor, state: Tensor, reset: Tensor) -> Tensor:
    new = rnn_cell_impl.affine([inputs], self._candidate_input_kernel, self._candidate_input_bias)
    old = rnn_cell_impl.affine([state], self._candidate_hidden_kernel, self._candidate_hidden_bias)
    return new + reset * old


class _FlatRNN(stacks.Stack):
  """A stack of RNNs without variables: the caller passes `params`, of `params_size()` numbers.

  They are laid out as cuDNN does. All matrices, `[units, depth]`, come before all biases. Each
  direction of each layer has one per gate for the inputs, and then one per gate for the state.
  """

  def __init__(
    self,
    num_layers: int,
    num_units: int,
    input_size: int,
    input_mode: str = "linear_input",
    direction: str = "unidirectional",
    dtype: Any = dtypes.float32,
    dropout: float = 0.0,
    seed: int = 0,
  ) -> None:
    self._describe(num_layers, num_units, input_mode, direction, dropout, seed)
    self.input_size, self._dtype = input_size, dtype
    depths = [size for depth in self._depths(input_size) for size in (depth, num_units)]
    matrices = [[num_units, depth] for depth in depths for _ in range(stacks.GATES[self._rnn_mode])]
    self._shapes = matrices + [[num_units]] * len(matrices)

  def params_size(self) -> Tensor:
    """Returns the length of `params`."""
    return ops.convert_to_tensor(sum(map(math.prod, self._shapes)))

  def params_to_canonical(self, params: Any) -> tuple[list[Tensor], list[Tensor]]:
    """Returns the matrices and the biases."""
    params = ops.convert_to_tensor(params, self._dtype)
    parts = array_ops.split(params, [math.prod(shape) for shape in self._shapes])
    parts = [array_ops.reshape(part, shape) for part, shape in zip(parts, self._shapes)]
    return parts[: len(parts) // 2], parts[len(parts) // 2 :]

  def canonical_to_params(self, weights: Sequence[Any], biases: Sequence[Any]) -> Tensor:
    """Undoes `params_to_canonical`."""
    return array_ops.concat([array_ops.reshape(part, [-1]) for part in [*weights, *biases]], 0)

  def _unpack(self, params: Any) -> list[stacks.Weights]:
    gates = stacks.GATES[self._rnn_mode]
    order = (0, 2, 1, 3) if self._rnn_mode == "lstm" else range(gates)
    matrices, biases = (
      [[parts[first + gate] for gate in order] for first in range(0, len(parts), gates)]
      for parts in self.params_to_canonical(params)
    )
    result = []
    for w, r, w_bias, r_bias in zip(matrices[::2], matrices[1::2], biases[::2], biases[1::2]):
      bias = [a + b for a, b in zip(w_bias, r_bias)]
      if self._rnn_mode == "gru":
        bias[-1] = w_bias[-1]
      kernels = (array_ops.transpose(array_ops.concat(parts, 0)) for parts in (w, r))
      result.append(
        stacks.Weights(next(kernels), next(kernels), array_ops.concat(bias, 0), r_bias[-1])
      )
    return result


class CudnnLSTM(_FlatRNN):
  """Its gates are in the order input, forget, candidate, output."""

  _rnn_mode = CUDNN_LSTM

  def __call__(
    self,
    input_data: Any,
    input_h: Any,
    input_c: Any,
    params: Any,
    sequence_lengths: Any = None,
    time_major: bool = True,
    is_training: Any = True,
  ) -> tuple[Tensor, ...]:
    """Returns the outputs, and the last `h` and `c`."""
    outputs, states = self._run(
      self._unpack(params),
      input_data,
      [input_h, input_c],
      sequence_lengths,
      time_major,
      is_training,
    )
    return outputs, *states


class _FlatRNNWithoutMemory(_FlatRNN):
  def __call__(
    self,
    input_data: Any,
    input_h: Any,
    params: Any,
    sequence_lengths: Any = None,
    time_major: bool = True,
    is_training: Any = True,
  ) -> tuple[Tensor, ...]:
    """Returns the outputs and the last state."""
    outputs, states = self._run(
      self._unpack(params), input_data, [input_h], sequence_lengths, time_major, is_training
    )
    return outputs, *states


class CudnnGRU(_FlatRNNWithoutMemory):
  """Its gates are in the order reset, update, candidate."""

  _rnn_mode = CUDNN_GRU


class CudnnRNNTanh(_FlatRNNWithoutMemory):
  """Plain RNNs with tanh."""

  _rnn_mode = CUDNN_RNN_TANH


class CudnnRNNRelu(_FlatRNNWithoutMemory):
  """Plain RNNs with ReLU."""

  _rnn_mode = CUDNN_RNN_RELU
