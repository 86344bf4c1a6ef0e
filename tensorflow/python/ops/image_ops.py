"""The functions of `tf.image` that programs import from this module path."""
# ruff: noqa: F403

from tensorflow.python.ops.image_ops_impl import *
