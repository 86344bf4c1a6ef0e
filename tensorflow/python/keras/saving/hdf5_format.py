"""Models and their weights in Keras's HDF5 files. See docs/internals/formats.md."""

import contextlib
import dataclasses
import itertools
import json
import logging
import os
import uuid
from collections.abc import Iterator
from typing import Any

import numpy as np

from tensorflow.python.keras import losses, optimizers
from tensorflow.python.keras.backend import state
from tensorflow.python.keras.layers import serialization
from tensorflow.python.keras.metrics import functions as metric_functions
from tensorflow.python.keras.saving import conversions, model_config
from tensorflow.python.keras.utils import generic_utils

_ATTRIBUTE_BYTES = 64512  # HDF5's limit, less a header.


def _h5py() -> Any:
  try:
    import h5py  # type: ignore[import-untyped]
  except ImportError as error:
    raise ImportError("HDF5 files need h5py: `pip install h5py`.") from error
  return h5py


@contextlib.contextmanager
def _opened(target: Any, mode: str) -> Iterator[Any]:
  """Opens a path or a file object. A path is replaced only once the new file is whole."""
  h5py = _h5py()
  if isinstance(target, h5py.Group):
    yield target
  elif mode == "r" or not isinstance(target, str | bytes | os.PathLike):
    with h5py.File(target, mode) as file:
      yield file
  else:
    path = os.path.realpath(os.fsdecode(target))
    draft = f"{path}.{uuid.uuid4().hex[:8]}.tmp"
    try:
      with open(draft, "xb+") as raw:
        with h5py.File(raw, "w") as file:
          yield file
        raw.flush()
        os.fsync(raw.fileno())
      os.replace(draft, path)
    finally:
      with contextlib.suppress(FileNotFoundError):
        os.remove(draft)


def _write_names(group: Any, key: str, names: list[str]) -> None:
  array = np.array([name.encode() for name in names], "S")
  if array.nbytes <= _ATTRIBUTE_BYTES:
    group.attrs[key] = array
    return
  count = _ATTRIBUTE_BYTES // array.itemsize
  for index, start in enumerate(range(0, len(array), count)):
    group.attrs[f"{key}{index}"] = array[start : start + count]


def _read_names(group: Any, key: str) -> list[str]:
  numbered = (f"{key}{index}" for index in itertools.count())
  keys = [key] if key in group.attrs else itertools.takewhile(group.attrs.__contains__, numbered)
  names = [name for part in keys for name in group.attrs[part]]
  return [name.decode() if isinstance(name, bytes) else name for name in names]


def _write_text(group: Any, attributes: dict[str, str]) -> None:
  for key, text in attributes.items():  # As bytes, which is what TensorFlow expects to read.
    group.attrs[key] = text.encode()


def _write_variables(group: Any, weights: list[Any]) -> None:
  _write_names(group, "weight_names", [weight.name for weight in weights])
  for weight, value in zip(weights, state.batch_get_value(weights)):
    group.create_dataset(weight.name, data=value)


def _read_values(group: Any) -> list[Any]:
  return [np.asarray(group[name]) for name in _read_names(group, "weight_names")]


def _stored_weights(layer: Any) -> list[Any]:
  return generic_utils.unique(layer.trainable_weights + layer.non_trainable_weights)


def _write_layers(group: Any, model: Any) -> None:
  _write_names(group, "layer_names", [layer.name for layer in model.layers])
  _write_text(group, model_config.WRITER)
  for layer in model.layers:
    _write_variables(group.require_group(layer.name), _stored_weights(layer))
  nested = {id(weight) for layer in model.layers for weight in layer.weights}
  if own := [weight for weight in model.weights if id(weight) not in nested]:
    _write_variables(group.create_group("top_level_model_weights"), own)


def _pair(layer: Any, weights: list[Any], group: Any) -> list[tuple[Any, Any]]:
  values = _read_values(group)
  if len(values) != len(weights):
    raise ValueError(
      f'Layer "{layer.name}" expects {len(weights)} weight(s), but the saved weights have '
      f"{len(values)} element(s)."
    )
  stored = dict(zip(weights, values))
  conversions.convert_recurrent(layer, stored)
  for weight, value in stored.items():
    if not weight.shape.is_compatible_with(value.shape):
      raise ValueError(
        f"Shapes {weight.shape} and {value.shape} are incompatible, for {weight.name}"
      )
  return list(stored.items())


