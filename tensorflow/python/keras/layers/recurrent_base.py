"""The layer that runs a cell over time."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python.framework import tensor_shape
from tensorflow.python.keras.backend import flow, tensors
from tensorflow.python.keras.backend import state as backend_state
from tensorflow.python.keras.engine import base_layer_utils
from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.keras.layers import recurrent_cells, serialization
from tensorflow.python.keras.utils import generic_utils, tf_utils
from tensorflow.python.ops import rnn_cell_base, rnn_steps
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


class TakesStates(Layer):
  """A layer that is called with a sequence and maybe `initial_state` and `constants`.

  A functional model knows only of a layer's inputs, so those that come from other layers travel as
  one list: the sequence, the states, the constants.
  """

  _num_constants = 0

  def __call__(
    self, inputs: Any, initial_state: Any = None, constants: Any = None, **kwargs: Any
  ) -> Any:  # type: ignore[override]
    inputs, states, constants = self._unpack(inputs, initial_state, constants)
    self._num_constants = len(constants) or self._num_constants
    extra = states + constants
    if base_layer_utils.needs_keras_history(extra):
      base_layer_utils.create_keras_history(extra)
    if base_layer_utils.have_all_keras_metadata(extra):
      return super().__call__([inputs, *extra], **kwargs)
    given = {
      key: value for key, value in [("initial_state", states), ("constants", constants)] if value
    }
    return super().__call__(inputs, **given, **kwargs)

  def _unpack(
    self, inputs: Any, initial_state: Any, constants: Any
  ) -> tuple[Any, list[Any], list[Any]]:
    if isinstance(inputs, list):
      if len(inputs) > 1 and (initial_state is not None or constants is not None):
        raise ValueError(
          f"{self.name} was given a list of inputs, and `initial_state` or `constants` too"
        )
      if len(inputs) > 1:
        end = len(inputs) - self._num_constants
        initial_state, constants = inputs[1:end], inputs[end:]
      inputs = inputs[0]
    states, constants = ([] if x is None else nest.flatten(x) for x in (initial_state, constants))
    return inputs, states, constants

  @staticmethod
  def _sequence_shape(input_shape: Any) -> Any:
    shapes = tf_utils.convert_shapes(input_shape, to_tuples=False)
    return shapes[0] if isinstance(shapes, list) else shapes

  def _constants_config(self) -> dict[str, Any]:
    return {"num_constants": self._num_constants} if self._num_constants else {}


@tf_export("keras.layers.RNN")
class RNN(TakesStates):
  """Runs `cell`, or a list of stacked cells, over `[batch, time, ...]`. Masked steps are skipped.

  A cell has `state_size` and `call(inputs, states)`, which returns the output and the new states.

  Args:
    return_sequences: Whether to return each step's output, or only the last.
    return_state: Whether to return a list of that and the last states.
    go_backwards: Whether to start from the last step. The outputs are then in that order too.
    stateful: Whether each run starts from the last one's states. The batch size must be known.
    unroll: Whether to repeat the cell's ops in place of a loop.
    time_major: Whether the inputs and outputs are `[time, batch, ...]`.
  """

  _UNOWNED = Layer._UNOWNED | {"_states"}

  def __init__(
    self,
    cell: Any,
    return_sequences: bool = False,
    return_state: bool = False,
    go_backwards: bool = False,
    stateful: bool = False,
    unroll: bool = False,
    time_major: bool = False,
    **kwargs: Any,
  ) -> None:
    if isinstance(cell, list | tuple):
      cell = recurrent_cells.StackedRNNCells(cell)
    recurrent_cells.check_cell(cell)
    self.zero_output_for_mask = kwargs.pop("zero_output_for_mask", False)
    self._num_constants = kwargs.pop("num_constants", 0)
    if "input_dim" in kwargs or "input_length" in kwargs:
      kwargs.setdefault(
        "input_shape", (kwargs.pop("input_length", None), kwargs.pop("input_dim", None))
      )
    super().__init__(**kwargs)
    self.cell = cell
    self._configure(
      return_sequences=return_sequences,
      return_state=return_state,
      go_backwards=go_backwards,
      stateful=stateful,
      unroll=unroll,
      time_major=time_major,
    )
    self.supports_masking = True
    self._states: Any = None

  @property
  def states(self) -> Any:
    """A stateful layer's variables. Otherwise a None for each state."""
    return self._states or [None] * len(nest.flatten(self.cell.state_size))

  @states.setter
  def states(self, states: Any) -> None:
    self._states = states

  def _step_shape(self, input_shape: Any) -> Any:
    def without_time(shape: tensor_shape.TensorShape) -> tensor_shape.TensorShape:
      return shape[1:] if self.time_major else shape[:1].concatenate(shape[2:])

    return nest.map_structure(without_time, self._sequence_shape(input_shape))

  def _sizes(self, step_shape: Any) -> tuple[Any, Any]:
    """Returns the sizes of the output and of the states."""
    return recurrent_cells.output_size_of(self.cell), self.cell.state_size

  def _state_shapes(self, step_shape: Any) -> list[tensor_shape.TensorShape]:
    batch_size = nest.flatten(step_shape)[0][0]
    return [
      rnn_cell_base.static_shape(batch_size, size)
      for size in nest.flatten(self._sizes(step_shape)[1])
    ]

  def compute_output_shape(self, input_shape: Any) -> Any:
    step_shape = self._step_shape(input_shape)
    leading = nest.flatten(self._sequence_shape(input_shape))[0][:2]
    leading = leading if self.return_sequences else nest.flatten(step_shape)[0][:1]
    output = nest.map_structure(
      lambda size: leading.concatenate(tensor_shape.as_shape(size)), self._sizes(step_shape)[0]
    )
    return [output, *self._state_shapes(step_shape)] if self.return_state else output

  def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
    mask = nest.flatten(mask)[0] if self.return_sequences else None
    return [mask] + [None] * len(self.states) if self.return_state else mask

  def _build_cell(self, step_shape: Any) -> None:
    recurrent_cells.build_cell(self.cell, step_shape, self.dtype)

  def build(self, input_shape: Any) -> None:
    step_shape = self._step_shape(input_shape)
    self._build_cell(step_shape)
    if self.stateful:
      shapes = self._state_shapes(step_shape)
      if not all(shape.is_fully_defined() for shape in shapes):
        raise ValueError(
          "If a RNN is stateful, it needs to know its batch size. Give the first layer a "
          f"`batch_input_shape`, or the Input a `batch_shape`. Layer: {self.name}"
        )
      self._states = [tensors.zeros(shape.as_list(), self.dtype) for shape in shapes]
    self.built = True

  def reset_states(self, states: Any = None) -> None:
    """Sets a stateful layer's states to the given arrays, or to zeros."""
    if not self.stateful:
      raise AttributeError(f"Layer must be stateful, but {self.name} is not.")
    variables = self._states or []
    shapes = [tuple(variable.shape.as_list()) for variable in variables]
    values = [np.zeros(shape) for shape in shapes] if states is None else nest.flatten(states)
    if (found := [np.shape(value) for value in values]) != shapes:
      raise ValueError(f"Layer {self.name} expects states of the shapes {shapes}, not {found}")
    backend_state.batch_set_value(zip(variables, values))

  def get_initial_state(self, inputs: Any) -> list[Any]:
    """Returns the states to start from when none are given."""
    x = nest.flatten(inputs)[0]
    batch_size = rnn_steps.size_of(x, 1 if self.time_major else 0)
    states = recurrent_cells.initial_state_of(self.cell, batch_size, x.dtype)
    return list(states) if nest.is_nested(states) else [states]

  def _step_function(self, training: Any, constants: Any) -> Callable[[Any, Any], Any]:
    if constants and not generic_utils.has_arg(self.cell.call, "constants"):
      raise ValueError(f"RNN cell does not support constants. Layer: {self.name}")
    for cell in [self.cell, *getattr(self.cell, "cells", ())]:
      if isinstance(cell, recurrent_cells.DropoutRNNCellMixin):
        cell.reset_dropout_mask()
        cell.reset_recurrent_dropout_mask()
    options = {"training": training, "constants": constants or None}
    return lambda x, states: recurrent_cells.call_cell(self.cell, x, states, **options)

  def call(
    self,
    inputs: Any,
    mask: Any = None,
    training: Any = None,
    initial_state: Any = None,
    constants: Any = None,
  ) -> Any:
    inputs, states, constants = self._unpack(inputs, initial_state, constants)
    states = states or self._states or nest.flatten(self.get_initial_state(inputs))
    shapes = self._state_shapes(self._step_shape(nest.map_structure(lambda x: x.shape, inputs)))
    states = rnn_steps.as_loop_state(states)
    if len(states) != len(shapes) or not all(
      s.is_compatible_with(x.shape) for s, x in zip(shapes, states)
    ):
      raise ValueError(
        f"An `initial_state` was passed that is not compatible with `cell.state_size`: layer "
        f"{self.name} needs the shapes {shapes}, but got {[x.shape for x in states]}"
      )
    sizes = self.cell.state_size if nest.is_nested(self.cell.state_size) else [self.cell.state_size]
    last, outputs, states = flow.rnn(
      self._step_function(training, constants),
      inputs,
      nest.pack_sequence_as(sizes, states),
      go_backwards=self.go_backwards,
      mask=nest.flatten(mask)[0],
      unroll=self.unroll,
      time_major=self.time_major,
      zero_output_for_mask=self.zero_output_for_mask,
    )
    if self.stateful:
      self.add_update(list(zip(self._states, nest.flatten(states))), inputs)
    output = outputs if self.return_sequences else last
    return [output, *states] if self.return_state else output

  def _own_config(self) -> dict[str, Any]:
    zeroing = {"zero_output_for_mask": True} if self.zero_output_for_mask else {}
    return super().get_config() | self._constants_config() | zeroing

  def get_config(self) -> dict[str, Any]:
    return self._own_config() | {"cell": serialization.serialize(self.cell)}

  @classmethod
  def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Any:
    return cls(**config | {"cell": serialization.deserialize(config["cell"], custom_objects)})


