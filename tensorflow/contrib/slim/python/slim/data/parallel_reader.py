"""Reading several files at once into one queue."""

import os
from typing import Any

import tensorflow as tf
from tensorflow.python.training import input_producers


class ParallelReader(tf.ReaderBase):
  """Has `num_readers` readers, each with its own thread, that fill `common_queue`."""

  def __init__(
    self, reader_class: Any, common_queue: Any, num_readers: int = 4, reader_kwargs: Any = None
  ) -> None:
    if len(common_queue.dtypes) != 2:
      raise TypeError(
        f"common_queue.dtypes must be [tf.string, tf.string], not {common_queue.dtypes}"
      )
    self._readers = [reader_class(**(reader_kwargs or {})) for _ in range(num_readers)]
    self.common_queue, self.num_readers = common_queue, num_readers

  def _start(self, queue: Any) -> None:
    enqueues = [self.common_queue.enqueue(reader.read(queue)) for reader in self._readers]
    tf.train.add_queue_runner(tf.train.QueueRunner(self.common_queue, enqueues))

  def read(self, queue: Any, name: str | None = None) -> Any:
    """Returns the key and value of the next record of the files that `queue` names."""
    self._start(queue)
    return self.common_queue.dequeue(name=name)

  def read_up_to(self, queue: Any, num_records: Any, name: str | None = None) -> Any:
    """Like `read`, for several records."""
    self._start(queue)
    return self.common_queue.dequeue_up_to(num_records, name)

  def num_records_produced(self, name: str | None = None) -> tf.Tensor:
    """Returns how many records all readers have read."""
    return tf.add_n([reader.num_records_produced() for reader in self._readers], name)

  def num_work_units_completed(self, name: str | None = None) -> tf.Tensor:
    """Returns how many files all readers have finished."""
    return tf.add_n([reader.num_work_units_completed() for reader in self._readers], name)


def get_data_files(data_sources: Any) -> list[str]:
  """Returns the files that a path, a pattern, or a list of those names."""
  if isinstance(data_sources, list | tuple):
    files = [file for source in data_sources for file in get_data_files(source)]
  else:
    source = os.fspath(data_sources)
    files = tf.gfile.Glob(source) if set(source) & set("*?[") else [source]
  if not files:
    raise ValueError(f"No data files found in {data_sources}")
  return files


def parallel_read(
  data_sources: Any,
  reader_class: Any,
  num_epochs: int | None = None,
  num_readers: int = 4,
  reader_kwargs: Any = None,
  shuffle: bool = True,
  dtypes: Any = None,
  capacity: int = 256,
  min_after_dequeue: int = 128,
  seed: int | None = None,
  scope: str | None = None,
) -> Any:
  """Returns the key and value of the next record. `shuffle` mixes both files and records."""
  files, dtypes = get_data_files(data_sources), dtypes or [tf.string, tf.string]
  with tf.name_scope(scope, "parallel_read"):
    names = tf.train.string_input_producer(files, num_epochs, shuffle, seed, name="filenames")
    if shuffle:
      queue = tf.RandomShuffleQueue(
        capacity, min_after_dequeue, dtypes, seed=seed, name="common_queue"
      )
    else:
      queue = tf.FIFOQueue(capacity, dtypes, name="common_queue")
    input_producers.summarize_fullness(f"fraction_of_{capacity}_full", queue.size(), capacity)
    return ParallelReader(reader_class, queue, num_readers, reader_kwargs).read(names)


def single_pass_read(
  data_sources: Any, reader_class: Any, reader_kwargs: Any = None, scope: str | None = None
) -> Any:
  """Returns the key and value of the next record, going through the files once and in order."""
  files = get_data_files(data_sources)
  with tf.name_scope(scope, "single_pass_read"):
    names = tf.train.string_input_producer(files, 1, shuffle=False, capacity=1, name="filenames")
    return reader_class(**(reader_kwargs or {})).read(names)
