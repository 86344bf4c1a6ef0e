"""Rows for reductions, segments, ranges and products."""

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.errors import InvalidArgumentError, ResourceExhaustedError
from tensorflow.python.kernel_tests.op_case import (
  COMPLEX_TYPES,
  FLOAT_TYPES,
  INDEX_TYPES,
  NUMBER_TYPES,
  REAL_TYPES,
  WIDE_FLOAT_TYPES,
  Args,
  Bad,
  Empty,
  OpCase,
  Random,
  Typed,
)

PLAIN = (*WIDE_FLOAT_TYPES, *INDEX_TYPES)
SIGNED = (*FLOAT_TYPES, *COMPLEX_TYPES, *INDEX_TYPES)
WITH_ZEROS = Typed([[2, 0, 3], [0, 4, 0], [1, 2, 3]])
NO_INTS = Empty(dtypes.int32)


def reduction(op, function, types, *more_samples, smooth=True):
  def reference(x, axes, keep_dims=False):
    return function(x, axis=tuple({axis % x.ndim for axis in axes.ravel()}), keepdims=keep_dims)

  samples = [
    Args(Random([2, 3, 2]), [0, -1, 2]),
    Args(Random([3, 2, 4]), 1, keep_dims=True),
    Args(Random([2, 3]), [0]),
    Args(Random([0, 3]), [1]),
    Args(Random([]), NO_INTS),
    *more_samples,
  ]
  rejects = [
    Bad(Args(Random([2]), 1), ValueError, "Invalid reduction dimension 1"),
    Bad(Args(Random([2]), [[0]]), ValueError, "at most rank 1"),
  ]
  return OpCase(op, reference, samples, types, ["input"] if smooth else [], smooth, rejects)


def arg_extreme(op, function):
  return OpCase(
    op,
    lambda x, axis, output_type=None: function(x, axis),
    [
      Args(Random([3, 20, 2]), 1),
      Args(Random([2, 300]), 0, output_type=dtypes.int32),
      Args(Typed([1, 3, 1, 3]), -1),
      Args(Random([0, 2]), 1),
    ],
    REAL_TYPES,
    rejects=[
      Bad(Args(Random([0, 2]), 0), InvalidArgumentError, "axis 0 is empty"),
      Bad(Args(Random([2]), 4), InvalidArgumentError, "4"),
      Bad(Args(Random([]), 0), InvalidArgumentError, "dimension"),
    ],
  )


def scan(op, function):
  def reference(x, axis, exclusive=False, reverse=False):
    x = np.moveaxis(x, axis, 0)[:: -1 if reverse else 1]
    if exclusive:
      x = np.concatenate([np.full_like(x[:1], function.identity), x[:-1]])
    return np.moveaxis(function.accumulate(x)[:: -1 if reverse else 1], 0, axis)

  samples = [
    Args(Random([2, 3, 130]), 1, reverse=True),
    Args(Random([4]), -1, exclusive=True, reverse=True),
    Args(WITH_ZEROS, 1),
    Args(WITH_ZEROS, 0, exclusive=True),
    Args(Random([0, 2]), 0),
  ]
  rejects = [Bad(Args(Random([2]), 3), InvalidArgumentError, "3")]
  return OpCase(op, reference, samples, SIGNED, ["x"], rejects=rejects)


def by_segment(function, data, ids, count=None, gap=0):
  count = ids.max(initial=-1) + 1 if count is None else count
  out = np.full((count, *data.shape[ids.ndim :]), gap, np.result_type(data, np.float64))
  for segment in set(ids.ravel()) - {-1}:
    out[segment] = function(data[ids == segment], axis=0)
  return out


def sorted_segment(op, function, types, gap=0):
  return OpCase(
    op,
    lambda data, ids: by_segment(function, data, ids, gap=gap),
    [Args(Random([5, 2]), [1, 1, 1, 3, 3]), Args(Random([0, 2]), NO_INTS)],
    types,
    ["data"],
    static_shapes=False,
    rejects=[
      Bad(Args(Random([2]), [1, 0]), InvalidArgumentError, "not increasing"),
      Bad(Args(Random([2]), [-1, 0]), InvalidArgumentError, "must be >= 0"),
      Bad(Args(Random([2]), [0]), ValueError, "same size"),
      Bad(Args(Random([1]), np.array([2**63 - 1])), InvalidArgumentError, "overflow"),
      Bad(Args(Random([1]), np.array([2**50])), ResourceExhaustedError, "llocat"),
    ],
  )


