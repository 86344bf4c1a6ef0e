"""Objects whose attributes are their dependencies."""

from typing import Any

from tensorflow.python.training.tracking import base, data_structures


class AutoTrackable(base.Trackable):
  """Depends on each attribute that is a Trackable, or a list, tuple or dict that holds one.

  To leave an attribute out, assign it a `NoDependency`, or set it in a method that is decorated
  with `no_automatic_dependency_tracking`.
  """

  def __setattr__(self, name: str, value: Any) -> None:
    untracked = vars(self).setdefault("_untracked_attributes", {"_declared_dependencies"})
    if isinstance(value, data_structures.NoDependency):
      value = value.value
      untracked.add(name)
    elif not self._setattr_tracking:
      untracked.add(name)
    elif value is not vars(self).get(name):  # `self.items += more` changes nothing.
      untracked.discard(name)
    super().__setattr__(name, value)

  @property
  def _checkpoint_dependencies(self) -> list[base.TrackableReference]:
    edges = dict(super()._checkpoint_dependencies)
    untracked = vars(self).get("_untracked_attributes", {"_declared_dependencies"})
    for name, value in vars(self).items():
      if name not in untracked and data_structures.is_tracked(value):
        edges[name] = value
    return [base.TrackableReference(*edge) for edge in edges.items()]
