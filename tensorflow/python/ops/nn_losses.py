"""Losses that are computed element by element."""

import math

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, math_ops, nn_softmax
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

l2_loss = tf_export("nn.l2_loss")(gen_nn_ops.l2_loss)


def _same_shaped(**arguments: TensorLike) -> tuple[Tensor, Tensor]:
  a, b = (ops.convert_to_tensor(value, name=name) for name, value in arguments.items())
  if not a.shape.is_compatible_with(b.shape):
    raise ValueError(f"{' and '.join(arguments)} must have the same shape ({a.shape} vs {b.shape})")
  return a, b


def _hinge_and_rest(logits: Tensor) -> tuple[Tensor, Tensor]:
  """Returns `max(logits, 0)`, and what `softplus(logits)` adds to that.

  Both take the same side at zero, so the derivatives of their sum are right there too.
  """
  zeros = array_ops.zeros_like(logits)
  positive = logits >= zeros
  minus_size = array_ops.where(positive, -logits, logits)
  return array_ops.where(positive, logits, zeros), math_ops.log1p(math_ops.exp(minus_size))


@tf_export("nn.sigmoid_cross_entropy_with_logits")
def sigmoid_cross_entropy_with_logits(
  _sentinel: None = None,
  labels: TensorLike = None,
  logits: TensorLike = None,
  name: str | None = None,
) -> Tensor:
  """Returns `-labels * log(p) - (1 - labels) * log(1 - p)`, where `p = sigmoid(logits)`."""
  nn_softmax._ensure_xent_args("sigmoid_cross_entropy_with_logits", _sentinel, labels, logits)
  with ops.name_scope(name, "logistic_loss", [logits, labels]) as scope:
    logits, labels = _same_shaped(logits=logits, labels=labels)
    hinge, rest = _hinge_and_rest(logits)
    # The large terms cancel first, so the small loss of a confident guess survives.
    return math_ops.add(hinge - logits * labels, rest, name=scope)


@tf_export("nn.weighted_cross_entropy_with_logits")
def weighted_cross_entropy_with_logits(
  labels: TensorLike = None,
  logits: TensorLike = None,
  pos_weight: TensorLike = None,
  name: str | None = None,
  targets: TensorLike = None,
) -> Tensor:
  """Like `sigmoid_cross_entropy_with_logits`, with the first term multiplied by `pos_weight`."""
  labels = deprecated_argument_lookup("labels", labels, "targets", targets)
  with ops.name_scope(name, "logistic_loss", [logits, labels]) as scope:
    logits, labels = _same_shaped(logits=logits, labels=labels)
    hinge, rest = _hinge_and_rest(-logits)
    weight = 1 + (pos_weight - 1) * labels
    return math_ops.add((1 - labels) * logits, weight * (hinge + rest), name=scope)


@tf_export("nn.log_poisson_loss")
def log_poisson_loss(
  targets: TensorLike,
  log_input: TensorLike,
  compute_full_loss: bool = False,
  name: str | None = None,
) -> Tensor:
  """Returns the negative log-likelihood of the counts `targets` at the rate `exp(log_input)`.

  The constant `log(targets!)` is left out unless `compute_full_loss`, which adds it by Stirling's
  approximation.
  """
  with ops.name_scope(name, "log_poisson_loss", [log_input, targets]):
    log_input, targets = _same_shaped(log_input=log_input, targets=targets)
    loss = math_ops.exp(log_input) - log_input * targets
    if not compute_full_loss:
      return loss
    count = math_ops.maximum(targets, 1)
    stirling = count * math_ops.log(count) - count + 0.5 * math_ops.log(2 * math.pi * count)
    return loss + array_ops.where(targets > 1, stirling, array_ops.zeros_like(stirling))
