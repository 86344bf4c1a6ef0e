"""Connectionist temporal classification: labelling sequences whose alignment is not known.

`inputs` are logits of shape `[time, batch, classes]`, whose last class is the blank.
`sequence_length` gives each example's number of frames.
"""

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.ops import array_ops, check_ops, gen_array_ops, gen_ctc_ops, math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

ops.NotDifferentiable("CTCGreedyDecoder")
ops.NotDifferentiable("CTCBeamSearchDecoder")


@tf_export("nn.ctc_loss")
def ctc_loss(
  labels: SparseTensor,
  inputs: TensorLike = None,
  sequence_length: TensorLike = None,
  preprocess_collapse_repeated: bool = False,
  ctc_merge_repeated: bool = True,
  ignore_longer_outputs_than_inputs: bool = False,
  time_major: bool = True,
  logits: TensorLike = None,
) -> Tensor:
  """Returns the negative log-probability of each example's labels; infinite if they cannot fit.

  Args:
    labels: int32 classes, of shape `[batch, length]`.
    inputs: float32 logits.
    sequence_length: Each example's number of frames.
    preprocess_collapse_repeated: Whether runs of one label are first merged.
    ctc_merge_repeated: Whether one label may last several frames.
    ignore_longer_outputs_than_inputs: Whether more labels than frames cost zero, rather than fail.
    time_major: False if `inputs` is `[batch, time, classes]`.
    logits: Another name for `inputs`.
  """
  if not isinstance(labels, SparseTensor):
    raise TypeError("Expected labels (first argument) to be a SparseTensor")
  inputs = deprecated_argument_lookup("logits", logits, "inputs", inputs)
  if not time_major:
    inputs = array_ops.transpose(inputs, [1, 0, 2])
  options = preprocess_collapse_repeated, ctc_merge_repeated, ignore_longer_outputs_than_inputs
  return gen_ctc_ops.ctc_loss(inputs, labels.indices, labels.values, sequence_length, *options)[0]


@tf_export("nn.ctc_loss_v2")
def ctc_loss_v2(
  labels: TensorLike | SparseTensor,
  logits: TensorLike,
  label_length: TensorLike,
  logit_length: TensorLike,
  logits_time_major: bool = True,
  unique: None = None,
  blank_index: int | None = None,
  name: str | None = None,
) -> Tensor:
  """Like `ctc_loss`, with any class as the blank; a negative `blank_index` counts from the end.

  Dense `labels` are padded beyond `label_length`, and their blank is 0 by default. Sparse ones need
  a `blank_index` and no `label_length`. `unique` is refused.
  """
  if unique is not None:
    raise NotImplementedError("unique is not supported; the loss is the same without it")
  with ops.name_scope(name, "ctc_loss_v2", [logits]):
    if not isinstance(labels, SparseTensor):
      shape = array_ops.shape(labels, out_type=dtypes.int64)
      places = array_ops.where(array_ops.sequence_mask(label_length, array_ops.shape(labels)[1]))
      labels = SparseTensor(places, array_ops.gather_nd(labels, places), shape)
    elif blank_index is None:
      raise ValueError("blank_index must be given when using SparseTensor labels.")
    logits = ops.convert_to_tensor(logits, name="logits")
    blank = blank_index or 0
    at = blank if blank >= 0 else array_ops.shape(logits)[2] + blank
    logits = array_ops.concat(
      [logits[:, :, :at], logits[:, :, at + 1 :], logits[:, :, at, None]], 2
    )
    classes = math_ops.cast(labels.values, dtypes.int32)
    no_blank = check_ops.assert_none_equal(classes, at, message="A label is the blank.")
    with ops.control_dependencies([no_blank]):
      classes -= math_ops.cast(classes > at, dtypes.int32)
    labels = SparseTensor(labels.indices, classes, labels.dense_shape)
    lengths = math_ops.cast(logit_length, dtypes.int32)
    return ctc_loss(labels, logits, lengths, time_major=logits_time_major)


