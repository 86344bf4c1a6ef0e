"""What a run is given, and how the given values become arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, errors, host_values, ops, sparse_tensor, tensor_util
from tensorflow.python.util import nest

# NumPy copies a matrix a row at a time. Within these limits, a column at a time is quicker.
_MOST_COLUMNS = 4
_FEWEST_ROWS = 512


class Feeds:
  """The keys of a `feed_dict`, resolved against a graph."""

  def __init__(self, graph: ops.Graph, keys: Iterable[Any]) -> None:
    self._keys = list(keys)
    # A sparse value always brings its shape, which may only repeat one that the graph relies on.
    self._fixed_shapes = {
      key.dense_shape: tensor_util.constant_value(key.dense_shape)
      for key in nest.flatten(self._keys)
      if isinstance(key, sparse_tensor.SparseTensor) and not graph.is_feedable(key.dense_shape)
    }
    named = [
      part if part in self._fixed_shapes else _tensor(graph, part)
      for key in self._keys
      for part in _tensor_keys(key)
    ]
    # Where each tensor's value is among the flattened values. If it is fed twice, the last counts.
    self._sources = {tensor: position for position, tensor in enumerate(named)}
    self.tensors = list(self._sources)
    self._groups = [_is_group(key) for key in self._keys]
    # Whether the dict's values are already one for each of `tensors`.
    self.is_flat = len(self.tensors) == len(self._keys) and not any(self._groups)
    # For each of `tensors`, the NumPy type and the shape of the last numbers that passed `convert`.
    self._accepted: list[tuple[np.dtype, tuple[int, ...]] | None] = [None] * len(self.tensors)

  def flatten(self, values: Iterable[Any]) -> list[Any]:
    """Takes a value for each key, and returns one for each of `tensors`."""
    values = list(values)
    if len(values) != len(self._keys):
      raise TypeError(f"Expected {len(self._keys)} values to feed, but got {len(values)}")
    flat: list[Any] = []
    for key, is_group, value in zip(self._keys, self._groups, values):
      flat += _tensor_values(key, value) if is_group else [value]
    for tensor, sizes in self._fixed_shapes.items():
      if not np.array_equal(given := flat[self._sources[tensor]], sizes):
        raise ValueError(f"Tensor {tensor} may not be fed {given}: the graph relies on {sizes}.")
    return [flat[position] for position in self._sources.values()]

  def convert(self, index: int, value: Any) -> np.ndarray:
    """Returns `value` as an array with the type of `tensors[index]`, whose shape it must fit."""
    accepted = self._accepted[index]
    if accepted and type(value) in (np.ndarray, list, tuple):
      value = _as_numbers(value, accepted[0])
      if value.shape == accepted[1]:
        return value
    tensor = self.tensors[index]
    if isinstance(value, ops.Tensor):
      raise TypeError(
        "The value of a feed cannot be a tf.Tensor object. Acceptable feed values include Python "
        f"scalars, strings, lists and NumPy arrays. {value} was given for {tensor}."
      )
    if isinstance(value, int):
      _check_integer(value, tensor)
    array = _as_array(value, tensor.dtype.base_dtype)
    if not tensor.shape.is_compatible_with(array.shape):
      raise ValueError(
        f"Cannot feed value of shape {array.shape} for Tensor {tensor.name!r}, "
        f"which has shape '{tensor.shape}'"
      )
    if tensor.dtype.base_dtype == dtypes.string:
      _check_strings(array, tensor)
    elif array.dtype.kind in "biufc":
      self._accepted[index] = array.dtype, array.shape
    return array


def _is_group(key: Any) -> bool:
  has_parts = isinstance(key, sparse_tensor.SparseTensor | ops.IndexedSlices)
  return has_parts or hasattr(type(key), "_as_feeds") or nest.is_nested(key)


def _members(group: Any) -> list[Any]:
  """Returns the parts of a key, in the order of the matching value's."""
  if isinstance(group, sparse_tensor.SparseTensor):
    return [group.indices, group.values, group.dense_shape]
  if isinstance(group, ops.IndexedSlices):
    return [group.values, group.indices] + (
      [] if group.dense_shape is None else [group.dense_shape]
    )
  return group._as_fetches()[1] if hasattr(group, "_as_feeds") else list(group)


def _tensor_keys(key: Any) -> list[Any]:
  if not _is_group(key):
    return [key]
  return [part for member in _members(key) for part in _tensor_keys(member)]


def _tensor_values(key: Any, value: Any) -> list[Any]:
  if not _is_group(key):
    return [value]
  members = _members(key)
  if hasattr(key, "_as_feeds"):  # A ragged tensor, which takes its own value apart.
    value = key._as_feeds(value)
  values = list(value) if isinstance(value, Iterable) else [value]
  if isinstance(key, ops.IndexedSlices):
    del values[len(members) :]
  if len(values) != len(members):
    raise ValueError(
      f"Could not flatten dictionary. Key had {len(members)} elements, but value had "
      f"{len(values)} elements. Key: {key}."
    )
  return [part for pair in zip(members, values) for part in _tensor_values(*pair)]


def _tensor(graph: ops.Graph, key: Any) -> ops.Tensor:
  try:
    tensor = graph.as_graph_element(key, allow_tensor=True, allow_operation=False)
  except (KeyError, TypeError, ValueError) as error:
    raise TypeError(f"Cannot interpret feed_dict key as Tensor: {error.args[0]}") from None
  if not graph.is_feedable(tensor):
    raise ValueError(f"Tensor {tensor} may not be fed.")
  return tensor


def _as_array(value: Any, dtype: dtypes.DType) -> np.ndarray:
  if dtype == dtypes.bfloat16:  # NumPy cannot round to it.
    return host_values.cast(np.asarray(value), dtype)
  return np.asarray(value, dtype=dtype.as_numpy_dtype)


def _as_numbers(value: Any, dtype: np.dtype) -> np.ndarray:
  """Is `np.asarray`, but also puts a tall matrix, such as SciPy's coordinates, in row order."""
  if isinstance(value, np.ndarray) and value.ndim == 2 and not value.flags.c_contiguous:
    rows, columns = value.shape
    if rows >= _FEWEST_ROWS and columns <= _MOST_COLUMNS:
      array = np.empty(value.shape, dtype)
      for column in range(columns):
        array[:, column] = value[:, column]
      return array
  return np.asarray(value, dtype)


def _check_integer(value: int, tensor: ops.Tensor) -> None:
  dtype = tensor.dtype.base_dtype
  if dtype.is_bool:
    fits = value in (0, 1)
  else:
    fits = not dtype.is_integer or dtype.min <= value <= dtype.max
  if not fits:
    raise TypeError(
      f"Type of feed value {value} with type {type(value)} is not compatible with Tensor type "
      f"{dtype.as_numpy_dtype}: it is out of range for {tensor.name!r}."
    )


def _check_strings(array: np.ndarray, tensor: ops.Tensor) -> None:
  for kind in set(map(type, array.flat)):
    if not issubclass(kind, bytes | str):
      # TensorFlow raises this class here.
      raise errors.InternalError(
        None,
        tensor.op,
        f"Unable to get element as bytes: the value fed for {tensor.name!r} holds a "
        f"{kind.__name__} where a string belongs.",
      )
