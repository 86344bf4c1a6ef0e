"""Weighting and reducing the values of losses and metrics."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops, math_ops


class ReductionV2:
  """How a `Loss` combines its values. AUTO means SUM_OVER_BATCH_SIZE, which is their mean."""

  AUTO = "auto"
  NONE = "none"
  SUM = "sum"
  SUM_OVER_BATCH_SIZE = "sum_over_batch_size"


def as_pair(y_true: Any, y_pred: Any) -> tuple[ops.Tensor, ops.Tensor]:
  """Returns tensors that both have the type of `y_pred`."""
  y_pred = ops.convert_to_tensor(y_pred)
  return math_ops.cast(y_true, y_pred.dtype.base_dtype), y_pred


def match_ranks(y_true: Any, y_pred: Any) -> tuple[ops.Tensor, ops.Tensor]:
  """Drops a last axis of size 1 that only one of the two has."""
  y_true, y_pred = ops.convert_to_tensor(y_true), ops.convert_to_tensor(y_pred)

  def trimmed(x: Any, other: Any) -> Any:
    is_longer = other.shape.rank is not None and x.shape.rank == other.shape.rank + 1
    return array_ops.squeeze(x, [-1]) if is_longer and x.shape.as_list()[-1] == 1 else x

  return trimmed(y_true, y_pred), trimmed(y_pred, y_true)


def align_weights(values: Any, weights: Any) -> tuple[Any, Any]:
  """Appends axes to the one of lower rank, so that the two broadcast from their first axes."""
  weights = math_ops.cast(weights, values.dtype.base_dtype)

  def padded(x: Any, other: Any) -> Any:
    if x.shape.rank is None or other.shape.rank is None:
      missing = math_ops.maximum(array_ops.rank(other) - array_ops.rank(x), 0)
      ones = array_ops.fill([missing], 1)
      return array_ops.reshape(x, array_ops.concat([array_ops.shape(x), ones], 0))
    for _ in range(other.shape.rank - x.shape.rank):
      x = array_ops.expand_dims(x, -1)
    return x

  return padded(values, weights), padded(weights, values)


def compute_weighted_loss(losses: Any, sample_weight: Any, reduction: str) -> ops.Tensor:
  """Returns `losses` times their weights, reduced."""
  losses = ops.convert_to_tensor(losses)
  if sample_weight is not None:
    losses = math_ops.multiply(*align_weights(losses, sample_weight))
  if reduction == ReductionV2.NONE:
    return losses
  total = math_ops.reduce_sum(losses)
  if reduction == ReductionV2.SUM:
    return total
  return total / math_ops.cast(math_ops.maximum(array_ops.size(losses), 1), total.dtype)
