"""Metrics that are weighted means. In each, the update also yields the new value."""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import TensorLike
from tensorflow.python.ops import array_ops, math_ops, variable_scope
from tensorflow.python.ops.streaming import state
from tensorflow.python.ops.streaming.state import Keys, Metric
from tensorflow.python.util.tf_export import tf_export


@tf_export("metrics.mean")
def mean(
  values: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """Returns the mean of all the `values` so far, and the tensor to run for each batch.

  Args:
    values: Any shape.
    weights: A scalar, or of the rank of `values` with each size either the same or 1.
    metrics_collections: Collections to add the value to.
    updates_collections: Collections to add the update to.
    name: The scope of the local variables.
  """
  with variable_scope.variable_scope(name, "mean", [values, weights]):
    values = math_ops.to_float(values)
    weights = state.weights_for(values, weights)
    batch_total, batch_count = math_ops.reduce_sum(values * weights), math_ops.reduce_sum(weights)
    total = state.running_sum(batch_total, "total")
    with ops.control_dependencies([batch_total]):  # A batch that fails must not be counted.
      batch_count = array_ops.identity(batch_count)
    metric = state.derive(state.ratio, total, state.running_sum(batch_count, "count"))
    return state.publish(metric, metrics_collections, updates_collections)


@tf_export("metrics.mean_tensor")
def mean_tensor(
  values: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The mean of each element over the batches. The shape of `values` must be known."""
  with variable_scope.variable_scope(name, "mean", [values, weights]):
    values = math_ops.to_float(values)
    weights = state.weights_for(values, weights)
    with ops.control_dependencies([values]):
      weights = array_ops.identity(weights)
    total = state.running_sum(values * weights, "total_tensor", values.shape)
    count = state.running_sum(weights, "count_tensor", values.shape)
    return state.publish(
      state.derive(state.ratio, total, count), metrics_collections, updates_collections
    )


@tf_export("metrics.accuracy")
def accuracy(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share of `predictions` that equal their `labels`."""
  predictions, labels, weights = state.aligned(predictions, labels, weights)
  if predictions.dtype.base_dtype != labels.dtype.base_dtype:
    predictions = math_ops.cast(predictions, labels.dtype.base_dtype)
  return mean(
    math_ops.equal(predictions, labels),
    weights,
    metrics_collections,
    updates_collections,
    name or "accuracy",
  )


@tf_export("metrics.percentage_below")
def percentage_below(
  values: TensorLike,
  threshold: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share, from 0 to 1, of `values` that are less than `threshold`."""
  name = name or "percentage_below_threshold"
  return mean(
    math_ops.less(values, threshold), weights, metrics_collections, updates_collections, name
  )


@tf_export("metrics.mean_absolute_error")
def mean_absolute_error(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The mean of `|predictions - labels|`."""
  predictions, labels, weights = state.aligned(predictions, labels, weights)
  errors = math_ops.abs(predictions - labels)
  return mean(
    errors, weights, metrics_collections, updates_collections, name or "mean_absolute_error"
  )


@tf_export("metrics.mean_relative_error")
def mean_relative_error(
  labels: TensorLike,
  predictions: TensorLike,
  normalizer: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The mean of `|predictions - labels| / normalizer`, counting a division by zero as zero."""
  predictions, labels, weights = state.aligned(predictions, labels, weights)
  errors, normalizer, _ = state.aligned(math_ops.abs(predictions - labels), normalizer, None)
  errors = math_ops.div_no_nan(math_ops.to_float(errors), math_ops.to_float(normalizer))
  return mean(
    errors, weights, metrics_collections, updates_collections, name or "mean_relative_error"
  )


@tf_export("metrics.mean_squared_error")
def mean_squared_error(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The mean of `(predictions - labels)**2`."""
  predictions, labels, weights = state.aligned(predictions, labels, weights)
  errors = math_ops.squared_difference(predictions, labels)
  return mean(
    errors, weights, metrics_collections, updates_collections, name or "mean_squared_error"
  )


@tf_export("metrics.root_mean_squared_error")
def root_mean_squared_error(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The square root of `mean_squared_error`."""
  squares = mean_squared_error(labels, predictions, weights, name=name or "root_mean_squared_error")
  return state.publish(
    [math_ops.sqrt(half) for half in squares], metrics_collections, updates_collections
  )


@tf_export("metrics.mean_cosine_distance")
def mean_cosine_distance(
  labels: TensorLike,
  predictions: TensorLike,
  dim: int,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """One minus the mean dot product along the axis `dim`. The vectors must have length 1."""
  predictions, labels, weights = state.aligned(predictions, labels, weights)
  cosines = math_ops.reduce_sum(predictions * labels, [dim], keepdims=True)
  cosine = mean(cosines, weights, name=name or "mean_cosine_distance")
  return state.publish(
    [math_ops.subtract(1.0, half) for half in cosine], metrics_collections, updates_collections
  )
