"""Gradients of Fourier transforms. A transform's adjoint is its inverse, scaled."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.ops.signal import fft_ops, shape_ops


def _points(x: Tensor, axes: int) -> Tensor:
  return math_ops.cast(math_ops.reduce_prod(array_ops.shape(x)[-axes:]), x.dtype)


def _resized_like(grad: Tensor, x: Tensor, axes: int) -> Tensor:
  for axis in range(-axes, 0):
    grad = shape_ops.resized(grad, axis, shape_ops.size_of(x, axis))
  return grad


def _register(suffix: str, axes: int, fft: Any, ifft: Any, rfft: Any) -> None:
  @ops.RegisterGradient(f"FFT{suffix}")
  def _fft_grad(op: Operation, grad: Tensor) -> Tensor:
    return ifft(grad) * _points(grad, axes)

  @ops.RegisterGradient(f"IFFT{suffix}")
  def _ifft_grad(op: Operation, grad: Tensor) -> Tensor:
    return fft(grad) / _points(grad, axes)

  @ops.RegisterGradient(f"RFFT{suffix}")
  def _rfft_grad(op: Operation, grad: Tensor) -> tuple[Tensor, None]:
    x, lengths = op.inputs
    signal = math_ops.real(ifft(shape_ops.resized(grad, -1, lengths[-1])))
    return _resized_like(signal * _points(signal, axes), x, axes), None

  @ops.RegisterGradient(f"IRFFT{suffix}")
  def _irfft_grad(op: Operation, grad: Tensor) -> tuple[Tensor, None]:
    x, lengths = op.inputs
    spectrum = rfft(grad / _points(grad, axes))
    # A bin stands for its mirror image too, unless it is its own.
    bins = math_ops.range(shape_ops.size_of(spectrum, -1))
    mirrored = math_ops.not_equal(2 * bins % math_ops.maximum(lengths[-1], 1), 0)
    uses = math_ops.cast(1 + math_ops.cast(mirrored, dtypes.float32), x.dtype)
    return _resized_like(spectrum * uses, x, axes), None


_register("", 1, fft_ops.fft, fft_ops.ifft, fft_ops.rfft)
_register("2D", 2, fft_ops.fft2d, fft_ops.ifft2d, fft_ops.rfft2d)
_register("3D", 3, fft_ops.fft3d, fft_ops.ifft3d, fft_ops.rfft3d)
