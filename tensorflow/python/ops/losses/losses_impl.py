"""Weighted losses. Each adds its result to a collection; see `compute_weighted_loss`."""

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import GraphKeys, Tensor, TensorLike
from tensorflow.python.ops import (
  array_ops,
  confusion_matrix,
  math_ops,
  nn_impl,
  nn_ops,
  weights_broadcast_ops,
)
from tensorflow.python.ops.losses import util
from tensorflow.python.util import deprecation
from tensorflow.python.util.tf_export import tf_export


@tf_export("losses.Reduction")
class Reduction:
  """What becomes of the weighted losses: kept, added up, or added up and divided."""

  NONE = "none"
  SUM = "weighted_sum"
  MEAN = "weighted_mean"  # Divided by the sum of the weights.
  SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"  # Divided by the number of losses.
  SUM_BY_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"
  SUM_OVER_NONZERO_WEIGHTS = SUM_BY_NONZERO_WEIGHTS

  @classmethod
  def all(cls) -> tuple[str, ...]:
    return (
      cls.NONE,
      cls.SUM,
      cls.MEAN,
      cls.SUM_OVER_BATCH_SIZE,
      cls.SUM_OVER_NONZERO_WEIGHTS,
      cls.SUM_BY_NONZERO_WEIGHTS,
    )

  @classmethod
  def validate(cls, key: str) -> None:
    if key not in cls.all():
      raise ValueError(f"Invalid Reduction Key {key!r}: it must be one of {cls.all()}.")


def _divisor(losses: Tensor, weights: Tensor, reduction: str) -> Tensor:
  """`weights` is a scalar, or has the shape of `losses`."""
  size = math_ops.cast(array_ops.size(losses), losses.dtype)
  if reduction == Reduction.SUM_OVER_BATCH_SIZE:
    return size
  if reduction == Reduction.SUM_BY_NONZERO_WEIGHTS:
    weights = math_ops.cast(math_ops.not_equal(weights, 0), losses.dtype)
  return weights * size if weights.shape.rank == 0 else math_ops.reduce_sum(weights)


