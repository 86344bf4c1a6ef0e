"""Metrics of predicted classes: true or false, or one of many."""

from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, confusion_matrix, math_ops, variable_scope
from tensorflow.python.ops.streaming import state
from tensorflow.python.ops.streaming.state import Keys, Metric
from tensorflow.python.util.tf_export import tf_export

# The label and the prediction of each outcome.
_OUTCOMES = {
  "true_positives": (True, True),
  "false_negatives": (True, False),
  "true_negatives": (False, False),
  "false_positives": (False, True),
}


def count_outcome(
  outcome: str,
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike,
  name: str | None = None,
) -> tuple[Any, Any]:
  """Returns the running count of an outcome, such as "true_positives"."""
  with variable_scope.variable_scope(name, outcome, [labels, predictions, weights]):
    predictions, labels = (math_ops.cast(x, dtypes.bool) for x in (predictions, labels))
    predictions, labels, weights = state.aligned(predictions, labels, weights)
    label, prediction = _OUTCOMES[outcome]
    hits = math_ops.equal(labels, label) & math_ops.equal(predictions, prediction)
    hits = math_ops.to_float(hits)
    return state.running_sum(math_ops.reduce_sum(hits * state.weights_for(hits, weights)), "count")


def outcome_share(
  outcome: str, other: str, labels: TensorLike, predictions: TensorLike, weights: TensorLike
) -> Metric:
  """Returns the share of one outcome among those of two kinds; zero while there are none."""
  counts = [count_outcome(kind, labels, predictions, weights) for kind in (outcome, other)]
  return state.derive(lambda part, rest: state.ratio(part, part + rest), *counts)


@tf_export("metrics.true_positives")
def true_positives(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The total weight of true labels that were predicted as true."""
  count = count_outcome("true_positives", labels, predictions, weights, name)
  return state.publish(count, metrics_collections, updates_collections)


@tf_export("metrics.false_negatives")
def false_negatives(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The total weight of true labels that were predicted as false."""
  count = count_outcome("false_negatives", labels, predictions, weights, name)
  return state.publish(count, metrics_collections, updates_collections)


@tf_export("metrics.true_negatives")
def true_negatives(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The total weight of false labels that were predicted as false."""
  count = count_outcome("true_negatives", labels, predictions, weights, name)
  return state.publish(count, metrics_collections, updates_collections)


@tf_export("metrics.false_positives")
def false_positives(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The total weight of false labels that were predicted as true."""
  count = count_outcome("false_positives", labels, predictions, weights, name)
  return state.publish(count, metrics_collections, updates_collections)


@tf_export("metrics.precision")
def precision(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share of positive predictions that were right."""
  with variable_scope.variable_scope(name, "precision", [labels, predictions, weights]):
    share = outcome_share("true_positives", "false_positives", labels, predictions, weights)
    return state.publish(share, metrics_collections, updates_collections)


@tf_export("metrics.recall")
def recall(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share of true labels that were found."""
  with variable_scope.variable_scope(name, "recall", [labels, predictions, weights]):
    share = outcome_share("true_positives", "false_negatives", labels, predictions, weights)
    return state.publish(share, metrics_collections, updates_collections)


def _flat_classes(labels: TensorLike, predictions: TensorLike, weights: TensorLike) -> list[Tensor]:
  """Returns labels, predictions and float64 weights as vectors of one length."""
  labels, predictions = (
    array_ops.reshape(math_ops.to_int64(x), [-1]) for x in (labels, predictions)
  )
  predictions.shape.assert_is_compatible_with(labels.shape)
  if weights is not None and (weights := math_ops.to_double(weights)).shape.rank != 0:
    weights = array_ops.reshape(weights, [-1])
  return [labels, predictions, state.weights_for(math_ops.to_double(labels), weights)]


def running_confusion_matrix(
  labels: TensorLike, predictions: TensorLike, num_classes: int, weights: TensorLike = None
) -> tuple[Any, Any]:
  """Returns the running float64 confusion matrix, which has a row for each label."""
  labels, predictions, weights = _flat_classes(labels, predictions, weights)
  batch = confusion_matrix.confusion_matrix(
    labels, predictions, num_classes, dtypes.float64, weights=weights
  )
  return state.running_sum(batch, "total_confusion_matrix", [num_classes, num_classes])


@tf_export("metrics.mean_iou")
def mean_iou(
  labels: TensorLike,
  predictions: TensorLike,
  num_classes: int,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """Intersection over union, averaged over the classes that occur. The update yields the matrix."""
  with variable_scope.variable_scope(name, "mean_iou", [labels, predictions, weights]):
    matrix, update = running_confusion_matrix(labels, predictions, num_classes, weights)
    both = array_ops.diag_part(matrix)
    either = math_ops.reduce_sum(matrix, 0) + math_ops.reduce_sum(matrix, 1) - both
    total = math_ops.to_float(math_ops.reduce_sum(state.ratio(both, either)))
    present = math_ops.count_nonzero(either, dtype=dtypes.float32)
    value = math_ops.div_no_nan(total, present, name="mean_iou")
    return state.publish((value, update), metrics_collections, updates_collections)


@tf_export("metrics.mean_per_class_accuracy")
def mean_per_class_accuracy(
  labels: TensorLike,
  predictions: TensorLike,
  num_classes: int,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The mean of the classes' accuracies, which are what the update yields."""
  with variable_scope.variable_scope(name, "mean_accuracy", [labels, predictions, weights]):
    labels, predictions, weights = _flat_classes(labels, predictions, weights)
    weights = math_ops.to_float(weights)
    right = weights * math_ops.to_float(math_ops.equal(labels, predictions))
    total, count = (
      state.running_sum(array_ops.scatter_nd(labels[:, None], x, [num_classes]), key, [num_classes])
      for key, x in (("total", weights), ("count", right))
    )
    by_class, update = state.derive(state.ratio, count, total)
    value = math_ops.reduce_mean(by_class, name="mean_accuracy")
    return state.publish((value, update), metrics_collections, updates_collections)
