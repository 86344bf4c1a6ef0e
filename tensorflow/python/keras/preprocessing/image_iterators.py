"""Endless batches of augmented images, from arrays, folders and tables."""

import os
import threading
import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from tensorflow.python.keras import backend
from tensorflow.python.keras.preprocessing import image_files
from tensorflow.python.keras.utils import data_utils
from tensorflow.python.util.tf_export import tf_export

EXTENSIONS = ".png", ".jpg", ".jpeg", ".bmp", ".ppm", ".tif", ".tiff"


@tf_export("keras.preprocessing.image.Iterator")
class Iterator(data_utils.Sequence):
  """Batches of `n` samples, by number or without end.

  With a `seed`, each batch seeds NumPy, so two iterators with one seed distort their images alike.
  """

  def __init__(self, n: int, batch_size: int, shuffle: bool, seed: int | None) -> None:
    self.n, self.batch_size, self.shuffle, self.seed = n, batch_size, shuffle, seed
    self.batch_index = self.total_batches_seen = 0
    self.index_array: Any = None
    self.lock = threading.Lock()

  def __len__(self) -> int:
    return (self.n + self.batch_size - 1) // self.batch_size

  def _get_batches_of_transformed_samples(self, index_array: np.ndarray) -> Any:
    raise NotImplementedError

  def _rows(self, index: int, starts_epoch: bool) -> np.ndarray:
    if self.seed is not None:
      np.random.seed(self.seed + self.total_batches_seen)
    self.total_batches_seen += 1
    if starts_epoch:
      Iterator.on_epoch_end(self)
    return self.index_array[index * self.batch_size : (index + 1) * self.batch_size]

  def __getitem__(self, index: int) -> Any:
    if index >= len(self):
      raise ValueError(
        f"Asked to retrieve element {index}, but the Sequence has length {len(self)}"
      )
    with self.lock:
      rows = self._rows(index, self.index_array is None)
    return self._get_batches_of_transformed_samples(rows)

  def on_epoch_end(self) -> None:
    self.index_array = np.random.permutation(self.n) if self.shuffle else np.arange(self.n)

  def reset(self) -> None:
    """Makes `next` start a new pass."""
    self.batch_index = 0

  def __iter__(self) -> Self:
    return self

  def __next__(self) -> Any:
    return self.next()

  def next(self) -> Any:
    """Returns the next batch."""
    with self.lock:
      rows = self._rows(self.batch_index, self.batch_index == 0)
      self.batch_index = (self.batch_index + 1) % max(len(self), 1)
    return self._get_batches_of_transformed_samples(rows)


def part(generator: Any, subset: str | None, count: int) -> slice:
  """Returns which of `count` samples are in `subset`. Those for validation come first."""
  if subset not in (None, "training", "validation"):
    raise ValueError(f"subset must be 'training' or 'validation', not {subset!r}")
  border = int(generator._validation_split * count) if subset else 0
  return slice(border) if subset == "validation" else slice(border, None)


class _Augmenting(Iterator):
  """The attributes are named after the arguments of `ImageDataGenerator.flow`."""

  image_data_generator: Any
  data_format: str | None
  dtype: Any
  save_to_dir: Any
  save_prefix: str
  save_format: str

  def _keep(self, arguments: dict[str, Any]) -> None:
    vars(self).update(
      {key: value for key, value in arguments.items() if key[0] != "_" and key != "self"}
    )
    self.dtype = self.dtype or backend.floatx()

  def _augmented(self, images: Sequence[np.ndarray], rows: np.ndarray) -> np.ndarray:
    generator = self.image_data_generator
    if generator:
      images = [generator.standardize(generator.random_transform(image)) for image in images]
    for row, image in zip(rows, images if self.save_to_dir else ()):
      name = f"{self.save_prefix}_{row}_{np.random.randint(10**7)}.{self.save_format}"
      image_files.save_img(os.path.join(self.save_to_dir, name), image, self.data_format)
    return np.array(images, self.dtype)


