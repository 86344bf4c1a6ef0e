import math

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import gen_random_ops


def run(fetches, feeds=None):
  with tf.Session() as sess:
    return sess.run(fetches, feeds)


# What TensorFlow 1.14 yields in its first two runs.
STREAMS = [
  (lambda: tf.random_uniform([2], seed=1), [0.2390374, 0.9203995, 0.3430498, 0.1896193]),
  (
    lambda: tf.random_uniform([2], dtype=tf.float64, seed=1),
    [0.9122999, 0.4040997, 0.7443983, 0.5264661],
  ),
  (lambda: tf.random_uniform([4], -5, 90, tf.int32, seed=1), [2, 49, 33, 52, 46, 58, 29, 53]),
  (lambda: tf.random_uniform([4], -5, 90, tf.int64, seed=1), [41, -5, 51, 19, 44, -3, 60, 61]),
  (lambda: tf.random_normal([2], seed=1), [-0.8113182, 1.484599, 1.358777, 0.5417413]),
  (
    lambda: tf.truncated_normal([3000], seed=1)[-2:],
    [0.02810239, 1.509729, -0.7024363, -0.4711632],
  ),
  (lambda: tf.random_shuffle(tf.range(6), seed=1), [3, 5, 0, 4, 1, 2, 5, 4, 2, 0, 3, 1]),
  (lambda: tf.multinomial([[0.0, 1, 0, 1]], 5, seed=1)[0], [3, 1, 3, 3, 1, 1, 0, 3, 3, 1]),
  (lambda: tf.random_gamma([], [0.5, 3.0], seed=1), [0.3863765, 1.676332, 0.2671895, 1.965702]),
  (lambda: tf.random_poisson([3.0, 50.0], [], seed=1), [5, 50, 7, 47]),
  (lambda: tf.random.stateless_uniform([2], [1, 2]), [0.8440604, 0.1920453] * 2),
]


@pytest.mark.parametrize(("build", "expected"), STREAMS)
def test_seeded_streams_are_those_of_tensorflow_in_every_session(build, expected):
  tensor = build()
  for _ in range(2):
    with tf.Session() as sess:
      np.testing.assert_allclose([*sess.run(tensor), *sess.run(tensor)], expected, atol=2e-6)


def philox(key, stream, positions):
  x = [positions & 0xFFFFFFFF, positions >> 32, positions * 0 + stream, positions * 0]
  for i in range(10):
    keys = (key + i * 0x9E3779B9) % 2**32, i * 0xBB67AE85 % 2**32
    a, b = x[0] * 0xD2511F53, x[2] * 0xCD9E8D57
    x = [b >> 32 ^ x[1] ^ keys[0], b & 0xFFFFFFFF, a >> 32 ^ x[3] ^ keys[1], a & 0xFFFFFFFF]
  return np.stack(x, 1).ravel()


def test_vector_loop_is_philox_even_where_the_counter_carries():
  size = tf.placeholder(tf.int32, [])
  uniform = gen_random_ops.random_uniform([size], tf.float32, seed=3, seed2=5)
  skipped = [2**20] * 15 + [2**20 - 1]  # Each output reserves 256 blocks.
  with tf.Session() as sess:
    for n in skipped:
      sess.run(uniform.op, {size: n})
    sess.run(uniform.op, {size: 0})
    actual = sess.run(uniform, {size: 40000})
  positions = np.arange(10000, dtype=np.uint64) + np.uint64(sum(skipped) * 256)
  np.testing.assert_array_equal(actual, (philox(3, 5, positions) & 0x7FFFFF) / 2**23)


def test_graph_seed_repeats_and_no_seed_does_not():
  unseeded = tf.random_normal([8])
  tf.set_random_seed(0)
  a, b = tf.random_normal([8]), tf.random_normal([8])
  first, second = run([unseeded, a, b]), run([unseeded, a, b])
  assert (first[0] != second[0]).all()
  assert (first[1] != first[2]).all()
  np.testing.assert_array_equal(first[1:], second[1:])


@pytest.mark.parametrize("dtype", [tf.float32, tf.float64, tf.float16, tf.bfloat16])
def test_moments_and_bounds(dtype):
  n, seed = [50001], [3, 4]
  cases = [
    (tf.random_uniform(n, -1, 3, dtype, 1), 4 / 12**0.5, 2),
    (tf.random.stateless_uniform(n, seed, -1, 3, dtype), 4 / 12**0.5, 2),
    (tf.random_normal(n, 1, 2, dtype, 1), 2, 12),
    (tf.random.stateless_normal(n, seed, 1, 2, dtype), 2, 12),
    (tf.truncated_normal(n, 1, 2, dtype, 1), 2 * 0.8796, 4),
    (tf.random.stateless_truncated_normal(n, seed, 1, 2, dtype), 2 * 0.8796, 4),
  ]
  for tensor, stddev, reach in cases:
    x = run(tf.cast(tensor, tf.float64))
    assert (x.mean(), x.std()) == pytest.approx((1, stddev), abs=0.04)
    assert abs(x - 1).max() <= reach


