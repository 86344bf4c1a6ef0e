"""Variants of the LSTM."""

import math
from collections.abc import Sequence
from typing import Any

from tensorflow.contrib.rnn.python.ops.core_rnn_cell import _linear
from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  init_ops,
  math_ops,
  nn_impl,
  nn_ops,
  random_ops,
  variable_scope,
)
from tensorflow.python.ops.math_ops import sigmoid, tanh
from tensorflow.python.ops.rnn_cell_base import LSTMSizesMixin, LSTMStateTuple, RNNCell, input_depth
from tensorflow.python.ops.rnn_cell_impl import affine, clip, lstm_update
from tensorflow.python.ops.variable_scope import get_variable


def sharded_matrix(
  name: str, shape: Sequence[int], dtype: Any, shards: int, initializer: Any
) -> Tensor:
  """Returns a matrix whose rows are spread over the variables `name_0`, `name_1`, ..."""
  if shards > shape[0]:
    raise ValueError(f"Too many shards: shape={shape}, num_shards={shards}")
  rows, longer = divmod(shape[0], shards)
  parts = [
    get_variable(f"{name}_{i}", [rows + (i < longer), shape[1]], dtype, initializer)
    for i in range(shards)
  ]
  return array_ops.concat(parts, 0) if shards > 1 else parts[0]


class _NormalizingCell(LSTMSizesMixin, RNNCell):
  _layer_norm: bool
  _norm_gain: float
  _norm_shift: float

  def _norm(self, x: Tensor, name: str) -> Tensor:
    if not self._layer_norm:
      return x
    with variable_scope.variable_scope(name):
      gamma = get_variable("gamma", x.shape[-1:], x.dtype, init_ops.Constant(self._norm_gain))
      beta = get_variable("beta", x.shape[-1:], x.dtype, init_ops.Constant(self._norm_shift))
      mean, variance = nn_impl.moments(x, [1], keep_dims=True)
      return nn_impl.batch_normalization(x, mean, variance, beta, gamma, 1e-12)


class LayerNormBasicLSTMCell(_NormalizingCell):
  """An LSTM that normalises each gate and the memory (Ba et al., 2016).

  `norm_gain` and `norm_shift` are where the norms' variables start. Dropout applies to the
  candidate, so it never erases the memory. The inputs' shape makes `input_size` needless.
  """

  def __init__(
    self,
    num_units: int,
    forget_bias: float = 1.0,
    input_size: Any = None,
    activation: Any = tanh,
    layer_norm: bool = True,
    norm_gain: float = 1.0,
    norm_shift: float = 0.0,
    dropout_keep_prob: Any = 1.0,
    dropout_prob_seed: int | None = None,
    reuse: Any = None,
  ) -> None:
    super().__init__(_reuse=reuse)
    self._num_units, self._forget_bias, self._activation = num_units, forget_bias, activation
    self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift
    self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    (c, h), units = state, self._num_units
    kernel = get_variable("kernel", [input_depth(inputs.shape) + units, 4 * units], inputs.dtype)
    bias = None if self._layer_norm else get_variable("bias", [4 * units], inputs.dtype)
    gates = array_ops.split(affine([inputs, h], kernel, bias), 4, 1)
    write, candidate, forget, read = map(
      self._norm, gates, ["input", "transform", "forget", "output"]
    )
    candidate = self._activation(candidate)
    if not isinstance(self._keep_prob, int | float) or self._keep_prob < 1:
      candidate = nn_ops.dropout(candidate, self._keep_prob, seed=self._seed)
    c = self._norm(c * sigmoid(forget + self._forget_bias) + sigmoid(write) * candidate, "state")
    h = self._activation(c) * sigmoid(read)
    return h, LSTMStateTuple(c, h)


