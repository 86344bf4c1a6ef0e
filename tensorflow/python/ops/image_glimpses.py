"""Cutting windows out of images and volumes."""

import itertools
from collections.abc import Sequence

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops, random_ops
from tensorflow.python.util.tf_export import tf_export


def _noise_like(images: Tensor, shape: Tensor, uniform: bool) -> Tensor:
  """Random pixels within each image's range or, if normal, with each channel's moments."""
  axes = [1, 2, 3] if uniform else [1, 2]
  low = math_ops.reduce_min(images, axes, keepdims=True)
  high = math_ops.reduce_max(images, axes, keepdims=True)
  if uniform:
    return low + (high - low) * random_ops.random_uniform(shape)
  mean = math_ops.reduce_mean(images, axes, keepdims=True)
  spread = math_ops.sqrt(math_ops.reduce_mean(math_ops.square(images - mean), axes, keepdims=True))
  noise = mean + spread * random_ops.random_normal(shape)
  return math_ops.minimum(math_ops.maximum(noise, low), high)


@tf_export("image.extract_glimpse")
def extract_glimpse(
  input: TensorLike,
  size: TensorLike,
  offsets: TensorLike,
  centered: bool = True,
  normalized: bool = True,
  uniform_noise: bool = True,
  name: str | None = None,
) -> Tensor:
  """Cuts a window of `size` out of each image, around its row of `offsets`. It has no gradient.

  Offsets count pixels or, if `normalized`, whole images. If `centered`, they are halved and start
  from the middle. What lies outside the image is uniform or normal noise.
  """
  with ops.name_scope(name, "ExtractGlimpse", [input, size, offsets]) as scope:
    images = ops.convert_to_tensor(input, dtypes.float32)
    size = ops.convert_to_tensor(size, dtypes.int32)
    centres = ops.convert_to_tensor(offsets, dtypes.float32)
    shape = array_ops.shape(images)
    extent = math_ops.cast(shape[1:3], dtypes.float32)
    centres = centres * extent if normalized else centres
    centres = centres / 2 + extent / 2 if centered else centres
    starts = math_ops.cast(centres - math_ops.cast(size, dtypes.float32) / 2, dtypes.int32)
    rows = starts[:, 0, None, None] + math_ops.range(size[0])[:, None]
    columns = starts[:, 1, None, None] + math_ops.range(size[1])
    inside = (rows >= 0) & (rows < shape[1]) & (columns >= 0) & (columns < shape[2])
    places = (math_ops.range(shape[0])[:, None, None] * shape[1] + rows) * shape[2] + columns
    pixels = array_ops.gather(
      array_ops.reshape(images, [-1, shape[3]]), array_ops.where_v2(inside, places, 0)
    )
    noise = _noise_like(images, array_ops.shape(pixels), uniform_noise)
    glimpses = array_ops.where_v2(inside[..., None], pixels, noise)
    return array_ops.stop_gradient(glimpses, name=scope)


@tf_export("extract_volume_patches")
def extract_volume_patches(
  input: TensorLike,
  ksizes: Sequence[int],
  strides: Sequence[int],
  padding: str,
  name: str | None = None,
) -> Tensor:
  """Like `tf.image.extract_patches`, for volumes of shape `[batch, depth, height, width, C]`."""
  for label, sizes in ("ksizes", ksizes), ("strides", strides):
    if len(sizes) != 5 or sizes[0] != 1 or sizes[4] != 1 or min(sizes) < 1:
      raise ValueError(f"{label} must be [1, planes, rows, columns, 1], not {sizes}")
  if padding not in ("SAME", "VALID"):
    raise ValueError(f"padding must be 'SAME' or 'VALID', not {padding!r}")
  with ops.name_scope(name, "ExtractVolumePatches", [input]) as scope:
    volumes = ops.convert_to_tensor(input, name="input")
    volumes.shape.assert_has_rank(5)
    if padding == "SAME":
      last_starts = (array_ops.shape(volumes) - 1) % strides
      pads = math_ops.maximum(ops.convert_to_tensor(ksizes) - 1 - last_starts, 0)
      volumes = array_ops.pad(volumes, array_ops.stack([pads // 2, pads - pads // 2], 1))
    taps = [
      [slice(i, i + 1 - size or None, stride) for i in range(size)]
      for size, stride in zip(ksizes, strides)
    ]
    return array_ops.concat([volumes[box] for box in itertools.product(*taps)], 4, name=scope)
