"""Writes graphs to files, and reads them back."""

import contextlib
import os
from typing import Any

from google.protobuf import message as proto_message
from google.protobuf import text_format

from tensorflow.python.framework import ops
from tensorflow.python.lib.io import file_io
from tensorflow.python.util import compat
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.write_graph", "io.write_graph")
def write_graph(graph_or_graph_def: Any, logdir: Any, name: str, as_text: bool = True) -> str:
  """Writes a Graph or GraphDef to `logdir/name`, as text or as bytes, and returns that path."""
  is_graph = isinstance(graph_or_graph_def, ops.Graph)
  path = os.path.join(as_path(logdir), as_path(name))
  write_message(
    graph_or_graph_def.as_graph_def() if is_graph else graph_or_graph_def, path, as_text
  )
  return path


def as_path(path: Any) -> str:
  """Returns a str, bytes or path object as a str."""
  return compat.as_text(os.fspath(path))


def write_message(message: Any, path: Any, as_text: bool = False) -> None:
  """Writes a message, whole or not at all, making its folder if need be."""
  if as_text:
    content = text_format.MessageToString(message).encode()
  else:
    content = message.SerializeToString(deterministic=True)
  if folder := os.path.dirname(as_path(path)):
    file_io.recursive_create_dir(folder)
  file_io.atomic_write_string_to_file(as_path(path), content)


def read_message(message_type: Any, path: Any) -> Any:
  """Returns the message in a binary or text file. Raises OSError if there is none."""
  path = as_path(path)
  if not file_io.file_exists(path):
    raise OSError(f"File {path} does not exist.")
  content = file_io.read_file_to_string(path, binary_mode=True)
  # Text comes first: binary soon fails as text, but a short text can pass for unknown fields.
  why = "it is neither text nor a whole binary message"
  try:
    return text_format.Merge(content.decode("utf-8-sig"), message_type())
  except UnicodeDecodeError:
    pass
  except text_format.ParseError as error:
    why = f"it is not a whole binary message, and as text: {str(error)[:200]!r}"
  with contextlib.suppress(proto_message.DecodeError):
    return message_type.FromString(content)
  raise OSError(f"Cannot parse file {path} as a {message_type.DESCRIPTOR.name}: {why}.")
