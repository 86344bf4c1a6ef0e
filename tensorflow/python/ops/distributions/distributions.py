"""The names of `tf.distributions`, under a module path that programs import them from."""
# ruff: noqa: F401

from tensorflow.python.ops.distributions.bounded import Beta, Dirichlet, Exponential, Gamma, Uniform
from tensorflow.python.ops.distributions.discrete import (
  Bernoulli,
  Categorical,
  DirichletMultinomial,
  Multinomial,
)
from tensorflow.python.ops.distributions.distribution import (
  FULLY_REPARAMETERIZED,
  NOT_REPARAMETERIZED,
  Distribution,
  ReparameterizationType,
)
from tensorflow.python.ops.distributions.kullback_leibler import RegisterKL, kl_divergence
from tensorflow.python.ops.distributions.location_scale import Laplace, Normal, StudentT
