"""Pixel types, color spaces and color adjustments. The last axis holds the channels.

Floats are meant to lie in [0, 1], and integers between 0 and their type's maximum. An adjustment
returns the type that it is given.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_image_ops, image_shapes, math_ops, random_ops
from tensorflow.python.util.tf_export import tf_export

rgb_to_hsv = tf_export("image.rgb_to_hsv")(gen_image_ops.rgb_to_hsv)
hsv_to_rgb = tf_export("image.hsv_to_rgb")(gen_image_ops.hsv_to_rgb)

# Each row mixes red, green and blue into one channel.
_GRAY = np.array([[0.2989, 0.587, 0.114]])
_LUMA = np.array([0.299, 0.587, 0.114])
_YIQ = np.array([_LUMA, [0.595901, -0.274557, -0.321344], [0.211537, -0.522736, 0.311199]])
_YUV = np.array([_LUMA, [-0.147141, -0.288869, 0.43601], [0.614975, -0.514965, -0.10001]])


@tf_export("image.convert_image_dtype")
def convert_image_dtype(
  image: TensorLike, dtype: Any, saturate: bool = False, name: str | None = None
) -> Tensor:
  """Casts to `dtype`, scaling the values to its range. With `saturate`, none overflows."""
  dtype = dtypes.as_dtype(dtype)
  with ops.name_scope(name, "convert_image", [image]) as scope:
    image = ops.convert_to_tensor(image, name="image")
    source = image.dtype.base_dtype
    if not all(each.is_floating or each.is_integer for each in (source, dtype)):
      raise TypeError(f"Pixels are floats or integers: cannot convert {source!r} to {dtype!r}")
    cast: Callable[..., Tensor] = math_ops.saturate_cast if saturate else math_ops.cast
    if source == dtype:
      return array_ops.identity(image, scope)
    if source.is_floating and dtype.is_floating:
      return math_ops.cast(image, dtype, name=scope)
    if source.is_floating:
      return cast(image * (dtype.max + 0.5), dtype, scope)
    if dtype.is_floating:
      return math_ops.multiply(math_ops.cast(image, dtype), 1 / source.max, scope)
    levels, new_levels = int(source.max) + 1, int(dtype.max) + 1
    if levels > new_levels:
      return cast(image // (levels // new_levels), dtype, scope)
    return math_ops.multiply(cast(image, dtype), new_levels // levels, scope)


def _as_floats(
  image: TensorLike, change: Callable[[Tensor], Tensor], name: str | None, default_name: str
) -> Tensor:
  """Applies `change` to `image` as floats, and converts the result back."""
  with ops.name_scope(name, default_name, [image]):
    image = ops.convert_to_tensor(image, name="image")
    if image.dtype.is_floating:
      return change(image)
    changed = change(convert_image_dtype(image, dtypes.float32))
    return convert_image_dtype(changed, image.dtype.base_dtype, saturate=True)


def _mix(images: TensorLike, rows: np.ndarray) -> Tensor:
  images = ops.convert_to_tensor(images, name="images")
  if not images.dtype.is_floating:
    raise TypeError(f"images must be floats, got {images.dtype!r}; see convert_image_dtype")
  weights = ops.convert_to_tensor(rows.T.tolist(), images.dtype.base_dtype, name="weights")
  return math_ops.tensordot(images, weights, [[-1], [0]])


@tf_export("image.rgb_to_grayscale")
def rgb_to_grayscale(images: TensorLike, name: str | None = None) -> Tensor:
  """Mixes three channels into one, by how bright each looks."""
  return _as_floats(images, lambda floats: _mix(floats, _GRAY), name, "rgb_to_grayscale")


@tf_export("image.grayscale_to_rgb")
def grayscale_to_rgb(images: TensorLike, name: str | None = None) -> Tensor:
  """Repeats the only channel three times."""
  with ops.name_scope(name, "grayscale_to_rgb", [images]) as scope:
    images = ops.convert_to_tensor(images, name="images")
    if not images.shape[-1:].is_compatible_with([1]):
      raise ValueError(f"Last dimension of a grayscale image should be size 1: {images.shape}")
    gray = array_ops.squeeze(images, [-1])
    return array_ops.stack([gray] * 3, -1, scope)


@tf_export("image.rgb_to_yiq")
def rgb_to_yiq(images: TensorLike) -> Tensor:
  """Converts RGB floats to the luma and chroma of NTSC."""
  return _mix(images, _YIQ)


@tf_export("image.yiq_to_rgb")
def yiq_to_rgb(images: TensorLike) -> Tensor:
  """Undoes `rgb_to_yiq`."""
  return _mix(images, np.linalg.inv(_YIQ))


@tf_export("image.rgb_to_yuv")
def rgb_to_yuv(images: TensorLike) -> Tensor:
  """Converts RGB floats to the luma and chroma of PAL."""
  return _mix(images, _YUV)


@tf_export("image.yuv_to_rgb")
def yuv_to_rgb(images: TensorLike) -> Tensor:
  """Undoes `rgb_to_yuv`."""
  return _mix(images, np.linalg.inv(_YUV))


@tf_export("image.adjust_brightness")
def adjust_brightness(image: TensorLike, delta: TensorLike) -> Tensor:
  """Adds `delta`, on the scale of floats, to every value."""

  def brighten(floats: Tensor) -> Tensor:
    return floats + math_ops.cast(delta, floats.dtype.base_dtype)

  return _as_floats(image, brighten, None, "adjust_brightness")


@tf_export("image.adjust_contrast")
def adjust_contrast(images: TensorLike, contrast_factor: TensorLike) -> Tensor:
  """Scales each value's distance from the mean of its channel in its image."""
  return _as_floats(
    images, lambda x: gen_image_ops.adjust_contrastv2(x, contrast_factor), None, "adjust_contrast"
  )


