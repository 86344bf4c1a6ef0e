"""A model's weights as an object-based checkpoint."""

import os
from typing import Any

from tensorflow.python.keras.backend import state
from tensorflow.python.ops import variables
from tensorflow.python.training import checkpoint_management, py_checkpoint_reader
from tensorflow.python.training.tracking import base, util


def _saver(model: Any) -> util.TrackableSaver:
  return vars(model).setdefault("_trackable_saver", util.TrackableSaver(model))


def save_weights(model: Any, prefix: Any) -> None:
  """Writes the model and its optimizer, and makes that the folder's latest checkpoint."""
  prefix = os.fsdecode(prefix)
  os.makedirs(os.path.dirname(prefix) or ".", exist_ok=True)
  _saver(model).save(prefix, state.get_session(model.weights))
  checkpoint_management.update_checkpoint_state_internal(
    os.path.dirname(prefix), prefix, save_relative_paths=True
  )


class Restoration:
  """A restore that goes on as a model and its optimizer make their variables."""

  def __init__(self, model: Any, prefix: Any) -> None:
    self._model = model
    self.status = _saver(model).restore(prefix)
    if model.weights:
      self.status.assert_nontrivial_match()
    # They are read now, since the files may be gone by the time that they are needed.
    reader = py_checkpoint_reader.CheckpointReader(os.fsdecode(prefix))
    keys = reader.get_variable_to_shape_map().keys() - {base.OBJECT_GRAPH_PROTO_KEY}
    self._values = {key: reader.get_tensor(key) for key in keys}

  def resume(self) -> bool:
    """Sets the variables that have appeared since the last call. Returns whether all is done."""
    if hasattr(self._model.optimizer, "_create_hypers"):
      self._model.optimizer._create_hypers()
    pairs = []
    for key, value in self.status._matched().items():
      if key in self._values and isinstance(variable := value.owner, variables.Variable):
        if not variable.shape.is_compatible_with(shape := self._values[key].shape):
          raise ValueError(f"Shapes {variable.shape} and {shape} are incompatible, for {key}")
        pairs.append((variable, self._values.pop(key)))
    state.batch_set_value(pairs)
    return not self._values or self.status._stored is None
