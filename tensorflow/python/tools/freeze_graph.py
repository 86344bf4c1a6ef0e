"""Joins a graph and its checkpoint into one GraphDef, in which the variables are constants."""

import argparse
from collections.abc import Iterable, Sequence
from typing import Any

from tensorflow.core.framework import graph_pb2
from tensorflow.core.protobuf import saver_pb2
from tensorflow.python.client import session
from tensorflow.python.framework import graph_io, graph_util, importer, meta_graph, ops
from tensorflow.python.ops import array_ops, gen_resource_variable_ops, gen_state_ops
from tensorflow.python.saved_model import loader, tag_constants
from tensorflow.python.tools import command_line
from tensorflow.python.tools.command_line import split_names
from tensorflow.python.training import checkpoint_management, checkpoint_utils
from tensorflow.python.training import saver as saver_lib


def freeze_graph_with_def_protos(
  input_graph_def: Any,
  input_saver_def: Any,
  input_checkpoint: Any,
  output_node_names: str,
  restore_op_name: str | None,
  filename_tensor_name: str | None,
  output_graph: Any,
  clear_devices: bool,
  initializer_nodes: str | None,
  variable_names_whitelist: str = "",
  variable_names_blacklist: str = "",
  input_meta_graph_def: Any = None,
  input_saved_model_dir: Any = None,
  saved_model_tags: Iterable[str] | None = None,
  checkpoint_version: int = 2,
) -> Any:
  """Returns the frozen GraphDef, and writes it to `output_graph` if that is given.

  Args:
    input_graph_def: The graph, unless a MetaGraphDef or a SavedModel is given.
    input_saver_def: What restores the graph. Without one, variables are restored by name.
    input_checkpoint: The checkpoint's prefix. A SavedModel has its own.
    output_node_names: The nodes to keep. Like the other lists of names, it is comma-separated.
    restore_op_name: Unused, as in TensorFlow.
    filename_tensor_name: Unused, as in TensorFlow.
    output_graph: The path of the result, which is binary.
    clear_devices: Whether to forget where nodes are placed.
    initializer_nodes: What to run after the restore.
    variable_names_whitelist: The only variables to convert.
    variable_names_blacklist: Variables not to convert.
    input_meta_graph_def: A graph with its saver.
    input_saved_model_dir: A SavedModel's folder.
    saved_model_tags: The tags of its graph.
    checkpoint_version: Not needed: a checkpoint's files tell its version.
  """
  if not input_saved_model_dir:
    input_checkpoint = graph_io.as_path(input_checkpoint or "")
    if not input_checkpoint or not checkpoint_management.checkpoint_exists(input_checkpoint):
      raise ValueError(f"Input checkpoint '{input_checkpoint}' doesn't exist!")
  if not split_names(output_node_names):
    raise ValueError("You need to supply the name of a node to --output_node_names.")
  # Devices are always cleared for the restore, since this machine may not have them.
  with ops.Graph().as_default(), session.Session() as sess:
    if input_saved_model_dir:
      stored = loader.load(sess, saved_model_tags or (), input_saved_model_dir, clear_devices=True)
    else:
      stored = input_meta_graph_def or meta_graph.MetaGraphDef(graph_def=input_graph_def)
      if not stored.graph_def.node:
        raise ValueError("There is no graph: give a GraphDef, a MetaGraphDef or a SavedModel.")
      importer.import_graph_def(_without_devices(stored.graph_def), name="")
      _restore(sess, input_saver_def or stored.saver_def, input_checkpoint)
    sess.run(split_names(initializer_nodes))
    frozen = graph_util.convert_variables_to_constants(
      sess,
      stored.graph_def,
      split_names(output_node_names),
      split_names(variable_names_whitelist) or None,
      split_names(variable_names_blacklist),
    )
  if clear_devices:
    frozen = _without_devices(frozen)
  if output_graph:
    graph_io.write_message(frozen, output_graph)
  return frozen


def _without_devices(graph_def: Any) -> Any:
  result = graph_pb2.GraphDef()
  result.CopyFrom(graph_def)
  for node in result.node:
    node.device = ""
  return result


def _restore(sess: Any, saver_def: Any, checkpoint: str) -> None:
  if saver_def.restore_op_name:
    saver_lib.Saver(saver_def=saver_def).restore(sess, checkpoint)
    return
  reader = checkpoint_utils.load_checkpoint(checkpoint)
  for op in sess.graph.get_operations():
    if op.type in ("Variable", "VariableV2", "VarHandleOp") and reader.has_tensor(op.name):
      value = reader.get_tensor(op.name)
      given = array_ops.placeholder(op.get_attr("dtype"))
      if op.type == "VarHandleOp":
        update = gen_resource_variable_ops.assign_variable_op(op.outputs[0], given)
      else:
        update = gen_state_ops.assign(op.outputs[0], given).op
      sess.run(update, {given: value})


def freeze_graph(
  input_graph: Any,
  input_saver: Any,
  input_binary: bool,
  input_checkpoint: Any,
  output_node_names: str,
  restore_op_name: str | None,
  filename_tensor_name: str | None,
  output_graph: Any,
  clear_devices: bool,
  initializer_nodes: str | None,
  variable_names_whitelist: str = "",
  variable_names_blacklist: str = "",
  input_meta_graph: Any = None,
  input_saved_model_dir: Any = None,
  saved_model_tags: str = tag_constants.SERVING,
  checkpoint_version: int = 2,
) -> Any:
  """Like `freeze_graph_with_def_protos`, given files. They tell whether they are binary."""

  def read(message_type: Any, path: Any) -> Any:
    return graph_io.read_message(message_type, path) if path else None

  return freeze_graph_with_def_protos(
    read(graph_pb2.GraphDef, input_graph),
    read(saver_pb2.SaverDef, input_saver),
    input_checkpoint,
    output_node_names,
    restore_op_name,
    filename_tensor_name,
    output_graph,
    clear_devices,
    initializer_nodes,
    variable_names_whitelist,
    variable_names_blacklist,
    read(meta_graph.MetaGraphDef, input_meta_graph),
    input_saved_model_dir,
    split_names(saved_model_tags),
    checkpoint_version,
  )


def run_main(argv: Sequence[str] | None = None) -> None:
  """The command `freeze_graph`."""
  parser = argparse.ArgumentParser("freeze_graph", description=__doc__)
  for flag, meaning in {
    "input_graph": "A GraphDef file",
    "input_meta_graph": "A MetaGraphDef file, instead",
    "input_saved_model_dir": "A SavedModel, instead of both a graph and a checkpoint",
    "input_saver": "A SaverDef file",
    "input_checkpoint": "The checkpoint's prefix",
    "output_node_names": "The nodes to keep, comma-separated",
    "initializer_nodes": "Nodes to run after the restore",
    "variable_names_whitelist": "The only variables to convert",
    "variable_names_blacklist": "Variables not to convert",
    "restore_op_name": "Unused",
    "filename_tensor_name": "Unused",
  }.items():
    parser.add_argument(f"--{flag}", default="", help=meaning)
  parser.add_argument("--output_graph", required=True, help="The file to write")
  parser.add_argument("--saved_model_tags", default=tag_constants.SERVING, help="Comma-separated")
  parser.add_argument("--checkpoint_version", type=int, default=2, help="Not needed")
  command_line.add_switch(parser, "--input_binary", False, "Not needed")
  command_line.add_switch(parser, "--clear_devices", True, "Forget where nodes are placed")
  flags = parser.parse_args(argv)
  with command_line.errors_as_messages(parser):
    freeze_graph(**vars(flags))


if __name__ == "__main__":
  run_main()
