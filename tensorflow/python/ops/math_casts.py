"""Conversions between element types, and between real and complex numbers."""

import math
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, sparse_tensor
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_array_ops, gen_math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("cast", "dtypes.cast")
def cast(x: TensorLike, dtype: Any, name: str | None = None) -> Any:
  """Returns `x` with elements of type `dtype`. SparseTensors and IndexedSlices stay sparse.

  Floats become integers by rounding toward zero, and complex numbers lose their imaginary parts.
  """
  dtype = dtypes.as_dtype(dtype).base_dtype
  if isinstance(x, Tensor) and x.dtype == dtype:
    return x
  with ops.name_scope(name, "Cast", [x]) as name:
    if isinstance(x, sparse_tensor.SparseTensor):
      return sparse_tensor.SparseTensor(x.indices, cast(x.values, dtype, name), x.dense_shape)
    if isinstance(x, ops.IndexedSlices):
      return ops.IndexedSlices(cast(x.values, dtype, name), x.indices, x.dense_shape)
    x = ops.convert_to_tensor(x, name="x")
    return x if x.dtype.base_dtype == dtype else gen_math_ops.cast(x, dtype, name=name)


def _nearest_within(limit: int, dtype: dtypes.DType) -> float:
  """Returns `limit` in `dtype`, rounded toward zero if that cannot hold it exactly."""
  if dtype.is_integer:
    return limit
  fraction_bits = 7 if dtype == dtypes.bfloat16 else np.finfo(dtype.as_numpy_dtype).nmant
  spare = max(limit.bit_length() - fraction_bits - 1, 0)
  return math.copysign(abs(limit) >> spare << spare, limit)


@tf_export("saturate_cast", "dtypes.saturate_cast")
def saturate_cast(value: TensorLike, dtype: Any, name: str | None = None) -> Tensor:
  """Like `cast`, but a value that `dtype` cannot reach becomes the nearest that it can."""
  dtype = dtypes.as_dtype(dtype).base_dtype
  with ops.name_scope(name, "saturate_cast", [value]) as name:
    value = ops.convert_to_tensor(value, name="value")
    source = value.dtype.base_dtype
    low, high = max(int(source.min), int(dtype.min)), min(int(source.max), int(dtype.max))
    if (low, high) != (int(source.min), int(source.max)):
      limits = _nearest_within(low, source), _nearest_within(high, source)
      value = gen_math_ops._clip_by_value(value, *limits)
    return cast(value, dtype, name)


@tf_export("to_float")
def to_float(x: TensorLike, name: str | None = "ToFloat") -> Any:
  """Casts to float32."""
  return cast(x, dtypes.float32, name)


@tf_export("to_double")
def to_double(x: TensorLike, name: str | None = "ToDouble") -> Any:
  """Casts to float64."""
  return cast(x, dtypes.float64, name)


@tf_export("to_int32")
def to_int32(x: TensorLike, name: str | None = "ToInt32") -> Any:
  """Casts to int32."""
  return cast(x, dtypes.int32, name)


@tf_export("to_int64")
def to_int64(x: TensorLike, name: str | None = "ToInt64") -> Any:
  """Casts to int64."""
  return cast(x, dtypes.int64, name)


@tf_export("to_bfloat16")
def to_bfloat16(x: TensorLike, name: str | None = "ToBFloat16") -> Any:
  """Casts to bfloat16."""
  return cast(x, dtypes.bfloat16, name)


@tf_export("to_complex64")
def to_complex64(x: TensorLike, name: str | None = "ToComplex64") -> Any:
  """Casts to complex64."""
  return cast(x, dtypes.complex64, name)


@tf_export("to_complex128")
def to_complex128(x: TensorLike, name: str | None = "ToComplex128") -> Any:
  """Casts to complex128."""
  return cast(x, dtypes.complex128, name)


@tf_export("complex", "dtypes.complex")
def complex(real: TensorLike, imag: TensorLike, name: str | None = None) -> Tensor:
  """Returns `real + 1j * imag`, from two float32 or two float64 tensors."""
  with ops.name_scope(name, "Complex", [real, imag]) as name:
    real = ops.convert_to_tensor(real, name="real")
    result = dtypes.complex128 if real.dtype.base_dtype == dtypes.float64 else dtypes.complex64
    return gen_math_ops._complex(real, imag, Tout=result, name=name)


@tf_export("math.real", "real")
def real(input: TensorLike, name: str | None = None) -> Tensor:
  """Returns the real part: `input` itself, if that is real."""
  with ops.name_scope(name, "Real", [input]) as name:
    x = ops.convert_to_tensor(input, name="input")
    return gen_math_ops.real(x, x.dtype.real_dtype, name) if x.dtype.is_complex else x


@tf_export("math.imag", "imag")
def imag(input: TensorLike, name: str | None = None) -> Tensor:
  """Returns the imaginary part: zeros, if `input` is real."""
  with ops.name_scope(name, "Imag", [input]) as name:
    x = ops.convert_to_tensor(input, name="input")
    if x.dtype.is_complex:
      return gen_math_ops.imag(x, x.dtype.real_dtype, name)
    return gen_array_ops.zeros_like(x, name)


@tf_export("math.angle", "angle")
def angle(input: TensorLike, name: str | None = None) -> Tensor:
  """Returns the argument, in [-pi, pi]: for a real number, pi if it is negative and else 0."""
  with ops.name_scope(name, "Angle", [input]) as name:
    x = ops.convert_to_tensor(input, name="input")
    if x.dtype.is_complex:
      return gen_math_ops.angle(x, x.dtype.real_dtype, name)
    return gen_math_ops.mul(cast(x < 0, x.dtype), np.pi if x.dtype.is_floating else 0, name)


@tf_export("math.conj", "conj")
def conj(x: TensorLike, name: str | None = None) -> Tensor:
  """Returns the complex conjugate: `x` itself, if that is real."""
  x = ops.convert_to_tensor(x, name="x")
  if x.dtype.is_complex:
    return gen_math_ops.conj(x, name)
  if x.dtype.is_floating or x.dtype.is_integer:
    return x
  raise TypeError(f"Expected numeric or variant tensor, got dtype {x.dtype!r}")
