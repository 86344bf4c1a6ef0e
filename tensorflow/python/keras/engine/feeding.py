"""Checks the arrays that a user gives a model, and puts them in the order of its placeholders."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import sparse_tensor
from tensorflow.python.keras import losses
from tensorflow.python.keras.engine import objectives
from tensorflow.python.util import nest

_ELEMENTWISE = losses.mean_squared_error, losses.binary_crossentropy


def as_array(x: Any) -> Any:
  """Leaves alone what can be sliced without being loaded, such as an HDF5 dataset."""
  if type(x) is np.ndarray or isinstance(x, sparse_tensor.SparseTensorValue):
    return x
  if hasattr(x, "tocsr"):
    return x.tocsr()
  return x if hasattr(x, "shape") and not hasattr(x, "iloc") else np.asarray(x)


def is_plain_list(data: Any) -> bool:
  """Returns whether `data` is numbers in nested lists, rather than a list of arrays."""
  while type(data) in (list, tuple) and data:
    data = data[0]
  return isinstance(data, int | float | str | bytes | np.generic)


def leaves(data: Any) -> list[Any]:
  """Returns the arrays of a list, or of a dictionary in the order of its keys, or the one array."""
  if isinstance(data, Mapping):
    return [data[key] for key in sorted(data)]
  return list(data) if type(data) in (list, tuple) else [data]


def length(array: Any) -> int:
  """Returns the number of samples."""
  is_sparse = isinstance(array, sparse_tensor.SparseTensorValue)
  return int((array.dense_shape if is_sparse else array.shape)[0])


def in_order(data: Any, names: Sequence[str], what: str) -> list[Any]:
  """Returns an array for each name, given one, a list of them, or a dictionary."""
  if type(data) is np.ndarray:
    arrays = [data]
  elif isinstance(data, Mapping):
    if missing := [name for name in names if name not in data]:
      raise ValueError(f'No data provided for "{missing[0]}". Need data for each key in: {names}')
    arrays = [data[name] for name in names]
  elif type(data) not in (list, tuple):
    arrays = [] if data is None else [data]
  elif len(names) == 1 and is_plain_list(data):
    arrays = [data]
  else:
    arrays = list(data) if len(data) == len(names) else nest.flatten(data)
  if len(arrays) != len(names):
    raise ValueError(
      f"Error when checking model {what}: the list of Numpy arrays that you are passing to your "
      f"model is not the size the model expected. Expected to see {len(names)} array(s), but "
      f"instead got {len(arrays)}."
    )
  return [as_array(array) for array in arrays]


def _check_shape(array: Any, shape: Any, name: str, what: str) -> None:
  if array.shape[1:] == shape[1:]:
    return
  if len(array.shape) != len(shape):
    raise ValueError(
      f"Error when checking {what}: expected {name} to have {len(shape)} dimensions, but got "
      f"array with shape {array.shape}"
    )
  if any(size not in (None, given) for size, given in zip(shape[1:], array.shape[1:])):
    raise ValueError(
      f"Error when checking {what}: expected {name} to have shape {shape[1:]} but got array with "
      f"shape {array.shape[1:]}"
    )


def inputs(data: Any, names: Sequence[str], shapes: Sequence[Any]) -> list[Any]:
  """Returns the arrays for a model's inputs. A vector counts as a column."""
  if type(data) is list and len(data) == len(shapes) == 1 and type(data[0]) is list:
    batch = np.asarray(data[0])  # `[[sample]]` can be a list of one input, or a batch of one row.
    data = batch if shapes[0] is not None and batch.ndim == len(shapes[0]) else data
  arrays = in_order(data, names, "input")
  for index, (array, name, shape) in enumerate(zip(arrays, names, shapes)):
    if shape is not None and not isinstance(array, sparse_tensor.SparseTensorValue):
      if len(array.shape) == 1 and len(shape) > 1:
        arrays[index] = array = np.asarray(array)[:, None]
      _check_shape(array, shape, name, "input")
  return arrays


