"""Grid RNNs (Kalchbrenner et al., 2016)."""

import functools
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  init_ops,
  math_ops,
  nn_ops,
  rnn_cell_impl,
  variable_scope,
)
from tensorflow.python.ops.rnn_cell_impl import BasicLSTMCell, BasicRNNCell, GRUCell, LSTMCell
from tensorflow.python.ops.variable_scope import get_variable
from tensorflow.python.util import nest


class GridRNNCell(rnn_cell_impl.RNNCell):
  """A cell for each dimension of a grid, which sees the outputs of all of them.

  Each `*_dims` is a dimension's index or a list of them.

  Args:
    input_dims: Those whose state is a projection of their share of the inputs.
    output_dims: Those whose outputs are returned.
    priority_dims: Those that run last, and see the others' new outputs.
    non_recurrent_dims: Those that are a dense layer with `non_recurrent_fn`, by default ReLU.
    tied: Whether all dimensions have the same weights.
    cell_fn: Makes a cell, given `num_units`; by default an `LSTMCell`.
  """

  def __init__(
    self,
    num_units: int,
    num_dims: int = 1,
    input_dims: Any = None,
    output_dims: Any = None,
    priority_dims: Any = None,
    non_recurrent_dims: Any = None,
    tied: bool = False,
    cell_fn: Any = None,
    non_recurrent_fn: Any = None,
    state_is_tuple: bool = True,
    output_is_tuple: bool = True,
  ) -> None:
    super().__init__()
    if num_dims < 1:
      raise ValueError(f"dims must be >= 1: {num_dims}")

    def chosen(dims: Any) -> list[int]:
      listed = [] if dims is None else sorted(set(nest.flatten(dims)))
      if any(not 0 <= dim < num_dims for dim in listed):
        raise ValueError(f"Invalid dims: {dims}. Must be in [0, {num_dims})")
      return listed

    self._inputs, self._outputs, self._last = map(chosen, (input_dims, output_dims, priority_dims))
    self._recurrents = [dim for dim in range(num_dims) if dim not in chosen(non_recurrent_dims)]
    self._num_units, self._tied, self._activation = num_units, tied, non_recurrent_fn or nn_ops.relu
    self._state_is_tuple, self._output_is_tuple = state_is_tuple, output_is_tuple
    make = cell_fn or (lambda units: LSTMCell(units, state_is_tuple=state_is_tuple))
    self._cells = (
      [make(num_units)] * num_dims if tied else [make(num_units) for _ in range(num_dims)]
    )
    rnn_cell_impl.assert_like_rnncell("cell_fn's result", self._cells[0])
    self._has_memory = sum(nest.flatten(self._cells[0].state_size)) > num_units

  @property
  def state_size(self) -> Any:
    sizes = tuple(self._cells[dim].state_size for dim in self._recurrents)
    return sizes if self._state_is_tuple else sum(sizes)

  @property
  def output_size(self) -> Any:
    sizes = tuple(self._cells[dim].output_size for dim in self._outputs)
    return sizes if self._output_is_tuple else sum(sizes)

  def _starts(self, inputs: Any, state: Any) -> dict[int, list[Tensor]]:
    """Returns each dimension's memory, if cells have one, and its output."""
    count, flat = 1 + self._has_memory, nest.flatten(state)
    if not self._state_is_tuple:
      flat = array_ops.split(state, count * len(self._recurrents), 1)
    starts = {dim: flat[i * count : (i + 1) * count] for i, dim in enumerate(self._recurrents)}
    if inputs is None or not self._inputs:
      return starts
    shares = inputs if nest.is_nested(inputs) else array_ops.split(inputs, len(self._inputs), 1)
    for dim, x in zip(self._inputs, shares, strict=True):
      shape = [x.shape[1], self._num_units]
      kernels = [get_variable(f"project_{part}_{dim}", shape, x.dtype) for part in "mc"[:count]]
      starts[dim] = [math_ops.matmul(x, kernel) for kernel in reversed(kernels)]
    return starts

  def _advance(self, dim: int, outputs: list[Tensor], start: Any) -> tuple[Tensor, Any]:
    """The last dimension's output stands in for the cell's own; the others' are its inputs."""
    suffix, last = "" if self._tied else f"/cell_{dim}", outputs[-1]
    if dim not in self._recurrents:
      x, units = array_ops.concat(outputs, 1), self._num_units
      with variable_scope.variable_scope(f"non_recurrent{suffix}/fully_connected"):
        kernel = get_variable("weights", [x.shape[1], units], x.dtype)
        bias = get_variable("biases", [units], x.dtype, init_ops.Zeros())
      return self._activation(nn_ops.xw_plus_b(x, kernel, bias)), None
    cell, state = self._cells[dim], [*start[:-1], last]
    sizes = cell.state_size
    with variable_scope.variable_scope(f"recurrent{suffix}"):
      return cell(
        array_ops.concat(outputs[:-1], 1) if outputs[:-1] else last[:, :0],
        nest.pack_sequence_as(sizes, state)
        if nest.is_nested(sizes)
        else array_ops.concat(state, 1),
      )

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    dims = range(len(self._cells))
    states: dict[int, Any] = {}
    with variable_scope.variable_scope(scope or type(self).__name__) as opened:
      starts = self._starts(inputs, state)
      outputs = [starts[dim][-1] for dim in dims]
      for group in [dim for dim in dims if dim not in self._last], self._last:
        seen = list(outputs)
        for dim in group:
          shares = self._tied and any(
            (other in self._recurrents) == (dim in self._recurrents) for other in states
          )
          with variable_scope.variable_scope(opened, reuse=shares or None):
            outputs[dim], states[dim] = self._advance(dim, seen, starts[dim])
    output = tuple(outputs[dim] for dim in self._outputs)
    state = tuple(states[dim] for dim in self._recurrents)
    return (
      output if self._output_is_tuple else array_ops.concat(output, 1),
      state if self._state_is_tuple else array_ops.concat(state, 1),
    )


