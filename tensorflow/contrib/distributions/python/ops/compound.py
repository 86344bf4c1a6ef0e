"""Distributions that are made of others."""

import functools
from collections.abc import Callable, Sequence

from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, math_ops, nn_ops
from tensorflow.python.ops.distributions import kullback_leibler, util
from tensorflow.python.ops.distributions.discrete import Categorical
from tensorflow.python.ops.distributions.distribution import NOT_REPARAMETERIZED, Distribution


def _rank(shape: TensorShape, what: str) -> int:
  if shape.rank is None:
    raise ValueError(f"The rank of {what} must be known.")
  return shape.rank


class Independent(Distribution):
  """Takes the last axes of a batch, by default all but the first, as part of one event."""

  def __init__(
    self,
    distribution: Distribution,
    reinterpreted_batch_ndims: TensorLike = None,
    validate_args: bool = False,
    name: str | None = None,
  ) -> None:
    rank = _rank(distribution.batch_shape, "the batch")
    taken = max(rank - 1, 0) if reinterpreted_batch_ndims is None else reinterpreted_batch_ndims
    taken = tensor_util.constant_value(ops.convert_to_tensor(taken))
    if taken is None or not 0 <= taken <= rank:
      raise ValueError(f"reinterpreted_batch_ndims({taken}) must be a constant from 0 to {rank}")
    self.distribution = distribution
    self.reinterpreted_batch_ndims = int(taken)
    self._kept = rank - int(taken)
    name = name or f"Independent{distribution.name.rstrip('/')}"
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
    return self.distribution.batch_shape[: self._kept]

  def _batch_shape_tensor(self) -> Tensor:
    return self.distribution.batch_shape_tensor()[: self._kept]

  def _event_shape(self) -> TensorShape:
    return self.distribution.batch_shape[self._kept :].concatenate(self.distribution.event_shape)

  def _event_shape_tensor(self) -> Tensor:
    taken = self.distribution.batch_shape_tensor()[self._kept :]
    return array_ops.concat([taken, self.distribution.event_shape_tensor()], 0)

  def _summed(self, x: Tensor) -> Tensor:
    return math_ops.reduce_sum(x, list(range(-self.reinterpreted_batch_ndims, 0)))

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    return self.distribution.sample(n, seed)

  def _log_prob(self, x: Tensor) -> Tensor:
    return self._summed(self.distribution.log_prob(x))

  def _entropy(self) -> Tensor:
    return self._summed(self.distribution.entropy())

  def _mean(self) -> Tensor:
    return self.distribution.mean()

  def _mode(self) -> Tensor:
    return self.distribution.mode()

  def _variance(self) -> Tensor:
    return self.distribution.variance()


@kullback_leibler.RegisterKL(Independent, Independent)
def _divergence(a: Independent, b: Independent, name: str | None = None) -> Tensor:
  if not a.event_shape.is_compatible_with(b.event_shape):
    raise ValueError(f"Event shapes do not match: {a.event_shape} and {b.event_shape}.")
  return a._summed(kullback_leibler.kl_divergence(a.distribution, b.distribution))


class _Mixture(Distribution):
  """Works on tensors that have an axis for the components just before those of the event."""

  def __init__(
    self,
    choice: Categorical,
    component: Distribution,
    batch: TensorShape,
    validate_args: bool,
    allow_nan_stats: bool,
    name: str,
  ) -> None:
    if not isinstance(choice, Categorical):
      raise TypeError(f"The weights must be a Categorical distribution, but saw: {choice!r}")
    self._choice = choice
    self._component = component
    self._batch = array_ops.broadcast_static_shape(choice.batch_shape, batch)
    self._event_rank = _rank(component.event_shape, "the components' events")
    self._axis = -1 - self._event_rank
    super().__init__(
      component.dtype,
      NOT_REPARAMETERIZED,
      validate_args,
      allow_nan_stats,
      None,
      choice._graph_parents,
      name,
    )

  def _each(self, method: Callable[[Distribution], Tensor]) -> Tensor:
    """Returns the components' results of a method that yields an event."""
    raise NotImplementedError

  def _each_at(self, method: str, x: Tensor) -> Tensor:
    """Returns the components' results of a method that takes an event, along the last axis."""
    raise NotImplementedError

  def _batch_shape(self) -> TensorShape:
    return self._batch

  def _event_shape(self) -> TensorShape:
    return self._component.event_shape

  def _event_shape_tensor(self) -> Tensor:
    return self._component.event_shape_tensor()

  def _blend(self, weights: Tensor, values: Tensor) -> Tensor:
    weights = math_ops.cast(weights[(..., *[None] * self._event_rank)], values.dtype)
    return math_ops.reduce_sum(weights * values, self._axis)

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    shape = array_ops.concat([self.batch_shape_tensor(), [self._choice.event_size]], 0)
    choice = Categorical(array_ops.broadcast_to(self._choice.logits, shape))
    chosen = array_ops.one_hot(
      choice.sample(n, util.gen_new_seed(seed, "mixture")), choice.event_size
    )
    return self._blend(chosen, self._each(lambda component: component.sample(n, seed)))

  def _mixed(self, method: str, x: Tensor) -> Tensor:
    terms = self._each_at(method, x) + nn_ops.log_softmax(self._choice.logits)
    return math_ops.reduce_logsumexp(terms, -1)

  def _log_prob(self, x: Tensor) -> Tensor:
    return self._mixed("log_prob", x)

  def _log_cdf(self, x: Tensor) -> Tensor:
    return self._mixed("log_cdf", x)

  def _mean(self) -> Tensor:
    return self._blend(self._choice.probs, self._each(Distribution.mean))

  def _variance(self) -> Tensor:
    gaps = self._each(Distribution.mean) - array_ops.expand_dims(self._mean(), self._axis)
    return self._blend(self._choice.probs, self._each(Distribution.variance) + gaps * gaps)


