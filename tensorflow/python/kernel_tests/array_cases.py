"""Rows for the array ops that make, reshape, join or slice tensors."""

import numpy as np

from tensorflow.python.framework.dtypes import float32, int32, int64, uint8
from tensorflow.python.framework.errors import InvalidArgumentError
from tensorflow.python.kernel_tests.op_case import (
  ALL_TYPES,
  FLOAT_TYPES,
  INDEX_TYPES,
  MOVED_TYPES,
  NUMBER_TYPES,
  Args,
  Bad,
  Empty,
  OpCase,
  Random,
  TestedIn,
  Typed,
  Var,
)

R = Random
_TESTS = "tensorflow/python/ops/array_ops_test.py"
_ANY_SHAPE = [Args(R([])), Args(R([2, 3])), Args(R([2, 0, 3]))]


def _zeros(shape, like):
  return np.full(shape, b"" if like.dtype == object else 0, like.dtype)


def _one_hot(indices, depth, on_value, off_value, axis=-1):
  return np.moveaxis(
    np.where(indices[..., None] == np.arange(depth), on_value, off_value), -1, axis
  )


def _subscript(begin, end, strides, **masks):
  def item(i):
    marked = {name.removesuffix("_mask") for name, mask in masks.items() if mask >> i & 1}
    for kind, value in ("ellipsis", ...), ("new_axis", None), ("shrink_axis", begin[i]):
      if kind in marked:
        return value
    stop = None if "end" in marked else end[i]
    return slice(None if "begin" in marked else begin[i], stop, strides[i])

  return tuple(map(item, range(len(begin))))


def _write_slice(whole, begin, end, strides, value, **masks):
  whole[_subscript(begin, end, strides, **masks)] = value[()]
  return whole


def _split_v(value, sizes, axis, num_split):
  sizes = np.where(sizes < 0, value.shape[axis] - sizes.sum() - 1, sizes)
  return np.split(value, np.cumsum(sizes)[:-1], axis)


def _concat_offset(axis, shapes):
  starts = np.cumsum([0] + [shape[axis] for shape in shapes[:-1]])
  return [np.eye(len(shapes[0]))[axis] * start for start in starts]


# fmt: off
_SHAPES = [
  OpCase("Shape", lambda x, **_: np.array(x.shape), [*_ANY_SHAPE, Args(R([3]), out_type=int64)],
         rejects=[Bad(Args(Empty(shape=[0, 2**31])), InvalidArgumentError, "does not fit")]),
  OpCase("ShapeN", lambda xs: [np.array(x.shape) for x in xs], [Args([R([]), R([2, 3])])]),
  OpCase("Size", np.size, _ANY_SHAPE),
  OpCase("Rank", np.ndim, _ANY_SHAPE),
  OpCase("BroadcastArgs", lambda a, b: np.array(np.broadcast_shapes(tuple(a), tuple(b))),
         [Args(Typed([2, 1, 0]), [3, 1]), Args(Empty(), [4])], INDEX_TYPES,
         rejects=[Bad(Args([2], [3]), InvalidArgumentError, "Incompatible shapes: [2] vs. [3]")]),
  OpCase("BroadcastGradientArgs", lambda a, b: ([1], [0, 2]), [Args(Typed([2, 1, 4]), [3, 1])],
         INDEX_TYPES, static_shapes=False),
  OpCase("BroadcastGradientArgs", lambda a, b: ([], []), [Args([2, 1], [2, 1])],
         static_shapes=False),
  OpCase("ConcatOffset", _concat_offset, [Args(-1, [[2, 3], [2, 1], [2, 4]])],
         rejects=[Bad(Args(0, [[2, 3], [2, 1]]), InvalidArgumentError, "except 0 must match"),
                  Bad(Args(2, [[2, 3], [2, 3]]), InvalidArgumentError, "concat_dim = 2")]),
  OpCase("InvertPermutation", np.argsort, [Args(Typed([2, 0, 3, 1])), Args(Empty())], INDEX_TYPES,
         rejects=[Bad(Args([0, 0]), InvalidArgumentError, "x[1] = 0 is duplicated"),
                  Bad(Args([0, 2]), InvalidArgumentError, "x[1] = 2 is not between 0 and 2")]),
  OpCase("UnravelIndex", lambda i, dims: np.array(np.unravel_index(i, dims)),
         [Args(Typed([0, 7, 23]), [2, 3, 4]), Args(Typed(5), [2, 3])], INDEX_TYPES,
         rejects=[Bad(Args([0], [2, 0]), InvalidArgumentError, "indices[0] = 0 is not in [0, 0)")]),
]

