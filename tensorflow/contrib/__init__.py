"""The parts of `tf.contrib` that models are written in. Each is imported when it is first used."""

import importlib
import pkgutil
import sys
import types

from tensorflow.python.util import removed_names

_PACKAGES = sorted(module.name for module in pkgutil.iter_modules(__path__))


def _absent(name: str) -> str:
  return removed_names.advice(f"{__name__}.{name}") or (
    f"Headrace has no tf.contrib.{name}. docs/guide/contrib.md lists the packages that it has."
  )


def __getattr__(name: str) -> types.ModuleType:
  if name not in _PACKAGES:
    raise AttributeError(_absent(name))
  return importlib.import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
  return _PACKAGES


class _AbsentPackages:
  """Comes last among the finders, to explain an import that all others have given up on."""

  def find_spec(self, name: str, path: object = None, target: object = None) -> None:
    # Tools such as pytest also ask, with a search path of their own, and then look further.
    parent = sys.modules.get(name.rpartition(".")[0])
    if name.startswith(f"{__name__}.") and path is getattr(parent, "__path__", None):
      raise ModuleNotFoundError(_absent(name.removeprefix(f"{__name__}.")), name=name)


sys.meta_path.append(_AbsentPackages())
