"""Cuts a GraphDef down to what lies between given inputs and outputs."""

from collections.abc import Sequence
from typing import Any

from tensorflow.core.framework import graph_pb2, node_def_pb2
from tensorflow.python.framework import graph_io, graph_util_impl
from tensorflow.python.tools.command_line import split_names


def strip_unused(
  input_graph_def: Any,
  input_node_names: Sequence[str],
  output_node_names: Sequence[str],
  placeholder_type_enum: int | Sequence[int],
) -> Any:
  """Returns what the outputs need, once the inputs are placeholders.

  `placeholder_type_enum` is the DataType number of all the inputs, or a list with one for each.
  """
  for name in input_node_names:
    if ":" in name:
      raise ValueError(f"Name '{name}' appears to refer to a Tensor, not a Operation.")
  types = placeholder_type_enum
  types = [types] * len(input_node_names) if isinstance(types, int) else types
  if len(types) != len(input_node_names):
    raise ValueError(f"There are {len(input_node_names)} inputs, but {len(types)} types.")
  inputs = dict(zip(input_node_names, types))
  if missing := inputs.keys() - {node.name for node in input_graph_def.node}:
    raise KeyError(f"The following input nodes were not found: {sorted(missing)}")
  nodes = (_placeholder(x, inputs[x.name]) if x.name in inputs else x for x in input_graph_def.node)
  cut = graph_util_impl.with_nodes(input_graph_def, nodes)
  return graph_util_impl.extract_sub_graph(cut, output_node_names)


def _placeholder(node: Any, dtype: int) -> Any:
  result = node_def_pb2.NodeDef(name=node.name, op="Placeholder", attr={"dtype": {"type": dtype}})
  if node.op.startswith("Placeholder") and "shape" in node.attr:
    result.attr["shape"].CopyFrom(node.attr["shape"])
  if "_output_shapes" in node.attr:
    result.attr["_output_shapes"].list.shape.extend(node.attr["_output_shapes"].list.shape[:1])
  return result


def strip_unused_from_files(
  input_graph: Any,
  input_binary: bool,
  output_graph: Any,
  output_binary: bool,
  input_node_names: str,
  output_node_names: str,
  placeholder_type_enum: int | Sequence[int],
) -> None:
  """Like `strip_unused`, with comma-separated names. The input file tells whether it is binary."""
  if not split_names(output_node_names):
    raise ValueError("You need to supply the name of a node to --output_node_names.")
  graph_def = graph_io.read_message(graph_pb2.GraphDef, input_graph)
  inputs, outputs = split_names(input_node_names), split_names(output_node_names)
  stripped = strip_unused(graph_def, inputs, outputs, placeholder_type_enum)
  graph_io.write_message(stripped, output_graph, as_text=not output_binary)
