"""Loads MNIST-format files for the tutorials' programs. It downloads nothing."""

import os
from typing import Any, NamedTuple

import numpy as np

from tensorflow.examples.mnist import idx
from tensorflow.python.framework import dtypes, ops

_CLASSES = 10
_FAKE_EXAMPLES = 10000
_FAKE_PIXELS = 28 * 28


class DataSet:
  """Images and labels, served in batches.

  Shuffling draws on NumPy's global generator, so that `np.random.seed` fixes the order. A `seed`,
  or else the default graph's, seeds that generator.
  """

  def __init__(
    self,
    images: Any,
    labels: Any,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = dtypes.float32,
    reshape: bool = True,
    seed: int | None = None,
  ) -> None:
    dtype = dtypes.as_dtype(dtype).base_dtype
    if dtype not in (dtypes.uint8, dtypes.float32):
      raise TypeError(f"Invalid image dtype {dtype!r}, expected uint8 or float32")
    if len(images) != len(labels):
      raise ValueError(f"There are {len(images)} images, but {len(labels)} labels")
    seed = ops.get_default_graph().seed if seed is None else seed
    if seed is not None:
      np.random.seed(seed % 2**32)

    if not fake_data:
      if reshape:
        images = images.reshape(len(images), np.prod(images.shape[1:]))
      if dtype == dtypes.float32:
        images = np.multiply(images, 1 / 255, dtype=np.float32)
    # Copying the images takes longer than a small model's epoch, so a shuffle only notes their
    # order, unless the caller holds the array and could change it.
    self._stored = images
    self._order: np.ndarray | None = None
    self._is_lent = dtype != dtypes.float32
    self.labels = labels
    self.one_hot = one_hot
    self.num_examples = _FAKE_EXAMPLES if fake_data else len(images)
    self.epochs_completed = 0
    self._served = 0  # In this epoch.

  @property
  def images(self) -> Any:
    """The images, in this epoch's order."""
    self._apply_order()
    self._is_lent = True
    return self._stored

  @images.setter
  def images(self, images: Any) -> None:
    self._stored, self._order, self._is_lent = images, None, True

  def next_batch(
    self, batch_size: int, fake_data: bool = False, shuffle: bool = True
  ) -> tuple[Any, Any]:
    """Returns the next images and labels, going on into as many new epochs as that takes."""
    if fake_data:
      label = [1] + [0] * (_CLASSES - 1) if self.one_hot else 0
      return [[1] * _FAKE_PIXELS] * batch_size, [label] * batch_size
    if batch_size < 0 or (batch_size and not len(self._stored)):
      raise ValueError(f"Cannot take a batch of {batch_size} from {len(self._stored)} examples")

    images, labels = [self._stored[:0]], [self.labels[:0]]
    while batch_size:
      if self._served == self.num_examples:
        self.epochs_completed += 1
        self._served = 0
      if shuffle and not self._served:
        self._shuffle()
      taken = slice(self._served, min(self._served + batch_size, self.num_examples))
      images.append(self._stored[taken if self._order is None else self._order[taken]])
      labels.append(self.labels[taken])
      batch_size -= taken.stop - taken.start
      self._served = taken.stop
    return np.concatenate(images), np.concatenate(labels)

  def _shuffle(self) -> None:
    order = np.random.permutation(self.num_examples)
    self.labels = self.labels[order]
    self._order = order if self._order is None else self._order[order]
    if self._is_lent:
      self._apply_order()

  def _apply_order(self) -> None:
    if self._order is not None:
      self._stored, self._order, self._is_lent = self._stored[self._order], None, False


class Datasets(NamedTuple):
  train: DataSet
  validation: DataSet
  test: DataSet


def read_data_sets(
  train_dir: str | os.PathLike[str],
  fake_data: bool = False,
  one_hot: bool = False,
  dtype: Any = dtypes.float32,
  reshape: bool = True,
  validation_size: int = 5000,
  seed: int | None = None,
  source_url: str | None = None,
) -> Datasets:
  """Reads MNIST's four files, gzipped or not.

  Args:
    train_dir: The folder that holds them.
    fake_data: Read nothing; batches must then be asked for with `fake_data=True`.
    one_hot: Give each label as a row of zeros with a single one.
    dtype: float32 for pixels from 0 to 1, or uint8 for pixels from 0 to 255.
    reshape: Give each image as a vector, and not with shape [height, width, 1].
    validation_size: How many of the first training examples to set apart.
    seed: Fixes the order of the batches.
    source_url: Where to get the files; it is only cited, if one is missing.
  """
  if fake_data:
    return Datasets(*(DataSet([], [], True, one_hot, dtype, seed=seed) for _ in Datasets._fields))
  try:
    train, test = idx.read_folder(train_dir)
  except FileNotFoundError as error:
    advice = f"copy the files from {source_url}" if source_url else "put MNIST's four files there"
    raise FileNotFoundError(f"{error}. Nothing is downloaded: {advice}.") from None
  count = len(train.labels)
  if not 0 <= validation_size <= count:
    raise ValueError(
      f"Validation size should be between 0 and {count}. Received: {validation_size}."
    )
  classes = max(_CLASSES, int(train.labels.max()) + 1, int(test.labels.max()) + 1)

  def data_set(examples: idx.Examples, rows: slice) -> DataSet:
    images, labels = examples.images[rows, :, :, None].copy(), examples.labels[rows].copy()
    if one_hot:
      labels = np.eye(classes)[labels]
    return DataSet(images, labels, one_hot=one_hot, dtype=dtype, reshape=reshape, seed=seed)

  return Datasets(
    train=data_set(train, slice(validation_size, None)),
    validation=data_set(train, slice(validation_size)),
    test=data_set(test, slice(None)),
  )
