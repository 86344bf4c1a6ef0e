"""The functions of `tf.nn` that programs import from this module path."""
# ruff: noqa: F401, F403

from tensorflow.python.ops.nn_activations import swish
from tensorflow.python.ops.nn_convolution import depthwise_conv2d, separable_conv2d
from tensorflow.python.ops.nn_layers import relu_layer
from tensorflow.python.ops.nn_losses import *
from tensorflow.python.ops.nn_normalization import *
from tensorflow.python.ops.nn_sampled_losses import *
from tensorflow.python.ops.nn_sampled_losses import _compute_sampled_logits