class Mixture(_Mixture):
  """Draws from the one of `components` that `cat` picks.

  The graph is always static, so `use_static_graph` makes no difference.
  """

  def __init__(
    self,
    cat: Categorical,
    components: Sequence[Distribution],
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    use_static_graph: bool = False,
    name: str = "Mixture",
  ) -> None:
    if not components:
      raise ValueError("components must be a non-empty list or tuple")
    if not all(isinstance(c, Distribution) and c.dtype == components[0].dtype for c in components):
      raise TypeError(f"components must be Distributions of one dtype, but saw: {components}")
    batch = functools.reduce(TensorShape.merge_with, [c.batch_shape for c in components])
    super().__init__(cat, components[0], batch, validate_args, allow_nan_stats, name)
    if not cat.logits.shape[-1].is_compatible_with(len(components)):
      raise ValueError(
        f"cat.num_classes != len(components): {cat.logits.shape[-1]} vs. {len(components)}"
      )
    self.cat, self.components, self.num_components = cat, list(components), len(components)

  def _batch_shape_tensor(self) -> Tensor:
    return self._component.batch_shape_tensor()

  def _each(self, method: Callable[[Distribution], Tensor]) -> Tensor:
    return array_ops.stack([method(component) for component in self.components], self._axis)

  def _each_at(self, method: str, x: Tensor) -> Tensor:
    return array_ops.stack([getattr(component, method)(x) for component in self.components], -1)

  def entropy_lower_bound(self, name: str = "entropy_lower_bound") -> Tensor:
    """Returns the weighted mean of the components' entropies."""
    with self._name_scope(name):
      entropies = array_ops.stack([component.entropy() for component in self.components], -1)
      return math_ops.reduce_sum(self.cat.probs * entropies, -1)


class MixtureSameFamily(_Mixture):
  """A mixture whose components are the last batch axis of one distribution."""

  def __init__(
    self,
    mixture_distribution: Categorical,
    components_distribution: Distribution,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "MixtureSameFamily",
  ) -> None:
    batch = components_distribution.batch_shape.with_rank_at_least(1)
    super().__init__(
      mixture_distribution,
      components_distribution,
      batch[:-1],
      validate_args,
      allow_nan_stats,
      name,
    )
    if not (classes := mixture_distribution.logits.shape[-1]).is_compatible_with(batch[-1]):
      raise ValueError(f"There are {classes} weights, but {batch[-1]} components.")
    self.mixture_distribution = mixture_distribution
    self.components_distribution = components_distribution

  def _batch_shape_tensor(self) -> Tensor:
    return self._component.batch_shape_tensor()[:-1]

  def _each(self, method: Callable[[Distribution], Tensor]) -> Tensor:
    return method(self._component)

  def _each_at(self, method: str, x: Tensor) -> Tensor:
    return getattr(self._component, method)(array_ops.expand_dims(x, self._axis))

  def _covariance(self) -> Tensor:
    if self._event_rank != 1:
      raise NotImplementedError("covariance is only defined for distributions of vectors")
    gaps = self._component.mean() - self._mean()[..., None, :]
    spreads = self._component.covariance() + gaps[..., :, None] * gaps[..., None, :]
    return math_ops.reduce_sum(self._choice.probs[..., None, None] * spreads, -3)
