"""Asking for a tensor's shape, and changing it without moving the elements."""

from typing import Any

from tensorflow.python.framework import (
  common_shapes,
  constant_op,
  dtypes,
  ops,
  sparse_tensor,
  tensor_shape,
)
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

_SPARSE = (sparse_tensor.SparseTensor, sparse_tensor.SparseTensorValue)

bitcast = tf_export("bitcast")(gen_array_ops.bitcast)
reshape = tf_export("reshape", "manip.reshape")(gen_array_ops.reshape)


def cast_if_needed(x: Tensor, dtype: Any, name: str | None = None) -> Tensor:
  """A plain `tf.cast`, for modules that math_ops itself depends on."""
  dtype = dtypes.as_dtype(dtype).base_dtype
  return x if x.dtype.base_dtype == dtype else gen_math_ops.cast(x, dtype, name=name)


def _fits(count: int, dtype: Any) -> bool:
  return count <= dtypes.as_dtype(dtype).max


@tf_export("shape")
def shape(input: TensorLike, name: str | None = None, out_type: Any = dtypes.int32) -> Tensor:
  """Returns the sizes of `input` as a vector, including those known only when the graph runs.

  >>> tf.shape([[1, 2, 3], [4, 5, 6]]).eval().tolist()
  [2, 3]
  """
  return shape_internal(input, name, out_type=out_type)


def shape_internal(
  input: TensorLike, name: str | None = None, optimize: bool = True, out_type: Any = dtypes.int32
) -> Tensor:
  """`shape`. With `optimize`, the result is a constant if the static shape allows."""
  with ops.name_scope(name, "Shape", [input]) as scope:
    if isinstance(input, _SPARSE):
      return cast_if_needed(ops.convert_to_tensor(input.dense_shape), out_type)
    tensor = ops.convert_to_tensor(input)
    known = tensor.shape
    if optimize and known.is_fully_defined() and _fits(max(known.as_list(), default=0), out_type):
      return constant_op.constant(known.as_list(), out_type, name=scope)
    return gen_array_ops.shape(tensor, out_type, name=scope)


@tf_export("shape_n")
def shape_n(input: Any, out_type: Any = dtypes.int32, name: str | None = None) -> list[Tensor]:
  """Returns the shape of each tensor in a list."""
  return gen_array_ops.shape_n(input, out_type, name=name)


@tf_export("size")
def size(input: TensorLike, name: str | None = None, out_type: Any = dtypes.int32) -> Tensor:
  """Returns the number of elements in `input`."""
  return size_internal(input, name, out_type=out_type)


def size_internal(
  input: TensorLike, name: str | None = None, optimize: bool = True, out_type: Any = dtypes.int32
) -> Tensor:
  """`size`. With `optimize`, the result is a constant if the static shape allows."""
  with ops.name_scope(name, "Size", [input]) as scope:
    if isinstance(input, _SPARSE):
      return gen_math_ops.prod(shape(input, out_type=out_type), 0, name=scope)
    tensor = ops.convert_to_tensor(input)
    count = tensor.shape.num_elements()
    if optimize and count is not None and _fits(count, out_type):
      return constant_op.constant(count, out_type, name=scope)
    return gen_array_ops.size(tensor, out_type, name=scope)


@tf_export("rank")
def rank(input: TensorLike, name: str | None = None) -> Tensor:
  """Returns the number of axes of `input`."""
  return rank_internal(input, name)


def rank_internal(input: TensorLike, name: str | None = None, optimize: bool = True) -> Tensor:
  """`rank`. With `optimize`, the result is a constant if the static shape allows."""
  with ops.name_scope(name, "Rank", [input]) as scope:
    if isinstance(input, _SPARSE):
      return gen_array_ops.size(input.dense_shape, name=scope)
    tensor = ops.convert_to_tensor(input)
    if optimize and tensor.shape.rank is not None:
      return constant_op.constant(tensor.shape.rank, dtypes.int32, name=scope)
    return gen_array_ops.rank(tensor, name=scope)


@tf_export("expand_dims")
def expand_dims(
  input: TensorLike, axis: TensorLike = None, name: str | None = None, dim: TensorLike = None
) -> Tensor:
  """Inserts an axis of size 1, which becomes `axis` of the result. `dim` is its old spelling."""
  axis = deprecated_argument_lookup("axis", axis, "dim", dim)
  if axis is None:
    raise ValueError("Must specify an axis argument to tf.expand_dims()")
  return gen_array_ops.expand_dims(input, axis, name=name)


@tf_export("squeeze")
def squeeze(
  input: TensorLike, axis: Any = None, name: str | None = None, squeeze_dims: Any = None
) -> Tensor:
  """Removes one axis of size 1 or a list of them; by default, all."""
  axis = deprecated_argument_lookup("axis", axis, "squeeze_dims", squeeze_dims)
  if axis is not None:
    axis = list(axis) if hasattr(axis, "__len__") else [axis]
  return gen_array_ops.squeeze(input, axis, name=name)


@tf_export("ensure_shape")
def ensure_shape(x: TensorLike, shape: Any, name: str | None = None) -> Tensor:
  """Returns `x` with this static shape. Unlike `set_shape`, it is checked when the graph runs."""
  return gen_array_ops.ensure_shape(x, tensor_shape.as_shape(shape), name=name)


@tf_export("broadcast_dynamic_shape")
def broadcast_dynamic_shape(shape_x: TensorLike, shape_y: TensorLike) -> Tensor:
  """Returns the shape that two shapes, given as vectors, broadcast to."""
  return gen_array_ops.broadcast_args(shape_x, shape_y)


broadcast_static_shape = tf_export("broadcast_static_shape")(common_shapes.broadcast_shape)