def _read_layers(file: Any, model: Any, by_name: bool) -> None:
  group = file.get("model_weights", file)
  names = [n for n in _read_names(group, "layer_names") if _read_names(group[n], "weight_names")]
  layers = [layer for layer in model.layers if layer.weights]
  if by_name:
    layers = [layer for layer in layers if layer.name in names]
    names = [layer.name for layer in layers]
  elif len(names) != len(layers):
    raise ValueError(
      f"You are trying to load a weight file containing {len(names)} layers into a model with "
      f"{len(layers)} layers."
    )
  pairs = []
  for layer, name in zip(layers, names):
    pairs += _pair(layer, _stored_weights(layer), group[name])
  if "top_level_model_weights" in group and not by_name:
    nested = {id(weight) for weight, _ in pairs}
    own = [weight for weight in model.weights if id(weight) not in nested]
    pairs += _pair(model, own, group["top_level_model_weights"])
  state.batch_set_value(pairs)


def save_weights(model: Any, target: Any) -> None:
  """See `Model.save_weights`."""
  with _opened(target, "w") as file:
    _write_layers(file, model)


def load_weights(model: Any, source: Any, by_name: bool) -> None:
  """See `Model.load_weights`. Nothing is set unless everything fits."""
  with _opened(source, "r") as file:
    _read_layers(file, model, by_name)


def _has_state(optimizer: Any) -> bool:
  """Before its first step an optimizer may lack its slots, and then has nothing to remember."""
  return bool(optimizer.weights and (optimizer._slots or state.get_value(optimizer.iterations)))


def save_model(model: Any, target: Any, include_optimizer: bool) -> None:
  """See `keras.models.save_model`."""
  texts = model_config.WRITER | {
    "model_config": model_config.to_json(serialization.serialize(model))
  }
  optimizer = model.optimizer if include_optimizer else None
  if isinstance(optimizer, optimizers.TFOptimizer):
    logging.getLogger("tensorflow").warning(
      "An optimizer of tf.train cannot be saved in HDF5, so compile the model after loading it."
    )
    optimizer = None
  if optimizer is not None:
    names = [field.name for field in dataclasses.fields(model._settings)]
    settings = {key: getattr(model._settings, key) for key in names if key != "target_tensors"}
    texts["training_config"] = model_config.to_json({"optimizer_config": optimizer} | settings)
  with _opened(target, "w") as file:
    _write_text(file, texts)
    _write_layers(file.create_group("model_weights"), model)
    if optimizer is not None and _has_state(optimizer):
      _write_variables(file.create_group("optimizer_weights"), optimizer.weights)


def _revive(config: Any, get: Any) -> Any:
  """Undoes the serialization of a loss or metric, or of lists and dictionaries of them."""
  if isinstance(config, list):
    return [_revive(item, get) for item in config]
  if isinstance(config, dict) and "class_name" not in config:
    return {key: _revive(item, get) for key, item in config.items()}
  is_custom = isinstance(config, str) and config in generic_utils.get_custom_objects()
  return get(config) if is_custom or isinstance(config, dict) else config


def load_model(source: Any, custom_objects: Any, compile: bool) -> Any:
  """See `keras.models.load_model`."""
  with _opened(source, "r") as file, generic_utils.custom_object_scope(custom_objects or {}):
    if "model_config" not in file.attrs:
      raise ValueError(f"No model found in config file {source}. For weights, use `load_weights`.")
    model = model_config.model_from_config(json.loads(file.attrs["model_config"]))
    _read_layers(file, model, by_name=False)
    if not compile or "training_config" not in file.attrs:
      return model
    settings = json.loads(file.attrs["training_config"])
    settings["loss"] = _revive(settings["loss"], losses.get)
    for key in "metrics", "weighted_metrics":
      settings[key] = _revive(settings.get(key), metric_functions.get)
    described = settings.pop("optimizer_config")
    model.compile(optimizers.deserialize(described), **settings)
    if "optimizer_weights" in file:
      model.optimizer._create_hypers()
      model.optimizer._create_slots(model.trainable_weights)
      values = _read_values(file["optimizer_weights"])
      if "lr" in described["config"]:
        values = conversions.from_first_optimizer(values, len(model.optimizer.weights))
      try:
        model.optimizer.set_weights(values)
      except ValueError as error:
        logging.getLogger("tensorflow").warning("The optimizer starts afresh: %s", error)
  return model
