"""Flips, rotations, crops and pads of one image [height, width, channels], or of a batch."""

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, control_flow_cond, image_shapes, math_ops, random_ops
from tensorflow.python.util.tf_export import tf_export

_ROWS, _COLUMNS = -3, -2


def _flip(image: TensorLike, axis: int, name: str) -> Tensor:
  with ops.name_scope(None, name, [image]):
    return array_ops.reverse(image_shapes.as_images(image), [axis])


def _random_flip(image: TensorLike, axis: int, seed: int | None, name: str) -> Tensor:
  with ops.name_scope(None, name, [image]):
    images = image_shapes.as_images(image)
    # Which half of the draws flips differs by rank, as in TensorFlow, so that seeds carry over.
    if images.shape.rank == 4:
      draws = random_ops.random_uniform(array_ops.shape(images)[:1], seed=seed)
      return array_ops.where(draws > 0.5, array_ops.reverse(images, [axis]), images)
    flips = random_ops.random_uniform([], seed=seed) < 0.5
    return control_flow_cond.cond(flips, lambda: array_ops.reverse(images, [axis]), lambda: images)


@tf_export("image.flip_left_right")
def flip_left_right(image: TensorLike) -> Tensor:
  """Reverses the order of the columns."""
  return _flip(image, _COLUMNS, "flip_left_right")


@tf_export("image.flip_up_down")
def flip_up_down(image: TensorLike) -> Tensor:
  """Reverses the order of the rows."""
  return _flip(image, _ROWS, "flip_up_down")


@tf_export("image.random_flip_left_right")
def random_flip_left_right(image: TensorLike, seed: int | None = None) -> Tensor:
  """Reverses the columns of each image with a chance of one half."""
  return _random_flip(image, _COLUMNS, seed, "random_flip_left_right")


@tf_export("image.random_flip_up_down")
def random_flip_up_down(image: TensorLike, seed: int | None = None) -> Tensor:
  """Reverses the rows of each image with a chance of one half."""
  return _random_flip(image, _ROWS, seed, "random_flip_up_down")


@tf_export("image.transpose", "image.transpose_image")
def transpose(image: TensorLike, name: str | None = None) -> Tensor:
  """Swaps rows and columns."""
  with ops.name_scope(name, "transpose", [image]) as scope:
    image = image_shapes.as_images(image)
    return array_ops.transpose(image, [1, 0, 2] if image.shape.rank == 3 else [0, 2, 1, 3], scope)


transpose_image = transpose


@tf_export("image.rot90")
def rot90(image: TensorLike, k: TensorLike = 1, name: str | None = None) -> Tensor:
  """Rotates by `k` quarter turns, counter-clockwise."""
  with ops.name_scope(name, "rot90", [image, k]):
    images = image_shapes.as_images(image)
    k = ops.convert_to_tensor(k, dtypes.int32, name="k")
    k.shape.assert_has_rank(0)
    turns = [
      lambda: array_ops.identity(images),
      lambda: transpose(flip_left_right(images)),
      lambda: array_ops.reverse(images, [_ROWS, _COLUMNS]),
      lambda: flip_left_right(transpose(images)),
    ]
    known = tensor_util.constant_value(k)
    return control_flow_cond.switch_case(k % 4, turns) if known is None else turns[known % 4]()


@tf_export("image.crop_to_bounding_box")
def crop_to_bounding_box(
  image: TensorLike,
  offset_height: TensorLike,
  offset_width: TensorLike,
  target_height: TensorLike,
  target_width: TensorLike,
) -> Tensor:
  """Returns the rectangle of the target size whose top left corner is at the offsets."""
  with ops.name_scope(None, "crop_to_bounding_box", [image]):
    image = image_shapes.as_images(image)
    height, width = image_shapes.height_and_width(image)
    box = offset_height, offset_width, target_height, target_width
    top, left, rows, columns = map(image_shapes.as_size, box)
    claims = {
      "offset_width must be >= 0.": left >= 0,
      "offset_height must be >= 0.": top >= 0,
      "target_width must be > 0.": columns > 0,
      "target_height must be > 0.": rows > 0,
      "width must be >= target + offset.": width >= left + columns,
      "height must be >= target + offset.": height >= top + rows,
    }
    cropped = image_shapes.requiring(image, claims)[..., top : top + rows, left : left + columns, :]
    return image_shapes.with_size(cropped, image, rows, columns)


@tf_export("image.pad_to_bounding_box")
def pad_to_bounding_box(
  image: TensorLike,
  offset_height: TensorLike,
  offset_width: TensorLike,
  target_height: TensorLike,
  target_width: TensorLike,
) -> Tensor:
  """Places `image` at the offsets in a rectangle of zeros of the target size."""
  with ops.name_scope(None, "pad_to_bounding_box", [image]):
    image = image_shapes.as_images(image)
    height, width = image_shapes.height_and_width(image)
    box = offset_height, offset_width, target_height, target_width
    top, left, rows, columns = map(image_shapes.as_size, box)
    bottom, right = rows - top - height, columns - left - width
    claims = {
      "offset_height must be >= 0.": top >= 0,
      "offset_width must be >= 0.": left >= 0,
      "width must be <= target - offset.": right >= 0,
      "height must be <= target - offset.": bottom >= 0,
    }
    paddings = [[0, 0], [top, bottom], [left, right], [0, 0]][-len(image.shape) :]
    padded = array_ops.pad(image_shapes.requiring(image, claims), paddings)
    return image_shapes.with_size(padded, image, rows, columns)


@tf_export("image.resize_with_crop_or_pad", "image.resize_image_with_crop_or_pad")
def resize_image_with_crop_or_pad(
  image: TensorLike, target_height: TensorLike, target_width: TensorLike
) -> Tensor:
  """Brings each axis to its target size by cropping, or padding with zeros, evenly at both ends."""
  with ops.name_scope(None, "resize_image_with_crop_or_pad", [image]):
    image = image_shapes.as_images(image)
    height, width = image_shapes.height_and_width(image)
    rows, columns = map(image_shapes.as_size, (target_height, target_width))
    extra_rows = image_shapes.at_least_zero(height - rows)
    extra_columns = image_shapes.at_least_zero(width - columns)
    height, width = height - extra_rows, width - extra_columns
    cropped = crop_to_bounding_box(image, extra_rows // 2, extra_columns // 2, height, width)
    return pad_to_bounding_box(cropped, (rows - height) // 2, (columns - width) // 2, rows, columns)


@tf_export("image.central_crop")
def central_crop(image: TensorLike, central_fraction: float) -> Tensor:
  """Returns the middle `central_fraction` of the rows and of the columns, or slightly more."""
  if not 0 < central_fraction <= 1:
    raise ValueError(f"central_fraction must be within (0, 1], got {central_fraction}")

  def margin(size: image_shapes.Size) -> image_shapes.Size:
    if isinstance(size, int):
      return int((size - size * central_fraction) / 2)
    size = math_ops.cast(size, dtypes.float64)
    return math_ops.cast((size - size * central_fraction) / 2, dtypes.int32)

  with ops.name_scope(None, "central_crop", [image]):
    image = image_shapes.as_images(image)
    height, width = image_shapes.height_and_width(image)
    top, left = margin(height), margin(width)
    return crop_to_bounding_box(image, top, left, height - 2 * top, width - 2 * left)
