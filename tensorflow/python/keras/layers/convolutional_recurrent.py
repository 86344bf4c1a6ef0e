"""The LSTM on sequences of images."""

from typing import Any

from tensorflow.python.framework import tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import networks
from tensorflow.python.keras.layers import recurrent_base, recurrent_cells
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.ops import array_ops, rnn_cell_base
from tensorflow.python.util.tf_export import tf_export


class ConvLSTM2DCell(recurrent_cells.GatedCell):
  """An `LSTMCell` whose products are convolutions. The recurrent one keeps the image's size."""

  _GATES, _STATES = 4, 2

  def __init__(
    self,
    filters: int,
    kernel_size: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: str | None = None,
    dilation_rate: Any = (1, 1),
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
    **kwargs: Any,
  ) -> None:
    super().__init__(locals())
    for name in "kernel_size", "strides", "dilation_rate":
      setattr(self, name, conv_utils.normalize_tuple(getattr(self, name), 2, name))
    self.padding = conv_utils.normalize_padding(padding)
    self.data_format = conv_utils.normalize_data_format(data_format)
    self._axis = 1 if self.data_format == "channels_first" else -1

  @property
  def output_size(self) -> Any:
    return self.compute_output_shape([None] * 4)[1:]

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    shape = tensor_shape.as_shape(input_shape).as_list()
    axes = conv_utils.spatial_axes(self.data_format, 2)
    sizes = [
      conv_utils.conv_output_length(shape[axis], size, self.padding, stride, rate)
      for axis, size, stride, rate in zip(axes, self.kernel_size, self.strides, self.dilation_rate)
    ]
    return tensor_shape.TensorShape(
      conv_utils.arrange(self.data_format, shape[0], sizes, self.filters)
    )

  def build(self, input_shape: Any) -> None:
    depth = rnn_cell_base.input_depth([tensor_shape.as_shape(input_shape)[self._axis]])
    self._add_weights(self.kernel_size, depth, self.filters)

  def input_conv(self, x: Tensor, kernel: Any) -> Tensor:
    return networks.conv2d(
      x, kernel, self.strides, self.padding, self.data_format, self.dilation_rate
    )

  def recurrent_conv(self, h: Tensor, kernel: Any) -> Tensor:
    return networks.conv2d(h, kernel, padding="same", data_format=self.data_format)

  def call(self, inputs: Tensor, states: Any, training: Any = None) -> tuple[Tensor, Any]:
    (h, c), gates = states[:2], recurrent_cells.gate_inputs
    mask, masks = self._get_masks(inputs, h, training)
    xs = gates(inputs, self.kernel, self.bias, 4, mask, self.input_conv, self._axis)
    hs = gates(h, self.recurrent_kernel, None, 4, masks, self.recurrent_conv, self._axis)
    activation = self.activation or array_ops.identity
    return recurrent_cells.lstm_step(xs, hs, c, activation, self.recurrent_activation)


@tf_export("keras.layers.ConvLSTM2D")
class ConvLSTM2D(recurrent_base.StandardRNN):
  """An `RNN` of LSTM cells whose products are convolutions, on `[batch, time, <image>]`."""

  _RANK = 5

  def __init__(
    self,
    filters: int,
    kernel_size: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: str | None = None,
    dilation_rate: Any = (1, 1),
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
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    return_sequences: bool = False,
    go_backwards: bool = False,
    stateful: bool = False,
    dropout: float = 0.0,
    recurrent_dropout: float = 0.0,
    **kwargs: Any,
  ) -> None:
    super().__init__(ConvLSTM2DCell, locals())

  def _sizes(self, step_shape: Any) -> tuple[Any, Any]:
    size = self.cell.compute_output_shape(step_shape)[1:]
    return size, [size, size]

  def get_initial_state(self, inputs: Tensor) -> list[Tensor]:
    first = inputs[0] if self.time_major else inputs[:, 0]
    like = self.cell.input_conv(first, self.cell.kernel[..., : self.filters])
    return [array_ops.zeros_like(like)] * 2
