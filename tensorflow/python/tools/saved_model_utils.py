"""Looks into a SavedModel without loading it."""

from typing import Any

from tensorflow.python.saved_model import loader
from tensorflow.python.tools.command_line import split_names

read_saved_model = loader.parse_saved_model


def get_saved_model_tag_sets(saved_model_dir: Any) -> list[list[str]]:
  """Returns the tags of each graph."""
  return [list(graph.meta_info_def.tags) for graph in read_saved_model(saved_model_dir).meta_graphs]


def get_meta_graph_def(saved_model_dir: Any, tag_set: str) -> Any:
  """Returns the MetaGraphDef that has these comma-separated tags, or raises RuntimeError."""
  return loader.SavedModelLoader(saved_model_dir).get_meta_graph_def_from_tags(split_names(tag_set))
