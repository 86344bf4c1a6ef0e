"""The distribution of an invertible function of a random value."""

from tensorflow.contrib.distributions.python.ops import bijectors
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops.distributions.distribution import Distribution


class TransformedDistribution(Distribution):
  """That of `bijector.forward(distribution.sample())`. The CDF needs an increasing bijector."""

  def __init__(
    self,
    distribution: Distribution,
    bijector: bijectors.Bijector | None = None,
    batch_shape: TensorLike = None,
    event_shape: TensorLike = None,
    validate_args: bool = False,
    name: str | None = None,
  ) -> None:
    if batch_shape is not None or event_shape is not None:
      raise NotImplementedError(
        "batch_shape and event_shape are not supported; give `distribution` those shapes."
      )
    if distribution.event_shape.rank is None:
      raise ValueError(f"The rank of an event must be known: {distribution}")
    self.distribution = distribution
    self.bijector = bijector or bijectors.Identity()
    self._event_rank = distribution.event_shape.rank
    super().__init__(
      distribution.dtype,
      distribution.reparameterization_type,
      validate_args,
      distribution.allow_nan_stats,
      None,
      distribution._graph_parents,
      name,
    )

  def _batch_shape(self) -> TensorShape:
    return self.distribution.batch_shape

  def _batch_shape_tensor(self) -> Tensor:
    return self.distribution.batch_shape_tensor()

  def _event_shape(self) -> TensorShape:
    return self.distribution.event_shape

  def _event_shape_tensor(self) -> Tensor:
    return self.distribution.event_shape_tensor()

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    return self.bijector.forward(self.distribution.sample(n, seed))

  def _log_prob(self, y: Tensor) -> Tensor:
    stretch = self.bijector.inverse_log_det_jacobian(y, self._event_rank)
    return self.distribution.log_prob(self.bijector.inverse(y)) + stretch

  def _log_cdf(self, y: Tensor) -> Tensor:
    return self.distribution.log_cdf(self.bijector.inverse(y))

  def _log_survival_function(self, y: Tensor) -> Tensor:
    return self.distribution.log_survival_function(self.bijector.inverse(y))

  def _quantile(self, p: Tensor) -> Tensor:
    return self.bijector.forward(self.distribution.quantile(p))
