"""The graph in which a function's body is built."""

import contextlib
from collections.abc import Iterable, Sequence
from typing import Any

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import attributes, dtypes, op_def_library, op_signature, ops
from tensorflow.python.framework.ops import Operation, Tensor


class FunctionGraph(ops.Graph):
  """A graph whose operations may read other graphs' tensors, each through an extra argument."""

  def __init__(self, outer: ops.Graph) -> None:
    super().__init__()
    self._outer = outer._outermost
    self.seed = outer.seed
    self.captures: dict[Tensor, Tensor] = {}  # A tensor from outside -> its placeholder here.

  @property
  def building_function(self) -> bool:
    return True

  @property
  def _outermost(self) -> ops.Graph:
    return self._outer

  def add_argument(self, dtype: dtypes.DType, name: str, like: Tensor | None = None) -> Tensor:
    """Adds a placeholder, outside all scopes, that has what is known of the shape of `like`."""
    with self.as_default(), self.control_dependencies(None), self.name_scope(None):
      argument = op_def_library.apply_op("Placeholder", name, (), {"dtype": dtype.base_dtype})
    if like is not None:
      argument.set_shape(like.shape)
      if held := c_api.TF_GraphGetHandleShapes(like.graph._c_graph, like._tf_output):
        shapes, types = zip(*held)
        c_api.TF_GraphSetHandleShapes(self._c_graph, argument._tf_output, shapes, types)
    return argument

  def _capture(self, tensor: Tensor) -> Tensor:
    if tensor.graph is self:
      return tensor
    if tensor not in self.captures:
      self.captures[tensor] = self.add_argument(tensor.dtype, "captured", tensor)
    return self.captures[tensor]

  def _add_op(
    self,
    signature: op_signature.OpSignature,
    inputs: Sequence[Tensor | list[Tensor]],
    settings: dict[str, attributes.Setting],
    name: str,
  ) -> Operation:
    local: list[Tensor | list[Tensor]] = []
    for arg, item in zip(signature.inputs, inputs):
      tensors = item if isinstance(item, list) else [item]
      if arg.is_ref and any(tensor.graph is not self for tensor in tensors):
        raise TypeError(
          f"'{signature.name}' Op needs a mutable tensor, but a function gets only the value of "
          f"{tensors[0].name}. Make the variable with use_resource=True."
        )
      captured = [self._capture(tensor) for tensor in tensors]
      local.append(captured if isinstance(item, list) else captured[0])
    return super()._add_op(signature, local, settings, name)

  def control_dependencies(
    self, control_inputs: Iterable[Any] | None
  ) -> contextlib.AbstractContextManager[None]:
    if control_inputs is not None:
      control_inputs = [self._capture(x) if isinstance(x, Tensor) else x for x in control_inputs]
    return super().control_dependencies(control_inputs)

  def colocate_with(self, op: Any, ignore_existing: bool = False) -> Any:
    """Does nothing, since a whole function runs on its caller's device."""
    return contextlib.nullcontext()
