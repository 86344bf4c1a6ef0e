"""The older face of `tf.losses`, which takes predictions before labels."""
# ruff: noqa: F403

from tensorflow.contrib.losses.python.losses.loss_ops import *
