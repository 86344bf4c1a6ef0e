"""The checkpoint readers of `tf.train`, under their older argument names."""

from collections.abc import Mapping
from typing import Any

import tensorflow as tf

__all__ = ["init_from_checkpoint", "list_variables", "load_checkpoint", "load_variable"]


def load_checkpoint(filepattern: str) -> Any:
  """Returns a reader of a checkpoint, or of a folder's latest."""
  return tf.train.load_checkpoint(filepattern)


def load_variable(checkpoint_dir: str, name: str) -> Any:
  """Returns one stored value."""
  return tf.train.load_variable(checkpoint_dir, name)


def list_variables(checkpoint_dir: str) -> list[tuple[str, list[int]]]:
  """Returns the stored names and shapes."""
  return tf.train.list_variables(checkpoint_dir)


def init_from_checkpoint(checkpoint_dir: str, assignment_map: Mapping[str, Any]) -> None:
  """Makes the initializers of some variables read a checkpoint."""
  tf.train.init_from_checkpoint(checkpoint_dir, assignment_map)
