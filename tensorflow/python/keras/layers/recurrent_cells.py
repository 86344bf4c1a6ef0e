"""Single time steps, for `RNN`."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras import initializers
from tensorflow.python.keras.backend import flow
from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.keras.layers import serialization
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import array_ops, math_ops, nn_ops, rnn_cell_base
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


def zero_state(cell: Any, inputs: Any, batch_size: Any, dtype: Any) -> Any:
  """Returns zeros of `cell.state_size`, for the batch size and type of any `inputs`."""
  if inputs is not None:
    batch_size, dtype = array_ops.shape(inputs)[0], inputs.dtype
  if batch_size is None or dtype is None:
    raise ValueError(
      "batch_size and dtype cannot be None while constructing initial state: "
      f"batch_size={batch_size}, dtype={dtype}"
    )
  return rnn_cell_base._zero_state_tensors(cell.state_size, batch_size, dtype)


def initial_state_of(cell: Any, batch_size: Any, dtype: Any) -> Any:
  """Returns the cell's own initial state, or zeros if it defines none."""
  if hasattr(cell, "get_initial_state"):
    return cell.get_initial_state(inputs=None, batch_size=batch_size, dtype=dtype)
  return zero_state(cell, None, batch_size, dtype)


def output_size_of(cell: Any) -> Any:
  """A cell that does not say has outputs like its first state."""
  size = getattr(cell, "output_size", None)
  return nest.flatten(cell.state_size)[0] if size is None else size


def check_cell(cell: Any) -> None:
  if not hasattr(cell, "call"):
    raise ValueError(f"`cell` should have a `call` method. The RNN was passed: {cell}")
  if not hasattr(cell, "state_size"):
    raise ValueError(f"The RNN cell should have an attribute `state_size`, but {cell} has none")


def _is_scoped(cell: Any) -> bool:
  """Whether the cell is one of `tf.nn.rnn_cell`'s, which build when they are called."""
  return getattr(cell, "_is_tf_rnn_cell", False)


def build_cell(cell: Any, input_shape: Any, dtype: Any) -> None:
  """Makes a cell's weights under the caller's name, and by default of the caller's type."""
  if isinstance(cell, Layer) and not cell.built and not _is_scoped(cell):
    cell._dtype = cell.dtype or dtype
    cell.build(input_shape)
    cell.built = True


def call_cell(cell: Any, inputs: Any, states: Any, **options: Any) -> tuple[Any, Any]:
  """Runs a step, with those `options` that the cell takes. The states are a list, even of one."""
  if _is_scoped(cell):
    output, states = cell(inputs, nest.pack_sequence_as(cell.state_size, nest.flatten(states)))
  else:
    taken = {
      k: v for k, v in options.items() if v is not None and generic_utils.has_arg(cell.call, k)
    }
    output, states = cell.call(inputs, states, **taken)
  return output, states if nest.is_nested(states) else [states]


@tf_export("keras.layers.AbstractRNNCell")
class AbstractRNNCell(Layer):
  """A base for cells. `call(inputs, states)` returns the output and the new states."""

  @property
  def state_size(self) -> Any:
    raise NotImplementedError(f"{type(self).__name__} must define `state_size`")

  @property
  def output_size(self) -> Any:
    raise NotImplementedError(f"{type(self).__name__} must define `output_size`")

  def call(self, inputs: Any, states: Any) -> Any:
    raise NotImplementedError(f"{type(self).__name__} must define `call`")

  def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
    return zero_state(self, inputs, batch_size, dtype)


@tf_export("keras.layers.StackedRNNCells")
class StackedRNNCells(AbstractRNNCell):
  """Several cells as one, each fed the output of the one before."""

  def __init__(self, cells: Sequence[Any], **kwargs: Any) -> None:
    for cell in cells:
      check_cell(cell)
    self.reverse_state_order = kwargs.pop("reverse_state_order", False)
    super().__init__(**kwargs)
    self.cells = cells
    if self.reverse_state_order:
      self._config_keys = ("reverse_state_order",)

  def _ordered(self, items: Any) -> tuple[Any, ...]:
    return tuple(items)[:: -1 if self.reverse_state_order else 1]

  @property
  def state_size(self) -> Any:
    return self._ordered(cell.state_size for cell in self.cells)

  @property
  def output_size(self) -> Any:
    return output_size_of(self.cells[-1])

  def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
    if inputs is not None:
      batch_size, dtype = array_ops.shape(inputs)[0], inputs.dtype
    return self._ordered(initial_state_of(cell, batch_size, dtype) for cell in self.cells)

  def build(self, input_shape: Any) -> None:
    for cell in self.cells:
      build_cell(cell, input_shape, self.dtype)
      input_shape = rnn_cell_base.static_shape(None, output_size_of(cell))
    self.built = True

  def call(self, inputs: Any, states: Any, constants: Any = None, training: Any = None) -> Any:
    states, results = nest.pack_sequence_as(self.state_size, nest.flatten(states)), []
    for cell, state in zip(self.cells, self._ordered(states)):
      state = state if nest.is_nested(state) else [state]
      inputs, state = call_cell(cell, inputs, state, constants=constants, training=training)
      results.append(state)
    return inputs, nest.pack_sequence_as(self.state_size, nest.flatten(self._ordered(results)))

  def get_config(self) -> dict[str, Any]:
    return super().get_config() | {"cells": [serialization.serialize(cell) for cell in self.cells]}

  @classmethod
  def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Any:
    cells = [serialization.deserialize(cell, custom_objects) for cell in config["cells"]]
    return cls(**config | {"cells": cells})


