"""Fourier transforms over the last one, two or three axes."""

from collections.abc import Callable

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_spectral_ops, math_ops
from tensorflow.python.ops.signal import shape_ops
from tensorflow.python.util.tf_export import tf_export

fft = tf_export("signal.fft", "spectral.fft", "fft")(gen_spectral_ops.fft)
fft2d = tf_export("signal.fft2d", "spectral.fft2d", "fft2d")(gen_spectral_ops.fft2d)
fft3d = tf_export("signal.fft3d", "spectral.fft3d", "fft3d")(gen_spectral_ops.fft3d)
ifft = tf_export("signal.ifft", "spectral.ifft", "ifft")(gen_spectral_ops.ifft)
ifft2d = tf_export("signal.ifft2d", "spectral.ifft2d", "ifft2d")(gen_spectral_ops.ifft2d)
ifft3d = tf_export("signal.ifft3d", "spectral.ifft3d", "ifft3d")(gen_spectral_ops.ifft3d)


def _real_transform(
  op: Callable[..., Tensor],
  axes: int,
  x: TensorLike,
  fft_length: TensorLike,
  name: str | None,
  inverse: bool = False,
) -> Tensor:
  with ops.name_scope(name, op.__name__, [x, fft_length]) as name:
    x = ops.convert_to_tensor(x, dtypes.complex64 if inverse else dtypes.float32)
    x.shape.with_rank_at_least(axes)
    if fft_length is None:
      lengths = [shape_ops.size_of(x, axis) for axis in range(-axes, 0)]
      if inverse:
        lengths[-1] = math_ops.maximum(2 * lengths[-1] - 2, 0)
      return op(x, lengths, name)
    fft_length = ops.convert_to_tensor(fft_length, dtypes.int32, name="fft_length")
    fft_length.shape.assert_is_compatible_with([axes])
    known = tensor_util.constant_value(fft_length)
    if known is not None and min(known) < 0:
      raise ValueError(f"fft_length must not be negative: {known}")
    for axis in range(-axes, 0):
      length = fft_length[axis] if known is None else int(known[axis])
      x = shape_ops.resized(x, axis, length // 2 + 1 if inverse and axis == -1 else length)
    return op(x, fft_length, name)


@tf_export("signal.rfft", "spectral.rfft")
def rfft(
  input_tensor: TensorLike, fft_length: TensorLike = None, name: str | None = None
) -> Tensor:
  """Returns the first `n // 2 + 1` bins of the Fourier transform of float32 signals.

  `fft_length` is `[n]`, to which the last axis is cut or padded; by default, that axis's size.
  """
  return _real_transform(gen_spectral_ops.rfft, 1, input_tensor, fft_length, name)


@tf_export("signal.rfft2d", "spectral.rfft2d")
def rfft2d(
  input_tensor: TensorLike, fft_length: TensorLike = None, name: str | None = None
) -> Tensor:
  """Like `rfft`, over the last two axes. Only the last has its bins halved."""
  return _real_transform(gen_spectral_ops.rfft2d, 2, input_tensor, fft_length, name)


@tf_export("signal.rfft3d", "spectral.rfft3d")
def rfft3d(
  input_tensor: TensorLike, fft_length: TensorLike = None, name: str | None = None
) -> Tensor:
  """Like `rfft`, over the last three axes. Only the last has its bins halved."""
  return _real_transform(gen_spectral_ops.rfft3d, 3, input_tensor, fft_length, name)


@tf_export("signal.irfft", "spectral.irfft")
def irfft(
  input_tensor: TensorLike, fft_length: TensorLike = None, name: str | None = None
) -> Tensor:
  """Inverts `rfft`. `fft_length` is the signals' length, in a list; by default, an even one."""
  return _real_transform(gen_spectral_ops.irfft, 1, input_tensor, fft_length, name, inverse=True)


@tf_export("signal.irfft2d", "spectral.irfft2d")
def irfft2d(
  input_tensor: TensorLike, fft_length: TensorLike = None, name: str | None = None
) -> Tensor:
  """Like `irfft`, over the last two axes. Only the last has its bins halved."""
  return _real_transform(gen_spectral_ops.irfft2d, 2, input_tensor, fft_length, name, inverse=True)


@tf_export("signal.irfft3d", "spectral.irfft3d")
def irfft3d(
  input_tensor: TensorLike, fft_length: TensorLike = None, name: str | None = None
) -> Tensor:
  """Like `irfft`, over the last three axes. Only the last has its bins halved."""
  return _real_transform(gen_spectral_ops.irfft3d, 3, input_tensor, fft_length, name, inverse=True)