def _target(array: Any, head: objectives.Head) -> Any:
  if head.shape is None:
    return array
  rank, function = len(head.shape), head.function
  if len(array.shape) < rank:
    array = np.reshape(array, array.shape + (1,) * (rank - len(array.shape)))
  elif array.shape[rank:] == (1,):
    array = np.reshape(array, array.shape[:rank])
  if function is losses.sparse_categorical_crossentropy:
    _check_shape(array, (*head.shape[:-1], 1), head.name, "target")
  elif function is losses.categorical_crossentropy and array.shape[-1] == 1:
    raise ValueError(
      f"You are passing a target array of shape {array.shape} while using as loss "
      "`categorical_crossentropy`, which expects one-hot targets. Convert them with "
      "`to_categorical`, or use the loss `sparse_categorical_crossentropy`."
    )
  elif function is losses.categorical_crossentropy or function in _ELEMENTWISE:
    _check_shape(array, head.shape, head.name, "target")
  return array


def _each(weights: Any, names: list[str], what: str) -> list[Any]:
  if weights is None:
    return [None] * len(names)
  if isinstance(weights, Mapping) and all(isinstance(key, str) for key in weights):
    if unknown := sorted(set(weights) - set(names)):
      raise ValueError(f"Unknown entries in {what} dictionary: {unknown}. Expected keys: {names}")
    return [weights.get(name) for name in names]
  if isinstance(weights, list | tuple) and not (len(names) == 1 and np.isscalar(weights[0])):
    if len(weights) == len(names):
      return list(weights)
  elif len(names) == 1:
    return [weights]
  raise ValueError(f"`{what}` must have an entry for each of the outputs {names}")


def _weights(target: Any, head: objectives.Head, by_sample: Any, by_class: Any) -> Any:
  if by_sample is not None:
    by_sample, rank = np.asarray(by_sample), 1 + head.is_temporal
    if by_sample.shape != target.shape[:rank]:
      raise ValueError(
        f"Found a sample_weight array with shape {by_sample.shape} for a target with shape "
        f"{target.shape}. It has a weight for each sample or, with "
        '`sample_weight_mode="temporal"` in `compile`, for each sample and time step.'
      )
  if by_class is None:
    return by_sample
  if len(target.shape) > 2:
    raise ValueError("`class_weight` not supported for 3+ dimensional targets.")
  table = by_class if isinstance(by_class, Mapping) else dict(enumerate(by_class))
  columns = np.reshape(target, (len(target), -1))
  classes = (columns.argmax(1) if columns.shape[1] > 1 else columns[:, 0]).tolist()
  if missing := set(classes) - set(table):
    raise ValueError(
      f"`class_weight` must contain all classes in the data. The classes {missing} exist in the "
      "data but not in `class_weight`."
    )
  weights = np.array([table[each] for each in classes])
  return weights if by_sample is None else weights * by_sample


def targets(
  heads: list[objectives.Head], data: Any, sample_weight: Any, class_weight: Any
) -> list[Any]:
  """Returns the arrays for the targets of `heads`, and then their weights or Nones."""
  names = [head.name for head in heads]
  arrays = [_target(y, head) for y, head in zip(in_order(data, names, "target"), heads)]
  if sample_weight is None and class_weight is None:
    return arrays + [None] * len(heads)
  weights = _each(sample_weight, names, "sample_weight"), _each(class_weight, names, "class_weight")
  return arrays + list(map(_weights, arrays, heads, *weights))


def sample_count(arrays: list[Any]) -> int:
  """Returns the length that `arrays` share."""
  lengths = [length(array) for array in arrays if array is not None]
  if len(set(lengths)) > 1:
    raise ValueError(
      "Input arrays should have the same number of samples as each other and as target arrays. "
      f"Found these numbers of samples: {lengths}"
    )
  return lengths[0] if lengths else 1
