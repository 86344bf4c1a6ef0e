"""Set operations. A tensor holds a set along its last axis, for each position of the other axes.

Operands are dense or sparse, of integers or strings, and agree in all sizes but the last. Results
are sparse, with each set sorted. With `validate_indices`, a sparse operand's indices must be in
row-major order, without repeats.
"""

from typing import Any

from tensorflow.python.framework import ops, sparse_tensor
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.framework.sparse_tensor import SparseLike, SparseTensor
from tensorflow.python.ops import gen_set_ops
from tensorflow.python.util.tf_export import tf_export

ops.NotDifferentiable("SetSize")
ops.NotDifferentiable("DenseToDenseSetOperation")
ops.NotDifferentiable("DenseToSparseSetOperation")
ops.NotDifferentiable("SparseToSparseSetOperation")


def _combine(a: Any, b: Any, operation: str, validate_indices: bool) -> SparseTensor:
  a = sparse_tensor.convert_to_tensor_or_sparse_tensor(a, name="a")
  b = sparse_tensor.convert_to_tensor_or_sparse_tensor(b, name="b")
  if a.dtype.base_dtype != b.dtype.base_dtype:
    raise TypeError(f"Types don't match, {a.dtype} vs {b.dtype}.")
  if isinstance(a, SparseTensor) and not isinstance(b, SparseTensor):
    a, b, operation = b, a, {"a-b": "b-a", "b-a": "a-b"}.get(operation, operation)
  options = operation, validate_indices
  if isinstance(a, SparseTensor):
    parts = gen_set_ops.sparse_to_sparse_set_operation(
      a.indices, a.values, a.dense_shape, b.indices, b.values, b.dense_shape, *options
    )
  elif isinstance(b, SparseTensor):
    parts = gen_set_ops.dense_to_sparse_set_operation(
      a, b.indices, b.values, b.dense_shape, *options
    )
  else:
    parts = gen_set_ops.dense_to_dense_set_operation(a, b, *options)
  return SparseTensor(*parts)


@tf_export("sets.size", "sets.set_size")
def set_size(a: SparseLike, validate_indices: bool = True) -> Tensor:
  """Counts the distinct values along the last axis of a sparse tensor."""
  x = sparse_tensor.as_sparse_tensor(a)
  return gen_set_ops.set_size(x.indices, x.values, x.dense_shape, validate_indices)


@tf_export("sets.intersection", "sets.set_intersection")
def set_intersection(a: Any, b: Any, validate_indices: bool = True) -> SparseTensor:
  """Returns the values along the last axis that are in both `a` and `b`."""
  return _combine(a, b, "intersection", validate_indices)


@tf_export("sets.difference", "sets.set_difference")
def set_difference(
  a: Any, b: Any, aminusb: bool = True, validate_indices: bool = True
) -> SparseTensor:
  """Returns the values along the last axis that are only in `a`, or without `aminusb`, in `b`."""
  return _combine(a, b, "a-b" if aminusb else "b-a", validate_indices)


@tf_export("sets.union", "sets.set_union")
def set_union(a: Any, b: Any, validate_indices: bool = True) -> SparseTensor:
  """Returns the values along the last axis that are in `a` or `b`."""
  return _combine(a, b, "union", validate_indices)
