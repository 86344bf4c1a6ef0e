"""Imports that wait until they are needed."""

import importlib
import importlib.util
import types
from collections.abc import Callable


def submodule_getter(package: str) -> Callable[[str], types.ModuleType]:
  """Returns a module `__getattr__` by which `package.name` imports that submodule."""

  def get(name: str) -> types.ModuleType:
    if name.startswith("__") or not importlib.util.find_spec(f"{package}.{name}"):
      raise AttributeError(f"module {package!r} has no attribute {name!r}")
    return importlib.import_module(f"{package}.{name}")

  return get
