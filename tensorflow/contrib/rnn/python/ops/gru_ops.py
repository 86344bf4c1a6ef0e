"""The block GRU cells. Their ops are `GRUCell`'s."""

from typing import Any

from tensorflow.python.ops import init_ops, rnn_cell_base, rnn_cell_impl


class GRUBlockCellV2(rnn_cell_impl.GRUCell):
  """A `GRUCell`. `cell_size` is another name for `num_units`."""

  def __init__(
    self,
    num_units: int | None = None,
    cell_size: int | None = None,
    reuse: Any = None,
    name: str = "gru_cell",
  ) -> None:
    if (num_units is None) == (cell_size is None):
      raise ValueError("Exactly one of num_units or cell_size must be provided.")
    super().__init__(num_units or cell_size or 0, reuse=reuse, name=name)


class GRUBlockCell(GRUBlockCellV2):
  """A `GRUCell` whose variables have other names."""

  def build(self, inputs_shape: Any) -> None:
    units = self._num_units
    rows = rnn_cell_base.input_depth(inputs_shape) + units
    self._gate_kernel = self.add_weight("w_ru", [rows, 2 * units])
    self._gate_bias = self.add_weight("b_ru", [2 * units], initializer=init_ops.Ones())
    self._candidate_kernel = self.add_weight("w_c", [rows, units])
    self._candidate_bias = self.add_weight("b_c", [units], initializer=init_ops.Zeros())
    self.built = True
