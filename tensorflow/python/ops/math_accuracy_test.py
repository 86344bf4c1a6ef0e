"""The vector loops and the two drivers, on sizes and values that the op table does not reach."""

import math

import numpy as np
import pytest

import tensorflow as tf


@pytest.fixture
def run():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session.run


FUNCTIONS = {
  "exp": np.exp,
  "expm1": np.expm1,
  "log": np.log,
  "log1p": np.log1p,
  "tanh": np.tanh,
  "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
  "softplus": lambda x: np.logaddexp(x, 0),
  "rsqrt": lambda x: 1 / np.sqrt(x),
  "erf": np.vectorize(math.erf),
  "sin": np.sin,
  "cos": np.cos,
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_float32_functions_are_within_4_ulp(name, run):
  sizes = np.concatenate([np.geomspace(1e-30, 3e38, 50_000), np.linspace(0, 110, 50_000)])
  x = np.concatenate([sizes, -sizes[sizes > 0], [1, -1, np.inf, -np.inf, np.nan]]).astype("f")
  with np.errstate(all="ignore"):
    exact = FUNCTIONS[name](x.astype(np.float64))
    rounded = exact.astype(np.float32)
  actual = run(getattr(tf.math, name)(x))
  finite = np.isfinite(rounded)
  np.testing.assert_array_equal(actual[~finite], rounded[~finite])
  error = np.abs(actual[finite] - exact[finite])
  allowed = np.maximum(4 * np.spacing(np.abs(rounded[finite])), 2 * np.finfo("f").tiny)
  assert list(x[finite][~(error <= allowed)]) == []


@pytest.mark.parametrize("name", ["exp", "log", "log1p", "tanh", "sigmoid", "softplus"])
def test_float64_functions_are_within_4_ulp(name, run):
  sizes = np.concatenate([np.geomspace(1e-300, 1e308, 20_000), np.linspace(0, 750, 20_000)])
  sizes = np.concatenate([sizes, np.linspace(0, 3, 20_000)])
  x = np.concatenate([sizes, -sizes[sizes > 0], [1, -1, np.inf, -np.inf, np.nan]])
  with np.errstate(all="ignore"):
    exact = FUNCTIONS[name](x.astype(np.longdouble))
    rounded = exact.astype(np.float64)
  actual = run(getattr(tf.math, name)(x))
  finite = np.isfinite(rounded)
  np.testing.assert_array_equal(actual[~finite], rounded[~finite])
  error = np.abs(actual[finite] - exact[finite])
  allowed = np.maximum(4 * np.spacing(np.abs(rounded[finite])), 2 * np.finfo("d").tiny)
  assert list(x[finite][~(error <= allowed)]) == []


@pytest.mark.parametrize("power", [2, 1, 3, 0.5, -0.5, 0, 1.7])
def test_shortcuts_for_common_powers(power, run):
  x = np.repeat(np.float32([0, 0.3, 7, -2, np.inf, -np.inf, np.nan]), 16)
  with np.errstate(all="ignore"):
    expected = np.power(x, np.full(x.shape, power, np.float64))
  np.testing.assert_allclose(run(tf.pow(x, power)), expected, rtol=3e-7)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int8, np.int64, np.complex128])
def test_broadcasting_matches_numpy(dtype, run):
  rng = np.random.default_rng(0)
  for _ in range(60):
    shape = rng.choice([1, 2, 3, 7, 33, 150, 700], rng.integers(1, 6))
    while shape.prod() > 300_000:
      shape[rng.integers(len(shape))] = 2
    x, y = (
      rng.integers(-50, 50, np.where(rng.random(len(shape)) < 0.3, 1, shape)[skip:]).astype(dtype)
      for skip in rng.permutation([0, rng.integers(len(shape))])
    )
    difference, same = run([tf.subtract(x, y), tf.equal(x, y)])
    assert np.array_equal(difference, x - y), (x.shape, y.shape)
    assert np.array_equal(same, x == y), (x.shape, y.shape)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32])
def test_reductions_match_numpy(dtype, run):
  rng = np.random.default_rng(1)
  for _ in range(60):
    shape = rng.choice([1, 2, 5, 33, 130, 600, 2100], rng.integers(1, 6))
    while shape.prod() > 400_000:
      shape[rng.integers(len(shape))] = 2
    x = rng.integers(-999, 999, shape).astype(dtype)
    axes = tuple(int(axis) for axis in np.flatnonzero(rng.random(len(shape)) < 0.5))
    total, least = run([tf.reduce_sum(x, axes), tf.reduce_min(x, axes)])
    assert np.array_equal(total, x.sum(axes)), (shape, axes)
    assert np.array_equal(least, x.min(axes)), (shape, axes)


@pytest.mark.parametrize("shape", [[4_000_000], [2_000_000, 2], [125_000, 32]])
@pytest.mark.parametrize("value", [0.1, 0.7, 1.3])
def test_long_sums_are_accurate(shape, value, run):
  total = run(tf.reduce_sum(tf.fill(shape, value), 0))
  np.testing.assert_allclose(total, float(np.float32(value)) * shape[0], rtol=1e-6)


def test_sums_do_not_depend_on_threads():
  x = np.random.default_rng(2).normal(size=[9000, 40]).astype(np.float32)
  results = []
  for threads in 1, 3:
    config = tf.ConfigProto(intra_op_parallelism_threads=threads)
    with tf.Graph().as_default(), tf.Session(config=config) as session:
      results.append(session.run(tf.concat([tf.reduce_sum(x, 0), [tf.reduce_sum(x)]], 0)))
  np.testing.assert_array_equal(*results)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_extremes_keep_a_nan_wherever_it_is(dtype, run):
  x = np.where(np.eye(45), np.nan, 1).astype(dtype)
  extremes = [reduce(x, axis) for reduce in (tf.reduce_max, tf.reduce_min) for axis in (0, 1)]
  assert np.isnan(run(extremes)).all()


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64])
def test_the_least_integer_over_minus_one_wraps(dtype, run):
  least = np.array(np.iinfo(dtype).min, dtype)
  assert run([tf.floordiv(least, -1), tf.truncatediv(least, -1)]) == [least, least]


def test_reductions_of_nothing(run):
  nothing = tf.zeros([0])
  assert run([tf.reduce_max(nothing), tf.reduce_min(nothing)]) == [-np.inf, np.inf]
  assert np.isnan(run(tf.reduce_mean(nothing)))
  assert run(tf.reduce_mean(tf.zeros([0], tf.int32))) == 0
  assert run(tf.reduce_max(tf.zeros([0], tf.int8))) == -128


def test_a_mean_of_integers_does_not_overflow(run):
  assert run(tf.reduce_mean([2**31 - 1, 2**31 - 3])) == 2**31 - 2
