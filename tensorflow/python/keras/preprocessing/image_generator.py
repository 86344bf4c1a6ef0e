"""Random distortion and normalization of images, batch by batch."""

import warnings
from typing import Any

import numpy as np

from tensorflow.python.keras import backend
from tensorflow.python.keras.preprocessing import image_files, image_iterators, image_transforms
from tensorflow.python.util.tf_export import tf_export

_AFFINE = "theta", "tx", "ty", "shear", "zx", "zy"
_TINY = 1e-6


def _within(limit: float) -> float:
  return np.random.uniform(-limit, limit) if limit else 0


def _shift(choices: Any, size: int) -> float:
  if not np.any(choices):
    return 0
  if isinstance(choices, float | np.floating):
    shift = _within(float(choices))
  else:
    shift = np.random.choice(choices) * np.random.choice([-1, 1])
  return shift * size if np.max(choices) < 1 else shift


@tf_export("keras.preprocessing.image.ImageDataGenerator")
class ImageDataGenerator:
  """Says how images are distorted at random, and then normalized.

  Args:
    featurewise_center: Subtract each channel's mean, which `fit` learns.
    samplewise_center: Subtract each image's mean.
    featurewise_std_normalization: Also divide by each channel's deviation.
    samplewise_std_normalization: Also divide by each image's deviation.
    zca_whitening: Decorrelate the pixels, as `fit` learns, with `zca_epsilon` added to variances.
    rotation_range: The largest angle, in degrees; likewise `shear_range`.
    width_shift_range: The largest shift, or a list of shifts: in pixels, or if below 1 as a share
      of the width. Likewise `height_shift_range`.
    brightness_range: The bounds of a factor.
    zoom_range: The bounds of a factor, or their distance from 1.
    channel_shift_range: The most that is added to the pixels, or taken away.
    fill_mode: What lies beyond the edges: "nearest", "reflect", "wrap", or "constant" for `cval`.
    rescale: A factor for the pixels, applied after `preprocessing_function`.
    validation_split: The share of the images in the subset "validation".
  """

  def __init__(
    self,
    featurewise_center: bool = False,
    samplewise_center: bool = False,
    featurewise_std_normalization: bool = False,
    samplewise_std_normalization: bool = False,
    zca_whitening: bool = False,
    zca_epsilon: float = 1e-6,
    rotation_range: float = 0,
    width_shift_range: Any = 0.0,
    height_shift_range: Any = 0.0,
    brightness_range: Any = None,
    shear_range: float = 0.0,
    zoom_range: Any = 0.0,
    channel_shift_range: float = 0.0,
    fill_mode: str = "nearest",
    cval: float = 0.0,
    horizontal_flip: bool = False,
    vertical_flip: bool = False,
    rescale: float | None = None,
    preprocessing_function: Any = None,
    data_format: str | None = None,
    validation_split: float = 0.0,
    dtype: Any = None,
  ) -> None:
    if not 0 <= validation_split < 1:
      raise ValueError(f"`validation_split` must be in [0, 1), not {validation_split}")
    self.featurewise_center = featurewise_center or featurewise_std_normalization or zca_whitening
    self.featurewise_std_normalization = featurewise_std_normalization and not zca_whitening
    self.samplewise_center = samplewise_center or samplewise_std_normalization
    self.samplewise_std_normalization = samplewise_std_normalization
    self.zca_whitening, self.zca_epsilon = zca_whitening, zca_epsilon
    self.rotation_range, self.shear_range = rotation_range, shear_range
    self.width_shift_range, self.height_shift_range = width_shift_range, height_shift_range
    zooms = zoom_range if np.ndim(zoom_range) else (1 - zoom_range, 1 + zoom_range)
    self.zoom_range = image_transforms.pair("zoom_range", zooms)
    self.brightness_range, self.channel_shift_range = brightness_range, channel_shift_range
    self.fill_mode, self.cval = fill_mode, cval
    self.horizontal_flip, self.vertical_flip = horizontal_flip, vertical_flip
    self.rescale, self.preprocessing_function = rescale, preprocessing_function
    self.data_format, self.dtype = (
      data_format or backend.image_data_format(),
      dtype or backend.floatx(),
    )
    self._validation_split = validation_split
    # Those of the rows, the columns and the channels, in one image.
    self._axes = (1, 2, 0) if image_files.is_channels_first(data_format) else (0, 1, 2)
    self.mean: Any = None
    self.std: Any = None
    self.principal_components: Any = None

  def get_random_transform(self, img_shape: Any, seed: int | None = None) -> dict[str, Any]:
    """Draws the parameters for `apply_transform`."""
    if seed is not None:
      np.random.seed(seed)
    drawn: dict[str, Any] = {
      "theta": _within(self.rotation_range),
      "tx": _shift(self.height_shift_range, img_shape[self._axes[0]]),
      "ty": _shift(self.width_shift_range, img_shape[self._axes[1]]),
      "shear": _within(self.shear_range),
    }
    zooms = self.zoom_range[0], self.zoom_range[1]
    drawn["zx"], drawn["zy"] = zooms if zooms == (1, 1) else np.random.uniform(*zooms, size=2)
    drawn["flip_horizontal"] = np.random.random() < 0.5 and self.horizontal_flip
    drawn["flip_vertical"] = np.random.random() < 0.5 and self.vertical_flip
    drawn["channel_shift_intensity"] = _within(self.channel_shift_range) or None
    drawn["brightness"] = None
    if self.brightness_range is not None:
      bounds = image_transforms.pair("brightness_range", self.brightness_range)
      drawn["brightness"] = np.random.uniform(*bounds)
    return drawn

  def apply_transform(self, x: np.ndarray, transform_parameters: dict[str, Any]) -> np.ndarray:
    """Distorts one image. A parameter that is missing has no effect."""
    given, (rows, columns, channels) = transform_parameters, self._axes
    x = image_transforms.apply_affine_transform(
      x,
      **{key: given[key] for key in _AFFINE if key in given},
      row_axis=rows,
      col_axis=columns,
      channel_axis=channels,
      fill_mode=self.fill_mode,
      cval=self.cval,
    )
    if (intensity := given.get("channel_shift_intensity")) is not None:
      x = image_transforms.apply_channel_shift(x, intensity)
    for key, axis in ("flip_horizontal", columns), ("flip_vertical", rows):
      x = np.flip(x, axis) if given.get(key) else x
    if (brightness := given.get("brightness")) is not None:
      x = image_transforms.brightened(x, brightness, self.data_format)
    return x

  def random_transform(self, x: np.ndarray, seed: int | None = None) -> np.ndarray:
    """Distorts one image at random."""
    return self.apply_transform(x, self.get_random_transform(x.shape, seed))

  def standardize(self, x: np.ndarray) -> np.ndarray:
    """Normalizes one image, in place as far as it can."""
    if self.preprocessing_function:
      x = self.preprocessing_function(x)
    if self.rescale:
      x *= self.rescale
    if self.samplewise_center:
      x -= x.mean()
    if self.samplewise_std_normalization:
      x /= x.std() + _TINY
    if self.featurewise_center and self.mean is None:
      warnings.warn("This ImageDataGenerator needs `fit` to normalize by feature.", stacklevel=2)
    elif self.featurewise_center:
      x -= self.mean
    if self.featurewise_std_normalization and self.std is not None:
      x /= self.std + _TINY
    if self.principal_components is not None:
      x = (x.reshape(-1, len(self.principal_components)) @ self.principal_components).reshape(
        x.shape
      )
    return x

  def fit(self, x: Any, augment: bool = False, rounds: int = 1, seed: int | None = None) -> None:
    """Learns the statistics of some images; with `augment`, of `rounds` distortions of each."""
    x = np.array(x, self.dtype)
    if x.ndim != 4:
      raise ValueError(f"Input to `fit` should have rank 4, but has the shape {x.shape}")
    if seed is not None:
      np.random.seed(seed)
    x *= self.rescale or 1
    if augment:
      x = np.array([self.random_transform(image) for _ in range(rounds) for image in x], self.dtype)
    axes = 0, self._axes[0] + 1, self._axes[1] + 1
    if self.featurewise_center:
      self.mean = x.mean(axes, np.float64, keepdims=True)[0].astype(self.dtype)
      x -= self.mean
    if self.featurewise_std_normalization:
      self.std = x.std(axes, np.float64, keepdims=True)[0].astype(self.dtype)
    if self.zca_whitening:
      flat = x.reshape(len(x), -1)
      variances, directions = np.linalg.eigh(flat.T @ flat / len(x))
      scales = (np.maximum(variances, 0) + self.zca_epsilon) ** -0.5
      self.principal_components = directions * scales @ directions.T

  def flow(
    self,
    x: Any,
    y: Any = None,
    batch_size: int = 32,
    shuffle: bool = True,
    sample_weight: Any = None,
    seed: int | None = None,
    save_to_dir: Any = None,
    save_prefix: str = "",
    save_format: str = "png",
    subset: str | None = None,
  ) -> image_iterators.NumpyArrayIterator:
    """Yields batches from arrays. `x` is the images, or a pair of them and other inputs."""
    return image_iterators.NumpyArrayIterator(**self._for_iterator(locals()))

  def flow_from_directory(
    self,
    directory: Any,
    target_size: tuple[int, int] = (256, 256),
    color_mode: str = "rgb",
    classes: Any = None,
    class_mode: str | None = "categorical",
    batch_size: int = 32,
    shuffle: bool = True,
    seed: int | None = None,
    save_to_dir: Any = None,
    save_prefix: str = "",
    save_format: str = "png",
    follow_links: bool = False,
    subset: str | None = None,
    interpolation: str = "nearest",
  ) -> image_iterators.DirectoryIterator:
    """Yields batches from a folder that has a subfolder of images per class.

    `class_mode` gives the labels: "categorical" (one-hot), "binary" or "sparse" (numbers), "input"
    (the images again) or None.
    """
    return image_iterators.DirectoryIterator(**self._for_iterator(locals()))

  def flow_from_dataframe(
    self,
    dataframe: Any,
    directory: Any = None,
    x_col: str = "filename",
    y_col: Any = "class",
    weight_col: str | None = None,
    target_size: tuple[int, int] = (256, 256),
    color_mode: str = "rgb",
    classes: Any = None,
    class_mode: str | None = "categorical",
    batch_size: int = 32,
    shuffle: bool = True,
    seed: int | None = None,
    save_to_dir: Any = None,
    save_prefix: str = "",
    save_format: str = "png",
    subset: str | None = None,
    interpolation: str = "nearest",
    validate_filenames: bool = True,
  ) -> image_iterators.DataFrameIterator:
    """Like `flow_from_directory`, for files and labels that a pandas table lists.

    `class_mode` may also be "raw" or "multi_output", for the values of `y_col` as they are.
    `validate_filenames` drops the rows that name no image.
    """
    return image_iterators.DataFrameIterator(self, locals())

  def _for_iterator(self, arguments: dict[str, Any]) -> dict[str, Any]:
    own = {"image_data_generator": self, "data_format": self.data_format, "dtype": self.dtype}
    return {key: value for key, value in arguments.items() if key != "self"} | own
