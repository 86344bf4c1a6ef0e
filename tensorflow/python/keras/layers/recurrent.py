"""The recurrent layers. Their cells and `RNN` can be imported from here too."""

from typing import Any

from tensorflow.python.keras.layers.gated_cells import GRUCell, LSTMCell, SimpleRNNCell
from tensorflow.python.keras.layers.recurrent_base import RNN as RNN
from tensorflow.python.keras.layers.recurrent_base import StandardRNN
from tensorflow.python.keras.layers.recurrent_cells import AbstractRNNCell as AbstractRNNCell
from tensorflow.python.keras.layers.recurrent_cells import (
  DropoutRNNCellMixin as DropoutRNNCellMixin,
)
from tensorflow.python.keras.layers.recurrent_cells import StackedRNNCells as StackedRNNCells
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.layers.SimpleRNN")
class SimpleRNN(StandardRNN):
  """An `RNN` of a `SimpleRNNCell`."""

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
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    dropout: float = 0.0,
    recurrent_dropout: float = 0.0,
    return_sequences: bool = False,
    return_state: bool = False,
    go_backwards: bool = False,
    stateful: bool = False,
    unroll: bool = False,
    **kwargs: Any,
  ) -> None:
    kwargs.pop("implementation", None)  # Old files have it. With one gate it means nothing.
    super().__init__(SimpleRNNCell, locals())


@tf_export("keras.layers.GRU")
class GRU(StandardRNN):
  """An `RNN` of a `GRUCell`."""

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
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    dropout: float = 0.0,
    recurrent_dropout: float = 0.0,
    implementation: int = 1,
    return_sequences: bool = False,
    return_state: bool = False,
    go_backwards: bool = False,
    stateful: bool = False,
    unroll: bool = False,
    reset_after: bool = False,
    **kwargs: Any,
  ) -> None:
    super().__init__(GRUCell, locals())


@tf_export("keras.layers.LSTM")
class LSTM(StandardRNN):
  """An `RNN` of an `LSTMCell`."""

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
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    recurrent_constraint: Any = None,
    bias_constraint: Any = None,
    dropout: float = 0.0,
    recurrent_dropout: float = 0.0,
    implementation: int = 1,
    return_sequences: bool = False,
    return_state: bool = False,
    go_backwards: bool = False,
    stateful: bool = False,
    unroll: bool = False,
    **kwargs: Any,
  ) -> None:
    super().__init__(LSTMCell, locals())