class CoupledInputForgetGateLSTMCell(_NormalizingCell):
  """An LSTM that writes as much as it forgets (Greff et al., 2015).

  The arguments are those of `LSTMCell` and `LayerNormBasicLSTMCell`.
  """

  def __init__(
    self,
    num_units: int,
    use_peepholes: bool = False,
    initializer: Any = None,
    num_proj: int | None = None,
    proj_clip: float | None = None,
    num_unit_shards: int = 1,
    num_proj_shards: int = 1,
    forget_bias: float = 1.0,
    state_is_tuple: bool = True,
    activation: Any = tanh,
    reuse: Any = None,
    layer_norm: bool = False,
    norm_gain: float = 1.0,
    norm_shift: float = 0.0,
  ) -> None:
    super().__init__(_reuse=reuse)
    self._num_units, self._use_peepholes, self._initializer = num_units, use_peepholes, initializer
    self._num_proj, self._proj_clip = num_proj, proj_clip
    self._num_unit_shards, self._num_proj_shards = num_unit_shards, num_proj_shards
    self._forget_bias, self._state_is_tuple, self._activation = (
      forget_bias,
      state_is_tuple,
      activation,
    )
    self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    (c, h), units, dtype = self._split_state(state), self._num_units, inputs.dtype
    shape = [input_depth(inputs.shape) + self.output_size, 3 * units]
    kernel = sharded_matrix("W", shape, dtype, self._num_unit_shards, self._initializer)
    bias = get_variable("B", [3 * units], dtype, init_ops.Zeros())
    gates = array_ops.split(affine([inputs, h], kernel, None if self._layer_norm else bias), 3, 1)
    candidate, forget, read = map(self._norm, gates, ["transform", "forget", "output"])
    if self._use_peepholes:
      peepholes = [
        get_variable(f"W_{gate}_diag", [units], dtype, self._initializer) for gate in "FO"
      ]
      forget += peepholes[0] * c
    forget = sigmoid(forget + self._forget_bias)
    c = self._norm(forget * c + (1 - forget) * self._activation(candidate), "state")
    h = sigmoid(read + peepholes[1] * c if self._use_peepholes else read) * self._activation(c)
    if self._num_proj:
      shape = [units, self._num_proj]
      projection = sharded_matrix("W_P", shape, dtype, self._num_proj_shards, self._initializer)
      h = clip(math_ops.matmul(h, projection), self._proj_clip)
    return h, self._join_state(c, h)


