"""A Keras model as an Estimator."""

import os
import re
import tempfile
from collections.abc import Mapping
from typing import Any

from tensorflow.python.client import session as session_lib
from tensorflow.python.estimator import estimator, model_fn
from tensorflow.python.estimator.export import export_output
from tensorflow.python.framework import ops
from tensorflow.python.keras import models, optimizers
from tensorflow.python.keras.backend import state
from tensorflow.python.keras.metrics import base as metrics_base
from tensorflow.python.keras.saving import save
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import array_ops, control_flow_ops, math_ops
from tensorflow.python.training import saver, training_util
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


def _fitted(data: Any, names: list[str], likes: list[Any], what: str) -> list[Any]:
  """Returns a tensor for each name, typed as in `likes`. A vector becomes a column."""
  if isinstance(data, Mapping):
    if missing := [name for name in names if name not in data]:
      raise KeyError(f"The {what} lack the keys {missing}: they have {list(data)}")
    data = [data[name] for name in names]
  if len(data := nest.flatten(data)) != len(names):
    raise ValueError(f"The {what} must have a tensor for each of {names}, but have {len(data)}")
  tensors = [math_ops.cast(x, like.dtype) for x, like in zip(data, likes)]
  return [
    array_ops.expand_dims(x, 1) if (x.shape.rank, like.shape.rank) == (1, 2) else x
    for x, like in zip(tensors, likes)
  ]


class _Converter:
  """Copies a model into each graph that an Estimator makes."""

  def __init__(self, model: Any, custom_objects: Any) -> None:
    self._model, self._custom_objects = model, custom_objects or {}
    is_native = not isinstance(model.optimizer, optimizers.TFOptimizer)
    self._optimizer_config = model.optimizer.get_config() if is_native else None

  def _clone(self, inputs: Any = None) -> Any:
    with generic_utils.custom_object_scope(self._custom_objects):
      return models.clone_model(self._model, inputs)

  def _optimizer(self) -> Any:
    original, step = self._model.optimizer, training_util.get_or_create_global_step()
    if self._optimizer_config is None:
      return optimizers.TFOptimizer(original.optimizer, step)
    with generic_utils.custom_object_scope(self._custom_objects):
      optimizer = type(original).from_config(self._optimizer_config)
    optimizer.iterations = step
    return optimizer

  def first_checkpoint(self, folder: str) -> estimator.WarmStartSettings:
    """Saves the model's weights under the names that they have in the Estimator's graphs."""
    values = self._model.get_weights()
    os.makedirs(folder, exist_ok=True)
    with ops.Graph().as_default(), session_lib.Session() as session:
      clone = self._clone()
      clone.set_weights(values)
      path = saver.Saver(clone.weights).save(session, os.path.join(folder, "keras_model.ckpt"))
    names = [re.escape(weight.name) for weight in clone.weights]
    return estimator.WarmStartSettings(path, names)

  def model_fn(self, features: Any, labels: Any, mode: str) -> model_fn.EstimatorSpec:
    original, modes = self._model, model_fn.ModeKeys
    state.set_learning_phase(int(mode == modes.TRAIN))
    model = self._clone(_fitted(features, original.input_names, original.inputs, "features"))
    predictions = dict(zip(model.output_names, model.outputs))
    if mode == modes.PREDICT:
      outputs = {"serving_default": export_output.PredictOutput(predictions)}
      return model_fn.EstimatorSpec(mode, predictions, export_outputs=outputs)
    heads = original._objectives.heads
    names = [head.name for head in heads]
    targets = _fitted(labels, names, [head.output for head in heads], "labels") if heads else []
    settings = vars(original._settings) | {"target_tensors": dict(zip(names, targets))}
    for key in "metrics", "weighted_metrics":
      settings[key] = nest.map_structure(metrics_base.clone_metric, settings[key])
    model.compile(self._optimizer(), **settings)
    for metric in model.metrics:
      for weight in metric.weights:
        ops.add_to_collection(ops.GraphKeys.LOCAL_VARIABLES, weight)
    if mode == modes.TRAIN:
      steps = model.optimizer.get_updates(model.total_loss, model.trainable_weights)
      train_op = control_flow_ops.group(*steps, *model._training.updates)
      return model_fn.EstimatorSpec(mode, predictions, model.total_loss, train_op)
    results = list(model._objectives.results.items())[model._objectives.loss_count :]
    measures = {name: (update._metric_obj.result(), update) for name, update in results}
    return model_fn.EstimatorSpec(mode, predictions, model.total_loss, eval_metric_ops=measures)


@tf_export("keras.estimator.model_to_estimator")
def model_to_estimator(
  keras_model: Any = None,
  keras_model_path: Any = None,
  custom_objects: Any = None,
  model_dir: Any = None,
  config: Any = None,
) -> estimator.Estimator:
  """Returns an Estimator that starts from the weights of a compiled model, or of its HDF5 file.

  Features and labels are tensors, or dictionaries by the model's `input_names` and `output_names`.
  The model must be functional, or sequential with an `input_shape`.
  """
  if (keras_model is None) == (keras_model_path is None):
    raise ValueError("Please specify either `keras_model` or `keras_model_path`, but not both.")
  model = keras_model or save.load_model(keras_model_path, custom_objects)
  if model.optimizer is None:
    raise ValueError("The given keras model has not been compiled yet.")
  if not model._is_graph_network:
    raise ValueError("The model must be functional, or sequential with an `input_shape`.")
  converter = _Converter(model, custom_objects)
  folder = model_dir or getattr(config, "model_dir", None) or tempfile.mkdtemp()
  start = converter.first_checkpoint(os.path.join(folder, "keras")) if model.weights else None
  return estimator.Estimator(converter.model_fn, folder, config, warm_start_from=start)
