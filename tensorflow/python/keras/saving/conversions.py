"""Stored weights whose layout is not that of what loads them."""

from typing import Any

import numpy as np

# Variables, each with the value that a file has for it.
Values = dict[Any, np.ndarray]


def _relaid(kernel: np.ndarray, gates: int, to_cudnn: bool) -> np.ndarray:
  """cuDNN takes each gate's numbers, in order, for the transposed matrix."""
  parts = np.hsplit(kernel, gates)
  if to_cudnn:
    return np.hstack([part.T.reshape(part.shape) for part in parts])
  return np.hstack([part.reshape(part.shape[::-1]).T for part in parts])


def _convert_recurrent(owner: Any, values: Values) -> None:
  """Only the bias's shape tells the layouts apart: cuDNN's is two biases, end to end."""
  gates, width = owner._GATES, owner._GATES * owner.units
  bias, wanted = values[owner.bias], tuple(owner.bias.shape.as_list())
  plain, cudnn = (width,) if gates == 4 else (2, width), (2 * width,)
  kernels = owner.kernel, owner.recurrent_kernel
  if {bias.shape, wanted} != {plain, cudnn} or any(k.shape != values[k].shape for k in kernels):
    return
  for kernel in kernels:
    values[kernel] = _relaid(values[kernel], gates, to_cudnn=wanted == cudnn)
  if gates == 3:
    values[owner.bias] = bias.reshape(wanted)
  else:
    values[owner.bias] = np.tile(bias / 2, 2) if wanted == cudnn else bias[:width] + bias[width:]


def convert_recurrent(layer: Any, values: Values) -> None:
  """Lets an LSTM, or a GRU with `reset_after`, take its cuDNN twin's `values`, and the reverse."""
  for owner in layer._flatten_layers():
    is_gated = getattr(owner, "_GATES", 0) in (3, 4) and hasattr(owner, "units")
    if is_gated and getattr(owner, "bias", None) in values:
      _convert_recurrent(owner, values)


def from_first_optimizer(values: list[np.ndarray], count: int) -> list[np.ndarray]:
  """Returns `count` weights, from those of an optimizer of Keras 2.2.

  Some of these do not store their step, and others end with slots that they never use.
  """
  step = [np.zeros((), np.int64)] if values and values[0].ndim else []
  return [*step, *values][:count]
