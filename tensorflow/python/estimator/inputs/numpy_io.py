"""Input from NumPy arrays."""

from typing import Any

import numpy as np

from tensorflow.python.estimator.inputs import batches
from tensorflow.python.util.tf_export import tf_export


def _named(data: Any, label: str) -> list[tuple[Any, Any]]:
  if not isinstance(data, dict):
    return [(label, data)]
  if not data:
    raise ValueError(f"{label} cannot be an empty dict")
  return sorted(data.items(), key=lambda item: item[0])


@tf_export("estimator.inputs.numpy_input_fn")
def numpy_input_fn(
  x: Any,
  y: Any = None,
  batch_size: int = 128,
  num_epochs: int | None = 1,
  shuffle: bool | None = None,
  queue_capacity: int = 1000,
  num_threads: int = 1,
) -> batches.InputFn:
  """Returns an input function that serves arrays in batches.

  Args:
    x: The features: an array or a dict of arrays.
    y: The labels likewise, or None.
    batch_size: The size of each batch but the last.
    num_epochs: How often each row is served; None for no end.
    shuffle: Whether each epoch has a new random order, which the graph's seed fixes.
    queue_capacity: Without effect, like `num_threads`: a step takes its rows from the arrays.
  """
  batches.check_options(batch_size, num_epochs, shuffle)

  def input_fn() -> Any:
    if not isinstance(x, dict | np.ndarray):
      raise TypeError(f"x must be a dict or array; got {type(x).__name__}")
    features, labels = _named(x, "x"), [] if y is None else _named(y, "y")
    tensors = iter(batches.batches(features + labels, batch_size, num_epochs, bool(shuffle)))

    def like(data: Any, named: list[tuple[Any, Any]]) -> Any:
      return {key: next(tensors) for key, _ in named} if isinstance(data, dict) else next(tensors)

    return like(x, features) if y is None else (like(x, features), like(y, labels))

  return input_fn
