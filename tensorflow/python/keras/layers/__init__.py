"""The standard layers. Each name of `tf.keras.layers` can also be imported from here."""

import importlib
from typing import Any

from tensorflow.python.util import api_index, lazy_loader

_PUBLIC = "tensorflow.keras.layers"
_get_submodule = lazy_loader.submodule_getter(__name__)

__all__ = list(api_index.NAMESPACES[_PUBLIC])


def __getattr__(name: str) -> Any:
  if name in __all__:
    return getattr(importlib.import_module(_PUBLIC), name)
  return _get_submodule(name)
