"""Metrics of the k best-scored classes. They are float64, and NaN until something is counted.

`labels` lists each example's true classes along its last axis, densely or sparsely. With one true
class each, that axis may be left out. `weights` has one value per example.
"""

from typing import Any

from tensorflow.python.framework import dtypes, ops, sparse_tensor
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.ops import array_ops, math_ops, nn_ops, sets_impl, sparse_layouts, sparse_ops
from tensorflow.python.ops.streaming import state
from tensorflow.python.ops.streaming.state import Keys, Metric
from tensorflow.python.util.tf_export import tf_export


def at_k_name(name: str, k: int | None, class_id: int | None = None) -> str:
  return f"{name}_at_{'k' if k is None else k}{'' if class_id is None else f'_class{class_id}'}"


def _label_lists(labels: Any, top: Tensor) -> Any:
  """Returns `labels` as int64, with the rank of `top`."""
  labels = math_ops.to_int64(sparse_tensor.convert_to_tensor_or_sparse_tensor(labels))
  have, want = labels.shape.rank, top.shape.rank
  if have is not None and want is not None:
    if have == want:
      return labels
    if have != want - 1:
      raise ValueError(f"Unexpected labels shape {labels.shape} for predictions shape {top.shape}.")
    if isinstance(labels, Tensor):
      return array_ops.expand_dims(labels, -1)
  shape = array_ops.shape(labels)
  extra = array_ops.ones([array_ops.rank(top) - array_ops.size(shape)], dtypes.int32)
  reshape = array_ops.reshape if isinstance(labels, Tensor) else sparse_layouts.sparse_reshape
  return reshape(labels, array_ops.concat([shape, extra], 0))


def _weighted_sum(values: Tensor, weights: TensorLike) -> Tensor:
  values = math_ops.to_double(values)
  return math_ops.reduce_sum(values * state.weights_for(values, weights))


def _hit_rate(
  what: str,
  labels: Any,
  top: TensorLike,
  k: int | None,
  class_id: int | None,
  weights: TensorLike,
  name: str | None,
) -> Metric:
  """`what` is "precision" or "recall"."""

  def count(outcome: str, classes: SparseTensor) -> tuple[Any, Any]:
    if class_id is not None:
      classes = sparse_ops.sparse_retain(classes, math_ops.equal(classes.values, class_id))
    total = _weighted_sum(sets_impl.set_size(classes), weights)
    return state.running_sum(total, at_k_name(outcome, k, class_id))

  with ops.name_scope(name, at_k_name(what, k, class_id), [labels, top, weights]) as scope:
    top = math_ops.to_int64(top)
    labels = _label_lists(labels, top)
    hits = count("true_positive", sets_impl.set_intersection(top, labels))
    wrong = sets_impl.set_difference(top, labels, aminusb=what == "precision")
    misses = count("false_positive" if what == "precision" else "false_negative", wrong)
    return state.derive(lambda a, b: a / (a + b), hits, misses, names=(scope, "update"))


@tf_export("metrics.precision_at_top_k")
def precision_at_top_k(
  labels: Any,
  predictions_idx: TensorLike,
  k: int | None = None,
  class_id: int | None = None,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share of the listed predictions, or of those of `class_id`, that are among the labels."""
  metric = _hit_rate("precision", labels, predictions_idx, k, class_id, weights, name)
  return state.publish(metric, metrics_collections, updates_collections)


@tf_export("metrics.recall_at_top_k")
def recall_at_top_k(
  labels: Any,
  predictions_idx: TensorLike,
  k: int | None = None,
  class_id: int | None = None,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The share of the labels, or of those of `class_id`, that are among the listed predictions."""
  metric = _hit_rate("recall", labels, predictions_idx, k, class_id, weights, name)
  return state.publish(metric, metrics_collections, updates_collections)


@tf_export("metrics.precision_at_k", "metrics.sparse_precision_at_k")
def precision_at_k(
  labels: Any,
  predictions: TensorLike,
  k: int,
  class_id: int | None = None,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`precision_at_top_k` of the `k` highest of the scores in `predictions`."""
  top = nn_ops.top_k(predictions, k)[1]
  return precision_at_top_k(
    labels, top, k, class_id, weights, metrics_collections, updates_collections, name
  )


@tf_export("metrics.recall_at_k")
def recall_at_k(
  labels: Any,
  predictions: TensorLike,
  k: int,
  class_id: int | None = None,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`recall_at_top_k` of the `k` highest of the scores in `predictions`."""
  top = nn_ops.top_k(predictions, k)[1]
  return recall_at_top_k(
    labels, top, k, class_id, weights, metrics_collections, updates_collections, name
  )


def average_precision_at_top_k(
  labels: Any,
  predictions_idx: TensorLike,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """`average_precision_at_k` of classes that are listed best first."""
  values = [labels, predictions_idx, weights]
  with ops.name_scope(name, "average_precision_at_top_k", values) as scope:
    top = math_ops.to_int64(predictions_idx)
    labels, k = _label_lists(labels, top), array_ops.shape(top)[-1]
    if isinstance(labels, SparseTensor):
      label_count = sets_impl.set_size(labels)
      labels = sparse_ops.sparse_tensor_to_dense(labels, -1)
    else:
      label_count = array_ops.shape(labels)[-1]
    hits = math_ops.reduce_any(math_ops.equal(top[..., None], labels[..., None, :]), -1)
    hits = math_ops.to_double(hits)
    precisions = math_ops.cumsum(hits, -1) / math_ops.to_double(math_ops.range(1, k + 1))
    possible = math_ops.to_double(math_ops.minimum(label_count, k))
    averages = state.ratio(math_ops.reduce_sum(hits * precisions, -1), possible)
    count = state.running_sum(math_ops.reduce_sum(state.weights_for(averages, weights)), "max")
    total = state.running_sum(_weighted_sum(averages, weights), "total")
    metric = state.derive(state.ratio, total, count, names=("mean", scope))
    return state.publish(metric, metrics_collections, updates_collections)


@tf_export("metrics.average_precision_at_k", "metrics.sparse_average_precision_at_k")
def average_precision_at_k(
  labels: Any,
  predictions: TensorLike,
  k: int,
  weights: TensorLike = None,
  metrics_collections: Keys = None,
  updates_collections: Keys = None,
  name: str | None = None,
) -> Metric:
  """The mean, over examples, of the precision at each of the first `k` places that is a hit."""
  if k < 1:
    raise ValueError(f"Invalid k={k}.")
  top, name = nn_ops.top_k(predictions, k)[1], name or at_k_name("average_precision", k)
  return average_precision_at_top_k(
    labels, top, weights, metrics_collections, updates_collections, name
  )
