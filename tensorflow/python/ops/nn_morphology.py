"""Grayscale dilation and erosion of NHWC images, made of patches and maxima."""

import functools
from collections.abc import Sequence

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_array_ops, math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export


@tf_export("nn.dilation2d")
def dilation2d(
  input: TensorLike,
  filter: TensorLike = None,
  strides: Sequence[int] = (1, 1, 1, 1),
  rates: Sequence[int] | None = None,
  padding: str = "VALID",
  name: str | None = None,
  filters: TensorLike = None,
  dilations: Sequence[int] | None = None,
) -> Tensor:
  """Returns, for each channel and position of the window, the largest of `input + filter`.

  `filter` is `[height, width, channels]`; its height and width must be known to the graph.
  `filters` and `dilations` are other names for `filter` and `rates`.
  """
  filter = deprecated_argument_lookup("filters", filters, "filter", filter)
  rates = deprecated_argument_lookup("dilations", dilations, "rates", rates) or (1, 1, 1, 1)
  with ops.name_scope(name, "Dilation2D", [input, filter]) as scope:
    input = ops.convert_to_tensor(input, name="input")
    filter = ops.convert_to_tensor(filter, input.dtype.base_dtype, name="filter")
    height, width, channels = filter.shape.with_rank(3).as_list()
    input.shape.assert_is_compatible_with([None, None, None, channels])
    if not (height and width):
      raise ValueError(f"filter needs a known, positive height and width, but is {filter.shape}")

    def taps(images: Tensor) -> list[Tensor]:
      window = [1, height, width, 1]
      patches = gen_array_ops.extract_image_patches(images, window, strides, rates, padding)
      return array_ops.split(patches, height * width, axis=3)

    offsets = array_ops.unstack(array_ops.reshape(filter, [height * width, -1]), height * width)
    present = taps(array_ops.ones_like(input[:1, :, :, :1]))  # Zero in the padding.
    sums = [
      array_ops.where_v2(inside > 0, pixels + offset, input.dtype.min)
      for pixels, inside, offset in zip(taps(input), present, offsets)
    ]
    return array_ops.identity(functools.reduce(math_ops.maximum, sums), name=scope)


@tf_export("nn.erosion2d")
def erosion2d(
  value: TensorLike,
  kernel: TensorLike,
  strides: Sequence[int],
  rates: Sequence[int],
  padding: str,
  name: str | None = None,
) -> Tensor:
  """The dual of `dilation2d`: the smallest of `value - kernel`, with the kernel turned around."""
  with ops.name_scope(name, "erosion2d", [value, kernel]) as scope:
    turned = array_ops.reverse(kernel, [0, 1])
    dilated = dilation2d(math_ops.negative(value), turned, strides, rates, padding)
    return math_ops.negative(dilated, name=scope)
