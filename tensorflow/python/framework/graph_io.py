"""Writes graphs to files."""

import os
import uuid
from typing import Any

from google.protobuf import text_format

from tensorflow.python.framework import ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.write_graph", "io.write_graph")
def write_graph(graph_or_graph_def: Any, logdir: Any, name: str, as_text: bool = True) -> str:
  """Writes a Graph or GraphDef to `logdir/name`, as text or as bytes, and returns that path."""
  is_graph = isinstance(graph_or_graph_def, ops.Graph)
  graph_def = graph_or_graph_def.as_graph_def() if is_graph else graph_or_graph_def
  if as_text:
    content = text_format.MessageToString(graph_def).encode()
  else:
    content = graph_def.SerializeToString(deterministic=True)
  path = os.path.join(logdir, name)
  os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
  temporary = f"{path}.tmp{uuid.uuid4().hex}"
  try:
    with open(temporary, "wb") as file:
      file.write(content)
      file.flush()
      os.fsync(file.fileno())
    os.replace(temporary, path)
  finally:
    if os.path.exists(temporary):
      os.remove(temporary)
  return path
