"""Cutting signals into frames, and putting frames together."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


def as_signal(value: TensorLike, name: str, rank: int = 1) -> Tensor:
  """Returns `value` as a tensor, which must have at least `rank` axes."""
  tensor = ops.convert_to_tensor(value, name=name)
  tensor.shape.with_rank_at_least(rank)
  return tensor


def as_length(value: TensorLike, name: str, minimum: int = 0) -> Tensor:
  """Returns `value` as an int32 scalar, and checks it against `minimum` if it is known."""
  length = math_ops.cast(ops.convert_to_tensor(value, name=name), dtypes.int32)
  length.shape.assert_has_rank(0)
  known = tensor_util.constant_value(length)
  if known is not None and known < minimum:
    raise ValueError(f"{name} must be at least {minimum}, not {known}")
  return length


def size_of(x: Tensor, axis: int) -> Any:
  """Returns the size of an axis: an int if it is known, and a tensor if not."""
  size = None if x.shape.rank is None else x.shape.as_list()[axis]
  return array_ops.shape(x)[axis] if size is None else size


def _padded(x: Tensor, axis: Any, count: TensorLike, value: TensorLike = 0) -> Tensor:
  rank = array_ops.rank(x)
  after = math_ops.cast(math_ops.equal(math_ops.range(rank), axis % rank), dtypes.int32) * count
  paddings = array_ops.stack([array_ops.zeros_like(after), after], 1)
  padded = array_ops.pad(x, paddings, constant_values=value)
  if x.shape.rank is not None:
    sizes = x.shape.as_list()
    sizes[axis] = None
    padded.set_shape(sizes)
  return padded


def resized(x: Tensor, axis: int, size: TensorLike) -> Tensor:
  """Cuts a negative `axis` to `size`, or pads its end with zeros."""
  old, new = size_of(x, axis), tensor_util.constant_value(size)
  both_known = isinstance(old, int) and new is not None
  if both_known and old == new:
    return x
  if not both_known or old < new:
    x = _padded(x, axis, math_ops.maximum(size - old, 0))
  x = x[(..., slice(size), *[slice(None)] * (-1 - axis))]
  if x.shape.rank is not None and new is not None:
    sizes = x.shape.as_list()
    sizes[axis] = int(new)
    x.set_shape(sizes)
  return x


def _positions(count: TensorLike, length: TensorLike, step: TensorLike) -> Tensor:
  """Returns where each sample of each frame lies in the signal."""
  return (math_ops.range(count) * step)[:, None] + math_ops.range(length)


@tf_export("signal.frame")
def frame(
  signal: TensorLike,
  frame_length: TensorLike,
  frame_step: TensorLike,
  pad_end: bool = False,
  pad_value: TensorLike = 0,
  axis: int = -1,
  name: str | None = None,
) -> Tensor:
  """Replaces `axis` by two: frames that start `frame_step` apart, and their samples.

  A frame that passes the end is dropped or, with `pad_end`, filled up with `pad_value`.

  >>> tf.signal.frame([1, 2, 3, 4, 5], 3, 2).eval().tolist()
  [[1, 2, 3], [3, 4, 5]]
  """
  with ops.name_scope(name, "frame", [signal, frame_length, frame_step, pad_value]):
    signal = as_signal(signal, "signal")
    length, step = as_length(frame_length, "frame_length"), as_length(frame_step, "frame_step", 1)
    size = size_of(signal, axis)
    if pad_end:
      count = -(-size // step)
      signal = _padded(signal, axis, length, pad_value)
    else:
      count = math_ops.maximum((size - length) // step + 1, 0)
    return array_ops.gather(signal, _positions(count, length, step), axis=axis)


@tf_export("signal.overlap_and_add")
def overlap_and_add(signal: TensorLike, frame_step: TensorLike, name: str | None = None) -> Tensor:
  """Sums frames, of shape `[..., frames, length]`, that start `frame_step` apart.

  >>> tf.signal.overlap_and_add([[1, 2, 3], [10, 20, 30]], 2).eval().tolist()
  [1, 2, 13, 20, 30]
  """
  with ops.name_scope(name, "overlap_and_add", [signal, frame_step]):
    signal, step = as_signal(signal, "signal", 2), as_length(frame_step, "frame_step")
    count, length = size_of(signal, -2), size_of(signal, -1)
    size = math_ops.maximum(step * (count - 1) + length, 0)
    batch = array_ops.shape(signal)[:-2]
    rows = array_ops.reshape(signal, [math_ops.reduce_prod(batch), count * length])
    positions = array_ops.reshape(_positions(count, length, step), [-1])
    sums = math_ops.unsorted_segment_sum(array_ops.transpose(rows), positions, size)
    result = array_ops.reshape(array_ops.transpose(sums), array_ops.concat([batch, [size]], 0))
    result.set_shape(signal.shape[:-2].concatenate([None]))
    return result
