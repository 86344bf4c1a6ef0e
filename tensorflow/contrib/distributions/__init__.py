"""`tf.distributions`, and more families."""
# ruff: noqa: F401, F403

from tensorflow.contrib.distributions.python.ops import bijectors
from tensorflow.contrib.distributions.python.ops.compound import (
  Independent,
  Mixture,
  MixtureSameFamily,
)
from tensorflow.contrib.distributions.python.ops.distribution_util import (
  fill_triangular,
  matrix_diag_transform,
)
from tensorflow.contrib.distributions.python.ops.multivariate_normal import (
  MultivariateNormalDiag,
  MultivariateNormalDiagWithSoftplusScale,
  MultivariateNormalFullCovariance,
  MultivariateNormalTriL,
)
from tensorflow.contrib.distributions.python.ops.one_hot import (
  ExpRelaxedOneHotCategorical,
  OneHotCategorical,
  RelaxedBernoulli,
  RelaxedOneHotCategorical,
)
from tensorflow.contrib.distributions.python.ops.sample_stats import percentile
from tensorflow.contrib.distributions.python.ops.scalar import (
  Binomial,
  Cauchy,
  Chi2,
  Geometric,
  HalfNormal,
  InverseGamma,
  Logistic,
  NormalWithSoftplusScale,
  Poisson,
)
from tensorflow.contrib.distributions.python.ops.transformed_distribution import (
  TransformedDistribution,
)
from tensorflow.python.ops.distributions.distributions import *
from tensorflow.python.ops.distributions.util import softplus_inverse
