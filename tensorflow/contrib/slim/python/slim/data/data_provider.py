"""The base of data providers."""

from typing import Any


class DataProvider:
  """Holds the tensors of one example by name, such as "image" and "label"."""

  def __init__(self, items_to_tensors: dict[str, Any], num_samples: int | None) -> None:
    self._items_to_tensors, self._num_samples = items_to_tensors, num_samples

  def get(self, items: Any) -> list[Any]:
    """Returns the tensors of a list of items."""
    if not isinstance(items, list | tuple):
      raise ValueError(f"items must be a list or tuple, not {items!r}")
    for item in items:
      if item not in self._items_to_tensors:
        raise ValueError(f"Item [{item}] is invalid. Valid entries include: {self.list_items()}")
    return [self._items_to_tensors[item] for item in items]

  def list_items(self) -> list[str]:
    """Returns the names of all items."""
    return list(self._items_to_tensors)

  def num_samples(self) -> int | None:
    """Returns the number of examples in the data set."""
    return self._num_samples
