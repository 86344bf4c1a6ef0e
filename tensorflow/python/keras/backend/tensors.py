"""Making and inspecting tensors and variables. Where `dtype` is None, it is `floatx()`."""

import sys
from typing import Any

import numpy as np

from tensorflow.python.framework import constant_op, dtypes, ops, sparse_tensor, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.backend import config, state
from tensorflow.python.keras.utils import tf_utils
from tensorflow.python.ops import (
  array_ops,
  linalg_ops,
  logging_ops,
  math_ops,
  random_ops,
  resource_variable_ops,
  sparse_ops,
  state_ops,
)
from tensorflow.python.util.tf_export import tf_export

name_scope = tf_export("keras.backend.name_scope")(ops.name_scope)


@tf_export("keras.backend.variable")
def variable(value: Any, dtype: Any = None, name: str | None = None, constraint: Any = None) -> Any:
  """Returns a variable that `get_session` initialises; for a SciPy matrix, a SparseTensor."""
  if hasattr(value, "tocoo"):
    matrix = value.tocoo()
    return sparse_tensor.SparseTensor(
      np.stack([matrix.row, matrix.col], 1), matrix.data, matrix.shape
    )
  result = resource_variable_ops.ResourceVariable(
    value, dtype=dtypes.as_dtype(dtype or config.floatx()), name=name, constraint=constraint
  )
  state.track_variable(result)
  return result


@tf_export("keras.backend.constant")
def constant(value: Any, dtype: Any = None, shape: Any = None, name: str | None = None) -> Tensor:
  """Returns a constant."""
  return constant_op.constant(value, dtype or config.floatx(), shape, name or "Const")


@tf_export("keras.backend.placeholder")
def placeholder(
  shape: Any = None,
  ndim: Any = None,
  dtype: Any = None,
  sparse: bool = False,
  name: str | None = None,
) -> Any:
  """Returns a tensor to feed, which has `shape` or else the rank `ndim`."""
  if shape is None and ndim:
    shape = [None] * ndim
  make: Any = array_ops.sparse_placeholder if sparse else array_ops.placeholder
  return make(dtype or config.floatx(), shape, name)


def is_placeholder(x: Any) -> bool:
  """Returns whether `x` must be fed."""
  x = x.values if is_sparse(x) else x
  return isinstance(x, Tensor) and x.op.type == "Placeholder"


def is_keras_tensor(x: Any) -> bool:
  """Returns whether `x` is a `keras.Input` or comes from one through layers."""
  if not tensor_util.is_tensor(x):
    raise ValueError(f"Unexpectedly found an instance of type `{type(x)}`. Expected a tensor.")
  return hasattr(x, "_keras_history")


@tf_export("keras.backend.is_sparse")
def is_sparse(tensor: Any) -> bool:
  """Returns whether `tensor` is a SparseTensor."""
  return isinstance(tensor, sparse_tensor.SparseTensor)


@tf_export("keras.backend.to_dense")
def to_dense(tensor: Any) -> Any:
  """Makes a SparseTensor dense, and returns anything else as it is."""
  return sparse_ops.sparse_tensor_to_dense(tensor) if is_sparse(tensor) else tensor


@tf_export("keras.backend.shape")
def shape(x: TensorLike) -> Tensor:
  """Returns the shape, as a tensor."""
  return array_ops.shape(x)


@tf_export("keras.backend.int_shape")
def int_shape(x: TensorLike) -> Any:
  """Returns the static shape, as a tuple; None if the rank is unknown."""
  return tf_utils.static_shape(x)


@tf_export("keras.backend.ndim")
def ndim(x: TensorLike) -> int | None:
  """Returns the rank, if it is known."""
  sizes = int_shape(x)
  return None if sizes is None else len(sizes)


@tf_export("keras.backend.dtype")
def dtype(x: TensorLike) -> str:
  """Returns the name of the type."""
  return x.dtype.base_dtype.name


@tf_export("keras.backend.count_params")
def count_params(x: TensorLike) -> int:
  """Returns the number of elements."""
  return x.shape.num_elements()


@tf_export("keras.backend.eval")
def eval(x: TensorLike) -> Any:
  """Returns the value, as a dense array."""
  return state.get_value(to_dense(x))


@tf_export("keras.backend.cast")
def cast(x: TensorLike, dtype: Any) -> Tensor:
  """Converts to another type."""
  return math_ops.cast(x, dtype)


@tf_export("keras.backend.print_tensor")
def print_tensor(x: TensorLike, message: str = "") -> Tensor:
  """Returns `x`, and prints it to standard output whenever the result is computed."""
  with ops.control_dependencies([logging_ops.print_v2(message, x, output_stream=sys.stdout)]):
    return array_ops.identity(x)


def _variable_if_possible(value: Tensor, name: str | None) -> Any:
  return variable(value, value.dtype, name) if value.shape.is_fully_defined() else value


