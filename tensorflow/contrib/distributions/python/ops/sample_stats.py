"""Statistics of samples."""

from typing import Any

import numpy as np

from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops, nn_ops
from tensorflow.python.ops.distributions import util

# Places count from the largest value.
_ROUNDINGS: dict[str, Any] = {
  "nearest": math_ops.round,
  "lower": math_ops.ceil,
  "higher": math_ops.floor,
}


def percentile(
  x: TensorLike,
  q: TensorLike,
  axis: TensorLike = None,
  interpolation: str | None = None,
  keep_dims: bool = False,
  validate_args: bool = False,
  name: str | None = None,
) -> Tensor:
  """Returns the value that `q` percent are below: the "nearest", "lower" or "higher" one."""
  interpolation = interpolation or "nearest"
  if interpolation not in _ROUNDINGS:
    raise ValueError(f"Argument 'interpolation' must be in {list(_ROUNDINGS)}: {interpolation}")
  with ops.name_scope(name, "percentile", [x, q]):
    x, q = ops.convert_to_tensor(x, name="x"), math_ops.to_double(q)
    q.shape.assert_has_rank(0)
    if validate_args:
      q = util.require(q, (q >= 0) & (q <= 100), "q must be from 0 to 100.")
    if axis is None:
      rows = array_ops.reshape(x, [-1])
    else:
      axis = tensor_util.constant_value(ops.convert_to_tensor(axis))
      if axis is None or x.shape.rank is None:
        raise ValueError("`axis` must be a constant, and the rank of `x` must be known.")
      reduced = np.arange(x.shape.rank)[np.ravel(axis)].tolist()
      kept = [i for i in range(x.shape.rank) if i not in reduced]
      rows = array_ops.transpose(x, kept + reduced)
      rows = array_ops.reshape(rows, [*(array_ops.shape(x)[i] for i in kept), -1])
    size = array_ops.shape(rows)[-1]
    place = _ROUNDINGS[interpolation](math_ops.to_double(size - 1) * (1 - q / 100))
    result = nn_ops.top_k(rows, math_ops.to_int32(place) + 1)[0][..., -1]
    if keep_dims:
      return array_ops.reshape(result, array_ops.shape(math_ops.reduce_max(x, axis, True)))
    return result
