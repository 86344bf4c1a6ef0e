"""The decoder that follows the best few paths."""

import math
from typing import Any, NamedTuple

from tensorflow.contrib.seq2seq.python.ops import (
  attention_wrapper,
  beam_search_ops,
  decoder,
  helper,
)
from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.engine import base_layer
from tensorflow.python.ops import (
  array_ops,
  control_flow_ops,
  math_ops,
  nn_ops,
  rnn_cell_base,
  rnn_steps,
)
from tensorflow.python.util import nest


class BeamSearchDecoderState(NamedTuple):
  """The beams so far. Each tensor is `[batch, beam, ...]`."""

  cell_state: Any
  log_probs: Any
  finished: Any
  lengths: Any
  accumulated_attention_probs: Any


class BeamSearchDecoderOutput(NamedTuple):
  """For each beam of a step: its score, its token, and the beam that it continues."""

  scores: Any
  predicted_ids: Any
  parent_ids: Any


class FinalBeamSearchDecoderOutput(NamedTuple):
  """The tokens of each whole beam, the best first; and the outputs of the steps."""

  predicted_ids: Any
  beam_search_decoder_output: Any


def _regroup(x: Tensor, axes: int, sizes: list[Any], known: list[int | None]) -> Tensor:
  """Reshapes the first `axes` axes to `sizes`, of which `known` is known now."""
  rest = x.shape[axes:]
  if rest.is_fully_defined():
    result = array_ops.reshape(x, sizes + rest.as_list())
  else:
    result = array_ops.reshape(x, array_ops.concat([sizes, array_ops.shape(x)[axes:]], 0))
  result.set_shape(known + rest)
  return result


def tile_batch(t: Any, multiplier: Any, name: str | None = None) -> Any:
  """Repeats each row of a structure's tensors `multiplier` times in place: a, a, b, b."""

  def repeat(x: Any) -> Tensor:
    x = ops.convert_to_tensor(x, name="t")
    if not x.shape.rank:
      raise ValueError(f"t must have statically known rank, of at least 1, but is {x}")
    tiled = array_ops.tile(array_ops.expand_dims(x, 1), [1, multiplier] + [1] * (x.shape.rank - 1))
    known = (tiled.shape[0] * tiled.shape[1]).value
    return _regroup(tiled, 2, [array_ops.shape(x)[0] * multiplier], [known])

  with ops.name_scope(name, "tile_batch", nest.flatten(t)):
    return nest.map_structure(repeat, t)


def _pick(values: Tensor, indices: Tensor) -> Tensor:
  """Returns `values[i, indices[i, j]]` for each `i` and `j`."""
  shape = array_ops.shape(values)
  starts = array_ops.expand_dims(math_ops.range(shape[0]) * shape[1], 1)
  return array_ops.gather(_regroup(values, 2, [shape[0] * shape[1]], [None]), starts + indices)


def gather_tree_from_array(t: Tensor, parent_ids: Tensor, sequence_length: Tensor) -> Tensor:
  """Reorders `t`, `[time, batch, beam, ...]` or `[time, batch * beam, ...]`, by final beam."""
  steps, batch, width = array_ops.unstack(array_ops.shape(parent_ids), 3)
  own = array_ops.zeros_like(parent_ids) + math_ops.range(width)
  longest = math_ops.cast(math_ops.reduce_max(sequence_length, 1), dtypes.int32)
  ancestors = beam_search_ops.gather_tree(own, parent_ids, longest, end_token=width)
  live = array_ops.transpose(array_ops.sequence_mask(sequence_length, steps), [2, 0, 1])
  indices = array_ops.reshape(array_ops.where(live, ancestors, own), [-1, width])
  picked = _pick(array_ops.reshape(t, [steps * batch, width, -1]), indices)
  result = array_ops.reshape(picked, array_ops.shape(t))
  result.set_shape(t.shape)
  return result


def _attention_of(state: Any) -> Tensor:
  """Returns the mean of all the alignments in a cell's state."""
  layers = state if type(state) is tuple else [state]
  wrappers = [s for s in layers if isinstance(s, attention_wrapper.AttentionWrapperState)]
  if not wrappers:
    raise ValueError("coverage_penalty_weight must be 0.0 if no cell is attentional.")
  heads = [nest.flatten(wrapper.alignments) for wrapper in wrappers]
  return math_ops.add_n([math_ops.add_n(each) / len(each) for each in heads]) / len(heads)


