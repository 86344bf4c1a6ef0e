"""Provides the examples of a `Dataset`."""

from typing import Any

from tensorflow.contrib.slim.python.slim.data import data_provider, parallel_reader


class DatasetDataProvider(data_provider.DataProvider):
  """Reads records with `parallel_read`, and decodes them. The item `record_key` is their key."""

  def __init__(
    self,
    dataset: Any,
    num_readers: int = 1,
    reader_kwargs: Any = None,
    shuffle: bool = True,
    num_epochs: int | None = None,
    common_queue_capacity: int = 256,
    common_queue_min: int = 128,
    record_key: str = "record_key",
    seed: int | None = None,
    scope: str | None = None,
  ) -> None:
    items = list(dataset.decoder.list_items())
    if record_key in items:
      raise ValueError(
        f"The item name used for `record_key` cannot also be used for a dataset item: {record_key}"
      )
    key, record = parallel_reader.parallel_read(
      dataset.data_sources,
      dataset.reader,
      num_epochs,
      num_readers,
      reader_kwargs,
      shuffle,
      capacity=common_queue_capacity,
      min_after_dequeue=common_queue_min,
      seed=seed,
      scope=scope,
    )
    tensors = dict(zip(items, dataset.decoder.decode(record, items)))
    super().__init__(tensors | {record_key: key}, dataset.num_samples)
