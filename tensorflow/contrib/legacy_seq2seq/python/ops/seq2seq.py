"""Whole encoder-decoder models, and their losses. The decoders can be imported from here too."""

import copy
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

from tensorflow.contrib.legacy_seq2seq.python.ops import decoders
from tensorflow.contrib.legacy_seq2seq.python.ops.decoders import (  # noqa: F401
  Decoded,
  _extract_argmax_and_embed,
  attention_decoder,
  embedding_attention_decoder,
  embedding_rnn_decoder,
  rnn_decoder,
)
from tensorflow.contrib.rnn.python.ops.core_rnn_cell import (
  EmbeddingWrapper,
  OutputProjectionWrapper,
)
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  embedding_ops,
  math_ops,
  nn_ops,
  rnn,
  rnn_cell_base,
  variable_scope,
)

_encoders: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()


def _encoder_for(cell: Any) -> Any:
  """Returns the copy of `cell` that encodes: always the same, lest it copy a decoder's weights."""
  if cell not in _encoders:
    _encoders[cell] = copy.deepcopy(cell)
  return _encoders[cell]


def _encode(inputs: Sequence[Any], cell: Any, num_symbols: int, embedding_size: int) -> Decoded:
  dtype = variable_scope.get_variable_scope().dtype
  return rnn.static_rnn(EmbeddingWrapper(cell, num_symbols, embedding_size), inputs, dtype=dtype)


def _with_logits(cell: Any, num_symbols: int, output_projection: Any) -> Any:
  return OutputProjectionWrapper(cell, num_symbols) if output_projection is None else cell


def _feeding(feed_previous: Any) -> dict[str, Any]:
  """With a tensor to decide, the embeddings of fed-back symbols get no gradient."""
  update = not isinstance(feed_previous, Tensor)
  return {"feed_previous": feed_previous, "update_embedding_for_previous": update}


def basic_rnn_seq2seq(
  encoder_inputs: Sequence[Any],
  decoder_inputs: Sequence[Any],
  cell: Any,
  dtype: Any = dtypes.float32,
  scope: Any = None,
) -> Decoded:
  """Encodes with a copy of `cell`, and decodes from its last state with `cell`."""
  with variable_scope.variable_scope(scope or "basic_rnn_seq2seq"):
    _, state = rnn.static_rnn(_encoder_for(cell), encoder_inputs, dtype=dtype)
    return rnn_decoder(decoder_inputs, state, cell)


def tied_rnn_seq2seq(
  encoder_inputs: Sequence[Any],
  decoder_inputs: Sequence[Any],
  cell: Any,
  loop_function: Any = None,
  dtype: Any = dtypes.float32,
  scope: Any = None,
) -> Decoded:
  """Like `basic_rnn_seq2seq`, with one set of weights for both halves."""
  with variable_scope.variable_scope("combined_tied_rnn_seq2seq") as combined:
    scope = scope or "tied_rnn_seq2seq"
    _, state = rnn.static_rnn(cell, encoder_inputs, dtype=dtype, scope=scope)
    combined.reuse_variables()
    return rnn_decoder(decoder_inputs, state, cell, loop_function, scope)


def embedding_rnn_seq2seq(
  encoder_inputs: Sequence[Any],
  decoder_inputs: Sequence[Any],
  cell: Any,
  num_encoder_symbols: int,
  num_decoder_symbols: int,
  embedding_size: int,
  output_projection: Any = None,
  feed_previous: Any = False,
  dtype: Any = None,
  scope: Any = None,
) -> Decoded:
  """Like `basic_rnn_seq2seq`, on symbols. Without `output_projection`, the outputs are logits."""
  with variable_scope.variable_scope(scope or "embedding_rnn_seq2seq", dtype=dtype):
    _, state = _encode(encoder_inputs, _encoder_for(cell), num_encoder_symbols, embedding_size)
    cell = _with_logits(cell, num_decoder_symbols, output_projection)
    return embedding_rnn_decoder(
      decoder_inputs,
      state,
      cell,
      num_decoder_symbols,
      embedding_size,
      output_projection,
      **_feeding(feed_previous),
    )


def embedding_tied_rnn_seq2seq(
  encoder_inputs: Sequence[Any],
  decoder_inputs: Sequence[Any],
  cell: Any,
  num_symbols: int,
  embedding_size: int,
  num_decoder_symbols: int | None = None,
  output_projection: Any = None,
  feed_previous: Any = False,
  dtype: Any = None,
  scope: Any = None,
) -> Decoded:
  """Like `embedding_rnn_seq2seq`, with one embedding and one set of weights for both halves."""
  decoders.check_projection(output_projection, num_symbols)
  with variable_scope.variable_scope(scope or "embedding_tied_rnn_seq2seq", dtype=dtype) as opened:
    embedding = variable_scope.get_variable("embedding", [num_symbols, embedding_size])
    sources = [embedding_ops.embedding_lookup(embedding, ids) for ids in encoder_inputs]
    targets, loop = decoders.embed(
      decoder_inputs, embedding, output_projection, *_feeding(feed_previous).values()
    )
    cell = _with_logits(cell, num_decoder_symbols or num_symbols, output_projection)
    return tied_rnn_seq2seq(sources, targets, cell, loop, opened.dtype)


