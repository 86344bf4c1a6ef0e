"""Error rates, and points on the curves of a binary classifier."""

from collections.abc import Sequence

from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops, variable_scope
from tensorflow.python.ops.streaming import classes, state
from tensorflow.python.ops.streaming.state import Keys, Metric
from tensorflow.python.ops.streaming.thresholds import (
  check_curve,
  curve_points,
  even_thresholds,
  outcome_shares,
  running_outcomes,
  share,
)


def streaming_false_positive_rate(
  predictions: TensorLike,
  labels: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share of false labels that were predicted as true."""
  with variable_scope.variable_scope(name, "false_positive_rate", [predictions, labels, weights]):
    rate = classes.outcome_share("false_positives", "true_negatives", labels, predictions, weights)
    return state.publish(rate, metrics_collections, updates_collections)


def streaming_false_negative_rate(
  predictions: TensorLike,
  labels: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share of true labels that were predicted as false."""
  with variable_scope.variable_scope(name, "false_negative_rate", [predictions, labels, weights]):
    rate = classes.outcome_share("false_negatives", "true_positives", labels, predictions, weights)
    return state.publish(rate, metrics_collections, updates_collections)


def streaming_false_positive_rate_at_thresholds(
  predictions: TensorLike,
  labels: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`streaming_false_positive_rate`, for each threshold."""
  rates = outcome_shares(
    "false_positive_rate", ["fp", "tn"], labels, predictions, thresholds, weights, name
  )
  return state.publish(rates, metrics_collections, updates_collections)


def streaming_false_negative_rate_at_thresholds(
  predictions: TensorLike,
  labels: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`streaming_false_negative_rate`, for each threshold."""
  rates = outcome_shares(
    "false_negative_rate", ["fn", "tp"], labels, predictions, thresholds, weights, name
  )
  return state.publish(rates, metrics_collections, updates_collections)


def streaming_curve_points(
  labels: TensorLike = None,
  predictions: TensorLike = None,
  weights: TensorLike = None,
  num_thresholds: int = 200,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  curve: str = "ROC",
  name: str | None = None,
) -> Metric:
  """The "ROC" or "PR" curve, as a row (x, y) for each threshold."""
  check_curve(curve)

  def points(tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
    return array_ops.stack(curve_points(curve, tp, fn, tn, fp, 1e-7), 1)

  with variable_scope.variable_scope(name, "curve_points", [labels, predictions, weights]):
    counts = running_outcomes(labels, predictions, even_thresholds(num_thresholds), weights)
    return state.publish(
      state.derive(points, *counts.values()), metrics_collections, updates_collections
    )


def recall_at_precision(
  labels: TensorLike,
  predictions: TensorLike,
  precision: float,
  weights: TensorLike = None,
  num_thresholds: int = 200,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
  strict_mode: bool = False,
) -> Metric:
  """The recall where precision is nearest to a target; in `strict_mode`, from above, or else 0."""
  if not 0 <= precision <= 1:
    raise ValueError(f"`precision` must be in the range [0, 1], not {precision}.")

  def recall(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
    excess = share(tp, fp) - precision
    barred = math_ops.to_float((excess < 0) & strict_mode)
    return (share(tp, fn) * (1 - barred))[math_ops.argmin(math_ops.abs(excess) + 2 * barred)]

  with variable_scope.variable_scope(name, "recall_at_precision", [labels, predictions, weights]):
    edges = even_thresholds(num_thresholds)
    counts = running_outcomes(labels, predictions, edges, weights)
    metric = state.derive(recall, counts["tp"], counts["fn"], counts["fp"])
    return state.publish(metric, metrics_collections, updates_collections)


def precision_at_recall(
  labels: TensorLike,
  predictions: TensorLike,
  target_recall: float,
  weights: TensorLike = None,
  num_thresholds: int = 200,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The precision at the highest threshold whose recall meets a target."""
  if not 0 <= target_recall <= 1:
    raise ValueError(f"`target_recall` must be in the range [0, 1], not {target_recall}.")

  def precision(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
    meeting = math_ops.count_nonzero(state.ratio(tp, tp + fn) >= target_recall)
    return (1 - share(fp, tp))[math_ops.maximum(meeting - 1, 0)]

  with variable_scope.variable_scope(name, "precision_at_recall", [labels, predictions, weights]):
    edges = even_thresholds(num_thresholds)
    counts = running_outcomes(labels, predictions, edges, weights)
    metric = state.derive(precision, counts["tp"], counts["fn"], counts["fp"])
    return state.publish(metric, metrics_collections, updates_collections)
