"""What metrics share: their variables, their collections, and lining up their arguments.

A metric is a pair. The update adds a batch to local variables; the value only reads them.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import GraphKeys, Tensor, TensorLike
from tensorflow.python.ops import (
  array_ops,
  confusion_matrix,
  math_ops,
  state_ops,
  variable_scope,
  weights_broadcast_ops,
)

Metric = tuple[Tensor, Tensor]
Keys = Iterable[str] | None


def metric_variable(
  shape: Any, dtype: Any, validate_shape: bool = True, name: str | None = None
) -> Any:
  """Returns a zeroed variable that `tf.local_variables_initializer` resets."""
  return variable_scope.variable(
    lambda: array_ops.zeros(shape, dtype),
    trainable=False,
    collections=[GraphKeys.LOCAL_VARIABLES, GraphKeys.METRIC_VARIABLES],
    validate_shape=validate_shape,
    name=name,
  )


def running_sum(increment: Tensor, name: str, shape: Any = ()) -> tuple[Any, Any]:
  """Returns a new variable, and its value once `increment` has been added."""
  total = metric_variable(shape, increment.dtype.base_dtype, name=name)
  return total, state_ops.assign_add(total, increment, use_locking=True)


def publish(metric: Sequence[Any], metrics_collections: Keys, updates_collections: Keys) -> Metric:
  """Adds the halves of a metric to the collections that are named for them."""
  value, update = metric
  if not isinstance(value, Tensor):
    value = array_ops.identity(value)
  ops.add_to_collections(metrics_collections or [], value)
  ops.add_to_collections(updates_collections or [], update)
  return value, update


def derive(
  formula: Callable[..., Tensor],
  *sums: Sequence[Any],
  names: Sequence[str] = ("value", "update_op"),
) -> Metric:
  """Applies `formula` to the values of `sums`, and again to their updates."""
  value, update = (
    array_ops.identity(formula(*map(ops.convert_to_tensor, halves)), name=name)
    for halves, name in zip(zip(*sums), names)
  )
  return value, update


def ratio(total: Tensor, count: Tensor) -> Tensor:
  """Divides, with zero where `count` is not positive."""
  return math_ops.div_no_nan(total, math_ops.maximum(count, 0))


def aligned_weights(weights: TensorLike, values: Tensor) -> Tensor:
  """Adds or drops a last axis of size 1, if that gives `weights` the rank of `values`."""
  weights = ops.convert_to_tensor(weights)
  have, want = weights.shape.rank, values.shape.rank
  if have == 0:
    return weights
  if have is not None and want is not None:
    if have == want + 1:
      return array_ops.squeeze(weights, [-1])
    return array_ops.expand_dims(weights, -1) if have == want - 1 else weights
  _, weights = confusion_matrix.remove_squeezable_dimensions(values, weights)
  lacks_one = math_ops.equal(array_ops.rank(weights) + 1, array_ops.rank(values))
  extra = array_ops.ones([math_ops.to_int32(lacks_one)], dtypes.int32)
  return array_ops.reshape(weights, array_ops.concat([array_ops.shape(weights), extra], 0))


def aligned(
  predictions: TensorLike, labels: TensorLike, weights: TensorLike
) -> tuple[Tensor, Any, Any]:
  """Makes the ranks equal where a last axis of size 1 is the difference. None stays None."""
  predictions = ops.convert_to_tensor(predictions)
  if labels is not None:
    labels, predictions = confusion_matrix.remove_squeezable_dimensions(labels, predictions)
    predictions.shape.assert_is_compatible_with(labels.shape)
  return predictions, labels, None if weights is None else aligned_weights(weights, predictions)


def weights_for(values: Tensor, weights: TensorLike) -> Tensor:
  """Returns a weight for each of `values`, in their type; 1 if there are no `weights`."""
  if weights is None:
    return array_ops.ones_like(values)
  weights = aligned_weights(math_ops.cast(weights, values.dtype.base_dtype), values)
  return weights_broadcast_ops.broadcast_weights(weights, values)
