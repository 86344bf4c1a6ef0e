"""Edges in images, and how alike two images are. The last three axes hold an image."""

import math
from collections.abc import Sequence

import numpy as np

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, image_colors, image_shapes, math_ops
from tensorflow.python.util.tf_export import tf_export

_IMAGE_AXES = (-3, -2, -1)


def _differences(images: Tensor) -> tuple[Tensor, Tensor]:
  """Returns the steps from each row, and from each column, to the next."""
  return images[..., 1:, :, :] - images[..., :-1, :, :], images[..., 1:, :] - images[..., :-1, :]


def _as_batch(image: TensorLike) -> Tensor:
  image = ops.convert_to_tensor(image, name="image")
  if image.shape.rank not in (4, None):
    raise ValueError(f"Expected a 4D tensor [batch, h, w, d], got shape {image.shape}")
  return image


@tf_export("image.total_variation")
def total_variation(images: TensorLike, name: str | None = None) -> Tensor:
  """Sums the absolute differences between neighboring pixels, for one image or each of a batch."""
  with ops.name_scope(name, "total_variation", [images]):
    steps = _differences(image_shapes.as_images(images))
    down, across = (math_ops.reduce_sum(math_ops.abs(step), _IMAGE_AXES) for step in steps)
    return down + across


@tf_export("image.image_gradients")
def image_gradients(image: TensorLike) -> tuple[Tensor, Tensor]:
  """Returns a batch's steps to the pixel below and to the one on the right; 0 where none is."""
  with ops.name_scope(None, "image_gradients", [image]):
    down, across = _differences(_as_batch(image))
    return (
      array_ops.pad(down, [[0, 0], [0, 1], [0, 0], [0, 0]]),
      array_ops.pad(across, [[0, 0], [0, 0], [0, 1], [0, 0]]),
    )


@tf_export("image.sobel_edges")
def sobel_edges(image: TensorLike) -> Tensor:
  """Returns a batch's vertical and horizontal Sobel derivatives, along a new last axis."""
  with ops.name_scope(None, "sobel_edges", [image]):
    padded = array_ops.pad(_as_batch(image), [[0, 0], [1, 1], [1, 1], [0, 0]], "REFLECT")
    down, across = padded[:, 2:] - padded[:, :-2], padded[:, :, 2:] - padded[:, :, :-2]
    down = down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]
    across = across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]
    return array_ops.stack([down, across], -1)


def _comparable(a: TensorLike, b: TensorLike, max_val: TensorLike) -> list[Tensor]:
  """Returns two sets of images, and the range of their values, as float32."""
  a, b = ops.convert_to_tensor(a, name="a"), ops.convert_to_tensor(b, name="b")
  a.shape.with_rank_at_least(3)[-3:].assert_is_compatible_with(b.shape.with_rank_at_least(3)[-3:])
  same = math_ops.reduce_all(math_ops.equal(array_ops.shape(a)[-3:], array_ops.shape(b)[-3:]))
  a = image_shapes.requiring(a, {"The two images must have the same shape.": same})
  values = a, b, math_ops.cast(max_val, a.dtype.base_dtype)
  return [image_colors.convert_image_dtype(value, dtypes.float32) for value in values]


@tf_export("image.psnr")
def psnr(a: TensorLike, b: TensorLike, max_val: TensorLike, name: str | None = None) -> Tensor:
  """Returns the peak signal-to-noise ratio, in decibels, of images whose range is `max_val`."""
  with ops.name_scope(name, "PSNR", [a, b]):
    a, b, peak = _comparable(a, b, max_val)
    error = math_ops.reduce_mean(math_ops.squared_difference(a, b), _IMAGE_AXES)
    return math_ops.log(math_ops.square(peak) / error) * (10 / math.log(10))


