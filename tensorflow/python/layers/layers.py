"""All of `tf.layers`, under the module path that programs import it from."""
# ruff: noqa: F401, F403

from tensorflow.python.layers.base import InputSpec, Layer
from tensorflow.python.layers.convolutional import *
from tensorflow.python.layers.core import *
from tensorflow.python.layers.normalization import *
from tensorflow.python.layers.pooling import *
