"""The cells of `tf.contrib.rnn`, under the module path that programs import them from."""
# ruff: noqa: F401

from tensorflow.contrib.rnn.python.ops.gated_cells import (
  IndRNNCell,
  IndyGRUCell,
  IndyLSTMCell,
  IntersectionRNNCell,
  NASCell,
  SRUCell,
  UGRNNCell,
)
from tensorflow.contrib.rnn.python.ops.grid_cells import (
  BidirectionalGridLSTMCell,
  GridLSTMCell,
  TimeFreqLSTMCell,
)
from tensorflow.contrib.rnn.python.ops.lstm_cells import (
  Conv1DLSTMCell,
  Conv2DLSTMCell,
  Conv3DLSTMCell,
  ConvLSTMCell,
  CoupledInputForgetGateLSTMCell,
  GLSTMCell,
  LayerNormBasicLSTMCell,
  PhasedLSTMCell,
)
from tensorflow.contrib.rnn.python.ops.wrappers import (
  AttentionCellWrapper,
  CompiledWrapper,
  HighwayWrapper,
)
