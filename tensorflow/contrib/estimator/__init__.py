"""Heads, and wrappers for Estimators and their optimizers."""

from collections.abc import Mapping, Sequence
from typing import Any

import tensorflow as tf
from tensorflow.python.estimator.canned.head import SUM_OVER_BATCH_SIZE
from tensorflow.python.training.wrapping_optimizer import WrappingOptimizer
from tensorflow.python.util import lazy_loader

__all__ = [
  "add_metrics",
  "binary_classification_head",
  "clip_gradients_by_norm",
  "forward_features",
  "multi_class_head",
  "regression_head",
]

__getattr__ = lazy_loader.submodule_getter(__name__)

add_metrics = tf.estimator.add_metrics
binary_classification_head = tf.estimator.BinaryClassHead
multi_class_head = tf.estimator.MultiClassHead


def regression_head(
  weight_column: Any = None,
  label_dimension: int = 1,
  loss_reduction: str = SUM_OVER_BATCH_SIZE,
  loss_fn: Any = None,
  inverse_link_fn: Any = None,
  name: str | None = None,
) -> Any:
  """Returns a `tf.estimator.RegressionHead`."""
  return tf.estimator.RegressionHead(
    label_dimension, weight_column, loss_reduction, loss_fn, inverse_link_fn, name
  )


class _Clipping(WrappingOptimizer):
  def __init__(self, optimizer: Any, clip_norm: Any) -> None:
    super().__init__(optimizer, False, f"ClipByNorm{optimizer.get_name()}")
    self._clip_norm = clip_norm

  def apply_gradients(self, grads_and_vars: Any, *args: Any, **kwargs: Any) -> Any:
    grads, variables = zip(*grads_and_vars)
    clipped, _ = tf.clip_by_global_norm(grads, self._clip_norm)
    return super().apply_gradients(list(zip(clipped, variables)), *args, **kwargs)


def clip_gradients_by_norm(optimizer: Any, clip_norm: Any) -> Any:
  """Returns an optimizer that first scales its gradients to a joint norm of at most `clip_norm`."""
  return _Clipping(optimizer, clip_norm)


def forward_features(
  estimator: Any,
  keys: str | Sequence[str] | None = None,
  sparse_default_values: Mapping[str, Any] | None = None,
) -> Any:
  """Returns an Estimator whose predictions include the features `keys`; by default, all.

  A sparse feature is made dense, with its entry in `sparse_default_values`.
  """

  def model_fn(features: Any, labels: Any, mode: str, config: Any) -> Any:
    spec = estimator.model_fn(features, labels, mode, config)
    if mode != tf.estimator.ModeKeys.PREDICT:
      return spec
    if not isinstance(spec.predictions, dict):
      raise ValueError(f"Predictions should be a dict to forward features to: {spec.predictions}")
    predictions = dict(spec.predictions)
    for key in [keys] if isinstance(keys, str) else keys or features:
      if key in predictions or key not in features:
        raise ValueError(f"Cannot forward {key!r}: it must be a feature, and not a prediction.")
      predictions[key] = features[key]
      if isinstance(features[key], tf.SparseTensor):
        if key not in (sparse_default_values or {}):
          raise ValueError(f"The sparse feature {key!r} needs an entry in sparse_default_values.")
        predictions[key] = tf.sparse.to_dense(features[key], (sparse_default_values or {})[key])
    outputs, kind = dict(spec.export_outputs), tf.estimator.export.PredictOutput
    for name in "predict", tf.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY:
      if isinstance(outputs.get(name), kind):
        outputs[name] = kind(predictions)
    return spec._replace(predictions=predictions, export_outputs=outputs)

  warm_start = estimator._warm_start_settings
  return tf.estimator.Estimator(model_fn, config=estimator.config, warm_start_from=warm_start)
