"""Metrics of scores in [0, 1], which count as positive where they exceed a threshold."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, check_ops, math_ops, variable_scope
from tensorflow.python.ops.streaming import state
from tensorflow.python.ops.streaming.state import Keys, Metric
from tensorflow.python.util.tf_export import tf_export

EPSILON = 1e-7
_AUC_EPSILON = 1e-6
_OUTCOMES = {
  "tp": "true_positives",
  "fn": "false_negatives",
  "tn": "true_negatives",
  "fp": "false_positives",
}
# How the area between two points of a curve is given a height.
_HEIGHTS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
  "trapezoidal": lambda a, b: (a + b) / 2,
  "careful_interpolation": lambda a, b: (a + b) / 2,
  "minoring": math_ops.minimum,
  "majoring": math_ops.maximum,
}


def even_thresholds(count: int) -> list[float]:
  """Returns thresholds from just below 0 to just above 1."""
  return [-EPSILON, *(i / (count - 1) for i in range(1, count - 1)), 1 + EPSILON]


def _batch_outcomes(
  labels: TensorLike, predictions: TensorLike, thresholds: Sequence[float], weights: TensorLike
) -> dict[str, Tensor]:
  """Sums a histogram of the scores, which costs far less than comparing each with each."""
  scores, labels, weights = state.aligned(
    math_ops.to_float(predictions), math_ops.cast(labels, dtypes.bool), weights
  )
  message = "predictions must be in [0, 1]"
  checks = [
    check_ops.assert_greater_equal(scores, 0.0, message=message),
    check_ops.assert_less_equal(scores, 1.0, message=message),
  ]
  edges, edge_of_threshold = np.unique(np.asarray(thresholds, np.float32), return_inverse=True)
  with ops.control_dependencies(checks):
    bins = array_ops.searchsorted(edges[None], array_ops.reshape(scores, [1, -1]))[0]
  weights = math_ops.to_double(array_ops.reshape(state.weights_for(scores, weights), [-1]))
  cells = 2 * bins + math_ops.to_int32(array_ops.reshape(labels, [-1]))
  histogram = math_ops.unsorted_segment_sum(weights, cells, 2 * (len(edges) + 1))
  histogram = array_ops.reshape(histogram, [-1, 2])
  below, above = (
    math_ops.to_float(array_ops.gather(sums, edge_of_threshold))
    for sums in (
      math_ops.cumsum(histogram, 0),
      math_ops.cumsum(histogram, 0, exclusive=True, reverse=True),
    )
  )
  return {"tp": above[:, 1], "fn": below[:, 1], "tn": below[:, 0], "fp": above[:, 0]}


def running_outcomes(
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  includes: Sequence[str] | None = None,
) -> dict[str, tuple[Any, Any]]:
  """Returns a running count per threshold for each of "tp", "fn", "tn" and "fp" in `includes`."""
  for key in includes or ():
    if key not in _OUTCOMES:
      raise ValueError(f"Invalid key: {key}.")
  batch = _batch_outcomes(labels, predictions, thresholds, weights)
  return {
    key: state.running_sum(batch[key], name, [len(thresholds)])
    for key, name in _OUTCOMES.items()
    if includes is None or key in includes
  }


def _count(
  key: str,
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike,
  name: str | None,
) -> tuple[Any, Any]:
  with variable_scope.variable_scope(name, _OUTCOMES[key], [labels, predictions, weights]):
    return running_outcomes(labels, predictions, thresholds, weights, [key])[key]


@tf_export("metrics.true_positives_at_thresholds")
def true_positives_at_thresholds(
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`true_positives`, for each threshold."""
  count = _count("tp", labels, predictions, thresholds, weights, name)
  return state.publish(count, metrics_collections, updates_collections)


