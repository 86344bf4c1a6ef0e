"""Distributions of classes and counts. Each takes `logits` or `probs`, and has both."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, math_ops, nn_ops, random_ops, special_math_ops
from tensorflow.python.ops.distributions import bounded, distribution, util
from tensorflow.python.ops.distributions.kullback_leibler import RegisterKL
from tensorflow.python.ops.distributions.parametric import Parametric
from tensorflow.python.util.tf_export import tf_export


def log_likelihood(logits: Tensor, ones: Tensor, zeros: Tensor) -> Tensor:
  """Returns the log probability of one sequence with so many ones and zeros."""
  return -util.weighted(ones, nn_ops.softplus(-logits)) - util.weighted(
    zeros, nn_ops.softplus(logits)
  )


@tf_export("distributions.Bernoulli")
class Bernoulli(Parametric):
  """One with the probability `probs`, and otherwise zero."""

  _REPARAMETERIZATION = distribution.NOT_REPARAMETERIZED
  _PARAMETERS = ("logits",)

  def __init__(
    self,
    logits: TensorLike = None,
    probs: TensorLike = None,
    dtype: Any = dtypes.int32,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "Bernoulli",
  ) -> None:
    self.logits, self.probs = self._set_up_odds(
      logits, probs, dtype, validate_args, allow_nan_stats, name
    )

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    uniform = random_ops.random_uniform(
      self._draws(n), dtype=self.probs.dtype.base_dtype, seed=seed
    )
    return math_ops.cast(uniform < self.probs, self.dtype)

  def _log_prob(self, x: Tensor) -> Tensor:
    x = math_ops.cast(x, self.logits.dtype.base_dtype)
    x = self._checked(x, lambda x: util.is_count(x) & (x <= 1), "Values must be 0 or 1.")
    return log_likelihood(self.logits, x, 1 - x)

  def _cross_entropy_with(self, logits: Tensor) -> Tensor:
    return -log_likelihood(logits, self.probs, math_ops.sigmoid(-self.logits))

  def _entropy(self) -> Tensor:
    return self._cross_entropy_with(self.logits)

  def _mean(self) -> Tensor:
    return self.probs

  def _variance(self) -> Tensor:
    return self.probs * (1 - self.probs)

  def _mode(self) -> Tensor:
    return math_ops.cast(self.probs > 0.5, self.dtype)


class Choice(Parametric):
  """One of the classes that the last axis of `logits` lists, however it is encoded."""

  _EVENT_RANK = 1
  _REPARAMETERIZATION = distribution.NOT_REPARAMETERIZED
  logits: Tensor
  probs: Tensor

  @property
  def event_size(self) -> Tensor:
    """The number of classes."""
    return array_ops.shape(self.logits)[-1]

  def _classes(self, n: TensorLike, seed: int | None) -> Tensor:
    rows = array_ops.reshape(self.logits, [-1, self.event_size])
    drawn = array_ops.transpose(random_ops.categorical(rows, n, seed=seed))
    return array_ops.reshape(drawn, array_ops.concat([[n], self.batch_shape_tensor()], 0))

  def _cross_entropy_with(self, logits: Tensor) -> Tensor:
    terms = util.weighted(nn_ops.softmax(self.logits), nn_ops.log_softmax(logits))
    return -math_ops.reduce_sum(terms, -1)

  def _entropy(self) -> Tensor:
    return self._cross_entropy_with(self.logits)


@tf_export("distributions.Categorical")
class Categorical(Choice):
  """The number of a class."""

  def __init__(
    self,
    logits: TensorLike = None,
    probs: TensorLike = None,
    dtype: Any = dtypes.int32,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "Categorical",
  ) -> None:
    self.logits, self.probs = self._set_up_odds(
      logits, probs, dtype, validate_args, allow_nan_stats, name
    )

  def _event_shape(self) -> TensorShape:
    return TensorShape([])

  def _as_value(self, value: TensorLike) -> Tensor:
    value = ops.convert_to_tensor(value, name="value")
    if value.dtype.is_floating:
      value = self._checked(value, util.is_count, "Classes must be whole numbers.")
    return math_ops.to_int64(value)

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    return math_ops.cast(self._classes(n, seed), self.dtype)

  def _log_prob(self, k: Tensor) -> Tensor:
    logits = self.logits + array_ops.zeros_like(k, self.logits.dtype.base_dtype)[..., None]
    k += array_ops.zeros_like(self.logits[..., 0], k.dtype)
    return -nn_ops.sparse_softmax_cross_entropy_with_logits(labels=k, logits=logits)

  def _cdf(self, k: Tensor) -> Tensor:
    """Leaves out class `k` itself, as TensorFlow 1.15 does."""
    below = math_ops.to_int64(math_ops.range(self.event_size)) < k[..., None]
    return math_ops.reduce_sum(self.probs * math_ops.cast(below, self.probs.dtype.base_dtype), -1)

  def _mode(self) -> Tensor:
    return math_ops.cast(math_ops.argmax(self.logits, -1), self.dtype)


@RegisterKL(Bernoulli, Bernoulli)
@RegisterKL(Categorical, Categorical)
def odds_divergence(a: Any, b: Any, name: str | None = None) -> Tensor:
  return a._cross_entropy_with(b.logits) - a.entropy()


def draw_counts(total: Tensor, logits: Tensor, seed: int | None) -> Tensor:
  """Counts `total` draws from each row of `logits`, which has one more axis."""
  shape = array_ops.shape(logits)
  totals = array_ops.reshape(math_ops.to_int32(total + array_ops.zeros_like(logits[..., 0])), [-1])
  rows, most = array_ops.size(totals), math_ops.maximum(math_ops.reduce_max(totals), 0)
  drawn = random_ops.categorical(
    array_ops.reshape(logits, [rows, shape[-1]]), most, dtypes.int32, seed
  )
  wanted = array_ops.sequence_mask(totals, most, logits.dtype)
  cells = drawn + shape[-1] * math_ops.range(rows)[:, None]
  counts = math_ops.unsorted_segment_sum(wanted, cells, array_ops.size(logits))
  return array_ops.stop_gradient(array_ops.reshape(counts, shape))


class _Counts(Parametric):
  """Vectors of counts that add up to `total_count`."""

  _EVENT_RANK = 1
  _REPARAMETERIZATION = distribution.NOT_REPARAMETERIZED
  total_count: Tensor

  def _log_orderings(self, counts: Tensor) -> Tensor:
    def valid(x: Tensor) -> Tensor:
      return (
        util.is_count(x) & math_ops.equal(math_ops.reduce_sum(x, -1), self.total_count)[..., None]
      )

    counts = self._checked(counts, valid, "counts must be whole, and sum to `total_count`.")
    return math_ops.lgamma(self.total_count + 1) - math_ops.reduce_sum(
      math_ops.lgamma(counts + 1), -1
    )


@tf_export("distributions.Multinomial")
class Multinomial(_Counts):
  """How often each class comes up in `total_count` draws."""

  def __init__(
    self,
    total_count: TensorLike,
    logits: TensorLike = None,
    probs: TensorLike = None,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "Multinomial",
  ) -> None:
    self.logits, self.probs = self._set_up_odds(
      logits, probs, None, validate_args, allow_nan_stats, name
    )
    self.total_count = self._add_parameter(total_count, "total_count", util.is_count)

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    return draw_counts(self.total_count, array_ops.broadcast_to(self.logits, self._draws(n)), seed)

  def _log_prob(self, counts: Tensor) -> Tensor:
    terms = util.weighted(counts, nn_ops.log_softmax(self.logits))
    return math_ops.reduce_sum(terms, -1) + self._log_orderings(counts)

  def _mean(self) -> Tensor:
    return self.total_count[..., None] * self.probs

  def _variance(self) -> Tensor:
    return self._mean() * (1 - self.probs)

  def _covariance(self) -> Tensor:
    return self.total_count[..., None, None] * bounded.one_hot_covariance(self.probs)


@tf_export("distributions.DirichletMultinomial")
class DirichletMultinomial(_Counts):
  """`Multinomial`, with probabilities that are drawn from a `Dirichlet`."""

  _POSITIVE = ("concentration",)

  def __init__(
    self,
    total_count: TensorLike,
    concentration: TensorLike,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "DirichletMultinomial",
  ) -> None:
    (self.concentration,) = self._set_up(
      validate_args, allow_nan_stats, name, concentration=concentration
    )
    self.total_count = self._add_parameter(total_count, "total_count", util.is_count)
    self.total_concentration = math_ops.reduce_sum(self.concentration, -1)

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    odds = random_ops.random_gamma([n], self._full(self.concentration), dtype=self.dtype, seed=seed)
    seed = util.gen_new_seed(seed, "dirichlet_multinomial")
    return draw_counts(self.total_count, math_ops.log(odds), seed)

  def _log_prob(self, counts: Tensor) -> Tensor:
    prior, posterior = map(
      special_math_ops.lbeta, [self.concentration, self.concentration + counts]
    )
    return posterior - prior + self._log_orderings(counts)

  def _shares(self) -> Tensor:
    return self.concentration / self.total_concentration[..., None]

  def _spread(self) -> Tensor:
    n, total = self.total_count, self.total_concentration
    return n * (n + total) / (1 + total)

  def _mean(self) -> Tensor:
    return self.total_count[..., None] * self._shares()

  def _variance(self) -> Tensor:
    return self._spread()[..., None] * self._shares() * (1 - self._shares())

  def _covariance(self) -> Tensor:
    return self._spread()[..., None, None] * bounded.one_hot_covariance(self._shares())