_IDENTITIES = [
  TestedIn(f"{_TESTS}::test_placeholders", "Placeholder", "PlaceholderWithDefault"),
  TestedIn(f"{_TESTS}::test_zeros_and_ones", "Const"),
  OpCase("Identity", lambda x: x, _ANY_SHAPE, ALL_TYPES, ["input"]),
  OpCase("Snapshot", lambda x: x, _ANY_SHAPE, MOVED_TYPES, ["input"]),
  *(OpCase(op, lambda x: x, _ANY_SHAPE)
    for op in ("GuaranteeConst", "PreventGradient", "StopGradient")),
  OpCase("RefIdentity", lambda x: x, [Args(Var(R([2])))]),
  OpCase("IdentityN", lambda xs: xs, [Args([R([2]), R([1, 3])])], MOVED_TYPES, ["input"]),
  OpCase("EnsureShape", lambda x, shape: x, [Args(R([2, 3]), shape=[None, 3])],
         check_gradient=["input"],
         rejects=[Bad(Args(R([2]), shape=[3]), ValueError, "not compatible with expected shape")]),
  OpCase("CheckNumerics", lambda x, message: x, [Args(R([19]), message="m")], FLOAT_TYPES,
         ["tensor"],
         rejects=[Bad(Args(Typed(values), message="m"), InvalidArgumentError, f"m : Tensor had {s}")
                  for values, s in [([np.nan] + [0] * 8, "NaN v"), ([1, -np.inf], "Inf v"),
                                    ([np.nan, np.inf], "Inf and NaN")]]),
]

_VIEWS = [
  OpCase("Reshape", np.reshape,
         [Args(R([2, 3]), [3, -1]), Args(R([1]), Empty(int32)), Args(R([0, 3]), [-1, 3]),
          Args(R([]), np.int64([1, 1]))], MOVED_TYPES, ["tensor"], second_order=True,
         rejects=[Bad(Args(R([6]), [4]), ValueError, "Cannot reshape a tensor with 6 elements"),
                  Bad(Args(R([6]), [4, -1]), ValueError, "requires a multiple of 4"),
                  Bad(Args(R([6]), [0, -1]), ValueError, "requires a multiple of 0"),
                  Bad(Args(R([6]), [-1, -1]), ValueError, "Only one input size may be -1"),
                  Bad(Args(R([6]), [-2, -3]), ValueError, "-2 must be >= 0"),
                  Bad(Args(R([0]), np.int64([2**32] * 2)), ValueError, "more than 2**63")]),
  OpCase("Reshape", lambda x, shape: x.reshape(0, 6), [Args(R([2, 0, 3]), [0, -1])]),
  OpCase("ExpandDims", lambda x, axis: np.expand_dims(x, axis.item()),
         [Args(R([]), 0), Args(R([2, 3]), -1), Args(R([2, 3]), [1])], MOVED_TYPES, ["input"],
         rejects=[Bad(Args(R([2]), 2), ValueError, "dim = 2 is not in [-2, 2)"),
                  Bad(Args(R([2]), [0, 1]), ValueError, "single value")]),
  OpCase("Squeeze", lambda x, squeeze_dims=None: np.squeeze(x, squeeze_dims),
         [Args(R([1, 2, 1])), Args(R([1, 0, 1]), squeeze_dims=(-1,))], MOVED_TYPES, ["input"],
         rejects=[Bad(Args(R([2]), squeeze_dims=[0]), ValueError, "Can not squeeze dim[0]")]),
  OpCase("Bitcast", lambda x, type: x[..., None].view(np.uint8), [Args(R([2, 3]), type=uint8)],
         [float32, int64]),
  OpCase("Bitcast", lambda x, type: x.view(np.int32)[..., 0], [Args(R([3, 4]), type=int32)],
         [uint8], rejects=[Bad(Args(R([3]), type=int32), ValueError, "must end in 4")]),
]

