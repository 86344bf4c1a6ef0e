"""The kinds of data that a model takes, each as a series of batches for its placeholders."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tensorflow.python.data.ops import dataset_ops, iterator_ops
from tensorflow.python.framework import errors, tensor_util
from tensorflow.python.keras.backend import state
from tensorflow.python.keras.engine import feeding
from tensorflow.python.keras.utils import data_utils
from tensorflow.python.util import nest

# Turns (x,), (x, y) or (x, y, sample_weight) into the values of the placeholders.
Prepare = Callable[..., list[Any]]


class Batches:
  """Data for epochs of `steps` batches, or of all that there are if that is None."""

  steps: int | None = None
  samples: int | None = None  # Known only for arrays, as is `batch_size`.
  batch_size: int | None = None

  def epoch(self) -> Iterator[list[Any]]:
    """Yields the values of the placeholders, for each batch."""
    raise NotImplementedError

  def close(self) -> None:
    """Stops any work in the background."""


class ArrayBatches(Batches):
  """Slices of arrays. If `steps` is given, each epoch goes on where the last one stopped."""

  samples: int
  batch_size: int

  def __init__(self, arrays: list[Any], batch_size: int, shuffle: Any, steps: int | None) -> None:
    if batch_size < 1:
      raise ValueError(f"`batch_size` must be positive, not {batch_size}")
    self.arrays, self.batch_size, self._shuffle, self.steps = arrays, batch_size, shuffle, steps
    self.samples = feeding.sample_count(arrays)
    if not self.samples:
      raise ValueError("The arrays are empty: there must be at least one sample.")
    self._endless = itertools.chain.from_iterable(self._once() for _ in itertools.count())

  def _once(self) -> Iterator[list[Any]]:
    size = self.batch_size
    picks: list[Any] = [slice(start, start + size) for start in range(0, self.samples, size)]
    if self._shuffle == "batch":  # For arrays on disk, which are best read in runs.
      np.random.shuffle(picks)
    elif self._shuffle:
      order = np.random.permutation(self.samples)
      picks = [order[pick] for pick in picks]
    for pick in picks:
      yield [None if array is None else array[pick] for array in self.arrays]

  def epoch(self) -> Iterator[list[Any]]:
    return self._once() if self.steps is None else itertools.islice(self._endless, self.steps)


def _prepared(prepare: Prepare, item: Any) -> list[Any]:
  if not isinstance(item, tuple | list):
    return prepare(item)
  if not 1 <= len(item) <= 3:
    raise ValueError(
      "Output of generator should be a tuple `(x, y, sample_weight)` or `(x, y)`. Found "
      f"{len(item)} elements."
    )
  return prepare(*item)


class PythonBatches(Batches):
  """The items of a generator or a `Sequence`, made ahead of time unless `workers` is 0."""

  def __init__(
    self,
    source: Any,
    prepare: Prepare,
    steps: int | None,
    shuffle: bool,
    max_queue_size: int = 10,
    workers: int = 1,
    use_multiprocessing: bool = False,
  ) -> None:
    self._prepare, self.steps = prepare, None if steps is None else math.ceil(steps)
    self._enqueuer: data_utils.SequenceEnqueuer
    if isinstance(source, data_utils.Sequence):
      self.steps = len(source) if steps is None else self.steps
      self._enqueuer = data_utils.OrderedEnqueuer(source, use_multiprocessing, shuffle)
    else:
      self._enqueuer = data_utils.GeneratorEnqueuer(source, use_multiprocessing)
    self._enqueuer.start(workers, max_queue_size)
    self._items = self._enqueuer.get()

  def epoch(self) -> Iterator[list[Any]]:
    for item in itertools.islice(self._items, self.steps):
      yield _prepared(self._prepare, item)

  def close(self) -> None:
    self._enqueuer.stop()


class TensorBatches(Batches):
  """The values that tensors take in one run after another, until an iterator ends."""

  def __init__(self, tensors: Any, prepare: Prepare, steps: int | None, start: Any = None) -> None:
    self._tensors, self._prepare, self.steps, self._start = tensors, prepare, steps, start
    self._flat = [x for x in nest.flatten(tensors) if tensor_util.is_tensor(x)]
    self._is_started = False

  def epoch(self) -> Iterator[list[Any]]:
    session = state.get_session(self._flat)
    if self._start is not None and (self.steps is None or not self._is_started):
      session.run(self._start)
      self._is_started = True
    for _ in itertools.islice(itertools.count(), self.steps):
      try:
        values = dict(zip(map(id, self._flat), session.run(self._flat) if self._flat else ()))
      except errors.OutOfRangeError:
        return
      item = nest.map_structure(lambda x, values=values: values.get(id(x), x), self._tensors)
      yield _prepared(self._prepare, item)


def is_stream(x: Any) -> bool:
  """Returns whether `x` brings its own batches, with their targets."""
  kinds = dataset_ops.Dataset, iterator_ops.Iterator, data_utils.Sequence
  return isinstance(x, kinds) or hasattr(x, "__next__")


def is_symbolic(x: Any) -> bool:
  """Returns whether `x` is tensors, or nothing, as for a model whose inputs are not fed."""
  while isinstance(x, list | tuple | dict) and x:
    x = next(iter(x.values() if isinstance(x, dict) else x))
  return x is None or tensor_util.is_tensor(x)


def next_element(source: Any, role: str) -> tuple[Any, Any]:
  """Returns the next element of a dataset or iterator, and the op that restarts it or None.

  They are kept with the source, so that using it again does not enlarge the graph. Each `role`
  reads a dataset with an iterator of its own.
  """
  made = vars(source).setdefault("_keras_elements", {})
  if role not in made:
    if isinstance(source, iterator_ops.Iterator):
      made[role] = source.get_next(), None
    else:
      iterator = iterator_ops.make_initializable_iterator(source)
      made[role] = iterator.get_next(), iterator.initializer
  return made[role]
