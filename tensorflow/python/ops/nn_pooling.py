"""Maxima and means over windows, in one to three dimensions. Padding takes no part in either.

`ksize` and `strides` are one number, one per spatial axis, or one per axis.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, nn_windows
from tensorflow.python.ops.nn_windows import Layout, Sizes
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

# The ops for images and for volumes.
_OPS: dict[str, tuple[Callable[..., Tensor], Callable[..., Tensor]]] = {
  "MAX": (gen_nn_ops.max_pool, gen_nn_ops.max_pool3d),
  "AVG": (gen_nn_ops.avg_pool, gen_nn_ops.avg_pool3d),
}


def _pool(
  kind: str, layout: Layout, x: TensorLike, ksize: Sizes, strides: Sizes, padding: str, name: str
) -> Tensor:
  op = _OPS[kind][layout.spatial_rank == 3]
  window = layout.per_axis(ksize, "ksize"), layout.per_axis(strides, "strides"), padding
  with ops.name_scope(name, values=[x]) as scope:
    return layout.apply(lambda lifted: op(lifted, *window, layout.op_format, name=scope), x)


def _layout_of(x: TensorLike, data_format: str | None) -> Layout:
  rank = len(data_format) - 2 if data_format else nn_windows.spatial_rank(ops.convert_to_tensor(x))
  return Layout.parse(rank, data_format)


@tf_export("nn.max_pool")
def max_pool(
  value: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = "NHWC",
  name: str | None = None,
  input: TensorLike = None,
) -> Tensor:
  """Returns the largest element of each window of a batch of images."""
  value = deprecated_argument_lookup("input", input, "value", value)
  layout = Layout.parse(2, data_format)
  return _pool("MAX", layout, value, ksize, strides, padding, name or "MaxPool")


@tf_export("nn.avg_pool", "nn.avg_pool2d")
def avg_pool(
  value: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = "NHWC",
  name: str | None = None,
  input: TensorLike = None,
) -> Tensor:
  """Returns the mean of each window of a batch of images, not counting padding."""
  value = deprecated_argument_lookup("input", input, "value", value)
  layout = Layout.parse(2, data_format)
  return _pool("AVG", layout, value, ksize, strides, padding, name or "AvgPool")


@tf_export("nn.max_pool1d")
def max_pool1d(
  input: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = "NWC",
  name: str | None = None,
) -> Tensor:
  """Like `max_pool`, for a batch of sequences."""
  layout = Layout.parse(1, data_format)
  return _pool("MAX", layout, input, ksize, strides, padding, name or "MaxPool1D")


@tf_export("nn.avg_pool1d")
def avg_pool1d(
  input: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = "NWC",
  name: str | None = None,
) -> Tensor:
  """Like `avg_pool`, for a batch of sequences."""
  layout = Layout.parse(1, data_format)
  return _pool("AVG", layout, input, ksize, strides, padding, name or "AvgPool1D")


@tf_export("nn.max_pool2d")
def max_pool2d(
  input: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = "NHWC",
  name: str | None = None,
) -> Tensor:
  """`max_pool`, with its first argument named `input`."""
  layout = Layout.parse(2, data_format)
  return _pool("MAX", layout, input, ksize, strides, padding, name or "MaxPool2d")


@tf_export("nn.max_pool3d")
def max_pool3d(
  input: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = "NDHWC",
  name: str | None = None,
) -> Tensor:
  """Like `max_pool`, for a batch of volumes."""
  layout = Layout.parse(3, data_format)
  return _pool("MAX", layout, input, ksize, strides, padding, name or "MaxPool3D")


@tf_export("nn.avg_pool3d")
def avg_pool3d(
  input: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = "NDHWC",
  name: str | None = None,
) -> Tensor:
  """Like `avg_pool`, for a batch of volumes."""
  layout = Layout.parse(3, data_format)
  return _pool("AVG", layout, input, ksize, strides, padding, name or "AvgPool3D")


@tf_export("nn.max_pool_v2")
def max_pool_v2(
  input: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = None,
  name: str | None = None,
) -> Tensor:
  """Like `max_pool`, for sequences, images or volumes."""
  layout = _layout_of(input, data_format)
  return _pool("MAX", layout, input, ksize, strides, padding, name or "MaxPool")


@tf_export("nn.avg_pool_v2")
def avg_pool_v2(
  input: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str | None = None,
  name: str | None = None,
) -> Tensor:
  """Like `avg_pool`, for sequences, images or volumes."""
  layout = _layout_of(input, data_format)
  return _pool("AVG", layout, input, ksize, strides, padding, name or "AvgPool")


@tf_export("nn.max_pool_with_argmax")
def max_pool_with_argmax(
  input: TensorLike,
  ksize: Sizes,
  strides: Sizes,
  padding: str,
  data_format: str = "NHWC",
  Targmax: Any = None,
  name: str | None = None,
  output_dtype: Any = None,
  include_batch_in_index: bool = False,
) -> tuple[Tensor, Tensor]:
  """Returns `max_pool`, and each maximum's position in the flattened image or batch."""
  if data_format != "NHWC":
    raise ValueError(f"Data formats other than 'NHWC' are not supported: {data_format!r}")
  index_type = deprecated_argument_lookup("output_dtype", output_dtype, "Targmax", Targmax)
  layout = Layout.parse(2, data_format)
  return gen_nn_ops.max_pool_with_argmax(
    input,
    layout.per_axis(ksize, "ksize"),
    layout.per_axis(strides, "strides"),
    padding,
    Targmax=index_type or dtypes.int64,
    include_batch_in_index=include_batch_in_index,
    name=name,
  )


