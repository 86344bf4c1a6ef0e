"""Picking and placing elements by index, by mask and by value."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import IndexedSlices, Tensor, TensorLike
from tensorflow.python.ops import array_joins, array_shapes, gen_array_ops, gen_math_ops, math_axes
from tensorflow.python.util.tf_export import tf_export

invert_permutation = tf_export("math.invert_permutation", "invert_permutation")(
  gen_array_ops.invert_permutation
)
scatter_nd = tf_export("scatter_nd", "manip.scatter_nd")(gen_array_ops.scatter_nd)
tensor_scatter_add = tf_export("tensor_scatter_nd_add", "tensor_scatter_add")(
  gen_array_ops.tensor_scatter_add
)
tensor_scatter_sub = tf_export("tensor_scatter_nd_sub", "tensor_scatter_sub")(
  gen_array_ops.tensor_scatter_sub
)
tensor_scatter_update = tf_export("tensor_scatter_nd_update", "tensor_scatter_update")(
  gen_array_ops.tensor_scatter_update
)
unravel_index = tf_export("unravel_index")(gen_array_ops.unravel_index)


@tf_export("gather")
def gather(
  params: TensorLike,
  indices: TensorLike,
  validate_indices: bool | None = None,
  name: str | None = None,
  axis: TensorLike = None,
  batch_dims: int = 0,
) -> Tensor:
  """Picks slices of `params` along `axis`, which the axes of `indices` replace.

  >>> tf.gather([10, 20, 30], [[2, 0]]).eval().tolist()
  [[30, 10]]

  Args:
    params: The tensor to pick from.
    indices: Positions along `axis`. One that is out of range fails the step.
    validate_indices: Has no effect: indices are always checked.
    name: The operation's name.
    axis: By default, the first axis that is not a batch axis.
    batch_dims: How many leading axes `params` and `indices` share. Each item has its own indices.
  """
  batch_dims = batch_dims or 0
  if batch_dims < 0:
    indices = ops.convert_to_tensor(indices, name="indices")
    if indices.shape.rank is None:
      raise ValueError("A negative batch_dims needs indices of known rank")
    batch_dims += indices.shape.rank
  if axis is None:
    axis = batch_dims
  if hasattr(params, "sparse_read") and isinstance(axis, int) and axis == 0:
    return params.sparse_read(indices, name=name)
  return gen_array_ops.gather_v2(params, indices, axis, batch_dims, name=name)


@tf_export("batch_gather")
def batch_gather(params: TensorLike, indices: TensorLike, name: str | None = None) -> Tensor:
  """`gather`, where every axis of `indices` but the last is a batch axis."""
  return gather(params, indices, name=name or "BatchGather", batch_dims=-1)


@tf_export("gather_nd", "manip.gather_nd")
def gather_nd(
  params: TensorLike, indices: TensorLike, name: str | None = None, batch_dims: int = 0
) -> Tensor:
  """Picks the slices of `params` whose leading coordinates are the last axis of `indices`.

  The first `batch_dims` axes of both are shared, and each item has its own indices.

  >>> tf.gather_nd([[1, 2], [3, 4]], [[1, 0], [0, 1]]).eval().tolist()
  [3, 2]
  """
  batch_dims = int(tensor_util.constant_value(batch_dims))
  if batch_dims == 0:
    return gen_array_ops.gather_nd(params, indices, name=name)
  return batch_gather_nd(params, indices, batch_dims, name)


def batch_gather_nd(
  params: TensorLike, indices: TensorLike, batch_dims: int, name: str | None = None
) -> Tensor:
  """`gather_nd` with a number of batch axes."""
  if not isinstance(batch_dims, int):
    raise TypeError(f"batch_dims must be an int; got {batch_dims!r}")
  with ops.name_scope(name, "BatchGatherND", [params, indices]) as scope:
    indices = ops.convert_to_tensor(indices, name="indices")
    rank = indices.shape.rank
    if rank is None or not 0 <= batch_dims < rank:
      raise ValueError(f"batch_dims = {batch_dims} must be below the rank of {indices.shape}")
    outer = math_axes.sizes(indices)[:-1]
    coordinates = []
    for axis in range(batch_dims):
      line = array_shapes.cast_if_needed(gen_math_ops._range(0, outer[axis], 1), indices.dtype)
      line = array_shapes.reshape(line, [-1] + [1] * (rank - axis - 1))
      coordinates.append(gen_array_ops.broadcast_to(line, [*outer, 1]))
    full = array_joins.concat([*coordinates, indices], -1)
    return gen_array_ops.gather_nd(params, full, name=scope)


def _both_or_neither(x: TensorLike, y: TensorLike) -> bool:
  if (x is None) != (y is None):
    raise ValueError("x and y must both be non-None or both be None.")
  return x is not None


@tf_export("where")
def where(
  condition: TensorLike, x: TensorLike = None, y: TensorLike = None, name: str | None = None
) -> Tensor:
  """Takes `x` where `condition` holds and `y` elsewhere. A vector `condition` picks whole rows.

  Without `x` and `y`, returns a row of int64 coordinates for each true element.
  """
  if _both_or_neither(x, y):
    return gen_math_ops.select(condition, x, y, name=name)
  return gen_array_ops.where(condition, name=name)


@tf_export("where_v2")
def where_v2(
  condition: TensorLike, x: TensorLike = None, y: TensorLike = None, name: str | None = None
) -> Tensor:
  """Like `where`, but the three arguments broadcast together."""
  if _both_or_neither(x, y):
    return gen_math_ops.select_v2(condition, x, y, name=name)
  return gen_array_ops.where(condition, name=name)


@tf_export("boolean_mask")
def boolean_mask(
  tensor: TensorLike, mask: TensorLike, name: str | None = "boolean_mask", axis: Any = None
) -> Tensor:
  """NumPy's `tensor[mask]`. The axes of `mask` match those of `tensor` from `axis` on.

  >>> tf.boolean_mask([[1, 2], [3, 4]], [False, True]).eval().tolist()
  [[3, 4]]
  """
  with ops.name_scope(name, "boolean_mask", [tensor, mask]):
    tensor = ops.convert_to_tensor(tensor, name="tensor")
    mask = ops.convert_to_tensor(mask, name="mask")
    if mask.shape.rank == 0:
      raise ValueError("mask cannot be scalar.")
    if mask.shape.rank is None:
      raise ValueError(
        "Number of mask dimensions must be specified, even if some dimensions are None. "
        "E.g. shape=[None] is ok, but shape=None is not."
      )
    first = int(tensor_util.constant_value(0 if axis is None else axis))
    if first < 0 and tensor.shape.rank is not None:
      first += tensor.shape.rank
    stop = first + mask.shape.rank
    tensor.shape[first:stop].assert_is_compatible_with(mask.shape)
    known = tensor.shape[:first].concatenate([None]).concatenate(tensor.shape[stop:])
    if mask.shape.rank > 1:
      sizes = array_shapes.shape(tensor)
      merged = gen_math_ops.prod(sizes[first:stop], 0, keep_dims=True)
      tensor = array_shapes.reshape(
        tensor, array_joins.concat([sizes[:first], merged, sizes[stop:]], 0)
      )
      mask = array_shapes.reshape(mask, [-1])
    result = gather(tensor, array_shapes.squeeze(where(mask), [1]), axis=first)
    result.set_shape(known)
    return result


@tf_export("sparse.mask", "sparse_mask")
def sparse_mask(a: IndexedSlices, mask_indices: TensorLike, name: str | None = None) -> Any:
  """Returns the IndexedSlices `a` without the rows numbered in `mask_indices`."""
  with ops.name_scope(name, "sparse_mask", [a, mask_indices]) as scope:
    kept, positions = setdiff1d(a.indices, mask_indices)
    return IndexedSlices(gather(a.values, positions, name=scope), kept, a.dense_shape)


@tf_export("unique")
def unique(x: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None) -> Any:
  """Returns `(y, idx)`: the distinct values of a vector as they first appear, and `y[idx] == x`."""
  return gen_array_ops.unique(x, out_idx, name=name)


@tf_export("unique_with_counts")
def unique_with_counts(x: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None) -> Any:
  """Returns `(y, idx, count)`: what `unique` does, and how often each value appears."""
  return gen_array_ops.unique_with_counts(x, out_idx, name=name)


@tf_export("setdiff1d")
def setdiff1d(
  x: TensorLike, y: TensorLike, index_dtype: Any = dtypes.int32, name: str | None = None
) -> Any:
  """Returns `(out, idx)`: the elements of the vector `x` that are not in `y`, and their places."""
  return gen_array_ops.list_diff(x, y, index_dtype, name=name)


@tf_export("searchsorted")
def searchsorted(
  sorted_sequence: TensorLike,
  values: TensorLike,
  side: str = "left",
  out_type: Any = dtypes.int32,
  name: str | None = None,
) -> Tensor:
  """Returns where each of `values` would go in the sorted last axis; `side` decides among ties."""
  searches = {"left": gen_array_ops.lower_bound, "right": gen_array_ops.upper_bound}
  if side not in searches:
    raise ValueError(f"side must be either 'right' or 'left'. Saw: {side}.")

  def as_matrix(x: TensorLike) -> Tensor:
    sizes = array_shapes.shape(x)
    return array_shapes.reshape(x, [gen_math_ops.prod(sizes[:-1], 0), sizes[-1]])

  with ops.name_scope(name, "searchsorted", [sorted_sequence, values]) as scope:
    sorted_sequence = ops.convert_to_tensor(sorted_sequence, name="sorted_sequence")
    values = ops.convert_to_tensor(values, sorted_sequence.dtype.base_dtype, name="values")
    bounds = searches[side](as_matrix(sorted_sequence), as_matrix(values), out_type)
    return array_shapes.reshape(bounds, array_shapes.shape(values), name=scope)