@ops.RegisterGradient("CTCLoss")
def _ctc_loss_grad(op: Operation, grad: Tensor, _: Tensor) -> list[Tensor | None]:
  slopes = gen_array_ops.prevent_gradient(op.outputs[1], "ctc_loss has no second derivative")
  return [array_ops.expand_dims(grad, -1) * slopes, None, None, None]


@tf_export("nn.ctc_greedy_decoder")
def ctc_greedy_decoder(
  inputs: TensorLike, sequence_length: TensorLike, merge_repeated: bool = True
) -> tuple[list[SparseTensor], Tensor]:
  """Takes the best class of each frame, merges runs of one class if asked, and drops the blanks.

  Returns:
    A list of one labelling, and minus the sum of the best logits, of shape `[batch, 1]`.
  """
  *parts, scores = gen_ctc_ops.ctc_greedy_decoder(inputs, sequence_length, merge_repeated)
  return [SparseTensor(*parts)], scores


@tf_export("nn.ctc_beam_search_decoder")
def ctc_beam_search_decoder(
  inputs: TensorLike,
  sequence_length: TensorLike,
  beam_width: int = 100,
  top_paths: int = 1,
  merge_repeated: bool = True,
) -> tuple[list[SparseTensor], Tensor]:
  """Returns the `top_paths` likeliest labellings found, and their log-probabilities.

  `merge_repeated` merges runs of one label in the results, even those that had blanks between.
  """
  *parts, scores = gen_ctc_ops.ctc_beam_search_decoder(
    inputs, sequence_length, beam_width, top_paths, merge_repeated
  )
  return [SparseTensor(*path) for path in zip(*parts)], scores


@tf_export("nn.ctc_beam_search_decoder_v2")
def ctc_beam_search_decoder_v2(
  inputs: TensorLike, sequence_length: TensorLike, beam_width: int = 100, top_paths: int = 1
) -> tuple[list[SparseTensor], Tensor]:
  """`ctc_beam_search_decoder`, keeping repeated labels."""
  return ctc_beam_search_decoder(inputs, sequence_length, beam_width, top_paths, False)


@tf_export("nn.collapse_repeated")
def collapse_repeated(
  labels: TensorLike, seq_length: TensorLike, name: str | None = None
) -> tuple[Tensor, Tensor]:
  """Merges each run of one label in `[batch, length]`. Returns zero-padded rows and lengths."""
  with ops.name_scope(name, "collapse_repeated_labels", [labels, seq_length]):
    labels = ops.convert_to_tensor(labels, name="labels")
    seq_length = ops.convert_to_tensor(seq_length, name="seq_length")
    changes = math_ops.not_equal(labels[:, 1:], labels[:, :-1])
    starts = array_ops.concat([array_ops.ones_like(labels[:, :1], dtypes.bool), changes], 1)
    starts &= array_ops.sequence_mask(seq_length, array_ops.shape(labels)[1])
    lengths = math_ops.count_nonzero(starts, 1, dtype=seq_length.dtype.base_dtype)
    filled = array_ops.sequence_mask(lengths)
    shape = array_ops.shape(filled, out_type=dtypes.int64)
    values = array_ops.boolean_mask(labels, starts)
    return array_ops.scatter_nd(array_ops.where(filled), values, shape), lengths


@tf_export("nn.ctc_unique_labels")
def ctc_unique_labels(labels: TensorLike, name: str | None = None) -> list[Tensor]:
  """Returns each row's distinct labels, padded with zeros, and each label's place among them."""
  with ops.name_scope(name, "ctc_unique_labels", [labels]):
    labels = math_ops.cast(labels, dtypes.int64)
    same = math_ops.cast(math_ops.equal(labels[:, :, None], labels[:, None, :]), dtypes.int32)
    is_first = 1 - math_ops.reduce_max(same - array_ops.matrix_band_part(same, 0, -1), 2)
    rank = math_ops.cumsum(is_first, 1, exclusive=True)
    places = math_ops.reduce_sum(same * (rank * is_first)[:, None, :], 2)
    slots = array_ops.one_hot(places, array_ops.shape(labels)[1], dtype=dtypes.int64)
    firsts = labels * math_ops.cast(is_first, dtypes.int64)
    return [math_ops.reduce_sum(slots * firsts[:, :, None], 1), places]
