"""Updates of variables. Each takes a variable of either kind, or a mutable tensor."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_resource_variable_ops, gen_state_ops, math_ops
from tensorflow.python.ops.updated_value import UpdatedValue
from tensorflow.python.util.tf_export import tf_export


def _is_resource(ref: Any) -> bool:
  return hasattr(ref, "handle")


def variable_op_v2(
  shape: Any, dtype: Any, name: str = "Variable", container: str = "", shared_name: str = ""
) -> Tensor:
  """Returns a bare mutable tensor, without an initializer. Most programs want `tf.Variable`."""
  return gen_state_ops.variable_v2(shape, dtype, container, shared_name, name=name)


def variable_op(
  shape: Any,
  dtype: Any,
  name: str = "Variable",
  set_shape: bool = True,
  container: str = "",
  shared_name: str = "",
) -> Tensor:
  """Like `variable_op_v2`; without `set_shape`, the tensor may take any shape."""
  return variable_op_v2(shape if set_shape else None, dtype, name, container, shared_name)


def is_variable_initialized(ref: Any, name: str | None = None) -> Tensor:
  """Returns whether `ref` has a value, as a scalar."""
  if _is_resource(ref):
    return ref.is_initialized(name)
  return gen_state_ops.is_variable_initialized(ref, name=name)


@tf_export("assign")
def assign(
  ref: Any,
  value: TensorLike,
  validate_shape: bool | None = None,
  use_locking: bool | None = None,
  name: str | None = None,
) -> Tensor:
  """Returns a tensor that, when it is run, sets `ref` to `value` and yields the new value.

  Args:
    ref: The variable, which need not be initialised.
    value: Its new value.
    validate_shape: If False, the variable takes the shape of `value`.
    use_locking: Unless False, the update excludes other updates that lock.
    name: The operation's name.
  """
  if hasattr(ref, "assign") and not ref.dtype._is_ref_dtype:  # Also a slice of a variable.
    return ref.assign(value, name=name)
  return gen_state_ops.assign(ref, value, validate_shape, use_locking, name=name)


@tf_export("assign_add")
def assign_add(
  ref: Any, value: TensorLike, use_locking: bool | None = None, name: str | None = None
) -> Tensor:
  """Adds `value` to `ref` when it is run, and yields the new value."""
  if hasattr(ref, "assign_add") and not ref.dtype._is_ref_dtype:
    return ref.assign_add(value, name=name)
  return gen_state_ops.assign_add(ref, value, use_locking, name=name)


@tf_export("assign_sub")
def assign_sub(
  ref: Any, value: TensorLike, use_locking: bool | None = None, name: str | None = None
) -> Tensor:
  """Subtracts `value` from `ref` when it is run, and yields the new value."""
  if hasattr(ref, "assign_sub") and not ref.dtype._is_ref_dtype:
    return ref.assign_sub(value, name=name)
  return gen_state_ops.assign_sub(ref, value, use_locking, name=name)


@tf_export("count_up_to")
def count_up_to(ref: Any, limit: int, name: str | None = None) -> Tensor:
  """Yields a scalar variable's value and then adds one; at `limit`, raises OutOfRangeError."""
  if _is_resource(ref):
    return gen_state_ops.resource_count_up_to(ref.handle, limit, ref.dtype, name=name)
  return gen_state_ops.count_up_to(ref, limit, name=name)


def _scatter(
  kind: str, ref: Any, indices: TensorLike, updates: TensorLike, use_locking: bool, name: str | None
) -> Tensor:
  if isinstance(ref, UpdatedValue):
    return ref.then(lambda variable: _scatter(kind, variable, indices, updates, use_locking, name))
  if not _is_resource(ref):
    return getattr(gen_state_ops, f"scatter_{kind}")(ref, indices, updates, use_locking, name=name)
  module = gen_state_ops if kind.startswith("nd_") else gen_resource_variable_ops
  with ops._get_graph_from_inputs([ref.handle]).as_default():
    updates = ops.convert_to_tensor(updates, ref.dtype)
  update = getattr(module, f"resource_scatter_{kind}")(ref.handle, indices, updates, name=name)
  return ref._read_after(update)


