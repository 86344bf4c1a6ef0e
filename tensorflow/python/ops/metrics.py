"""The functions of `tf.metrics`, under a module path that programs import them from."""
# ruff: noqa: F403

from tensorflow.python.ops.metrics_impl import *
