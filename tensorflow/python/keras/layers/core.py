"""The basic layers, under the module path that programs import them from."""
# ruff: noqa: F401

from tensorflow.python.keras.layers.dense import Dense
from tensorflow.python.keras.layers.noise import (
  Dropout,
  SpatialDropout1D,
  SpatialDropout2D,
  SpatialDropout3D,
)
from tensorflow.python.keras.layers.reshaping import Flatten, Permute, RepeatVector, Reshape
