"""A dataflow graph: Python's view of a TF_Graph."""

import functools
import importlib
import itertools
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import attributes, errors, graph_scopes, op_signature, stacks
from tensorflow.python.framework.graph_collections import GraphCollections
from tensorflow.python.framework.operation import Operation
from tensorflow.python.framework.tensor import Tensor
from tensorflow.python.util import api_index
from tensorflow.python.util.tf_export import tf_export

_TENSOR_NAME_FORM = 'Tensor names must be of the form "<op_name>:<output_index>".'
_graph_numbers = itertools.count(1)
_parse_op_def = functools.cache(op_signature.parse_op_def)


@tf_export("Graph")
class Graph(graph_scopes.GraphScopes, GraphCollections):
  """Operations, joined by the tensors that flow between them.

  Functions such as `tf.add` add to the graph of their inputs, or else to the default graph:

      with tf.Graph().as_default() as graph:
        total = tf.add(1, 2)
  """

  def __init__(self) -> None:
    graph_scopes.GraphScopes.__init__(self)
    GraphCollections.__init__(self)
    # These give Tensor its operators. Every Tensor comes from a Graph, so this is early enough.
    for module in api_index.TENSOR_EXTENSIONS:
      importlib.import_module(module)
    self._c_graph = c_api.TF_NewGraph()
    deleter = weakref.finalize(self, c_api.TF_DeleteGraph, self._c_graph)
    deleter.atexit = False  # type: ignore[misc]  # Daemon threads may still be using it.
    self._graph_key = f"graph-{next(_graph_numbers)}"  # Keys per-graph state without owning it.
    self._nodes_by_name: dict[str, Operation] = {}  # In order of creation.
    self._ops_by_handle: dict[Any, Operation] = {}
    self._signatures: dict[str, op_signature.OpSignature] = {}
    self._finalized = False
    self._unfeedable_tensors: set[Tensor] = set()
    self._unfetchable_ops: set[Operation] = set()
    self._py_funcs: list[Any] = []  # Keeps alive the functions that its PyFunc nodes call.
    self._functions: dict[str, Any] = {}  # The LibraryFunctions in its library, by name.
    # For `control_flow_recovery`: each import's operations, then the conds and loops found in them.
    self._imports_to_examine: list[list[Operation]] = []
    self._imported_constructs: list[Any] = []
    self._loop_options: dict[Any, tuple[bool, bool]] = {}  # LoopCond -> back_prop, swap_memory.
    self._lockstep: Any = None  # See `ranks.lockstep`, which pairs its steps with other processes'.
    self.seed: int | None = None

  def as_default(self) -> stacks.Pushed:
    """Returns a context in which this is the thread's default graph."""
    return stacks.Pushed(stacks.graphs, self)

  @property
  def version(self) -> int:
    """A number that grows as operations are added."""
    return len(self._nodes_by_name)

  _last_id = version

  @property
  def building_function(self) -> bool:
    """Whether this graph is the body of a function."""
    return False

  @property
  def _outermost(self) -> "Graph":
    """The graph that holds the variables: for a function's body, the one outside all functions."""
    return self

  def _capture(self, tensor: Tensor) -> Tensor:
    """Returns what operations here read for `tensor`: in a function's body, an argument."""
    return tensor

  @property
  def finalized(self) -> bool:
    return self._finalized

  def finalize(self) -> None:
    """Makes any further change an error, which catches loops that add ops by mistake."""
    self._finalized = True

  def _unsafe_unfinalize(self) -> None:
    self._finalized = False

  def _check_not_finalized(self) -> None:
    if self._finalized:
      raise RuntimeError("Graph is finalized and cannot be modified.")

  def _check_owns(self, element: Tensor | Operation) -> None:
    if element.graph is not self:
      raise ValueError(f"{element!r} must be from the same graph as the operation that uses it.")

  # ---- Adding operations ----

  def _serialized_op_def(self, op_type: str) -> bytes:
    return c_api.TF_GraphGetOpDef(self._c_graph, op_type)

  def _signature(self, op_type: str) -> op_signature.OpSignature:
    if op_type not in self._signatures:
      self._signatures[op_type] = _parse_op_def(self._serialized_op_def(op_type))
    return self._signatures[op_type]

  def _get_op_def(self, op_type: str) -> Any:
    from tensorflow.core.framework import op_def_pb2

    return op_def_pb2.OpDef.FromString(self._serialized_op_def(op_type))

  def create_op(
    self,
    op_type: str,
    inputs: Sequence[Tensor],
    dtypes: Any = None,
    input_types: Any = None,
    name: str | None = None,
    attrs: Mapping[str, Any] | None = None,
    op_def: Any = None,
    compute_shapes: bool = True,
    compute_device: bool = True,
  ) -> Operation:
    """Adds an operation, given all its inputs as one list and its attributes as AttrValues.

    Types and shapes always come from the op's declaration, so `dtypes`, `input_types`, `op_def`
    and `compute_shapes` add nothing. Without `compute_device`, `device` blocks are ignored.
    """
    for index, tensor in enumerate(inputs):
      if not isinstance(tensor, Tensor):
        raise TypeError(f"Input #{index} is not a tensor: {tensor!r}")
    attrs = attrs or {}
    signature = self._signature(op_type)
    grouped = _group_inputs(signature, list(inputs), attrs)
    settings = {key: attributes.from_proto(value) for key, value in attrs.items()}
    with self._scopes.changed(**({} if compute_device else {"devices": ()})):
      return self._add_op(signature, grouped, settings, op_type if name is None else name)

  def _add_op(
    self,
    signature: op_signature.OpSignature,
    inputs: Sequence[Tensor | list[Tensor]],
    settings: dict[str, attributes.Setting],
    name: str,
  ) -> Operation:
    """Adds an operation under the current scopes. A `name` that ends in "/" is used as it is."""
    self._check_not_finalized()
    name = name[:-1] if name.endswith("/") else self.unique_name(name)
    if not graph_scopes.VALID_NAME.fullmatch(name):
      raise ValueError(f"'{name}' is not a valid node name")
    flat: list[Tensor] = []
    for item in inputs:
      flat += item if isinstance(item, list) else (item,)
    for tensor in flat:
      self._check_owns(tensor)
    scopes = self._scopes
    control_inputs = self._control_inputs_for(flat) if scopes.dependencies else ()
    if self._control_flow_context is None:  # Otherwise, the context makes this check.
      for source in (*(tensor._op for tensor in flat), *control_inputs):
        if source._control_flow_context is not None:
          source._control_flow_context.check_visible(source, None)
    self._add_scope_attributes(signature, settings)
    with self._lock:
      c_op = self._add_node(signature.name, name, inputs, control_inputs, settings)
      op = self._wrap(c_op, name, signature.name, flat)
    for block in scopes.dependencies:
      block.made_inside.add(op)
    self._apply_device_scopes(op)
    if self._control_flow_context is not None:
      self._control_flow_context.add_op(op)
    return op

  def _add_scope_attributes(
    self, signature: op_signature.OpSignature, settings: dict[str, attributes.Setting]
  ) -> None:
    scopes = self._scopes
    if scopes.colocated:
      groups = {group for op in scopes.colocated for group in op.colocation_groups()}
      settings["_class"] = c_api.TF_SetAttrStringList, sorted(groups)
    if override := scopes.gradient_overrides.get(signature.name):
      settings["_gradient_op_type"] = c_api.TF_SetAttrString, override
    has_own = "container" in settings and settings["container"][1]
    if scopes.container and "container" in signature.attrs and not has_own:
      settings["container"] = c_api.TF_SetAttrString, scopes.container

  def _add_node(
    self,
    op_type: str,
    name: str,
    inputs: Sequence[Tensor | list[Tensor]],
    control_inputs: Iterable[Operation],
    settings: Mapping[str, attributes.Setting],
  ) -> Any:
    description = c_api.TF_NewOperation(self._c_graph, op_type, name)
    try:
      for item in inputs:
        if isinstance(item, list):
          c_api.TF_AddInputList(description, [tensor._tf_output for tensor in item])
        else:
          c_api.TF_AddInput(description, item._tf_output)
      for op in control_inputs:
        c_api.TF_AddControlInput(description, op._c_op)
      for key, (setter, value) in settings.items():
        setter(description, key, value)
    except BaseException:
      c_api.TF_AbandonOperation(description)
      raise
    try:
      return c_api.TF_FinishOperation(description)
    except errors.InvalidArgumentError as error:
      raise ValueError(error.message) from None

  def _wrap(self, c_op: Any, name: str, op_type: str, inputs: list[Tensor] | None) -> Operation:
    op = Operation(self, c_op, name, op_type, inputs)
    self._nodes_by_name[name] = self._ops_by_handle[c_op] = op
    return op

  def _adopt_new_nodes(self) -> list[Operation]:
    """Wraps the nodes that the C API added by itself, as it does in an import."""
    adopted = []
    with self._lock:
      c_op, position = c_api.TF_GraphNextOperation(self._c_graph, 0)
      while c_op is not None:
        if c_op not in self._ops_by_handle:
          name = c_api.TF_OperationName(c_op)
          self._names_in_use.setdefault(name.lower(), 1)
          adopted.append(self._wrap(c_op, name, c_api.TF_OperationOpType(c_op), None))
        c_op, position = c_api.TF_GraphNextOperation(self._c_graph, position)
    return adopted

  # ---- Finding operations and tensors ----

  def get_operations(self) -> list[Operation]:
    """Returns the operations, in the order of their creation."""
    return list(self._nodes_by_name.values())

  def get_operation_by_name(self, name: str) -> Operation:
    """Returns the operation with this name, or raises KeyError."""
    if not isinstance(name, str):
      raise TypeError(f"Operation names are strings (or similar), not {type(name).__name__}.")
    if ":" in name:
      raise ValueError(f"Name {name!r} appears to refer to a Tensor, not a Operation.")
    if name not in self._nodes_by_name:
      raise KeyError(f"The name {name!r} refers to an Operation not in the graph.")
    return self._nodes_by_name[name]

  def get_tensor_by_name(self, name: str) -> Tensor:
    """Returns the tensor with a name such as "logits:0", or raises KeyError."""
    if not isinstance(name, str):
      raise TypeError(f"Tensor names are strings (or similar), not {type(name).__name__}.")
    op_name, colon, index = name.partition(":")
    op = self._nodes_by_name.get(op_name)
    if not colon:
      what = "refers to an" if op else "looks like an (invalid)"
      raise ValueError(f"The name {name!r} {what} Operation, not a Tensor. {_TENSOR_NAME_FORM}")
    if not index.isdecimal():
      raise ValueError(f"The name {name!r} is not a valid Tensor name. {_TENSOR_NAME_FORM}")
    if op is not None and int(index) < len(op.outputs):
      return op.outputs[int(index)]
    why = f"exists but only has {len(op.outputs)} outputs" if op else "does not exist in the graph"
    raise KeyError(
      f"The name {name!r} refers to a Tensor which does not exist. "
      f"The operation, {op_name!r}, {why}."
    )

  def _get_tensor_by_tf_output(self, output: tuple[Any, int]) -> Tensor:
    return self._ops_by_handle[output[0]].outputs[output[1]]

  def as_graph_element(
    self, obj: Any, allow_tensor: bool = True, allow_operation: bool = True
  ) -> Any:
    """Returns the Tensor or Operation of this graph that `obj` is, names or stands for."""
    if not (allow_tensor or allow_operation):
      raise ValueError("allow_tensor and allow_operation can't both be False.")
    if hasattr(obj, "_as_graph_element"):
      obj = obj._as_graph_element()
    if isinstance(obj, str | bytes):
      name = obj if isinstance(obj, str) else obj.decode()
      if allow_tensor and (":" in name or not allow_operation):
        return self.get_tensor_by_name(name)
      return self.get_operation_by_name(name)
    for kind, allowed in (Tensor, allow_tensor), (Operation, allow_operation):
      if allowed and isinstance(obj, kind):
        if obj.graph is not self:
          raise ValueError(f"{kind.__name__} {obj!r} is not an element of this graph.")
        return obj
    wanted = " or ".join(["Tensor"] * allow_tensor + ["Operation"] * allow_operation)
    raise TypeError(f"Can not convert a {type(obj).__name__} into a {wanted}.")

  def prevent_feeding(self, tensor: Tensor) -> None:
    """Forbids feeding `tensor`, because the graph was built on its value."""
    self._unfeedable_tensors.add(tensor)

  def is_feedable(self, tensor: Tensor) -> bool:
    return tensor not in self._unfeedable_tensors

  def prevent_fetching(self, op: Operation) -> None:
    """Forbids fetching `op` and its outputs."""
    self._unfetchable_ops.add(op)

  def is_fetchable(self, tensor_or_op: Tensor | Operation) -> bool:
    op = tensor_or_op.op if isinstance(tensor_or_op, Tensor) else tensor_or_op
    context = op._control_flow_context
    return (context is None or context.allows_fetching) and op not in self._unfetchable_ops

  # ---- Serializing ----

  @property
  def graph_def_versions(self) -> Any:
    """The graph's VersionDef."""
    from tensorflow.core.framework import versions_pb2

    return versions_pb2.VersionDef.FromString(c_api.TF_GraphVersions(self._c_graph))

  def as_graph_def(self, from_version: int | None = None, add_shapes: bool = False) -> Any:
    """Returns the graph as a GraphDef.

    Args:
      from_version: Leaves out the operations that the graph had at this `version`.
      add_shapes: Gives each node an attribute `_output_shapes`.
    """
    from tensorflow.core.framework import graph_pb2

    graph_def = graph_pb2.GraphDef.FromString(c_api.TF_GraphToGraphDef(self._c_graph))
    del graph_def.node[: from_version or 0]
    for node in graph_def.node if add_shapes else ():
      if outputs := self._nodes_by_name[node.name].outputs:
        shapes = node.attr["_output_shapes"]
        shapes.Clear()
        shapes.list.shape.extend(tensor.shape.as_proto() for tensor in outputs)
    return graph_def


def _group_inputs(
  signature: op_signature.OpSignature, flat: list[Tensor], attrs: Mapping[str, Any]
) -> list[Tensor | list[Tensor]]:
  """Splits `flat` by argument. A list whose length no attribute gives takes all that is spare."""

  def length(arg: op_signature.Arg) -> int:
    if arg.number_attr in attrs:
      return attrs[arg.number_attr].i
    if arg.type_list_attr in attrs:
      return len(attrs[arg.type_list_attr].list.type)
    return len(flat) - len(signature.inputs) + 1 if arg.is_list else 1

  lengths = [length(arg) for arg in signature.inputs]
  if sum(lengths) != len(flat) or min(lengths, default=0) < 0:
    raise ValueError(f"Op {signature.name} expects {sum(lengths)} inputs, but got {len(flat)}")
  rest = iter(flat)
  return [
    list(itertools.islice(rest, count)) if arg.is_list else next(rest)
    for arg, count in zip(signature.inputs, lengths, strict=True)
  ]
