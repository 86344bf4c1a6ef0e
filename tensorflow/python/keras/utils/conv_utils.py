"""The arguments and the size arithmetic of layers with a sliding window."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from tensorflow.python.keras.backend import config


def normalize_tuple(value: Any, n: int, name: str) -> tuple[int, ...]:
  """Returns `n` integers, from that many or from one for all."""
  try:
    sizes = tuple(map(int, value)) if np.iterable(value) else (operator.index(value),) * n
  except (TypeError, ValueError):
    sizes = ()
  if len(sizes) != n:
    raise ValueError(f"The `{name}` argument must be a tuple of {n} integers. Received: {value}")
  return sizes


def normalize_data_format(value: str | None) -> str:
  """Returns "channels_first" or "channels_last". None means Keras's default."""
  data_format = config.image_data_format() if value is None else str(value).lower()
  if data_format not in ("channels_first", "channels_last"):
    raise ValueError(
      'The `data_format` argument must be one of "channels_first", "channels_last". '
      f"Received: {value}"
    )
  return data_format


def normalize_padding(value: Any) -> Any:
  """Returns "valid", "same" or "causal". Explicit amounts stay as they are."""
  if isinstance(value, list | tuple):
    return value
  if str(value).lower() not in ("valid", "same", "causal"):
    raise ValueError(
      'The `padding` argument must be a list/tuple or one of "valid", "same" (or "causal", only '
      f"for `Conv1D`). Received: {value}"
    )
  return value.lower()


def convert_data_format(data_format: str, ndim: int) -> str:
  """Returns the name, such as "NHWC", that ops use for the layout of a tensor of rank `ndim`."""
  if ndim not in (3, 4, 5):
    raise ValueError(f"Input rank not supported: {ndim}")
  axes = "DHW"[5 - ndim :]
  return f"NC{axes}" if normalize_data_format(data_format) == "channels_first" else f"N{axes}C"


def spatial_axes(data_format: str, rank: int) -> range:
  """Returns the axes along which a window of `rank` dimensions slides."""
  first = 2 if data_format == "channels_first" else 1
  return range(first, first + rank)


def arrange(data_format: str, batch: Any, spatial: Sequence[Any], channels: Any) -> list[Any]:
  """Returns one item per axis, in the order of `data_format`."""
  if data_format == "channels_first":
    return [batch, channels, *spatial]
  return [batch, *spatial, channels]


def _total_padding(padding: str, extent: int) -> int:
  return {"valid": 0, "same": extent - 1, "causal": extent - 1, "full": 2 * (extent - 1)}[padding]


def conv_output_length(
  input_length: Any, filter_size: int, padding: str, stride: int, dilation: int = 1
) -> Any:
  """Returns how many places a window takes along one axis; None if `input_length` is."""
  if input_length is None:
    return None
  extent = (filter_size - 1) * dilation + 1
  return (input_length + _total_padding(padding, extent) - extent) // stride + 1


def conv_input_length(output_length: Any, filter_size: int, padding: str, stride: int) -> Any:
  """Returns an input length that gives a convolution `output_length`."""
  if output_length is None:
    return None
  return (output_length - 1) * stride + filter_size - _symmetric_padding(padding, filter_size)


def _symmetric_padding(padding: str, extent: int) -> int:
  return extent // 2 * 2 if padding == "same" else _total_padding(padding, extent)


def deconv_output_length(
  input_length: Any,
  filter_size: int,
  padding: str,
  output_padding: int | None = None,
  stride: int = 0,
  dilation: int = 1,
) -> Any:
  """Returns the length of a transposed convolution's output. `input_length` may be a tensor."""
  if input_length is None:
    return None
  extent = (filter_size - 1) * dilation + 1
  if output_padding is not None:
    return conv_input_length(input_length, extent, padding, stride) + output_padding
  excess = {"same": 0, "valid": max(extent - stride, 0), "full": 2 - stride - extent}[padding]
  return input_length * stride + excess
