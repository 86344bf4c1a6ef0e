"""Norms of vectors and matrices."""

import math
import numbers
from typing import Any

import numpy as np

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_linalg_ops, math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export


def _vector_norm(x: Tensor, order: Any, axis: Any) -> Tensor:
  if order == 2:
    return math_ops.sqrt(math_ops.reduce_sum(x * math_ops.conj(x), axis, keepdims=True))
  size = math_ops.abs(x)
  if order == math.inf:
    return math_ops.reduce_max(size, axis, keepdims=True)
  if order == 1:
    return math_ops.reduce_sum(size, axis, keepdims=True)
  return math_ops.reduce_sum(size**order, axis, keepdims=True) ** (1 / order)


def _spectral_norm(x: Tensor, axes: list[int]) -> Tensor:
  rank = gen_array_ops.rank(x)
  last = math_ops.floormod(axes, rank)
  others, _ = gen_array_ops.list_diff(math_ops.range(rank), last)
  matrices = gen_array_ops.transpose(x, gen_array_ops.concat_v2([others, last], 0))
  values = math_ops.real(gen_linalg_ops.svd(matrices, compute_uv=False).s)
  shape = math_ops.reduced_shape(gen_array_ops.shape(x), axes)
  result = gen_array_ops.reshape(math_ops.reduce_max(values, -1), shape)
  if x.shape.rank is not None:
    sizes = x.shape.as_list()
    sizes[axes[0]] = sizes[axes[1]] = 1
    result.set_shape(sizes)
  return result


def _matrix_norm(x: Tensor, order: Any, axes: list[int]) -> Tensor:
  if len(axes) != 2 or axes[0] == axes[1]:
    raise ValueError(f"'axis' must be None, an integer, or a tuple of 2 unique integers: {axes}")
  if order in ("euclidean", "fro"):
    return _vector_norm(x, 2, axes)
  if order == 2:
    return _spectral_norm(x, axes)
  if order not in (1, math.inf):
    raise ValueError(f"'ord' must be a supported matrix norm, got {order}")
  summed, compared = axes if order == 1 else axes[::-1]
  return _vector_norm(_vector_norm(x, 1, summed), math.inf, compared)


@tf_export("linalg.norm", "norm")
def norm(
  tensor: TensorLike,
  ord: Any = "euclidean",
  axis: Any = None,
  keepdims: bool | None = None,
  name: str | None = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Returns norms of vectors or of matrices, in the type of `tensor`.

  Args:
    tensor: Floating-point or complex numbers.
    ord: "euclidean", 1, 2 or `np.inf`; for vectors, any positive number; for matrices, "fro" too.
    axis: The axis of the vectors, the two axes of the matrices, or None for one long vector.
    keepdims: Whether those axes remain, with size 1.
    name: The name scope.
    keep_dims: An old spelling of `keepdims`.
  """
  keepdims = deprecated_argument_lookup("keepdims", keepdims, "keep_dims", keep_dims)
  axes = None if axis is None else np.ravel(axis).tolist()
  with ops.name_scope(name, "norm", [tensor]):
    x = ops.convert_to_tensor(tensor, name="tensor")
    if axes is not None and len(axes) != 1:
      result = _matrix_norm(x, ord, axes)
    elif ord == "euclidean" or (isinstance(ord, numbers.Real) and float(ord) > 0):
      result = _vector_norm(x, 2 if ord == "euclidean" else ord, axes)
    else:
      raise ValueError(f"'ord' must be a supported vector norm, got {ord}")
    result = math_ops.cast(result, x.dtype)
    if keepdims:
      return result
    return (
      gen_array_ops.reshape(result, []) if axes is None else gen_array_ops.squeeze(result, axes)
    )
