"""Accuracies per sample, and the lookup of metrics by name."""

import importlib
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras import losses
from tensorflow.python.keras.backend import config as backend_config
from tensorflow.python.keras.utils import generic_utils, losses_utils
from tensorflow.python.ops import array_ops, math_ops, nn
from tensorflow.python.util.tf_export import tf_export


def accuracy(y_true: Any, y_pred: Any) -> Tensor:
  """Returns 1 where the two are equal, and 0 elsewhere."""
  return math_ops.cast(
    math_ops.equal(*losses_utils.as_pair(y_true, y_pred)), backend_config.floatx()
  )


@tf_export("keras.metrics.binary_accuracy")
def binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Tensor:
  """Returns the share along the last axis where `y_pred > threshold` equals `y_true`."""
  y_pred = ops.convert_to_tensor(y_pred)
  return math_ops.reduce_mean(accuracy(y_true, math_ops.cast(y_pred > threshold, y_pred.dtype)), -1)


@tf_export("keras.metrics.categorical_accuracy")
def categorical_accuracy(y_true: Any, y_pred: Any) -> Tensor:
  """Returns 1 where the highest score is that of the one-hot label."""
  return accuracy(math_ops.argmax(y_true, -1), math_ops.argmax(y_pred, -1))


@tf_export("keras.metrics.sparse_categorical_accuracy")
def sparse_categorical_accuracy(y_true: Any, y_pred: Any) -> Tensor:
  """Returns 1 where the highest score is that of the class with the number `y_true`."""
  best = math_ops.argmax(y_pred, -1)
  return accuracy(array_ops.reshape(y_true, array_ops.shape(best)), best)


@tf_export("keras.metrics.top_k_categorical_accuracy")
def top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Tensor:
  """Returns 1 where the one-hot label's score is among the `k` highest."""
  return sparse_top_k_categorical_accuracy(math_ops.argmax(y_true, -1), y_pred, k)


@tf_export("keras.metrics.sparse_top_k_categorical_accuracy")
def sparse_top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Tensor:
  """Returns 1 where the score of the class with the number `y_true` is among the `k` highest."""
  shape = array_ops.shape(y_pred)
  rows = array_ops.reshape(math_ops.cast(y_pred, dtypes.float32), [-1, shape[-1]])
  hits = nn.in_top_k(rows, array_ops.reshape(math_ops.cast(y_true, dtypes.int32), [-1]), k)
  return array_ops.reshape(math_ops.cast(hits, backend_config.floatx()), shape[:-1])


class _BuiltIn:
  def get(self, name: str) -> Any:
    public = importlib.import_module("tensorflow.keras.metrics")
    return getattr(public, name, None) or getattr(losses, name, None) or globals().get(name)


@tf_export("keras.metrics.serialize")
def serialize(metric: Any) -> Any:
  """Returns a function's name, or an object's class name and config."""
  return generic_utils.serialize_keras_object(metric)


@tf_export("keras.metrics.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
  """Undoes `serialize`."""
  kind = "metric function"
  return generic_utils.deserialize_keras_object(config, _BuiltIn(), custom_objects, kind)


@tf_export("keras.metrics.get")
def get(identifier: Any) -> Any:
  """Returns the metric that a name or a config stands for."""
  return generic_utils.get_object(identifier, deserialize, "metric function")