class _DepthGrid(GridRNNCell):
  """Dimension 0 is depth: it takes the inputs, runs last, and gives the outputs."""

  def __init__(
    self,
    num_dims: int,
    cell_fn: Any,
    num_units: int,
    tuples: tuple[bool, bool],
    tied: bool = False,
    non_recurrent_fn: Any = None,
  ) -> None:
    plain = None if non_recurrent_fn is None else 0
    super().__init__(num_units, num_dims, 0, 0, 0, plain, tied, cell_fn, non_recurrent_fn, *tuples)


class Grid1BasicRNNCell(_DepthGrid):
  """`BasicRNNCell`s along depth."""

  def __init__(
    self, num_units: int, state_is_tuple: bool = True, output_is_tuple: bool = True
  ) -> None:
    super().__init__(1, BasicRNNCell, num_units, (state_is_tuple, output_is_tuple))


class Grid2BasicRNNCell(_DepthGrid):
  """`BasicRNNCell`s along depth and time."""

  def __init__(
    self,
    num_units: int,
    tied: bool = False,
    non_recurrent_fn: Any = None,
    state_is_tuple: bool = True,
    output_is_tuple: bool = True,
  ) -> None:
    super().__init__(
      2, BasicRNNCell, num_units, (state_is_tuple, output_is_tuple), tied, non_recurrent_fn
    )


class Grid2GRUCell(_DepthGrid):
  """`GRUCell`s along depth and time."""

  def __init__(
    self,
    num_units: int,
    tied: bool = False,
    non_recurrent_fn: Any = None,
    state_is_tuple: bool = True,
    output_is_tuple: bool = True,
  ) -> None:
    super().__init__(
      2, GRUCell, num_units, (state_is_tuple, output_is_tuple), tied, non_recurrent_fn
    )


class Grid1BasicLSTMCell(_DepthGrid):
  """`BasicLSTMCell`s along depth."""

  def __init__(
    self,
    num_units: int,
    forget_bias: float = 1,
    state_is_tuple: bool = True,
    output_is_tuple: bool = True,
  ) -> None:
    make = functools.partial(BasicLSTMCell, forget_bias=forget_bias, state_is_tuple=state_is_tuple)
    super().__init__(1, make, num_units, (state_is_tuple, output_is_tuple))


class Grid2BasicLSTMCell(_DepthGrid):
  """`BasicLSTMCell`s along depth and time."""

  def __init__(
    self,
    num_units: int,
    tied: bool = False,
    non_recurrent_fn: Any = None,
    forget_bias: float = 1,
    state_is_tuple: bool = True,
    output_is_tuple: bool = True,
  ) -> None:
    make = functools.partial(BasicLSTMCell, forget_bias=forget_bias, state_is_tuple=state_is_tuple)
    super().__init__(2, make, num_units, (state_is_tuple, output_is_tuple), tied, non_recurrent_fn)


class Grid1LSTMCell(_DepthGrid):
  """`LSTMCell`s along depth."""

  def __init__(
    self,
    num_units: int,
    use_peepholes: bool = False,
    forget_bias: float = 1.0,
    state_is_tuple: bool = True,
    output_is_tuple: bool = True,
  ) -> None:
    make = functools.partial(
      LSTMCell, use_peepholes=use_peepholes, forget_bias=forget_bias, state_is_tuple=state_is_tuple
    )
    super().__init__(1, make, num_units, (state_is_tuple, output_is_tuple))


class Grid2LSTMCell(_DepthGrid):
  """`LSTMCell`s along depth and time."""

  def __init__(
    self,
    num_units: int,
    tied: bool = False,
    non_recurrent_fn: Any = None,
    use_peepholes: bool = False,
    forget_bias: float = 1.0,
    state_is_tuple: bool = True,
    output_is_tuple: bool = True,
  ) -> None:
    make = functools.partial(
      LSTMCell, use_peepholes=use_peepholes, forget_bias=forget_bias, state_is_tuple=state_is_tuple
    )
    super().__init__(2, make, num_units, (state_is_tuple, output_is_tuple), tied, non_recurrent_fn)


class Grid3LSTMCell(_DepthGrid):
  """`LSTMCell`s along depth and two more dimensions."""

  def __init__(
    self,
    num_units: int,
    tied: bool = False,
    non_recurrent_fn: Any = None,
    use_peepholes: bool = False,
    forget_bias: float = 1.0,
    state_is_tuple: bool = True,
    output_is_tuple: bool = True,
  ) -> None:
    make = functools.partial(
      LSTMCell, use_peepholes=use_peepholes, forget_bias=forget_bias, state_is_tuple=state_is_tuple
    )
    super().__init__(3, make, num_units, (state_is_tuple, output_is_tuple), tied, non_recurrent_fn)
