"""What the op table cannot say of linear algebra: products of factors, and complex gradients."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.kernel_tests.slopes import check_slope, draw

RNG = np.random.default_rng(0)


@pytest.fixture(autouse=True)
def session():
  with tf.Graph().as_default(), tf.Session() as sess:
    yield sess


each_field = pytest.mark.parametrize("dtype", [np.float64, np.complex128])


def adjoint(a):
  return a.swapaxes(-1, -2).conj()


def close(actual, expected):
  assert np.shape(actual) == np.shape(expected)
  np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-9)


@each_field
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (3, 5), (70, 55), (0, 2), (2, 0)])
def test_qr_and_svd_multiply_back(session, shape, full, dtype):
  a, count = draw(RNG, (2, *shape), dtype), min(shape)
  (q, r), (s, u, v) = session.run([tf.qr(a, full), tf.svd(a, full)])
  close(q @ r, a)
  close(r, np.triu(r))
  close(u[..., :count] * s[:, None] @ adjoint(v[..., :count]), a)
  close(tf.svd(a, compute_uv=False).eval(), s)
  for vectors in q, u, v:
    size = vectors.shape[1] if full else count
    close(adjoint(vectors) @ vectors, [np.eye(size)] * 2)


@each_field
@pytest.mark.parametrize("size", [1, 4, 70])
def test_square_factors_multiply_back(session, size, dtype):
  a, b = draw(RNG, (size, size), dtype), draw(RNG, (size, 2), dtype)
  positive = a @ adjoint(a) + np.eye(size)
  (lu, order), (e, v) = session.run([tf.linalg.lu(a), tf.self_adjoint_eig(positive)])
  close((np.tril(lu, -1) + np.eye(size)) @ np.triu(lu), a[order])
  close(v * e @ adjoint(v), positive)
  close(tf.self_adjoint_eigvals(positive).eval(), e)
  close(positive @ tf.cholesky_solve(tf.cholesky(positive), b).eval(), b)
  close(tf.linalg.logdet(positive).eval(), np.linalg.slogdet(positive)[1])


@pytest.mark.parametrize("size", [2, 20])
def test_svd_of_a_matrix_that_is_not_finite_is_nan(session, size):
  for part in session.run(tf.svd(np.full((size + 1, size), np.inf))):
    assert np.isnan(part).all()


def test_spectral_norm():
  a = draw(RNG, (3, 2, 4), np.float64)
  norm = tf.norm(a, 2, [-1, 0])
  assert norm.shape == [2]
  close(norm.eval(), np.linalg.norm(a, 2, (-1, 0)))


def _positive(a):
  return tf.matmul(a, a, adjoint_a=True) + tf.eye(3, dtype=a.dtype)


def _polar_factor(a):
  _, u, v = tf.svd(a)
  return tf.matmul(u, v, adjoint_b=True)


FUNCTIONS = {
  "cholesky": lambda a: tf.cholesky(_positive(a)),
  "inverse": lambda a: tf.matrix_inverse(a[:3], adjoint=True),
  "det": lambda a: tf.linalg.det(a[:3]),
  "slogdet": lambda a: tf.stack(tf.linalg.slogdet(a[:3])),
  "solve": lambda a: tf.matrix_solve(a[:3], a[1:]),
  "triangular_solve": lambda a: tf.matrix_triangular_solve(a[:3], a[1:], adjoint=True),
  "tall_lstsq": lambda a: tf.matrix_solve_ls(a[:, :2], a, 0.1),
  "wide_lstsq": lambda a: tf.matrix_solve_ls(a[:2], a[2:], 0.1),
  "qr": lambda a: tf.concat(tf.qr(a), 0),
  "eigh": lambda a: abs(tf.linalg.eigh(_positive(a))[1]),
  "singular_values": lambda a: tf.svd(a, compute_uv=False),
  "tall_svd": _polar_factor,
  "wide_svd": lambda a: _polar_factor(a[:2]),
  "full_svd": lambda a: abs(tf.svd(a, full_matrices=True)[1]),
}


@each_field
@pytest.mark.parametrize("name", FUNCTIONS)
def test_gradient(name, dtype):
  check_slope(FUNCTIONS[name], draw(np.random.default_rng(1), (4, 3), dtype))


@pytest.mark.parametrize(
  ("function", "error", "text"),
  [
    (lambda a: tf.qr(a).q, NotImplementedError, "square r"),
    (lambda a: tf.svd(a, full_matrices=True)[1], NotImplementedError, "full_matrices"),
    (lambda a: tf.matrix_solve_ls(a, a, fast=False), ValueError, "fast=False"),
  ],
)
def test_undefined_gradients_are_refused(function, error, text):
  a = tf.ones([2, 4])
  with pytest.raises(error, match=text):
    tf.gradients(function(a), a)


@pytest.mark.parametrize("shape", [(40, 40), (90, 33), (33, 90)])
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("smallest", [0.5, 1e-12, 0])
def test_large_float32_svd_is_exact_to_the_largest_values_last_bits(shape, full, smallest):
  random, count = np.random.RandomState(0), min(shape)
  left, right = (np.linalg.qr(random.randn(size, count))[0] for size in shape)
  a = (left * 1e20 * smallest ** np.linspace(0, 1, count) @ right.T).astype("f")
  with tf.Graph().as_default(), tf.Session() as session:
    s, u, v = session.run(tf.svd(a, full_matrices=full))
  assert (np.diff(s) <= 0).all()
  np.testing.assert_allclose(s, np.linalg.svd(a.astype("d"))[1], atol=2e13)
  np.testing.assert_allclose(u[:, :count] * s @ v[:, :count].T, a, atol=2e13)
  for basis in u, v:
    np.testing.assert_allclose(basis.T @ basis, np.eye(basis.shape[1]), atol=1e-6)


def test_an_inverse_of_many_columns():
  a = np.random.RandomState(0).randn(150, 150)
  with tf.Graph().as_default(), tf.Session() as session:
    np.testing.assert_allclose(session.run(tf.matrix_inverse(a)) @ a, np.eye(150), atol=1e-10)
