"""Keras's process-wide defaults."""

from typing import Any

import numpy as np

from tensorflow.python.util.tf_export import tf_export


class _Settings:
  epsilon = 1e-7
  floatx = "float32"
  image_data_format = "channels_last"


@tf_export("keras.backend.backend")
def backend() -> str:
  """Returns "tensorflow", for code that supports several of Keras's back ends."""
  return "tensorflow"


@tf_export("keras.backend.epsilon")
def epsilon() -> float:
  """Returns the small number that keeps divisions and logarithms finite."""
  return _Settings.epsilon


@tf_export("keras.backend.set_epsilon")
def set_epsilon(value: float) -> None:
  """Sets what `epsilon` returns."""
  _Settings.epsilon = value


@tf_export("keras.backend.floatx")
def floatx() -> str:
  """Returns the name of the default floating-point type."""
  return _Settings.floatx


@tf_export("keras.backend.set_floatx")
def set_floatx(value: str) -> None:
  """Sets the default type to "float16", "float32" or "float64"."""
  if value not in ("float16", "float32", "float64"):
    raise ValueError(f"Unknown floatx type: {value}")
  _Settings.floatx = str(value)


@tf_export("keras.backend.cast_to_floatx")
def cast_to_floatx(x: Any) -> np.ndarray:
  """Returns `x` as a NumPy array of the default type."""
  return np.asarray(x, floatx())


@tf_export("keras.backend.image_data_format")
def image_data_format() -> str:
  """Returns the default order of an image's axes: "channels_last" or "channels_first"."""
  return _Settings.image_data_format


@tf_export("keras.backend.set_image_data_format")
def set_image_data_format(data_format: str) -> None:
  """Sets what `image_data_format` returns."""
  if data_format not in ("channels_first", "channels_last"):
    raise ValueError(f"Unknown data_format: {data_format}")
  _Settings.image_data_format = data_format
