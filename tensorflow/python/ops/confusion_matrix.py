"""Counts of how each class of labels was predicted."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, check_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


def _squeezed_if(condition: Any, x: Tensor) -> Tensor:
  """Drops the last axis of `x` if a condition, which is a bool or a tensor, holds."""
  if x.shape.rank is not None and (x.shape.rank == 0 or not x.shape[-1].is_compatible_with(1)):
    return x
  if not isinstance(condition, Tensor):
    return array_ops.squeeze(x, [-1]) if condition else x
  rank = array_ops.rank(x) - math_ops.to_int32(condition)
  return array_ops.reshape(x, array_ops.shape(x)[:rank])


def remove_squeezable_dimensions(
  labels: TensorLike, predictions: TensorLike, expected_rank_diff: int = 0, name: str | None = None
) -> tuple[Tensor, Tensor]:
  """Drops a last axis of size 1 from whichever has one axis more than is expected.

  `expected_rank_diff` is how many more axes `predictions` should have than `labels`.
  """
  with ops.name_scope(name, "remove_squeezable_dimensions", [labels, predictions]):
    labels, predictions = ops.convert_to_tensor(labels), ops.convert_to_tensor(predictions)
    if labels.shape.rank is not None and predictions.shape.rank is not None:
      excess = predictions.shape.rank - labels.shape.rank - expected_rank_diff
      return _squeezed_if(excess == -1, labels), _squeezed_if(excess == 1, predictions)
    unknown = array_ops.rank(predictions) - array_ops.rank(labels) - expected_rank_diff
    return (
      _squeezed_if(math_ops.equal(unknown, -1), labels),
      _squeezed_if(math_ops.equal(unknown, 1), predictions),
    )


def _checked(classes: Tensor, count: Tensor, what: str) -> Tensor:
  checks = [
    check_ops.assert_non_negative(classes, message=f"`{what}` contains negative values"),
    check_ops.assert_less(classes, count, message=f"`{what}` out of bound"),
  ]
  with ops.control_dependencies(checks):
    return array_ops.identity(classes)


@tf_export("math.confusion_matrix", "confusion_matrix")
def confusion_matrix(
  labels: TensorLike,
  predictions: TensorLike,
  num_classes: TensorLike = None,
  dtype: Any = dtypes.int32,
  name: str | None = None,
  weights: TensorLike = None,
) -> Tensor:
  """Returns a matrix whose element [i, j] counts the labels i that were predicted as j.

  Args:
    labels: A vector of classes, numbered from 0.
    predictions: A vector of classes, as long as `labels`.
    num_classes: The matrix's size; by default, enough for the highest class given.
    dtype: The matrix's type.
    name: The name scope.
    weights: What each prediction counts for.
  """
  with ops.name_scope(name, "confusion_matrix", [labels, predictions, num_classes, weights]):
    labels, predictions = map(math_ops.to_int64, remove_squeezable_dimensions(labels, predictions))
    if num_classes is None:
      num_classes = math_ops.reduce_max(math_ops.maximum(labels, predictions)) + 1
    count = math_ops.to_int64(num_classes)
    pair = _checked(labels, count, "labels"), _checked(predictions, count, "predictions")
    weights = array_ops.ones_like(predictions) if weights is None else weights
    shape = array_ops.stack([count, count])
    return array_ops.scatter_nd(array_ops.stack(pair, -1), math_ops.cast(weights, dtype), shape)
