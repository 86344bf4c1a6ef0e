"""Checks and converts the arguments of `Dataset.padded_batch`."""

from typing import Any

import numpy as np

from tensorflow.python.data.util import nest
from tensorflow.python.framework import dtypes, ops, tensor_shape, tensor_util
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import math_ops


def _sizes(shape: Any) -> ops.Tensor:
  """Returns an int64 vector, with -1 for a size that each batch decides."""
  if isinstance(shape, ops.Tensor):
    sizes = math_ops.cast(shape, dtypes.int64) if shape.dtype.is_integer else shape
  else:
    if not np.iterable(shape):
      shape = [shape]
    items = [getattr(size, "value", size) for size in shape]
    items = [-1 if size is None else size for size in items]
    if any(isinstance(size, ops.Tensor) for size in items):
      items = [math_ops.cast(size, dtypes.int64) for size in items]
    sizes = ops.convert_to_tensor(items, dtypes.int64)
  if sizes.dtype != dtypes.int64:
    raise TypeError(f"A padded shape must be a vector of integers, not {shape!r}.")
  sizes.shape.with_rank(1)
  return sizes


def _value(value: Any, dtype: dtypes.DType) -> ops.Tensor:
  if value is None:
    value = "" if dtype == dtypes.string else np.zeros((), dtype.as_numpy_dtype)
  if isinstance(value, ops.Tensor | np.generic) and dtypes.as_dtype(value.dtype) != dtype:
    raise TypeError(f"Padding value tensor ({value!r}) does not match output type: {dtype!r}")
  tensor = ops.convert_to_tensor(value, dtype, "padding_value")
  if not tensor.shape.is_compatible_with([]):
    raise ValueError(f"Padding value should be a scalar, but is not: {tensor}")
  return tensor


def convert(
  element_spec: Any, padded_shapes: Any, padding_values: Any
) -> tuple[list[ops.Tensor], list[ops.Tensor], Any]:
  """Returns each component's sizes and padding value, and the spec of a padded element."""
  specs = nest.flatten(element_spec)
  if not all(isinstance(spec, TensorSpec) for spec in specs):
    raise TypeError("Batching of padded sparse tensors is not currently supported")
  sizes = [_sizes(shape) for shape in nest.flatten_up_to(element_spec, padded_shapes)]
  if padding_values is None:
    padding_values = nest.map_structure(lambda _: None, element_spec)
  values = nest.flatten_up_to(element_spec, padding_values)
  padded = []
  for spec, tensor in zip(specs, sizes):
    shape = tensor_util.constant_value_as_shape(tensor)
    pairs = zip(*(tensor_shape.to_sizes(x) or () for x in (shape, spec.shape)))
    ranks_differ = None not in (shape.rank, spec.shape.rank) and shape.rank != spec.shape.rank
    if ranks_differ or any(0 <= wanted < size for wanted, size in pairs):
      raise ValueError(
        f"The padded shape {shape} is not compatible with the corresponding input component "
        f"shape {spec.shape}."
      )
    padded.append(TensorSpec(shape, spec.dtype))
  values = [_value(value, spec.dtype) for value, spec in zip(values, specs)]
  return sizes, values, nest.pack_sequence_as(element_spec, padded)
