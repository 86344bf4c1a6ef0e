"""Argument scopes, and helpers for variables, checkpoints and tensors."""

# ruff: noqa: F401, F403
import tensorflow as _tf
from tensorflow.contrib.framework.python.framework.checkpoint_utils import *
from tensorflow.contrib.framework.python.framework.tensor_util import *
from tensorflow.contrib.framework.python.ops.arg_scope import *
from tensorflow.contrib.framework.python.ops.checkpoint_ops import *
from tensorflow.contrib.framework.python.ops.orthogonal import *
from tensorflow.contrib.framework.python.ops.restoring import *
from tensorflow.contrib.framework.python.ops.variables import *
from tensorflow.python.framework.ops import prepend_name_scope, strip_name_scope
from tensorflow.python.framework.smart_cond import smart_cond, smart_constant_value
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.framework.tensor_util import is_tensor
from tensorflow.python.ops.record_input import RecordInput
from tensorflow.python.ops.sort_ops import argsort, sort
from tensorflow.python.util import nest
from tensorflow.python.util.deprecation import deprecated, deprecated_arg_values, deprecated_args

assert_same_float_dtype = _tf.assert_same_float_dtype
assert_scalar = _tf.assert_scalar
convert_to_tensor_or_sparse_tensor = _tf.convert_to_tensor_or_sparse_tensor
