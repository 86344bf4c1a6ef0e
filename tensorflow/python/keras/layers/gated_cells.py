"""The plain, GRU and LSTM cells of Keras."""

from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.layers.recurrent_cells import (
  GatedCell,
  gate_inputs,
  gru_step,
  lstm_step,
)
from tensorflow.python.ops import array_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.layers.SimpleRNNCell")
class SimpleRNNCell(GatedCell):
  """Its output and state are `activation(inputs @ kernel + state @ recurrent_kernel + bias)`."""

  def __init__(
    self,
    units: int,
    activation: Any = "tanh",
    use_bias: bool = True,
    kernel_initializer: Any = "glorot_uniform",
    recurrent_initializer: Any = "orthogonal",
    bias_initializer: Any = "zeros",
    kernel_regularizer: Any = None,
    recurrent_regularizer: Any = None,
    bias_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    dropout: float = 0.0,
    recurrent_dropout: float = 0.0,
    **kwargs: Any,
  ) -> None:
    super().__init__(locals())

  def call(self, inputs: Tensor, states: Any, training: Any = None) -> tuple[Tensor, Any]:
    mask, recurrent_mask = self._get_masks(inputs, states[0], training)
    (x,) = gate_inputs(inputs, self.kernel, self.bias, 1, mask)
    (h,) = gate_inputs(states[0], self.recurrent_kernel, None, 1, recurrent_mask)
    output = self.activation(x + h) if self.activation else x + h
    return output, [output]


@tf_export("keras.layers.GRUCell")
class GRUCell(GatedCell):
  """A gated recurrent unit. Its gates are in the order update, reset, candidate.

  Args:
    implementation: 1 gives each gate its own dropout mask, and 2 one for all.
    reset_after: Whether the reset gate applies after the recurrent product, as in cuDNN. That
      product then has a bias too.
  """

  _GATES = 3

  def __init__(
    self,
    units: int,
    activation: Any = "tanh",
    recurrent_activation: Any = "hard_sigmoid",
    use_bias: bool = True,
    kernel_initializer: Any = "glorot_uniform",
    recurrent_initializer: Any = "orthogonal",
    bias_initializer: Any = "zeros",
    kernel_regularizer: Any = None,
    recurrent_regularizer: Any = None,
    bias_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    dropout: float = 0.0,
    recurrent_dropout: float = 0.0,
    implementation: int = 1,
    reset_after: bool = False,
    **kwargs: Any,
  ) -> None:
    super().__init__(locals())

  def call(self, inputs: Tensor, states: Any, training: Any = None) -> tuple[Tensor, Any]:
    h, functions = states[0], (self.activation or array_ops.identity, self.recurrent_activation)
    mask, masks = self._get_masks(inputs, h, training)
    if self.reset_after:
      bias, recurrent_bias = array_ops.unstack(self.bias) if self.use_bias else (None, None)
      hs = gate_inputs(h, self.recurrent_kernel, recurrent_bias, 3, masks)
      return gru_step(gate_inputs(inputs, self.kernel, bias, 3, mask), hs, h, *functions)
    gates, candidate = array_ops.split(self.recurrent_kernel, [2 * self.units, self.units], 1)
    last_mask = masks[2] if isinstance(masks, list) else masks

    def recall(reset: Tensor) -> Tensor:
      return gate_inputs(reset * h, candidate, None, 1, last_mask)[0]

    xs = gate_inputs(inputs, self.kernel, self.bias, 3, mask)
    return gru_step(xs, gate_inputs(h, gates, None, 2, masks), h, *functions, recall)


@tf_export("keras.layers.LSTMCell")
class LSTMCell(GatedCell):
  """A long short-term memory. Its states are `[h, c]`; its gates input, forget, candidate, output.

  Args:
    unit_forget_bias: Whether the forget gate's bias starts at 1.
    implementation: 1 gives each gate its own dropout mask, and 2 one for all.
  """

  _GATES, _STATES = 4, 2

  def __init__(
    self,
    units: int,
    activation: Any = "tanh",
    recurrent_activation: Any = "hard_sigmoid",
    use_bias: bool = True,
    kernel_initializer: Any = "glorot_uniform",
    recurrent_initializer: Any = "orthogonal",
    bias_initializer: Any = "zeros",
    unit_forget_bias: bool = True,
    kernel_regularizer: Any = None,
    recurrent_regularizer: Any = None,
    bias_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    dropout: float = 0.0,
    recurrent_dropout: float = 0.0,
    implementation: int = 1,
    **kwargs: Any,
  ) -> None:
    super().__init__(locals())

  def call(self, inputs: Tensor, states: Any, training: Any = None) -> tuple[Tensor, Any]:
    h, c = states[:2]
    mask, recurrent_mask = self._get_masks(inputs, h, training)
    xs = gate_inputs(inputs, self.kernel, self.bias, 4, mask)
    hs = gate_inputs(h, self.recurrent_kernel, None, 4, recurrent_mask)
    return lstm_step(xs, hs, c, self.activation or array_ops.identity, self.recurrent_activation)
