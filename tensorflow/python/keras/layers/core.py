"""The basic layers, under the module path that programs import them from."""
# ruff: noqa: F401

from tensorflow.python.keras.layers.advanced_activations import Activation
from tensorflow.python.keras.layers.dense import Dense
from tensorflow.python.keras.layers.identities import ActivityRegularization, Masking
from tensorflow.python.keras.layers.lambda_layer import Lambda
from tensorflow.python.keras.layers.noise import (
  Dropout,
  SpatialDropout1D,
  SpatialDropout2D,
  SpatialDropout3D,
)
from tensorflow.python.keras.layers.reshaping import Flatten, Permute, RepeatVector, Reshape
