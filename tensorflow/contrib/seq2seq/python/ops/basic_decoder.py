"""The decoder that follows one path."""

from typing import Any, NamedTuple

from tensorflow.contrib.seq2seq.python.ops import decoder
from tensorflow.contrib.seq2seq.python.ops import helper as helper_module
from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.engine import base_layer
from tensorflow.python.ops import rnn_cell_base
from tensorflow.python.util import nest


class BasicDecoderOutput(NamedTuple):
  """What the cell and the output layer gave, and what the helper chose from it."""

  rnn_output: Any
  sample_id: Any


class BasicDecoder(decoder.Decoder):
  """Runs `cell`, and then any `output_layer`, on the inputs that `helper` chooses."""

  def __init__(self, cell: Any, helper: Any, initial_state: Any, output_layer: Any = None) -> None:
    rnn_cell_base.assert_like_rnncell("cell", cell)
    if not isinstance(helper, helper_module.Helper):
      raise TypeError(f"helper must be a Helper, received: {type(helper)}")
    if output_layer is not None and not isinstance(output_layer, base_layer.Layer):
      raise TypeError(f"output_layer must be a Layer, received: {type(output_layer)}")
    self._cell, self._helper = cell, helper
    self._initial_state, self._output_layer = initial_state, output_layer

  @property
  def batch_size(self) -> Any:
    return self._helper.batch_size

  def _rnn_output_size(self) -> Any:
    sizes = self._cell.output_size
    if self._output_layer is None:
      return sizes
    shapes = nest.map_structure(lambda size: rnn_cell_base.static_shape(None, size), sizes)
    return nest.map_structure(lambda s: s[1:], self._output_layer.compute_output_shape(shapes))

  @property
  def output_size(self) -> Any:
    return BasicDecoderOutput(self._rnn_output_size(), self._helper.sample_ids_shape)

  @property
  def output_dtype(self) -> Any:
    dtype = nest.flatten(self._initial_state)[0].dtype
    types = nest.map_structure(lambda _: dtype, self._rnn_output_size())
    return BasicDecoderOutput(types, self._helper.sample_ids_dtype)

  def initialize(self, name: str | None = None) -> Any:
    return (*self._helper.initialize(), self._initial_state)

  def step(self, time: Tensor, inputs: Any, state: Any, name: str | None = None) -> Any:
    with ops.name_scope(name, "BasicDecoderStep"):
      outputs, state = self._cell(inputs, state)
      if self._output_layer is not None:
        outputs = self._output_layer(outputs)
      ids = self._helper.sample(time=time, outputs=outputs, state=state)
      finished, inputs, state = self._helper.next_inputs(
        time=time, outputs=outputs, state=state, sample_ids=ids
      )
    return BasicDecoderOutput(outputs, ids), state, inputs, finished
