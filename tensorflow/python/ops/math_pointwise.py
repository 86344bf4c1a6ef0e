"""Functions that are applied to each element, other than division and conversion."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import ops, sparse_tensor, tensor_shape
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_math_ops, gen_nn_ops
from tensorflow.python.util.tf_export import tf_export

add = tf_export("math.add", "add")(gen_math_ops.add)
maximum = tf_export("math.maximum", "maximum")(gen_math_ops.maximum)
minimum = tf_export("math.minimum", "minimum")(gen_math_ops.minimum)
squared_difference = tf_export("math.squared_difference", "squared_difference")(
  gen_math_ops.squared_difference
)
reciprocal = tf_export("math.reciprocal", "reciprocal")(gen_math_ops.reciprocal)
floor = tf_export("math.floor", "floor")(gen_math_ops.floor)
ceil = tf_export("math.ceil", "ceil")(gen_math_ops.ceil)
rint = tf_export("math.rint", "rint")(gen_math_ops.rint)

exp = tf_export("math.exp", "exp")(gen_math_ops.exp)
expm1 = tf_export("math.expm1", "expm1")(gen_math_ops.expm1)
log = tf_export("math.log", "log")(gen_math_ops.log)
log1p = tf_export("math.log1p", "log1p")(gen_math_ops.log1p)
rsqrt = tf_export("math.rsqrt", "rsqrt")(gen_math_ops.rsqrt)
sin = tf_export("math.sin", "sin")(gen_math_ops.sin)
cos = tf_export("math.cos", "cos")(gen_math_ops.cos)
tan = tf_export("math.tan", "tan")(gen_math_ops.tan)
asin = tf_export("math.asin", "asin")(gen_math_ops.asin)
acos = tf_export("math.acos", "acos")(gen_math_ops.acos)
atan = tf_export("math.atan", "atan")(gen_math_ops.atan)
atan2 = tf_export("math.atan2", "atan2")(gen_math_ops.atan2)
sinh = tf_export("math.sinh", "sinh")(gen_math_ops.sinh)
cosh = tf_export("math.cosh", "cosh")(gen_math_ops.cosh)
asinh = tf_export("math.asinh", "asinh")(gen_math_ops.asinh)
acosh = tf_export("math.acosh", "acosh")(gen_math_ops.acosh)
atanh = tf_export("math.atanh", "atanh")(gen_math_ops.atanh)

erfc = tf_export("math.erfc", "erfc")(gen_math_ops.erfc)
lgamma = tf_export("math.lgamma", "lgamma")(gen_math_ops.lgamma)
digamma = tf_export("math.digamma", "digamma")(gen_math_ops.digamma)
polygamma = tf_export("math.polygamma", "polygamma")(gen_math_ops.polygamma)
zeta = tf_export("math.zeta", "zeta")(gen_math_ops.zeta)
igamma = tf_export("math.igamma", "igamma")(gen_math_ops.igamma)
igammac = tf_export("math.igammac", "igammac")(gen_math_ops.igammac)
betainc = tf_export("math.betainc", "betainc")(gen_math_ops.betainc)
bessel_i0e = tf_export("math.bessel_i0e")(gen_math_ops.bessel_i0e)
bessel_i1e = tf_export("math.bessel_i1e")(gen_math_ops.bessel_i1e)
xdivy = tf_export("math.xdivy")(gen_math_ops.xdivy)
xlogy = tf_export("math.xlogy")(gen_math_ops.xlogy)
nextafter = tf_export("math.nextafter")(gen_math_ops.next_after)

equal = tf_export("math.equal", "equal")(gen_math_ops.equal)
not_equal = tf_export("math.not_equal", "not_equal")(gen_math_ops.not_equal)
less = tf_export("math.less", "less")(gen_math_ops.less)
less_equal = tf_export("math.less_equal", "less_equal")(gen_math_ops.less_equal)
greater = tf_export("math.greater", "greater")(gen_math_ops.greater)
greater_equal = tf_export("math.greater_equal", "greater_equal")(gen_math_ops.greater_equal)
logical_and = tf_export("math.logical_and", "logical_and")(gen_math_ops.logical_and)
logical_or = tf_export("math.logical_or", "logical_or")(gen_math_ops.logical_or)
logical_not = tf_export("math.logical_not", "logical_not")(gen_math_ops.logical_not)
is_nan = tf_export("math.is_nan", "debugging.is_nan", "is_nan")(gen_math_ops.is_nan)
is_inf = tf_export("math.is_inf", "debugging.is_inf", "is_inf")(gen_math_ops.is_inf)
is_finite = tf_export("math.is_finite", "debugging.is_finite", "is_finite")(gen_math_ops.is_finite)


def _keeping_zeros(function: Callable[..., Tensor], x: TensorLike, name: str | None) -> Any:
  """Applies a function that maps 0 to 0, and so can leave a SparseTensor sparse."""
  if isinstance(x, sparse_tensor.SparseTensor):
    return sparse_tensor.SparseTensor(x.indices, function(x.values, name=name), x.dense_shape)
  return function(x, name=name)


def _dense_abs(x: TensorLike, name: str | None) -> Tensor:
  with ops.name_scope(name, "Abs", [x]) as name:
    x = ops.convert_to_tensor(x, name="x")
    if x.dtype.is_complex:
      return gen_math_ops.complex_abs(x, Tout=x.dtype.real_dtype, name=name)
    return gen_math_ops._abs(x, name=name)


@tf_export("math.abs", "abs")
def abs(x: TensorLike, name: str | None = None) -> Any:
  """Returns `|x|`, which is real even if `x` is complex. `x` may be a SparseTensor."""
  return _keeping_zeros(_dense_abs, x, name)


@tf_export("math.negative", "negative")
def negative(x: TensorLike, name: str | None = None) -> Any:
  """Returns `-x`. `x` may be a SparseTensor."""
  return _keeping_zeros(gen_math_ops.neg, x, name)


@tf_export("math.sign", "sign")
def sign(x: TensorLike, name: str | None = None) -> Any:
  """Returns `x / |x|`, or 0 for zero and for NaN. `x` may be a SparseTensor."""
  return _keeping_zeros(gen_math_ops.sign, x, name)


@tf_export("math.square", "square")
def square(x: TensorLike, name: str | None = None) -> Any:
  """Returns `x * x`. `x` may be a SparseTensor."""
  return _keeping_zeros(gen_math_ops.square, x, name)


@tf_export("math.sqrt", "sqrt")
def sqrt(x: TensorLike, name: str | None = None) -> Any:
  """Returns the square root. `x` may be a SparseTensor."""
  return _keeping_zeros(gen_math_ops.sqrt, x, name)


@tf_export("math.tanh", "tanh", "nn.tanh")
def tanh(x: TensorLike, name: str | None = None) -> Any:
  """Returns the hyperbolic tangent. `x` may be a SparseTensor."""
  return _keeping_zeros(gen_math_ops.tanh, x, name)


@tf_export("math.erf", "erf")
def erf(x: TensorLike, name: str | None = None) -> Any:
  """Returns Gauss's error function. `x` may be a SparseTensor."""
  return _keeping_zeros(gen_math_ops.erf, x, name)