def _blur(images: Tensor, size: int, sigma: float) -> Tensor:
  """Returns the Gaussian mean of each window that lies wholly within the images."""
  weights = np.exp(-0.5 * ((np.arange(size) - (size - 1) / 2) / sigma) ** 2)
  weights = (weights / weights.sum()).astype(np.float32)
  shape = array_ops.shape(images)
  batch = array_ops.reshape(images, array_ops.concat([[-1], shape[-3:]], 0))
  for window in (size, 1, 1, 1), (1, size, 1, 1):
    kernel = array_ops.tile(weights.reshape(window), [1, 1, shape[-1], 1])
    batch = gen_nn_ops.depthwise_conv2d_native(batch, kernel, [1, 1, 1, 1], "VALID")
  return array_ops.reshape(batch, array_ops.concat([shape[:-3], array_ops.shape(batch)[1:]], 0))


def _similarities(
  a: Tensor, b: Tensor, peak: Tensor, filter_size: int, filter_sigma: float, k1: float, k2: float
) -> tuple[Tensor, Tensor]:
  """Returns how alike each window is in luminance, and in contrast and structure."""
  fits = math_ops.reduce_all(array_ops.shape(a)[-3:-1] >= filter_size)
  a = image_shapes.requiring(a, {f"Images must be at least {filter_size} pixels a side.": fits})
  mean_a, mean_b, product, energy = (
    _blur(x, filter_size, filter_sigma) for x in (a, b, a * b, a * a + b * b)
  )
  mean_product, mean_energy = mean_a * mean_b, mean_a * mean_a + mean_b * mean_b
  c1, c2 = math_ops.square(k1 * peak), math_ops.square(k2 * peak)
  luminance = (2 * mean_product + c1) / (mean_energy + c1)
  structure = (2 * (product - mean_product) + c2) / (energy - mean_energy + c2)
  return luminance, structure


@tf_export("image.ssim")
def ssim(
  img1: TensorLike,
  img2: TensorLike,
  max_val: TensorLike,
  filter_size: int = 11,
  filter_sigma: float = 1.5,
  k1: float = 0.01,
  k2: float = 0.03,
) -> Tensor:
  """Returns the structural similarity (Wang et al., 2004) of images whose range is `max_val`."""
  with ops.name_scope(None, "SSIM", [img1, img2]):
    a, b, peak = _comparable(img1, img2, max_val)
    luminance, structure = _similarities(a, b, peak, filter_size, filter_sigma, k1, k2)
    similarity = math_ops.reduce_mean(luminance * structure, _IMAGE_AXES)
    similarity.set_shape(array_ops.broadcast_static_shape(a.shape, b.shape)[:-3])
    return similarity


def _halve(images: Tensor) -> Tensor:
  """Averages blocks of 2 by 2 pixels, or what an odd size leaves of them."""
  shape = array_ops.shape(images)
  batch = array_ops.reshape(images, array_ops.concat([[-1], shape[-3:]], 0))
  batch = gen_nn_ops.avg_pool(batch, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
  return array_ops.reshape(batch, array_ops.concat([shape[:-3], array_ops.shape(batch)[1:]], 0))


@tf_export("image.ssim_multiscale")
def ssim_multiscale(
  img1: TensorLike,
  img2: TensorLike,
  max_val: TensorLike,
  power_factors: Sequence[float] = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333),
  filter_size: int = 11,
  filter_sigma: float = 1.5,
  k1: float = 0.01,
  k2: float = 0.03,
) -> Tensor:
  """Like `ssim`, over images halved again and again, with a power for each (Wang et al., 2003)."""
  with ops.name_scope(None, "MS-SSIM", [img1, img2]):
    a, b, peak = _comparable(img1, img2, max_val)
    shape = array_ops.broadcast_static_shape(a.shape, b.shape)[:-3]
    product = ops.convert_to_tensor(1.0)
    for level, power in enumerate(power_factors, 1):
      luminance, alike = _similarities(a, b, peak, filter_size, filter_sigma, k1, k2)
      if level == len(power_factors):
        alike *= luminance
      else:
        a, b = _halve(a), _halve(b)
      product *= gen_nn_ops.relu(math_ops.reduce_mean(alike, [-3, -2])) ** power
    similarity = math_ops.reduce_mean(product, -1)
    similarity.set_shape(shape)
    return similarity
