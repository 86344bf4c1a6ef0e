"""`tf.train`, under the module path that some programs import it from."""

import importlib
from typing import Any


def __getattr__(name: str) -> Any:
  if name.startswith("__"):
    raise AttributeError(name)
  return getattr(importlib.import_module("tensorflow.train"), name)
