"""Turning layers into plain data and back."""

import importlib
from typing import Any

from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.util import api_index
from tensorflow.python.util.tf_export import tf_export


class _Classes:
  """Finds a built-in class by name, and imports only its module."""

  _NAMESPACES = "keras.layers", "keras", "keras.experimental"

  def get(self, name: str) -> type | None:
    if name == "TensorFlowOpLayer":
      return importlib.import_module("tensorflow.python.keras.engine.op_layer").TensorFlowOpLayer
    if name in ("AddLoss", "AddMetric"):
      return getattr(importlib.import_module("tensorflow.python.keras.engine.side_outputs"), name)
    name = {"BatchNormalizationV1": "BatchNormalization", "Network": "Model"}.get(name, name)
    for namespace in self._NAMESPACES:
      if name in api_index.NAMESPACES.get(f"tensorflow.{namespace}", ()):
        found = getattr(importlib.import_module(f"tensorflow.{namespace}"), name)
        return found if isinstance(found, type) else None
    return None


@tf_export("keras.layers.serialize")
def serialize(layer: Any) -> dict[str, Any]:
  """Returns the class name and the config."""
  return generic_utils.serialize_keras_class_and_config(type(layer).__name__, layer.get_config())


@tf_export("keras.layers.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
  """Makes a new layer or model from the result of `serialize`."""
  return generic_utils.deserialize_keras_object(config, _Classes(), custom_objects, "layer")
