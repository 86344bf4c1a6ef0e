"""What is known of a tensor's shape while the graph is built."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

from tensorflow.python.framework.dimension import Dimension, as_dimension, dimension_value
from tensorflow.python.util.tf_export import tf_export

__all__ = [
  "Dimension",
  "TensorShape",
  "as_dimension",
  "as_shape",
  "dimension_at_index",
  "dimension_value",
  "matrix",
  "scalar",
  "unknown_shape",
  "vector",
]


def _parse_dims(dims: Any) -> list[Dimension] | None:
  if dims is None:
    return None
  if isinstance(dims, TensorShape):
    return dims.dims
  if isinstance(dims, str | bytes):
    raise TypeError(
      f"A string has ambiguous TensorShape, please wrap in a list or convert to an int: {dims!r}"
    )
  if hasattr(dims, "unknown_rank"):  # A TensorShapeProto.
    return None if dims.unknown_rank else from_sizes([dim.size for dim in dims.dim]).dims
  try:
    sizes = iter(dims)
  except TypeError:
    return [as_dimension(dims)]
  return [as_dimension(size) for size in sizes]


@tf_export("TensorShape")
class TensorShape:
  """A list of Dimensions, such as `[None, 3]`; or `None`, when even the rank is unknown."""

  __slots__ = ("_dims",)

  def __init__(self, dims: Any) -> None:
    self._dims = _parse_dims(dims)

  @property
  def dims(self) -> list[Dimension] | None:
    """The Dimensions, or None if the rank is unknown."""
    return self._dims

  @property
  def rank(self) -> int | None:
    """The number of axes, or None if it is unknown."""
    return None if self._dims is None else len(self._dims)

  ndims = rank

  def as_list(self) -> list[Any]:
    """Returns each size as an integer or None."""
    if self._dims is None:
      raise ValueError("as_list() is not defined on an unknown TensorShape.")
    return [dim.value for dim in self._dims]

  def as_proto(self) -> Any:
    """Returns a TensorShapeProto."""
    from tensorflow.core.framework import tensor_shape_pb2

    sizes = to_sizes(self)
    dims = [{"size": size} for size in sizes or []]
    return tensor_shape_pb2.TensorShapeProto(dim=dims, unknown_rank=sizes is None)

  def is_fully_defined(self) -> bool:
    """Returns whether every size is known."""
    return self._dims is not None and all(dim.value is not None for dim in self._dims)

  def assert_is_fully_defined(self) -> None:
    """Raises ValueError unless every size is known."""
    if not self.is_fully_defined():
      raise ValueError(f"Shape {self} is not fully defined")

  def num_elements(self) -> int | None:
    """Returns the product of the sizes, or None if one is unknown."""
    return math.prod(self.as_list()) if self.is_fully_defined() else None

  def is_compatible_with(self, other: Any) -> bool:
    """Returns whether one tensor could have both shapes."""
    theirs = as_shape(other).dims
    if self._dims is None or theirs is None:
      return True
    return len(self._dims) == len(theirs) and all(
      map(Dimension.is_compatible_with, self._dims, theirs)
    )

  def assert_is_compatible_with(self, other: Any) -> None:
    """Raises ValueError unless one tensor could have both shapes."""
    if not self.is_compatible_with(other):
      raise ValueError(f"Shapes {self} and {other} are incompatible")

  def merge_with(self, other: Any) -> "TensorShape":
    """Returns all that two compatible shapes say together."""
    other = as_shape(other)
    if not self.is_compatible_with(other):
      raise ValueError(f"Shapes {self} and {other} are not compatible")
    if self._dims is None or other.dims is None:
      return other if self._dims is None else self
    return TensorShape(map(Dimension.merge_with, self._dims, other.dims))

  def most_specific_compatible_shape(self, other: Any) -> "TensorShape":
    """Returns only what the two shapes agree on."""
    other = as_shape(other)
    if self.rank is None or self.rank != other.rank:
      return unknown_shape()
    return TensorShape([a if a == b else None for a, b in zip(self, other, strict=True)])

  def concatenate(self, other: Any) -> "TensorShape":
    """Returns this shape's axes followed by those of `other`."""
    theirs = as_shape(other).dims
    return TensorShape(None if self._dims is None or theirs is None else self._dims + theirs)

  def assert_has_rank(self, rank: int) -> None:
    """Raises ValueError if the rank is known to differ from `rank`."""
    if self.rank not in (None, rank):
      raise ValueError(f"Shape {self} must have rank {rank}")

  def assert_same_rank(self, other: Any) -> None:
    """Raises ValueError if the two ranks are known to differ."""
    other = as_shape(other)
    if None not in (self.rank, other.rank) and self.rank != other.rank:
      raise ValueError(f"Shapes {self} and {other} must have the same rank")

  def with_rank(self, rank: int | None) -> "TensorShape":
    """Returns this shape, known to have `rank` axes; raises ValueError if it cannot."""
    if rank is not None:
      self.assert_has_rank(rank)
    return self.merge_with(unknown_shape(rank))

  def with_rank_at_least(self, rank: int) -> "TensorShape":
    """Returns this shape; raises ValueError if it has fewer than `rank` axes."""
    if self.rank is not None and self.rank < rank:
      raise ValueError(f"Shape {self} must have rank at least {rank}")
    return self

  def with_rank_at_most(self, rank: int) -> "TensorShape":
    """Returns this shape; raises ValueError if it has more than `rank` axes."""
    if self.rank is not None and self.rank > rank:
      raise ValueError(f"Shape {self} must have rank at most {rank}")
    return self

  @overload
  def __getitem__(self, key: int) -> Dimension: ...
  @overload
  def __getitem__(self, key: slice) -> "TensorShape": ...
  def __getitem__(self, key: int | slice) -> "Dimension | TensorShape":
    if not isinstance(key, slice):
      return Dimension(None) if self._dims is None else self._dims[key]
    if self._dims is not None:
      return TensorShape(self._dims[key])
    start = key.start or 0
    if key.stop is None or key.step is not None or start < 0 or key.stop < 0:
      return unknown_shape()
    return unknown_shape(key.stop - start)

  def __len__(self) -> int:
    if self._dims is None:
      raise ValueError("Cannot take the length of shape with unknown rank.")
    return len(self._dims)

  def __iter__(self) -> Iterator[Dimension]:
    if self._dims is None:
      raise ValueError("Cannot iterate over a shape with unknown rank.")
    return iter(self._dims)

  def __bool__(self) -> bool:
    return self._dims is not None

  def __add__(self, other: Any) -> "TensorShape":
    return self.concatenate(other)

  def __radd__(self, other: Any) -> "TensorShape":
    return as_shape(other).concatenate(self)

  def __eq__(self, other: object) -> bool:
    try:
      return self._dims == as_shape(other).dims
    except TypeError:
      return NotImplemented

  def __ne__(self, other: object) -> bool:
    try:
      theirs = as_shape(other).dims
    except TypeError:
      return NotImplemented
    if self._dims is None or theirs is None:
      raise ValueError("The inequality of unknown TensorShapes is undefined.")
    return self._dims != theirs

  def __reduce__(self) -> tuple[Any, ...]:
    return TensorShape, (self._dims,)

  def __str__(self) -> str:
    if self._dims is None:
      return "<unknown>"
    return f"({', '.join(map(str, self._dims))}{',' if len(self._dims) == 1 else ''})"

  def __repr__(self) -> str:
    return f"TensorShape({self._dims})"


