"""Rules for static shapes."""

from typing import Any

from tensorflow.python.framework import tensor_shape
from tensorflow.python.framework.operation import Operation


def unchanged_shape(op: Operation) -> list[tensor_shape.TensorShape]:
  """Returns the output shapes of an op whose one output is shaped like its first input."""
  return [op.inputs[0].shape]


def unknown_shape(op: Operation) -> list[tensor_shape.TensorShape]:
  """Returns a shape of unknown rank for each output of `op`."""
  return [tensor_shape.unknown_shape() for _ in op.outputs]


def broadcast_shape(shape_x: Any, shape_y: Any) -> tensor_shape.TensorShape:
  """Returns the TensorShape that two broadcast to, or raises ValueError if they cannot."""
  x, y = tensor_shape.as_shape(shape_x), tensor_shape.as_shape(shape_y)
  if x.rank is None or y.rank is None:
    return tensor_shape.unknown_shape()
  sizes = []
  for a, b in zip([1] * (y.rank - x.rank) + x.as_list(), [1] * (x.rank - y.rank) + y.as_list()):
    stretched = {a, b} - {1, None}
    if len(stretched) > 1:
      raise ValueError(f"Incompatible shapes for broadcasting: {x} and {y}")
    sizes.append(stretched.pop() if stretched else None if None in (a, b) else 1)
  return tensor_shape.TensorShape(sizes)
