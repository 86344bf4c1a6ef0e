"""A model's architecture as JSON or YAML."""

import json
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, tensor_shape
from tensorflow.python.keras.layers import serialization
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.util.tf_export import tf_export

tf_export("keras.__version__").export_constant(__name__, "KERAS_VERSION")
KERAS_VERSION = "2.2.4-tf"
WRITER = {"keras_version": KERAS_VERSION, "backend": "tensorflow"}


def _plain(value: Any) -> Any:
  if isinstance(value, np.ndarray | np.generic):
    return value.tolist()
  if isinstance(value, tensor_shape.Dimension):
    return value.value
  if isinstance(value, tensor_shape.TensorShape):
    return value.as_list()
  if isinstance(value, dtypes.DType):
    return value.name
  if callable(value) or hasattr(value, "get_config"):
    return generic_utils.serialize_keras_object(value)
  raise TypeError(f"Not JSON Serializable: {value!r}")


def to_json(config: Any, **kwargs: Any) -> str:
  """Like `json.dumps`, for configs, which may hold arrays, shapes and Keras's objects."""
  return json.dumps(config, default=_plain, **kwargs)


def describe(model: Any) -> dict[str, Any]:
  """Returns what `model_from_config` takes."""
  return serialization.serialize(model) | WRITER


def to_yaml(model: Any, **kwargs: Any) -> str:
  """See `Model.to_yaml`."""
  import yaml  # type: ignore[import-untyped]

  return yaml.safe_dump(json.loads(to_json(describe(model))), **kwargs)


@tf_export("keras.models.model_from_config")
def model_from_config(config: Any, custom_objects: Any = None) -> Any:
  """Makes a model with new weights from its class name and config."""
  if isinstance(config, list):
    raise TypeError("`model_from_config` expects a dictionary. Try `Sequential.from_config`.")
  return serialization.deserialize(config, custom_objects)


@tf_export("keras.models.model_from_json")
def model_from_json(json_string: str | bytes, custom_objects: Any = None) -> Any:
  """Makes a model with new weights from the result of `Model.to_json`."""
  return model_from_config(json.loads(json_string), custom_objects)


@tf_export("keras.models.model_from_yaml")
def model_from_yaml(yaml_string: str, custom_objects: Any = None) -> Any:
  """Makes a model with new weights from the result of `Model.to_yaml`. It needs PyYAML."""
  import yaml

  class Loader(yaml.SafeLoader):
    """Also reads the tuples that TensorFlow writes, but builds no other object."""

  Loader.add_constructor("tag:yaml.org,2002:python/tuple", Loader.construct_sequence)
  return model_from_config(yaml.load(yaml_string, Loader), custom_objects)