def _is_zero(weight: Any) -> bool:
  return bool(tensor_util.constant_value(ops.convert_to_tensor(weight)) == 0)


class BeamSearchDecoder(decoder.Decoder):
  """Keeps the `beam_width` best sequences for each row.

  The cell sees `batch * beam_width` rows, so `initial_state`, and the memory of any attention, must
  have gone through `tile_batch`.

  Args:
    embedding: A table, or a function of ids.
    length_penalty_weight: A score is the log-probability over `((5 + length) / 6) ** weight`.
    coverage_penalty_weight: Penalises finished beams that have not attended to all of the memory
      (Wu et al., 2016).
    reorder_tensor_arrays: Whether TensorArrays in the final state, such as an alignment history,
      become tensors in the order of the final beams, if their rows are beams.
  """

  def __init__(
    self,
    cell: Any,
    embedding: Any,
    start_tokens: Any,
    end_token: Any,
    initial_state: Any,
    beam_width: int,
    output_layer: Any = None,
    length_penalty_weight: Any = 0.0,
    coverage_penalty_weight: Any = 0.0,
    reorder_tensor_arrays: bool = True,
  ) -> None:
    rnn_cell_base.assert_like_rnncell("cell", cell)
    if output_layer is not None and not isinstance(output_layer, base_layer.Layer):
      raise TypeError(f"output_layer must be a Layer, received: {type(output_layer)}")
    self._cell, self._output_layer, self._beam_width = cell, output_layer, beam_width
    self._embedding_fn = helper.as_lookup(embedding)
    self._length_penalty_weight = length_penalty_weight
    self._coverage_penalty_weight = coverage_penalty_weight
    self._reorder_tensor_arrays = reorder_tensor_arrays
    start, self._end_token = helper.as_tokens(start_tokens, end_token)
    self._batch_size = array_ops.size(start)
    self._start_tokens = array_ops.tile(array_ops.expand_dims(start, 1), [1, beam_width])
    self._start_inputs = self._embedding_fn(self._start_tokens)
    self._initial_cell_state = self._split_beams(rnn_steps.as_loop_state(initial_state))

  @property
  def batch_size(self) -> Tensor:
    return self._batch_size

  @property
  def tracks_own_finished(self) -> bool:
    return True

  @property
  def output_size(self) -> BeamSearchDecoderOutput:
    return BeamSearchDecoderOutput(*[self._start_tokens.shape[1:]] * 3)

  @property
  def output_dtype(self) -> BeamSearchDecoderOutput:
    dtype = nest.flatten(self._initial_cell_state)[0].dtype
    return BeamSearchDecoderOutput(dtype, dtypes.int32, dtypes.int32)

  def _map_rows(self, function: Any, structure: Any) -> Any:
    def apply(x: Any) -> Any:
      if not rnn_steps.is_array(x) and x.shape.rank is None:
        raise ValueError(f"Expected tensor ({x}) to have known rank, but ndims == None.")
      return x if rnn_steps.is_array(x) or x.shape.rank == 0 else function(x)

    return nest.map_structure(apply, structure)

  def _split_beams(self, structure: Any) -> Any:
    sizes, known = [self._batch_size, self._beam_width], self._start_tokens.shape.as_list()
    return self._map_rows(lambda x: _regroup(x, 1, sizes, known), structure)

  def _merge_beams(self, structure: Any) -> Any:
    sizes, known = [self._batch_size * self._beam_width], [self._start_tokens.shape.num_elements()]
    return self._map_rows(lambda x: _regroup(x, 2, sizes, known), structure)

  def initialize(self, name: str | None = None) -> Any:
    # All beams start alike, so only the first counts.
    zeros, dtype = array_ops.zeros_like(self._start_tokens), self.output_dtype.scores
    finished = zeros + math_ops.range(self._beam_width) > 0
    even = array_ops.zeros_like(zeros, dtype)
    covered: Any = ()
    if not _is_zero(self._coverage_penalty_weight):
      covered = _attention_of(self._initial_cell_state)
    log_probs = array_ops.where(finished, even - math.inf, even)
    lengths = math_ops.cast(zeros, dtypes.int64)
    state = BeamSearchDecoderState(self._initial_cell_state, log_probs, finished, lengths, covered)
    return finished, self._start_inputs, state

  def _score_tokens(self, logits: Tensor, state: BeamSearchDecoderState) -> tuple[Tensor, Tensor]:
    """Returns the log-probability and the score of each beam followed by each token."""
    dtype, classes = logits.dtype, rnn_steps.size_of(logits, 2)
    finished = array_ops.expand_dims(state.finished, 2)
    not_end = math_ops.cast(math_ops.not_equal(math_ops.range(classes), self._end_token), dtype)
    # A finished beam can only repeat the end token, and that is free.
    steps = array_ops.where_v2(finished, not_end * dtype.min, nn_ops.log_softmax(logits))
    scores = log_probs = array_ops.expand_dims(state.log_probs, 2) + steps
    if not _is_zero(self._length_penalty_weight):
      lengths = array_ops.expand_dims(math_ops.cast(state.lengths, dtype), 2)
      lengths += not_end * math_ops.cast(~finished, dtype)
      scores /= ((5 + lengths) / 6) ** math_ops.cast(self._length_penalty_weight, dtype)
    if not _is_zero(self._coverage_penalty_weight):
      covered = state.accumulated_attention_probs
      covered += math_ops.cast(math_ops.equal(covered, 0), dtype)  # Padding is not to be covered.
      penalty = math_ops.reduce_sum(math_ops.log(math_ops.minimum(covered, 1)), 2, keepdims=True)
      scores += penalty * math_ops.cast(finished, dtype) * self._coverage_penalty_weight
    return log_probs, scores

  def step(self, time: Tensor, inputs: Any, state: Any, name: str | None = None) -> Any:
    with ops.name_scope(name, "BeamSearchDecoderStep"):
      logits, cell_state = self._split_beams(
        self._cell(*self._merge_beams((inputs, state.cell_state)))
      )
      if self._output_layer is not None:
        logits = self._output_layer(logits)
      state = state._replace(cell_state=cell_state)
      if not _is_zero(self._coverage_penalty_weight):
        live = array_ops.expand_dims(math_ops.cast(~state.finished, logits.dtype), 2)
        covered = state.accumulated_attention_probs + live * _attention_of(cell_state)
        state = state._replace(accumulated_attention_probs=covered)

      flat = [self._batch_size, -1]
      log_probs, scores = (array_ops.reshape(x, flat) for x in self._score_tokens(logits, state))
      scores, best = nn_ops.top_k(scores, self._beam_width)
      best.set_shape(self._start_tokens.shape)
      classes = rnn_steps.size_of(logits, 2)
      parents, tokens = best // classes, best % classes

      state = self._map_rows(lambda x: _pick(x, parents), state)
      state = state._replace(
        log_probs=_pick(log_probs, best),
        finished=state.finished | math_ops.equal(tokens, self._end_token),
        lengths=state.lengths + math_ops.cast(~state.finished, dtypes.int64),
      )
      inputs = control_flow_ops.cond(  # The end token need not have an embedding.
        math_ops.reduce_all(state.finished),
        lambda: self._start_inputs,
        lambda: self._embedding_fn(tokens),
      )
    return BeamSearchDecoderOutput(scores, tokens, parents), state, inputs, state.finished

  def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Tensor) -> Any:
    longest = math_ops.cast(math_ops.reduce_max(final_state.lengths, 1), dtypes.int32)
    ids = beam_search_ops.gather_tree(
      outputs.predicted_ids, outputs.parent_ids, longest, self._end_token
    )
    beams = self._start_tokens.shape

    def reorder(x: Any) -> Any:
      if not rnn_steps.is_array(x) or not x.element_shape.rank:
        return x
      merged = x.element_shape[0].is_compatible_with(beams.num_elements())
      if not merged and not x.element_shape[:2].is_compatible_with(beams):
        return x
      return gather_tree_from_array(x.stack(), outputs.parent_ids, final_state.lengths)

    if self._reorder_tensor_arrays:
      final_state = final_state._replace(
        cell_state=nest.map_structure(reorder, final_state.cell_state)
      )
    return FinalBeamSearchDecoderOutput(ids, outputs), final_state