@tf_export("keras.backend.zeros")
def zeros(shape: Any, dtype: Any = None, name: str | None = None) -> Any:
  """Returns a variable of zeros; a tensor, if the shape is not known until the run."""
  return _variable_if_possible(array_ops.zeros(shape, dtype or config.floatx()), name)


@tf_export("keras.backend.ones")
def ones(shape: Any, dtype: Any = None, name: str | None = None) -> Any:
  """Returns a variable of ones; a tensor, if the shape is not known until the run."""
  return _variable_if_possible(array_ops.ones(shape, dtype or config.floatx()), name)


@tf_export("keras.backend.eye")
def eye(size: Any, dtype: Any = None, name: str | None = None) -> Any:
  """Returns a variable that holds an identity matrix."""
  return variable(
    linalg_ops.eye(size, dtype=dtypes.as_dtype(dtype or config.floatx())), dtype, name
  )


@tf_export("keras.backend.zeros_like")
def zeros_like(x: TensorLike, dtype: Any = None, name: str | None = None) -> Tensor:
  """Returns zeros with the shape, and by default the type, of `x`."""
  return array_ops.zeros_like(x, dtype, name)


@tf_export("keras.backend.ones_like")
def ones_like(x: TensorLike, dtype: Any = None, name: str | None = None) -> Tensor:
  """Returns ones with the shape, and by default the type, of `x`."""
  return array_ops.ones_like(x, dtype, name)


@tf_export("keras.backend.arange")
def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = "int32") -> Tensor:
  """Returns evenly spaced numbers, like `np.arange`."""
  if stop is None:
    start, stop = 0, math_ops.maximum(start, 0) if tensor_util.is_tensor(start) else max(start, 0)
  return math_ops.cast(math_ops.range(start, stop, step, name="arange"), dtype)


@tf_export("keras.backend.one_hot")
def one_hot(indices: Any, num_classes: Any) -> Tensor:
  """Adds a last axis, which is 1 at each index and 0 elsewhere."""
  return array_ops.one_hot(indices, num_classes)


@tf_export("keras.backend.random_normal")
def random_normal(
  shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
  """Returns normally distributed numbers."""
  return random_ops.random_normal(shape, mean, stddev, dtype or config.floatx(), seed)


@tf_export("keras.backend.truncated_normal")
def truncated_normal(
  shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
  """Returns normally distributed numbers within two `stddev` of the mean."""
  return random_ops.truncated_normal(shape, mean, stddev, dtype or config.floatx(), seed)


@tf_export("keras.backend.random_uniform")
def random_uniform(
  shape: Any, minval: Any = 0.0, maxval: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
  """Returns numbers that are uniform in `[minval, maxval)`."""
  return random_ops.random_uniform(shape, minval, maxval, dtype or config.floatx(), seed)


@tf_export("keras.backend.random_binomial")
def random_binomial(shape: Any, p: Any = 0.0, dtype: Any = None, seed: Any = None) -> Tensor:
  """Returns ones with probability `p`, and otherwise zeros."""
  return math_ops.cast(random_uniform(shape, seed=seed) < p, dtype or config.floatx())


@tf_export("keras.backend.random_normal_variable")
def random_normal_variable(
  shape: Any, mean: Any, scale: Any, dtype: Any = None, name: str | None = None, seed: Any = None
) -> Any:
  """Returns a variable whose first value is normally distributed."""
  return variable(random_normal(shape, mean, scale, dtype, seed), dtype, name)


@tf_export("keras.backend.random_uniform_variable")
def random_uniform_variable(
  shape: Any, low: Any, high: Any, dtype: Any = None, name: str | None = None, seed: Any = None
) -> Any:
  """Returns a variable whose first value is uniform in `[low, high)`."""
  return variable(random_uniform(shape, low, high, dtype, seed), dtype, name)


@tf_export("keras.backend.update")
def update(x: TensorLike, new_x: Any) -> Tensor:
  """Assigns to a variable."""
  return state_ops.assign(x, new_x)


@tf_export("keras.backend.update_add")
def update_add(x: TensorLike, increment: Any) -> Tensor:
  """Adds to a variable."""
  return state_ops.assign_add(x, increment)


@tf_export("keras.backend.update_sub")
def update_sub(x: TensorLike, decrement: Any) -> Tensor:
  """Subtracts from a variable."""
  return state_ops.assign_sub(x, decrement)


@tf_export("keras.backend.moving_average_update")
def moving_average_update(x: TensorLike, value: Any, momentum: Any) -> Tensor:
  """Moves a variable towards `value`, as an average that is corrected for its start at zero."""
  from tensorflow.python.training import moving_averages  # Most programs never need it.

  known = len(ops.get_collection(ops.GraphKeys.GLOBAL_VARIABLES))
  result = moving_averages.assign_moving_average(x, value, momentum, zero_debias=True)
  for helper in ops.get_collection(ops.GraphKeys.GLOBAL_VARIABLES)[known:]:
    state.track_variable(helper)
  return result