class GLSTMCell(LSTMSizesMixin, RNNCell):
  """An LSTM cut into groups, each with a slice of the inputs (Kuchaiev and Ginsburg, 2017)."""

  def __init__(
    self,
    num_units: int,
    initializer: Any = None,
    num_proj: int | None = None,
    number_of_groups: int = 1,
    forget_bias: float = 1.0,
    activation: Any = tanh,
    reuse: Any = None,
  ) -> None:
    super().__init__(_reuse=reuse)
    self._num_units, self._num_proj, self._groups = num_units, num_proj, number_of_groups
    self._initializer, self._forget_bias, self._activation = initializer, forget_bias, activation
    self._check_divisible("num_units", num_units)
    self._check_divisible("num_proj", num_proj or 0)

  def _check_divisible(self, name: str, size: int) -> None:
    if size % self._groups:
      raise ValueError(f"{name} ({size}) must be divisible by number_of_groups ({self._groups})")

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    (c, h), units, groups = state, self._num_units, self._groups
    self._check_divisible("input size", input_depth(inputs.shape))
    parts = []
    for index, pair in enumerate(
      zip(array_ops.split(inputs, groups, 1), array_ops.split(h, groups, 1))
    ):
      with variable_scope.variable_scope(f"group{index}"):
        gates = _linear(pair, 4 * units // groups, False, None, self._initializer)
      parts.append(array_ops.split(gates, 4, 1))
    biases = [
      get_variable(f"bias_{gate}", [units], inputs.dtype, init_ops.Zeros()) for gate in "ijfo"
    ]
    joined = [array_ops.concat(gate, 1) + bias for gate, bias in zip(zip(*parts), biases)]
    c, h = lstm_update(joined, c, self._forget_bias, self._activation)
    if self._num_proj:
      with variable_scope.variable_scope("projection"):
        h = _linear(h, self._num_proj, False, None, self._initializer)
    return h, LSTMStateTuple(c, h)


class PhasedLSTMCell(LSTMSizesMixin, RNNCell):
  """An LSTM whose units each update during a part of their own period (Neil et al., 2016).

  Its inputs are a pair: a column of times, and the features.

  Args:
    leak: How much a unit still updates outside that part.
    ratio_on: That part's share of the period, at first.
    period_init_min: Periods start log-uniform between this and `period_init_max`.
  """

  def __init__(
    self,
    num_units: int,
    use_peepholes: bool = False,
    leak: float = 0.001,
    ratio_on: float = 0.1,
    trainable_ratio_on: bool = True,
    period_init_min: float = 1.0,
    period_init_max: float = 1000.0,
    reuse: Any = None,
  ) -> None:
    super().__init__(_reuse=reuse)
    self._num_units, self._use_peepholes, self._leak = num_units, use_peepholes, leak
    self._ratio_on, self._trainable_ratio_on = ratio_on, trainable_ratio_on
    self._log_periods = math.log(period_init_min), math.log(period_init_max)

  def _openness(self, time: Tensor, dtype: Any) -> Tensor:
    shape = [self._num_units]

    def draw_period(shape: Any, dtype: Any, partition_info: Any = None) -> Tensor:
      return math_ops.exp(random_ops.random_uniform(shape, *self._log_periods, dtype))

    def draw_phase(shape: Any, dtype: Any, partition_info: Any = None) -> Tensor:
      return random_ops.random_uniform(shape, dtype=dtype) * period.initial_value

    period = get_variable("period", shape, dtype, draw_period)
    phase = get_variable("phase", shape, dtype, draw_phase)
    ratio = get_variable(
      "ratio_on",
      shape,
      dtype,
      init_ops.Constant(self._ratio_on),
      trainable=self._trainable_ratio_on,
    )
    span = math_ops.cast(period, time.dtype)  # Times may be float64, for their range.
    cycle = math_ops.cast((time - math_ops.cast(phase, time.dtype)) % span / span, dtype)
    rise = 2 * cycle / ratio
    return array_ops.where(cycle < ratio, math_ops.minimum(rise, 2 - rise), self._leak * cycle)

  def call(self, inputs: Any, state: Any) -> tuple[Tensor, Any]:
    (time, x), (c, h) = inputs, state

    def gate(name: str, count: int, memory: Tensor | None = None) -> Tensor:
      peephole = [memory] if self._use_peepholes and memory is not None else []
      with variable_scope.variable_scope(name):
        return _linear([x, h, *peephole], count * self._num_units, True)

    write, forget = array_ops.split(sigmoid(gate("mask_gates", 2, c)), 2, 1)
    new_c = c * forget + write * tanh(gate("new_input", 1))
    new_h = tanh(new_c) * sigmoid(gate("output_gate", 1, new_c))
    k = self._openness(time, x.dtype)
    state = LSTMStateTuple(k * new_c + (1 - k) * c, k * new_h + (1 - k) * h)
    return state.h, state


class ConvLSTMCell(RNNCell):
  """An LSTM whose products are convolutions (Shi et al., 2015).

  `input_shape` leaves out the batch. `skip_connection` appends the inputs to the outputs' channels.
  `initializers` must be None: the variable scope's applies.
  """

  def __init__(
    self,
    conv_ndims: int,
    input_shape: Any,
    output_channels: int,
    kernel_shape: Sequence[int],
    use_bias: bool = True,
    skip_connection: bool = False,
    forget_bias: float = 1.0,
    initializers: Any = None,
    name: str = "conv_lstm_cell",
  ) -> None:
    super().__init__(name=name)
    if conv_ndims != len(input_shape) - 1:
      raise ValueError(f"Invalid input_shape {input_shape} for conv_ndims={conv_ndims}.")
    if initializers is not None:
      raise ValueError("`initializers` is not supported: give the variable scope an initializer")
    self._input_shape, self._channels = tensor_shape.as_shape(input_shape), output_channels
    self._kernel_shape, self._use_bias = list(kernel_shape), use_bias
    self._skip_connection, self._forget_bias = skip_connection, forget_bias

  @property
  def state_size(self) -> Any:
    return LSTMStateTuple(*[self._input_shape[:-1].concatenate([self._channels])] * 2)

  @property
  def output_size(self) -> Any:
    skipped = self._input_shape[-1] if self._skip_connection else 0
    return self._input_shape[:-1].concatenate([self._channels + skipped])

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    (c, h), width = state, 4 * self._channels
    both = array_ops.concat([inputs, h], -1)
    kernel = get_variable(
      "kernel", [*self._kernel_shape, input_depth(both.shape), width], both.dtype
    )
    gates = nn_ops.convolution(both, ops.convert_to_tensor(kernel), "SAME")
    if self._use_bias:
      gates += get_variable("biases", [width], both.dtype, init_ops.Zeros())
    c, h = lstm_update(array_ops.split(gates, 4, -1), c, self._forget_bias)
    return array_ops.concat([h, inputs], -1) if self._skip_connection else h, LSTMStateTuple(c, h)


class Conv1DLSTMCell(ConvLSTMCell):
  """A `ConvLSTMCell` on sequences."""

  def __init__(self, name: str = "conv_1d_lstm_cell", **kwargs: Any) -> None:
    super().__init__(conv_ndims=1, name=name, **kwargs)


class Conv2DLSTMCell(ConvLSTMCell):
  """A `ConvLSTMCell` on images."""

  def __init__(self, name: str = "conv_2d_lstm_cell", **kwargs: Any) -> None:
    super().__init__(conv_ndims=2, name=name, **kwargs)


class Conv3DLSTMCell(ConvLSTMCell):
  """A `ConvLSTMCell` on volumes."""

  def __init__(self, name: str = "conv_3d_lstm_cell", **kwargs: Any) -> None:
    super().__init__(conv_ndims=3, name=name, **kwargs)
