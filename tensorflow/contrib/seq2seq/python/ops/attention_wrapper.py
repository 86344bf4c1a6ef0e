"""The cell that attends to a memory. The mechanisms can be imported from here too."""

from typing import Any, NamedTuple

from tensorflow.contrib.seq2seq.python.ops.attention_mechanisms import (  # noqa: F401
  AttentionMechanism,
  BahdanauAttention,
  BahdanauMonotonicAttention,
  LuongAttention,
  LuongMonotonicAttention,
  _bahdanau_score,
  _BaseAttentionMechanism,
  _BaseMonotonicAttentionMechanism,
  _luong_score,
  _monotonic_probability_fn,
  hardmax,
  monotonic_attention,
  safe_cumprod,
)
from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.layers import core
from tensorflow.python.ops import array_ops, check_ops, math_ops, rnn_cell_base, tensor_array_ops
from tensorflow.python.util import nest


class AttentionWrapperState(NamedTuple):
  """The state of an `AttentionWrapper`. With several mechanisms, the last three are tuples."""

  cell_state: Any
  attention: Any
  time: Any
  alignments: Any
  alignment_history: Any
  attention_state: Any

  def clone(self, **kwargs: Any) -> "AttentionWrapperState":
    """Returns a copy with some fields replaced. New tensors must fit the old static shapes."""

    def fit(old: Any, new: Any) -> Any:
      if old is new or not isinstance(old, Tensor) or not isinstance(new, Tensor):
        return new
      return array_ops.ensure_shape(new, old.shape)

    return nest.map_structure(fit, self, self._replace(**kwargs))


def _compute_attention(
  attention_mechanism: Any, cell_output: Tensor, attention_state: Any, attention_layer: Any
) -> tuple[Tensor, Tensor, Any]:
  """Returns the attention, the alignments and the mechanism's next state."""
  alignments, state = attention_mechanism(cell_output, state=attention_state)
  context = math_ops.matmul(array_ops.expand_dims(alignments, 1), attention_mechanism.values)
  attention = array_ops.squeeze(context, [1])
  if attention_layer is not None:
    attention = attention_layer(array_ops.concat([cell_output, attention], 1))
  return attention, alignments, state


def _as_list(value: Any) -> list[Any]:
  return list(value) if isinstance(value, list | tuple) else [value]


