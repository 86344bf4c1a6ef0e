"""Cells that are made of other cells."""

import hashlib
import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import ops, tensor_shape, tensor_util
from tensorflow.python.ops import (
  array_ops,
  math_ops,
  nn_ops,
  random_ops,
  tensor_array_ops,
  variable_scope,
)
from tensorflow.python.ops.rnn_cell_base import LSTMStateTuple, RNNCell, assert_like_rnncell
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


class CellWrapper(RNNCell):
  """A cell that has the sizes and the state of another, `cell`."""

  def __init__(self, cell: Any, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    assert_like_rnncell("cell", cell)
    self.cell = cell

  @property
  def _cell(self) -> Any:
    return self.cell

  @_cell.setter
  def _cell(self, cell: Any) -> None:
    self.cell = cell

  @property
  def state_size(self) -> Any:
    return self.cell.state_size

  @property
  def output_size(self) -> Any:
    return self.cell.output_size

  def zero_state(self, batch_size: Any, dtype: Any) -> Any:
    with ops.name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
      return self.cell.zero_state(batch_size, dtype)

  def _run_cell(self, inputs: Any, state: Any, scope: Any) -> Any:
    """Calls the cell with no scope of the wrapper's, so that its variables keep their names."""
    return self.cell(inputs, state) if scope is None else self.cell(inputs, state, scope=scope)


def _droppable_state(state: Any) -> Any:
  if isinstance(state, LSTMStateTuple):
    return LSTMStateTuple(c=False, h=True)
  return not isinstance(state, tensor_array_ops.TensorArray)


def _chosen_leaves(visitor: Callable[[Any], Any], value: Any) -> list[bool]:
  """For each leaf, whether `visitor` accepts it and all the structures that it is in."""
  verdict = visitor(value)
  if not nest.is_nested(value):
    return [bool(verdict)]
  children = [child for _, child in nest._items(value)]
  verdicts = nest.flatten(verdict) if nest.is_nested(verdict) else [verdict] * len(children)
  chosen = []
  for accepted, child in zip(verdicts, children, strict=True):
    chosen += _chosen_leaves(visitor, child) if accepted else [False] * len(nest.flatten(child))
  return chosen


def _keep_probability(name: str, value: Any) -> Any:
  """Returns a float if the value is known now, and otherwise a tensor."""
  known = tensor_util.constant_value(ops.convert_to_tensor(value))
  if known is None:
    return ops.convert_to_tensor(value)
  if not 0 <= known <= 1:
    raise ValueError(f"Parameter {name} must be between 0 and 1: {known}")
  return float(known)


@tf_export("nn.rnn_cell.DropoutWrapper")
class DropoutWrapper(CellWrapper):
  """Applies dropout to a cell's inputs, outputs and new state.

  Args:
    variational_recurrent: Whether one mask serves all steps and rows of a run (Gal and Ghahramani,
      2016). This needs `dtype`, and for dropout on the inputs `input_size`.
    dropout_state_filter_visitor: Given the state, and then its parts, says whether each gets
      dropout: by a bool, or by one per child. By default all do but an LSTM's `c` and TensorArrays.
  """

  def __init__(
    self,
    cell: Any,
    input_keep_prob: Any = 1.0,
    output_keep_prob: Any = 1.0,
    state_keep_prob: Any = 1.0,
    variational_recurrent: bool = False,
    input_size: Any = None,
    dtype: Any = None,
    seed: int | None = None,
    dropout_state_filter_visitor: Callable[[Any], Any] | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(cell, **kwargs)
    self._dropout_state_filter = dropout_state_filter_visitor or _droppable_state
    if not callable(self._dropout_state_filter):
      raise TypeError("dropout_state_filter_visitor must be callable")
    self._input_keep_prob = _keep_probability("input_keep_prob", input_keep_prob)
    self._output_keep_prob = _keep_probability("output_keep_prob", output_keep_prob)
    self._state_keep_prob = _keep_probability("state_keep_prob", state_keep_prob)
    self._seed = seed
    self._variational_recurrent = variational_recurrent
    if not variational_recurrent:
      return
    if dtype is None:
      raise ValueError("When variational_recurrent=True, dtype must be provided")
    if input_size is None and self._drops("input"):
      raise ValueError(
        "When variational_recurrent=True and input_keep_prob < 1.0 or is unknown, input_size "
        "must be provided"
      )
    for role, sizes in (
      ("input", input_size),
      ("state", cell.state_size),
      ("output", cell.output_size),
    ):
      if self._drops(role):
        shapes = [[1, *tensor_shape.as_shape(size).as_list()] for size in nest.flatten(sizes)]
        noise = [
          random_ops.random_uniform(shape, dtype=dtype, seed=self._seed_for(role, index))
          for index, shape in enumerate(shapes)
        ]
        setattr(self, f"_{role}_noise", noise)

  @property
  def wrapped_cell(self) -> Any:
    return self.cell

  def _drops(self, role: str) -> bool:
    keep = getattr(self, f"_{role}_keep_prob")
    return not isinstance(keep, float) or keep < 1

  def _seed_for(self, role: str, index: int) -> int | None:
    if self._seed is None:
      return None
    digest = hashlib.md5(f"{self._seed}{role}_{index}".encode(), usedforsecurity=False).digest()
    return int.from_bytes(digest[:4], "big") % 2**31

  def _drop(self, role: str, values: Any) -> Any:
    if not self._drops(role):
      return values
    keep, flat = getattr(self, f"_{role}_keep_prob"), nest.flatten(values)
    chosen = _chosen_leaves(
      self._dropout_state_filter if role == "state" else lambda _: True, values
    )
    for index in itertools.compress(range(len(flat)), chosen):
      if self._variational_recurrent:
        noise = getattr(self, f"_{role}_noise")[index]
        flat[index] = flat[index] / keep * math_ops.floor(keep + noise)
      else:
        flat[index] = nn_ops.dropout(flat[index], keep, seed=self._seed_for(role, index))
    return nest.pack_sequence_as(values, flat)

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    output, state = self._run_cell(self._drop("input", inputs), state, scope)
    return self._drop("output", output), self._drop("state", state)


def _add_alike(inputs: Any, outputs: Any) -> Any:
  nest.map_structure(lambda x, y: x.shape.assert_is_compatible_with(y.shape), inputs, outputs)
  return nest.map_structure(operator.add, inputs, outputs)


@tf_export("nn.rnn_cell.ResidualWrapper")
class ResidualWrapper(CellWrapper):
  """Adds a cell's inputs to its outputs, or combines them by `residual_fn(inputs, outputs)`."""

  def __init__(self, cell: Any, residual_fn: Any = None, **kwargs: Any) -> None:
    super().__init__(cell, **kwargs)
    self._residual_fn = residual_fn or _add_alike

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    outputs, state = self._run_cell(inputs, state, scope)
    return self._residual_fn(inputs, outputs), state


@tf_export("nn.rnn_cell.DeviceWrapper")
class DeviceWrapper(CellWrapper):
  """Runs a cell on `device`."""

  def __init__(self, cell: Any, device: Any, **kwargs: Any) -> None:
    super().__init__(cell, **kwargs)
    self._device = device

  def zero_state(self, batch_size: Any, dtype: Any) -> Any:
    with ops.device(self._device):
      return super().zero_state(batch_size, dtype)

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    with ops.device(self._device):
      return self._run_cell(inputs, state, scope)


@tf_export("nn.rnn_cell.MultiRNNCell")
class MultiRNNCell(RNNCell):
  """A stack of cells, each fed the output of the one before.

  Its state is a tuple of theirs, or if not `state_is_tuple` one matrix of them side by side.
  """

  def __init__(self, cells: Sequence[Any], state_is_tuple: bool = True) -> None:
    super().__init__()
    if not nest.is_nested(cells):
      raise TypeError(f"cells must be a list or tuple, but saw: {cells}.")
    if not cells:
      raise ValueError("Must specify at least one cell for MultiRNNCell.")
    self._cells = cells
    self._state_is_tuple = state_is_tuple
    for index, cell in enumerate(cells):
      if isinstance(cell, RNNCell):
        self._track_trackable(cell, f"cell-{index}")
    if not state_is_tuple and any(nest.is_nested(cell.state_size) for cell in cells):
      raise ValueError(
        "Some cells return tuples of states, but the flag state_is_tuple is not set. "
        f"State sizes are: {[cell.state_size for cell in cells]}"
      )

  @property
  def state_size(self) -> Any:
    sizes = tuple(cell.state_size for cell in self._cells)
    return sizes if self._state_is_tuple else sum(sizes)

  @property
  def output_size(self) -> Any:
    return self._cells[-1].output_size

  def zero_state(self, batch_size: Any, dtype: Any) -> Any:
    if not self._state_is_tuple:
      return super().zero_state(batch_size, dtype)
    with ops.name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
      return tuple(cell.zero_state(batch_size, dtype) for cell in self._cells)

  def call(self, inputs: Any, state: Any) -> tuple[Any, Any]:
    if not self._state_is_tuple:
      state = array_ops.split(state, [cell.state_size for cell in self._cells], axis=1)
    elif not nest.is_nested(state) or len(state) < len(self._cells):
      raise ValueError(
        f"Expected state to be a tuple of length {len(self._cells)}, but received: {state}"
      )
    states = []
    for index, cell in enumerate(self._cells):
      with variable_scope.variable_scope(f"cell_{index}"):
        inputs, new_state = cell(inputs, state[index])
      states.append(new_state)
    return inputs, tuple(states) if self._state_is_tuple else array_ops.concat(states, 1)
