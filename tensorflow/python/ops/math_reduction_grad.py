"""Gradients of reductions, scans and segment reductions."""

import math
from collections.abc import Sequence

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, gen_array_ops, gen_math_ops, math_axes, math_ops
from tensorflow.python.ops.math_casts import conj

Gradients = Sequence[Tensor | None]


def _aligned(op: Operation, value: Tensor) -> Tensor:
  """Takes a tensor of a reduction's output shape to one that broadcasts against its input."""
  x, axes = op.inputs
  if op.get_attr("keep_dims"):
    return value
  known = math_axes.known_axes(x, axes)
  if known is None:
    return array_ops.reshape(value, math_axes.reduced_shape(array_ops.shape(x), axes))
  known = sorted(set(known))
  if known != list(range(len(known))):  # Broadcasting puts leading axes back by itself.
    for axis in known:
      value = array_ops.expand_dims(value, axis)
  return value


def _reduced_count(op: Operation) -> Tensor:
  """Returns how many elements go into each of a reduction's results, in their type."""
  x, axes = op.inputs
  known = math_axes.known_axes(x, axes)
  sizes = [None] if known is None else [x.shape.as_list()[axis] for axis in set(known)]
  if None not in sizes:
    return ops.convert_to_tensor(math.prod(size or 1 for size in sizes), x.dtype.base_dtype)
  size, results = (array_ops.size(t, out_type=dtypes.int64) for t in (x, op.outputs[0]))
  return math_ops.cast(size // math_ops.maximum(results, 1), x.dtype)


@ops.RegisterGradient("Sum")
def _sum_grad(op: Operation, grad: Tensor) -> Gradients:
  return gen_array_ops.broadcast_to(_aligned(op, grad), array_ops.shape(op.inputs[0])), None


@ops.RegisterGradient("Mean")
def _mean_grad(op: Operation, grad: Tensor) -> Gradients:
  return _sum_grad(op, gen_math_ops.real_div(grad, _reduced_count(op)))


@ops.RegisterGradient("Max")
@ops.RegisterGradient("Min")
def _extreme_grad(op: Operation, grad: Tensor) -> Gradients:
  """Elements that tie share the gradient equally."""
  x, axes = op.inputs
  chosen = math_ops.cast(math_ops.equal(x, _aligned(op, op.outputs[0])), x.dtype)
  ties = math_ops.reduce_sum(chosen, axes, keepdims=True)
  return chosen * gen_math_ops.real_div(_aligned(op, grad), ties), None


@ops.RegisterGradient("Prod")
def _prod_grad(op: Operation, grad: Tensor) -> Gradients:
  """Multiplies the other elements, as dividing the product would fail on a zero."""
  x, axes = op.inputs
  known = math_axes.known_axes(x, axes)
  if known is None:
    distinct = math_axes.axes_where(math_axes.axis_mask(axes, array_ops.rank(x)))
  else:
    distinct = ops.convert_to_tensor(sorted(set(known)), dtypes.int32)
  matrix, order, _ = math_axes.as_matrix(x, distinct)
  before, after = (math_ops.cumprod(matrix, 1, True, reverse) for reverse in (False, True))
  order = ops.convert_to_tensor(order, dtypes.int32)
  others = array_ops.reshape(before * after, array_ops.gather(array_ops.shape(x), order))
  others = gen_array_ops.transpose(others, gen_array_ops.invert_permutation(order))
  others.set_shape(x.shape)
  return _aligned(op, grad) * conj(others), None


@ops.RegisterGradient("EuclideanNorm")
def _euclidean_norm_grad(op: Operation, grad: Tensor) -> Gradients:
  return op.inputs[0] * _aligned(op, grad / op.outputs[0]), None


def _sum_backwards(op: Operation, grad: Tensor) -> Tensor:
  return math_ops.cumsum(grad, op.inputs[1], op.get_attr("exclusive"), not op.get_attr("reverse"))


@ops.RegisterGradient("Cumsum")
def _cumsum_grad(op: Operation, grad: Tensor) -> Gradients:
  return _sum_backwards(op, grad), None


@ops.RegisterGradient("Cumprod")
def _cumprod_grad(op: Operation, grad: Tensor) -> Gradients:
  """Divides each product by the element, except at a zero: there it is computed without it."""
  x, axis = conj(op.inputs[0]), op.inputs[1]
  exclusive, reverse = op.get_attr("exclusive"), op.get_attr("reverse")
  is_zero, ones = math_ops.equal(x, 0), array_ops.ones_like(x)
  zeros_so_far = math_ops.cumsum(math_ops.to_int32(is_zero), axis, reverse=reverse)
  is_first_zero = is_zero & math_ops.equal(zeros_so_far, 1)
  skipping = math_ops.cumprod(math_ops.select(is_first_zero, ones, x), axis, exclusive, reverse)
  divided = _sum_backwards(op, grad * conj(op.outputs[0])) / math_ops.select(is_zero, ones, x)
  return math_ops.select(is_first_zero, _sum_backwards(op, grad * skipping), divided), None


def _segment_rows(op: Operation, value: Tensor) -> Tensor:
  """Gives each row of the data its segment's row of `value`, or zeros if its id is negative."""
  ids = op.inputs[1]
  if not op.type.startswith("Unsorted"):
    return array_ops.gather(value, ids)
  value = ops.convert_to_tensor(value)
  row_shape = array_ops.concat([[1], array_ops.shape(value)[1:]], 0)
  padded = array_ops.concat([array_ops.zeros(row_shape, value.dtype), value], 0)
  return array_ops.gather(padded, math_ops.maximum(ids, -1) + 1)


def _segment_total(op: Operation, data: Tensor) -> Tensor:
  """Adds rows of `data` by the op's segments."""
  return math_ops.unsorted_segment_sum(data, op.inputs[1], array_ops.shape(op.outputs[0])[0])


def _to_data(op: Operation, grad: Tensor) -> Gradients:
  return [grad] + [None] * (len(op.inputs) - 1)


@ops.RegisterGradient("SegmentSum")
@ops.RegisterGradient("UnsortedSegmentSum")
def _segment_sum_grad(op: Operation, grad: Tensor) -> Gradients:
  return _to_data(op, _segment_rows(op, grad))


@ops.RegisterGradient("SegmentMean")
def _segment_mean_grad(op: Operation, grad: Tensor) -> Gradients:
  counts = _segment_total(op, array_ops.ones_like(op.inputs[0]))
  return _to_data(op, _segment_rows(op, grad) / _segment_rows(op, counts))


@ops.RegisterGradient("SegmentMax")
@ops.RegisterGradient("SegmentMin")
@ops.RegisterGradient("UnsortedSegmentMax")
@ops.RegisterGradient("UnsortedSegmentMin")
def _segment_extreme_grad(op: Operation, grad: Tensor) -> Gradients:
  data = op.inputs[0]
  chosen = math_ops.cast(math_ops.equal(data, _segment_rows(op, op.outputs[0])), data.dtype)
  share = grad / math_ops.maximum(_segment_total(op, chosen), 1)
  return _to_data(op, chosen * _segment_rows(op, share))


@ops.RegisterGradient("SegmentProd")
@ops.RegisterGradient("UnsortedSegmentProd")
def _segment_prod_grad(op: Operation, grad: Tensor) -> Gradients:
  """The product of an element's fellows is 0 if one of them is; otherwise zeros can be left out."""
  data, ids = conj(op.inputs[0]), op.inputs[1]
  is_zero = math_ops.cast(math_ops.equal(data, 0), data.dtype)
  nonzero = data + is_zero
  products = math_ops.unsorted_segment_prod(nonzero, ids, array_ops.shape(op.outputs[0])[0])
  matters = math_ops.equal(_segment_rows(op, _segment_total(op, is_zero)), is_zero)
  by_data = _segment_rows(op, grad * products) / nonzero
  return _to_data(op, math_ops.select(matters, by_data, array_ops.zeros_like(by_data)))


@ops.RegisterGradient("SparseSegmentSum")
@ops.RegisterGradient("SparseSegmentSumWithNumSegments")
def _sparse_segment_sum_grad(op: Operation, grad: Tensor) -> Gradients:
  data, indices, ids = op.inputs[:3]
  rows = array_ops.gather(grad, ids)
  return _to_data(op, math_ops.unsorted_segment_sum(rows, indices, array_ops.shape(data)[0]))


@ops.RegisterGradient("SparseSegmentMean")
@ops.RegisterGradient("SparseSegmentMeanWithNumSegments")
def _sparse_segment_mean_grad(op: Operation, grad: Tensor) -> Gradients:
  data, indices, ids = op.inputs[:3]
  rows = array_ops.shape(data)[0]
  return _to_data(op, gen_math_ops.sparse_segment_mean_grad(grad, indices, ids, rows))


@ops.RegisterGradient("SparseSegmentSqrtN")
@ops.RegisterGradient("SparseSegmentSqrtNWithNumSegments")
def _sparse_segment_sqrt_n_grad(op: Operation, grad: Tensor) -> Gradients:
  data, indices, ids = op.inputs[:3]
  rows = array_ops.shape(data)[0]
  return _to_data(op, gen_math_ops.sparse_segment_sqrt_n_grad(grad, indices, ids, rows))


ops.NotDifferentiable("All")
ops.NotDifferentiable("Any")
ops.NotDifferentiable("ArgMax")
ops.NotDifferentiable("ArgMin")
ops.NotDifferentiable("Bincount")
ops.NotDifferentiable("HistogramFixedWidth")
