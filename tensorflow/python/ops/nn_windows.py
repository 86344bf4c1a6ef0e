"""Reads the arguments that describe a sliding window, and runs 1-D windows on 2-D ops."""

import dataclasses
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops

# One number for all spatial axes, one for each spatial axis, or one for each axis. None means 1.
Sizes: TypeAlias = Any

_SPATIAL_AXES = {1: "W", 2: "HW", 3: "DHW"}


@dataclasses.dataclass(frozen=True)
class Layout:
  """The order of the axes of a batch of sequences, images or volumes."""

  spatial_rank: int
  channels_first: bool

  @classmethod
  def parse(cls, spatial_rank: int, data_format: str | bytes | None) -> "Layout":
    """`data_format` is like "NHWC" or "NCHW"; sequences may use the names of images."""
    if spatial_rank not in _SPATIAL_AXES:
      raise ValueError(f"The input must have 1, 2 or 3 spatial axes, not {spatial_rank}")
    if data_format is None:
      return cls(spatial_rank, False)
    text = data_format.decode() if isinstance(data_format, bytes) else data_format
    axes = _SPATIAL_AXES[spatial_rank]
    allowed = [f"N{axes}C", f"NC{axes}", *(["NHWC", "NCHW"] if spatial_rank == 1 else [])]
    if text not in allowed:
      raise ValueError(f"data_format must be one of {allowed}, not {text!r}")
    return cls(spatial_rank, text.startswith("NC"))

  @property
  def channel_axis(self) -> int:
    return 1 if self.channels_first else self.spatial_rank + 1

  @property
  def _first_spatial_axis(self) -> int:
    return 2 if self.channels_first else 1

  @property
  def op_format(self) -> str:
    """The `data_format` attribute of the op that does the work."""
    axes = _SPATIAL_AXES[max(self.spatial_rank, 2)]
    return f"NC{axes}" if self.channels_first else f"N{axes}C"

  def per_axis(self, sizes: Sizes, name: str) -> list[int]:
    """Returns an attribute such as `strides`, with a number for each axis of the op's input."""
    items = [1] if sizes is None else list(sizes) if np.iterable(sizes) else [sizes]
    # Sizes from Python 2's division arrive as floats, and are rounded down as they were there.
    values = [int(x) if isinstance(x, float | np.floating) else operator.index(x) for x in items]
    if len(values) == 1:
      values *= self.spatial_rank
    if len(values) == self.spatial_rank:
      values = [1, 1, *values] if self.channels_first else [1, *values, 1]
    if len(values) != self.spatial_rank + 2:
      lengths = f"1, {self.spatial_rank} or {self.spatial_rank + 2}"
      raise ValueError(f"{name} should be of length {lengths} but was {len(values)}")
    if self.spatial_rank == 1:
      values.insert(self._first_spatial_axis, 1)
    return values

  def lift_shape(self, shape: TensorLike) -> TensorLike:
    """Returns the shape that the op sees for a tensor of that shape."""
    if self.spatial_rank > 1:
      return shape
    axis = self._first_spatial_axis
    shape = ops.convert_to_tensor(shape)
    return array_ops.concat([shape[:axis], [1], shape[axis:]], 0)

  def lift_filter(self, filters: TensorLike) -> TensorLike:
    """Returns the filter that the op sees."""
    return array_ops.expand_dims(filters, 0) if self.spatial_rank == 1 else filters

  def apply(self, op: Callable[[TensorLike], Tensor], x: TensorLike) -> Tensor:
    """Returns `op(x)`. Sequences go through it as images of height one."""
    if self.spatial_rank > 1:
      return op(x)
    axis = self._first_spatial_axis
    return array_ops.squeeze(op(array_ops.expand_dims(x, axis)), [axis])


def spatial_rank(*tensors: Tensor) -> int:
  """Returns the number of spatial axes, from the first input or filter whose rank is known."""
  for tensor in tensors:
    if tensor.shape.rank is not None:
      return tensor.shape.rank - 2
  raise ValueError("The rank of the input must be known")


def split_padding(padding: str | Sequence[Sequence[int]]) -> tuple[Any, list[int]]:
  """Returns the attributes `padding` and `explicit_paddings`, for a name or for a pair per axis."""
  if isinstance(padding, str | bytes):
    if padding in ("EXPLICIT", b"EXPLICIT"):
      raise ValueError('To pad explicitly, give a pair of numbers per axis in place of "EXPLICIT"')
    return padding, []
  if not np.iterable(padding) or any(np.shape(pair) != (2,) for pair in padding):
    raise ValueError(f'padding must be "SAME", "VALID" or a pair of numbers per axis: {padding}')
  return "EXPLICIT", [pad for pair in padding for pad in pair]
