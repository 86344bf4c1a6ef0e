"""`tf.keras.backend`, under the module path that programs import it from.

A name's module is imported when the name is first used, since most layers need few of them.
"""

import importlib
from typing import Any

from tensorflow.python.util import api_index

_PUBLIC = api_index.NAMESPACES["tensorflow.keras.backend"]
_MODULES = [
  "config",
  "state",
  "tensors",
  "arithmetic",
  "layouts",
  "networks",
  "objectives",
  "flow",
  "graph_function",
]

__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
  if name in _MODULES:
    return importlib.import_module(f"{__name__}.{name}")
  if name in _PUBLIC:
    source, attribute = _PUBLIC[name]
    return getattr(importlib.import_module(source), attribute)
  for module in () if name.startswith("_") else map(__getattr__, _MODULES):
    if hasattr(module, name):
      return getattr(module, name)
  raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
