"""How an `Experiment` exports its model."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tensorflow.python.estimator.model_fn import call_with


class ExportStrategy(NamedTuple):
  """A folder's name, and a function that exports to it.

  The function takes the estimator and the path, and by name any of `checkpoint_path`,
  `eval_result` and `strip_default_attrs`.
  """

  name: str
  export_fn: Callable[..., Any]
  strip_default_attrs: bool | None = None

  def export(
    self, estimator: Any, export_path: Any, checkpoint_path: Any = None, eval_result: Any = None
  ) -> Any:
    offered = {
      "checkpoint_path": checkpoint_path,
      "eval_result": eval_result,
      "strip_default_attrs": bool(self.strip_default_attrs),
    }
    return call_with(self.export_fn, estimator, export_path, **offered)
