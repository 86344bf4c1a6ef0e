"""State that lives in Python, in an object-based checkpoint."""

import abc
from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.ops import script_ops
from tensorflow.python.training.saving import saveable_object
from tensorflow.python.training.tracking import base
from tensorflow.python.util.tf_export import tf_export


class _PythonSaveable(saveable_object.SaveableObject):
  def __init__(self, state: "PythonState", name: str) -> None:
    value = script_ops.py_func(state.serialize, [], dtypes.string)
    super().__init__(state, [saveable_object.SaveSpec(value, "", name)], name)

  def restore(self, restored_tensors: Any, restored_shapes: Any) -> Any:
    return script_ops.py_func(self.op.deserialize, restored_tensors, [])


@tf_export("train.experimental.PythonState")
class PythonState(base.Trackable, abc.ABC):
  """An object that a `tf.train.Checkpoint` saves as a string."""

  @abc.abstractmethod
  def serialize(self) -> str | bytes:
    """Returns the state."""

  @abc.abstractmethod
  def deserialize(self, string_value: bytes) -> None:
    """Takes back what `serialize` returned."""

  def _gather_saveables_for_checkpoint(self) -> dict[str, Any]:
    return {"py_state": lambda name="py_state": _PythonSaveable(self, name)}