class AttentionWrapper(rnn_cell_base.RNNCell):
  """Runs `cell` on the inputs and the last attention, and attends with its output as the query.

  Args:
    attention_mechanism: One, or a list, whose attentions are joined.
    attention_layer_size: If given, the attention is a projection to this width of the cell's output
      and the context; otherwise it is the context. A list has one per mechanism.
    alignment_history: Whether the state keeps all alignments, in a TensorArray.
    cell_input_fn: Combines the inputs and the last attention; by default they are joined.
    output_attention: Whether the output is the attention, rather than the cell's output.
    initial_cell_state: What `zero_state` gives the cell.
    attention_layer: Layers to use in place of `attention_layer_size`.
    attention_fn: Replaces `_compute_attention`.
  """

  def __init__(
    self,
    cell: Any,
    attention_mechanism: Any,
    attention_layer_size: Any = None,
    alignment_history: bool = False,
    cell_input_fn: Any = None,
    output_attention: bool = True,
    initial_cell_state: Any = None,
    name: str | None = None,
    attention_layer: Any = None,
    attention_fn: Any = None,
  ) -> None:
    super().__init__(name=name)
    rnn_cell_base.assert_like_rnncell("cell", cell)
    self._cell = cell
    self._is_multi = isinstance(attention_mechanism, list | tuple)
    self._attention_mechanisms = mechanisms = _as_list(attention_mechanism)
    for mechanism in mechanisms:
      if not isinstance(mechanism, AttentionMechanism):
        raise TypeError(
          f"attention_mechanism must hold AttentionMechanisms, saw type: {type(mechanism).__name__}"
        )
    self._cell_input_fn = cell_input_fn or (lambda *parts: array_ops.concat(parts, -1))
    if not callable(self._cell_input_fn):
      raise TypeError(f"cell_input_fn must be callable, saw type: {type(cell_input_fn).__name__}")
    if attention_layer_size is not None:
      if attention_layer is not None:
        raise ValueError("Only one of attention_layer_size and attention_layer should be set")
      attention_layer = [
        core.Dense(size, name="attention_layer", use_bias=False)
        for size in _as_list(attention_layer_size)
      ]
    self._attention_layers = None if attention_layer is None else _as_list(attention_layer)
    widths = [mechanism.values.shape[-1].value for mechanism in mechanisms]
    if self._attention_layers is not None:
      if len(self._attention_layers) != len(mechanisms):
        raise ValueError(
          "If provided, attention_layer_size or attention_layer must contain exactly one per "
          f"attention_mechanism, saw: {len(self._attention_layers)} vs {len(mechanisms)}"
        )
      shapes = [tensor_shape.TensorShape([None, cell.output_size + width]) for width in widths]
      widths = [
        layer.compute_output_shape(shape)[-1].value
        for layer, shape in zip(self._attention_layers, shapes)
      ]
    self._attention_layer_size = sum(widths)
    self._attention_fn = attention_fn or _compute_attention
    self._output_attention, self._alignment_history = output_attention, alignment_history
    self._initial_cell_state = initial_cell_state

  def _item_or_tuple(self, items: Any) -> Any:
    items = tuple(items)
    return items if self._is_multi else items[0]

  def _batch_size_checks(self, batch_size: Any, error_message: str = "") -> list[Any]:
    message = error_message or (
      f"{self.name}: Non-matching batch sizes between the memory (encoder output) and the decoder. "
      "With a BeamSearchDecoder, the memory must go through tf.contrib.seq2seq.tile_batch."
    )
    return [
      check_ops.assert_equal(batch_size, mechanism.batch_size, message=message)
      for mechanism in self._attention_mechanisms
      if not (isinstance(batch_size, int) and batch_size == mechanism.batch_size)
    ]

  @property
  def output_size(self) -> Any:
    return self._attention_layer_size if self._output_attention else self._cell.output_size

  @property
  def state_size(self) -> AttentionWrapperState:
    sizes = [mechanism.alignments_size for mechanism in self._attention_mechanisms]
    return AttentionWrapperState(
      cell_state=self._cell.state_size,
      attention=self._attention_layer_size,
      time=tensor_shape.TensorShape([]),
      alignments=self._item_or_tuple(sizes),
      alignment_history=self._item_or_tuple(s if self._alignment_history else () for s in sizes),
      attention_state=self._item_or_tuple(m.state_size for m in self._attention_mechanisms),
    )

  def zero_state(self, batch_size: Any, dtype: Any) -> AttentionWrapperState:
    def history(alignments: Tensor) -> Any:
      if not self._alignment_history:
        return ()
      return tensor_array_ops.TensorArray(
        dtype, 0, dynamic_size=True, element_shape=alignments.shape
      )

    with ops.name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
      cell_state, mechanisms = self._initial_cell_state, self._attention_mechanisms
      if cell_state is None:
        cell_state = self._cell.zero_state(batch_size, dtype)
      # Every step depends on the attention, even if the caller replaces the cell's state.
      with ops.control_dependencies(self._batch_size_checks(batch_size)):
        attention = rnn_cell_base._zero_state_tensors(self._attention_layer_size, batch_size, dtype)
      alignments = [mechanism.initial_alignments(batch_size, dtype) for mechanism in mechanisms]
      return AttentionWrapperState(
        cell_state=cell_state,
        attention=attention,
        time=array_ops.zeros([], dtypes.int32),
        alignments=self._item_or_tuple(alignments),
        alignment_history=self._item_or_tuple(map(history, alignments)),
        attention_state=self._item_or_tuple(m.initial_state(batch_size, dtype) for m in mechanisms),
      )

  def call(self, inputs: Any, state: AttentionWrapperState) -> tuple[Tensor, AttentionWrapperState]:
    if not isinstance(state, AttentionWrapperState):
      raise TypeError(
        f"Expected state to be instance of AttentionWrapperState. Received type {type(state)} "
        "instead."
      )
    output, cell_state = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
    states, histories = (
      x if self._is_multi else [x] for x in (state.attention_state, state.alignment_history)
    )
    layers = self._attention_layers or [None] * len(states)
    attentions, alignments, states = zip(
      *(
        self._attention_fn(mechanism, output, before, layer)
        for mechanism, before, layer in zip(self._attention_mechanisms, states, layers)
      )
    )
    if self._alignment_history:
      histories = [history.write(state.time, new) for history, new in zip(histories, alignments)]
    attention = array_ops.concat(attentions, 1)
    per_mechanism = map(self._item_or_tuple, (alignments, histories, states))
    state = AttentionWrapperState(cell_state, attention, state.time + 1, *per_mechanism)
    return attention if self._output_attention else output, state
