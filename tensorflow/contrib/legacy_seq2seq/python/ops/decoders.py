"""Decoders whose inputs and outputs are lists, with a batch for each time step."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.contrib.rnn.python.ops.core_rnn_cell import _linear
from tensorflow.python.framework import ops, smart_cond
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  embedding_ops,
  math_ops,
  nn_ops,
  rnn_cell_base,
  rnn_steps,
  variable_scope,
)
from tensorflow.python.util import nest

Decoded = tuple[list[Tensor], Any]  # The outputs, and the last state.


def _unroll(
  step: Callable[..., Any], inputs: Sequence[Any], state: Any, loop_function: Any
) -> Decoded:
  outputs: list[Tensor] = []
  for time, x in enumerate(inputs):
    if time:
      if loop_function is not None:
        with variable_scope.variable_scope("loop_function", reuse=True):
          x = loop_function(outputs[-1], time)
      variable_scope.get_variable_scope().reuse_variables()
    output, state = step(x, state)
    outputs.append(output)
  return outputs, state


def rnn_decoder(
  decoder_inputs: Sequence[Any],
  initial_state: Any,
  cell: Any,
  loop_function: Any = None,
  scope: Any = None,
) -> Decoded:
  """Runs `cell` on each input. `loop_function(previous_output, i)` replaces all but the first."""
  with variable_scope.variable_scope(scope or "rnn_decoder"):
    return _unroll(cell, decoder_inputs, initial_state, loop_function)


def attention_decoder(
  decoder_inputs: Sequence[Any],
  initial_state: Any,
  attention_states: Tensor,
  cell: Any,
  output_size: int | None = None,
  num_heads: int = 1,
  loop_function: Any = None,
  dtype: Any = None,
  scope: Any = None,
  initial_state_attention: bool = False,
) -> Decoded:
  """Like `rnn_decoder`, reading `attention_states`, `[batch, time, size]` (Vinyals et al., 2015).

  What the heads read goes into the step's output and the next step's input. The first step gets
  zeros, or with `initial_state_attention` what `initial_state` reads.
  """
  if not decoder_inputs:
    raise ValueError("Must provide at least 1 input to attention decoder.")
  if num_heads < 1:
    raise ValueError("With less than 1 heads, use a non-attention decoder.")
  memory = ops.convert_to_tensor(attention_states)
  size = memory.shape[2].value
  if size is None:
    raise ValueError(f"Shape[2] of attention_states must be known: {memory.shape}")
  with variable_scope.variable_scope(scope or "attention_decoder", dtype=dtype):
    heads = []
    for head in range(num_heads):
      kernel = variable_scope.get_variable(f"AttnW_{head}", [1, 1, size, size])
      v = variable_scope.get_variable(f"AttnV_{head}", [size])
      heads.append((math_ops.tensordot(memory, array_ops.reshape(kernel, [size, size]), 1), v))

    def attend(state: Any, reuse: bool | None = None) -> list[Tensor]:
      reads = []
      for head, (keys, v) in enumerate(heads):
        with variable_scope.variable_scope(f"Attention_{head}", reuse=reuse):
          query = array_ops.expand_dims(_linear(nest.flatten(state), size, True), 1)
        weights = nn_ops.softmax(math_ops.reduce_sum(v * math_ops.tanh(keys + query), 2))
        reads.append(math_ops.reduce_sum(array_ops.expand_dims(weights, 2) * memory, 1))
      return reads

    def step(x: Tensor, carried: Any) -> tuple[Tensor, Any]:
      state, reads = carried
      width = rnn_cell_base.input_depth(x.shape.with_rank(2))
      output, state = cell(_linear([x, *reads], width, True), state)
      reads = attend(state, reuse=initial_state_attention or None)
      with variable_scope.variable_scope("AttnOutputProjection"):
        return _linear([output, *reads], output_size or cell.output_size, True), (state, reads)

    if initial_state_attention:
      reads = attend(initial_state)
    else:
      batch_size = rnn_steps.size_of(decoder_inputs[0], 0)
      reads = rnn_cell_base._zero_state_tensors([size] * num_heads, batch_size, memory.dtype)
    outputs, (state, _) = _unroll(step, decoder_inputs, (initial_state, reads), loop_function)
    return outputs, state


def _extract_argmax_and_embed(
  embedding: Any, output_projection: Any = None, update_embedding: bool = True
) -> Callable[[Tensor, int], Tensor]:
  """Returns a `loop_function` that embeds the likeliest symbol of the previous output."""

  def loop_function(previous: Tensor, _: int) -> Tensor:
    logits = (
      previous if output_projection is None else nn_ops.xw_plus_b(previous, *output_projection)
    )
    embedded = embedding_ops.embedding_lookup(embedding, math_ops.argmax(logits, 1))
    return embedded if update_embedding else array_ops.stop_gradient(embedded)

  return loop_function


def embed(
  symbols: Sequence[Any],
  embedding: Any,
  output_projection: Any,
  feed_previous: Any,
  update_embedding: bool,
) -> tuple[list[Tensor], Any]:
  """Returns a decoder's inputs and its `loop_function`. `feed_previous` may be a tensor."""
  inputs = [embedding_ops.embedding_lookup(embedding, ids) for ids in symbols]
  greedy = _extract_argmax_and_embed(embedding, output_projection, update_embedding)
  chooser = feed_previous if isinstance(feed_previous, Tensor) else bool(feed_previous)
  return inputs, lambda previous, i: smart_cond.smart_cond(
    chooser, lambda: greedy(previous, i), lambda: inputs[i]
  )


