"""Losses over many classes that look at only a sample of the wrong ones."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import (
  array_ops,
  candidate_sampling_ops,
  embedding_ops,
  math_ops,
  nn_losses,
  nn_softmax,
)
from tensorflow.python.util.tf_export import tf_export


def _compute_sampled_logits(
  weights: Any,
  biases: Any,
  labels: TensorLike,
  inputs: TensorLike,
  num_sampled: int,
  num_classes: int,
  num_true: int = 1,
  sampled_values: Any = None,
  subtract_log_q: bool = True,
  remove_accidental_hits: bool = False,
  partition_strategy: str = "mod",
  name: str | None = None,
  seed: int | None = None,
) -> tuple[Tensor, Tensor]:
  """Returns logits and targets of shape `[batch, num_true + num_sampled]`, true classes first."""
  with ops.name_scope(name, "compute_sampled_logits", [inputs, labels]):
    inputs = ops.convert_to_tensor(inputs, name="inputs")
    dtype = inputs.dtype.base_dtype
    labels = math_ops.cast(labels, dtypes.int64)
    if sampled_values is None:
      sampled_values = candidate_sampling_ops.log_uniform_candidate_sampler(
        labels, num_true, num_sampled, True, num_classes, seed
      )
    sampled, true_counts, sampled_counts = map(array_ops.stop_gradient, sampled_values)
    sampled = math_ops.cast(sampled, dtypes.int64)

    # One lookup for both kinds of class means one sparse gradient per table.
    ids = array_ops.concat([array_ops.reshape(labels, [-1]), sampled], 0)
    sizes = [array_ops.size(labels), array_ops.size(sampled)]
    (true_w, sampled_w), (true_b, sampled_b) = (
      array_ops.split(
        math_ops.cast(embedding_ops.embedding_lookup(table, ids, partition_strategy), dtype),
        array_ops.stack(sizes),
      )
      for table in (weights, biases)
    )
    true_w = array_ops.reshape(true_w, [-1, num_true, array_ops.shape(inputs)[1]])
    true_logits = math_ops.reduce_sum(true_w * array_ops.expand_dims(inputs, 1), 2)
    true_logits += array_ops.reshape(true_b, [-1, num_true])
    sampled_logits = math_ops.matmul(inputs, sampled_w, transpose_b=True) + sampled_b

    if remove_accidental_hits:
      matches = math_ops.equal(array_ops.reshape(labels, [-1, num_true, 1]), sampled)
      hits = math_ops.cast(math_ops.reduce_any(matches, 1), dtype)
      sampled_logits += hits * (max(dtype.min, dtypes.float32.min) / 2)
    if subtract_log_q:
      true_logits -= math_ops.cast(math_ops.log(true_counts), dtype)
      sampled_logits -= math_ops.cast(math_ops.log(sampled_counts), dtype)
    targets = [array_ops.ones_like(true_logits) / num_true, array_ops.zeros_like(sampled_logits)]
    return array_ops.concat([true_logits, sampled_logits], 1), array_ops.concat(targets, 1)


@tf_export("nn.nce_loss")
def nce_loss(
  weights: Any,
  biases: Any,
  labels: TensorLike,
  inputs: TensorLike,
  num_sampled: int,
  num_classes: int,
  num_true: int = 1,
  sampled_values: Any = None,
  remove_accidental_hits: bool = False,
  partition_strategy: str = "mod",
  name: str | None = "nce_loss",
) -> Tensor:
  """Returns each example's loss at telling its true classes from drawn ones, one by one.

  Args:
    weights: `[num_classes, dim]`, or shards of that.
    biases: `[num_classes]`, or shards of that.
    labels: `[batch, num_true]` class numbers.
    inputs: `[batch, dim]` activations.
    num_sampled: How many classes to draw for the whole batch.
    num_classes: How many there are.
    num_true: How many true classes each example has.
    sampled_values: The result of a candidate sampler; by default, of the log-uniform one.
    remove_accidental_hits: Whether an example's loss leaves out drawn classes that are true.
    partition_strategy: As for `embedding_lookup`.
    name: The scope's name.
  """
  problem = weights, biases, labels, inputs, num_sampled, num_classes, num_true, sampled_values
  logits, targets = _compute_sampled_logits(
    *problem, True, remove_accidental_hits, partition_strategy, name
  )
  losses = nn_losses.sigmoid_cross_entropy_with_logits(
    labels=targets, logits=logits, name="sampled_losses"
  )
  return math_ops.reduce_sum(losses, 1)


@tf_export("nn.sampled_softmax_loss")
def sampled_softmax_loss(
  weights: Any,
  biases: Any,
  labels: TensorLike,
  inputs: TensorLike,
  num_sampled: int,
  num_classes: int,
  num_true: int = 1,
  sampled_values: Any = None,
  remove_accidental_hits: bool = True,
  partition_strategy: str = "mod",
  name: str | None = "sampled_softmax_loss",
  seed: int | None = None,
) -> Tensor:
  """Returns each example's softmax cross-entropy among its true classes and drawn ones.

  It is a cheap underestimate of the full loss, for training. The arguments are those of `nce_loss`.
  """
  problem = weights, biases, labels, inputs, num_sampled, num_classes, num_true, sampled_values
  logits, targets = _compute_sampled_logits(
    *problem, True, remove_accidental_hits, partition_strategy, name, seed
  )
  return nn_softmax.softmax_cross_entropy_with_logits_v2(array_ops.stop_gradient(targets), logits)
