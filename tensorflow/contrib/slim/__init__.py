"""TF-Slim: layers, argument scopes and variable helpers, with loops for training and evaluation."""

# ruff: noqa: F401, F403
import importlib as _importlib
from typing import Any as _Any

from tensorflow.contrib.framework import deprecated, deprecated_arg_values, experimental
from tensorflow.contrib.framework.python.ops import *
from tensorflow.contrib.layers.python.layers import *
from tensorflow.contrib.slim.python.slim import summaries  # type: ignore[no-redef]
from tensorflow.python.util.all_util import make_all

_OWN = f"{__name__}.python.slim"
_DATA = """data_decoder data_provider dataset dataset_data_provider parallel_reader prefetch_queue
  tfexample_decoder"""
_MODULES = {  # Imported on first use.
  **{name: f"{_OWN}.{name}" for name in ("evaluation", "learning", "model_analyzer", "queues")},
  **{name: f"{_OWN}.data.{name}" for name in _DATA.split()},
  "losses": "tensorflow.contrib.losses",
  "metrics": "tensorflow.contrib.metrics",
  "nets": f"{__name__}.nets",
  "nn": "tensorflow.python.ops.nn",
  "ops": "tensorflow.python.framework.ops",
}


def __getattr__(name: str) -> _Any:
  if name not in _MODULES:
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
  return _importlib.import_module(_MODULES[name])


def __dir__() -> list[str]:
  return [*globals(), *_MODULES]
