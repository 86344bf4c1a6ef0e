"""Simplifies a frozen GraphDef that will only be run forwards."""

import collections
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import graph_util_impl, tensor_util
from tensorflow.python.tools import strip_unused_lib

node_name_from_input = graph_util_impl.node_name

# The positions of the inputs scale, offset, mean and variance; epsilon's name and default.
_FUSED = (1, 2, 3, 4), "epsilon", 0.0001
_BATCH_NORMS = {
  "BatchNormWithGlobalNormalization": ((4, 3, 1, 2), "variance_epsilon", 0.0),
  "FusedBatchNorm": _FUSED,
  "FusedBatchNormV2": _FUSED,
  "FusedBatchNormV3": _FUSED,
}


def optimize_for_inference(
  input_graph_def: Any,
  input_node_names: Sequence[str],
  output_node_names: Sequence[str],
  placeholder_type_enum: int | Sequence[int],
  toco_compatible: bool = False,
) -> Any:
  """Returns the graph between the inputs and outputs, less its checks, identities and batch norms.

  The result has no special fused ops, so `toco_compatible` always holds.
  """
  ensure_graph_is_valid(input_graph_def)
  graph_def = strip_unused_lib.strip_unused(
    input_graph_def, input_node_names, output_node_names, placeholder_type_enum
  )
  graph_def = graph_util_impl.remove_training_nodes(graph_def, output_node_names)
  return graph_util_impl.extract_sub_graph(fold_batch_norms(graph_def), output_node_names)


def ensure_graph_is_valid(graph_def: Any) -> None:
  """Raises ValueError if two nodes share a name, or if an input names no node."""
  names = collections.Counter(node.name for node in graph_def.node)
  for node in graph_def.node:
    if names[node.name] > 1:
      raise ValueError(f"Duplicate node names detected for {node.name}")
    for name in node.input:
      if node_name_from_input(name) not in names:
        raise ValueError(f"Input for {node.name} not found: {name}")


def node_from_map(node_map: Mapping[str, Any], name: str) -> Any:
  """Returns the node that an input names, or raises ValueError."""
  if node_name_from_input(name) not in node_map:
    raise ValueError(f"No node named '{name}' found in map.")
  return node_map[node_name_from_input(name)]


def values_from_const(node_def: Any) -> np.ndarray:
  """Returns a constant's value."""
  if node_def.op != "Const":
    raise ValueError(f"Node named '{node_def.name}' should be a Const op, not {node_def.op}.")
  return tensor_util.MakeNdarray(node_def.attr["value"].tensor)


def fold_batch_norms(input_graph_def: Any) -> Any:
  """Returns a GraphDef in which convolutions do the scaling of the batch norms that follow them.

  A batch norm stays if it is training, if its parameters or the filter are not constants, or if
  anything else reads the convolution or the batch norm's statistics.
  """
  nodes = {node.name: node for node in input_graph_def.node}
  reads = collections.Counter(
    name.removesuffix(":0") for node in input_graph_def.node for name in node.input
  )
  replacements = {}
  for node in input_graph_def.node:
    if node.op in _BATCH_NORMS and _can_fold(node, nodes, reads):
      replacements[node.name] = _fold(node, nodes)
  # A replacement includes its convolution.
  used = {nodes[name].input[0].removesuffix(":0") for name in replacements}
  kept = (node for node in input_graph_def.node if node.name not in used)
  new_nodes = (new for node in kept for new in replacements.get(node.name, [node]))
  return graph_util_impl.with_nodes(input_graph_def, new_nodes)


def _can_fold(norm: Any, nodes: Mapping[str, Any], reads: Mapping[str, int]) -> bool:
  conv = node_from_map(nodes, norm.input[0])
  if norm.op.startswith("Fused") and ("is_training" not in norm.attr or norm.attr["is_training"].b):
    return False
  return (
    conv.op in ("Conv2D", "DepthwiseConv2dNative")
    and reads[conv.name] == 1
    and _data_format(conv) == _data_format(norm)
    and not any(f"{norm.name}:{index}" in reads for index in range(1, 6))
    and all(node_from_map(nodes, name).op == "Const" for name in (conv.input[1], *norm.input[1:5]))
  )


def _data_format(node: Any) -> bytes:
  return node.attr["data_format"].s if "data_format" in node.attr else b"NHWC"


def _fold(norm: Any, nodes: Mapping[str, Any]) -> list[Any]:
  """Returns the nodes that stand for a batch norm and its convolution."""
  positions, epsilon_name, epsilon = _BATCH_NORMS[norm.op]
  gamma, beta, mean, variance = (
    values_from_const(node_from_map(nodes, norm.input[position])) for position in positions
  )
  if epsilon_name in norm.attr:
    epsilon = norm.attr[epsilon_name].f
  is_scaled = norm.op.startswith("Fused") or norm.attr["scale_after_normalization"].b
  scale = (gamma if is_scaled else 1) / np.sqrt(variance.astype(np.float64) + epsilon)

  conv = type(norm)()
  conv.CopyFrom(node_from_map(nodes, norm.input[0]))
  old_filter = node_from_map(nodes, conv.input[1])
  weights = values_from_const(old_filter)
  per_channel = scale if conv.op == "Conv2D" else scale.reshape(weights.shape[2:])
  values = {"weights": weights * per_channel, "offset": beta - mean * scale}
  constants = [
    graph_util_impl.constant_node(f"{conv.name}_bn_{label}", value.astype(weights.dtype))
    for label, value in values.items()
  ]
  for constant in constants:
    constant.input.extend(old_filter.input)  # Its pivot, in a cond or loop.
  conv.input[1] = constants[0].name
  add = type(norm)(name=norm.name, op="BiasAdd", device=norm.device)
  add.input[:] = [conv.name, constants[1].name, *norm.input[5:]]
  add.attr["T"].CopyFrom(conv.attr["T"])
  add.attr["data_format"].s = _data_format(conv)
  return [*constants, conv, add]
