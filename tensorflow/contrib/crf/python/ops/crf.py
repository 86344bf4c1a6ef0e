"""Linear-chain conditional random fields.

A sequence of tags scores the sum of its unary scores, `[batch, time, tags]`, and of
`transition_params[previous, next]` for each pair of neighbours.
"""

import math
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops, rnn, rnn_cell_base, rnn_steps, variable_scope


def _sum_steps(scores: Tensor, lengths: Any) -> Tensor:
  counted = array_ops.sequence_mask(lengths, array_ops.shape(scores)[1])
  return math_ops.reduce_sum(array_ops.where(counted, scores, array_ops.zeros_like(scores)), 1)


def _pick_last(values: Tensor, indices: Tensor) -> Tensor:
  """Returns `values[..., indices[...]]`."""
  rows = array_ops.reshape(math_ops.range(array_ops.size(indices)), array_ops.shape(indices))
  positions = rows * array_ops.shape(values)[-1] + math_ops.cast(indices, dtypes.int32)
  return array_ops.gather(array_ops.reshape(values, [-1]), positions)


def crf_unary_score(
  tag_indices: TensorLike, sequence_lengths: TensorLike, inputs: TensorLike
) -> Tensor:
  """Returns the sum of the unary scores of each row's tags."""
  tags, inputs = ops.convert_to_tensor(tag_indices), ops.convert_to_tensor(inputs)
  tags.shape.assert_is_compatible_with(inputs.shape[:2])
  return _sum_steps(_pick_last(inputs, tags), sequence_lengths)


def crf_binary_score(
  tag_indices: TensorLike, sequence_lengths: TensorLike, transition_params: TensorLike
) -> Tensor:
  """Returns the sum of the transition scores of each row's tags."""
  tags, transitions = (
    math_ops.cast(tag_indices, dtypes.int32),
    ops.convert_to_tensor(transition_params),
  )
  pairs = tags[:, :-1] * array_ops.shape(transitions)[0] + tags[:, 1:]
  scores = array_ops.gather(array_ops.reshape(transitions, [-1]), pairs)
  return _sum_steps(scores, rnn_steps.as_lengths(sequence_lengths) - 1)


def crf_sequence_score(
  inputs: TensorLike,
  tag_indices: TensorLike,
  sequence_lengths: TensorLike,
  transition_params: TensorLike,
) -> Tensor:
  """Returns the score of each row's tags."""
  unary = crf_unary_score(tag_indices, sequence_lengths, inputs)
  return unary + crf_binary_score(tag_indices, sequence_lengths, transition_params)


def crf_multitag_sequence_score(
  inputs: TensorLike,
  tag_bitmap: TensorLike,
  sequence_lengths: TensorLike,
  transition_params: TensorLike,
) -> Tensor:
  """Like `crf_log_norm`, over only the sequences whose tags are all true in `tag_bitmap`."""
  inputs = ops.convert_to_tensor(inputs)
  allowed = array_ops.where(tag_bitmap, inputs, array_ops.zeros_like(inputs) - math.inf)
  return crf_log_norm(allowed, sequence_lengths, transition_params)


class _TransitionCell(rnn_cell_base.UnitsMixin, rnn_cell_base.RNNCell):
  def __init__(self, transition_params: TensorLike) -> None:
    super().__init__()
    self._transition_params = ops.convert_to_tensor(transition_params)
    self._num_units = self._transition_params.shape[0].value

  def _extend(self, state: Tensor) -> Tensor:
    """Returns the scores so far plus a transition: `[batch, previous, next]`."""
    return array_ops.expand_dims(state, 2) + self._transition_params


class CrfForwardRnnCell(_TransitionCell):
  """Its state is, for each tag, the log-sum-exp of the scores of the sequences that end in it."""

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    state = inputs + math_ops.reduce_logsumexp(self._extend(state), 1)
    return state, state


