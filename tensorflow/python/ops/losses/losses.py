"""The functions of `tf.losses`, under a module path that programs import them from."""
# ruff: noqa: F403

from tensorflow.python.ops.losses.losses_impl import *
from tensorflow.python.ops.losses.util import *
