"""Conditionals that are decided while the graph is built, if they can be."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python.framework import tensor_util
from tensorflow.python.ops import control_flow_ops


def smart_constant_value(pred: Any) -> bool | None:
  """Returns the truth of `pred`, or None if it takes a run to know."""
  if tensor_util.is_tensor(pred):
    value = tensor_util.constant_value(pred)
    return None if value is None else bool(value)
  if isinstance(pred, int | np.integer | np.bool_) and pred in (0, 1):
    return bool(pred)
  raise TypeError(f"`pred` must be a Tensor, or a Python bool, or 1 or 0. Found instead: {pred!r}")


def smart_cond(
  pred: Any, true_fn: Any = None, false_fn: Any = None, name: str | None = None
) -> Any:
  """Like `cond`, but builds only one branch if `pred` is a constant."""
  branches: dict[str, Callable[[], Any]] = {"true_fn": true_fn, "false_fn": false_fn}
  for label, branch in branches.items():
    if not callable(branch):
      raise TypeError(f"`{label}` must be callable, not {branch!r}.")
  value = smart_constant_value(pred)
  if value is None:
    return control_flow_ops.cond(pred, true_fn, false_fn, name=name)
  return true_fn() if value else false_fn()
