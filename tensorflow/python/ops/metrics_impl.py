"""The functions of `tf.metrics`, and the private ones that programs build their own metrics on."""
# ruff: noqa: F401, F403

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.ops.streaming import classes, ranking, state
from tensorflow.python.ops.streaming.classes import *
from tensorflow.python.ops.streaming.means import *
from tensorflow.python.ops.streaming.ranking import *
from tensorflow.python.ops.streaming.state import Keys, metric_variable
from tensorflow.python.ops.streaming.thresholds import *
from tensorflow.python.ops.streaming.thresholds import running_outcomes

sparse_average_precision_at_k = ranking.average_precision_at_k
sparse_precision_at_k = ranking.precision_at_k
_remove_squeezable_dimensions = state.aligned
_streaming_confusion_matrix = classes.running_confusion_matrix
_streaming_sparse_average_precision_at_top_k = ranking.average_precision_at_top_k


def _aggregate_variable(v: Any, collections: Keys) -> Tensor:
  value = array_ops.identity(v)
  ops.add_to_collections(collections or [], value)
  return value


def _safe_scalar_div(numerator: Tensor, denominator: Tensor, name: str | None) -> Tensor:
  return math_ops.div_no_nan(numerator, denominator, name=name)


def _confusion_matrix_at_thresholds(
  labels: TensorLike,
  predictions: TensorLike,
  thresholds: Sequence[float],
  weights: TensorLike = None,
  includes: Sequence[str] | None = None,
) -> tuple[dict[str, Any], dict[str, Any]]:
  counts = running_outcomes(labels, predictions, thresholds, weights, includes)
  values, updates = ({key: pair[half] for key, pair in counts.items()} for half in (0, 1))
  return values, updates
