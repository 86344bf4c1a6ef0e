"""Alternatives to the GRU and the LSTM."""

from typing import Any

from tensorflow.contrib.rnn.python.ops.core_rnn_cell import _linear
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  init_ops,
  math_ops,
  nn_ops,
  rnn_cell_impl,
  variable_scope,
)
from tensorflow.python.ops.math_ops import sigmoid, tanh
from tensorflow.python.ops.rnn_cell_base import (
  LayerRNNCell,
  LSTMSizesMixin,
  LSTMStateTuple,
  RNNCell,
  UnitsMixin,
  input_depth,
)


def _blend(gate: Tensor, kept: Tensor, new: Tensor) -> Tensor:
  gate = sigmoid(gate)
  return gate * kept + (1 - gate) * new


class NASCell(LSTMSizesMixin, LayerRNNCell):
  """The cell that an architecture search found (Zoph and Le, 2017)."""

  def __init__(
    self,
    num_units: int,
    num_proj: int | None = None,
    use_bias: bool = False,
    reuse: Any = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(_reuse=reuse, **kwargs)
    self._num_units, self._num_proj, self._use_bias = num_units, num_proj, use_bias

  def build(self, inputs_shape: Any) -> None:
    width = 8 * self._num_units
    self.recurrent_kernel = self.add_weight("recurrent_kernel", [self.output_size, width])
    self.kernel = self.add_weight("kernel", [input_depth(inputs_shape), width])
    self.bias = None
    if self._use_bias:
      self.bias = self.add_weight("bias", [width], initializer=init_ops.Zeros())
    if self._num_proj:
      self.projection_weights = self.add_weight(
        "projection_weights", [self._num_units, self._num_proj]
      )
    self.built = True

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    c, h = state
    xs = array_ops.split(math_ops.matmul(inputs, self.kernel), 8, 1)
    hs = array_ops.split(rnn_cell_impl.affine([h], self.recurrent_kernel, self.bias), 8, 1)
    z = [x * h if index == 3 else x + h for index, (x, h) in enumerate(zip(xs, hs))]
    c = tanh(tanh(sigmoid(z[0]) * nn_ops.relu(z[1])) + c) * tanh(sigmoid(z[2]) + nn_ops.relu(z[3]))
    h = tanh(c * tanh(tanh(tanh(z[4]) * sigmoid(z[5])) + sigmoid(tanh(z[6]) + sigmoid(z[7]))))
    if self._num_proj:
      h = math_ops.matmul(h, self.projection_weights)
    return h, LSTMStateTuple(c, h)


class UGRNNCell(UnitsMixin, RNNCell):
  """A plain RNN with one gate, which keeps the state (Collins et al., 2017)."""

  def __init__(
    self,
    num_units: int,
    initializer: Any = None,
    forget_bias: float = 1.0,
    activation: Any = tanh,
    reuse: Any = None,
  ) -> None:
    super().__init__(_reuse=reuse)
    self._num_units, self._initializer = num_units, initializer
    self._forget_bias, self._activation = forget_bias, activation

  def call(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    both = _linear([inputs, state], 2 * self._num_units, True, None, self._initializer)
    gate, candidate = array_ops.split(both, 2, 1)
    state = _blend(gate + self._forget_bias, state, self._activation(candidate))
    return state, state


class IntersectionRNNCell(UnitsMixin, RNNCell):
  """Gates both its state through time and its inputs through depth (Collins et al., 2017).

  Inputs that are not `num_units` wide need `num_in_proj`, which projects them to that.
  """

  def __init__(
    self,
    num_units: int,
    num_in_proj: int | None = None,
    initializer: Any = None,
    forget_bias: float = 1.0,
    y_activation: Any = nn_ops.relu,
    reuse: Any = None,
  ) -> None:
    super().__init__(_reuse=reuse)
    self._num_units, self._num_input_proj, self._initializer = num_units, num_in_proj, initializer
    self._forget_bias, self._y_activation = forget_bias, y_activation

  def call(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    units = self._num_units
    if input_depth(inputs.shape) != units:
      if not self._num_input_proj:
        raise ValueError(
          "Must have input size == output size for Intersection RNN. To fix, num_in_proj should "
          f"be set to num_units at cell init. The sizes are {inputs.shape[-1]} and {units}."
        )
      with variable_scope.variable_scope("in_projection"):
        inputs = _linear(inputs, units, True, None, self._initializer)
    parts = _linear([inputs, state], 4 * units, True, None, self._initializer)
    keep, h, carry, y = array_ops.split(parts, 4, 1)
    output = _blend(carry + self._forget_bias, inputs, self._y_activation(y))
    return output, _blend(keep + self._forget_bias, state, tanh(h))


class SRUCell(rnn_cell_impl.StandardCell):
  """A simple recurrent unit, whose gates see only the inputs (Lei et al., 2017)."""

  def __init__(
    self,
    num_units: int,
    activation: Any = None,
    reuse: Any = None,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(num_units, activation, reuse, name, **kwargs)

  def build(self, inputs_shape: Any) -> None:
    self._kernel = self.add_weight("kernel", [input_depth(inputs_shape), 4 * self._num_units])
    self._bias = self.add_weight("bias", [2 * self._num_units], initializer=init_ops.Zeros())
    self.built = True

  def call(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    candidate, forget, reset, skip = array_ops.split(math_ops.matmul(inputs, self._kernel), 4, 1)
    forget_bias, reset_bias = array_ops.split(self._bias, 2)
    state = _blend(forget + forget_bias, state, candidate)
    return _blend(reset + reset_bias, self._activation(state), skip), state


class _IndependentCell(rnn_cell_impl.StandardCell):
  """A cell in which each unit sees only its own past (Li et al., 2018)."""

  _kernel_initializer: Any = None
  _bias_initializer: Any = None

  def _add_gates(
    self, prefix: str, shape: Any, count: int, bias: float = 0, kernel: str = "kernel_w"
  ) -> list[Any]:
    width = count * self._num_units
    starts = (
      self._kernel_initializer,
      init_ops.RandomUniform(-1, 1),
      self._bias_initializer or init_ops.Constant(bias),
    )
    shapes = [input_depth(shape), width], [1, width], [width]
    return [
      self.add_weight(prefix + name, shape, initializer=start)
      for name, shape, start in zip([kernel, "kernel_u", "bias"], shapes, starts)
    ]

  def _gates(self, weights: list[Any], count: int, inputs: Tensor, state: Tensor) -> list[Tensor]:
    kernel, recurrent, bias = weights
    parts = array_ops.split(rnn_cell_impl.affine([inputs], kernel, bias), count, 1)
    return [x + state * u for x, u in zip(parts, array_ops.split(recurrent, count, 1))]


class IndRNNCell(_IndependentCell):
  """A plain RNN whose recurrent weights are a vector, not a matrix."""

  def build(self, inputs_shape: Any) -> None:
    self._gate_weights = self._add_gates("", inputs_shape, 1)
    self.built = True

  def call(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    state = self._activation(self._gates(self._gate_weights, 1, inputs, state)[0])
    return state, state


class IndyGRUCell(_IndependentCell):
  """A GRU whose recurrent weights are vectors, not matrices."""

  def __init__(
    self,
    num_units: int,
    activation: Any = None,
    reuse: Any = None,
    kernel_initializer: Any = None,
    bias_initializer: Any = None,
    name: str | None = None,
    dtype: Any = None,
  ) -> None:
    super().__init__(num_units, activation, reuse, name, dtype)
    self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer

  def build(self, inputs_shape: Any) -> None:
    self._gate_weights = self._add_gates("gates/", inputs_shape, 2, bias=1)
    self._candidate_weights = self._add_gates("candidate/", inputs_shape, 1, kernel="kernel")
    self.built = True

  def call(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    reset, keep = self._gates(self._gate_weights, 2, inputs, state)
    (candidate,) = self._gates(self._candidate_weights, 1, inputs, sigmoid(reset) * state)
    state = _blend(keep, state, self._activation(candidate))
    return state, state


class IndyLSTMCell(LSTMSizesMixin, _IndependentCell):
  """An LSTM whose recurrent weights are vectors, not matrices."""

  def __init__(
    self,
    num_units: int,
    forget_bias: float = 1.0,
    activation: Any = None,
    reuse: Any = None,
    kernel_initializer: Any = None,
    bias_initializer: Any = None,
    name: str | None = None,
    dtype: Any = None,
  ) -> None:
    super().__init__(num_units, activation, reuse, name, dtype)
    self._forget_bias = forget_bias
    self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer

  def build(self, inputs_shape: Any) -> None:
    self._gate_weights = self._add_gates("", inputs_shape, 4)
    self.built = True

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    c, h = state
    gates = self._gates(self._gate_weights, 4, inputs, h)
    c, h = rnn_cell_impl.lstm_update(gates, c, self._forget_bias, self._activation)
    return h, LSTMStateTuple(c, h)
