"""RNNs with cuDNN's arithmetic and checkpoints, made of ordinary ops."""
# ruff: noqa: F401

from tensorflow.contrib.cudnn_rnn.python.layers.cudnn_rnn import (
  CudnnGRU,
  CudnnLSTM,
  CudnnRNNRelu,
  CudnnRNNTanh,
)
from tensorflow.contrib.cudnn_rnn.python.ops.cudnn_rnn_ops import (
  CudnnCompatibleGRUCell,
  CudnnCompatibleLSTMCell,
)
