"""Connectionist temporal classification: labelling sequences whose alignment is not known.

`inputs` are logits of shape `[time, batch, classes]`, whose last class is the blank.
`sequence_length` gives each example's number of frames.
"""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.ops import array_ops, gen_array_ops, gen_ctc_ops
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
