"""The base of the optimizers whose update is one op."""

from typing import Any

from tensorflow.python.framework import op_def_library, ops
from tensorflow.python.framework.ops import IndexedSlices, Tensor
from tensorflow.python.ops import init_ops, math_ops
from tensorflow.python.ops.resource_variable_ops import is_resource_variable
from tensorflow.python.training import optimizer


class FusedOptimizer(optimizer.Optimizer):
  """Derives the dense, sparse, ref and resource updates from one description, `_apply`."""

  def _apply(self, grad: Tensor, var: Any, indices: Tensor | None) -> Any:
    """Updates the rows `indices` of `var`, or all of it, usually through `_add_update`."""
    raise NotImplementedError

  def _apply_dense(self, grad: Tensor, var: Any) -> Any:
    return self._apply(grad, var, None)

  _resource_apply_dense = _apply_dense

  def _apply_sparse(self, grad: IndexedSlices, var: Any) -> Any:
    return self._apply(grad.values, var, grad.indices)

  def _resource_apply_sparse(self, grad: Tensor, var: Any, indices: Tensor) -> Any:
    return self._apply(grad, var, indices)

  def _add_update(
    self,
    rule: str,
    grad: Tensor,
    var: Any,
    indices: Tensor | None,
    slots: list[str],
    scalars: list[Any],
    **attrs: bool,
  ) -> Any:
    """Adds the op Apply`rule`, in the form that suits. `slots` and `scalars` are in its order."""
    kind = "Resource" if is_resource_variable(var) else ""
    op_type = f"{kind}{'' if indices is None else 'Sparse'}Apply{rule}"
    inputs = [variable._storage for variable in [var, *(self.get_slot(var, s) for s in slots)]]
    named = {"grad": grad, "delta": grad, "indices": indices}
    remaining = iter(scalars)
    for arg in var.graph._signature(op_type).inputs[len(inputs) :]:
      if arg.name in named:
        inputs.append(named[arg.name])
      else:
        inputs.append(math_ops.cast(next(remaining), arg.dtype or var.dtype.base_dtype))
    attrs["use_locking"] = self._use_locking
    update = op_def_library.apply_op(op_type, None, tuple(inputs), attrs)
    return update.op if isinstance(update, Tensor) else update

  def _setting(self, value: Any, name: str) -> Tensor:
    """Converts a number, a tensor, or a function that returns either."""
    return ops.convert_to_tensor(self._call_if_callable(value), name=name)

  def _filled_slot(self, var: Any, value: float, slot_name: str, op_name: str) -> None:
    self._get_or_make_slot_with_initializer(
      var, init_ops.Constant(value), var.shape, var.dtype.base_dtype, slot_name, op_name
    )