def as_shape(shape: Any) -> TensorShape:
  """Converts a list of sizes, one size, a TensorShapeProto or None."""
  return shape if isinstance(shape, TensorShape) else TensorShape(shape)


def from_sizes(sizes: Iterable[int] | None) -> TensorShape:
  """Converts from the C API's form, in which an unknown size is -1."""
  return TensorShape(None if sizes is None else [None if size == -1 else size for size in sizes])


def to_sizes(shape: Any) -> Sequence[int] | None:
  """Converts to the C API's form, in which an unknown size is -1."""
  dims = as_shape(shape).dims
  return None if dims is None else [-1 if dim.value is None else dim.value for dim in dims]


@tf_export("dimension_at_index", "compat.dimension_at_index")
def dimension_at_index(shape: TensorShape, index: int) -> Dimension:
  """Returns `shape[index]`."""
  return shape[index]


def unknown_shape(rank: int | None = None, *, ndims: int | None = None) -> TensorShape:
  """Returns a shape of which at most the rank, also spelled `ndims`, is known."""
  rank = ndims if rank is None else rank
  return TensorShape(None if rank is None else [Dimension(None) for _ in range(rank)])


def scalar() -> TensorShape:
  return TensorShape([])


def vector(length: Any) -> TensorShape:
  return TensorShape([length])


def matrix(rows: Any, cols: Any) -> TensorShape:
  return TensorShape([rows, cols])
