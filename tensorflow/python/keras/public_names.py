"""Lets programs import the names of `tf.keras` from `tensorflow.python.keras` too."""

import importlib
from collections.abc import Callable
from typing import Any

from tensorflow.python.util import api_index, lazy_loader


def getter(module: str, namespace: str) -> Callable[[str], Any]:
  """Returns a `__getattr__` that finds the public names of `namespace`, and then submodules."""
  get_submodule = lazy_loader.submodule_getter(module)

  def get(name: str) -> Any:
    if (
      name in api_index.NAMESPACES[namespace] and f"{namespace}.{name}" not in api_index.NAMESPACES
    ):
      return getattr(importlib.import_module(namespace), name)
    return get_submodule(name)

  return get