class CrfDecodeForwardRnnCell(_TransitionCell):
  """Its state is the best score that ends in each tag, and its output the tag before that."""

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    scores = self._extend(state)
    return math_ops.argmax(scores, 1, output_type=dtypes.int32), inputs + math_ops.reduce_max(
      scores, 1
    )


class CrfDecodeBackwardRnnCell(rnn_cell_base.UnitsMixin, rnn_cell_base.RNNCell):
  """Follows the outputs of `CrfDecodeForwardRnnCell` back. Its state is a column of tags."""

  _num_units = 1

  def __init__(self, num_tags: int) -> None:
    super().__init__()

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    tags = array_ops.expand_dims(_pick_last(inputs, array_ops.squeeze(state, [1])), 1)
    return tags, tags


def crf_log_norm(
  inputs: TensorLike, sequence_lengths: TensorLike, transition_params: TensorLike
) -> Tensor:
  """Returns the log-sum-exp of the scores of all sequences of tags; 0 for an empty row."""
  inputs, lengths = ops.convert_to_tensor(inputs), rnn_steps.as_lengths(sequence_lengths)
  _, ends = rnn.dynamic_rnn(
    CrfForwardRnnCell(transition_params), _later_steps(inputs), lengths - 1, inputs[:, 0]
  )
  total = math_ops.reduce_logsumexp(ends, 1)
  return array_ops.where(lengths > 0, total, array_ops.zeros_like(total))


def _later_steps(inputs: Tensor) -> Tensor:
  """Drops the first step, and pads the end, so that a sequence of one step is no special case."""
  return array_ops.pad(inputs[:, 1:], [[0, 0], [0, 1], [0, 0]])


def crf_log_likelihood(
  inputs: TensorLike,
  tag_indices: TensorLike,
  sequence_lengths: TensorLike,
  transition_params: Any = None,
) -> tuple[Tensor, Any]:
  """Returns the log-probability of each row's tags, and `transition_params`.

  By default those are a new variable, "transitions".
  """
  inputs = ops.convert_to_tensor(inputs)
  if transition_params is None:
    transition_params = variable_scope.get_variable(
      "transitions", [inputs.shape[2]] * 2, inputs.dtype
    )
  score = crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params)
  return score - crf_log_norm(inputs, sequence_lengths, transition_params), transition_params


def crf_decode(
  potentials: TensorLike, transition_params: TensorLike, sequence_length: TensorLike
) -> tuple[Tensor, Tensor]:
  """Returns each row's best tags, `[batch, time]`, and their score."""
  potentials, lengths = ops.convert_to_tensor(potentials), rnn_steps.as_lengths(sequence_length)
  moves = math_ops.maximum(lengths - 1, 0)
  forward = CrfDecodeForwardRnnCell(transition_params)
  pointers, ends = rnn.dynamic_rnn(
    forward, _later_steps(potentials), moves, potentials[:, 0], dtypes.int32
  )
  last = array_ops.expand_dims(math_ops.argmax(ends, 1, output_type=dtypes.int32), 1)
  backward = CrfDecodeBackwardRnnCell(forward.state_size)
  earlier, _ = rnn.dynamic_rnn(backward, rnn.reverse_time(pointers, moves, False), moves, last)
  tags = array_ops.concat([last, earlier[:, :-1, 0]], 1)
  return rnn.reverse_time(tags, lengths, False), math_ops.reduce_max(ends, 1)


def viterbi_decode(score: Any, transition_params: Any) -> tuple[list[Any], Any]:
  """Returns the best tags and their score, for one sequence's `[time, tags]` array, in NumPy."""
  best, pointers = np.asarray(score[0]), []
  for unary in score[1:]:
    extended = best[:, np.newaxis] + transition_params
    pointers.append(extended.argmax(0))
    best = unary + extended.max(0)
  tags = [int(best.argmax())]
  for sources in reversed(pointers):
    tags.append(int(sources[tags[-1]]))
  return tags[::-1], best.max()
