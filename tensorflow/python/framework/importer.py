"""Adds the nodes of a GraphDef to the default graph."""

import contextlib
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from tensorflow.core.framework import graph_pb2
from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import errors, ops
from tensorflow.python.util import compat
from tensorflow.python.util.tf_export import tf_export


@tf_export("import_graph_def", "graph_util.import_graph_def")
def import_graph_def(
  graph_def: Any,
  input_map: Mapping[str, Any] | None = None,
  return_elements: Iterable[str] | None = None,
  name: str | None = None,
  op_dict: Any = None,
  producer_op_list: Any = None,
) -> list[Any] | None:
  """Adds the nodes of `graph_def` to the default graph, under the current device scopes.

  Args:
    graph_def: A GraphDef.
    input_map: For tensors named in `graph_def`, what the imported nodes read instead. A key
      "^name" replaces a control input.
    return_elements: The names in `graph_def` of the operations and tensors to return.
    name: A name scope for the nodes; "import" by default, and "" for none.
    op_dict: Unused, as in TensorFlow.
    producer_op_list: The OpList of the program that wrote `graph_def`. An attribute that is unknown
      here is dropped if it has that program's default value.

  Returns:
    What `return_elements` names, or None without it.
  """
  if not isinstance(graph_def, graph_pb2.GraphDef):
    raise TypeError(f"graph_def must be a GraphDef proto, not {type(graph_def).__name__}.")
  if not isinstance(input_map, Mapping | None):
    raise TypeError(f"input_map must be a dictionary, not {type(input_map).__name__}.")
  input_map = {compat.as_text(key): value for key, value in (input_map or {}).items()}
  wanted = [] if return_elements is None else [compat.as_text(key) for key in return_elements]
  with ops.name_scope(name, "import", input_map.values()) as scope:
    graph = ops.get_default_graph()
    graph._check_not_finalized()
    replacements = _convert_replacements(input_map, scope)
  op_types = {node.op for node in graph_def.node}
  if any(
    op_type.startswith(("BlockLSTM", "GRUBlockCell", "LSTMBlockCell")) for op_type in op_types
  ):
    from tensorflow.python.ops import block_cell_import

    graph_def = block_cell_import.expand(graph_def)
    op_types = {node.op for node in graph_def.node}
  if producer_op_list is not None:
    graph_def = _without_newer_defaults(graph, graph_def, producer_op_list)
  with contextlib.ExitStack() as cleanup:
    options = c_api.TF_NewImportGraphDefOptions()
    cleanup.callback(c_api.TF_DeleteImportGraphDefOptions, options)
    _fill_options(options, graph, scope[:-1], replacements, wanted)
    with graph._lock:
      try:
        serialized = graph_def.SerializeToString()
        results = c_api.TF_GraphImportGraphDefWithResults(graph._c_graph, serialized, options)
      except errors.InvalidArgumentError as error:
        raise ValueError(error.message) from None
      cleanup.callback(c_api.TF_DeleteImportGraphDefResults, results)
      new_ops = graph._adopt_new_nodes()
    if graph_def.library.function:
      from tensorflow.python.ops import function_import

      function_import.adopt(graph, graph_def.library, import_graph_def)
    _apply_scopes(graph, new_ops)
    if not op_types.isdisjoint(("Switch", "RefSwitch")):
      graph._imports_to_examine.append(new_ops)
    if unused := c_api.TF_ImportGraphDefResultsMissingUnusedInputMappings(results):
      names = ", ".join(f"^{node}" if index < 0 else f"{node}:{index}" for node, index in unused)
      raise ValueError(f"Attempted to map inputs that were not found in graph_def: [{names}]")
    outputs = iter(c_api.TF_ImportGraphDefResultsReturnOutputs(results))
    operations = iter(c_api.TF_ImportGraphDefResultsReturnOperations(results))
  if return_elements is None:
    return None
  return [
    graph._get_tensor_by_tf_output(next(outputs))
    if ":" in key
    else graph._ops_by_handle[next(operations)]
    for key in wanted
  ]


def _is_known(graph: ops.Graph, op_type: str) -> bool:
  try:
    graph._signature(op_type)
  except errors.NotFoundError:
    return False
  return True


def _convert_replacements(input_map: dict[str, Any], scope: str) -> dict[str, Any]:
  if all(isinstance(value, ops.Tensor | ops.Operation) for value in input_map.values()):
    return input_map
  if not scope:
    raise ValueError(
      "tf.import_graph_def() requires a non-empty `name` if `input_map` contains non-Tensor "
      "values. Try calling tf.convert_to_tensor() on them first."
    )
  with ops.name_scope("_inputs"):
    return {
      key: value if key.startswith("^") else ops.convert_to_tensor(value)
      for key, value in input_map.items()
    }


def _parse_tensor_name(name: str) -> tuple[str, int]:
  node, colon, index = name.partition(":")
  if colon and not index.isdecimal():
    raise ValueError(f"Cannot convert {name!r} to a tensor name.")
  return node, int(index or 0)


def _fill_options(
  options: Any, graph: ops.Graph, prefix: str, replacements: dict[str, Any], wanted: list[str]
) -> None:
  c_api.TF_ImportGraphDefOptionsSetPrefix(options, prefix)
  c_api.TF_ImportGraphDefOptionsSetUniquifyNames(options, True)
  for key, value in replacements.items():
    if key.startswith("^"):
      op = getattr(value, "op", value)
      c_api.TF_ImportGraphDefOptionsRemapControlDependency(options, key[1:], op._c_op)
    else:
      output = ops.convert_to_tensor(value)._as_tf_output()
      c_api.TF_ImportGraphDefOptionsAddInputMapping(options, *_parse_tensor_name(key), output)
  for op in graph._control_inputs_for([]):
    c_api.TF_ImportGraphDefOptionsAddControlDependency(options, op._c_op)
  for key in wanted:
    if ":" in key:
      c_api.TF_ImportGraphDefOptionsAddReturnOutput(options, *_parse_tensor_name(key))
    else:
      c_api.TF_ImportGraphDefOptionsAddReturnOperation(options, key)


def _apply_scopes(graph: ops.Graph, new_ops: list[ops.Operation]) -> None:
  """Treats imported operations like those made here. A colocated one follows its leader."""
  if graph._scopes.devices or graph._scopes.colocated:
    for op in new_ops:
      graph._apply_device_scopes(op)
    for op in new_ops:
      leader = op.colocation_groups()[0].decode().removeprefix("loc:@")
      op._set_device(graph._nodes_by_name.get(leader, op).device or op.device)
  if graph._control_flow_context is not None:
    imported = set(new_ops)
    for op in new_ops:
      sources = [tensor.op for tensor in op.inputs] + op.control_inputs
      if not (sources and imported.issuperset(sources)):  # The others follow these.
        graph._control_flow_context.add_op(op)


def _without_newer_defaults(graph: ops.Graph, graph_def: Any, producer_op_list: Any) -> Any:
  newer = [
    (op_def.name, attr)
    for op_def in producer_op_list.op
    if _is_known(graph, op_def.name)
    for attr in op_def.attr
    if attr.name not in graph._signature(op_def.name).attrs
  ]
  if not newer:
    return graph_def
  stripped = graph_pb2.GraphDef()
  stripped.CopyFrom(graph_def)
  for nodes in stripped.node, *(function.node_def for function in stripped.library.function):
    for node, (op_type, attr) in itertools.product(nodes, newer):
      if node.op == op_type and node.attr.get(attr.name) == attr.default_value:
        del node.attr[attr.name]
  return stripped
