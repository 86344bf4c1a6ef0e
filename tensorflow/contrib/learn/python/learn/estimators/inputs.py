"""An Estimator's data, given as arrays or by a function."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tensorflow.python.data.ops.dataset_ops import Dataset
from tensorflow.python.estimator import model_fn as core_model_fn
from tensorflow.python.estimator.inputs import numpy_io
from tensorflow.python.framework import ops
from tensorflow.python.util import nest

# How the types of the ops that can end an input begin.
_STREAMS = (
  "IteratorGetNext",
  "PyFunc",
  "QueueDequeue",
  "ReaderRead",
  "CountUpTo",
  "ResourceCountUpTo",
)


def _each(convert: Callable[[Any], np.ndarray], data: Any) -> Any:
  return {key: convert(x) for key, x in data.items()} if isinstance(data, dict) else convert(data)


def _as_labels(data: Any) -> np.ndarray:
  """A column of labels becomes a vector."""
  labels = np.asarray(data)
  return labels[:, 0] if labels.shape[1:2] == (1,) else labels


class WatchedInput:
  """An input function that notes whether it only repeats one batch."""

  is_constant = False

  def __init__(self, input_fn: Callable[..., Any]) -> None:
    self._input_fn = input_fn

  def __call__(self, mode: str, params: Any, config: Any) -> Any:
    result = core_model_fn.call_with(self._input_fn, mode=mode, params=params, config=config)
    types = (op.type for op in ops.get_default_graph().get_operations())
    is_stream = isinstance(result, Dataset) or any(kind.startswith(_STREAMS) for kind in types)
    self.is_constant = not is_stream
    return result


def choose(x: Any, y: Any, input_fn: Any, batch_size: int | None, training: bool = False) -> Any:
  """Returns `input_fn`, or else an input function for the arrays."""
  if input_fn is not None:
    if not (x is None and y is None and batch_size is None):
      raise ValueError("Can not provide both input_fn and x, y or batch_size.")
    return input_fn
  if x is None:
    raise ValueError("Either x or input_fn must be provided.")
  if isinstance(x, Iterator):
    raise NotImplementedError("An iterator as x is not supported: use an input_fn with tf.data.")

  x, y = _each(np.asarray, x), None if y is None else _each(_as_labels, y)
  batch_size = batch_size or len(nest.flatten(x)[0])
  return numpy_io.numpy_input_fn(x, y, batch_size, None if training else 1, training)