@tf_export("keras.preprocessing.image.NumpyArrayIterator")
class NumpyArrayIterator(_Augmenting):
  """What `ImageDataGenerator.flow` returns."""

  def __init__(
    self,
    x: Any,
    y: Any,
    image_data_generator: Any,
    batch_size: int = 32,
    shuffle: bool = False,
    sample_weight: Any = None,
    seed: int | None = None,
    data_format: str | None = None,
    save_to_dir: Any = None,
    save_prefix: str = "",
    save_format: str = "png",
    subset: str | None = None,
    dtype: Any = None,
  ) -> None:
    self._keep(locals())
    x, others = x if isinstance(x, tuple | list) and np.ndim(x[0]) == 4 else (x, [])
    others = others if isinstance(others, list) else [others]
    if np.ndim(x) != 4:
      raise ValueError(f"The images should have rank 4, but have the shape {np.shape(x)}")
    lengths = [len(array) for array in (x, y, sample_weight, *others) if array is not None]
    if len(set(lengths)) > 1:
      raise ValueError(
        f"The images and the arrays beside them should have the same length: {lengths}"
      )
    rows = part(image_data_generator, subset, len(x))
    self.x, self.x_misc = np.asarray(x, self.dtype)[rows], [np.asarray(a)[rows] for a in others]
    self.y, self.sample_weight = (
      a if a is None else np.asarray(a)[rows] for a in (y, sample_weight)
    )
    super().__init__(len(self.x), batch_size, shuffle, seed)

  def _get_batches_of_transformed_samples(self, index_array: np.ndarray) -> Any:
    images = self._augmented(list(self.x[index_array]), index_array)
    x = [images, *(other[index_array] for other in self.x_misc)] if self.x_misc else images
    if self.y is None:
      return x
    return x, *(a[index_array] for a in (self.y, self.sample_weight) if a is not None)


class _FileIterator(_Augmenting):
  """A subclass lists the files and their classes, and then calls `_start`."""

  directory: Any
  target_size: tuple[int, int]
  color_mode: str
  class_mode: str | None
  interpolation: str
  class_indices: dict[Any, int]
  classes: Any
  sample_weight: Any = None

  def _start(self, filenames: list[str], *other_modes: str) -> None:
    modes = "categorical", "binary", "sparse", "input", None, *other_modes
    if self.class_mode not in modes:
      raise ValueError(f"class_mode must be one of {modes}, not {self.class_mode!r}")
    if self.color_mode not in image_files.COLOR_MODES:
      raise ValueError(f"color_mode must be 'rgb', 'rgba' or 'grayscale', not {self.color_mode!r}")
    self.filenames, self.samples = filenames, len(filenames)
    self.filepaths = [os.path.join(self.directory or "", name) for name in filenames]
    self.num_classes = len(self.class_indices)
    depth, size = len(image_files.COLOR_MODES[self.color_mode]), self.target_size
    self.image_shape = (
      (depth, *size) if image_files.is_channels_first(self.data_format) else (*size, depth)
    )
    Iterator.__init__(self, self.samples, self.batch_size, self.shuffle, self.seed)
    print(f"Found {self.samples} images belonging to {self.num_classes} classes.")

  @property
  def labels(self) -> Any:
    return self.classes

  def _targets(self, rows: np.ndarray) -> Any:
    if self.class_mode != "categorical":
      return np.array([self.classes[row] for row in rows], self.dtype)
    targets = np.zeros((len(rows), self.num_classes), self.dtype)
    for target, row in zip(targets, rows):
      target[self.classes[row]] = 1
    return targets

  def _get_batches_of_transformed_samples(self, index_array: np.ndarray) -> Any:
    options = False, self.color_mode, self.target_size, self.interpolation
    images = [image_files.load_img(self.filepaths[row], *options) for row in index_array]
    x = self._augmented(
      [image_files.img_to_array(i, self.data_format) for i in images], index_array
    )
    if self.class_mode is None:
      return x
    y = x.copy() if self.class_mode == "input" else self._targets(index_array)
    return (x, y) if self.sample_weight is None else (x, y, self.sample_weight[index_array])