def unsorted_segment(op, function, types, *more_samples, gap=0):
  return OpCase(
    op,
    lambda data, ids, count: by_segment(function, data, ids, count, gap),
    [Args(Random([2, 3, 70]), [[1, 0, 1], [-1, 2, 1]], 3), *more_samples],
    types,
    ["data"],
    rejects=[
      Bad(Args(Random([2]), [0, 5], 2), InvalidArgumentError, "segment_ids[1] = 5"),
      Bad(Args(Random([2]), [0], 2), ValueError, "does not start with"),
      Bad(Args(Random([1]), [0], -1), ValueError, "must not be negative"),
    ],
  )


def sparse_segment(name, power):
  def combine(rows, axis):
    return rows.sum(axis) / len(rows) ** power

  def reference(data, indices, ids, count=None):
    return by_segment(combine, data[indices], ids, count)

  def gradient(grad, indices, ids, count):
    return by_segment(np.sum, grad[ids] / np.bincount(ids)[ids, None] ** power, indices, count)

  op, inputs = f"SparseSegment{name}", (Random([4, 2]), [3, 0, 3, 1], [0, 0, 2, 2])
  outside = (Random([2]), [5], [0])
  yield OpCase(
    op,
    reference,
    [Args(*inputs)],
    WIDE_FLOAT_TYPES,
    ["data"],
    static_shapes=False,
    rejects=[Bad(Args(*outside), InvalidArgumentError, "indices[0] = 5")],
  )
  yield OpCase(
    f"{op}WithNumSegments",
    reference,
    [Args(*inputs, 5), Args(Random([0, 2]), NO_INTS, NO_INTS, 2)],
    WIDE_FLOAT_TYPES,
    ["data"],
    rejects=[Bad(Args(*inputs, 2), InvalidArgumentError, "segment_ids[2] = 2")],
  )
  if power:
    rejects = [Bad(Args(*outside, 3), InvalidArgumentError, "indices[0] = 5")]
    yield OpCase(f"{op}Grad", gradient, [Args(*inputs, 6)], WIDE_FLOAT_TYPES, rejects=rejects)


def mat_mul(a, b, transpose_a=False, transpose_b=False):
  return (a.T if transpose_a else a) @ (b.T if transpose_b else b)


def batch_mat_mul(x, y, adj_x=False, adj_y=False):
  return (x.conj().swapaxes(-1, -2) if adj_x else x) @ (y.conj().swapaxes(-1, -2) if adj_y else y)


def products(x_batch, y_batch, x_flag, y_flag):
  return [
    Args(
      Random([*x_batch, *[3, 4][:: -1 if flip_x else 1]]),
      Random([*y_batch, *[4, 5][:: -1 if flip_y else 1]]),
      **{x_flag: flip_x, y_flag: flip_y},
    )
    for flip_x in (False, True)
    for flip_y in (False, True)
  ] + [Args(Random([*x_batch, 2, 0]), Random([*y_batch, 0, 3]))]


def histogram(values, limits, bins):
  return np.histogram(np.clip(values, *limits), int(bins), limits)[0]


def bincount(values, size, weights):
  return np.bincount(values, weights if weights.size else None, size)[:size]


