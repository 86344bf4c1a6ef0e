"""Makes the functions of an imported GraphDef known to Python, to differentiate their calls."""

import functools
from typing import Any

from tensorflow.core.framework import graph_pb2
from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.function_graph import FunctionGraph
from tensorflow.python.ops.library_function import Body, LibraryFunction


def adopt(graph: ops.Graph, library: Any, import_graph_def: Any) -> None:
  """Wraps the functions of a FunctionDefLibrary that `graph` has just gained."""
  functions: dict[str, LibraryFunction] = {}
  for stored in library.function:
    c_function = c_api.TF_FunctionImportFunctionDef(stored.SerializeToString())
    definition = type(stored).FromString(stored.SerializeToString())  # The caller's may change.
    make_body = functools.partial(_rebuild, graph, definition, functions, import_graph_def)
    functions[stored.signature.name] = LibraryFunction(c_function, make_body)
  for stored in library.function:
    used = {node.op for node in stored.node_def}
    functions[stored.signature.name].callees = [f for f in functions.values() if f.name in used]
  for pair in library.gradient:
    if pair.function_name in functions:
      functions[pair.function_name].grad_func = functions.get(pair.gradient_func)
  for name, function in functions.items():
    graph._functions.setdefault(name, function)


def _rebuild(
  outer: ops.Graph, definition: Any, functions: dict[str, LibraryFunction], import_graph_def: Any
) -> Body:
  signature = definition.signature
  if signature.attr:
    raise LookupError(f"Cannot differentiate {signature.name}, a function with attributes")
  graph = FunctionGraph(outer)
  for callee in functions[signature.name].callees:
    callee.add_to_graph(graph)
  nodes = graph_pb2.GraphDef(node=definition.node_def)
  tensors = {}  # A name in the function -> the tensors that it means, as a graph names them.
  for node in nodes.node:
    position = 0
    for arg in graph._signature(node.op).outputs:
      length = node.attr[arg.number_attr].i if arg.number_attr else 1
      length = len(node.attr[arg.type_list_attr].list.type) if arg.type_list_attr else length
      names = [f"{node.name}:{position + index}" for index in range(length)]
      tensors[f"{node.name}:{arg.name}"] = names
      tensors |= {f"{node.name}:{arg.name}:{index}": [name] for index, name in enumerate(names)}
      position += length
  for node in nodes.node:
    node.input[:] = [name for given in node.input for name in tensors.get(given, [given])]
    node.attr.pop("_class", None)
  for arg in signature.input_arg:
    dtype = dtypes.as_dtype(arg.type).as_datatype_enum
    nodes.node.add(name=arg.name, op="Placeholder").attr["dtype"].type = dtype
    tensors[arg.name] = [f"{arg.name}:0"]
  with graph.as_default():
    import_graph_def(nodes, name="")

  def find(name: str) -> ops.Tensor:
    return graph.get_tensor_by_name(tensors[name][0])

  inputs = [find(arg.name) for arg in signature.input_arg]
  return Body(graph, inputs, [find(definition.ret[arg.name]) for arg in signature.output_arg])