@tf_export("keras.preprocessing.image.DirectoryIterator")
class DirectoryIterator(_FileIterator):
  """What `ImageDataGenerator.flow_from_directory` returns."""

  def __init__(
    self,
    directory: Any,
    image_data_generator: Any,
    target_size: tuple[int, int] = (256, 256),
    color_mode: str = "rgb",
    classes: Sequence[str] | None = None,
    class_mode: str | None = "categorical",
    batch_size: int = 32,
    shuffle: bool = True,
    seed: int | None = None,
    data_format: str | None = None,
    save_to_dir: Any = None,
    save_prefix: str = "",
    save_format: str = "png",
    follow_links: bool = False,
    subset: str | None = None,
    interpolation: str = "nearest",
    dtype: Any = None,
  ) -> None:
    self._keep(locals())
    classes = classes or sorted(entry.name for entry in os.scandir(directory) if entry.is_dir())
    self.class_indices = {name: number for number, name in enumerate(classes)}
    filenames, numbers = [], []
    for name, number in self.class_indices.items():
      paths = [
        os.path.relpath(os.path.join(folder, file), directory)
        for folder, _, files in sorted(
          os.walk(os.path.join(directory, name), followlinks=follow_links)
        )
        for file in sorted(files)
        if file.lower().endswith(EXTENSIONS)
      ]
      paths = paths[part(image_data_generator, subset, len(paths))]
      filenames += paths
      numbers += [number] * len(paths)
    self.classes = np.array(numbers, np.int32)
    self._start(filenames)


class DataFrameIterator(_FileIterator):
  """What `ImageDataGenerator.flow_from_dataframe` returns, given that method's arguments."""

  def __init__(self, image_data_generator: Any, arguments: dict[str, Any]) -> None:
    self.image_data_generator, self.data_format = (
      image_data_generator,
      image_data_generator.data_format,
    )
    self.dtype = image_data_generator.dtype
    self._keep(arguments)
    table, x_col, y_col = arguments["dataframe"], arguments["x_col"], arguments["y_col"]
    if arguments["validate_filenames"]:
      paths = [os.path.join(self.directory or "", name) for name in table[x_col]]
      valid = [path.lower().endswith(EXTENSIONS) and os.path.isfile(path) for path in paths]
      if not all(valid):
        message = f"Found {valid.count(False)} invalid image filename(s) in x_col={x_col!r}"
        warnings.warn(
          f"{message}, such as {paths[valid.index(False)]}. They are ignored.", stacklevel=3
        )
      table = table[valid]
    has_classes = self.class_mode in ("categorical", "binary", "sparse")
    names = self.classes or (sorted(set(table[y_col].explode().dropna())) if has_classes else [])
    self.class_indices = {name: number for number, name in enumerate(names)}
    if self.class_mode == "binary" and len(names) != 2:
      raise ValueError(f'If class_mode="binary" there must be 2 classes. Found {len(names)}.')
    if has_classes:
      table = table[[self._numbers(label) != [] for label in table[y_col]]]
    table = table.iloc[part(image_data_generator, arguments["subset"], len(table))]
    if has_classes:
      self.classes = [self._numbers(label) for label in table[y_col]]
    elif self.class_mode in ("raw", "other", "multi_output"):
      self._table = table[y_col]
      self.classes = self._table.to_numpy()
    if arguments["weight_col"]:
      self.sample_weight = table[arguments["weight_col"]].to_numpy()
    self._start(list(table[x_col]), "raw", "other", "multi_output")

  def _numbers(self, label: Any) -> Any:
    if isinstance(label, list | tuple):
      return [self.class_indices[name] for name in label if name in self.class_indices]
    return self.class_indices.get(label, [])

  def _targets(self, rows: np.ndarray) -> Any:
    if self.class_mode == "multi_output":
      return [np.array(list(column.iloc[rows])) for _, column in self._table.items()]
    return self.classes[rows] if self.class_mode in ("raw", "other") else super()._targets(rows)
