"""Linear operators that convolve, wrapping around, and so are diagonal after an FFT."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, check_ops, math_ops
from tensorflow.python.ops.linalg.linear_operator import Hint, LinearOperator, adjoint_if, agreed
from tensorflow.python.ops.signal import fft_ops
from tensorflow.python.util.tf_export import tf_export

_TRANSFORMS = {
  1: (fft_ops.fft, fft_ops.ifft),
  2: (fft_ops.fft2d, fft_ops.ifft2d),
  3: (fft_ops.fft3d, fft_ops.ifft3d),
}


class _Circulant(LinearOperator):
  """Takes a vector for a flattened signal with `block_depth` axes: the last ones of `spectrum`."""

  block_depth: int

  def __init__(
    self,
    spectrum: TensorLike,
    input_output_dtype: Any = dtypes.complex64,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = True,
    name: str | None = None,
  ) -> None:
    spectrum = ops.convert_to_tensor(spectrum, name="spectrum")
    spectrum.shape.with_rank_at_least(self.block_depth)
    is_wide = spectrum.dtype.real_dtype == dtypes.float64
    self.spectrum = math_ops.cast(spectrum, dtypes.complex128 if is_wide else dtypes.complex64)
    if not spectrum.dtype.is_complex:
      is_self_adjoint = agreed("is_self_adjoint", is_self_adjoint, True)
    super().__init__(
      input_output_dtype,
      [spectrum],
      is_non_singular,
      is_self_adjoint,
      is_positive_definite,
      agreed("is_square", is_square, True),
      name,
    )

  @property
  def block_shape(self) -> TensorShape:
    return self.spectrum.shape[-self.block_depth :]

  def block_shape_tensor(self) -> Tensor:
    return array_ops.shape(self.spectrum)[-self.block_depth :]

  def convolution_kernel(self, name: str = "convolution_kernel") -> Tensor:
    return math_ops.cast(_TRANSFORMS[self.block_depth][1](self.spectrum), self.dtype, name=name)

  def assert_hermitian_spectrum(self, name: str = "assert_hermitian_spectrum") -> Operation:
    """Returns an operation that fails unless the kernel is real."""
    kernel = _TRANSFORMS[self.block_depth][1](self.spectrum)
    message = "Spectrum was not Hermitian"
    return check_ops.assert_near(kernel, math_ops.conj(kernel), message=message, name=name)

  def _shape(self) -> TensorShape:
    size = self.block_shape.num_elements()
    return self.spectrum.shape[: -self.block_depth].concatenate([size, size])

  def _shape_tensor(self) -> Tensor:
    size = math_ops.reduce_prod(self.block_shape_tensor())
    return array_ops.concat([array_ops.shape(self.spectrum)[: -self.block_depth], [size, size]], 0)

  def _filtered(self, x: Tensor, gains: Tensor, adjoint: bool) -> Tensor:
    forward, backward = _TRANSFORMS[self.block_depth]
    rows = array_ops.matrix_transpose(math_ops.cast(x, gains.dtype))
    shape = array_ops.concat([array_ops.shape(rows)[:-1], self.block_shape_tensor()], 0)
    gains = array_ops.expand_dims(math_ops.conj(gains) if adjoint else gains, -self.block_depth - 1)
    signals = backward(forward(array_ops.reshape(rows, shape)) * gains)
    shape = array_ops.concat(
      [array_ops.shape(signals)[: -self.block_depth], array_ops.shape(rows)[-1:]], 0
    )
    return math_ops.cast(array_ops.matrix_transpose(array_ops.reshape(signals, shape)), self.dtype)

  def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return self._filtered(adjoint_if(adjoint_arg, x), self.spectrum, adjoint)

  def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return self._filtered(adjoint_if(adjoint_arg, rhs), 1 / self.spectrum, adjoint)

  def _determinant(self) -> Tensor:
    axes = list(range(-self.block_depth, 0))
    return math_ops.cast(math_ops.reduce_prod(self.spectrum, axes), self.dtype)

  def _log_abs_determinant(self) -> Tensor:
    axes = list(range(-self.block_depth, 0))
    return math_ops.reduce_sum(math_ops.log(math_ops.abs(self.spectrum)), axes)


@tf_export("linalg.LinearOperatorCirculant")
class LinearOperatorCirculant(_Circulant):
  """Multiplies the Fourier transforms of vectors by `spectrum`."""

  block_depth = 1


@tf_export("linalg.LinearOperatorCirculant2D")
class LinearOperatorCirculant2D(_Circulant):
  """Multiplies the Fourier transforms of flattened images by `spectrum`."""

  block_depth = 2


@tf_export("linalg.LinearOperatorCirculant3D")
class LinearOperatorCirculant3D(_Circulant):
  """Multiplies the Fourier transforms of flattened volumes by `spectrum`."""

  block_depth = 3
