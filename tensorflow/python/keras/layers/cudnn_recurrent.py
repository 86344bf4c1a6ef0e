"""Layers with the arithmetic and the weights of cuDNN's, made of ordinary ops."""

import types
from collections.abc import Callable
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.layers import recurrent_base, recurrent_cells
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import array_ops, math_ops, rnn_cell_base
from tensorflow.python.util.tf_export import tf_export


class _CuDNNRNN(recurrent_base.RNN):
  """The weights belong to the layer. The bias has the inputs' gates, and then the state's."""

  _GATES: int
  _STATES: int

  def __init__(self, scope: dict[str, Any]) -> None:
    arguments = generic_utils.arguments_of(scope)
    roles = "units", "unit_forget_bias", "kernel_", "recurrent_", "bias_"
    own = {key: arguments.pop(key) for key in list(arguments) if key.startswith(roles)}
    sizes = types.SimpleNamespace(call=None, state_size=[own["units"]] * self._STATES)
    super().__init__(sizes, **arguments)
    self._configure(**own, activity_regularizer=self.activity_regularizer)

  def _build_cell(self, step_shape: Any) -> None:
    depth, width = rnn_cell_base.input_depth(step_shape), self._GATES * self.units
    self.kernel = self._add_configured_weight("kernel", [depth, width])
    self.recurrent_kernel = self._add_configured_weight(
      "recurrent", [self.units, width], "recurrent_kernel"
    )
    initializer = recurrent_cells.bias_initializer(self, self.units, before=5)
    self.bias = self._add_configured_weight("bias", [2 * width], initializer=initializer)

  def _as_cudnn_reads(self, kernel: Any) -> Tensor:
    """cuDNN takes each gate's numbers, in order, for a `[units, depth]` matrix."""
    gates = [
      array_ops.reshape(gate, [self.units, -1]) for gate in array_ops.split(kernel, self._GATES, 1)
    ]
    return array_ops.transpose(array_ops.concat(gates, 0))

  def _step_function(self, training: Any, constants: Any) -> Callable[[Any, Any], Any]:
    kernels = [self._as_cudnn_reads(kernel) for kernel in (self.kernel, self.recurrent_kernel)]
    biases = array_ops.split(self.bias, 2)
    update = recurrent_cells.lstm_step if self._STATES == 2 else recurrent_cells.gru_step

    def step(x: Tensor, states: Any) -> Any:
      shares = zip([x, states[0]], kernels, biases)
      xs, hs = (recurrent_cells.gate_inputs(*share, self._GATES) for share in shares)
      return update(xs, hs, states[-1], math_ops.tanh, math_ops.sigmoid)

    return step

  def get_config(self) -> dict[str, Any]:
    return {key: value for key, value in self._own_config().items() if key != "unroll"}

  @classmethod
  def from_config(cls, config: dict[str, Any]) -> Any:  # type: ignore[override]
    return cls(**config)


@tf_export("keras.layers.CuDNNGRU")
class CuDNNGRU(_CuDNNRNN):
  """A `GRU` with sigmoid gates and `reset_after`, on any device."""

  _GATES, _STATES = 3, 1

  def __init__(
    self,
    units: int,
    kernel_initializer: Any = "glorot_uniform",
    recurrent_initializer: Any = "orthogonal",
    bias_initializer: Any = "zeros",
    kernel_regularizer: Any = None,
    recurrent_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    return_sequences: bool = False,
    return_state: bool = False,
    go_backwards: bool = False,
    stateful: bool = False,
    **kwargs: Any,
  ) -> None:
    super().__init__(locals())


@tf_export("keras.layers.CuDNNLSTM")
class CuDNNLSTM(_CuDNNRNN):
  """An `LSTM` with sigmoid gates, on any device."""

  _GATES, _STATES = 4, 2

  def __init__(
    self,
    units: int,
    kernel_initializer: Any = "glorot_uniform",
    recurrent_initializer: Any = "orthogonal",
    bias_initializer: Any = "zeros",
    unit_forget_bias: bool = True,
    kernel_regularizer: Any = None,
    recurrent_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    return_sequences: bool = False,
    return_state: bool = False,
    go_backwards: bool = False,
    stateful: bool = False,
    **kwargs: Any,
  ) -> None:
    super().__init__(locals())
