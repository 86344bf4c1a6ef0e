"""Decoding and encoding image files."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import (
  control_flow_cond,
  gen_image_ops,
  gen_string_ops,
  image_colors,
  math_ops,
  random_ops,
)
from tensorflow.python.util.tf_export import tf_export

decode_and_crop_jpeg = tf_export("io.decode_and_crop_jpeg", "image.decode_and_crop_jpeg")(
  gen_image_ops.decode_and_crop_jpeg
)
decode_bmp = tf_export("io.decode_bmp", "image.decode_bmp")(gen_image_ops.decode_bmp)
decode_gif = tf_export("io.decode_gif", "image.decode_gif")(gen_image_ops.decode_gif)
decode_jpeg = tf_export("io.decode_jpeg", "image.decode_jpeg")(gen_image_ops.decode_jpeg)
decode_png = tf_export("io.decode_png", "image.decode_png")(gen_image_ops.decode_png)
encode_jpeg = tf_export("io.encode_jpeg", "image.encode_jpeg")(gen_image_ops.encode_jpeg)
extract_jpeg_shape = tf_export("io.extract_jpeg_shape", "image.extract_jpeg_shape")(
  gen_image_ops.extract_jpeg_shape
)


@tf_export("image.encode_png")
def encode_png(image: TensorLike, compression: int = -1, name: str | None = None) -> Tensor:
  """Encodes a uint8 or uint16 image of one to four channels as a PNG file.

  `compression` is zlib's level from 0 to 9, or -1 for its default.
  """
  if getattr(image, "dtype", None) == dtypes.uint16.as_numpy_dtype:
    image = ops.convert_to_tensor(image)  # The op would cast an array to its default, uint8.
  return gen_image_ops.encode_png(image, compression, name=name)


def _starts_with(contents: TensorLike, magic: bytes, name: str | None = None) -> Tensor:
  return math_ops.equal(gen_string_ops.substr(contents, 0, len(magic)), magic, name=name)


@tf_export("io.is_jpeg", "image.is_jpeg")
def is_jpeg(contents: TensorLike, name: str | None = None) -> Tensor:
  """Returns whether `contents` starts as a JPEG file does."""
  with ops.name_scope(name, "is_jpeg", [contents]):
    return _starts_with(contents, b"\xff\xd8\xff", name)


@tf_export("io.decode_image", "image.decode_image")
def decode_image(
  contents: TensorLike,
  channels: int | None = None,
  dtype: Any = dtypes.uint8,
  name: str | None = None,
  expand_animations: bool = True,
) -> Tensor:
  """Decodes a BMP, GIF, JPEG or PNG file as `[height, width, channels]`.

  Args:
    contents: The file's bytes.
    channels: 1, 3 or 4; by default, what the file has.
    dtype: The result's type, which is reached as by `convert_image_dtype`.
    name: The scope's name.
    expand_animations: Whether a GIF yields all its frames, along a new first axis, or its first.
  """
  if channels not in (None, 0, 1, 3, 4):
    raise ValueError(f"channels must be in (None, 0, 1, 3, 4), not {channels}")
  wanted = channels or 0
  png_type = dtypes.uint8 if dtypes.as_dtype(dtype) == dtypes.uint8 else dtypes.uint16

  def converted(decode: Callable[..., Tensor], *args: Any) -> Callable[[], Tensor]:
    return lambda: image_colors.convert_image_dtype(decode(contents, *args), dtype)

  def frames(file: Tensor) -> Tensor:
    if wanted not in (0, 3):
      return decode_png(file, wanted)  # It refuses, with the reason.
    return decode_gif(file) if expand_animations else decode_gif(file)[0]

  def either(magic: bytes, decode: Callable[[], Tensor], other: Callable[[], Tensor]) -> Any:
    return lambda: control_flow_cond.cond(_starts_with(contents, magic), decode, other)

  with ops.name_scope(name, "decode_image", [contents]):
    contents = ops.convert_to_tensor(contents, dtypes.string)
    decode = either(b"BM", converted(decode_bmp, wanted), converted(decode_jpeg, wanted))
    decode = either(b"GIF", converted(frames), decode)
    image = either(b"\x89PNG", converted(decode_png, wanted, png_type), decode)()
    if not expand_animations:
      image.set_shape([None, None, None])
    return image


@tf_export("image.adjust_jpeg_quality")
def adjust_jpeg_quality(
  image: TensorLike, jpeg_quality: TensorLike, name: str | None = None
) -> Tensor:
  """Returns a grey or RGB image as it is after being saved as a JPEG of a quality up to 100."""
  with ops.name_scope(name, "adjust_jpeg_quality", [image]):
    image = ops.convert_to_tensor(image, name="image")
    pixels = image_colors.convert_image_dtype(image, dtypes.uint8, saturate=True)
    if tensor_util.is_tensor(jpeg_quality):
      file = gen_image_ops.encode_jpeg_variable_quality(pixels, jpeg_quality)
    else:
      file = encode_jpeg(pixels, quality=jpeg_quality)
    return image_colors.convert_image_dtype(decode_jpeg(file), image.dtype.base_dtype)


@tf_export("image.random_jpeg_quality")
def random_jpeg_quality(
  image: TensorLike, min_jpeg_quality: int, max_jpeg_quality: int, seed: int | None = None
) -> Tensor:
  """Like `adjust_jpeg_quality`, with a quality drawn on each run. The maximum is never drawn."""
  if not 0 <= min_jpeg_quality < max_jpeg_quality <= 100:
    raise ValueError(
      "0 <= min_jpeg_quality < max_jpeg_quality <= 100 must hold, "
      f"but they are {min_jpeg_quality} and {max_jpeg_quality}"
    )
  quality = random_ops.random_uniform([], min_jpeg_quality, max_jpeg_quality, dtypes.int32, seed)
  return adjust_jpeg_quality(image, quality)
