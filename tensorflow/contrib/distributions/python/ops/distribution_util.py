"""Making the scale of a multivariate normal from a network's output."""

import math
from collections.abc import Callable

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops


def fill_triangular(x: TensorLike, upper: bool = False, name: str | None = None) -> Tensor:
  """Packs the last axis, of known size, into triangular matrices, in a spiral."""
  with ops.name_scope(name, "fill_triangular", [x]):
    x = ops.convert_to_tensor(x, name="x")
    size = x.shape.as_list()[-1]
    n = math.isqrt(2 * (size or 0))
    if n * (n + 1) // 2 != size:
      raise ValueError(f"The last size of x, {size}, does not correspond to a triangular matrix.")
    parts = [x, x[..., n:][..., ::-1]] if upper else [x[..., n:], x[..., ::-1]]
    shape = array_ops.concat([array_ops.shape(x)[:-1], [n, n]], 0)
    square = array_ops.reshape(array_ops.concat(parts, -1), shape)
    square.set_shape(x.shape[:-1].concatenate([n, n]))
    return array_ops.matrix_band_part(square, 0 if upper else -1, -1 if upper else 0)


def matrix_diag_transform(
  matrix: TensorLike, transform: Callable[[Tensor], Tensor] | None = None, name: str | None = None
) -> Tensor:
  """Applies `transform` to the diagonals."""
  with ops.name_scope(name, "matrix_diag_transform", [matrix]):
    matrix = ops.convert_to_tensor(matrix, name="matrix")
    if transform is None:
      return matrix
    return array_ops.matrix_set_diag(matrix, transform(array_ops.matrix_diag_part(matrix)))
