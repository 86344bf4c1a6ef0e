"""Stretching weights over the values that they weigh."""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, check_ops, control_flow_ops

_MISMATCH = "weights can not be broadcast to values."


def _check_static_shapes(weights: Tensor, values: Tensor) -> None:
  if not weights.shape.rank or values.shape.rank is None:
    return
  sizes = zip(weights.shape.as_list(), values.shape.as_list())
  if weights.shape.rank != values.shape.rank or any(
    have not in (None, 1) and want not in (None, have) for have, want in sizes
  ):
    raise ValueError(f"{_MISMATCH} values.shape={values.shape}. weights.shape={weights.shape}.")


def _stretched(weights: Tensor, values: Tensor, name: str | None = None) -> Tensor:
  _check_static_shapes(weights, values)
  checks = []
  if weights.shape.rank != 0 and None in (weights.shape.rank, values.shape.rank):
    checks = [check_ops.assert_rank_in(weights, [0, array_ops.rank(values)], message=_MISMATCH)]
  with ops.control_dependencies(checks):
    result = array_ops.broadcast_to(weights, array_ops.shape(values), name=name)
  result.set_shape(values.shape)
  return result


def assert_broadcastable(weights: TensorLike, values: TensorLike) -> Operation:
  """Returns an operation that fails unless `broadcast_weights` would accept these shapes."""
  with ops.name_scope(None, "assert_broadcastable", [weights, values]) as scope:
    stretched = _stretched(ops.convert_to_tensor(weights), ops.convert_to_tensor(values))
    return control_flow_ops.group(stretched, name=scope)


def broadcast_weights(weights: TensorLike, values: TensorLike) -> Tensor:
  """Returns `weights`, a scalar or of the rank of `values`, in the shape and type of `values`."""
  with ops.name_scope(None, "broadcast_weights", [weights, values]) as scope:
    values = ops.convert_to_tensor(values, name="values")
    weights = ops.convert_to_tensor(weights, values.dtype.base_dtype, name="weights")
    return _stretched(weights, values, scope)
