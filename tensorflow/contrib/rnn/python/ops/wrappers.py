"""Wrappers that add attention or a highway to a cell."""

from typing import Any

from tensorflow.contrib.rnn.python.ops.core_rnn_cell import _linear
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  init_ops,
  math_ops,
  nn_ops,
  rnn_cell_base,
  variable_scope,
)
from tensorflow.python.ops.rnn_cell_wrappers import CellWrapper
from tensorflow.python.util import nest


class AttentionCellWrapper(rnn_cell_base.RNNCell):
  """Lets a cell attend to the wrapper's last `attn_length` outputs (Cheng et al., 2016).

  The state is the cell's, the last attention, and those outputs.

  Args:
    attn_size: The outputs' width; by default that of the cell's.
    attn_vec_size: The width in which they are scored; by default `attn_size`.
    input_size: The width of what the cell is fed; by default that of the inputs.
  """

  def __init__(
    self,
    cell: Any,
    attn_length: int,
    attn_size: int | None = None,
    attn_vec_size: int | None = None,
    input_size: int | None = None,
    state_is_tuple: bool = True,
    reuse: Any = None,
  ) -> None:
    super().__init__(_reuse=reuse)
    rnn_cell_base.assert_like_rnncell("cell", cell)
    if nest.is_nested(cell.state_size) and not state_is_tuple:
      raise ValueError(
        "Cell returns tuple of states, but the flag state_is_tuple is not set. State size "
        f"is: {cell.state_size}"
      )
    if attn_length <= 0:
      raise ValueError(f"attn_length should be greater than zero, got {attn_length}")
    self._cell, self._attn_length, self._input_size = cell, attn_length, input_size
    self._attn_size = attn_size or cell.output_size
    self._attn_vec_size = attn_vec_size or self._attn_size
    self._state_is_tuple = state_is_tuple
    self._sizes = cell.state_size, self._attn_size, self._attn_size * attn_length

  @property
  def state_size(self) -> Any:
    return self._sizes if self._state_is_tuple else sum(self._sizes)

  @property
  def output_size(self) -> Any:
    return self._attn_size

  def call(self, inputs: Tensor, state: Any) -> tuple[Tensor, Any]:
    size, width = self._attn_size, self._attn_vec_size
    state, read, window = state if self._state_is_tuple else array_ops.split(state, self._sizes, 1)
    inputs = _linear(
      [inputs, read], self._input_size or rnn_cell_base.input_depth(inputs.shape), True
    )
    output, state = self._cell(inputs, state)
    with variable_scope.variable_scope("attention"):
      kernel = variable_scope.get_variable("attn_w", [1, 1, size, width], inputs.dtype)
      v = variable_scope.get_variable("attn_v", [width], inputs.dtype)
      query = array_ops.expand_dims(_linear(state, width, True), 1)
    memory = array_ops.reshape(window, [-1, self._attn_length, size])
    keys = math_ops.tensordot(memory, array_ops.reshape(kernel, [size, width]), 1)
    weights = nn_ops.softmax(math_ops.reduce_sum(v * math_ops.tanh(keys + query), 2))
    read = math_ops.reduce_sum(array_ops.expand_dims(weights, 2) * memory, 1)
    with variable_scope.variable_scope("attn_output_projection"):
      output = _linear([output, read], size, True)
    state = state, read, array_ops.concat([window[:, size:], output], 1)
    return output, state if self._state_is_tuple else array_ops.concat(state, 1)


class HighwayWrapper(CellWrapper):
  """Mixes a cell's inputs into its outputs by a trained gate (Srivastava et al., 2015).

  Unless `couple_carry_transform_gates`, the outputs have a gate of their own.
  """

  def __init__(
    self, cell: Any, couple_carry_transform_gates: bool = True, carry_bias_init: float = 1.0
  ) -> None:
    super().__init__(cell)
    self._coupled, self._carry_bias_init = couple_carry_transform_gates, carry_bias_init

  def _mix(self, x: Tensor, y: Tensor) -> Tensor:
    x.shape.assert_is_compatible_with(y.shape)
    width = rnn_cell_base.input_depth(x.shape)

    def gate(name: str, start: float) -> Tensor:
      kernel = variable_scope.get_variable(f"{name}_w", [width, width], x.dtype)
      bias = variable_scope.get_variable(f"{name}_b", [width], x.dtype, init_ops.Constant(start))
      return math_ops.sigmoid(nn_ops.xw_plus_b(x, kernel, bias))

    carry = gate("carry", self._carry_bias_init)
    return x * carry + y * (
      1 - carry if self._coupled else gate("transform", -self._carry_bias_init)
    )

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    outputs, state = self._run_cell(inputs, state, scope)
    return nest.map_structure(self._mix, inputs, outputs), state


class CompiledWrapper(CellWrapper):
  """Runs a cell as it is. Asking for compilation is needless, since all graphs get it."""

  def __init__(self, cell: Any, compile_stateful: bool = False) -> None:
    super().__init__(cell)

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    return self._run_cell(inputs, state, scope)
