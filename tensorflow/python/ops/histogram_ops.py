"""Histograms whose bins are equal parts of a range. The outer bins take whatever lies beyond it."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import clip_ops, gen_math_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("histogram_fixed_width")
def histogram_fixed_width(
  values: TensorLike,
  value_range: TensorLike,
  nbins: TensorLike = 100,
  dtype: Any = dtypes.int32,
  name: str | None = None,
) -> Tensor:
  """Counts the values in each of `nbins` equal parts of `value_range`, which is (low, high)."""
  name = name or "histogram_fixed_width"
  return gen_math_ops._histogram_fixed_width(values, value_range, nbins, dtype, name)


@tf_export("histogram_fixed_width_bins")
def histogram_fixed_width_bins(
  values: TensorLike,
  value_range: TensorLike,
  nbins: TensorLike = 100,
  dtype: Any = dtypes.int32,
  name: str | None = None,
) -> Tensor:
  """Returns the bin in which `histogram_fixed_width` counts each value."""
  with ops.name_scope(name, "histogram_fixed_width_bins", [values, value_range, nbins]):
    values = ops.convert_to_tensor(values, name="values")
    value_range = ops.convert_to_tensor(value_range, values.dtype.base_dtype, name="value_range")
    values, value_range, nbins = map(math_ops.to_double, (values, value_range, nbins))
    low, high = value_range[0], value_range[1]
    bins = (values - low) / ((high - low) / nbins)
    return math_ops.cast(clip_ops.clip_by_value(bins, 0, nbins - 1), dtype)
