"""`convert_to_tensor`, and the registry of types that it knows."""

import bisect
import functools
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import constant_op, dtypes
from tensorflow.python.framework.operation import Operation
from tensorflow.python.framework.tensor import Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import Dimension, TensorShape
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

Converter = Callable[..., Any]

_registry: list[tuple[int, Any, Converter]] = []  # (priority, types, function), sorted by priority.


@functools.lru_cache(maxsize=256)
def _converters_for(value_type: type) -> list[Converter]:
  return [function for _, types, function in _registry if issubclass(value_type, types)]


@tf_export("register_tensor_conversion_function")
def register_tensor_conversion_function(
  base_type: type | tuple[type, ...], conversion_func: Converter, priority: int = 100
) -> None:
  """Lets instances of `base_type` be passed wherever a Tensor is expected.

  Args:
    base_type: A class, or a tuple of classes.
    conversion_func: Called as `f(value, dtype=None, name=None, as_ref=False)`. It returns a
      Tensor, or NotImplemented to let the next function try.
    priority: Functions with lower numbers are tried first.
  """
  types = base_type if isinstance(base_type, tuple) else (base_type,)
  if not all(isinstance(item, type) for item in types):
    raise TypeError(f"base_type must be a type or a tuple of types: {base_type!r}")
  if not callable(conversion_func):
    raise TypeError(f"conversion_func must be callable: {conversion_func!r}")
  bisect.insort(_registry, (priority, types, conversion_func), key=lambda entry: entry[0])
  _converters_for.cache_clear()


@tf_export("convert_to_tensor")
def convert_to_tensor(
  value: TensorLike,
  dtype: Any = None,
  name: str | None = None,
  preferred_dtype: Any = None,
  dtype_hint: Any = None,
) -> Tensor:
  """Returns `value` as a Tensor, adding a constant to the graph if need be.

  Args:
    value: A Tensor, variable, array, number, string, or nested lists of these.
    dtype: The type that the result must have.
    name: The name of the operation, if one is added.
    preferred_dtype: The type to use if `value` allows it.
    dtype_hint: Another spelling of `preferred_dtype`.
  """
  hint = deprecated_argument_lookup("dtype_hint", dtype_hint, "preferred_dtype", preferred_dtype)
  return internal_convert_to_tensor(value, dtype, name, False, hint)


def internal_convert_to_tensor(
  value: TensorLike,
  dtype: Any = None,
  name: str | None = None,
  as_ref: bool = False,
  preferred_dtype: Any = None,
) -> Tensor:
  """Like `convert_to_tensor`; with `as_ref`, a variable gives its mutable tensor."""
  if dtype is not None:
    dtype = dtypes.as_dtype(dtype)
  if isinstance(value, Tensor):
    if dtype is not None and not dtype.is_compatible_with(value.dtype):
      raise ValueError(
        f"Tensor conversion requested dtype {dtype.name} for Tensor with dtype "
        f"{value.dtype.name}: {str(value)!r}"
      )
    return value
  if dtype is None and preferred_dtype is not None:
    try:
      return _convert(value, dtypes.as_dtype(preferred_dtype), name, as_ref)
    except (TypeError, ValueError):
      pass  # It was only a preference.
  return _convert(value, dtype, name, as_ref)


def _convert(value: Any, dtype: dtypes.DType | None, name: str | None, as_ref: bool) -> Tensor:
  value_type: type = type(value)
  for function in _converters_for(value_type):
    result = function(value, dtype=dtype, name=name, as_ref=as_ref)
    if result is NotImplemented:
      continue
    if not isinstance(result, Tensor):
      raise RuntimeError(f"Conversion function {function!r} returned non-Tensor: {result!r}")
    if dtype is not None and not dtype.is_compatible_with(result.dtype):
      raise RuntimeError(
        f"Conversion function {function!r} returned incompatible dtype: "
        f"requested = {dtype.name}, actual = {result.dtype.name}"
      )
    return result
  return constant_op.constant(value, dtype, name=name)


def internal_convert_n_to_tensor(
  values: Sequence[TensorLike],
  dtype: Any = None,
  name: str | None = None,
  as_ref: bool = False,
  preferred_dtype: Any = None,
) -> list[Tensor]:
  """Converts each of `values`. New operations are called `name_0`, `name_1`, and so on."""
  if not isinstance(values, Sequence):
    raise TypeError(f"values must be a sequence: {values!r}")
  return [
    internal_convert_to_tensor(value, dtype, name and f"{name}_{index}", as_ref, preferred_dtype)
    for index, value in enumerate(values)
  ]


def convert_n_to_tensor(
  values: Sequence[TensorLike],
  dtype: Any = None,
  name: str | None = None,
  preferred_dtype: Any = None,
) -> list[Tensor]:
  """Converts each of `values`."""
  return internal_convert_n_to_tensor(values, dtype, name, False, preferred_dtype)


def _convert_shape(
  value: TensorShape | Dimension, dtype: dtypes.DType | None, name: str | None, as_ref: bool
) -> Tensor:
  if isinstance(value, Dimension):
    if value.value is None:
      raise ValueError(f"Cannot convert an unknown Dimension to a Tensor: {value}")
    sizes: Any = value.value
  elif value.is_fully_defined():
    sizes = value.as_list()
  else:
    raise ValueError(f"Cannot convert a partially known TensorShape to a Tensor: {value}")
  if dtype not in (None, dtypes.int32, dtypes.int64):
    raise TypeError(f"Cannot convert a TensorShape to dtype: {dtype}")
  if sizes == []:
    dtype = dtype or dtypes.int32
  return constant_op.constant(sizes, dtype, name=name or "shape_as_tensor")


def _refuse_operation(value: Operation, **options: Any) -> Tensor:
  raise TypeError(f"Can't convert Operation '{value.name}' to Tensor; use one of its outputs")


register_tensor_conversion_function((TensorShape, Dimension), _convert_shape)
register_tensor_conversion_function(Operation, _refuse_operation)
