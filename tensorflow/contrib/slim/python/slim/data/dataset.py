"""The description of a data set."""

from typing import Any


class Dataset:
  """Says where records lie, and how to read and decode them. Arguments become attributes."""

  def __init__(
    self,
    data_sources: Any,
    reader: Any,
    decoder: Any,
    num_samples: int | None,
    items_to_descriptions: Any,
    **kwargs: Any,
  ) -> None:
    self.data_sources, self.reader, self.decoder = data_sources, reader, decoder
    self.num_samples, self.items_to_descriptions = num_samples, items_to_descriptions
    vars(self).update(kwargs)
