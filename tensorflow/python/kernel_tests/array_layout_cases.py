"""Rows for the array ops that reorder, repeat or pad elements."""

import functools
import itertools

import numpy as np

from tensorflow.python.framework.dtypes import complex64, int32
from tensorflow.python.framework.errors import InvalidArgumentError, UnimplementedError
from tensorflow.python.kernel_tests.op_case import (
  MOVED_TYPES,
  WIDE_FLOAT_TYPES,
  Args,
  Bad,
  Empty,
  OpCase,
  Random,
)

R = Random
_NUMBERS = (*WIDE_FLOAT_TYPES, int32, complex64)
_SQUARE = [[1, 0], [0, 2]]


def _pad(x, paddings, value=None):
  value = (b"" if x.dtype == object else 0) if value is None else value[()]
  padded = np.full(x.shape + paddings.sum(1), value, x.dtype)
  padded[tuple(slice(before, before + n) for (before, _), n in zip(paddings, x.shape))] = x
  return padded


def _mirror_pad_grad(grad, paddings, mode):
  sums = np.zeros(grad.shape - paddings.sum(1), grad.dtype)
  origins = np.pad(np.arange(sums.size).reshape(sums.shape), paddings, mode.lower())
  np.add.at(sums.reshape(-1), origins, grad)
  return sums


def _reverse_sequence(x, lengths, seq_dim, batch_dim=0):
  for item, length in zip(np.moveaxis(x, [batch_dim, seq_dim], [0, 1]), lengths):
    item[:length] = item[:length][::-1].copy()
  return x


def _set_diag(x, diagonal):
  i = np.arange(diagonal.shape[-1])
  x[..., i, i] = diagonal
  return x


