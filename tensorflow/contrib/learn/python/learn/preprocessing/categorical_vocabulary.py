"""Numbers for categories. Pickles hold this module's path and the attributes' names."""

import collections
from typing import Any


class CategoricalVocabulary:
  """Numbers categories from 1 as they appear. Once it is frozen, new ones are 0, the unknown."""

  def __init__(self, unknown_token: Any = "<UNK>", support_reverse: bool = True) -> None:
    self._unknown_token = unknown_token
    self._support_reverse = support_reverse
    self._freq: dict[Any, int] = collections.defaultdict(int)
    self._freeze = False
    self._number([])

  def _number(self, categories: list[Any]) -> None:
    self._reverse_mapping = [self._unknown_token, *categories]
    self._mapping = {category: i for i, category in enumerate(self._reverse_mapping)}

  def __len__(self) -> int:
    return len(self._mapping)

  def freeze(self, freeze: bool = True) -> None:
    self._freeze = freeze

  def get(self, category: Any) -> int:
    """Returns a category's number."""
    if category not in self._mapping and not self._freeze:
      self._mapping[category] = len(self._mapping)
      if self._support_reverse:
        self._reverse_mapping.append(category)
    return self._mapping.get(category, 0)

  def add(self, category: Any, count: int = 1) -> None:
    """Counts occurrences of a category."""
    if self.get(category):
      self._freq[category] = self._freq.get(category, 0) + count

  def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
    """Keeps the categories with counts strictly between the bounds, commonest first."""
    limit = max_frequency if max_frequency > 0 else float("inf")
    kept = [category for category, count in self._freq.items() if min_frequency < count < limit]
    kept.sort(key=lambda category: (-self._freq[category], isinstance(category, str), category))
    self._freq = {category: self._freq[category] for category in kept}
    self._number(kept)

  def reverse(self, class_id: int) -> Any:
    """Returns the category with a number."""
    if not self._support_reverse:
      raise ValueError("This vocabulary was made with support_reverse=False.")
    return self._reverse_mapping[class_id]
