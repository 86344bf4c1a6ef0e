"""Turns Python and NumPy values into arrays of the type and shape that a constant will have."""

import math
import numbers
import reprlib
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, tensor_shape
from tensorflow.python.util import compat

# For each kind of type, the kinds of Python value that it takes without losing their meaning.
_ACCEPTED_KINDS = {
  "b": "b",
  "i": "biu",
  "u": "biu",
  "q": "biu",
  "f": "biuf",
  "c": "biufc",
  "O": "O",
}


def to_array(
  value: Any, dtype: Any = None, shape: Any = None, verify_shape: bool = False
) -> np.ndarray:
  """Applies the rules of `tf.constant`. The result may share memory with `value`."""
  if value is None:
    raise ValueError("None values not supported.")
  dtype = None if dtype is None else dtypes.as_dtype(dtype).base_dtype
  if dtype is not None and not dtype.is_numpy_compatible:
    raise TypeError(f"Cannot make a constant of type {dtype.name}")
  array = _from_numpy(value, dtype) if hasattr(value, "__array__") else _from_python(value, dtype)
  if shape is None:
    return array
  return repeat_last(array.ravel(), check_fit(array, shape, verify_shape))


def _from_numpy(value: Any, dtype: dtypes.DType | None) -> np.ndarray:
  """An array keeps its type, or is cast to `dtype` whatever that loses."""
  array = np.asarray(value)
  if array.dtype.kind in "OSUT":
    if not array.size:
      return np.empty(array.shape, (dtype or dtypes.string).as_numpy_dtype)
    return _from_python(array.tolist(), dtype)
  if dtype is dtypes.string and array.size:
    raise _mismatch(dtype, array.flat[0])
  return cast(array, dtype or dtypes.as_dtype(array.dtype))


def _from_python(value: Any, dtype: dtypes.DType | None) -> np.ndarray:
  array = _natural_array(value)
  if dtype is None:
    return cast(array, _default_dtype(array))
  if array.size and array.dtype.kind not in _ACCEPTED_KINDS[dtype._kind]:
    leaves = np.array(value, dtype=object).flat
    kinds = _ACCEPTED_KINDS[dtype._kind]
    culprit = next((x for x in leaves if _natural_array(x).dtype.kind not in kinds), array.flat[0])
    raise _mismatch(dtype, culprit)
  return cast(array, dtype)


def _mismatch(dtype: dtypes.DType, leaf: Any) -> TypeError:
  return TypeError(
    f"Expected {dtype.name}, got {reprlib.repr(leaf)} of type '{type(leaf).__name__}' instead."
  )


def _default_dtype(array: np.ndarray) -> dtypes.DType:
  """Python's floats become float32, and its ints int32 if they fit."""
  if array.dtype == np.float64:
    return dtypes.float32
  if array.dtype == np.int64 and array.astype(np.int32).tolist() == array.tolist():
    return dtypes.int32
  return dtypes.as_dtype(array.dtype)


def _natural_array(value: Any) -> np.ndarray:
  """Returns numbers as NumPy reads them, and strings as an object array of bytes."""
  first = value
  while isinstance(first, list | tuple) and first:
    first = first[0]
  # NumPy's own string types pad to the longest string and drop trailing NULs.
  is_text = isinstance(first, str | bytes)
  try:
    array = np.array(value, dtype=object if is_text else None)
  except ValueError:
    raise _not_dense(value) from None
  if array.dtype.kind not in "OSU":
    return array
  leaves = list((array if array.dtype == object else np.array(value, dtype=object)).flat)
  if all(isinstance(leaf, str | bytes) for leaf in leaves):
    return np.array([compat.as_bytes(leaf) for leaf in leaves], dtype=object).reshape(array.shape)
  if any(isinstance(leaf, list | tuple | np.ndarray) for leaf in leaves):
    raise _not_dense(value)
  if any(hasattr(leaf, "graph") for leaf in leaves):
    raise TypeError(
      f"List of Tensors when single Tensor expected: a constant cannot hold {reprlib.repr(value)}"
    )
  leaves = [tensor_shape.dimension_value(leaf) for leaf in leaves]
  if all(isinstance(leaf, numbers.Number) for leaf in leaves):
    numeric = np.array(leaves)
    if numeric.dtype != object:
      return numeric.reshape(array.shape)
  raise TypeError(
    f"Failed to convert object of type {type(value)} to Tensor. Contents: {reprlib.repr(value)}. "
    "Consider casting elements to a supported type."
  )


def _not_dense(value: Any) -> ValueError:
  return ValueError(
    f"Argument must be a dense tensor, but its rows differ in shape: {reprlib.repr(value)}"
  )


def cast(array: np.ndarray, dtype: dtypes.DType) -> np.ndarray:
  """Like `astype`, but it also knows the types that NumPy holds as records."""
  target = np.dtype(dtype.as_numpy_dtype)
  if array.dtype == target:
    return array
  if array.dtype.names == ("bfloat16",):
    array = np.asarray(array["bfloat16"].astype(np.uint32) << np.uint32(16)).view(np.float32)
  elif array.dtype.names:
    array = array[array.dtype.names[0]]
  with np.errstate(all="ignore"):
    if dtype is dtypes.bfloat16:
      array = _bfloat16_bits(array.astype(np.float32))
    return array.astype(target[0]).view(target) if target.names else array.astype(target)


def _bfloat16_bits(array: np.ndarray) -> np.ndarray:
  """Rounds float32 to its upper half, ties to even."""
  bits = array.view(np.uint32).astype(np.int64)
  return np.where(np.isnan(array), 0x7FC0, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)


def check_fit(array: np.ndarray, shape: Any, verify_shape: bool) -> tuple[int, ...]:
  """Returns the sizes of `shape`, having checked that `array` can fill it."""
  sizes = tuple(int(size) for size in shape)
  if min(sizes, default=0) < 0:
    raise ValueError(f"A constant's shape must have no negative size: {list(sizes)}")
  if verify_shape and array.shape != sizes:
    raise TypeError(f"Expected Tensor's shape: {sizes}, got {array.shape}.")
  if array.size > math.prod(sizes) and array.shape:
    raise ValueError(
      f"Too many elements provided. Needed at most {math.prod(sizes)}, but received {array.size}"
    )
  return sizes


def repeat_last(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
  """Fills `shape` with the vector `values`, then with its last value, or zeros if it is empty."""
  count = math.prod(shape)
  if values.size >= count:
    return values[:count].reshape(shape)
  filled = np.zeros(count, values.dtype)
  filled[: values.size] = values
  if values.size or values.dtype == object:
    filled[values.size :] = values[-1] if values.size else b""
  return filled.reshape(shape)
