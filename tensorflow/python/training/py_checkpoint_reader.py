"""Reading a checkpoint without a graph."""

import os
from typing import Any

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import dtypes
from tensorflow.python.lib.io.handles import Owned, Path, split_fields
from tensorflow.python.util.tf_export import tf_export


class CheckpointReader:
  """The tensors of a checkpoint of either version. A partitioned one appears whole."""

  def __init__(self, filename: Path) -> None:
    handle = c_api.TF_NewCheckpointReader(os.fsencode(filename))
    self._reader = Owned(handle, c_api.TF_DeleteCheckpointReader)
    fields = split_fields(c_api.TF_CheckpointReaderList(handle))
    self._types = dict(zip(fields[::3], fields[1::3]))
    self._shapes = dict(zip(fields[::3], fields[2::3]))

  def get_variable_to_shape_map(self) -> dict[str, list[int]]:
    """Returns the shape of each tensor, by name."""
    return {name: [*map(int, sizes.split())] for name, sizes in self._shapes.items()}

  def get_variable_to_dtype_map(self) -> dict[str, dtypes.DType]:
    """Returns the type of each tensor, by name."""
    return {name: dtypes.as_dtype(int(number)) for name, number in self._types.items()}

  def has_tensor(self, tensor_str: str | bytes) -> bool:
    """Returns whether there is a tensor of that name."""
    return os.fsdecode(tensor_str) in self._shapes

  def get_tensor(self, tensor_str: str | bytes) -> Any:
    """Returns a tensor's value, as a session would."""
    return c_api.TF_CheckpointReaderGetTensor(self._reader.handle, os.fsencode(tensor_str))

  def debug_string(self) -> bytes:
    """Returns a line for each tensor, such as "w (DT_FLOAT) [2,3]"."""
    from tensorflow.core.framework import types_pb2

    lines = (
      f"{name} ({types_pb2.DataType.Name(int(self._types[name]))}) [{sizes.replace(' ', ',')}]\n"
      for name, sizes in self._shapes.items()
    )
    return os.fsencode("".join(lines))


@tf_export("train.NewCheckpointReader")
def NewCheckpointReader(filepattern: Path) -> CheckpointReader:
  """Opens a checkpoint by the path that `Saver.save` returned."""
  return CheckpointReader(filepattern)
