"""Input from pandas, which is not itself imported."""

from typing import Any

import numpy as np

from tensorflow.python.estimator.inputs import batches, numpy_io
from tensorflow.python.util.tf_export import tf_export


def as_arrays(data: Any) -> Any:
  """Returns a copy of a DataFrame as a dict of arrays, or of a Series as an array."""
  if hasattr(data, "columns"):
    return {column: np.array(data[column]) for column in data.columns}
  return np.array(data)


@tf_export("estimator.inputs.pandas_input_fn")
def pandas_input_fn(
  x: Any,
  y: Any = None,
  batch_size: int = 128,
  num_epochs: int | None = 1,
  shuffle: bool | None = None,
  queue_capacity: int = 1000,
  num_threads: int = 1,
  target_column: str = "target",
) -> batches.InputFn:
  """Like `numpy_input_fn`, for a DataFrame `x` and a Series or DataFrame `y` with its index.

  `target_column` is a name for `y`, which no column of `x` may have.
  """
  if not hasattr(x, "columns"):
    raise TypeError(f"x must be a DataFrame; got {type(x).__name__}")
  if y is not None:
    if target_column in x.columns:
      raise ValueError(f"Cannot use name {target_column} for target column: x has that column.")
    if not np.array_equal(x.index, y.index):
      raise ValueError(f"Index for x and y are mismatched.\nFor x: {x.index}\nFor y: {y.index}")
    y = as_arrays(y)
  return numpy_io.numpy_input_fn(as_arrays(x), y, batch_size, num_epochs, shuffle)
