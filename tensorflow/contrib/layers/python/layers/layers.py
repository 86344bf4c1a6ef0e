"""All layers, and two ways to chain one."""

# ruff: noqa: F403
from collections.abc import Callable
from typing import Any

import tensorflow as tf
from tensorflow.contrib.layers.python.layers.divisive import *
from tensorflow.contrib.layers.python.layers.legacy import *
from tensorflow.contrib.layers.python.layers.normalization import *
from tensorflow.contrib.layers.python.layers.unweighted import *
from tensorflow.contrib.layers.python.layers.weighted import *


def _chain(
  inputs: Any, layer: Any, calls: list[Any], default_name: str, kwargs: dict[str, Any]
) -> Any:
  scope = kwargs.pop("scope", None)
  with tf.variable_scope(scope, default_name, [inputs]):
    prefix = scope or getattr(getattr(layer, "func", layer), "__name__", default_name.lower())
    outputs = tf.convert_to_tensor(inputs)
    for number, args in enumerate(calls, 1):
      outputs = layer(outputs, *args, scope=f"{prefix}_{number}", **kwargs)
    return outputs


def repeat(
  inputs: Any, repetitions: int, layer: Callable[..., Any], *args: Any, **kwargs: Any
) -> Any:
  """Applies a layer again and again, in the scopes `scope/scope_1`, `scope/scope_2`, and so on."""
  return _chain(inputs, layer, [args] * repetitions, "Repeat", kwargs)


def stack(inputs: Any, layer: Callable[..., Any], stack_args: Any, **kwargs: Any) -> Any:
  """Like `repeat`, once for each argument, or tuple of arguments, in `stack_args`."""
  if not isinstance(stack_args, list | tuple):
    raise ValueError(f"stack_args need to be a list or tuple, not {stack_args!r}")
  calls = [args if isinstance(args, list | tuple) else [args] for args in stack_args]
  return _chain(inputs, layer, calls, "Stack", kwargs)