@tf_export("metrics.false_negatives_at_thresholds")
def false_negatives_at_thresholds(
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`false_negatives`, for each threshold."""
  count = _count("fn", labels, predictions, thresholds, weights, name)
  return state.publish(count, metrics_collections, updates_collections)


@tf_export("metrics.true_negatives_at_thresholds")
def true_negatives_at_thresholds(
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`true_negatives`, for each threshold."""
  count = _count("tn", labels, predictions, thresholds, weights, name)
  return state.publish(count, metrics_collections, updates_collections)


@tf_export("metrics.false_positives_at_thresholds")
def false_positives_at_thresholds(
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`false_positives`, for each threshold."""
  count = _count("fp", labels, predictions, thresholds, weights, name)
  return state.publish(count, metrics_collections, updates_collections)


def share(part: Tensor, rest: Tensor) -> Tensor:
  """Returns `part / (part + rest)`, kept finite."""
  return part / (part + rest + EPSILON)


def outcome_shares(
  what: str,
  keys: Sequence[str],
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike,
  name: str | None,
) -> Metric:
  """Returns the metric `what`: at each threshold, the share of the first of two outcomes."""
  with variable_scope.variable_scope(name, f"{what}_at_thresholds", [labels, predictions, weights]):
    counts = running_outcomes(labels, predictions, thresholds, weights, keys)
    names = f"{what}_value", f"{what}_update_op"
    return state.derive(share, *(counts[key] for key in keys), names=names)


@tf_export("metrics.precision_at_thresholds")
def precision_at_thresholds(
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`precision`, for each threshold."""
  metric = outcome_shares("precision", ["tp", "fp"], labels, predictions, thresholds, weights, name)
  return state.publish(metric, metrics_collections, updates_collections)


@tf_export("metrics.recall_at_thresholds")
def recall_at_thresholds(
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`recall`, for each threshold."""
  metric = outcome_shares("recall", ["tp", "fn"], labels, predictions, thresholds, weights, name)
  return state.publish(metric, metrics_collections, updates_collections)


def check_curve(curve: str) -> None:
  if curve not in ("ROC", "PR"):
    raise ValueError(f"curve must be either ROC or PR, {curve} unknown")


def curve_points(
  curve: str, tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor, epsilon: float = _AUC_EPSILON
) -> tuple[Tensor, Tensor]:
  """Returns x and y at each threshold, so with x falling."""
  recall = (tp + epsilon) / (tp + fn + epsilon)
  if curve == "ROC":
    return fp / (fp + tn + epsilon), recall
  return recall, (tp + epsilon) / (tp + fp + epsilon)


def _interpolated_pr_area(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
  """Integrates precision exactly, with the counts linear between thresholds.

  With p = tp + fp and tp = slope * p + offset, the integral of tp / p over tp is
  slope * (the gain in tp + offset * the gain in log p).
  """
  p, gain = tp + fp, tp[:-1] - tp[1:]
  slope = state.ratio(gain, p[:-1] - p[1:])
  offset = tp[1:] - slope * p[1:]
  growth = array_ops.where(
    (p[:-1] > 0) & (p[1:] > 0), state.ratio(p[:-1], p[1:]), array_ops.ones_like(gain)
  )
  areas = slope * (gain + offset * math_ops.log(growth))
  return math_ops.reduce_sum(state.ratio(areas, tp[1:] + fn[1:]))


def _area(curve: str, method: str, tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
  if (curve, method) == ("PR", "careful_interpolation"):
    return _interpolated_pr_area(tp, fn, fp)
  x, y = curve_points(curve, tp, fn, tn, fp)
  return math_ops.reduce_sum((x[:-1] - x[1:]) * _HEIGHTS[method](y[:-1], y[1:]))


@tf_export("metrics.auc")
def auc(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  num_thresholds: int = 200,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  curve: str = "ROC",
  name: str | None = None,
  summation_method: str = "trapezoidal",
  thresholds: Sequence[float] | None = None,
) -> Metric:
  """The area under the "ROC" or "PR" curve, sampled at even or at the given thresholds.

  `summation_method` is "trapezoidal", "minoring", "majoring", or "careful_interpolation", which
  suits "PR" best.
  """
  check_curve(curve)
  if summation_method not in _HEIGHTS:
    raise ValueError(f"Invalid summation_method: {summation_method}. Use one of {list(_HEIGHTS)}.")
  if thresholds is None:
    thresholds = even_thresholds(num_thresholds)
  else:
    thresholds = [-EPSILON, *sorted(thresholds), 1 + EPSILON]
  with variable_scope.variable_scope(name, "auc", [labels, predictions, weights]):
    counts = running_outcomes(labels, predictions, thresholds, weights)
    metric = state.derive(functools.partial(_area, curve, summation_method), *counts.values())
    return state.publish(metric, metrics_collections, updates_collections)


def _check_rate(name: str, rate: float) -> None:
  if not 0 <= rate <= 1:
    raise ValueError(f"`{name}` must be in the range [0, 1], not {rate}.")


@tf_export("metrics.sensitivity_at_specificity")
def sensitivity_at_specificity(
  labels: TensorLike,
  predictions: TensorLike,
  specificity: float,
  weights: TensorLike = None,
  num_thresholds: int = 200,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The sensitivity at the lowest threshold among those that come nearest to `specificity`."""
  _check_rate("specificity", specificity)

  def formula(tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
    return share(tp, fn)[math_ops.argmin(math_ops.abs(share(tn, fp) - specificity))]

  with variable_scope.variable_scope(name, "sensitivity_at_specificity", [labels, predictions]):
    counts = running_outcomes(labels, predictions, even_thresholds(num_thresholds), weights)
    return state.publish(
      state.derive(formula, *counts.values()), metrics_collections, updates_collections
    )


@tf_export("metrics.specificity_at_sensitivity")
def specificity_at_sensitivity(
  labels: TensorLike,
  predictions: TensorLike,
  sensitivity: float,
  weights: TensorLike = None,
  num_thresholds: int = 200,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The specificity at the highest threshold among those that come nearest to `sensitivity`."""
  _check_rate("sensitivity", sensitivity)

  def formula(tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
    return share(tn, fp)[::-1][math_ops.argmin(math_ops.abs(share(tp, fn) - sensitivity)[::-1])]

  with variable_scope.variable_scope(name, "specificity_at_sensitivity", [labels, predictions]):
    counts = running_outcomes(labels, predictions, even_thresholds(num_thresholds), weights)
    return state.publish(
      state.derive(formula, *counts.values()), metrics_collections, updates_collections
    )
