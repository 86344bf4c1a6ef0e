"""Imports that wait until they are needed."""

import importlib
import types
from collections.abc import Callable


def submodule_getter(package: str) -> Callable[[str], types.ModuleType]:
  """Returns a module `__getattr__` by which `package.name` imports that submodule."""

  def get(name: str) -> types.ModuleType:
    try:
      if not name.startswith("__"):
        return importlib.import_module(f"{package}.{name}")
    except ModuleNotFoundError as error:
      if error.name != f"{package}.{name}":
        raise
    raise AttributeError(f"module {package!r} has no attribute {name!r}")

  return get
