"""Variables that are reached through a handle."""

from typing import Any, NoReturn

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_array_ops, variable_base
from tensorflow.python.ops.gen_resource_variable_ops import (
  assign_add_variable_op,
  assign_sub_variable_op,
  assign_variable_op,
  destroy_resource_op,
  read_variable_op,
  resource_gather,
  resource_gather_nd,
  resource_scatter_add,
  resource_scatter_div,
  resource_scatter_max,
  resource_scatter_min,
  resource_scatter_mul,
  resource_scatter_sub,
  resource_scatter_update,
  var_handle_op,
  var_is_initialized_op,
  variable_shape,
)
from tensorflow.python.ops.updated_value import UpdatedValue

__all__ = [
  "ResourceVariable",
  "destroy_resource_op",
  "is_resource_variable",
  "resource_scatter_add",
  "resource_scatter_div",
  "resource_scatter_max",
  "resource_scatter_min",
  "resource_scatter_mul",
  "resource_scatter_sub",
  "resource_scatter_update",
  "variable_shape",
]

_UPDATES = {
  "assign": assign_variable_op,
  "assign_add": assign_add_variable_op,
  "assign_sub": assign_sub_variable_op,
}


class ResourceVariable(variable_base.Variable):
  """A variable whose every use is a new read, and whose reads never reflect later updates."""

  _is_resource = True

  def _add_storage(self, shape: tensor_shape.TensorShape, dtype: dtypes.DType, name: str) -> Tensor:
    return var_handle_op(dtype, shape, shared_name=ops.name_from_scope_name(name), name=name)

  def _add_initializer(self, value: Tensor, validate_shape: bool) -> Operation:
    return assign_variable_op(self._storage, value, name="Assign")

  def _add_snapshot(self) -> Tensor:
    with ops.name_scope("Read"):
      value = self._read()
      return value if self._caching_device is None else array_ops.identity(value)

  def _as_graph_element(self) -> Tensor:
    return self._snapshot

  @property
  def handle(self) -> Tensor:
    """The scalar by which ops find the variable."""
    return self._storage

  @property
  def create(self) -> Operation:
    """The same as `initializer`."""
    return self.initializer

  def is_initialized(self, name: str | None = None) -> Tensor:
    """Returns whether the variable has a value, as a scalar."""
    return var_is_initialized_op(self._storage, name=name)

  def _read(self) -> Tensor:
    return read_variable_op(self._storage, self.op.get_attr("dtype"))

  def _read_after(self, update: Operation) -> Tensor:
    with update.graph.control_dependencies([update]):
      return UpdatedValue.adopt(self._read(), self)

  def value(self) -> Tensor:
    if self._caching_device is not None:
      return self._snapshot
    value = self._read()
    value.set_shape(self.shape)
    return value

  def read_value(self) -> Tensor:
    with ops.name_scope("Read", values=[self._storage]):
      return array_ops.identity(self._read())

  def sparse_read(self, indices: TensorLike, name: str | None = None) -> Tensor:
    return resource_gather(self._storage, indices, self.dtype, name=name or "Gather")

  def gather_nd(self, indices: TensorLike, name: str | None = None) -> Tensor:
    return resource_gather_nd(self._storage, indices, self.dtype, name=name or "GatherNd")

  def _update(
    self, kind: str, value: TensorLike, use_locking: bool, name: str | None, read_value: bool
  ) -> Any:
    """Updates of a resource variable always lock."""
    with ops._get_graph_from_inputs([self._storage]).as_default():
      update = _UPDATES[kind](self._storage, ops.convert_to_tensor(value, self.dtype), name=name)
    return self._read_after(update) if read_value else update

  def _strided_slice_assign(
    self, begin: Tensor, end: Tensor, strides: Tensor, value: Any, name: str | None, *masks: Any
  ) -> Tensor:
    with begin.graph.as_default():
      value = ops.convert_to_tensor(value, self.dtype)
    arguments = [self._storage, begin, end, strides, value, *masks, name]
    return self._read_after(gen_array_ops.resource_strided_slice_assign(*arguments))

  def __iadd__(self, other: Any) -> NoReturn:
    raise RuntimeError(
      "Variable += value not supported, nor the like of it. Use variable.assign_add(value) to "
      "change the variable, or `variable = variable + value` for a new Tensor."
    )

  __isub__ = __imul__ = __itruediv__ = __ipow__ = __iadd__


def is_resource_variable(var: Any) -> bool:
  """Returns whether `var` is a ResourceVariable."""
  return isinstance(var, ResourceVariable)
