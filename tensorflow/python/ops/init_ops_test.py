import numpy as np
import pytest

import tensorflow as tf


def run(tensor):
  with tf.Session() as sess:
    return sess.run(tensor)


@pytest.mark.parametrize(
  "initializer, variance",
  [
    (tf.random_normal_initializer(stddev=2, seed=1), 4),
    (tf.truncated_normal_initializer(seed=1), 0.774),
    (tf.random_uniform_initializer(-3, 3, seed=1), 3),
    (tf.uniform_unit_scaling_initializer(2.0, seed=1), 4 / 200),
    (tf.variance_scaling_initializer(3.0, "fan_out", "untruncated_normal", seed=1), 3 / 400),
    (tf.glorot_uniform_initializer(seed=1), 2 / 600),
    (tf.glorot_normal_initializer(seed=1), 2 / 600),
    (tf.initializers.he_normal(seed=1), 2 / 200),
    (tf.initializers.he_uniform(seed=1), 2 / 200),
    (tf.initializers.lecun_normal(seed=1), 1 / 200),
    (tf.initializers.lecun_uniform(seed=1), 1 / 200),
  ],
)
def test_random_initializers(initializer, variance):
  rebuilt = type(initializer).from_config(initializer.get_config())
  values, again = run([initializer([4, 50, 100]), rebuilt([4, 50, 100])])
  assert np.mean(values**2) == pytest.approx(variance, rel=0.03)
  np.testing.assert_array_equal(values, again)


def test_fixed_initializers():
  assert run(tf.zeros_initializer()([2], tf.int64)).tolist() == [0, 0]
  assert run(tf.ones_initializer(tf.bool)([1])).tolist() == [True]
  assert run(tf.constant_initializer([1, 2])([3])).tolist() == [1, 2, 2]
  assert run(tf.initializers.identity(2.0)([2, 3])).tolist() == [[2, 0, 0], [0, 2, 0]]


def test_bad_arguments():
  with pytest.raises(TypeError, match="Invalid type for initial value"):
    tf.constant_initializer(tf.constant(1))
  with pytest.raises(ValueError, match="Expected floating point"):
    tf.random_normal_initializer(dtype=tf.int32)
  with pytest.raises(ValueError, match="sideways"):
    tf.variance_scaling_initializer(mode="sideways")


@pytest.mark.parametrize("shape", [(4, 4), (2, 5), (3, 2, 4)])
def test_orthogonal(shape):
  matrix = run(tf.orthogonal_initializer(3.0)(shape)).reshape(-1, shape[-1])
  np.testing.assert_allclose(np.linalg.svd(matrix, compute_uv=False), 3, rtol=1e-5)


def test_orthogonal_gives_tensorflows_values_for_a_seed():
  expected = [[-1.97889, 0.159345, 0.242077], [-0.074047, -1.893112, 0.640815]]
  np.testing.assert_allclose(run(tf.orthogonal_initializer(2.0, 1)([2, 3])), expected, atol=1e-5)
  with pytest.raises(ValueError, match="two-dimensional"):
    tf.orthogonal_initializer()([3])