@tf_export("scatter_update")
def scatter_update(
  ref: Any, indices: Any, updates: Any, use_locking: bool = True, name: str | None = None
) -> Tensor:
  """Sets `ref[indices[i, ...]] = updates[i, ...]`, and yields the variable's new value.

  `updates` has shape `indices.shape + ref.shape[1:]`, or is a scalar. In every scatter, repeated
  indices take effect in order, and a bad index fails before anything is changed.
  """
  return _scatter("update", ref, indices, updates, use_locking, name)


@tf_export("scatter_add")
def scatter_add(
  ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
) -> Tensor:
  """Like `scatter_update`, but adds to the rows."""
  return _scatter("add", ref, indices, updates, use_locking, name)


@tf_export("scatter_sub")
def scatter_sub(
  ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
) -> Tensor:
  """Like `scatter_update`, but subtracts from the rows."""
  return _scatter("sub", ref, indices, updates, use_locking, name)


@tf_export("scatter_mul")
def scatter_mul(
  ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
) -> Tensor:
  """Like `scatter_update`, but multiplies the rows."""
  return _scatter("mul", ref, indices, updates, use_locking, name)


@tf_export("scatter_div")
def scatter_div(
  ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
) -> Tensor:
  """Like `scatter_update`, but divides the rows. Integers are rounded towards zero."""
  return _scatter("div", ref, indices, updates, use_locking, name)


@tf_export("scatter_min")
def scatter_min(
  ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
) -> Tensor:
  """Like `scatter_update`, but keeps the smaller of each pair of elements."""
  return _scatter("min", ref, indices, updates, use_locking, name)


@tf_export("scatter_max")
def scatter_max(
  ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
) -> Tensor:
  """Like `scatter_update`, but keeps the larger of each pair of elements."""
  return _scatter("max", ref, indices, updates, use_locking, name)


@tf_export("scatter_nd_update")
def scatter_nd_update(
  ref: Any, indices: Any, updates: Any, use_locking: bool = True, name: str | None = None
) -> Tensor:
  """Sets the slices of `ref` whose leading coordinates lie along the last axis of `indices`."""
  return _scatter("nd_update", ref, indices, updates, use_locking, name)


@tf_export("scatter_nd_add")
def scatter_nd_add(
  ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
) -> Tensor:
  """Like `scatter_nd_update`, but adds to the slices."""
  return _scatter("nd_add", ref, indices, updates, use_locking, name)


@tf_export("scatter_nd_sub")
def scatter_nd_sub(
  ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
) -> Tensor:
  """Like `scatter_nd_update`, but subtracts from the slices."""
  return _scatter("nd_sub", ref, indices, updates, use_locking, name)


@tf_export("batch_scatter_update")
def batch_scatter_update(
  ref: Any, indices: Any, updates: Any, use_locking: bool = True, name: str | None = None
) -> Tensor:
  """Sets `ref[b..., indices[b..., i]] = updates[b..., i]`, for each position `b...` of a batch."""
  with ops.name_scope(name, "batch_scatter_update", [ref, indices, updates]):
    indices = ops.convert_to_tensor(indices, name="indices")
    rank = indices.shape.rank
    if rank is None:
      raise ValueError("batch_scatter_update does not allow indices with unknown shape.")
    sizes = array_ops.shape(indices, out_type=indices.dtype)
    zeros = array_ops.zeros_like(indices)
    batch = [
      zeros + array_ops.reshape(math_ops.range(sizes[axis]), [-1] + [1] * (rank - axis - 1))
      for axis in range(rank - 1)
    ]
    return scatter_nd_update(ref, array_ops.stack([*batch, indices], -1), updates, use_locking)
