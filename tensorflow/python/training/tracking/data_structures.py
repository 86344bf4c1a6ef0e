"""Lists, tuples and dicts as parts of the graph of objects."""

from collections.abc import Mapping
from typing import Any

from tensorflow.python.training.tracking import base


class NoDependency:
  """`self.x = NoDependency(value)` sets `self.x` to `value`, and keeps it out of checkpoints."""

  def __init__(self, value: Any) -> None:
    self.value = value


def _items(value: Any) -> list[tuple[Any, Any]]:
  if isinstance(value, Mapping):
    return list(value.items())
  return list(enumerate(value)) if isinstance(value, list | tuple) else []


def is_tracked(value: Any, within: tuple[int, ...] = ()) -> bool:
  """Returns whether `value` is a Trackable or a container with one somewhere inside."""
  if isinstance(value, base.Trackable):
    return True
  if id(value) in within:
    return False
  return any(is_tracked(item, (*within, id(value))) for _, item in _items(value))


def dependencies(value: Any) -> list[base.TrackableReference]:
  """Returns the edges from a Trackable or a container, whose edges are its keys or positions."""
  if isinstance(value, base.Trackable):
    return value._checkpoint_dependencies
  items = [(key, item) for key, item in _items(value) if is_tracked(item)]
  if isinstance(value, Mapping):
    for key, item in items:
      if not isinstance(key, str):
        raise ValueError(
          f"Unable to save {item!r}, which a dict holds under the non-string {key!r}"
        )
    items.sort(key=lambda pair: pair[0])
  return [base.TrackableReference(str(key), item) for key, item in items]
