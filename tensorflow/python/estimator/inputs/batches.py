"""Serves arrays in batches, without copying them into the graph."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.ops import script_ops


class _Rows:
  """Hands out the numbers of the rows, epoch after epoch. A batch may span epochs."""

  def __init__(self, count: int, epochs: int | None, shuffle: bool, seed: int | None) -> None:
    self._count = count
    self._epochs_left = epochs
    self._random = np.random.default_rng(seed and seed % 2**64) if shuffle else None
    self._waiting = np.arange(0)
    self._lock = threading.Lock()

  def take(self, size: int) -> np.ndarray:
    with self._lock:
      while len(self._waiting) < size and self._count and self._epochs_left != 0:
        order = self._random.permutation(self._count) if self._random else np.arange(self._count)
        self._waiting = np.concatenate([self._waiting, order])
        if self._epochs_left is not None:
          self._epochs_left -= 1
      rows, self._waiting = self._waiting[:size], self._waiting[size:]
    if not len(rows):
      raise StopIteration  # The step fails with OutOfRangeError, which ends a loop.
    return rows


def check_options(batch_size: int, num_epochs: int | None, shuffle: Any) -> None:
  if not isinstance(shuffle, bool):
    raise ValueError(f"shuffle must be provided and explicitly set as boolean, not {shuffle!r}")
  if batch_size < 1:
    raise ValueError(f"batch_size must be at least 1, not {batch_size}")
  if num_epochs is not None and (num_epochs < 0 or num_epochs % 1):
    raise ValueError(f"num_epochs must be None or a whole number, not {num_epochs}")


def batches(
  arrays: Sequence[tuple[Any, Any]], batch_size: int, num_epochs: int | None, shuffle: bool
) -> list[ops.Tensor]:
  """Returns a tensor for each named array, which yields the same next rows of all."""
  values = [np.asarray(array) for _, array in arrays]
  if len({value.shape[:1] for value in values}) > 1 or not values[0].ndim:
    shapes = [(name, value.shape) for (name, _), value in zip(arrays, values)]
    raise ValueError(f"Length of tensors in x and y is mismatched. Their shapes are {shapes}")
  rows = _Rows(len(values[0]), num_epochs, shuffle, ops.get_default_graph().seed)

  def next_batch() -> list[np.ndarray]:
    chosen = rows.take(batch_size)
    return [value[chosen] for value in values]

  types = [dtypes.as_dtype(value.dtype) for value in values]
  tensors = script_ops.py_func(next_batch, [], types, name="next_batch")
  for tensor, value in zip(tensors, values):
    tensor.set_shape([batch_size if num_epochs is None else None, *value.shape[1:]])
  return tensors


InputFn = Callable[[], Any]