@tf_export("losses.compute_weighted_loss")
def compute_weighted_loss(
  losses: TensorLike,
  weights: TensorLike = 1.0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """Weighs and reduces `losses`, and adds the result to a collection.

  Args:
    losses: Any shape.
    weights: A scalar, or of the rank of `losses` with each size either the same or 1.
    scope: The name scope.
    loss_collection: The collection; None for none.
    reduction: One of `Reduction`. A division by zero gives zero.
  """
  Reduction.validate(reduction)
  with ops.name_scope(scope, "weighted_loss", [losses, weights]):
    losses = ops.convert_to_tensor(losses)
    dtype = losses.dtype.base_dtype
    # A sum or a count in half precision would overflow.
    wide = dtypes.float64 if dtype == dtypes.float64 else dtypes.float32
    values, weights = math_ops.cast(losses, wide), math_ops.cast(weights, wide)
    if weights.shape.rank != 0:
      weights = weights_broadcast_ops.broadcast_weights(weights, values)
    loss = math_ops.multiply(values, weights)
    if reduction != Reduction.NONE:
      loss = math_ops.reduce_sum(loss)
    if reduction not in (Reduction.NONE, Reduction.SUM):
      loss = math_ops.div_no_nan(loss, _divisor(values, weights, reduction), name="value")
    loss = math_ops.cast(loss, dtype)
    util.add_loss(loss, loss_collection)
    return loss


def _require(**arguments: TensorLike) -> None:
  for name, value in arguments.items():
    if value is None:
      raise ValueError(f"{name} must not be None.")


def _alike(dtype: dtypes.DType, **arguments: TensorLike) -> tuple[Tensor, Tensor]:
  """Casts two arguments, which must have the same shape."""
  _require(**arguments)
  labels, predictions = (math_ops.cast(value, dtype) for value in arguments.values())
  predictions.shape.assert_is_compatible_with(labels.shape)
  return labels, predictions


@tf_export("losses.absolute_difference")
def absolute_difference(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = 1.0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """The loss `|predictions - labels|`."""
  with ops.name_scope(scope, "absolute_difference", [labels, predictions, weights]) as scope:
    labels, predictions = _alike(dtypes.float32, labels=labels, predictions=predictions)
    losses = math_ops.abs(predictions - labels)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@tf_export("losses.mean_squared_error")
def mean_squared_error(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = 1.0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """The loss `(predictions - labels)**2`."""
  with ops.name_scope(scope, "mean_squared_error", [labels, predictions, weights]) as scope:
    labels, predictions = _alike(dtypes.float32, labels=labels, predictions=predictions)
    losses = math_ops.squared_difference(predictions, labels)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@tf_export("losses.huber_loss")
def huber_loss(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = 1.0,
  delta: TensorLike = 1.0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """Half the squared error up to an error of `delta`, and a straight line from there on."""
  with ops.name_scope(scope, "huber_loss", [labels, predictions, weights]) as scope:
    labels, predictions = _alike(dtypes.float32, labels=labels, predictions=predictions)
    error = math_ops.abs(predictions - labels)
    capped = math_ops.minimum(error, delta)
    losses = capped * (error - 0.5 * capped)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@tf_export("losses.log_loss")
def log_loss(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = 1.0,
  epsilon: TensorLike = 1e-7,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """The cross entropy of probabilities, to which `epsilon` is added inside the logarithms."""
  with ops.name_scope(scope, "log_loss", [labels, predictions, weights]) as scope:
    labels, predictions = _alike(dtypes.float32, labels=labels, predictions=predictions)
    log_yes, log_no = math_ops.log(predictions + epsilon), math_ops.log(1 - predictions + epsilon)
    losses = (labels - 1) * log_no - labels * log_yes
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@tf_export("losses.hinge_loss")
def hinge_loss(
  labels: TensorLike,
  logits: TensorLike,
  weights: TensorLike = 1.0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """How far `logits` fall short of 1 where `labels` is 1, and of -1 where it is 0."""
  with ops.name_scope(scope, "hinge_loss", [labels, logits, weights]) as scope:
    labels, logits = _alike(dtypes.float32, labels=labels, logits=logits)
    losses = nn_ops.relu(1 - (2 * labels - 1) * logits)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@tf_export("losses.cosine_distance")
def cosine_distance(
  labels: TensorLike,
  predictions: TensorLike,
  axis: int | None = None,
  weights: TensorLike = 1.0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
  dim: int | None = None,
) -> Tensor:
  """One minus the dot product along `axis`, formerly `dim`. The vectors must have length 1."""
  axis = deprecation.deprecated_argument_lookup("axis", axis, "dim", dim)
  if axis is None:
    raise ValueError("You must specify 'axis'.")
  with ops.name_scope(scope, "cosine_distance_loss", [labels, predictions, weights]) as scope:
    labels, predictions = _alike(dtypes.float32, labels=labels, predictions=predictions)
    losses = 1 - math_ops.reduce_sum(labels * predictions, [axis], keepdims=True)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@tf_export("losses.mean_pairwise_squared_error")
def mean_pairwise_squared_error(
  labels: TensorLike,
  predictions: TensorLike,
  weights: TensorLike = 1.0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
) -> Tensor:
  """Sums, over the batch, the mean squared difference between the errors of any two elements."""
  with ops.name_scope(scope, "mean_pairwise_squared_error", [labels, predictions, weights]):
    labels, predictions = _alike(dtypes.float32, labels=labels, predictions=predictions)
    errors, weights = predictions - labels, math_ops.to_float(weights)
    axes = math_ops.range(1, array_ops.rank(errors))
    present = math_ops.to_float(math_ops.not_equal(weights, 0))
    count, total, squares = (
      math_ops.reduce_sum(x, axes, keepdims=True)
      for x in (weights_broadcast_ops.broadcast_weights(present, errors), errors, errors * errors)
    )
    spread = squares - math_ops.div_no_nan(total * total, count)
    losses = math_ops.div_no_nan(2 * spread, math_ops.maximum(count - 1, 0))
    loss = math_ops.reduce_sum(losses * weights, name="value")
    util.add_loss(loss, loss_collection)
    return loss


def _smoothed(labels: Tensor, smoothing: TensorLike, classes: TensorLike) -> Tensor:
  if not isinstance(smoothing, Tensor) and smoothing <= 0:
    return labels
  return labels * (1 - smoothing) + smoothing / math_ops.cast(classes, labels.dtype)


@tf_export("losses.sigmoid_cross_entropy")
def sigmoid_cross_entropy(
  multi_class_labels: TensorLike,
  logits: TensorLike,
  weights: TensorLike = 1.0,
  label_smoothing: TensorLike = 0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """The cross entropy of each logit by itself. `label_smoothing` moves the labels towards 0.5."""
  _require(logits=logits)
  values = [multi_class_labels, logits, weights]
  with ops.name_scope(scope, "sigmoid_cross_entropy_loss", values) as scope:
    dtype = (logits := ops.convert_to_tensor(logits)).dtype.base_dtype
    labels, logits = _alike(dtype, multi_class_labels=multi_class_labels, logits=logits)
    losses = nn_impl.sigmoid_cross_entropy_with_logits(
      labels=_smoothed(labels, label_smoothing, 2), logits=logits, name="xentropy"
    )
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@tf_export("losses.softmax_cross_entropy")
def softmax_cross_entropy(
  onehot_labels: TensorLike,
  logits: TensorLike,
  weights: TensorLike = 1.0,
  label_smoothing: TensorLike = 0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """The cross entropy along the last axis, which `weights` lacks. Labels get no gradient.

  `label_smoothing` moves the labels towards the uniform distribution.
  """
  _require(logits=logits)
  values = [onehot_labels, logits, weights]
  with ops.name_scope(scope, "softmax_cross_entropy_loss", values) as scope:
    dtype = (logits := ops.convert_to_tensor(logits)).dtype.base_dtype
    labels, logits = _alike(dtype, onehot_labels=onehot_labels, logits=logits)
    labels = _smoothed(labels, label_smoothing, array_ops.shape(labels)[-1])
    losses = nn_ops.softmax_cross_entropy_with_logits_v2(
      labels=array_ops.stop_gradient(labels), logits=logits, name="xentropy"
    )
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@tf_export("losses.sparse_softmax_cross_entropy")
def sparse_softmax_cross_entropy(
  labels: TensorLike,
  logits: TensorLike,
  weights: TensorLike = 1.0,
  scope: str | None = None,
  loss_collection: str | None = GraphKeys.LOSSES,
  reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
  """The cross entropy of classes given by number. `labels` and `weights` may end in a size 1."""
  _require(labels=labels, logits=logits)
  values = [labels, logits, weights]
  with ops.name_scope(scope, "sparse_softmax_cross_entropy_loss", values) as scope:
    labels, logits = confusion_matrix.remove_squeezable_dimensions(labels, logits, 1)
    losses = nn_ops.sparse_softmax_cross_entropy_with_logits(
      labels=labels, logits=logits, name="xentropy"
    )
    _, weights = confusion_matrix.remove_squeezable_dimensions(losses, weights)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)
