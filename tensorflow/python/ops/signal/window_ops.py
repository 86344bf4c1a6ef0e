"""Windows that taper a frame."""

import math
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import math_ops
from tensorflow.python.ops.signal import shape_ops
from tensorflow.python.util.tf_export import tf_export


def _raised_cosine(length: TensorLike, periodic: Any, dtype: Any, depth: float) -> Tensor:
  if not dtypes.as_dtype(dtype).is_floating:
    raise ValueError(f"dtype must be a floating point type. Found {dtype}")
  length = shape_ops.as_length(length, "window_length")
  period = length - 1 + math_ops.cast(periodic, dtypes.int32) * (1 - length % 2)
  steps = math_ops.cast(math_ops.range(length), dtypes.float64)
  angles = 2 * math.pi * steps / math_ops.cast(math_ops.maximum(period, 1), dtypes.float64)
  tapers = math_ops.cast(length > 1, dtypes.float64)
  return math_ops.cast(1 - tapers * depth * (1 + math_ops.cos(angles)), dtype)


@tf_export("signal.hann_window")
def hann_window(
  window_length: TensorLike,
  periodic: TensorLike = True,
  dtype: Any = dtypes.float32,
  name: str | None = None,
) -> Tensor:
  """Returns a raised cosine that starts at 0. It is symmetric unless `periodic` and of even length.

  >>> tf.signal.hann_window(4).eval().tolist()
  [0.0, 0.5, 1.0, 0.5]
  """
  with ops.name_scope(name, "hann_window", [window_length, periodic]):
    return _raised_cosine(window_length, periodic, dtype, 0.5)


@tf_export("signal.hamming_window")
def hamming_window(
  window_length: TensorLike,
  periodic: TensorLike = True,
  dtype: Any = dtypes.float32,
  name: str | None = None,
) -> Tensor:
  """Like `hann_window`, but starts at 0.08."""
  with ops.name_scope(name, "hamming_window", [window_length, periodic]):
    return _raised_cosine(window_length, periodic, dtype, 0.46)