def check_projection(output_projection: Any, num_symbols: int) -> None:
  """Raises ValueError unless any projection's weights and biases yield `num_symbols` logits."""
  if output_projection is not None:
    weights, biases = map(ops.convert_to_tensor, output_projection)
    weights.shape.assert_is_compatible_with([None, num_symbols])
    biases.shape.assert_is_compatible_with([num_symbols])


def embedding_rnn_decoder(
  decoder_inputs: Sequence[Any],
  initial_state: Any,
  cell: Any,
  num_symbols: int,
  embedding_size: int,
  output_projection: Any = None,
  feed_previous: Any = False,
  update_embedding_for_previous: bool = True,
  scope: Any = None,
) -> Decoded:
  """Runs `rnn_decoder` on the embeddings of vectors of symbols.

  Args:
    output_projection: The weights and biases that turn an output into logits, if it is not yet.
    feed_previous: Whether each step but the first gets the likeliest symbol of the one before.
    update_embedding_for_previous: Whether gradients reach the embeddings of those symbols.
  """
  check_projection(output_projection, num_symbols)
  with variable_scope.variable_scope(scope or "embedding_rnn_decoder"):
    embedding = variable_scope.get_variable("embedding", [num_symbols, embedding_size])
    inputs, loop = embed(
      decoder_inputs, embedding, output_projection, feed_previous, update_embedding_for_previous
    )
    return rnn_decoder(inputs, initial_state, cell, loop)


def embedding_attention_decoder(
  decoder_inputs: Sequence[Any],
  initial_state: Any,
  attention_states: Tensor,
  cell: Any,
  num_symbols: int,
  embedding_size: int,
  num_heads: int = 1,
  output_size: int | None = None,
  output_projection: Any = None,
  feed_previous: Any = False,
  update_embedding_for_previous: bool = True,
  dtype: Any = None,
  scope: Any = None,
  initial_state_attention: bool = False,
) -> Decoded:
  """Like `embedding_rnn_decoder`, on `attention_decoder`."""
  check_projection(output_projection, num_symbols)
  with variable_scope.variable_scope(scope or "embedding_attention_decoder", dtype=dtype):
    embedding = variable_scope.get_variable("embedding", [num_symbols, embedding_size])
    inputs, loop = embed(
      decoder_inputs, embedding, output_projection, feed_previous, update_embedding_for_previous
    )
    return attention_decoder(
      inputs,
      initial_state,
      attention_states,
      cell,
      output_size,
      num_heads,
      loop,
      initial_state_attention=initial_state_attention,
    )
