"""Makes an argument empty, mismatched, negative, huge or wrongly ranked."""

import random
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.python.framework.op_signature import Attr
from tensorflow.python.kernel_tests import samples

_INTEGERS = [0, 1, 2, 3, 7, -1, -2, -9, 1 << 16, (1 << 31) - 1, -(1 << 31), 1 << 32, 1 << 62]
_INTEGERS += [(1 << 63) - 1, -(1 << 63)]
_FLOATS = [0.0, 0.5, 1.0, -1.0, 3e9, -3e9, 1e38, 1e-38, np.inf, -np.inf, np.nan]
# Taken as a path, each stays within the working folder.
_STRINGS = [b"", b"a", b"-1", b"1,2", b"\xff\xfe\0", b"(", b"%s%n{}", b"a" * 300, b"9" * 30]
_USUAL_TYPES = [tf.float32, tf.float32, tf.int32, tf.int64, tf.float16, tf.string, tf.uint8]


def tensor(rng: random.Random, array: np.ndarray, dtype: tf.DType) -> np.ndarray:
  """Returns `array` with other elements or another shape."""
  shape = list(array.shape)
  if array.size and rng.random() < 0.6:
    pool: list[Any] = _STRINGS if dtype == tf.string else _INTEGERS
    with np.errstate(all="ignore"):
      element = samples.cast([rng.choice(_FLOATS if dtype.is_floating else pool)], dtype)
    flat = array.flatten()
    flat[rng.randrange(flat.size) if rng.random() < 0.7 else slice(None)] = element[0]
    return flat.reshape(shape)
  axis = rng.randrange(len(shape) + 1)
  sizes = shape[axis : axis + 1]
  shape[axis : axis + 1] = rng.choice(
    [[], [0], [1], [1, *sizes], [2, *sizes], [sum(sizes) + 1], [0, 1 << 31], [0] * 7]
  )
  if array.size == 0:
    shape = [min(size, 2) for size in shape]
  return np.resize(array if array.size else samples.cast([1], dtype), shape)


def attribute(rng: random.Random, attr: Attr, value: Any, is_mild: bool = False) -> Any:
  """Returns a replacement for `value`. A mild one is likely to be accepted."""
  if not attr.is_list:
    return _item(rng, attr, is_mild)
  items = list(value or [])
  if items and rng.random() < 0.7:
    items[rng.randrange(len(items))] = _item(rng, attr, is_mild)
    return items
  count = rng.choice([1, 1, 1, 4] if is_mild else [0, 1, 2, 5])
  return [_item(rng, attr, is_mild) for _ in range(count)]


def _item(rng: random.Random, attr: Attr, is_mild: bool) -> Any:
  match attr.kind:
    case "type":
      allowed = [tf.as_dtype(number) for number in attr.allowed]
      usual = [dtype for dtype in _USUAL_TYPES if dtype in allowed or not allowed]
      return rng.choice(usual if usual and (is_mild or not allowed) else allowed)
    case "int":
      return (attr.minimum or 0) + rng.choice([0, 1, 1]) if is_mild else rng.choice(_INTEGERS)
    case "float":
      return rng.choice(_FLOATS[:3] if is_mild else _FLOATS)
    case "bool":
      return rng.random() < 0.5
    case "shape":
      sizes = [None, 1, 2] if is_mild else [None, 0, 2, 1 << 31, 1 << 62]
      return rng.choice([None, *([rng.choice(sizes) for _ in range(n)] for n in range(4))])
    case "string":
      return rng.choice(attr.allowed or _STRINGS)
    case "tensor":
      return tf.make_tensor_proto(rng.choice(_FLOATS))
  return "no_such_function"
