"""Resampling images to another size."""

from collections.abc import Callable

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_image_ops, image_geometry, image_shapes, math_ops
from tensorflow.python.util import deprecation
from tensorflow.python.util.tf_export import tf_export


@tf_export("image.ResizeMethod")
class ResizeMethod:
  """The methods of `resize_images`, which also takes "bilinear", "nearest", "bicubic", "area"."""

  BILINEAR = 0
  NEAREST_NEIGHBOR = 1
  BICUBIC = 2
  AREA = 3


@tf_export("image.resize_bilinear")
def resize_bilinear(
  images: TensorLike,
  size: TensorLike,
  align_corners: bool = False,
  name: str | None = None,
  half_pixel_centers: bool = False,
) -> Tensor:
  """Resizes a batch to `size`, a height and a width, by linear interpolation, giving float32.

  Output pixel i lies at i * in / out of the input. With `align_corners` the first and last pixels
  of both coincide; with `half_pixel_centers` their outer edges do, as in most other libraries.
  """
  return gen_image_ops.resize_bilinear(images, size, align_corners, half_pixel_centers, name)


@tf_export("image.resize_bicubic")
def resize_bicubic(
  images: TensorLike,
  size: TensorLike,
  align_corners: bool = False,
  name: str | None = None,
  half_pixel_centers: bool = False,
) -> Tensor:
  """Like `resize_bilinear`, by cubic interpolation, which may overshoot the images' range."""
  return gen_image_ops.resize_bicubic(images, size, align_corners, half_pixel_centers, name)


@tf_export("image.resize_nearest_neighbor")
def resize_nearest_neighbor(
  images: TensorLike,
  size: TensorLike,
  align_corners: bool = False,
  name: str | None = None,
  half_pixel_centers: bool = False,
) -> Tensor:
  """Like `resize_bilinear`, by repeating or dropping pixels, which keep their type."""
  return gen_image_ops.resize_nearest_neighbor(
    images, size, align_corners, half_pixel_centers, name
  )


resize_area = tf_export("image.resize_area")(gen_image_ops.resize_area)

_RESIZES: dict[int | str, Callable[..., Tensor]] = {
  ResizeMethod.BILINEAR: resize_bilinear,
  ResizeMethod.NEAREST_NEIGHBOR: resize_nearest_neighbor,
  ResizeMethod.BICUBIC: resize_bicubic,
  ResizeMethod.AREA: resize_area,
  "bilinear": resize_bilinear,
  "nearest": resize_nearest_neighbor,
  "bicubic": resize_bicubic,
  "area": resize_area,
}


def _float_sizes(images: Tensor, size: TensorLike) -> list[Tensor]:
  """Returns the images' height and width, and `size`, as float32 vectors."""
  current = array_ops.stack(image_shapes.height_and_width(images))
  return [math_ops.cast(pair, dtypes.float32) for pair in (current, size)]


@tf_export("image.resize", "image.resize_images")
def resize_images(
  images: TensorLike,
  size: TensorLike,
  method: int | str = ResizeMethod.BILINEAR,
  align_corners: bool = False,
  preserve_aspect_ratio: bool = False,
  name: str | None = None,
) -> Tensor:
  """Resizes one image or a batch to `size`, or with `preserve_aspect_ratio` to fit within it.

  The result is float32, unless the method is NEAREST_NEIGHBOR or the images are known to have that
  size already.
  """
  if method not in _RESIZES:
    raise ValueError(f"Resize method is not implemented: {method!r}; see tf.image.ResizeMethod")
  with ops.name_scope(name, "resize", [images, size]):
    images = image_shapes.as_images(images)
    try:
      size = ops.convert_to_tensor(size, dtypes.int32, name="size")
    except (TypeError, ValueError) as error:
      raise ValueError(f"'size' must be a 1-D int32 Tensor, got {size!r}") from error
    if not size.shape.is_compatible_with([2]):
      raise ValueError(f"'size' must be a 1-D Tensor of 2 elements, but has shape {size.shape}")
    if preserve_aspect_ratio:
      current, target = _float_sizes(images, size)
      fitted = math_ops.round(current * math_ops.reduce_min(target / current))
      size = math_ops.cast(math_ops.maximum(fitted, 1.0), dtypes.int32)
    known = tensor_util.constant_value(size)
    if known is not None and known.tolist() == images.shape.as_list()[-3:-1]:
      return images
    if images.shape.rank == 4:
      return _RESIZES[method](images, size, align_corners)
    resized = _RESIZES[method](array_ops.expand_dims(images, 0), size, align_corners)
    return array_ops.squeeze(resized, [0])


@tf_export("image.resize_image_with_pad")
def resize_image_with_pad(
  image: TensorLike,
  target_height: TensorLike,
  target_width: TensorLike,
  method: int | str = ResizeMethod.BILINEAR,
  align_corners: bool = False,
) -> Tensor:
  """Resizes to fit the target size without distortion, and fills the margins with zeros."""
  with ops.name_scope(None, "resize_image_with_pad", [image]):
    image = image_shapes.as_images(image)
    rows, columns = map(image_shapes.as_size, (target_height, target_width))
    claims = {"target_width must be > 0.": columns > 0, "target_height must be > 0.": rows > 0}
    image = image_shapes.requiring(image, claims)
    current, target = _float_sizes(image, array_ops.stack([rows, columns]))
    fitted = current / math_ops.reduce_max(current / target)
    size = math_ops.cast(math_ops.maximum(fitted, 1.0), dtypes.int32)
    top, left = array_ops.unstack(math_ops.cast((target - fitted) / 2, dtypes.int32))
    resized = resize_images(image, size, method, align_corners)
    return image_geometry.pad_to_bounding_box(resized, top, left, rows, columns)


@tf_export("image.crop_and_resize")
def crop_and_resize(
  image: TensorLike,
  boxes: TensorLike,
  box_ind: TensorLike | None = None,
  crop_size: TensorLike | None = None,
  method: str = "bilinear",
  extrapolation_value: float = 0,
  name: str | None = None,
  box_indices: TensorLike | None = None,
) -> Tensor:
  """Samples a grid of `crop_size` points from `boxes[i]` of `image[box_ind[i]]`, giving float32.

  A box is [y1, x1, y2, x2], where 0 is the first pixel and 1 the last. Points outside the image get
  `extrapolation_value`. `method` is "bilinear" or "nearest".
  """
  box_ind = deprecation.deprecated_argument_lookup("box_indices", box_indices, "box_ind", box_ind)
  return gen_image_ops.crop_and_resize(
    image, boxes, box_ind, crop_size, method, extrapolation_value, name
  )
