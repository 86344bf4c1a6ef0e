import numpy as np
import pytest
from scipy import special, stats

import tensorflow as tf
from tensorflow.contrib import distributions as ds
from tensorflow.python.ops.distributions import special_math

A, B = np.array([5.5, 7.0]), np.array([1.5, 0.6])
P = special.expit(B)
SCALAR = {
  "Normal": ((A, B), stats.norm(A, B)),
  "Laplace": ((A, B), stats.laplace(A, B)),
  "StudentT": ((A, B, B), stats.t(A, B, B)),
  "Uniform": ((B, A), stats.uniform(B, A - B)),
  "Gamma": ((A, B), stats.gamma(A, scale=1 / B)),
  "Exponential": ((B,), stats.expon(scale=1 / B)),
  "Beta": ((A, B), stats.beta(A, B)),
  "Logistic": ((A, B), stats.logistic(A, B)),
  "HalfNormal": ((B,), stats.halfnorm(scale=B)),
  "Chi2": ((A,), stats.chi2(A)),
  "InverseGamma": ((A, B), stats.invgamma(A, scale=B)),
  "Poisson": ((A,), stats.poisson(A)),
  "Geometric": ((B,), stats.geom(P, -1)),
  "Binomial": ((6.0, B), stats.binom(6, P)),
}


def run(fetches, feeds=None):
  with tf.Session() as session:
    return session.run(fetches, feeds)


@pytest.mark.parametrize("name", SCALAR)
def test_against_scipy(name):
  parameters, reference = SCALAR[name]
  d, x = getattr(ds, name)(*parameters), reference.ppf([[0.1], [0.8]])
  continuous = hasattr(reference, "pdf")
  pairs = [
    (d.prob(x), (reference.pdf if continuous else reference.pmf)(x)),
    (d.cdf(x), reference.cdf(x)),
    (d.survival_function(x), reference.sf(x)),
    (d.mean(), reference.mean()),
    (d.stddev(), reference.std()),
  ]
  pairs += [(d.entropy(), reference.entropy())] if continuous else []
  samples, *values = run([d.sample(4000, seed=1), *(ours for ours, _ in pairs)])
  for value, (_, expected) in zip(values, pairs):
    np.testing.assert_allclose(value, expected, rtol=1e-6)
  np.testing.assert_allclose((samples[:, None] <= x).mean(0), reference.cdf(x), atol=0.04)


