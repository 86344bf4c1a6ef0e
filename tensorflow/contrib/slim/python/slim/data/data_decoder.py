"""The interface of decoders."""

import abc
from typing import Any


class DataDecoder(abc.ABC):
  """Turns one record into named tensors, called items."""

  @abc.abstractmethod
  def decode(self, data: Any, items: Any) -> list[Any]:
    """Returns the tensors of the named items."""

  @abc.abstractmethod
  def list_items(self) -> list[str]:
    """Returns the names of all items."""
