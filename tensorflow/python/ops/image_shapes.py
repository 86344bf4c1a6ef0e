"""Sizes of images, as Python numbers where the graph knows them and as tensors where not."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import (
  array_ops,
  control_flow_primitives,
  logging_ops,
  math_ops,
)

Size = Any  # An int, or an int32 scalar tensor.


def as_images(image: TensorLike) -> Tensor:
  """Returns one image or a batch as a tensor of rank 3 or 4; of rank 3, if that was unknown."""
  image = ops.convert_to_tensor(image, name="image")
  if image.shape.rank is None:
    return array_ops.ensure_shape(image, [None] * 3)
  if image.shape.rank not in (3, 4):
    raise ValueError(f"'image' must have either 3 or 4 dimensions, but has shape {image.shape}")
  return image


def as_size(value: TensorLike) -> Size:
  known = tensor_util.constant_value(value) if tensor_util.is_tensor(value) else value
  if known is None:
    return math_ops.cast(value, dtypes.int32)
  if known != int(known):
    raise TypeError(f"A number of pixels must be whole, got {known}")
  return int(known)


def height_and_width(images: Tensor) -> list[Size]:
  known = images.shape.as_list()
  return [
    array_ops.shape(images)[axis] if known[axis] is None else known[axis] for axis in (-3, -2)
  ]


def at_least_zero(size: Size) -> Size:
  return max(size, 0) if isinstance(size, int) else math_ops.maximum(size, 0)


def with_size(images: Tensor, like: Tensor, height: Size, width: Size) -> Tensor:
  """Returns `images`, noting that they have the shape of `like` but for their height and width."""
  shape = like.shape.as_list()
  shape[-3:-1] = [size if isinstance(size, int) else None for size in (height, width)]
  images.set_shape(shape)
  return images


def requiring(images: Tensor, claims: dict[str, Any]) -> Tensor:
  """Returns `images` once each claim holds: now if it is a bool, and when it runs if a tensor."""
  checks = []
  for message, holds in claims.items():
    if tensor_util.is_tensor(holds):
      checks.append(
        logging_ops.Assert(holds, [message, "Image shape:", array_ops.shape(images)], 4)
      )
    elif not holds:
      raise ValueError(f"{message} Image shape: {images.shape}")
  return control_flow_primitives.with_dependencies(checks, images) if checks else images