FAMILIES = {
  "Normal": lambda a: ds.Normal(a, a),
  "Gamma": lambda a: ds.Gamma(a, a + 1),
  "Beta": lambda a: ds.Beta(a, a + 1),
  "Bernoulli": ds.Bernoulli,
  "Dirichlet": ds.Dirichlet,
  "Categorical": ds.Categorical,
  "OneHot": ds.OneHotCategorical,
  "Diag": lambda a: ds.MultivariateNormalDiag(a, a),
  "Full": lambda a: ds.MultivariateNormalFullCovariance(a, tf.matrix_diag(a) + 1),
  "Independent": lambda a: ds.Independent(ds.Normal(a, a), 1),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_samples_bear_out_entropy_and_divergence(name):
  a = tf.placeholder(tf.float32, [None, 3])
  p, q = FAMILIES[name](a), FAMILIES[name](tf.constant([2.0, 2.0, 2.0]))
  x = p.sample(8000, seed=1)
  estimates = [-tf.reduce_mean(d.log_prob(x), 0) for d in (p, q)]
  actual, expected = run(
    [[p.entropy(), p.cross_entropy(q)], estimates], {a: [[1, 2, 3], [2, 1, 1]]}
  )
  np.testing.assert_allclose(actual, expected, atol=0.08)


@pytest.mark.parametrize(
  "make",
  [
    lambda: ds.Multinomial([3.0, 5.0], probs=[0.2, 0.3, 0.5]),
    lambda: ds.DirichletMultinomial(4.0, [[1.0, 2.0], [3.0, 1.0]]),
    lambda: ds.Mixture(ds.Categorical([0.0, 1.0]), [ds.Normal(0.0, 1.0), ds.Laplace(2.0, 0.5)]),
    lambda: ds.MixtureSameFamily(ds.Categorical([0.0, 1.0]), ds.MultivariateNormalDiag([A, B])),
  ],
)
def test_samples_bear_out_moments(make):
  d = make()
  x, mean, variance = run([d.sample(8000, seed=1), d.mean(), d.variance()])
  np.testing.assert_allclose([x.mean(0), x.var(0)], [mean, variance], rtol=0.08)


def test_relaxations_agree():
  pair, single = ds.RelaxedOneHotCategorical(0.7, [1.0, 0.0]), ds.RelaxedBernoulli(0.7, 1.0)
  assert run(pair.prob([0.3, 0.7])) == pytest.approx(run(single.prob(0.3)), rel=1e-5)
  assert (run(pair.sample(4000, 1))[:, 0] > 0.5).mean() == pytest.approx(special.expit(1), abs=0.03)


@pytest.mark.parametrize("dtype, rtol", [(np.float32, 1e-4), (np.float64, 1e-9)])
def test_the_normal_tails(dtype, rtol):
  x, p = dtype([-200, -31, -11, -1, 0, 6]), dtype([0, 1e-30, 0.01, 0.4, 0.999, 1])
  np.testing.assert_allclose(run(special_math.log_ndtr(x)), special.log_ndtr(x), rtol=rtol)
  quantile = special_math.ndtri(given := tf.constant(p))
  np.testing.assert_allclose(run(quantile), special.ndtri(p), rtol=rtol)
  slopes = run(tf.gradients(quantile, given)[0])[2:-1]
  np.testing.assert_allclose(slopes, 1 / stats.norm.pdf(special.ndtri(p[2:-1])), rtol=1e-3)


def test_impossible_classes_add_no_entropy():
  assert run(ds.Categorical(probs=[0.5, 0.5, 0]).entropy()) == pytest.approx(np.log(2))
  assert run(ds.Bernoulli(probs=1.0).log_prob([1, 0])).tolist() == [0, -np.inf]


def test_copies_and_checks():
  assert run(tf.distributions.Normal(0.0, scale=2.0).copy(loc=1.0).quantile(0.5)) == pytest.approx(
    1
  )
  with pytest.raises(ValueError, match="probs or logits"):
    ds.Bernoulli()
  with pytest.raises(NotImplementedError, match="Normal and distribution_b type Beta"):
    ds.kl_divergence(ds.Normal(0.0, 1.0), ds.Beta(1.0, 1.0))
  with pytest.raises(tf.errors.InvalidArgumentError, match="scale must be positive"):
    run(ds.Normal(0.0, -1.0, validate_args=True).sample())
  with pytest.raises(tf.errors.InvalidArgumentError, match="mode is undefined"):
    run(ds.Gamma(0.5, 1.0, allow_nan_stats=False).mode())


def test_a_bad_scale_fails_even_the_mean():
  scale = tf.placeholder(tf.float32, [])
  mean = tf.distributions.Normal(0.0, scale, validate_args=True).mean()
  with tf.Session(), pytest.raises(tf.errors.InvalidArgumentError, match="scale must be positive"):
    mean.eval({scale: -1})


def test_the_ends_of_the_normal_quantile_spoil_no_gradient():
  p = tf.constant([0, 0.5, 1])
  quantiles = tf.distributions.Normal(0.0, 1.0).quantile(p)
  with tf.Session():
    assert quantiles.eval()[::2].tolist() == [-np.inf, np.inf]
    np.testing.assert_allclose(tf.gradients(quantiles, p)[0].eval(), [0, 2.5066283, 0], 1e-5)


@pytest.mark.parametrize(
  ("statistic", "slope"),
  [
    (lambda x: ds.Gamma(x, 2.0).mode(), 0.5),
    (lambda x: ds.Beta(x, 2.0).mode(), 1 / 9),
    (lambda x: ds.StudentT(5.0, x, 2.0).mean(), 1),
    (lambda x: ds.StudentT(5.0, 1.0, x).variance(), 10),
  ],
)
def test_statistics_that_may_be_undefined_have_gradients(statistic, slope):
  x = tf.constant(3.0)
  assert run(tf.gradients(statistic(x), x)[0]) == pytest.approx(slope)
