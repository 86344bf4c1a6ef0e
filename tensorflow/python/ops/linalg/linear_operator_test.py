import numpy as np
import pytest

import tensorflow as tf

la = tf.linalg
RNG = np.random.default_rng(0)
A, B = RNG.normal(size=(2, 2, 4, 4)) + 1j * RNG.normal(size=(2, 2, 4, 4))
V, W = A[:, 0], B[:, 0]
EYE = np.eye(4)
STEPS = np.subtract.outer(range(4), range(4))
PAIR = [[1, 1], [1, -1]]  # The Fourier transform of length 2.


def adjoint(x):
  return x.conj().swapaxes(-1, -2)


def full(x):
  return la.LinearOperatorFullMatrix(x)


def diag(x):
  return x[..., None] * EYE


OPERATORS = {
  "full": (lambda: full(A), A),
  "unknown shape": (lambda: full(tf.placeholder_with_default(A, None)), A),
  "diag": (lambda: la.LinearOperatorDiag(V), diag(V)),
  "triangular": (lambda: la.LinearOperatorLowerTriangular(A), np.tril(A)),
  "identity": (lambda: la.LinearOperatorIdentity(4, [1], tf.complex128), EYE[None]),
  "scaled": (lambda: la.LinearOperatorScaledIdentity(4, V[:, 0]), diag(V[:, :1])),
  "householder": (
    lambda: la.LinearOperatorHouseholder(V[0]),
    EYE - 2 * np.outer(V[0], V[0].conj()) / np.vdot(V[0], V[0]),
  ),
  "toeplitz": (
    lambda: la.LinearOperatorToeplitz(V, W),
    np.where(STEPS < 0, W[:, -STEPS], V[:, STEPS]),
  ),
  "circulant": (lambda: la.LinearOperatorCirculant(V, tf.complex128), np.fft.ifft(V)[:, STEPS]),
  "circulant 2d": (
    lambda: la.LinearOperatorCirculant2D(V.reshape(2, 2, 2), tf.complex128),
    np.kron(PAIR, PAIR) @ diag(V) @ np.kron(PAIR, PAIR) / 4,
  ),
  "adjoint": (lambda: full(A).H, adjoint(A)),
  "inverse": (lambda: full(A).inverse(), np.linalg.inv(A)),
  "product": (lambda: full(A).matmul(la.LinearOperatorDiag(V[0])), A * V[0]),
  "blocks": (
    lambda: la.LinearOperatorBlockDiag([full(A[:, :1, :1]), full(A[0, 1:, 1:])]),
    A * diag(EYE[0]) + np.pad(A[0, 1:, 1:], (1, 0)),
  ),
  "kronecker": (
    lambda: la.LinearOperatorKronecker([full(A[:, :2, :2]), full(B[0, :2, :2])]),
    np.kron(A[:, :2, :2], B[:1, :2, :2]),
  ),
  "update": (
    lambda: la.LinearOperatorLowRankUpdate(full(A), B[..., :2], V[:, :2], B[..., 2:]),
    A + B[..., :2] * V[:, None, :2] @ adjoint(B[..., 2:]),
  ),
}


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as opened:
    yield opened


def check(sess, pairs):
  tensors, expected = zip(*pairs)
  for i, (actual, wanted) in enumerate(zip(sess.run(tensors), expected)):
    assert np.shape(actual) == np.shape(wanted), i
    np.testing.assert_allclose(actual, wanted, rtol=1e-9, atol=1e-9, err_msg=str(i))


@pytest.mark.parametrize("kind", OPERATORS)
def test_operators_act_as_their_matrices(sess, kind):
  make, matrix = OPERATORS[kind]
  operator, x = make(), B[0, :, :3]
  assert operator.shape.is_compatible_with(matrix.shape)
  sess.run(operator.assert_non_singular())
  check(
    sess,
    [
      (operator.to_dense(), matrix),
      (operator.shape_tensor(), matrix.shape),
      (operator.matmul(x), matrix @ x),
      (operator.matmul(x.T, adjoint=True, adjoint_arg=True), adjoint(matrix) @ x.conj()),
      (operator.solvevec(V[0]), np.linalg.inv(matrix) @ V[0]),
      (operator.solve(x.T, True, True), np.linalg.inv(adjoint(matrix)) @ x.conj()),
      (operator.determinant(), np.linalg.det(matrix)),
      (operator.log_abs_determinant(), np.linalg.slogdet(matrix)[1]),
      (operator.trace(), np.trace(matrix, axis1=-2, axis2=-1)),
    ],
  )


