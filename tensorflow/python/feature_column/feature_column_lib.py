"""All feature columns and their Keras layers."""

# ruff: noqa: F403
from tensorflow.python.feature_column.feature_column import *
from tensorflow.python.feature_column.layers import *
