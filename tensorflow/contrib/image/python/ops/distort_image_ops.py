"""Changes of hue, saturation and value that are linear, because they are made in YIQ space."""

import numpy as np

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, image_colors, math_ops, random_ops

_RGB_TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])


def adjust_hsv_in_yiq(
  image: TensorLike,
  delta_hue: TensorLike = 0,
  scale_saturation: TensorLike = 1,
  scale_value: TensorLike = 1,
  name: str | None = None,
) -> Tensor:
  """Turns the hue of RGB pixels by `delta_hue` radians, and scales their saturation and value."""
  with ops.name_scope(name, "adjust_hsv_in_yiq", [image]):
    image = ops.convert_to_tensor(image, name="image")
    hue, saturation, value = map(math_ops.to_float, [delta_hue, scale_saturation, scale_value])
    cos, sin = saturation * math_ops.cos(hue), saturation * math_ops.sin(hue)
    change = value * array_ops.stack([[1.0, 0.0, 0.0], [0.0, cos, -sin], [0.0, sin, cos]])
    to_yiq, to_rgb = map(math_ops.to_float, [_RGB_TO_YIQ, np.linalg.inv(_RGB_TO_YIQ)])
    pixels = image_colors.convert_image_dtype(image, dtypes.float32)
    pixels = math_ops.tensordot(pixels, to_rgb @ change @ to_yiq, [[-1], [1]])
    return image_colors.convert_image_dtype(pixels, image.dtype.base_dtype, saturate=True)


def random_hsv_in_yiq(
  image: TensorLike,
  max_delta_hue: float = 0,
  lower_saturation: float = 1,
  upper_saturation: float = 1,
  lower_value: float = 1,
  upper_value: float = 1,
  seed: int | None = None,
) -> Tensor:
  """`adjust_hsv_in_yiq`, by amounts that are drawn uniformly."""
  if max_delta_hue < 0:
    raise ValueError(f"max_delta must be non-negative, not {max_delta_hue}.")
  ranges = {"saturation": (lower_saturation, upper_saturation), "value": (lower_value, upper_value)}
  for what, (lower, upper) in ranges.items():
    if not 0 <= lower <= upper:
      raise ValueError(f"Need 0 <= lower_{what} <= upper_{what}, but got {lower} and {upper}.")
  hue, saturation, value = [
    random_ops.random_uniform([], lower, upper, seed=seed)
    for lower, upper in [(-max_delta_hue, max_delta_hue), *ranges.values()]
  ]
  return adjust_hsv_in_yiq(image, hue, saturation, value)
