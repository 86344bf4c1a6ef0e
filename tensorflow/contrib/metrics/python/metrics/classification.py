"""Scores of a classifier."""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import math_ops, variable_scope
from tensorflow.python.ops.streaming import state, thresholds
from tensorflow.python.ops.streaming.state import Keys, Metric


def accuracy(
  predictions: TensorLike, labels: TensorLike, weights: TensorLike = None, name: str | None = None
) -> Tensor:
  """Returns the share of one batch's `predictions` that are right. It keeps no state."""
  with ops.name_scope(name, "accuracy", [predictions, labels]):
    predictions, labels = ops.convert_to_tensor(predictions), ops.convert_to_tensor(labels)
    if labels.dtype.is_floating or labels.dtype.is_complex:
      raise ValueError(f"Labels should have bool, integer, or string dtype, not {labels.dtype!r}")
    if not labels.dtype.is_compatible_with(predictions.dtype.base_dtype):
      raise ValueError(f"Dtypes of predictions and labels should match: {predictions}, {labels}")
    right = math_ops.to_float(math_ops.equal(predictions, labels))
    weights = state.weights_for(right, weights)
    return math_ops.reduce_sum(right * weights) / math_ops.reduce_sum(weights)


def f1_score(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  num_thresholds: int = 200,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The best harmonic mean of precision and recall that any threshold gives."""

  def best(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
    return math_ops.reduce_max(state.ratio(2 * tp, 2 * tp + fn + fp))

  with variable_scope.variable_scope(name, "f1", [labels, predictions, weights]):
    edges = thresholds.even_thresholds(num_thresholds)
    counts = thresholds.running_outcomes(labels, predictions, edges, weights, ["tp", "fn", "fp"])
    return state.publish(
      state.derive(best, *counts.values()), metrics_collections, updates_collections
    )
