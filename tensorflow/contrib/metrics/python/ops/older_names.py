"""The functions of `tf.metrics` under their older names, which take predictions before labels."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework.ops import TensorLike
from tensorflow.python.ops import math_ops, nn_ops
from tensorflow.python.ops.streaming import classes, means, ranking, thresholds
from tensorflow.python.ops.streaming.state import Keys, Metric
from tensorflow.python.ops.streaming.thresholds import running_outcomes


def _predictions_first(metric: Callable[..., Metric]) -> Callable[..., Metric]:
  current = inspect.signature(metric)
  labels, predictions, *rest = current.parameters.values()
  older = current.replace(parameters=[predictions, labels, *rest])

  @functools.wraps(metric)
  def swapped(*args: Any, **kwargs: Any) -> Metric:
    return metric(**older.bind(*args, **kwargs).arguments)

  swapped.__signature__ = older  # type: ignore[attr-defined]
  return swapped


def _count_at_thresholds(
  outcome: str,
  predictions: TensorLike,
  labels: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
) -> Metric:
  return running_outcomes(labels, predictions, thresholds, weights, [outcome])[outcome]


streaming_mean = means.mean
streaming_mean_tensor = means.mean_tensor
streaming_percentage_less = means.percentage_below
streaming_accuracy = _predictions_first(means.accuracy)
streaming_mean_absolute_error = _predictions_first(means.mean_absolute_error)
streaming_mean_cosine_distance = _predictions_first(means.mean_cosine_distance)
streaming_mean_relative_error = _predictions_first(means.mean_relative_error)
streaming_mean_squared_error = _predictions_first(means.mean_squared_error)
streaming_root_mean_squared_error = _predictions_first(means.root_mean_squared_error)

streaming_true_positives = _predictions_first(classes.true_positives)
streaming_true_negatives = _predictions_first(classes.true_negatives)
streaming_false_positives = _predictions_first(classes.false_positives)
streaming_false_negatives = _predictions_first(classes.false_negatives)
streaming_precision = _predictions_first(classes.precision)
streaming_recall = _predictions_first(classes.recall)
streaming_mean_iou = _predictions_first(classes.mean_iou)

streaming_auc = _predictions_first(thresholds.auc)
streaming_precision_at_thresholds = _predictions_first(thresholds.precision_at_thresholds)
streaming_recall_at_thresholds = _predictions_first(thresholds.recall_at_thresholds)
streaming_sensitivity_at_specificity = _predictions_first(thresholds.sensitivity_at_specificity)
streaming_specificity_at_sensitivity = _predictions_first(thresholds.specificity_at_sensitivity)
streaming_true_positives_at_thresholds = functools.partial(_count_at_thresholds, "tp")
streaming_true_negatives_at_thresholds = functools.partial(_count_at_thresholds, "tn")
streaming_false_positives_at_thresholds = functools.partial(_count_at_thresholds, "fp")
streaming_false_negatives_at_thresholds = functools.partial(_count_at_thresholds, "fn")

streaming_sparse_average_precision_at_k = _predictions_first(ranking.average_precision_at_k)
streaming_sparse_precision_at_k = _predictions_first(ranking.precision_at_k)
streaming_sparse_recall_at_k = _predictions_first(ranking.recall_at_k)


def streaming_recall_at_k(
  predictions: TensorLike,
  labels: TensorLike,
  k: int,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share of examples whose one label is among the `k` best-scored classes."""
  found = nn_ops.in_top_k(math_ops.to_float(predictions), labels, k)
  return means.mean(
    found, weights, metrics_collections, updates_collections, name or ranking.at_k_name("recall", k)
  )


def streaming_sparse_precision_at_top_k(
  top_k_predictions: TensorLike,
  labels: Any,
  class_id: int | None = None,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """See `tf.metrics.precision_at_top_k`."""
  return ranking.precision_at_top_k(
    labels,
    top_k_predictions,
    None,
    class_id,
    weights,
    metrics_collections,
    updates_collections,
    name,
  )


def sparse_recall_at_top_k(
  labels: Any,
  top_k_predictions: TensorLike,
  class_id: int | None = None,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """See `tf.metrics.recall_at_top_k`."""
  return ranking.recall_at_top_k(
    labels,
    top_k_predictions,
    None,
    class_id,
    weights,
    metrics_collections,
    updates_collections,
    name,
  )


def streaming_sparse_average_precision_at_top_k(
  top_k_predictions: TensorLike,
  labels: Any,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`tf.metrics.average_precision_at_k` of classes that are listed best first."""
  return ranking.average_precision_at_top_k(
    labels, top_k_predictions, weights, metrics_collections, updates_collections, name
  )