class DropoutRNNCellMixin:
  """Dropout masks that stay the same for all time steps. `RNN` resets them for each call."""

  dropout: Any
  recurrent_dropout: Any
  _dropout_mask: Any = None
  _recurrent_dropout_mask: Any = None

  def reset_dropout_mask(self) -> None:
    self._dropout_mask = None

  def reset_recurrent_dropout_mask(self) -> None:
    self._recurrent_dropout_mask = None

  def get_dropout_mask_for_cell(self, inputs: Tensor, training: Any, count: int = 1) -> Any:
    """Returns a mask, a list of `count`, or None if there is no dropout."""
    if self._dropout_mask is None:
      self._dropout_mask = _masks(inputs, self.dropout, training, count)
    return self._dropout_mask

  def get_recurrent_dropout_mask_for_cell(
    self, inputs: Tensor, training: Any, count: int = 1
  ) -> Any:
    """Like `get_dropout_mask_for_cell`, for the state."""
    if self._recurrent_dropout_mask is None:
      self._recurrent_dropout_mask = _masks(inputs, self.recurrent_dropout, training, count)
    return self._recurrent_dropout_mask


def _masks(like: Tensor, rate: float, training: Any, count: int) -> Any:
  if not 0 < rate < 1:
    return None
  ones = array_ops.ones_like(like)
  masks = [
    flow.in_train_phase(lambda: nn_ops.dropout(ones, rate=rate), ones, training)
    for _ in range(count)
  ]
  return masks if count > 1 else masks[0]


def gate_inputs(
  x: Tensor,
  kernel: Any,
  bias: Any,
  count: int,
  masks: Any = None,
  product: Callable[..., Tensor] = math_ops.matmul,
  axis: int = -1,
) -> list[Tensor]:
  """Returns `x @ kernel + bias`, cut into `count` gates. A list of `masks` has one per gate."""
  if isinstance(masks, list):
    kernels = array_ops.split(kernel, count, -1)
    z = array_ops.concat([product(x * mask, part) for mask, part in zip(masks, kernels)], axis)
  else:
    z = product(x if masks is None else x * masks, kernel)
  if bias is not None:
    z = nn_ops.bias_add(z, bias, "NHWC" if axis == -1 else "NCHW")
  return array_ops.split(z, count, axis) if count > 1 else [z]


def lstm_step(xs: Any, hs: Any, c: Tensor, activation: Any, gate: Any) -> tuple[Tensor, Any]:
  """Returns the output and the states, given the inputs' and the state's share of each gate."""
  write, forget, candidate, read = (x + h for x, h in zip(xs, hs))
  c = gate(forget) * c + gate(write) * activation(candidate)
  h = gate(read) * activation(c)
  return h, [h, c]


def gru_step(
  xs: Any, hs: Any, h: Tensor, activation: Any, gate: Any, recall: Any = None
) -> tuple[Tensor, Any]:
  """Like `lstm_step`. `recall(reset)` replaces the state's share of the candidate."""
  keep, reset = gate(xs[0] + hs[0]), gate(xs[1] + hs[1])
  h = keep * h + (1 - keep) * activation(xs[2] + (recall(reset) if recall else reset * hs[2]))
  return h, [h]


def bias_initializer(layer: Any, units: int, before: int = 1) -> Any:
  """With `unit_forget_bias`, the gate that follows `before` others starts at 1."""
  if not getattr(layer, "unit_forget_bias", False):
    return layer.bias_initializer

  def draw(shape: Any, dtype: Any = None) -> Tensor:
    parts = (layer.bias_initializer, before), (initializers.Ones(), 1), (layer.bias_initializer, 2)
    return array_ops.concat([fill([count * units], dtype=dtype) for fill, count in parts], 0)

  return draw


class GatedCell(DropoutRNNCellMixin, AbstractRNNCell):
  """A cell with a `kernel`, a `recurrent_kernel` and a `bias`, each with all gates side by side."""

  _GATES = 1
  _STATES = 1

  def __init__(self, scope: dict[str, Any]) -> None:
    """`scope` is the `locals()` of the subclass's constructor."""
    super().__init__(**scope["kwargs"])
    self._configure(**generic_utils.arguments_of(scope | {"kwargs": {}}))
    self.dropout, self.recurrent_dropout = (
      min(1.0, max(0.0, rate)) for rate in (self.dropout, self.recurrent_dropout)
    )

  @property
  def state_size(self) -> Any:
    return self.output_size if self._STATES == 1 else [self.output_size] * self._STATES

  @property
  def output_size(self) -> Any:
    return self.units

  def _add_weights(self, window: Sequence[int], depth: int, units: int) -> None:
    width = self._GATES * units
    self.kernel = self._add_configured_weight("kernel", [*window, depth, width])
    self.recurrent_kernel = self._add_configured_weight(
      "recurrent", [*window, units, width], "recurrent_kernel"
    )
    self.bias = None
    if self.use_bias:
      shape = [2, width] if getattr(self, "reset_after", False) else [width]
      self.bias = self._add_configured_weight(
        "bias", shape, initializer=bias_initializer(self, units)
      )
    self.built = True

  def build(self, input_shape: Any) -> None:
    self._add_weights([], rnn_cell_base.input_depth(tensor_shape.as_shape(input_shape)), self.units)

  def _get_masks(self, inputs: Tensor, h: Tensor, training: Any) -> tuple[Any, Any]:
    count = self._GATES if getattr(self, "implementation", 1) == 1 else 1
    return (
      self.get_dropout_mask_for_cell(inputs, training, count),
      self.get_recurrent_dropout_mask_for_cell(h, training, count),
    )