_FILLS = [
  OpCase("Fill", np.full, [Args([3, 23], R([])), Args(Empty(int64), R([])), Args([0, 2], R([]))],
         ALL_TYPES, ["value"],
         rejects=[Bad(Args([-1], R([])), ValueError, "must be >= 0"),
                  Bad(Args([2], R([2])), ValueError, "must be rank 0")]),
  OpCase("ZerosLike", lambda x: _zeros(x.shape, x), _ANY_SHAPE, ALL_TYPES),
  OpCase("OnesLike", np.ones_like, _ANY_SHAPE, NUMBER_TYPES),
  OpCase("OneHot", _one_hot,
         [Args([0, -1, 2, 3], 3, R([]), R([])), Args(np.uint8([[1, 0]]), 2, R([]), R([]), axis=1),
          Args(np.int32([1, 2]), 3, R([]), R([]), axis=0), Args(1, 0, R([]), R([]))], MOVED_TYPES,
         rejects=[Bad(Args([0], -1, 1.0, 0.0), ValueError, "depth must be non-negative"),
                  Bad(Args([0], 1, 1.0, 0.0, axis=2), ValueError, "axis = 2")]),
]

_JOINS = [
  OpCase("Pack", np.stack,
         [Args([R([]), R([])]), Args([R([2, 3])] * 3, axis=-1), Args([R([2, 0])], axis=1),
          Args([R([2, 3])] * 2, axis=1)], MOVED_TYPES, ["values"], second_order=True,
         rejects=[Bad(Args([R([2]), R([3])]), ValueError, "Shapes of all inputs must match")]),
  OpCase("Unpack", lambda x, num, axis=0: np.moveaxis(x, axis, 0),
         [Args(R([3]), num=3), Args(R([2, 3, 2]), num=3, axis=1), Args(R([0, 2]), num=2, axis=-1)],
         MOVED_TYPES, ["value"],
         rejects=[Bad(Args(R([3]), num=2), ValueError, "Dimension must be 2 but is 3")]),
  OpCase("ConcatV2", np.concatenate,
         [Args([R([2, 3]), R([0, 3]), R([1, 3])], 0), Args([R([2, 1, 2]), R([2, 3, 2])], -2),
          Args([R([0, 1]), R([0, 2])], np.int64(1))], MOVED_TYPES, ["values"], second_order=True,
         rejects=[Bad(Args([R([]), R([])], 0), ValueError, "Can't concatenate scalars"),
                  Bad(Args([R([2]), R([2, 1])], 0), ValueError, "must be rank 1 but is rank 2"),
                  Bad(Args([R([1, 2]), R([1, 3])], 0), ValueError, "inputs should match"),
                  Bad(Args([R([2]), R([2])], 1), ValueError, "axis = 1")]),
  OpCase("Concat", lambda axis, xs: np.concatenate(xs, axis), [Args(1, [R([2, 1]), R([2, 3])])],
         MOVED_TYPES, ["values"]),
  OpCase("Split", lambda axis, x, num_split: np.split(x, num_split, axis),
         [Args(0, R([4, 2]), num_split=2), Args(-1, R([2, 6]), num_split=3),
          Args(0, R([0]), num_split=2), Args(0, R([2]), num_split=1)], MOVED_TYPES, ["value"],
         rejects=[Bad(Args(0, R([3]), num_split=2), ValueError, "evenly divisible by 2 but is 3")]),
  OpCase("SplitV", _split_v, [Args(R([2, 5]), [1, -1, 0, 2], 1, num_split=4)], MOVED_TYPES,
         ["value"],
         rejects=[Bad(Args(R([3]), [1, 1], 0, num_split=2), ValueError, "Sum of output sizes"),
                  Bad(Args(R([3]), [4, -1], 0, num_split=2), ValueError, "Sum of output sizes"),
                  Bad(Args(R([3]), [5, -2], 0, num_split=2), ValueError, "it has -2")]),
]

