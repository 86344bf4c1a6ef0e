"""Named outputs, and the checks that layers make on their arguments."""

import collections
import numbers
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import tensorflow as tf
from tensorflow.python.framework import tensor_util


class NamedOutputs(NamedTuple):
  name: str
  outputs: Any


def append_tensor_alias(tensor: Any, alias: str) -> Any:
  """Adds a name to `tensor.aliases`, and returns the tensor."""
  tensor.aliases = [*getattr(tensor, "aliases", ()), alias.removesuffix("/")]
  return tensor


def get_tensor_aliases(tensor: Any) -> list[str]:
  """Returns the aliases of `tensor`, or else its own name."""
  return getattr(tensor, "aliases", None) or [tensor.name.removesuffix(":0")]


def gather_tensors_aliases(tensors: Iterable[Any]) -> list[str]:
  """Returns the aliases of all tensors."""
  return [alias for tensor in tensors for alias in get_tensor_aliases(tensor)]


def collect_named_outputs(collections: Any, alias: str, outputs: Any) -> Any:
  """Adds `outputs` to the collections, if there are any, under an alias. Returns `outputs`."""
  if collections:
    tf.add_to_collections(collections, append_tensor_alias(outputs, alias))
  return outputs


def convert_collection_to_dict(collection: str, clear_collection: bool = False) -> dict[str, Any]:
  """Returns a collection's tensors by alias, in order."""
  tensors = tf.get_collection(collection)
  if clear_collection:
    tf.get_default_graph().clear_collection(collection)
  return collections.OrderedDict((name, x) for x in tensors for name in get_tensor_aliases(x))


def get_variable_collections(variables_collections: Any, name: str) -> Any:
  """Returns the collections for one kind of variable, from a list for all or a dictionary."""
  is_dict = isinstance(variables_collections, dict)
  return variables_collections.get(name) if is_dict else variables_collections


def constant_value(value_or_tensor_or_var: Any, dtype: Any = None) -> Any:
  """Returns a Python value as it is, and a tensor's value if that is known, or else None."""
  value = value_or_tensor_or_var
  if value is None:
    raise ValueError("value_or_tensor_or_var cannot be None")
  if not tf.is_tensor(value):
    return value
  if dtype and value.dtype.base_dtype != dtype:
    raise ValueError(f"It has the wrong type {value.dtype} instead of {dtype}")
  return None if isinstance(value, tf.Variable) else tensor_util.constant_value(value)


def static_cond(pred: Any, fn1: Callable[[], Any], fn2: Callable[[], Any]) -> Any:
  """Calls one of two functions, by a Python condition."""
  return fn1() if pred else fn2()


def smart_cond(
  pred: Any, fn1: Callable[[], Any], fn2: Callable[[], Any], name: str | None = None
) -> Any:
  """Like `tf.cond`, but builds only one branch if `pred` is known."""
  known = constant_value(pred)
  return tf.cond(pred, fn1, fn2, name=name) if known is None else static_cond(known, fn1, fn2)


def _dimension(shape: Any, axis: int, min_rank: int) -> int:
  if shape.ndims is None or shape.ndims < min_rank:
    raise ValueError(f"rank of shape must be at least {min_rank}: {shape}")
  if shape[axis].value is None:
    raise ValueError(f"dimension {axis} of the shape must be known: {shape}")
  return shape[axis].value


def last_dimension(shape: Any, min_rank: int = 1) -> int:
  """Returns the last size of a `TensorShape`, which must be known."""
  return _dimension(shape, -1, min_rank)


def channel_dimension(shape: Any, data_format: str, min_rank: int = 1) -> int:
  """Returns the number of channels in a `TensorShape`, which must be known."""
  return _dimension(shape, 1 if data_format == "channels_first" else -1, min_rank)


def n_positive_integers(n: int, value: Any) -> tuple[int, ...]:
  """Returns `n` positive integers, from as many or from one for all."""
  is_one = isinstance(value, numbers.Real | tf.Dimension)
  sizes = tuple(map(int, [value] * n if is_one else value))
  if len(sizes) != n or min(sizes, default=1) < 1:
    raise ValueError(f"expected {n} positive integers, but received {value!r}")
  return sizes


def two_element_tuple(int_or_tuple: Any) -> tuple[int, int]:
  """Returns a height and a width, from both or from one integer."""
  pair = (int_or_tuple,) * 2 if isinstance(int_or_tuple, int) else int_or_tuple
  if not isinstance(pair, list | tuple | tf.TensorShape) or len(pair) != 2:
    raise ValueError(
      f"Must be an int, a list with 2 elements or a TensorShape of length 2: {pair!r}"
    )
  return int(pair[0]), int(pair[1])
