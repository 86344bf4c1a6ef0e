"""Finds a tensor's value while the graph is built, where that is easy."""

from typing import Any

import numpy as np

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import host_values, tensor_shape
from tensorflow.python.framework.tensor import Tensor, _TensorLike
from tensorflow.python.framework.tensor_proto import MakeNdarray, make_tensor_proto
from tensorflow.python.util.tf_export import tf_export

__all__ = [
  "MakeNdarray",
  "constant_value",
  "constant_value_as_shape",
  "is_tensor",
  "make_tensor_proto",
]

# Ops whose value follows from the values of all their inputs: f(op, *inputs).
_FOLDS: dict[str, Any] = {
  "Cast": lambda op, x: host_values.cast(np.asarray(x), op.outputs[0].dtype),
  "ConcatV2": lambda op, *xs: np.concatenate(xs[:-1], axis=int(xs[-1])),
  "Equal": lambda op, x, y: np.equal(x, y),
  "Fill": lambda op, dims, x: np.full(dims, x, op.outputs[0].dtype.as_numpy_dtype),
  "GreaterEqual": lambda op, x, y: np.greater_equal(x, y),
  "Pack": lambda op, *xs: np.stack(
    [np.asarray(x, op.outputs[0].dtype.as_numpy_dtype) for x in xs], op.get_attr("axis")
  ),
  "Range": lambda op, *xs: np.arange(*xs, dtype=op.outputs[0].dtype.as_numpy_dtype),
  "StopGradient": lambda op, x: x,
}


@tf_export("is_tensor")
def is_tensor(x: Any) -> bool:
  """Returns whether `x` is a Tensor, SparseTensor, IndexedSlices or variable."""
  return isinstance(x, _TensorLike) or hasattr(x, "_as_graph_element")


@tf_export("get_static_value")
def constant_value(tensor: Any, partial: bool = False) -> Any:
  """Returns the value of `tensor` as an array, or None if it takes a run to know.

  A tensor whose value is returned can no longer be fed. With `partial`, a stack of scalars gives
  None in the places that are unknown. Anything that is not a tensor is returned as it is.
  """
  if not isinstance(tensor, Tensor):
    return None if is_tensor(tensor) else tensor
  value = _evaluate(tensor, partial)
  if value is not None:
    tensor.graph.prevent_feeding(tensor)
  return value


def _evaluate(tensor: Tensor, partial: bool) -> Any:
  op = tensor.op
  if op.type == "Const":
    return c_api.TF_OperationGetAttrTensor(op._c_op, "value")
  if op.type in ("Shape", "Size", "Rank"):
    shape = op.inputs[0].shape
    sizes = shape.as_list() if shape.is_fully_defined() else None
    value = {"Shape": sizes, "Size": shape.num_elements(), "Rank": shape.rank}[op.type]
    return None if value is None else np.array(value, tensor.dtype.as_numpy_dtype)
  if op.type not in _FOLDS:
    return None
  is_partial = partial and op.type == "Pack" and tensor.shape.rank == 1
  values = []
  for source in op.inputs:
    values.append(constant_value(source))
    if values[-1] is None and not is_partial:
      return None
  if any(value is None for value in values):
    return np.array([None if value is None else value.item() for value in values])
  return _FOLDS[op.type](op, *values)


def constant_value_as_shape(tensor: Tensor) -> tensor_shape.TensorShape:
  """Returns what is known of the shape that the vector `tensor` holds; -1 means unknown."""
  if tensor.shape.rank == 0 and constant_value(tensor) == -1:
    return tensor_shape.unknown_shape()
  shape = tensor_shape.unknown_shape(tensor.shape.with_rank(1)[0].value)
  shape = shape.merge_with(_partial_shape(tensor))
  value = constant_value(tensor)
  return shape if value is None else shape.merge_with([_known_size(size) for size in value])


def _known_size(size: Any) -> int | None:
  return None if size is None or size < 0 else int(size)


def _partial_shape(tensor: Tensor) -> tensor_shape.TensorShape:
  op = tensor.op
  match op.type:
    case "Shape":
      return op.inputs[0].shape
    case "ShapeN":
      return op.inputs[tensor.value_index].shape
    case "Cast" if op.inputs[0].dtype.is_integer:
      return constant_value_as_shape(op.inputs[0])
    case "Pack":
      return tensor_shape.TensorShape([_known_size(constant_value(size)) for size in op.inputs])
    case "ConcatV2":
      return sum(map(constant_value_as_shape, op.inputs[:-1]), tensor_shape.scalar())
    case "StridedSlice" if op.inputs[0].shape.rank == 1:
      bounds = [constant_value(bound) for bound in op.inputs[1:]]
      masks = [op.get_attr(f"{name}_mask") for name in ("ellipsis", "new_axis", "shrink_axis")]
      if not any(masks) and all(bound is not None and bound.size == 1 for bound in bounds):
        begin, end, step = (bound.item() for bound in bounds)
        begin = None if op.get_attr("begin_mask") else begin
        end = None if op.get_attr("end_mask") else end
        return constant_value_as_shape(op.inputs[0])[begin:end:step]
  return tensor_shape.unknown_shape()
