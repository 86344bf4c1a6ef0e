"""Losses that take predictions first, and whose weights line up with the leading axes."""

from tensorflow.contrib.framework.python.ops.arg_scope import add_arg_scope
from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import GraphKeys, Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.ops.losses import losses_impl, util
from tensorflow.python.ops.losses.util import get_losses, get_regularization_losses, get_total_loss

__all__ = [
  "absolute_difference",
  "add_loss",
  "compute_weighted_loss",
  "cosine_distance",
  "get_losses",
  "get_regularization_losses",
  "get_total_loss",
  "hinge_loss",
  "log_loss",
  "mean_pairwise_squared_error",
  "mean_squared_error",
  "sigmoid_cross_entropy",
  "softmax_cross_entropy",
  "sparse_softmax_cross_entropy",
]

_UNREDUCED: dict = {"loss_collection": None, "reduction": losses_impl.Reduction.NONE}


@add_arg_scope
def add_loss(loss: Tensor, loss_collection: str | None = GraphKeys.LOSSES) -> None:
  """Adds `loss` to a collection. An `arg_scope` on this redirects all the losses here."""
  util.add_loss(loss, loss_collection)


def _leading(weights: TensorLike, losses: Tensor) -> Tensor:
  """Gives `weights` the rank of `losses`, by adding or dropping last axes of size 1."""
  weights = math_ops.to_float(weights)
  have, want = weights.shape.rank, losses.shape.rank
  if have == 0:
    return weights
  if have is None or want is None:
    raise ValueError(f"The ranks of losses and weights must be known: {losses}, {weights}")
  if have > want:
    return array_ops.squeeze(weights, [-1])
  return weights[(..., *[None] * (want - have))]


def compute_weighted_loss(
  losses: TensorLike, weights: TensorLike = 1.0, scope: str | None = None
) -> Tensor:
  """Collects and returns the weighted sum, over the number of losses whose weight is not zero."""
  with ops.name_scope(scope, "weighted_loss", [losses, weights]) as scope:
    losses = ops.convert_to_tensor(losses)
    loss = losses_impl.compute_weighted_loss(losses, _leading(weights, losses), scope, None)
    add_loss(loss)
    return loss


def absolute_difference(
  predictions: TensorLike,
  labels: TensorLike = None,
  weights: TensorLike = 1.0,
  scope: str | None = None,
) -> Tensor:
  """See `tf.losses.absolute_difference`."""
  with ops.name_scope(scope, "absolute_difference", [predictions, labels]) as scope:
    losses = losses_impl.absolute_difference(labels, predictions, **_UNREDUCED)
    return compute_weighted_loss(losses, weights, scope)


def mean_squared_error(
  predictions: TensorLike,
  labels: TensorLike = None,
  weights: TensorLike = 1.0,
  scope: str | None = None,
) -> Tensor:
  """See `tf.losses.mean_squared_error`."""
  with ops.name_scope(scope, "mean_squared_error", [predictions, labels]) as scope:
    losses = losses_impl.mean_squared_error(labels, predictions, **_UNREDUCED)
    return compute_weighted_loss(losses, weights, scope)


def log_loss(
  predictions: TensorLike,
  labels: TensorLike = None,
  weights: TensorLike = 1.0,
  epsilon: float = 1e-7,
  scope: str | None = None,
) -> Tensor:
  """See `tf.losses.log_loss`."""
  with ops.name_scope(scope, "log_loss", [predictions, labels]) as scope:
    losses = losses_impl.log_loss(labels, predictions, epsilon=epsilon, **_UNREDUCED)
    return compute_weighted_loss(losses, weights, scope)


def hinge_loss(logits: TensorLike, labels: TensorLike = None, scope: str | None = None) -> Tensor:
  """Returns `tf.losses.hinge_loss` of each element, and collects nothing."""
  return losses_impl.hinge_loss(labels, logits, scope=scope, **_UNREDUCED)


def cosine_distance(
  predictions: TensorLike,
  labels: TensorLike = None,
  axis: int | None = None,
  weights: TensorLike = 1.0,
  scope: str | None = None,
  dim: int | None = None,
) -> Tensor:
  """See `tf.losses.cosine_distance`. Here `weights` lacks the axis."""
  with ops.name_scope(scope, "cosine_distance_loss", [predictions, labels]) as scope:
    losses = losses_impl.cosine_distance(labels, predictions, axis, dim=dim, **_UNREDUCED)
    losses = array_ops.squeeze(losses, [dim if axis is None else axis])
    return compute_weighted_loss(losses, weights, scope)


def mean_pairwise_squared_error(
  predictions: TensorLike,
  labels: TensorLike = None,
  weights: TensorLike = 1.0,
  scope: str | None = None,
) -> Tensor:
  """As in `tf.losses`, but the pairs include each element with itself."""
  with ops.name_scope(scope, "mean_pairwise_squared_error", [predictions, labels]):
    predictions, labels = math_ops.to_float(predictions), math_ops.to_float(labels)
    predictions.shape.assert_is_compatible_with(labels.shape)
    errors = predictions - labels
    axes = math_ops.range(1, array_ops.rank(errors))
    deviations = errors - math_ops.reduce_mean(errors, axes, keepdims=True)
    losses = 2 * math_ops.reduce_mean(math_ops.square(deviations), axes)
    loss = math_ops.reduce_sum(losses * _leading(weights, losses), name="value")
    add_loss(loss)
    return loss


def sigmoid_cross_entropy(
  logits: TensorLike,
  multi_class_labels: TensorLike,
  weights: TensorLike = 1.0,
  label_smoothing: float = 0,
  scope: str | None = None,
) -> Tensor:
  """See `tf.losses.sigmoid_cross_entropy`."""
  with ops.name_scope(scope, "sigmoid_cross_entropy_loss", [logits, multi_class_labels]) as scope:
    losses = losses_impl.sigmoid_cross_entropy(
      multi_class_labels, logits, 1.0, label_smoothing, **_UNREDUCED
    )
    return compute_weighted_loss(losses, weights, scope)


def softmax_cross_entropy(
  logits: TensorLike,
  onehot_labels: TensorLike,
  weights: TensorLike = 1.0,
  label_smoothing: float = 0,
  scope: str | None = None,
) -> Tensor:
  """See `tf.losses.softmax_cross_entropy`."""
  with ops.name_scope(scope, "softmax_cross_entropy_loss", [logits, onehot_labels]) as scope:
    losses = losses_impl.softmax_cross_entropy(
      onehot_labels, logits, 1.0, label_smoothing, **_UNREDUCED
    )
    return compute_weighted_loss(losses, weights, scope)


def sparse_softmax_cross_entropy(
  logits: TensorLike, labels: TensorLike, weights: TensorLike = 1.0, scope: str | None = None
) -> Tensor:
  """See `tf.losses.sparse_softmax_cross_entropy`."""
  with ops.name_scope(scope, "sparse_softmax_cross_entropy_loss", [logits, labels]) as scope:
    losses = losses_impl.sparse_softmax_cross_entropy(labels, logits, **_UNREDUCED)
    return compute_weighted_loss(losses, weights, scope)
