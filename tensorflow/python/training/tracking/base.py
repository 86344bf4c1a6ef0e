"""What an object does to take part in a `tf.train.Checkpoint`.

Objects form a graph with named edges. It is walked only when values are saved or restored, so an
object needs no constructor call, and may gain dependencies at any time before that.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

OBJECT_GRAPH_PROTO_KEY = "_CHECKPOINTABLE_OBJECT_GRAPH"
VARIABLE_VALUE_KEY = "VARIABLE_VALUE"


class TrackableReference(NamedTuple):
  """An edge. `ref` is a Trackable, or a list, tuple or dict that holds some."""

  name: str
  ref: Any


class Trackable:
  """An object with named dependencies, and perhaps values of its own."""

  _setattr_tracking = True

  def _track_trackable(self, trackable: Any, name: str, overwrite: bool = False) -> Any:
    """Makes `trackable` the dependency `name`, and returns it."""
    if not isinstance(trackable, Trackable):
      raise TypeError(f"Only a Trackable can be a dependency, not {type(trackable)}.")
    declared = vars(self).setdefault("_declared_dependencies", {})
    if not overwrite and declared.get(name, trackable) is not trackable:
      raise ValueError(f"This object already has another dependency named '{name}'.")
    declared[name] = trackable
    return trackable

  @property
  def _checkpoint_dependencies(self) -> list[TrackableReference]:
    """The edges from this object. A subclass may add to them."""
    declared = vars(self).get("_declared_dependencies", {})
    return [TrackableReference(*edge) for edge in declared.items()]

  def _lookup_dependency(self, name: str) -> Any:
    return dict(self._checkpoint_dependencies).get(name)

  def _gather_saveables_for_checkpoint(self) -> dict[str, Any]:
    """Returns its own values by name: variables, or functions from `name` to a SaveableObject."""
    return {}


def no_automatic_dependency_tracking(method: Callable[..., Any]) -> Callable[..., Any]:
  """Decorates a method of an AutoTrackable: the attributes that it sets are no dependencies."""

  @functools.wraps(method)
  def untracked(self: Trackable, *args: Any, **kwargs: Any) -> Any:
    before = self._setattr_tracking
    vars(self)["_setattr_tracking"] = False
    try:
      return method(self, *args, **kwargs)
    finally:
      vars(self)["_setattr_tracking"] = before

  return untracked
