"""Slices: `tensor[...]`, and the ops behind it."""

import builtins
import collections
import numbers
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import (
  array_gathers,
  array_shapes,
  array_sources,
  gen_array_ops,
  gen_math_ops,
)
from tensorflow.python.util.tf_export import tf_export

newaxis = None
tf_export("newaxis").export_constant(__name__, "newaxis")


@tf_export("slice")
def slice(
  input_: TensorLike, begin: TensorLike, size: TensorLike, name: str | None = None
) -> Tensor:
  """Returns the box of `size` whose corner is at `begin`. A size of -1 reaches to the end."""
  return gen_array_ops._slice(input_, begin, size, name=name)


@tf_export("strided_slice")
def strided_slice(
  input_: TensorLike,
  begin: TensorLike,
  end: TensorLike,
  strides: TensorLike = None,
  begin_mask: int = 0,
  end_mask: int = 0,
  ellipsis_mask: int = 0,
  new_axis_mask: int = 0,
  shrink_axis_mask: int = 0,
  var: Any = None,
  name: str | None = None,
) -> Tensor:
  """Returns `input_[begin[0]:end[0]:strides[0], ...]`. Subscripts are the easier way to say it.

  Bit i of a mask says that item i of the subscript has no start, has no stop, is `...`, is
  `tf.newaxis`, or is the single index `begin[i]`. If `input_` is the value of the variable `var`,
  the result's `assign(value)` returns an op that writes to that slice of the variable.
  """
  if strides is None:
    strides = array_sources.ones_like(begin)
  masks = begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask
  result = gen_array_ops.strided_slice(input_, begin, end, strides, *masks, name=name)

  def assign(val: TensorLike, name: str | None = None) -> Tensor:
    if var is None:
      raise ValueError("Sliced assignment is only supported for variables")
    name = name or f"{result.op.name}/_assign/"
    return var._strided_slice_assign(*result.op.inputs[1:], val, name, *masks)

  result.assign = assign  # type: ignore[attr-defined]
  return result


def _checked_index(index: Any) -> Any:
  """Returns an int, or a scalar integer tensor."""
  if isinstance(index, numbers.Integral | tensor_shape.Dimension):
    return int(index)
  if hasattr(index, "dtype") and hasattr(index, "shape"):
    is_scalar = tensor_shape.as_shape(index.shape).rank in (0, None)
    if is_scalar and dtypes.as_dtype(index.dtype).base_dtype in (dtypes.int32, dtypes.int64):
      return int(index) if isinstance(index, np.ndarray) else ops.convert_to_tensor(index)
  raise TypeError(
    "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar "
    f"tf.int32/tf.int64 tensors are valid indices, got {index!r}"
  )


def _is_mask(key: Any) -> bool:
  is_array = isinstance(key, Tensor | np.ndarray)
  return isinstance(key, bool) or (is_array and dtypes.as_dtype(key.dtype).is_bool)


def _slice_helper(tensor: Tensor, slice_spec: Any, var: Any = None) -> Tensor:
  """Returns `tensor[slice_spec]`, as NumPy's basic indexing does. A boolean mask works too.

  >>> tf.constant([[1, 2, 3], [4, 5, 6]])[-1, ::2].eval().tolist()
  [4, 6]
  """
  if _is_mask(slice_spec):
    return array_gathers.boolean_mask(tensor, slice_spec)
  items = slice_spec if isinstance(slice_spec, list | tuple) else [slice_spec]
  masks: collections.Counter[str] = collections.Counter()
  with ops._get_graph_from_inputs([tensor]).as_default():
    ranges = [_as_range(item, 1 << position, masks) for position, item in enumerate(items)]
    with ops.name_scope(None, "strided_slice") as scope:
      dtype = (
        dtypes.int64 if any(_is_wide(x) for bounds in ranges for x in bounds) else dtypes.int32
      )
      begin, end, strides = (_vector([bounds[i] for bounds in ranges], dtype) for i in range(3))
      return strided_slice(tensor, begin, end, strides, **masks, var=var, name=scope)


def _as_range(item: Any, bit: int, masks: collections.Counter[str]) -> tuple[Any, Any, Any]:
  """Returns the begin, end and stride for an item of a subscript, and sets its bit in `masks`."""
  if item is Ellipsis or item is newaxis:
    masks["ellipsis_mask" if item is Ellipsis else "new_axis_mask"] |= bit
    return 0, 0, 1
  if not isinstance(item, builtins.slice):
    masks["shrink_axis_mask"] |= bit
    index = _checked_index(item)
    return index, index + 1 if isinstance(index, int) else gen_math_ops.add(index, 1), 1
  end = tensor_shape.dimension_value(item.stop)  # An unknown size leaves the end open.
  masks["begin_mask"] |= bit * (item.start is None)
  masks["end_mask"] |= bit * (end is None)
  start, stop, step = (
    default if bound is None else _checked_index(bound)
    for bound, default in [(item.start, 0), (end, 0), (item.step, 1)]
  )
  return start, stop, step


def _is_wide(bound: Any) -> bool:
  return abs(bound) >= 2**31 if isinstance(bound, int) else bound.dtype.base_dtype == dtypes.int64


def _vector(bounds: list[Any], dtype: dtypes.DType) -> Tensor:
  bounds = [x if isinstance(x, int) else array_shapes.cast_if_needed(x, dtype) for x in bounds]
  return ops.convert_to_tensor(bounds, dtype, name="stack")


Tensor._override_operator("__getitem__", _slice_helper)
