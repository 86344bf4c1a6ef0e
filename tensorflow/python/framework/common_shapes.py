"""Rules for static shapes."""

from typing import Any

from tensorflow.python.framework import tensor_shape
from tensorflow.python.framework.operation import Operation


class RegisterShape:
  """Decorates a shape function of an op. As in TensorFlow 1.15, only the op's own rule is used."""

  def __init__(self, op_type: str) -> None:
    if not isinstance(op_type, str):
      raise TypeError(f"op_type must be a string: {op_type!r}")

  def __call__(self, f: Any) -> Any:
    return f


def call_cpp_shape_fn(op: Operation) -> list[tensor_shape.TensorShape]:
  """Returns the output shapes that the op's own rule gives."""
  return [output.shape for output in op.outputs]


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
