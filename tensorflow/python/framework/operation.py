"""A node of a graph."""

import itertools
import sys
import traceback
import types
from collections.abc import Container, Iterable
from typing import TYPE_CHECKING, Any

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import attributes, dtypes, errors, stacks
from tensorflow.python.framework import device as device_names
from tensorflow.python.framework.tensor import Tensor
from tensorflow.python.util.tf_export import tf_export

if TYPE_CHECKING:
  from tensorflow.python.framework.graph import Graph


def _capture_stack() -> list[Any]:
  """Returns code objects and bytecode offsets in turn, innermost first.

  Line numbers are slow to find, and frames would keep every local variable alive.
  """
  stack: list[Any] = []
  frame: types.FrameType | None = sys._getframe(2)
  while frame is not None:
    stack += frame.f_code, frame.f_lasti
    frame = frame.f_back
  return stack


def _describe_frame(code: types.CodeType, offset: int) -> traceback.FrameSummary:
  line, *_ = next(itertools.islice(code.co_positions(), max(offset, 0) // 2, None))
  return traceback.FrameSummary(code.co_filename, line, code.co_name, lookup_line=False)


class _Inputs(tuple[Tensor, ...]):
  """Its slices are lists, which programs' gradient functions join to lists of their own."""

  __slots__ = ()

  def __getitem__(self, key: Any) -> Any:
    found = super().__getitem__(key)
    return list(found) if isinstance(key, slice) else found


@tf_export("Operation")
class Operation:
  """One use of an op in a graph, with its inputs, attributes and outputs.

  Functions such as `tf.matmul` make operations; so does `Graph.create_op`.
  """

  # The Cond or Loop whose Switch, Merge, Enter, Exit or NextIteration this is.
  _construct: Any = None
  # Takes the place of the op's registered gradient.
  _gradient_function: Any = None
  # While its gradient function runs: the inputs whose gradients would be thrown away.
  _unwanted_gradients: Container[int] = ()

  def __init__(
    self, graph: "Graph", c_op: Any, name: str, op_type: str, inputs: Iterable[Tensor] | None
  ) -> None:
    """Wraps a node that `graph` has just gained. If `inputs` is None, they are looked up later."""
    self._graph = graph
    self._c_op = c_op
    self._name = name
    self._type = op_type
    self._inputs_val = None if inputs is None else _Inputs(inputs)
    self._id = graph.version + 1
    self._outputs = [
      Tensor(self, index, dtypes.DType(c_api.TF_OperationOutputType((c_op, index))))
      for index in range(c_api.TF_OperationNumOutputs(c_op))
    ]
    self._control_flow_context = graph._control_flow_context
    self._original_op = graph._scopes.original_op
    self._stack = _capture_stack()

  @property
  def name(self) -> str:
    return self._name

  @property
  def type(self) -> str:
    """The op's name, such as "MatMul"."""
    return self._type

  @property
  def graph(self) -> "Graph":
    return self._graph

  @property
  def device(self) -> str:
    """The device that this operation asks for, which may be partial or empty."""
    return c_api.TF_OperationDevice(self._c_op)

  @property
  def inputs(self) -> tuple[Tensor, ...]:
    if self._inputs_val is None:
      count = c_api.TF_OperationNumInputs(self._c_op)
      sources = (c_api.TF_OperationInput((self._c_op, index)) for index in range(count))
      self._inputs_val = _Inputs(map(self._graph._get_tensor_by_tf_output, sources))
    return self._inputs_val

  _inputs = property(lambda self: list(self.inputs))

  @property
  def outputs(self) -> list[Tensor]:
    return self._outputs

  def values(self) -> tuple[Tensor, ...]:
    """Returns the outputs."""
    return tuple(self._outputs)

  @property
  def control_inputs(self) -> list["Operation"]:
    """The operations that must finish first, although their outputs are not read."""
    return [self._graph._ops_by_handle[op] for op in c_api.TF_OperationGetControlInputs(self._c_op)]

  @property
  def _control_outputs(self) -> list["Operation"]:
    handles = c_api.TF_OperationGetControlOutputs(self._c_op)
    return [self._graph._ops_by_handle[op] for op in handles]

  @property
  def node_def(self) -> Any:
    """A copy of this operation as a NodeDef."""
    from tensorflow.core.framework import node_def_pb2

    return node_def_pb2.NodeDef.FromString(c_api.TF_OperationToNodeDef(self._c_op))

  @property
  def op_def(self) -> Any:
    """The op's declaration, as an OpDef."""
    return self._graph._get_op_def(self._type)

  @property
  def _is_stateful(self) -> bool:
    return self._graph._signature(self._type).is_stateful

  @property
  def traceback(self) -> list[traceback.FrameSummary]:
    """The calls that made this operation, outermost first. Each is (file, line, function, text)."""
    return list(map(_describe_frame, self._stack[-2::-2], self._stack[::-2]))

  _traceback = traceback

  def get_attr(self, name: str) -> Any:
    """Returns an attribute's value, strings as bytes; raises ValueError if there is none."""
    try:
      return attributes.read(self._c_op, name)
    except errors.InvalidArgumentError:
      raise ValueError(f"Operation '{self._name}' has no attr named '{name}'.") from None

  def colocation_groups(self) -> list[bytes]:
    """Returns b"loc:@name" for each operation that this one must share a device with."""
    try:
      groups = [group for group in self.get_attr("_class") if group.startswith(b"loc:@")]
    except ValueError:
      groups = []
    return groups or [f"loc:@{self._name}".encode()]

  def run(self, feed_dict: Any = None, session: Any = None) -> None:
    """Runs this operation in `session`, or else in the default session."""
    stacks.run_in_session(self, feed_dict, session, "execute operation")

  def _wants_gradient(self, index: int) -> bool:
    """Tells a gradient function whether to build an input's gradient. If not, None will do."""
    return index not in self._unwanted_gradients

  def _get_control_flow_context(self) -> Any:
    return self._control_flow_context

  def _set_control_flow_context(self, context: Any) -> None:
    self._control_flow_context = context

  def _update_input(self, index: int, tensor: Tensor) -> None:
    """Makes input `index` read `tensor`."""
    self._graph._check_owns(tensor)
    try:
      c_api.TF_UpdateEdge(self._graph._c_graph, tensor._tf_output, (self._c_op, index))
    except errors.InvalidArgumentError as error:
      raise ValueError(error.message) from None
    self._inputs_val = None

  def _add_control_input(self, op: "Operation") -> None:
    if not isinstance(op, Operation):
      raise TypeError(f"op must be an Operation: {op!r}")
    self._graph._check_owns(op)
    c_api.TF_OperationAddControlInput(self._graph._c_graph, self._c_op, op._c_op)

  def _add_control_inputs(self, ops: "list[Operation]") -> None:
    for op in ops:
      self._add_control_input(op)

  def _remove_all_control_inputs(self) -> None:
    c_api.TF_OperationRemoveAllControlInputs(self._graph._c_graph, self._c_op)

  def _set_device(self, device: str | device_names.DeviceSpec | None) -> None:
    c_api.TF_OperationSetDevice(self._graph._c_graph, self._c_op, device_names.as_string(device))

  def _set_attr(self, attr_name: str, attr_value: Any) -> None:
    """Sets an attribute to an AttrValue."""
    proto = attr_value.SerializeToString()
    c_api.TF_OperationSetAttrValueProto(self._graph._c_graph, self._c_op, attr_name, proto)

  def __str__(self) -> str:
    return str(self.node_def)

  def __repr__(self) -> str:
    return f"<tf.Operation '{self._name}' type={self._type}>"
