"""The default kind of variable, whose readers share its memory."""

from typing import Any

from tensorflow.python.framework import dtypes, tensor_shape
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_array_ops, gen_state_ops, variable_base


class RefVariable(variable_base.Variable):
  """A variable that is a mutable tensor. An op sees the value that it has when the op runs."""

  _is_resource = False

  def _add_storage(self, shape: tensor_shape.TensorShape, dtype: dtypes.DType, name: str) -> Tensor:
    return gen_state_ops.variable_v2(shape, dtype, name=name)

  def _add_initializer(self, value: Tensor, validate_shape: bool) -> Operation:
    return gen_state_ops.assign(self._storage, value, validate_shape).op

  def _add_snapshot(self) -> Tensor:
    return self.read_value()

  def _ref(self) -> Tensor:
    return self._storage

  _as_graph_element = _ref
  _variable = property(_ref)

  def value(self) -> Tensor:
    return self._snapshot

  def read_value(self) -> Tensor:
    return array_ops.identity(self._storage, name="read")

  def _update(
    self, kind: str, value: TensorLike, use_locking: bool, name: str | None, read_value: bool
  ) -> Any:
    updated = getattr(gen_state_ops, kind)(self._storage, value, use_locking=use_locking, name=name)
    return updated if read_value else updated.op

  def _strided_slice_assign(
    self, begin: Tensor, end: Tensor, strides: Tensor, value: Any, name: str | None, *masks: Any
  ) -> Tensor:
    arguments = [self._storage, begin, end, strides, value, *masks, name]
    return gen_array_ops.strided_slice_assign(*arguments)
