"""The functions of `tf.nn` that programs import from this module path."""
# ruff: noqa: F401, F403

from tensorflow.python.ops.nn_activations import *
from tensorflow.python.ops.nn_convolution import *
from tensorflow.python.ops.nn_fractional_pooling import fractional_avg_pool, fractional_max_pool
from tensorflow.python.ops.nn_layers import *
from tensorflow.python.ops.nn_losses import l2_loss
from tensorflow.python.ops.nn_morphology import dilation2d, erosion2d
from tensorflow.python.ops.nn_normalization import lrn
from tensorflow.python.ops.nn_pooling import *
from tensorflow.python.ops.nn_softmax import *
from tensorflow.python.ops.sort_ops import in_top_k, nth_element, top_k