_SLICES = [
  OpCase("Slice",
         lambda x, begin, size: x[tuple(slice(b, None if n < 0 else b + n)
                                        for b, n in zip(begin, size))],
         [Args(R([3, 4, 2]), [1, 1, 0], [-1, 2, 2]), Args(R([3]), [3], [0]),
          Args(R([3, 2]), np.int64([1, 0]), [1, 2])], MOVED_TYPES, ["input"], second_order=True,
         rejects=[Bad(Args(R([3]), [-1], [1]), ValueError, "Expected begin[0] in [0, 3]"),
                  Bad(Args(R([3]), np.int64([-2**63]), [1]), ValueError, "Expected begin[0]"),
                  Bad(Args(R([3]), [1], [3]), ValueError, "Expected size[0] in [0, 2]"),
                  Bad(Args(R([3]), [0, 0], [1, 1]), ValueError, "begin has length 2")]),
  OpCase("StridedSlice", lambda x, *bounds, **masks: x[_subscript(*bounds, **masks)],
         [Args(R([4, 5]), [1, 9], [3, -9], [1, -2]), Args(R([3]), [2], [1], [1]),
          Args(R([2, 3, 4]), [0, 0, -1], [0, 0, 0], [1, 1, 1],
               new_axis_mask=1, ellipsis_mask=2, shrink_axis_mask=4),
          Args(R([4, 2]), np.int64([1]), [1], [-2**63], begin_mask=1, end_mask=1)],
         MOVED_TYPES, ["input"], second_order=True,
         rejects=[Bad(Args(R([3]), [3], [4], [1], shrink_axis_mask=1), ValueError,
                      "slice index 3 of dimension 0 out of bounds"),
                  Bad(Args(R([3]), [0], [1], [0]), ValueError, "strides[0] must be non-zero"),
                  Bad(Args(R([]), [0], [1], [1]), ValueError, "Index out of range"),
                  Bad(Args(R([3]), [0], [1, 1], [1]), ValueError, "1D equal size"),
                  Bad(Args(R([3]), [0, 0], [0, 0], [1, 1], ellipsis_mask=3), ValueError,
                      "Multiple ellipses")]),
  OpCase("StridedSliceGrad",
         lambda shape, *rest, **masks: _write_slice(_zeros(shape, rest[-1]), *rest, **masks),
         [Args([3, 5], [1, 4], [2, 0], [1, -2], R([2]), shrink_axis_mask=1)], MOVED_TYPES, ["dy"],
         rejects=[Bad(Args([3], [0], [2], [1], R([3])), ValueError, "The slice has shape [2]")]),
  OpCase("StridedSliceAssign", _write_slice,
         [Args(Var(R([3, 4])), [0, 3], [2, 0], [1, -2], R([2, 2])),
          Args(Var(R([3])), [1], [2], [1], R([]), shrink_axis_mask=1)], MOVED_TYPES,
         rejects=[Bad(Args(Var(R([3])), [0], [2], [1], R([3])), ValueError, "has shape [3]")]),
  TestedIn(f"{_TESTS}::test_assigning_to_a_slice", "ResourceStridedSliceAssign"),
]
# fmt: on

CASES = _SHAPES + _IDENTITIES + _VIEWS + _FILLS + _JOINS + _SLICES
