"""The loss of a batch of sequences."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops, nn_ops, rnn_steps


def sequence_loss(
  logits: TensorLike,
  targets: TensorLike,
  weights: TensorLike,
  average_across_timesteps: bool = True,
  average_across_batch: bool = True,
  sum_over_timesteps: bool = False,
  sum_over_batch: bool = False,
  softmax_loss_function: Any = None,
  name: str | None = None,
) -> Tensor:
  """Returns the cross-entropy of `logits`, `[batch, time, classes]`, times `weights`.

  To average along an axis divides the sum by that of the weights; to sum over it divides by the
  number of weights that are not zero. One call cannot do both. `softmax_loss_function(labels=,
  logits=)` can replace the cross-entropy.
  """
  averages, sums = (
    (average_across_batch, average_across_timesteps),
    (sum_over_batch, sum_over_timesteps),
  )
  if any(averages) and any(sums):
    raise ValueError("average_across_* and sum_over_* cannot be set to True at the same time")
  with ops.name_scope(name, "sequence_loss", [logits, targets, weights]):
    logits, targets, weights = map(ops.convert_to_tensor, (logits, targets, weights))
    for label, x, rank in ("Logits", logits, 3), ("Targets", targets, 2), ("Weights", weights, 2):
      if x.shape.rank != rank:
        raise ValueError(f"{label} must be a [batch, time, ...] tensor of rank {rank}: {x.shape}")
    losses = (softmax_loss_function or nn_ops.sparse_softmax_cross_entropy_with_logits)(
      labels=array_ops.reshape(targets, [-1]),
      logits=array_ops.reshape(logits, [-1, rnn_steps.size_of(logits, 2)]),
    )
    losses = array_ops.reshape(losses, array_ops.shape(logits)[:2]) * weights
    axes = [axis for axis in (0, 1) if averages[axis] or sums[axis]]
    if not axes:
      return losses
    counted = math_ops.cast(math_ops.not_equal(weights, 0), losses.dtype) if any(sums) else weights
    return math_ops.div_no_nan(
      math_ops.reduce_sum(losses, axes), math_ops.reduce_sum(counted, axes)
    )
