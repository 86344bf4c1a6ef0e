"""Cross-entropies and connectionist temporal classification."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, sparse_tensor
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.backend import config
from tensorflow.python.ops import array_ops, clip_ops, ctc_ops, math_ops, nn, sparse_ops
from tensorflow.python.util.tf_export import tf_export


def _logits_behind(output: Tensor, op_type: str) -> Tensor | None:
  """Returns the input of the activation that made `output`; a loss of that never saturates."""
  while output.op.type == "Identity":
    output = output.op.inputs[0]
  return output.op.inputs[0] if output.op.type == op_type else None


def _clipped(probabilities: Tensor) -> Tensor:
  return clip_ops.clip_by_value(probabilities, config.epsilon(), 1 - config.epsilon())


@tf_export("keras.backend.categorical_crossentropy")
def categorical_crossentropy(
  target: Any, output: Any, from_logits: bool = False, axis: Any = -1
) -> Tensor:
  """Returns the cross-entropy between the distributions `target` and `output` along `axis`."""
  output = ops.convert_to_tensor(output)
  logits = output if from_logits else _logits_behind(output, "Softmax")
  if logits is not None:
    return nn.softmax_cross_entropy_with_logits_v2(labels=target, logits=logits, axis=axis)
  output /= math_ops.reduce_sum(output, axis, keepdims=True)
  return -math_ops.reduce_sum(target * math_ops.log(_clipped(output)), axis)


@tf_export("keras.backend.sparse_categorical_crossentropy")
def sparse_categorical_crossentropy(
  target: Any, output: Any, from_logits: bool = False, axis: Any = -1
) -> Tensor:
  """Like `categorical_crossentropy`, where `target` holds the numbers of the classes."""
  output = ops.convert_to_tensor(output)
  logits = output if from_logits else _logits_behind(output, "Softmax")
  if logits is None:
    logits = math_ops.log(_clipped(output))
  rank: Any = logits.shape.rank
  if axis != -1 and axis % rank != rank - 1:
    logits = array_ops.transpose(
      logits, [*(i for i in range(rank) if i != axis % rank), axis % rank]
    )
  labels = array_ops.reshape(math_ops.cast(target, dtypes.int64), array_ops.shape(logits)[:-1])
  return nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)


@tf_export("keras.backend.binary_crossentropy")
def binary_crossentropy(target: Any, output: Any, from_logits: bool = False) -> Tensor:
  """Returns the cross-entropy of each element, as a probability."""
  output = ops.convert_to_tensor(output)
  logits = output if from_logits else _logits_behind(output, "Sigmoid")
  if logits is not None:
    return nn.sigmoid_cross_entropy_with_logits(labels=target, logits=logits)
  output, epsilon = _clipped(output), config.epsilon()
  return -(
    target * math_ops.log(output + epsilon) + (1 - target) * math_ops.log(1 - output + epsilon)
  )


@tf_export("keras.backend.in_top_k")
def in_top_k(predictions: Any, targets: Any, k: Any) -> Tensor:
  """Returns whether each target is among the `k` best predictions of its row."""
  return nn.in_top_k(predictions, targets, k)


@tf_export("keras.backend.ctc_label_dense_to_sparse")
def ctc_label_dense_to_sparse(labels: Any, label_lengths: Any) -> sparse_tensor.SparseTensor:
  """Returns the first `label_lengths` labels of each row, as a SparseTensor."""
  shape = array_ops.shape(labels, out_type=dtypes.int64)
  lengths = array_ops.reshape(math_ops.cast(label_lengths, dtypes.int64), [-1])
  indices = array_ops.where(array_ops.sequence_mask(lengths, shape[1]))
  return sparse_tensor.SparseTensor(indices, array_ops.gather_nd(labels, indices), shape)


def _time_major_logits(probabilities: TensorLike) -> Tensor:
  return math_ops.log(array_ops.transpose(probabilities, [1, 0, 2]) + config.epsilon())


def _lengths(lengths: TensorLike) -> Tensor:
  return array_ops.reshape(math_ops.cast(lengths, dtypes.int32), [-1])


@tf_export("keras.backend.ctc_batch_cost")
def ctc_batch_cost(y_true: Any, y_pred: Any, input_length: Any, label_length: Any) -> Tensor:
  """Returns each item's CTC loss, `[batch, 1]`, from probabilities `[batch, time, classes]`."""
  labels = ctc_label_dense_to_sparse(math_ops.cast(y_true, dtypes.int32), label_length)
  losses = ctc_ops.ctc_loss(labels, _time_major_logits(y_pred), _lengths(input_length))
  return array_ops.expand_dims(losses, 1)


@tf_export("keras.backend.ctc_decode")
def ctc_decode(
  y_pred: Any, input_length: Any, greedy: bool = True, beam_width: Any = 100, top_paths: Any = 1
) -> tuple[list[Tensor], Tensor]:
  """Returns the likeliest labellings, padded with -1, and their scores."""
  logits, lengths = _time_major_logits(y_pred), _lengths(input_length)
  if greedy:
    paths, scores = ctc_ops.ctc_greedy_decoder(logits, lengths)
  else:
    paths, scores = ctc_ops.ctc_beam_search_decoder(logits, lengths, beam_width, top_paths)
  return [sparse_ops.sparse_tensor_to_dense(path, -1) for path in paths], scores