class StandardRNN(RNN):
  """An `RNN` that takes its cell's arguments, and has them as attributes."""

  _RANK = 3

  def __init__(self, cell_class: type, scope: dict[str, Any]) -> None:
    """`scope` is the `locals()` of the subclass's constructor."""
    arguments = generic_utils.arguments_of(scope)
    names = [name for name in inspect.signature(cell_class).parameters if name in arguments]
    super().__init__(cell_class(**{name: arguments.pop(name) for name in names}), **arguments)
    self._configure(activity_regularizer=self.activity_regularizer)

  def __getattr__(self, name: str) -> Any:
    cell = vars(self).get("cell")
    if cell is None or name not in cell._config_keys:
      raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
    return getattr(cell, name)

  def _step_shape(self, input_shape: Any) -> Any:
    shape = self._sequence_shape(input_shape)
    if shape.rank != self._RANK:
      raise ValueError(
        f"Input 0 of layer {self.name} is incompatible with the layer: expected ndim={self._RANK}, "
        f"found ndim={shape.rank}. Full shape received: {shape}"
      )
    return super()._step_shape(shape)

  def get_config(self) -> dict[str, Any]:
    of_cell = self.cell.get_config()
    return self._own_config() | {key: of_cell[key] for key in self.cell._config_keys}

  @classmethod
  def from_config(cls, config: dict[str, Any]) -> Any:  # type: ignore[override]
    return cls(**config)