@tf_export("nn.pool")
def pool(
  input: TensorLike,
  window_shape: Sequence[int],
  pooling_type: str,
  padding: str,
  dilation_rate: Sequence[int] | None = None,
  strides: Sequence[int] | None = None,
  name: str | None = None,
  data_format: str | None = None,
  dilations: Sequence[int] | None = None,
) -> Tensor:
  """Pools by "MAX" or "AVG". A dilated window needs "VALID" padding and a stride of one."""
  rates = deprecated_argument_lookup("dilations", dilations, "dilation_rate", dilation_rate)
  if pooling_type not in _OPS:
    raise ValueError(f'pooling_type must be "MAX" or "AVG", not {pooling_type!r}')
  layout = Layout.parse(len(window_shape), data_format)
  if max(layout.per_axis(rates, "dilation_rate")) > 1:
    if padding == "SAME":
      raise ValueError("pooling with SAME padding is not implemented for dilation_rate > 1")
    if max(layout.per_axis(strides, "strides")) > 1:
      raise ValueError("strides > 1 not supported in conjunction with dilation_rate > 1")
  with ops.name_scope(name, f"{pooling_type.lower()}_pool", [input]) as scope:
    return with_space_to_batch(
      input,
      [1] * layout.spatial_rank if rates is None else rates,
      padding,
      lambda x, _, pad: _pool(pooling_type, layout, x, window_shape, strides, pad, scope),
      data_format=data_format,
    )


@tf_export("nn.with_space_to_batch")
def with_space_to_batch(
  input: TensorLike,
  dilation_rate: TensorLike,
  padding: str,
  op: Callable[[Tensor, int, str], Tensor],
  filter_shape: TensorLike = None,
  spatial_dims: Sequence[int] | None = None,
  data_format: str | None = None,
) -> Tensor:
  """Dilates any sliding-window function, by moving interleaved subgrids into the batch.

  Args:
    input: A batch.
    dilation_rate: A constant for each of `spatial_dims`.
    padding: "VALID", or "SAME", which pads with zeros and needs `filter_shape`.
    op: Called as `op(input, number of spatial axes, padding)`.
    filter_shape: Starts with the window's size on each of `spatial_dims`.
    spatial_dims: The axes that the window slides over, ascending; by default, from `data_format`.
    data_format: Whether channels come first ("NC...") or last.
  """
  input = ops.convert_to_tensor(input, name="input")
  rates = tensor_util.constant_value(ops.convert_to_tensor(dilation_rate, name="dilation_rate"))
  if rates is None or rates.ndim != 1 or np.any(rates < 1):
    raise ValueError(f"dilation_rate must be a constant list of positive numbers: {dilation_rate}")
  if np.all(rates == 1):
    return op(input, len(rates), padding)
  first = 2 if data_format and data_format.startswith("NC") else 1
  axes = list(spatial_dims or range(first, first + len(rates)))
  if axes != sorted(set(axes)) or axes[0] < 1 or len(axes) != len(rates):
    raise ValueError(f"spatial_dims must ascend from at least 1, with one axis per rate: {axes}")
  if padding not in ("SAME", "VALID"):
    raise ValueError(f"Invalid padding method {padding!r}")
  if padding == "SAME" and filter_shape is None:
    raise ValueError("filter_shape must be specified for SAME padding")

  # Axes that are not spatial get blocks of one.
  block: list[int] = [1] * axes[-1]
  pads: list[list[Any]] = [[0, 0]] * axes[-1]
  crops = pads.copy()
  for i, (axis, rate) in enumerate(zip(axes, rates.tolist())):
    total = (filter_shape[i] - 1) * rate if padding == "SAME" else 0
    size = input.shape[axis].value or array_ops.shape(input)[axis]
    extra = -(size + total) % rate
    block[axis - 1] = rate
    pads[axis - 1] = [total // 2, total - total // 2 + extra]
    crops[axis - 1] = [0, extra]
  result = op(array_ops.space_to_batch_nd(input, block, pads), len(rates), "VALID")
  return array_ops.batch_to_space_nd(result, block, crops)