@tf_export("math.subtract", "subtract")
def subtract(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
  """Returns `x - y`, with broadcasting."""
  return gen_math_ops.sub(x, y, name)


@tf_export("math.multiply", "multiply")
def multiply(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
  """Returns `x * y`, with broadcasting."""
  return gen_math_ops.mul(x, y, name)


@tf_export("math.multiply_no_nan")
def multiply_no_nan(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
  """Returns `x * y`, but 0 where `y` is 0, even if `x` is infinite or NaN."""
  return gen_math_ops.mul_no_nan(x, y, name or "multiply_no_nan")


@tf_export("math.pow", "pow")
def pow(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
  """Returns `x ** y`, with broadcasting."""
  return gen_math_ops._pow(x, y, name)


@tf_export("math.round", "round")
def round(x: TensorLike, name: str | None = None) -> Tensor:
  """Rounds to the nearest integer; ties go to the even one."""
  x = ops.convert_to_tensor(x, name="x")
  return x if x.dtype.is_integer else gen_math_ops.round(x, name)


@tf_export("math.sigmoid", "nn.sigmoid", "sigmoid")
def sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
  """Returns `1 / (1 + exp(-x))`."""
  return gen_math_ops.sigmoid(x, name)


@tf_export("math.log_sigmoid", "log_sigmoid")
def log_sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
  """Returns `log(sigmoid(x))`, accurately even where `x` is very negative."""
  with ops.name_scope(name, "LogSigmoid", [x]) as name:
    return gen_math_ops.neg(gen_nn_ops.softplus(gen_math_ops.neg(x)), name)


@tf_export("math.logical_xor", "logical_xor")
def logical_xor(x: TensorLike, y: TensorLike, name: str | None = "LogicalXor") -> Tensor:
  """Returns where exactly one of `x` and `y` is true."""
  return logical_and(logical_or(x, y), logical_not(logical_and(x, y)), name=name)


@tf_export("math.scalar_mul", "scalar_mul")
def scalar_mul(scalar: TensorLike, x: TensorLike, name: str | None = None) -> Any:
  """Returns `scalar * x`. IndexedSlices stay sparse."""
  x = ops.convert_to_tensor_or_indexed_slices(x)
  scalar = ops.convert_to_tensor(scalar, x.dtype.base_dtype, name="scalar")
  if scalar.shape.rank != 0:
    raise ValueError(f"Only scalar multiply works, got shape {scalar.shape}")
  if isinstance(x, ops.IndexedSlices):
    return ops.IndexedSlices(multiply(scalar, x.values, name), x.indices, x.dense_shape)
  return multiply(scalar, x, name)


def _summands(inputs: Sequence[TensorLike]) -> list[Any]:
  if not isinstance(inputs, list | tuple) or not inputs:
    raise ValueError(
      "inputs must be a list of at least one Tensor/IndexedSlices with the same dtype and shape"
    )
  return ops.convert_n_to_tensor_or_indexed_slices(inputs)


@tf_export("math.add_n", "add_n")
def add_n(inputs: Sequence[TensorLike], name: str | None = None) -> Tensor:
  """Adds a list of tensors, or IndexedSlices, of one shape and type."""
  inputs = _summands(inputs)
  if len(inputs) > 1:
    return gen_math_ops.add_n(inputs, name)
  only = ops.convert_to_tensor(inputs[0])
  return gen_array_ops.identity(only, name) if name else only


@tf_export("math.accumulate_n", "accumulate_n")
def accumulate_n(
  inputs: Sequence[TensorLike], shape: Any = None, tensor_dtype: Any = None, name: str | None = None
) -> Tensor:
  """Like `add_n`, but checks that the inputs have `shape` and `tensor_dtype`, if given."""
  inputs = _summands(inputs)
  if tensor_dtype is not None and not inputs[0].dtype.is_compatible_with(tensor_dtype):
    raise TypeError(f"tensor_dtype is {tensor_dtype}, but input is of type {inputs[0].dtype}")
  shape = tensor_shape.as_shape(shape).merge_with(inputs[0].shape)
  if len(inputs) == 1:
    return add_n(inputs, name)
  return gen_math_ops.accumulate_nv2(inputs, shape, name)


@tf_export("math.polyval")
def polyval(coeffs: Sequence[TensorLike], x: TensorLike, name: str | None = None) -> Tensor:
  """Evaluates a polynomial at `x`. The coefficient of the highest power comes first."""
  with ops.name_scope(name, "polyval", [*coeffs, x]):
    x = ops.convert_to_tensor(x, name="x")
    if len(coeffs) == 0:
      return gen_array_ops.zeros_like(x)
    value = ops.convert_to_tensor(coeffs[0], preferred_dtype=x.dtype.base_dtype)
    for coefficient in coeffs[1:]:
      value = value * x + coefficient
    return value
