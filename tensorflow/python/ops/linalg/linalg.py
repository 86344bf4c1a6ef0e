"""`tf.linalg`'s operators and functions, under the module path that programs import them from."""
# ruff: noqa: F403

from tensorflow.python.ops.linalg.linear_operator_circulant import *
from tensorflow.python.ops.linalg.linear_operator_combinations import *
from tensorflow.python.ops.linalg.linear_operator_simple import *
from tensorflow.python.ops.linalg.matrix_functions import *
from tensorflow.python.ops.linalg_ops import *
