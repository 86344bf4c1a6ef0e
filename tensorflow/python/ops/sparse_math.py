"""Arithmetic on sparse tensors."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import (
  SparseLike,
  SparseTensor,
  as_sparse_tensor,
  is_sparse,
)
from tensorflow.python.ops import array_ops, gen_sparse_ops, math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export


def _parts(x: SparseTensor) -> tuple[Tensor, Tensor, Tensor]:
  return x.indices, x.values, x.dense_shape


@tf_export("sparse.add", "sparse_add")
def sparse_add(
  a: Any, b: Any, threshold: TensorLike = None, thresh: TensorLike = None
) -> Tensor | SparseTensor:
  """Adds two tensors of one shape, at least one of them sparse. The sum is sparse if both are.

  Where entries of both meet, a sum whose magnitude is below `threshold` is left out.
  """
  threshold = deprecated_argument_lookup("threshold", threshold, "thresh", thresh)
  if not is_sparse(a):
    a, b = b, a
  if not is_sparse(a):
    raise TypeError("At least one input should be SparseTensor; do you mean to use tf.add()?")
  a = as_sparse_tensor(a)
  if not is_sparse(b):
    return gen_sparse_ops.sparse_tensor_dense_add(*_parts(a), b)
  b = as_sparse_tensor(b)
  real = a.dtype.base_dtype.real_dtype
  threshold = ops.convert_to_tensor(0 if threshold is None else threshold, real, "threshold")
  indices, values, _ = gen_sparse_ops.sparse_add(*_parts(a), *_parts(b), threshold)
  return SparseTensor(indices, values, (b if b.shape.is_fully_defined() else a).dense_shape)


def sparse_dense_cwise_add(sp_t: SparseTensor, dense_t: TensorLike) -> SparseTensor:
  """Adds to each entry the element of `dense_t` that broadcasts to it. The gaps stay empty."""
  values = gen_sparse_ops.sparse_dense_cwise_add(*_parts(sp_t), dense_t)
  return SparseTensor(sp_t.indices, values, sp_t.dense_shape)


@tf_export("sparse.maximum", "sparse_maximum")
def sparse_maximum(sp_a: SparseLike, sp_b: SparseLike, name: str | None = None) -> SparseTensor:
  """Returns the larger of two sparse tensors of one shape, wherever either has an entry."""
  a, b = as_sparse_tensor(sp_a), as_sparse_tensor(sp_b)
  indices, values = gen_sparse_ops.sparse_sparse_maximum(*_parts(a), *_parts(b), name=name)
  return SparseTensor(indices, values, a.dense_shape)


@tf_export("sparse.minimum", "sparse_minimum")
def sparse_minimum(sp_a: SparseLike, sp_b: SparseLike, name: str | None = None) -> SparseTensor:
  """Returns the smaller of two sparse tensors of one shape, wherever either has an entry."""
  a, b = as_sparse_tensor(sp_a), as_sparse_tensor(sp_b)
  indices, values = gen_sparse_ops.sparse_sparse_minimum(*_parts(a), *_parts(b), name=name)
  return SparseTensor(indices, values, a.dense_shape)


@tf_export("sparse.sparse_dense_matmul", "sparse.matmul", "sparse_tensor_dense_matmul")
def sparse_tensor_dense_matmul(
  sp_a: SparseLike,
  b: TensorLike,
  adjoint_a: bool = False,
  adjoint_b: bool = False,
  name: str | None = None,
) -> Tensor:
  """Multiplies a sparse matrix by a dense one. An adjoint is the conjugate transpose."""
  a = as_sparse_tensor(sp_a)
  with ops.name_scope(name, "SparseTensorDenseMatMul", [a.values, b]):
    return gen_sparse_ops.sparse_tensor_dense_mat_mul(*_parts(a), b, adjoint_a, adjoint_b)


@tf_export("sparse.softmax", "sparse_softmax")
def sparse_softmax(sp_input: SparseLike, name: str | None = None) -> SparseTensor:
  """Returns the softmax along the last axis, over the entries that are present."""
  x = as_sparse_tensor(sp_input)
  values = gen_sparse_ops.sparse_softmax(*_parts(x), name=name)
  return SparseTensor(x.indices, values, x.dense_shape)


def _reduce(
  op: Callable[..., Any],
  sp_input: SparseLike,
  axis: TensorLike,
  keepdims: bool | None,
  reduction_axes: TensorLike,
  keep_dims: bool | None,
) -> Any:
  axis = deprecated_argument_lookup("axis", axis, "reduction_axes", reduction_axes)
  keepdims = deprecated_argument_lookup("keepdims", keepdims, "keep_dims", keep_dims)
  x = as_sparse_tensor(sp_input)
  if axis is None:
    axis = math_ops.range(array_ops.size(x.dense_shape))
  return op(*_parts(x), axis, bool(keepdims))


@tf_export("sparse.reduce_sum", "sparse_reduce_sum")
def sparse_reduce_sum(
  sp_input: SparseLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  reduction_axes: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Sums along `axis`, or all axes, into a dense tensor."""
  op = gen_sparse_ops.sparse_reduce_sum
  return _reduce(op, sp_input, axis, keepdims, reduction_axes, keep_dims)


@tf_export("sparse.reduce_sum_sparse", "sparse_reduce_sum_sparse")
def sparse_reduce_sum_sparse(
  sp_input: SparseLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  reduction_axes: TensorLike = None,
  keep_dims: bool | None = None,
) -> SparseTensor:
  """Sums along `axis`, or all axes, into a sparse tensor."""
  op = gen_sparse_ops.sparse_reduce_sum_sparse
  return SparseTensor(*_reduce(op, sp_input, axis, keepdims, reduction_axes, keep_dims))


@tf_export("sparse.reduce_max", "sparse_reduce_max")
def sparse_reduce_max(
  sp_input: SparseLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  reduction_axes: TensorLike = None,
  keep_dims: bool | None = None,
) -> Tensor:
  """Returns the largest entry along `axis`, or all axes, densely; zero where there is none."""
  op = gen_sparse_ops.sparse_reduce_max
  return _reduce(op, sp_input, axis, keepdims, reduction_axes, keep_dims)


@tf_export("sparse.reduce_max_sparse", "sparse_reduce_max_sparse")
def sparse_reduce_max_sparse(
  sp_input: SparseLike,
  axis: TensorLike = None,
  keepdims: bool | None = None,
  reduction_axes: TensorLike = None,
  keep_dims: bool | None = None,
) -> SparseTensor:
  """Returns the largest entry along `axis`, or all axes, as a sparse tensor."""
  op = gen_sparse_ops.sparse_reduce_max_sparse
  return SparseTensor(*_reduce(op, sp_input, axis, keepdims, reduction_axes, keep_dims))
