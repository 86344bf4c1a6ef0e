"""Saving and loading whole models, and the choice of format."""

import os
from typing import Any

from tensorflow.python.keras.saving import hdf5_format
from tensorflow.python.util.tf_export import tf_export

_HDF5_SUFFIXES = ".h5", ".hdf5", ".keras"


def _is_path(target: Any) -> bool:
  return isinstance(target, str | bytes | os.PathLike)


def choose_format(filepath: Any, save_format: str | None) -> str:
  """Returns "h5" or "tf", for weights."""
  suggests_hdf5 = not _is_path(filepath) or os.fsdecode(filepath).endswith(_HDF5_SUFFIXES)
  if save_format is None:
    return "h5" if suggests_hdf5 else "tf"
  if save_format.lower() in ("h5", "hdf5", "keras"):
    return "h5"
  if save_format.lower() not in ("tf", "tensorflow"):
    raise ValueError(f'Unknown format "{save_format}". Was expecting one of "tf" and "h5".')
  if suggests_hdf5:
    raise ValueError(f'save_format="tf" was given, but "{filepath}" looks like an HDF5 file.')
  return "tf"


def is_checkpoint(filepath: Any) -> bool:
  """Returns whether weights are to be read from a checkpoint, rather than from HDF5."""
  if filepath is None:
    raise ValueError("The path of the weights is None. Is there no checkpoint yet?")
  return choose_format(filepath, None) == "tf" and not os.path.isfile(filepath)


def may_write(filepath: Any) -> bool:
  """Asks on the terminal, if there is such a file."""
  if not (_is_path(filepath) and os.path.isfile(filepath)):
    return True
  return input(f"[WARNING] {filepath} already exists - overwrite? [y/n]").strip().lower() == "y"


@tf_export("keras.models.save_model")
def save_model(
  model: Any,
  filepath: Any,
  overwrite: bool = True,
  include_optimizer: bool = True,
  save_format: str | None = None,
) -> None:
  """Writes the architecture, the weights, the arguments of `compile` and the optimizer's state.

  The format is HDF5, whatever the suffix. Unless `overwrite`, it asks before replacing a file.
  """
  if save_format is not None and choose_format(filepath, save_format) == "tf":
    raise NotImplementedError(
      'save_format="tf" is not supported for whole models. Use "h5", `save_weights`, or '
      "`tf.saved_model.simple_save` with Keras's session."
    )
  if overwrite or may_write(filepath):
    hdf5_format.save_model(model, filepath, include_optimizer)


@tf_export("keras.models.load_model")
def load_model(filepath: Any, custom_objects: Any = None, compile: bool = True) -> Any:
  """Undoes `save_model`. `custom_objects` maps names to the user's classes and functions."""
  return hdf5_format.load_model(filepath, custom_objects, compile)
