"""Gradients of ops on sparse tensors. They flow through values, never indices or shapes."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, gen_sparse_ops, math_ops


def _addresses(indices: Tensor, shape: Tensor) -> Tensor:
  """Returns where `indices` lie in a flattened tensor whose `shape` broadcasts to theirs."""
  shape = math_ops.cast(shape, dtypes.int64)
  strides = math_ops.cumprod(shape, 0, exclusive=True, reverse=True)
  trailing = indices[:, array_ops.shape(indices)[1] - array_ops.size(shape) :]
  return math_ops.reduce_sum(math_ops.minimum(trailing, shape - 1) * strides, 1)


def _elements(x: Tensor, addresses: Tensor) -> Tensor:
  return array_ops.gather(array_ops.reshape(x, [-1]), addresses)


def _sums_like(x: Tensor, addresses: Tensor, values: Tensor) -> Tensor:
  """The transpose of `_elements`."""
  sums = math_ops.unsorted_segment_sum(values, addresses, array_ops.size(x))
  return array_ops.reshape(sums, array_ops.shape(x))


def _read(indices: Tensor, values: Tensor, at: Tensor) -> Tensor:
  """Returns the sparse tensor of `indices` and `values` at other indices."""
  return gen_sparse_ops.sparse_add_grad(values, at, at[:0], indices)[0]


@ops.RegisterGradient("SparseReorder")
def _reorder_grad(op: Operation, _: Any, grad: Tensor) -> list[Any]:
  indices, values, shape = op.inputs
  _, origins = gen_sparse_ops.sparse_reorder(indices, math_ops.range(array_ops.size(values)), shape)
  return [None, array_ops.gather(grad, array_ops.invert_permutation(origins)), None]


@ops.RegisterGradient("SparseSlice")
def _slice_grad(op: Operation, _: Any, grad: Tensor, __: Any) -> list[Any]:
  values = gen_sparse_ops.sparse_slice_grad(grad, op.inputs[0], op.inputs[3], op.outputs[0])
  return [None, values, None, None, None]


@ops.RegisterGradient("SparseFillEmptyRows")
def _fill_empty_rows_grad(op: Operation, _: Any, grad: Tensor, *__: Any) -> list[Any]:
  values, default = gen_sparse_ops.sparse_fill_empty_rows_grad(op.outputs[3], grad)
  return [None, values, None, default]


@ops.RegisterGradient("SparseAdd")
def _add_grad(op: Operation, _: Any, grad: Tensor, __: Any) -> list[Any]:
  a, b = gen_sparse_ops.sparse_add_grad(grad, op.inputs[0], op.inputs[3], op.outputs[0])
  return [None, a, None, None, b, None, None]


@ops.RegisterGradient("SparseAddGrad")
def _add_grad_grad(op: Operation, a: Tensor, b: Tensor) -> list[Any]:
  _, a_indices, b_indices, indices = op.inputs
  return [_read(a_indices, a, indices) + _read(b_indices, b, indices), None, None, None]


@ops.RegisterGradient("SparseSparseMaximum")
@ops.RegisterGradient("SparseSparseMinimum")
def _extremum_grad(op: Operation, _: Any, grad: Tensor) -> list[Any]:
  """A tie goes to the first operand."""
  a_indices, a_values, _, b_indices, _, _ = op.inputs
  indices, values = op.outputs
  from_a = math_ops.cast(math_ops.equal(_read(a_indices, a_values, indices), values), grad.dtype)
  a, b = _read(indices, grad * from_a, a_indices), _read(indices, grad * (1 - from_a), b_indices)
  return [None, a, None, None, b, None]


@ops.RegisterGradient("SparseTensorDenseAdd")
def _dense_add_grad(op: Operation, grad: Tensor) -> list[Any]:
  return [None, array_ops.gather_nd(grad, op.inputs[0]), None, grad]


@ops.RegisterGradient("SparseDenseCwiseAdd")
def _cwise_add_grad(op: Operation, grad: Tensor) -> list[Any]:
  indices, _, _, dense = op.inputs
  return [None, grad, None, _sums_like(dense, _addresses(indices, array_ops.shape(dense)), grad)]


@ops.RegisterGradient("SparseDenseCwiseMul")
def _cwise_mul_grad(op: Operation, grad: Tensor) -> list[Any]:
  indices, x, _, dense = op.inputs
  addresses = _addresses(indices, array_ops.shape(dense))
  dx = grad * math_ops.conj(_elements(dense, addresses))
  return [None, dx, None, _sums_like(dense, addresses, grad * math_ops.conj(x))]


@ops.RegisterGradient("SparseDenseCwiseDiv")
def _cwise_div_grad(op: Operation, grad: Tensor) -> list[Any]:
  indices, _, _, dense = op.inputs
  addresses = _addresses(indices, array_ops.shape(dense))
  dx = grad / math_ops.conj(_elements(dense, addresses))
  return [None, dx, None, _sums_like(dense, addresses, -dx * math_ops.conj(op.outputs[0]))]


@ops.RegisterGradient("SparseTensorDenseMatMul")
def _matmul_grad(op: Operation, grad: Tensor) -> list[Any]:
  indices, values, shape, b = op.inputs
  adjoint_a, adjoint_b = op.get_attr("adjoint_a"), op.get_attr("adjoint_b")
  db = gen_sparse_ops.sparse_tensor_dense_mat_mul(indices, values, shape, grad, not adjoint_a)
  if adjoint_b:
    b, db = (math_ops.conj(array_ops.transpose(x, [1, 0])) for x in (b, db))
  outer, inner = indices[:, int(adjoint_a)], indices[:, int(not adjoint_a)]
  terms = array_ops.gather(grad, outer) * math_ops.conj(array_ops.gather(b, inner))
  da = math_ops.reduce_sum(terms, 1)
  return [None, math_ops.conj(da) if adjoint_a else da, None, db]


@ops.RegisterGradient("SparseReduceSum")
def _reduce_sum_grad(op: Operation, grad: Tensor) -> list[Any]:
  indices, _, shape, axes = op.inputs
  addresses = _addresses(indices, math_ops.reduced_shape(shape, axes))
  return [None, _elements(grad, addresses), None, None]


@ops.RegisterGradient("SparseSoftmax")
def _softmax_grad(op: Operation, grad: Tensor) -> list[Any]:
  indices, _, shape = op.inputs
  y = op.outputs[0]
  sums = gen_sparse_ops.sparse_reduce_sum(indices, grad * y, shape, [-1], keep_dims=True)
  return [None, y * gen_sparse_ops.sparse_dense_cwise_add(indices, grad, shape, -sums), None]
