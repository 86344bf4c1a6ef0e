"""The size of one axis, which may be unknown."""

import operator
from collections.abc import Callable
from typing import Any

from tensorflow.python.util.tf_export import tf_export


def _operator(function: Callable[[int, int], Any], reflected: bool = False) -> Callable[..., Any]:
  """Lifts an operation on ints. An unknown operand makes a size unknown, and a comparison None."""
  compares = function in (
    operator.eq,
    operator.ne,
    operator.lt,
    operator.le,
    operator.gt,
    operator.ge,
  )

  def method(self: "Dimension", other: Any) -> Any:
    try:
      a, b = self.value, _size(other)
    except (TypeError, ValueError):
      return NotImplemented
    if reflected:
      a, b = b, a
    result = None if a is None or b is None else function(a, b)
    return result if compares else Dimension(result)

  return method


def _size(value: Any) -> int | None:
  if isinstance(value, Dimension):
    return value.value
  if value is None or type(value) is int:
    return value
  size = int(value)
  if not isinstance(value, str | bytes) and size != value:
    raise ValueError(f"Ambiguous dimension: {value}")
  return size


@tf_export("Dimension")
class Dimension:
  """A size or `None`. It takes part in integer arithmetic, and a known one works as an index."""

  __slots__ = ("_value",)

  def __init__(self, value: Any) -> None:
    if hasattr(value, "as_datatype_enum"):  # `tf.zeros(tf.int32)` would otherwise have 3 elements.
      raise TypeError(f"Cannot convert {value} to Dimension")
    self._value = _size(value)
    if self._value is not None and self._value < 0:
      raise ValueError(f"Dimension {self._value} must be >= 0")

  @property
  def value(self) -> int | None:
    """The size, or None if it is unknown."""
    return self._value

  def is_compatible_with(self, other: Any) -> bool:
    """Returns whether the two could be the same size."""
    size = as_dimension(other).value
    return self._value is None or size is None or self._value == size

  def assert_is_compatible_with(self, other: Any) -> None:
    """Raises ValueError unless the two could be the same size."""
    if not self.is_compatible_with(other):
      raise ValueError(f"Dimensions {self} and {other} are not compatible")

  def merge_with(self, other: Any) -> "Dimension":
    """Returns the better known of two compatible sizes."""
    self.assert_is_compatible_with(other)
    return as_dimension(other) if self._value is None else self

  def __index__(self) -> int:
    if self._value is None:
      raise TypeError("An unknown Dimension (None) cannot be used as an integer")
    return self._value

  __int__ = __index__
  __eq__ = _operator(operator.eq)
  __ne__ = _operator(operator.ne)
  __lt__ = _operator(operator.lt)
  __le__ = _operator(operator.le)
  __gt__ = _operator(operator.gt)
  __ge__ = _operator(operator.ge)
  __add__ = __radd__ = _operator(operator.add)
  __mul__ = __rmul__ = _operator(operator.mul)
  __sub__ = _operator(operator.sub)
  __rsub__ = _operator(operator.sub, reflected=True)
  __floordiv__ = _operator(operator.floordiv)
  __rfloordiv__ = _operator(operator.floordiv, reflected=True)
  __mod__ = _operator(operator.mod)
  __rmod__ = _operator(operator.mod, reflected=True)

  def __reduce__(self) -> tuple[Any, ...]:
    return Dimension, (self._value,)

  def __str__(self) -> str:
    return "?" if self._value is None else str(self._value)

  def __repr__(self) -> str:
    return f"Dimension({self._value})"


def as_dimension(value: Any) -> Dimension:
  """Converts an integer or None."""
  return value if isinstance(value, Dimension) else Dimension(value)


@tf_export("dimension_value", "compat.dimension_value")
def dimension_value(dimension: Any) -> int | None:
  """Returns a Dimension's value; an integer or None is returned as it is."""
  return dimension.value if isinstance(dimension, Dimension) else dimension
