"""Replaces the fused recurrent nodes of a GraphDef. Each keeps its name and its outputs."""

from typing import Any

from tensorflow.core.framework import graph_pb2
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.ops import array_ops, block_cell_ops

# By op: what builds its outputs, and how many inputs it has.
_BUILDERS: dict[str, tuple[Any, int]] = {
  "BlockLSTM": (block_cell_ops.block_lstm, 9),
  "BlockLSTMGrad": (block_cell_ops.block_lstm_grad, 18),
  "GRUBlockCell": (block_cell_ops.gru_cell, 6),
  "GRUBlockCellGrad": (block_cell_ops.gru_cell_grad, 10),
  "LSTMBlockCell": (block_cell_ops.lstm_cell, 8),
  "LSTMBlockCellGrad": (block_cell_ops.lstm_cell_grad, 16),
}
_ATTR_FIELDS = {"forget_bias": "f", "cell_clip": "f", "use_peephole": "b"}


def _replacement(node: Any) -> Any:
  """Returns the nodes that stand for `node`, which are built in a graph of their own."""
  build, count = _BUILDERS[node.op]
  data = [name for name in node.input if not name.startswith("^")]
  if len(data) != count:
    raise ValueError(f"Node '{node.name}' has {len(data)} inputs, not {count}")
  types = [dtypes.as_dtype(node.attr["T"].type)] * count
  if node.op.startswith("BlockLSTM"):
    types[0] = dtypes.int64  # The number of steps.
  options = {key: getattr(node.attr[key], f) for key, f in _ATTR_FIELDS.items() if key in node.attr}
  with ops.Graph().as_default() as graph, ops.name_scope(f"{node.name}/upgraded/"):
    inputs = [array_ops.placeholder(dtype, name="input") for dtype in types]
    array_ops.identity_n(build(inputs, **options), name=f"{node.name}/")
  sources = {x.op.name: name for x, name in zip(inputs, data)}
  parts = graph.as_graph_def().node
  for part in parts:
    part.device = node.device
    if part.name in sources:
      dtype = part.attr["dtype"].type
      part.op = "Identity"
      part.ClearField("attr")
      part.attr["T"].type = dtype
      part.input[:] = [sources[part.name], *node.input[count:]]
    elif not part.input:  # It must run in the node's loop and branch.
      part.input[:] = [f"^{inputs[0].op.name}"]
  return parts


def expand(graph_def: Any) -> Any:
  """Returns a copy of `graph_def` with ordinary ops in the place of those nodes."""
  result = graph_pb2.GraphDef(versions=graph_def.versions, library=graph_def.library)
  for node in graph_def.node:
    result.node.extend(_replacement(node) if node.op in _BUILDERS else [node])
  return result