CASES = [
  reduction("Sum", np.sum, NUMBER_TYPES, Args(Random([0, 3]), [0])),
  reduction("Mean", np.mean, NUMBER_TYPES),
  reduction("Prod", np.prod, SIGNED, Args(WITH_ZEROS, 1), Args(Random([0, 3]), [0])),
  reduction("Max", np.max, REAL_TYPES),
  reduction("Min", np.min, REAL_TYPES),
  reduction("All", np.all, [dtypes.bool], Args(Random([0, 3]), [0]), smooth=False),
  reduction("Any", np.any, [dtypes.bool], Args(Random([0, 3]), [0]), smooth=False),
  reduction("EuclideanNorm", lambda x, **how: np.sum(abs(x) ** 2, **how) ** 0.5, SIGNED),
  arg_extreme("ArgMax", np.argmax),
  arg_extreme("ArgMin", np.argmin),
  scan("Cumsum", np.add),
  scan("Cumprod", np.multiply),
  sorted_segment("SegmentSum", np.sum, SIGNED),
  sorted_segment("SegmentMean", np.mean, SIGNED),
  sorted_segment("SegmentProd", np.prod, SIGNED, gap=1),
  sorted_segment("SegmentMax", np.max, REAL_TYPES),
  sorted_segment("SegmentMin", np.min, REAL_TYPES),
  unsorted_segment(
    "UnsortedSegmentSum", np.sum, SIGNED, Args(Random([3]), 1, 2), Args(Random([1]), [-1], 0)
  ),
  unsorted_segment("UnsortedSegmentProd", np.prod, SIGNED, Args(WITH_ZEROS, [0, 0, 2], 3), gap=1),
  unsorted_segment("UnsortedSegmentMax", np.max, REAL_TYPES),
  unsorted_segment("UnsortedSegmentMin", np.min, REAL_TYPES),
  OpCase("UnsortedSegmentMax", lambda *_: [np.finfo("f").min], [Args(Random([0]), NO_INTS, 1)]),
  *sparse_segment("Sum", 0),
  *sparse_segment("Mean", 1),
  *sparse_segment("SqrtN", 0.5),
  OpCase(
    "Range",
    np.arange,
    [Args(Typed(3), 18, 4), Args(Typed(5), -2, -3), Args(Typed(1), 1, 1)],
    (*PLAIN, dtypes.bfloat16),
    rejects=[
      Bad(Args(Typed(1), 3, 0), ValueError, "delta != 0"),
      Bad(Args(Typed(3), 1, 1), ValueError, "start <= limit"),
      Bad(Args(Typed(0), np.inf, 1), ValueError, "too many elements"),
      Bad(Args(Typed([0]), 1, 1), ValueError, "must be rank 0"),
    ],
  ),
  OpCase("Range", lambda *x: range(*x), [Args(Typed(-(2**31)), 2**31 - 1, 2**30)], [dtypes.int32]),
  OpCase(
    "LinSpace",
    np.linspace,
    [Args(Typed(1), -2, 7), Args(Typed(1), 5, 1)],
    WIDE_FLOAT_TYPES,
    rejects=[Bad(Args(Typed(0), 1, 0), ValueError, "num > 0")],
  ),
  OpCase(
    "Bincount",
    bincount,
    [Args([1, 7, 1, 2], 4, Empty()), Args([1, 0, 1], 3, Random([3]))],
    PLAIN,
    rejects=[
      Bad(Args([-1], 2, Empty()), InvalidArgumentError, "non-negative"),
      Bad(Args([1, 1], 2, Random([1])), ValueError, "must be equal"),
    ],
  ),
  OpCase(
    "HistogramFixedWidth",
    histogram,
    [Args(Random([50]), [-1, 1], 4)],
    PLAIN,
    rejects=[
      Bad(Args(Random([2]), [1, 1], 4), InvalidArgumentError, "value_range"),
      Bad(Args(Typed([np.nan]), [0, 1], 4), InvalidArgumentError, "NaN"),
    ],
  ),
  OpCase(
    "Bucketize",
    lambda x, boundaries: np.digitize(x, boundaries),
    [Args(Random([4, 9]), boundaries=[-1.0, 0.0, 1.5])],
    PLAIN,
    rejects=[Bad(Args(Random([1]), boundaries=[1.0, 0.0]), ValueError, "sorted")],
  ),
  OpCase(
    "MatMul",
    mat_mul,
    products([], [], "transpose_a", "transpose_b"),
    SIGNED,
    ["a", "b"],
    second_order=True,
    rejects=[
      Bad(Args(Random([2, 3]), Random([2, 3])), ValueError, "Dimensions must be equal"),
      Bad(Args(Random([3]), Random([3, 1])), ValueError, "must be rank 2"),
    ],
  ),
  OpCase(
    "BatchMatMul",
    batch_mat_mul,
    products([2], [2], "adj_x", "adj_y"),
    SIGNED,
    ["x", "y"],
    rejects=[Bad(Args(Random([1, 2, 2]), Random([3, 2, 2])), ValueError, "must be equal")],
  ),
  OpCase(
    "BatchMatMulV2",
    batch_mat_mul,
    [*products([2, 1], [3], "adj_x", "adj_y"), Args(Random([2, 3, 1]), Random([1, 4]))],
    SIGNED,
    ["x", "y"],
    rejects=[Bad(Args(Random([2]), Random([2, 2])), ValueError, "at least rank 2")],
  ),
  OpCase(
    "Cross",
    np.cross,
    [Args(Random([4, 3]), Random([4, 3]))],
    (*FLOAT_TYPES, *INDEX_TYPES),
    ["a", "b"],
    rejects=[Bad(Args(Random([2]), Random([2])), ValueError, "must be equal")],
  ),
]