def test_hints_and_checks(sess):
  positive = la.LinearOperatorFullMatrix(A @ adjoint(A), None, True, True)
  check(sess, [(positive.cholesky().to_dense(), np.linalg.cholesky(A @ adjoint(A)))])
  sess.run([positive.assert_positive_definite(), positive.assert_self_adjoint()])
  for failing in full(np.ones([2, 2])).assert_non_singular(), full(-EYE).assert_positive_definite():
    with pytest.raises(tf.errors.InvalidArgumentError):
      sess.run(failing)
  with pytest.raises(NotImplementedError, match="singular"):
    la.LinearOperatorZeros(2).solvevec([1.0, 1.0])
  with pytest.raises(ValueError, match="not compatible"):
    full(A).matmul(B[:, :3])


@pytest.mark.parametrize(
  ("make", "message"),
  [
    (lambda: la.LinearOperatorZeros(2, 3), "need is_square=False"),
    (lambda: la.LinearOperatorCirculant(V.real, is_self_adjoint=False), "is_self_adjoint=False"),
    (lambda: la.LinearOperatorLowerTriangular(A, is_square=False), "is_square=False"),
    (lambda: la.LinearOperatorComposition([full(A[:, :2])] * 2), "4 and 2 are not compatible"),
    (lambda: la.LinearOperatorInversion(full(A[:, :2])), "no inverse"),
    (lambda: la.LinearOperatorBlockDiag([full(A[:, :2])]), "must be square"),
  ],
)
def test_impossible_operators_are_refused(make, message):
  with pytest.raises(ValueError, match=message):
    make()


def test_some_operators_are_square_whatever_is_known_of_their_shape():
  x = tf.placeholder(tf.complex64)
  assert la.LinearOperatorDiag(x).is_square
  assert la.LinearOperatorLowerTriangular(x).is_square
  assert la.LinearOperatorToeplitz(x, x).is_square


def test_exponential(sess):
  matrices = A * np.reshape([0.01, 3], [2, 1, 1])
  values, vectors = np.linalg.eig(matrices)
  x = tf.constant(diag(np.arange(4.0)))
  slope = tf.gradients(tf.trace(la.expm(x)), x)[0]
  expected = vectors @ diag(np.exp(values)) @ np.linalg.inv(vectors)
  check(sess, [(la.expm(matrices), expected), (slope, diag(np.exp(range(4))))])
  assert np.isnan(sess.run(la.expm([[np.inf]]))).all()


def test_tridiagonal(sess):
  matrix = A * (abs(STEPS) < 2)
  upper, main, lower = (np.diagonal(A, k, 1, 2) for k in (1, 0, -1))
  compact = np.stack([np.c_[upper, V[:, 0]], main, np.c_[V[:, 0], lower]], 1)
  for layout, given in ("matrix", A), ("sequence", (upper, main, lower)), ("compact", compact):
    check(
      sess,
      [
        (la.tridiagonal_matmul(given, B, layout), matrix @ B),
        (la.tridiagonal_solve(given, V, layout), np.linalg.solve(matrix, V[..., None])[..., 0]),
        (
          la.tridiagonal_solve(given, B.swapaxes(1, 2), layout, transpose_rhs=True),
          np.linalg.solve(matrix, B).swapaxes(1, 2),
        ),
      ],
    )
  with pytest.raises(ValueError, match="cannot lie beside"):
    la.tridiagonal_solve(([1.0], [1.0] * 3, [1.0] * 3), [1.0] * 3, "sequence")


def test_a_real_circulant_recovers_its_kernel(sess):
  operator = la.LinearOperatorCirculant(np.fft.fft(V.real), tf.float64)
  sess.run(operator.assert_hermitian_spectrum())
  check(sess, [(operator.convolution_kernel(), V.real), (operator.to_dense(), V.real[:, STEPS])])
