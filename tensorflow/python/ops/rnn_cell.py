"""The names of `tf.nn.rnn_cell`, under a module path that programs import them from."""
# ruff: noqa: F403

from tensorflow.python.ops.rnn_cell_impl import *
