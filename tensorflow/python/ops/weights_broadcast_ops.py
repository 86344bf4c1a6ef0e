"""Stretching weights over the values that they weigh."""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, check_ops


def broadcast_weights(weights: TensorLike, values: TensorLike) -> Tensor:
  """Returns `weights`, a scalar or of the rank of `values`, in the shape and type of `values`."""
  with ops.name_scope(None, "broadcast_weights", [weights, values]) as scope:
    values = ops.convert_to_tensor(values, name="values")
    weights = ops.convert_to_tensor(weights, values.dtype.base_dtype, name="weights")
    message = "weights can not be broadcast to values."
    ranks = check_ops.assert_rank_in(weights, [0, array_ops.rank(values)], message=message)
    with ops.control_dependencies([ranks]):
      result = array_ops.broadcast_to(weights, array_ops.shape(values), name=scope)
    result.set_shape(values.shape)
    return result
