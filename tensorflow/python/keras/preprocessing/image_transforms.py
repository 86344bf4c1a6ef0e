"""Distorting one image, which is an array. Angles are in degrees. Resampling needs SciPy."""

import importlib
from typing import Any

import numpy as np

from tensorflow.python.keras.preprocessing import image_files
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.preprocessing.image.apply_affine_transform")
def apply_affine_transform(
  x: np.ndarray,
  theta: float = 0,
  tx: float = 0,
  ty: float = 0,
  shear: float = 0,
  zx: float = 1,
  zy: float = 1,
  row_axis: int = 0,
  col_axis: int = 1,
  channel_axis: int = 2,
  fill_mode: str = "nearest",
  cval: float = 0.0,
  order: int = 1,
) -> np.ndarray:
  """Rotates, shifts, shears and zooms about the centre. `tx` and `zx` act along the rows' axis.

  `fill_mode`, `cval` and `order` are as for `scipy.ndimage.affine_transform`.
  """
  if (theta, tx, ty, shear, zx, zy) == (0, 0, 0, 0, 1, 1):
    return x
  theta, shear = np.deg2rad([theta, shear])
  turn = np.array([[np.cos(theta), -np.sin(theta)], [np.sin(theta), np.cos(theta)]])
  matrix = turn @ np.array([[zx, -np.sin(shear) * zy], [0, np.cos(shear) * zy]])
  center = np.array([x.shape[row_axis], x.shape[col_axis]]) / 2 + 0.5
  offset = center - matrix @ center + turn @ [tx, ty]
  resample = importlib.import_module("scipy.ndimage").affine_transform
  planes = np.moveaxis(x, channel_axis, 0)
  return np.stack(
    [resample(p, matrix, offset, order=order, mode=fill_mode, cval=cval) for p in planes],
    channel_axis,
  )


@tf_export("keras.preprocessing.image.apply_channel_shift")
def apply_channel_shift(x: np.ndarray, intensity: float, channel_axis: int = 0) -> np.ndarray:
  """Adds `intensity` to every channel, within the image's own range."""
  return np.clip(x + intensity, x.min(), x.max())


@tf_export("keras.preprocessing.image.apply_brightness_shift")
def apply_brightness_shift(x: np.ndarray, brightness: float) -> np.ndarray:
  """Stretches the image over [0, 255], and multiplies its brightness."""
  return brightened(x, brightness, None)


def brightened(x: np.ndarray, brightness: float, data_format: str | None) -> np.ndarray:
  image = image_files.array_to_img(x, data_format)
  enhancer = importlib.import_module("PIL.ImageEnhance").Brightness(image)
  return image_files.img_to_array(enhancer.enhance(brightness), data_format)


def pair(name: str, bounds: Any) -> tuple[float, float]:
  if np.shape(bounds) != (2,):
    raise ValueError(f"`{name}` should be a tuple or list of two floats, not {bounds!r}")
  return bounds[0], bounds[1]


@tf_export("keras.preprocessing.image.random_channel_shift")
def random_channel_shift(
  x: np.ndarray, intensity_range: float, channel_axis: int = 0
) -> np.ndarray:
  """Applies `apply_channel_shift` by up to `intensity_range`, either way."""
  return apply_channel_shift(x, np.random.uniform(-intensity_range, intensity_range))


@tf_export("keras.preprocessing.image.random_brightness")
def random_brightness(x: np.ndarray, brightness_range: Any) -> np.ndarray:
  """Applies `apply_brightness_shift` by a factor between two bounds."""
  return apply_brightness_shift(x, np.random.uniform(*pair("brightness_range", brightness_range)))


@tf_export("keras.preprocessing.image.random_rotation")
def random_rotation(
  x: np.ndarray,
  rg: float,
  row_axis: int = 1,
  col_axis: int = 2,
  channel_axis: int = 0,
  fill_mode: str = "nearest",
  cval: float = 0.0,
  interpolation_order: int = 1,
) -> np.ndarray:
  """Rotates by up to `rg`, either way."""
  theta = np.random.uniform(-rg, rg)
  layout = row_axis, col_axis, channel_axis, fill_mode, cval, interpolation_order
  return apply_affine_transform(x, theta, 0, 0, 0, 1, 1, *layout)


@tf_export("keras.preprocessing.image.random_shift")
def random_shift(
  x: np.ndarray,
  wrg: float,
  hrg: float,
  row_axis: int = 1,
  col_axis: int = 2,
  channel_axis: int = 0,
  fill_mode: str = "nearest",
  cval: float = 0.0,
  interpolation_order: int = 1,
) -> np.ndarray:
  """Shifts by up to these shares of the width and the height."""
  tx, ty = np.random.uniform([-hrg, -wrg], [hrg, wrg]) * [x.shape[row_axis], x.shape[col_axis]]
  layout = row_axis, col_axis, channel_axis, fill_mode, cval, interpolation_order
  return apply_affine_transform(x, 0, tx, ty, 0, 1, 1, *layout)


@tf_export("keras.preprocessing.image.random_shear")
def random_shear(
  x: np.ndarray,
  intensity: float,
  row_axis: int = 1,
  col_axis: int = 2,
  channel_axis: int = 0,
  fill_mode: str = "nearest",
  cval: float = 0.0,
  interpolation_order: int = 1,
) -> np.ndarray:
  """Shears by up to the angle `intensity`, either way."""
  shear = np.random.uniform(-intensity, intensity)
  layout = row_axis, col_axis, channel_axis, fill_mode, cval, interpolation_order
  return apply_affine_transform(x, 0, 0, 0, shear, 1, 1, *layout)


@tf_export("keras.preprocessing.image.random_zoom")
def random_zoom(
  x: np.ndarray,
  zoom_range: Any,
  row_axis: int = 1,
  col_axis: int = 2,
  channel_axis: int = 0,
  fill_mode: str = "nearest",
  cval: float = 0.0,
  interpolation_order: int = 1,
) -> np.ndarray:
  """Zooms each axis by a factor between two bounds."""
  zx, zy = np.random.uniform(*pair("zoom_range", zoom_range), 2)
  layout = row_axis, col_axis, channel_axis, fill_mode, cval, interpolation_order
  return apply_affine_transform(x, 0, 0, 0, 0, zx, zy, *layout)
