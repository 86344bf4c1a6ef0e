"""Initializers of convolutions that keep the norm of their input (Xiao et al., 2018)."""

from typing import Any

import tensorflow as tf
from tensorflow.python.ops import init_ops

__all__ = [
  "convolutional_delta_orthogonal",
  "convolutional_orthogonal_1d",
  "convolutional_orthogonal_2d",
  "convolutional_orthogonal_3d",
]


class _OrthogonalKernel(init_ops.Orthogonal):
  """Starts from a 1 x 1 kernel with orthonormal rows, and widens it along each axis."""

  ranks: tuple[int, ...]

  def _widen(self, kernel: tf.Tensor, axis: int, size: int) -> tf.Tensor:
    """Each round delays a random subspace of the channels by one place, which keeps norms."""
    channels, dtype = int(kernel.shape[-1]), kernel.dtype
    for i in range(1, size):
      seed = None if self.seed is None else self.seed + axis * size + i
      basis = init_ops.Orthogonal(seed=seed)([channels, channels], dtype)
      basis *= tf.round(tf.random_uniform([channels], dtype=dtype, seed=seed))
      delayed = tf.tensordot(kernel, tf.matmul(basis, basis, transpose_b=True), 1)
      kernel = _pad(kernel - delayed, axis, 0, 1) + _pad(delayed, axis, 1, 0)
    return kernel

  def _make(self, shape: Any, dtype: tf.DType, full_shape: Any) -> tf.Tensor:
    sizes = tf.TensorShape(shape).as_list()
    if len(sizes) - 2 not in self.ranks:
      raise ValueError(f"{type(self).__name__} cannot initialize a tensor of shape {sizes}")
    *window, inputs, outputs = sizes
    if inputs > outputs:
      raise ValueError(f"In_filters cannot be greater than out_filters: {sizes}")
    kernel = super()._make([outputs, outputs], dtype, None)[:inputs]
    kernel = tf.reshape(kernel, [1] * len(window) + [inputs, outputs])
    for axis, size in enumerate(window):
      kernel = self._widen(kernel, axis, size)
    return kernel


def _pad(x: tf.Tensor, axis: int, before: int, after: int) -> tf.Tensor:
  return tf.pad(x, [(before, after) if i == axis else (0, 0) for i in range(len(x.shape))])


class convolutional_delta_orthogonal(_OrthogonalKernel):
  """An orthogonal matrix at the window's centre, and zeros around it."""

  ranks = (1, 2, 3)

  def _widen(self, kernel: tf.Tensor, axis: int, size: int) -> tf.Tensor:
    return _pad(kernel, axis, (size - 1) // 2, size // 2)


class convolutional_orthogonal_1d(_OrthogonalKernel):
  """A random orthogonal convolution of sequences."""

  ranks = (1,)


class convolutional_orthogonal_2d(_OrthogonalKernel):
  """A random orthogonal convolution of images."""

  ranks = (2,)


class convolutional_orthogonal_3d(_OrthogonalKernel):
  """A random orthogonal convolution of volumes."""

  ranks = (3,)
