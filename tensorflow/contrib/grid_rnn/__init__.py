"""Cells that recur along depth as well as time."""
# ruff: noqa: F401

from tensorflow.contrib.grid_rnn.python.ops.grid_rnn_cell import (
  Grid1BasicLSTMCell,
  Grid1BasicRNNCell,
  Grid1LSTMCell,
  Grid2BasicLSTMCell,
  Grid2BasicRNNCell,
  Grid2GRUCell,
  Grid2LSTMCell,
  Grid3LSTMCell,
  GridRNNCell,
)
