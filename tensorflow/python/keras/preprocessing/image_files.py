"""Between arrays, Pillow's images and files. Pillow is imported when it is first needed."""

import importlib
import os
from typing import Any

import numpy as np

from tensorflow.python.keras import backend
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.util.tf_export import tf_export

COLOR_MODES = {"grayscale": "L", "rgb": "RGB", "rgba": "RGBA"}
_FILTERS = "nearest", "bilinear", "bicubic", "hamming", "box", "lanczos"


def is_channels_first(data_format: str | None) -> bool:
  return conv_utils.normalize_data_format(data_format) == "channels_first"


@tf_export("keras.preprocessing.image.load_img")
def load_img(
  path: Any,
  grayscale: bool = False,
  color_mode: str = "rgb",
  target_size: tuple[int, int] | None = None,
  interpolation: str = "nearest",
) -> Any:
  """Returns a file's image as "grayscale", "rgb" or "rgba". `target_size` is (height, width)."""
  if color_mode not in COLOR_MODES:
    raise ValueError(f"color_mode must be one of {list(COLOR_MODES)}, not {color_mode!r}")
  if interpolation not in _FILTERS:
    raise ValueError(f"interpolation must be one of {_FILTERS}, not {interpolation!r}")
  pillow = importlib.import_module("PIL.Image")
  with pillow.open(path) as file:
    image = file.convert("L" if grayscale else COLOR_MODES[color_mode])
  if target_size is None:
    return image
  return image.resize((target_size[1], target_size[0]), getattr(pillow, interpolation.upper()))


@tf_export("keras.preprocessing.image.img_to_array")
def img_to_array(img: Any, data_format: str | None = None, dtype: Any = None) -> np.ndarray:
  """Returns an image as an array with a channel axis."""
  x = np.asarray(img, dtype or backend.floatx())
  if x.ndim not in (2, 3):
    raise ValueError(f"Unsupported image shape: {x.shape}")
  return np.atleast_3d(x).transpose(2, 0, 1) if is_channels_first(data_format) else np.atleast_3d(x)


@tf_export("keras.preprocessing.image.array_to_img")
def array_to_img(
  x: Any, data_format: str | None = None, scale: bool = True, dtype: Any = None
) -> Any:
  """Returns an array of 1, 3 or 4 channels as an image. `scale` stretches it over [0, 255]."""
  x = np.asarray(x, dtype or backend.floatx())
  if x.ndim == 3 and is_channels_first(data_format):
    x = x.transpose(1, 2, 0)
  if x.ndim != 3 or x.shape[2] not in (1, 3, 4):
    raise ValueError(f"Expected one image with 1, 3 or 4 channels, but got the shape {x.shape}")
  if scale:
    x = x - x.min()
    x = x / (x.max() or 1) * 255
  pixels = x[..., 0] if x.shape[2] == 1 else x
  return importlib.import_module("PIL.Image").fromarray(pixels.astype(np.uint8))


@tf_export("keras.preprocessing.image.save_img")
def save_img(
  path: Any,
  x: Any,
  data_format: str | None = None,
  file_format: str | None = None,
  scale: bool = True,
  **kwargs: Any,
) -> None:
  """Writes an array as an image, by default in the format of `path`. A JPEG loses its alpha."""
  image = array_to_img(x, data_format, scale)
  file_format = "jpeg" if file_format == "jpg" else file_format
  if image.mode == "RGBA" and (file_format or os.fspath(path)).lower().endswith(("jpg", "jpeg")):
    image = image.convert("RGB")
  image.save(path, file_format, **kwargs)