@pytest.mark.parametrize("dtype", [tf.int32, tf.int64])
def test_integers_cover_their_range(dtype):
  assert set(run(tf.random.stateless_uniform([99], [1, 2], -2, 3, dtype))) == {-2, -1, 0, 1, 2}
  wide = run(tf.random_uniform([99], dtype.min, dtype.max, dtype, seed=1))
  assert wide.min() < dtype.min / 2 and wide.max() > dtype.max / 2


def test_shapes():
  size = tf.placeholder(tf.int32, [])
  assert tf.random_normal([size, 3]).shape.as_list() == [None, 3]
  assert run(tf.random_uniform([])).shape == ()
  assert run(tf.truncated_normal([0, 3])).shape == (0, 3)
  assert run(tf.random_uniform([0], 0, 0, tf.int32)).shape == (0,)
  assert run(tf.random_gamma([2], [1.0, 2, 3], [[1.0], [2]])).shape == (2, 2, 3)


def test_shuffle_moves_whole_rows():
  rows = np.array([[b"%d" % i, b"%d!" % i] for i in range(20)], object)
  shuffled = run(tf.random_shuffle(rows, seed=1)).tolist()
  assert shuffled != rows.tolist() and sorted(shuffled) == sorted(rows.tolist())
  assert run(tf.random_shuffle(7)) == 7


def test_categorical_follows_softmax():
  logits = np.tile([1000, -np.inf, 1000 + math.log(3)], [301, 1])
  for draws in run(
    [
      tf.random.categorical(logits, 101, tf.int32, seed=1),
      tf.random.stateless_categorical(logits, 101, [1, 2]),
    ]
  ):
    assert np.bincount(draws.ravel()) / draws.size == pytest.approx([0.25, 0, 0.75], abs=0.01)
    assert len(np.unique(draws, axis=0)) == len(draws)


def test_gamma_and_poisson_have_their_parameter_as_mean_and_variance():
  parameters = np.array([0.2, 1, 7, 40, 3000])
  gamma = tf.random_gamma([40000], parameters, dtype=tf.float64, seed=1)
  for x in run([gamma, tf.random_poisson(parameters, [40000], tf.int64, seed=1)]):
    np.testing.assert_allclose([x.mean(0), x.var(0)], [parameters] * 2, rtol=0.08)


def test_gamma_gradient_is_that_of_the_mean():
  alpha = tf.constant([0.05, 0.5, 3, 500])
  mean = tf.reduce_mean(tf.random_gamma([20000], alpha, 2.0, seed=1), 0)
  np.testing.assert_allclose(run(tf.gradients(mean, alpha)[0]), 0.5, rtol=0.05)


def test_random_crop_reaches_every_offset():
  crop = tf.random_crop(np.arange(12).reshape(3, 4), [2, 3], seed=1)
  assert crop.shape.as_list() == [2, 3]
  with tf.Session() as sess:
    assert {sess.run(crop)[0, 0] for _ in range(50)} == {0, 1, 4, 5}


@pytest.mark.parametrize(
  ("build", "text"),
  [
    (lambda: tf.random_normal([2, -3]), "-3 must be >= 0"),
    (lambda: tf.random_normal([[2]]), "must be rank 1"),
    (lambda: tf.random_uniform([2], dtype=tf.int32), "Must specify maxval"),
    (lambda: tf.random_uniform([2], 4, 4, tf.int32), "Need minval < maxval"),
    (lambda: tf.multinomial([[0.0]], -1), "num_samples should be nonnegative"),
    (lambda: tf.multinomial([[]], 1), "num_classes should be positive"),
    (lambda: tf.random.stateless_normal([2], [1]), r"seed must have shape \[2\]"),
    (lambda: tf.random_crop([1, 2], [3]), "Need value.shape >= size"),
  ],
)
def test_bad_arguments(build, text):
  with pytest.raises((ValueError, tf.errors.InvalidArgumentError), match=text):
    run(build())


def test_parameterized_truncated_normal():
  """The bounds call for each kind of proposal, on both sides of the mean."""
  from tensorflow.python.ops import random_ops

  low, high = np.transpose([(-2, 2), (-0.5, 1), (0.1, 9), (6, 6.1), (-12, -4), (0, 2)])
  with tf.Graph().as_default(), tf.Session() as sess:
    draw = random_ops.parameterized_truncated_normal
    z = (sess.run(draw([6, 20000], 1, 2, 1 + 2 * low, 1 + 2 * high, tf.float64, seed=1)) - 1) / 2
    with pytest.raises(tf.errors.InvalidArgumentError, match="stddev 0"):
      sess.run(draw([1], stddevs=0.0))
  grid = np.linspace(low, high, 20000, axis=1)
  shares = np.cumsum(np.exp(-(grid**2) / 2), 1)
  for samples, points, share in zip(z, grid, shares / shares[:, -1:]):
    assert points[0] <= samples.min() <= samples.max() <= points[-1]
    assert np.abs(np.searchsorted(np.sort(samples), points) / 20000 - share).max() < 0.015
