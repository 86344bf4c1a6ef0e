"""Preparing NumPy arrays for training."""

from typing import Any

import numpy as np

from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.utils.to_categorical")
def to_categorical(y: Any, num_classes: int | None = None, dtype: Any = "float32") -> np.ndarray:
  """Returns class numbers as one-hot vectors along a last axis, which replaces one of size 1."""
  labels = np.asarray(y, dtype=int)
  if labels.ndim > 1 and labels.shape[-1] == 1:
    labels = labels[..., 0]
  result = np.zeros((*labels.shape, num_classes or labels.max() + 1), dtype)
  np.put_along_axis(result, labels[..., None], 1, axis=-1)
  return result


@tf_export("keras.utils.normalize")
def normalize(x: Any, axis: int = -1, order: Any = 2) -> np.ndarray:
  """Scales the nonzero vectors along `axis` to have a norm of one."""
  norms = np.linalg.norm(x, order, axis, keepdims=True)
  return x / np.where(norms == 0, 1, norms)