@tf_export("image.adjust_hue")
def adjust_hue(image: TensorLike, delta: TensorLike, name: str | None = None) -> Tensor:
  """Rotates the hue of RGB images by `delta` turns."""
  return _as_floats(image, lambda x: gen_image_ops.adjust_hue(x, delta), name, "adjust_hue")


@tf_export("image.adjust_saturation")
def adjust_saturation(
  image: TensorLike, saturation_factor: TensorLike, name: str | None = None
) -> Tensor:
  """Multiplies the saturation of RGB images, keeping it in [0, 1]."""
  return _as_floats(
    image,
    lambda x: gen_image_ops.adjust_saturation(x, saturation_factor),
    name,
    "adjust_saturation",
  )


@tf_export("image.adjust_gamma")
def adjust_gamma(image: TensorLike, gamma: Any = 1, gain: TensorLike = 1) -> Tensor:
  """Returns `gain * image**gamma`, on the scale of floats."""

  def correct(floats: Tensor) -> Tensor:
    claims = {"Gamma should be a non-negative real number.": gamma >= 0}
    return image_shapes.requiring(floats, claims) ** gamma * gain

  return _as_floats(image, correct, None, "adjust_gamma")


def _draw_delta(max_delta: float, seed: int | None) -> Tensor:
  if max_delta < 0:
    raise ValueError(f"max_delta must be non-negative, got {max_delta}")
  return random_ops.random_uniform([], -max_delta, max_delta, seed=seed)


def _draw_factor(lower: float, upper: float, seed: int | None) -> Tensor:
  if upper <= lower:
    raise ValueError(f"upper must be > lower, got {upper} and {lower}")
  if lower < 0:
    raise ValueError(f"lower must be non-negative, got {lower}")
  return random_ops.random_uniform([], lower, upper, seed=seed)


@tf_export("image.random_brightness")
def random_brightness(image: TensorLike, max_delta: float, seed: int | None = None) -> Tensor:
  """Applies `adjust_brightness` with one delta drawn from [-max_delta, max_delta)."""
  return adjust_brightness(image, _draw_delta(max_delta, seed))


@tf_export("image.random_contrast")
def random_contrast(
  image: TensorLike, lower: float, upper: float, seed: int | None = None
) -> Tensor:
  """Applies `adjust_contrast` with one factor drawn from [lower, upper)."""
  return adjust_contrast(image, _draw_factor(lower, upper, seed))


@tf_export("image.random_hue")
def random_hue(image: TensorLike, max_delta: float, seed: int | None = None) -> Tensor:
  """Applies `adjust_hue` with one delta drawn from [-max_delta, max_delta)."""
  if max_delta > 0.5:
    raise ValueError(f"max_delta must be <= 0.5, got {max_delta}")
  return adjust_hue(image, _draw_delta(max_delta, seed))


@tf_export("image.random_saturation")
def random_saturation(
  image: TensorLike, lower: float, upper: float, seed: int | None = None
) -> Tensor:
  """Applies `adjust_saturation` with one factor drawn from [lower, upper)."""
  return adjust_saturation(image, _draw_factor(lower, upper, seed))


@tf_export("image.per_image_standardization")
def per_image_standardization(image: TensorLike) -> Tensor:
  """Gives each image a mean of 0 and, unless it is nearly flat, a variance of 1, as float32."""
  axes = [-3, -2, -1]
  with ops.name_scope(None, "per_image_standardization", [image]) as scope:
    image = math_ops.cast(ops.convert_to_tensor(image, name="image"), dtypes.float32)
    image.shape.with_rank_at_least(3)
    centered = image - math_ops.reduce_mean(image, axes, keepdims=True)
    variance = math_ops.reduce_mean(math_ops.square(centered), axes, keepdims=True)
    count = math_ops.cast(math_ops.reduce_prod(array_ops.shape(image)[-3:]), dtypes.float32)
    return math_ops.multiply(centered, math_ops.rsqrt(math_ops.maximum(variance, 1 / count)), scope)
