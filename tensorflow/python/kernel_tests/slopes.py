"""A gradient check for functions whose inputs or outputs may be complex."""

import numpy as np
import pytest

import tensorflow as tf


def draw(rng, shape, dtype):
  """Returns standard normal values of a real or complex type."""
  real, imaginary = rng.normal(size=(2, *shape))
  return np.asarray(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real, dtype)


def check_slope(function, value, step=1e-6, tolerance=1e-5, static_shape=True):
  """Compares the gradient of a random mix of the outputs with a central difference."""
  rng = np.random.default_rng(0)
  x = tf.placeholder(value.dtype, value.shape if static_shape else None)
  y = function(x)
  output = y.eval({x: value})
  loss = tf.real(tf.reduce_sum(y * draw(rng, output.shape, output.dtype)))
  direction = draw(rng, value.shape, value.dtype)
  after, before = (loss.eval({x: value + offset * direction}) for offset in (step, -step))
  gradient = tf.convert_to_tensor(tf.gradients(loss, x)[0]).eval({x: value})
  assert gradient.shape == value.shape
  expected = pytest.approx((after - before) / (2 * step), rel=tolerance, abs=tolerance)
  assert np.vdot(gradient, direction).real == expected
