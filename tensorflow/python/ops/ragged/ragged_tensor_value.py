"""What a session returns for a ragged tensor."""

import dataclasses
import itertools
from typing import Any

import numpy as np

from tensorflow.python.util.tf_export import tf_export


@tf_export("ragged.RaggedTensorValue")
@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class RaggedTensorValue:
  """Row `i` is `values[row_splits[i]:row_splits[i + 1]]`; `values` may be ragged in turn."""

  values: Any
  row_splits: np.ndarray

  @property
  def nested_row_splits(self) -> tuple[np.ndarray, ...]:
    return self.row_splits, *getattr(self.values, "nested_row_splits", ())

  @property
  def flat_values(self) -> np.ndarray:
    return getattr(self.values, "flat_values", self.values)

  @property
  def ragged_rank(self) -> int:
    return len(self.nested_row_splits)

  @property
  def dtype(self) -> np.dtype:
    return self.values.dtype

  @property
  def shape(self) -> tuple[int | None, ...]:
    return len(self.row_splits) - 1, None, *self.values.shape[1:]

  def to_list(self) -> list[Any]:
    """Returns the rows as nested lists."""
    is_nested = isinstance(self.values, RaggedTensorValue)
    items = self.values.to_list() if is_nested else self.values.tolist()
    return [items[begin:end] for begin, end in itertools.pairwise(self.row_splits)]

  def __repr__(self) -> str:
    return f"<tf.RaggedTensorValue {self.to_list()}>"
