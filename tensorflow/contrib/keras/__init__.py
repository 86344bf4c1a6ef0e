"""The old name of `tf.keras`."""

import importlib
import sys
from typing import Any

from tensorflow.python.util import api_index

_PUBLIC = "tensorflow.keras"


def __getattr__(name: str) -> Any:
  return getattr(importlib.import_module(_PUBLIC), name)


# So that `from tensorflow.contrib.keras.layers import Dense` works.
for _name in api_index.NAMESPACES:
  if _name.startswith(f"{_PUBLIC}."):
    sys.modules[__name__ + _name.removeprefix(_PUBLIC)] = importlib.import_module(_name)
