"""What an update of a resource variable returns."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_slices, gen_array_ops


def _following(method: str) -> Callable[..., Any]:
  def call(self: "UpdatedValue", *args: Any, **kwargs: Any) -> Any:
    """Calls the variable's method of this name, to take effect after this update."""
    return self.then(lambda variable: getattr(variable, method)(*args, **kwargs))

  return call


class UpdatedValue(Tensor):
  """A variable's value after an update. It takes further updates, which follow that one.

  So `v.assign(5).assign_add(2)` yields 7.
  """

  _variable: Any

  @classmethod
  def adopt(cls, read: Any, variable: Any) -> "UpdatedValue":
    """Changes the class of `read` in place, since it must stay the object that its op lists."""
    read.__class__, read._variable = cls, variable
    return read

  def then(self, use: Callable[[Any], Any]) -> Any:
    """Returns `use(variable)`, whose operations wait for this value."""
    with self.graph.as_default(), self.graph.control_dependencies([self]):
      return use(self._variable)

  def sparse_read(self, indices: Any, name: str | None = None) -> Tensor:
    return gen_array_ops.gather_v2(self, indices, 0, name=name)

  def __getitem__(self, key: Any) -> Tensor:
    return array_slices._slice_helper(self, key, self)

  read_value = _following("read_value")
  assign = _following("assign")
  assign_add = _following("assign_add")
  assign_sub = _following("assign_sub")
  scatter_update = _following("scatter_update")
  scatter_add = _following("scatter_add")
  scatter_sub = _following("scatter_sub")
  scatter_mul = _following("scatter_mul")
  scatter_div = _following("scatter_div")
  scatter_min = _following("scatter_min")
  scatter_max = _following("scatter_max")
  scatter_nd_update = _following("scatter_nd_update")
  scatter_nd_add = _following("scatter_nd_add")
  scatter_nd_sub = _following("scatter_nd_sub")
  batch_scatter_update = _following("batch_scatter_update")
  _strided_slice_assign = _following("_strided_slice_assign")
