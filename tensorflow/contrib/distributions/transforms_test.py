import numpy as np
import pytest
from scipy import stats

import tensorflow as tf
from tensorflow.contrib import distributions as ds
from tensorflow.contrib.distributions import bijectors


@pytest.fixture(autouse=True)
def session():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


@pytest.mark.parametrize(
  "bijector",
  [
    bijectors.Identity(),
    bijectors.Sigmoid(),
    bijectors.Softplus(2.0),
    bijectors.AffineScalar(1.0, -3.0),
    bijectors.Chain([bijectors.Invert(bijectors.Softplus()), bijectors.Exp()]),
  ],
)
def test_inverses_and_slopes(bijector, session):
  x = tf.constant([[-1.0, 0.5], [0.1, 2.0]], tf.float64)
  y = bijector.forward(x)
  expected = np.log(abs(tf.gradients(y, x)[0].eval())).sum(1)
  np.testing.assert_allclose(bijector.inverse(y).eval(), x.eval())
  np.testing.assert_allclose(bijector.forward_log_det_jacobian(x, 1).eval(), expected)
  np.testing.assert_allclose(bijector.inverse_log_det_jacobian(y, 1).eval(), -expected)


def test_a_log_normal(session):
  d = ds.TransformedDistribution(ds.Normal(0.0, 0.5), bijectors.Exp())
  actual, expected = session.run([d.prob(2.0), d.cdf(2.0), d.quantile(0.3)]), stats.lognorm(0.5)
  np.testing.assert_allclose(actual, [expected.pdf(2), expected.cdf(2), expected.ppf(0.3)], 1e-5)


@pytest.mark.parametrize("axis", [None, 0, (0, -1)])
@pytest.mark.parametrize("method", ["lower", "higher", "nearest"])
def test_percentile(axis, method):
  x = np.random.default_rng(0).random([5, 3, 4])
  expected = np.percentile(x, 37, axis, method=method, keepdims=True)
  np.testing.assert_array_equal(ds.percentile(x, 37, axis, method, True).eval(), expected)


def test_fill_triangular():
  x = [1, 2, 3, 4, 5, 6]
  assert ds.fill_triangular(x).eval().tolist() == [[4, 0, 0], [6, 5, 0], [3, 2, 1]]
  upper = ds.matrix_diag_transform(ds.fill_triangular(x, upper=True), tf.negative)
  assert upper.eval().tolist() == [[-1, 2, 3], [0, -5, 6], [0, 0, -4]]
