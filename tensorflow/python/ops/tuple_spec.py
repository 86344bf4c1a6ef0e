"""The layout of the tuples that queues and staging areas hold."""

from collections.abc import Mapping, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.tensor_shape import Dimension, TensorShape


def as_dtype_list(types: Any) -> list[dtypes.DType]:
  """Takes one type, or several."""
  return [dtypes.as_dtype(each) for each in (types if isinstance(types, list | tuple) else [types])]


def as_shape_list(shapes: Any) -> list[TensorShape] | None:
  """Takes one shape, several, or None."""
  if shapes is None:
    return None
  if isinstance(shapes, TensorShape):
    return [shapes]
  if not isinstance(shapes, Sequence):
    raise TypeError(f"shapes must be a TensorShape or a list or tuple of shapes, not {shapes!r}")
  if all(each is None or isinstance(each, Dimension) or _is_integer(each) for each in shapes):
    return [TensorShape(shapes)]
  return [TensorShape(each) for each in shapes]


def _is_integer(value: Any) -> bool:
  return hasattr(value, "__index__") and not hasattr(value, "__len__")


class TupleSpec:
  """Each component's type and shape, and its name if tuples are given as dicts."""

  def __init__(self, dtypes: Any, shapes: Any, names: Any) -> None:
    self._dtypes = as_dtype_list(dtypes)
    count = len(self._dtypes)
    self._shapes = (
      [TensorShape(None)] * count if shapes is None else [TensorShape(each) for each in shapes]
    )
    self._names = None if names is None else [names] if isinstance(names, str) else list(names)
    for what, given in ("shapes", self._shapes), ("names", self._names):
      if given is not None and len(given) != count:
        raise ValueError(f"{what} must have the same length as dtypes, {count}, but are {given}")

  dtypes = property(lambda self: self._dtypes, doc="Each component's type.")
  shapes = property(lambda self: self._shapes, doc="Each component's shape.")
  names = property(lambda self: self._names, doc="Each component's name, or None.")

  def _flatten(self, values: Any, indices: Sequence[int] | None = None) -> list[Any]:
    """Lists the components `indices`, by default all, of a dict, a sequence or a lone value."""
    indices = range(len(self._dtypes)) if indices is None else indices
    if isinstance(values, Mapping):
      if not self._names:
        raise ValueError("Components must have names to be given as a dictionary")
      names = [self._names[index] for index in indices]
      if set(values) != set(names):
        raise ValueError(f"The keys {list(values)} do not match the components' names {names}")
      return [values[name] for name in names]
    if self._names:
      raise ValueError(f"You must give a dictionary, as the components have names: {self._names}")
    values = list(values) if isinstance(values, list | tuple) else [values]
    if len(values) != len(indices):
      raise ValueError(f"Expected {len(indices)} components, but got {len(values)}")
    return values

  def _convert(self, values: list[Any], indices: Sequence[int] | None = None) -> list[ops.Tensor]:
    return [
      ops.convert_to_tensor(value, self._dtypes[index], name=f"component_{index}")
      for index, value in zip(indices or range(len(values)), values, strict=True)
    ]

  def _pack(self, tensors: Sequence[ops.Tensor], indices: Sequence[int] | None = None) -> Any:
    """Returns a dict of the components if they have names, and a list if not."""
    if not self._names:
      return list(tensors)
    names = self._names if indices is None else [self._names[index] for index in indices]
    return dict(zip(names, tensors, strict=True))
