"""The collections in which a graph keeps its losses."""

from tensorflow.python.framework import constant_op, ops
from tensorflow.python.framework.ops import GraphKeys, Tensor
from tensorflow.python.ops import math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("losses.add_loss")
def add_loss(loss: Tensor, loss_collection: str | None = GraphKeys.LOSSES) -> None:
  """Adds `loss` to a collection, if one is named."""
  if loss_collection:
    ops.add_to_collection(loss_collection, loss)


@tf_export("losses.get_losses")
def get_losses(scope: str | None = None, loss_collection: str = GraphKeys.LOSSES) -> list[Tensor]:
  """Returns the collected losses whose names match `scope`."""
  return ops.get_collection(loss_collection, scope)


@tf_export("losses.get_regularization_losses")
def get_regularization_losses(scope: str | None = None) -> list[Tensor]:
  """Returns the regularizers' penalties whose names match `scope`."""
  return ops.get_collection(GraphKeys.REGULARIZATION_LOSSES, scope)


@tf_export("losses.get_regularization_loss")
def get_regularization_loss(
  scope: str | None = None, name: str = "total_regularization_loss"
) -> Tensor:
  """Returns the sum of `get_regularization_losses(scope)`; zero if there are none."""
  penalties = get_regularization_losses(scope)
  return math_ops.add_n(penalties, name=name) if penalties else constant_op.constant(0.0)


@tf_export("losses.get_total_loss")
def get_total_loss(
  add_regularization_losses: bool = True, name: str = "total_loss", scope: str | None = None
) -> Tensor:
  """Returns the sum of the collected losses, by default with the regularizers' penalties."""
  penalties = get_regularization_losses(scope) if add_regularization_losses else []
  return math_ops.add_n(get_losses(scope) + penalties, name=name)
