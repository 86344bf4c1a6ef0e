"""Discrete cosine transforms, by way of Fourier transforms."""

import math

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.ops.signal import fft_ops, shape_ops
from tensorflow.python.util.tf_export import tf_export


def _check(x: Tensor, kind: int, axis: int, norm: str | None) -> None:
  if axis != -1:
    raise NotImplementedError(f"axis must be -1. Got: {axis}")
  if kind not in (1, 2, 3):
    raise ValueError(f"Only Types I, II and III (I)DCT are supported, not {kind}")
  if norm not in (None, "ortho"):
    raise ValueError(f"Unknown normalization. Expected None or 'ortho', got: {norm}")
  if kind == 1 and norm:
    raise ValueError("Normalization is not supported for the Type-I DCT.")
  if kind == 1 and x.shape[-1:].num_elements() in (0, 1):
    raise ValueError("Type-I DCT requires the dimension to be greater than one.")


@tf_export("signal.dct", "spectral.dct")
def dct(
  input: TensorLike,
  type: int = 2,
  n: TensorLike = None,
  axis: int = -1,
  norm: str | None = None,
  name: str | None = None,
) -> Tensor:
  """Returns the cosine transform of the last axis, scaled like `scipy.fftpack.dct`.

  Args:
    input: float32 signals.
    type: 1, 2 or 3.
    n: The length that the signals are first cut or padded to, if any.
    axis: Must be -1.
    norm: "ortho" makes a transform of type 2 or 3 orthonormal.
    name: The name scope.
  """
  with ops.name_scope(name, "dct", [input]):
    x = shape_ops.as_signal(ops.convert_to_tensor(input, dtypes.float32), "input")
    if n is not None:
      x = shape_ops.resized(x, -1, shape_ops.as_length(n, "n", 1))
    _check(x, type, axis, norm)
    if type == 1:
      return math_ops.real(fft_ops.rfft(array_ops.concat([x, x[..., -2:0:-1]], -1)))

    size = shape_ops.size_of(x, -1)
    period = math_ops.cast(2 * size, dtypes.float32)
    bins = math_ops.cast(math_ops.range(size), dtypes.float32)
    shifts = math_ops.exp(math_ops.complex(0.0, math.pi * bins / period))
    if norm:
      is_first = math_ops.cast(math_ops.equal(bins, 0), dtypes.float32)
      weights = (2 ** ((-is_first if type == 2 else is_first) / 2)) * math_ops.rsqrt(period)
      shifts *= math_ops.cast(weights, dtypes.complex64)
    if type == 2:
      return 2 * math_ops.real(fft_ops.rfft(x, [2 * size])[..., :size] * math_ops.conj(shifts))
    spectrum = math_ops.cast(x, dtypes.complex64) * shifts
    return period * fft_ops.irfft(spectrum, [2 * size])[..., :size]


@tf_export("signal.idct", "spectral.idct")
def idct(
  input: TensorLike,
  type: int = 2,
  n: TensorLike = None,
  axis: int = -1,
  norm: str | None = None,
  name: str | None = None,
) -> Tensor:
  """Inverts the `dct` of that `type`; exactly if `norm` is "ortho", and up to a factor if not."""
  return dct(input, {2: 3, 3: 2}.get(type, type), n, axis, norm, name)
