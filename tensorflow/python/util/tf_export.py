"""Marks what is public."""

from collections.abc import Sequence
from typing import TypeVar

_T = TypeVar("_T")


class tf_export:
  """Gives a function, class or constant its names under `tf`.

      @tf_export("math.add", "add")
      def add(x, y, name=None): ...

      relu = tf_export("nn.relu")(gen_nn_ops.relu)

  The build reads these marks from the source, so they must stand at module level and the names
  must be literals. Running them changes nothing.
  """

  def __init__(self, *names: str, v1: Sequence[str] = ()) -> None:
    """`v1` is another way to give `names`."""

  def __call__(self, symbol: _T) -> _T:
    return symbol

  def export_constant(self, module_name: str, name: str) -> None:
    """Exports the global `name` of the calling module."""