def _diag_part(x):
  half = x.shape[: x.ndim // 2]
  return x.reshape(np.prod(half), np.prod(half)).diagonal().reshape(half)


def _band_part(x, lower, upper):
  row, column = np.indices(x.shape[-2:])
  return x * (((lower < 0) | (row - column <= lower)) & ((upper < 0) | (column - row <= upper)))


def _block_positions(block):
  for offsets in itertools.product(*map(range, block)):
    yield (slice(None), *(slice(offset, None, n) for offset, n in zip(offsets, block)))


def _space_to_batch(x, block, paddings):
  padded = _pad(x, np.array([[0, 0], *paddings] + [[0, 0]] * (x.ndim - len(block) - 1)))
  return np.concatenate([padded[at] for at in _block_positions(block)])


def _batch_to_space(x, block, crops):
  parts = np.split(x, np.prod(block))
  space = np.tile(parts[0], [1, *block] + [1] * (x.ndim - len(block) - 1))
  for at, part in zip(_block_positions(block), parts):
    space[at] = part
  return space[(slice(None), *(slice(a, n - b) for (a, b), n in zip(crops, space.shape[1:])))]


def _in_either_format(function):
  def wrapper(x, block_size, data_format="NHWC"):
    axis = data_format.index("C")
    return np.moveaxis(function(np.moveaxis(x, axis, 3), block_size), 3, axis)

  return wrapper


@_in_either_format
def _space_to_depth(x, side):
  return np.concatenate([x[at] for at in _block_positions([side, side])], 3)


@_in_either_format
def _depth_to_space(x, side):
  return _batch_to_space(np.concatenate(np.split(x, side * side, 3)), [side, side], [[0, 0]] * 2)


def _patches(images, ksizes, strides, rates, padding):
  spans = [(k - 1) * rate + 1 for k, rate in zip(ksizes, rates)]
  if padding == "SAME":
    extra = [
      max((n - 1) // s * s + span - n, 0) for n, s, span in zip(images.shape, strides, spans)
    ]
    images = np.pad(images, [(n // 2, n - n // 2) for n in extra])
  windows = np.lib.stride_tricks.sliding_window_view(images, spans[1:3], (1, 2))
  windows = np.moveaxis(windows[:, :: strides[1], :: strides[2], :, :: rates[1], :: rates[2]], 3, 5)
  return windows.reshape(*windows.shape[:3], -1)


def _window(sizes, strides, rates, padding):
  lists = {"ksizes": sizes, "strides": strides, "rates": rates}
  return {"padding": padding} | {name: [1, *pair, 1] for name, pair in lists.items()}


Moves = functools.partial(OpCase, dtypes=MOVED_TYPES, check_gradient=["input"])

# fmt: off
CASES = [
  Moves("Tile", np.tile,
        [Args(R([2, 3]), [2, 3]), Args(R([2, 1]), np.int64([1, 9])), Args(R([2]), [0]),
         Args(R([]), Empty(int32))], second_order=True,
        rejects=[Bad(Args(R([2]), [-1]), ValueError, "must be >= 0"),
                 Bad(Args(R([2]), [1, 1]), ValueError, "multiples has length 2"),
                 Bad(Args(R([4]), np.int64([2**62])), ValueError, "overflows")]),
  Moves("BroadcastTo", np.broadcast_to,
        [Args(R([3, 1]), [2, 3, 4]), Args(R([]), [2]), Args(R([1]), np.int64([0]))],
        rejects=[Bad(Args(R([2]), [3]), ValueError, "cannot broadcast [2] to [3]"),
                 Bad(Args(R([1, 1]), [3]), ValueError, "cannot broadcast")]),
  Moves("Transpose", np.transpose,
        [Args(R([5, 7]), [1, 0]), Args(R([2, 3, 1, 4]), np.int64([-1, 0, 2, 1])),
         Args(R([0, 2]), [1, 0]), Args(R([]), Empty(int32))], check_gradient=["x"],
        rejects=[Bad(Args(R([2, 2]), [0, 0]), ValueError, "more than once"),
                 Bad(Args(R([2, 2]), [0, 2]), ValueError, "perm = 2 is not in")]),
  OpCase("ConjugateTranspose", lambda x, perm: x.transpose(perm).conj(),
         [Args(R([2, 3]), [1, 0]), Args(R([3]), [0])], _NUMBERS, ["x"]),
  Moves("ReverseV2", lambda x, axes: np.flip(x, tuple(axes)),
        [Args(R([2, 3, 4]), [0, -1]), Args(R([3, 0]), [1]), Args(R([3]), Empty(int32))],
        check_gradient=["tensor"],
        rejects=[Bad(Args(R([2]), [0, -1]), ValueError, "more than once")]),
  Moves("Reverse", lambda x, flags: np.flip(x, tuple(np.flatnonzero(flags))),
        [Args(R([2, 3]), [False, True])], check_gradient=["tensor"]),
  Moves("ReverseSequence", _reverse_sequence,
        [Args(R([3, 4, 2]), [4, 0, 2], seq_dim=1), Args(R([3, 2]), [3, 2], seq_dim=0, batch_dim=1)],
        rejects=[Bad(Args(R([1, 2]), [3], seq_dim=1), InvalidArgumentError, "seq_lengths[0] = 3"),
                 Bad(Args(R([1, 2]), [1, 1], seq_dim=1), ValueError, "must be equal"),
                 Bad(Args(R([1, 2]), [1], seq_dim=0), ValueError, "batch_dim == seq_dim")]),
  Moves("Roll", lambda x, shift, axis: np.roll(x, shift.tolist(), axis.tolist()),
        [Args(R([5]), -7, 0), Args(R([3, 4]), [1, 2, 5], [0, -1, 1]), Args(R([0]), 1, 0)],
        rejects=[Bad(Args(R([2]), 1, 1), ValueError, "axis = 1"),
                 Bad(Args(R([2]), [1, 1], [0]), ValueError, "same size")]),

  Moves("Pad", _pad, [Args(R([2, 3]), _SQUARE), Args(R([0, 2]), np.int64([[1, 1], [2, 0]]))],
        second_order=True,
        rejects=[Bad(Args(R([2]), [[-1, 0]]), ValueError, "must be non-negative"),
                 Bad(Args(R([2]), _SQUARE), ValueError, "must have shape [1,2]")]),
  Moves("PadV2", _pad, [Args(R([2, 1, 2]), [[1, 2], [0, 0], [2, 1]], R([]))]),
  Moves("MirrorPad", lambda x, paddings, mode: np.pad(x, paddings, mode.lower()),
        [Args(R([3, 4]), [[2, 1], [0, 3]], mode="REFLECT"),
         Args(R([2, 1, 3]), [[2, 2], [1, 0], [1, 3]], mode="SYMMETRIC")],
        rejects=[Bad(Args(R([2]), [[2, 0]], mode="REFLECT"), ValueError, "less than"),
                 Bad(Args(R([2]), [[0, 3]], mode="SYMMETRIC"), ValueError, "no greater than")]),
  Moves("MirrorPadGrad", _mirror_pad_grad,
        [Args(R([6, 7]), np.int32([[2, 1], [0, 3]]), mode=mode)
         for mode in ("REFLECT", "SYMMETRIC")],
        dtypes=_NUMBERS, rejects=[Bad(Args(R([2]), [[2, 1]], mode="REFLECT"), ValueError, "less")]),
  OpCase("MirrorPadGrad", _mirror_pad_grad,  # The sum wraps around.
         [Args(np.int32([2**31 - 1, 1]), np.int32([[1, 0]]), mode="SYMMETRIC")], [int32]),

  OpCase("Diag", lambda x: np.diag(x.ravel()).reshape(x.shape * 2),
         [Args(R([3])), Args(R([2, 3])), Args(R([0]))], _NUMBERS, ["diagonal"]),
  OpCase("DiagPart", _diag_part, [Args(R([3, 3])), Args(R([2, 3, 2, 3]))], _NUMBERS, ["input"],
         rejects=[Bad(Args(R([2])), ValueError, "even"),
                  Bad(Args(R([2, 3])), ValueError, "equal")]),
  OpCase("MatrixDiag", lambda x: x[..., None] * np.eye(x.shape[-1]),
         [Args(R([3])), Args(R([2, 3])), Args(R([2, 0]))], _NUMBERS, ["diagonal"]),
  OpCase("MatrixDiagPart", lambda x: x.diagonal(0, -2, -1),
         [Args(R([2, 3, 2])), Args(R([2, 4])), Args(R([0, 2]))], MOVED_TYPES, ["input"]),
  OpCase("MatrixSetDiag", _set_diag, [Args(R([2, 3, 2]), R([2, 2])), Args(R([2, 4]), R([2]))],
         MOVED_TYPES, ["input", "diagonal"],
         rejects=[Bad(Args(R([2, 4]), R([4])), ValueError, "must be equal")]),
  OpCase("MatrixBandPart", _band_part,
         [Args(R([2, 3, 4]), -1, 0), Args(R([5, 2]), 1, -1), Args(R([3, 3]), 0, 9)], _NUMBERS,
         ["input"]),

  Moves("SpaceToBatchND", _space_to_batch,
        [Args(R([2, 3, 4, 2]), [2, 3], _SQUARE), Args(R([1, 4]), [2], [[0, 0]]),
         Args(R([1, 1]), [3], [[4, 1]])],
        rejects=[Bad(Args(R([1, 3]), [2], [[0, 0]]), ValueError, "divisible by 2 but is 3"),
                 Bad(Args(R([1, 3]), [0], [[0, 0]]), ValueError, "must be positive")]),
  Moves("BatchToSpaceND", _batch_to_space,
        [Args(R([12, 2, 2, 2]), [2, 3], _SQUARE), Args(R([2, 1]), [2], [[1, 1]])],
        rejects=[Bad(Args(R([2, 1]), [2], [[2, 1]]), ValueError, "removes 3 of 2"),
                 Bad(Args(R([3, 1]), [2], [[0, 0]]), ValueError, "divisible by 2 but is 3")]),
  Moves("SpaceToBatch", lambda x, paddings, block_size: _space_to_batch(x, [2, 2], paddings),
        [Args(R([2, 3, 4, 2]), _SQUARE, block_size=2)]),
  Moves("BatchToSpace", lambda x, crops, block_size: _batch_to_space(x, [2, 2], crops),
        [Args(R([8, 2, 3, 2]), _SQUARE, block_size=2)]),
  Moves("SpaceToDepth", _space_to_depth,
        [Args(R([2, 4, 6, 3]), block_size=2),
         Args(R([2, 2, 3, 6]), block_size=3, data_format="NCHW")],
        rejects=[Bad(Args(R([1, 3, 2, 1]), block_size=2), ValueError, "divisible by 2 but is 3"),
                 Bad(Args(R([1, 2, 2, 1]), block_size=2, data_format="NCHW_VECT_C"),
                     UnimplementedError, "NCHW_VECT_C")]),
  Moves("DepthToSpace", _depth_to_space,
        [Args(R([2, 2, 3, 8]), block_size=2),
         Args(R([2, 8, 1, 3]), block_size=2, data_format="NCHW")]),
  OpCase("ExtractImagePatches", _patches,
         [Args(R([2, 5, 6, 2]), **_window([2, 3], [2, 1], [1, 2], padding))
          for padding in ("SAME", "VALID")], WIDE_FLOAT_TYPES, ["images"],
         rejects=[Bad(Args(R([1, 2, 2, 1]), **_window([1, 1], [0, 1], [1, 1], "SAME")), ValueError,
                      "strides must be"),
                  Bad(Args(R([1, 2, 2, 1]), **_window([4, 1], [1, 1], [1, 1], "VALID")), ValueError,
                      "Negative dimension")]),
]
# fmt: on
