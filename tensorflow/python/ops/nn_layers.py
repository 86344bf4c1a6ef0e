"""The pieces of a dense layer: bias and dropout."""

import numbers

from tensorflow.python.framework import ops, random_seed, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, gen_random_ops, math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export


@tf_export("nn.bias_add")
def bias_add(
  value: TensorLike, bias: TensorLike, data_format: str | None = None, name: str | None = None
) -> Tensor:
  """Adds the vector `bias` along the last axis, or along axis 1 if `data_format` is "NC..."."""
  if data_format is None or (data_format.startswith("N") and data_format.endswith("C")):
    data_format = "NHWC"
  elif data_format.startswith("NC"):
    data_format = "NCHW"
  else:
    raise ValueError(f"data_format must be of the form `N...C` or `NC...`, not {data_format!r}")
  with ops.name_scope(name, "BiasAdd", [value, bias]) as scope:
    value = ops.convert_to_tensor(value, name="input")
    bias = ops.convert_to_tensor(bias, value.dtype.base_dtype, name="bias")
    return gen_nn_ops.bias_add(value, bias, data_format, name=scope)


@tf_export("nn.xw_plus_b")
def xw_plus_b(
  x: TensorLike, weights: TensorLike, biases: TensorLike, name: str | None = None
) -> Tensor:
  """Returns `matmul(x, weights) + biases`."""
  with ops.name_scope(name, "xw_plus_b", [x, weights, biases]) as scope:
    return bias_add(math_ops.matmul(x, weights), biases, name=scope)


@tf_export("nn.relu_layer")
def relu_layer(
  x: TensorLike, weights: TensorLike, biases: TensorLike, name: str | None = None
) -> Tensor:
  """Returns `relu(matmul(x, weights) + biases)`."""
  with ops.name_scope(name, "relu_layer", [x, weights, biases]) as scope:
    return gen_nn_ops.relu(bias_add(math_ops.matmul(x, weights), biases), name=scope)


def _get_noise_shape(x: Tensor, noise_shape: TensorLike) -> TensorLike:
  """Fills what `noise_shape` leaves as None from the shape of `x`."""
  if noise_shape is None:
    return array_ops.shape(x)
  if tensor_util.is_tensor(noise_shape):
    return noise_shape
  sizes = [getattr(size, "value", size) for size in noise_shape]
  return [array_ops.shape(x)[i - len(sizes)] if n is None else n for i, n in enumerate(sizes)]


@tf_export("nn.dropout")
def dropout(
  x: TensorLike,
  keep_prob: TensorLike = None,
  noise_shape: TensorLike = None,
  seed: int | None = None,
  name: str | None = None,
  rate: TensorLike = None,
) -> Tensor:
  """Zeroes each element with probability `rate`, and scales the rest to keep the expected value.

  Args:
    x: Floating-point values.
    keep_prob: `1 - rate`. Give one of the two.
    noise_shape: The shape of the random mask, which is broadcast against `x`.
    seed: The op's seed.
    name: The scope's name.
    rate: A scalar in [0, 1).
  """
  complement = None if keep_prob is None else 1.0 - keep_prob
  rate = deprecated_argument_lookup("rate", rate, "keep_prob", complement)
  if rate is None:
    raise ValueError("You must provide a rate to dropout.")
  return dropout_v2(x, rate, noise_shape, seed, name)


def dropout_v2(
  x: TensorLike,
  rate: TensorLike,
  noise_shape: TensorLike = None,
  seed: int | None = None,
  name: str | None = None,
) -> Tensor:
  """`dropout`, with `rate` as the second argument."""
  with ops.name_scope(name, "dropout", [x]):
    x = ops.convert_to_tensor(x, name="x")
    dtype = x.dtype.base_dtype
    if not dtype.is_floating:
      raise ValueError(f"x has to be a floating point tensor, not {dtype.name}")
    if isinstance(rate, numbers.Real) and not 0 <= float(rate) < 1:
      raise ValueError(f"rate, which is 1 - keep_prob, must be in the range [0, 1), got {rate}")
    rate = ops.convert_to_tensor(rate, dtype, name="rate")
    rate.shape.assert_has_rank(0)
    if tensor_util.constant_value(rate) == 0:
      return x
    seeds = random_seed.get_seed(seed)
    noise = gen_random_ops.random_uniform(_get_noise_shape(x, noise_shape), dtype, *seeds)
    # Scaling the mask rather than `x` leaves the gradient a single product.
    result = x * (math_ops.cast(noise >= rate, dtype) * (1 / (1 - rate)))
    result.set_shape(x.shape)
    return result
