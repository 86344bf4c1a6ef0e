"""Tells TensorBoard's projector which variables are embeddings, and where their labels are."""

import os
from typing import Any

from google.protobuf import text_format

from tensorflow.contrib.tensorboard.plugins.projector import projector_config_pb2
from tensorflow.python.lib.io import file_io

EmbeddingInfo = projector_config_pb2.EmbeddingInfo
ProjectorConfig = projector_config_pb2.ProjectorConfig
SpriteMetadata = projector_config_pb2.SpriteMetadata


def visualize_embeddings(summary_writer: Any, config: Any) -> None:
  """Stores a `ProjectorConfig` in a `FileWriter`'s folder, from which its relative paths start."""
  path = os.path.join(summary_writer.get_logdir(), "projector_config.pbtxt")
  file_io.atomic_write_string_to_file(path, text_format.MessageToString(config))
