"""Classes as one-hot vectors, and their differentiable relaxations (Gumbel-softmax)."""

from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops, nn_ops
from tensorflow.python.ops.distributions import bounded, discrete, util
from tensorflow.python.ops.distributions.kullback_leibler import RegisterKL
from tensorflow.python.ops.distributions.parametric import Parametric


class OneHotCategorical(discrete.Choice):
  """`Categorical`, with each class as a one-hot vector."""

  def __init__(
    self,
    logits: TensorLike = None,
    probs: TensorLike = None,
    dtype: Any = dtypes.int32,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "OneHotCategorical",
  ) -> None:
    self.logits, self.probs = self._set_up_odds(
      logits, probs, dtype, validate_args, allow_nan_stats, name
    )

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    return array_ops.one_hot(self._classes(n, seed), self.event_size, dtype=self.dtype)

  def _log_prob(self, x: Tensor) -> Tensor:
    x = self._checked(x, lambda x: util.sums_to(x, 1), "Samples must sum to 1.")
    return math_ops.reduce_sum(util.weighted(x, nn_ops.log_softmax(self.logits)), -1)

  def _mean(self) -> Tensor:
    return self.probs

  def _mode(self) -> Tensor:
    return array_ops.one_hot(math_ops.argmax(self.logits, -1), self.event_size, dtype=self.dtype)

  def _variance(self) -> Tensor:
    return self.probs * (1 - self.probs)

  def _covariance(self) -> Tensor:
    return bounded.one_hot_covariance(self.probs)


RegisterKL(OneHotCategorical, OneHotCategorical)(discrete.odds_divergence)


class ExpRelaxedOneHotCategorical(Parametric):
  """The logarithm of `RelaxedOneHotCategorical`, which does not underflow."""

  _EVENT_RANK = 1

  def __init__(
    self,
    temperature: TensorLike,
    logits: TensorLike = None,
    probs: TensorLike = None,
    dtype: Any = None,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "ExpRelaxedOneHotCategorical",
  ) -> None:
    self.logits, self.probs = self._set_up_odds(
      logits, probs, dtype, validate_args, allow_nan_stats, name
    )
    self.temperature = self._add_parameter(temperature, "temperature", lambda t: t > 0)
    self.event_size = array_ops.shape(self.logits)[-1]

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    gumbel = -math_ops.log(-math_ops.log(util.open_uniform(self._draws(n), self.dtype, seed)))
    return nn_ops.log_softmax((self.logits + gumbel) / self.temperature[..., None])

  def _log_prob(self, x: Tensor) -> Tensor:
    size = math_ops.cast(self.event_size, self.dtype)
    terms = nn_ops.log_softmax(self.logits - x * self.temperature[..., None])
    return (
      math_ops.reduce_sum(terms, -1)
      + math_ops.lgamma(size)
      + (size - 1) * math_ops.log(self.temperature)
    )


class RelaxedOneHotCategorical(ExpRelaxedOneHotCategorical):
  """Vectors that sum to 1, and that approach `OneHotCategorical` as `temperature` falls to zero."""

  def __init__(
    self,
    temperature: TensorLike,
    logits: TensorLike = None,
    probs: TensorLike = None,
    dtype: Any = None,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "RelaxedOneHotCategorical",
  ) -> None:
    super().__init__(temperature, logits, probs, dtype, validate_args, allow_nan_stats, name)

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    return math_ops.exp(super()._sample_n(n, seed))

  def _log_prob(self, x: Tensor) -> Tensor:
    log_x = math_ops.log(x)
    return super()._log_prob(log_x) - math_ops.reduce_sum(log_x, -1)


class RelaxedBernoulli(Parametric):
  """Values in (0, 1) that approach `Bernoulli` as `temperature` falls to zero."""

  _PARAMETERS = ("logits",)

  def __init__(
    self,
    temperature: TensorLike,
    logits: TensorLike = None,
    probs: TensorLike = None,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "RelaxedBernoulli",
  ) -> None:
    self.logits, self.probs = self._set_up_odds(
      logits, probs, None, validate_args, allow_nan_stats, name
    )
    self.temperature = self._add_parameter(temperature, "temperature", lambda t: t > 0)

  def _z(self, x: Tensor) -> Tensor:
    return self.temperature * _logit(x) - self.logits

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    noise = _logit(util.open_uniform(self._draws(n), self.dtype, seed))
    return math_ops.sigmoid((self.logits + noise) / self.temperature)

  def _log_prob(self, x: Tensor) -> Tensor:
    z = self._z(x)
    return math_ops.log(self.temperature / (x * (1 - x))) - nn_ops.softplus(z) - nn_ops.softplus(-z)

  def _log_cdf(self, x: Tensor) -> Tensor:
    return -nn_ops.softplus(-self._z(x))


def _logit(p: Tensor) -> Tensor:
  return math_ops.log(p) - math_ops.log1p(-p)