def embedding_attention_seq2seq(
  encoder_inputs: Sequence[Any],
  decoder_inputs: Sequence[Any],
  cell: Any,
  num_encoder_symbols: int,
  num_decoder_symbols: int,
  embedding_size: int,
  num_heads: int = 1,
  output_projection: Any = None,
  feed_previous: Any = False,
  dtype: Any = None,
  scope: Any = None,
  initial_state_attention: bool = False,
) -> Decoded:
  """Like `embedding_rnn_seq2seq`, with a decoder that attends to the encoder's outputs."""
  with variable_scope.variable_scope(scope or "embedding_attention_seq2seq", dtype=dtype):
    memory, state = _encode(encoder_inputs, _encoder_for(cell), num_encoder_symbols, embedding_size)
    cell = _with_logits(cell, num_decoder_symbols, output_projection)
    return embedding_attention_decoder(
      decoder_inputs,
      state,
      array_ops.stack(memory, 1),
      cell,
      num_decoder_symbols,
      embedding_size,
      num_heads,
      output_projection=output_projection,
      initial_state_attention=initial_state_attention,
      **_feeding(feed_previous),
    )


def one2many_rnn_seq2seq(
  encoder_inputs: Sequence[Any],
  decoder_inputs_dict: Mapping[Any, Any],
  enc_cell: Any,
  dec_cells_dict: Mapping[Any, Any],
  num_encoder_symbols: int,
  num_decoder_symbols_dict: Mapping[Any, int],
  embedding_size: int,
  feed_previous: Any = False,
  dtype: Any = None,
  scope: Any = None,
) -> tuple[dict[Any, Any], dict[Any, Any]]:
  """Like `embedding_rnn_seq2seq`, with a decoder per key. Returns dicts of outputs and states."""
  for cell in enc_cell, *dec_cells_dict.values():
    rnn_cell_base.assert_like_rnncell("enc_cell or dec_cells_dict", cell)
  if set(dec_cells_dict) != set(decoder_inputs_dict):
    raise ValueError("keys of dec_cells_dict != keys of decoder_inputs_dict")
  outputs, states = {}, {}
  with variable_scope.variable_scope(scope or "one2many_rnn_seq2seq", dtype=dtype):
    _, state = _encode(encoder_inputs, enc_cell, num_encoder_symbols, embedding_size)
    for key, inputs in decoder_inputs_dict.items():
      symbols = num_decoder_symbols_dict[key]
      with variable_scope.variable_scope(f"one2many_decoder_{key}"):
        cell = OutputProjectionWrapper(dec_cells_dict[key], symbols)
        outputs[key], states[key] = embedding_rnn_decoder(
          inputs, state, cell, symbols, embedding_size, feed_previous=feed_previous
        )
  return outputs, states


def sequence_loss_by_example(
  logits: Sequence[Any],
  targets: Sequence[Any],
  weights: Sequence[Any],
  average_across_timesteps: bool = True,
  softmax_loss_function: Any = None,
  name: str | None = None,
) -> Tensor:
  """Returns each row's weighted sum, or mean, of its steps' cross-entropies.

  `softmax_loss_function(labels=, logits=)` can replace the cross-entropy.
  """
  if not len(logits) == len(targets) == len(weights):
    raise ValueError(
      f"Lengths of logits, weights, and targets must be the same {len(logits)}, "
      f"{len(weights)}, {len(targets)}."
    )

  def cross_entropy(labels: Any, logits: Any) -> Tensor:
    labels = array_ops.reshape(labels, [-1])
    return nn_ops.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)

  loss = softmax_loss_function or cross_entropy
  with ops.name_scope(name, "sequence_loss_by_example", [*logits, *targets, *weights]):
    total = math_ops.add_n(
      [loss(labels=y, logits=x) * w for x, y, w in zip(logits, targets, weights)]
    )
    return total / (math_ops.add_n(list(weights)) + 1e-12) if average_across_timesteps else total


def sequence_loss(
  logits: Sequence[Any],
  targets: Sequence[Any],
  weights: Sequence[Any],
  average_across_timesteps: bool = True,
  average_across_batch: bool = True,
  softmax_loss_function: Any = None,
  name: str | None = None,
) -> Tensor:
  """Returns the sum, or mean, of `sequence_loss_by_example`."""
  with ops.name_scope(name, "sequence_loss", [*logits, *targets, *weights]):
    total = math_ops.reduce_sum(
      sequence_loss_by_example(
        logits, targets, weights, average_across_timesteps, softmax_loss_function
      )
    )
    if not average_across_batch:
      return total
    return total / math_ops.cast(array_ops.shape(targets[0])[0], total.dtype)


def model_with_buckets(
  encoder_inputs: Sequence[Any],
  decoder_inputs: Sequence[Any],
  targets: Sequence[Any],
  weights: Sequence[Any],
  buckets: Sequence[tuple[int, int]],
  seq2seq: Any,
  softmax_loss_function: Any = None,
  per_example_loss: bool = False,
  name: str | None = None,
) -> tuple[list[Any], list[Tensor]]:
  """Builds `seq2seq(encoder_inputs, decoder_inputs)` for each pair of lengths, sharing variables.

  Returns the outputs and the loss of each bucket.
  """
  needs = ("encoder_inputs", encoder_inputs, 0), ("targets", targets, 1), ("weights", weights, 1)
  for label, steps, side in needs:
    if len(steps) < buckets[-1][side]:
      raise ValueError(
        f"Length of {label} ({len(steps)}) must be at least that of last bucket "
        f"({buckets[-1][side]})."
      )
  loss = sequence_loss_by_example if per_example_loss else sequence_loss
  outputs: list[Any] = []
  losses = []
  with ops.name_scope(name, "model_with_buckets", [*encoder_inputs, *decoder_inputs]):
    for source, target in buckets:
      with variable_scope.variable_scope(
        variable_scope.get_variable_scope(), reuse=bool(outputs) or None
      ):
        outputs.append(seq2seq(encoder_inputs[:source], decoder_inputs[:target])[0])
        losses.append(
          loss(
            outputs[-1],
            targets[:target],
            weights[:target],
            softmax_loss_function=softmax_loss_function,
          )
        )
  return outputs, losses
