"""The base of probability distributions."""

import contextlib
import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any, Self

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.ops.distributions import kullback_leibler
from tensorflow.python.util.tf_export import tf_export


@tf_export("distributions.ReparameterizationType")
@dataclasses.dataclass(frozen=True)
class ReparameterizationType:
  """Says whether samples are differentiable in the parameters."""

  rep_type: str

  def __repr__(self) -> str:
    return f"<Reparameterization Type: {self.rep_type}>"


FULLY_REPARAMETERIZED = ReparameterizationType("FULLY_REPARAMETERIZED")
NOT_REPARAMETERIZED = ReparameterizationType("NOT_REPARAMETERIZED")
tf_export("distributions.FULLY_REPARAMETERIZED").export_constant(__name__, "FULLY_REPARAMETERIZED")
tf_export("distributions.NOT_REPARAMETERIZED").export_constant(__name__, "NOT_REPARAMETERIZED")

# What each method can be made from, in order of preference, if a subclass does not define it.
_SUBSTITUTES: dict[str, dict[str, Callable[[Tensor], Tensor]]] = {
  "prob": {"log_prob": math_ops.exp},
  "log_prob": {"prob": math_ops.log},
  "cdf": {"log_cdf": math_ops.exp},
  "log_cdf": {"cdf": math_ops.log},
  "survival_function": {
    "log_survival_function": math_ops.exp,
    "cdf": lambda cdf: 1 - cdf,
    "log_cdf": lambda log_cdf: -math_ops.expm1(log_cdf),
  },
  "log_survival_function": {
    "survival_function": math_ops.log,
    "cdf": lambda cdf: math_ops.log1p(-cdf),
    "log_cdf": lambda log_cdf: math_ops.log(-math_ops.expm1(log_cdf)),
  },
  "variance": {"stddev": math_ops.square, "covariance": array_ops.matrix_diag_part},
  "stddev": {
    "variance": math_ops.sqrt,
    "covariance": lambda covariance: math_ops.sqrt(array_ops.matrix_diag_part(covariance)),
  },
}


@tf_export("distributions.Distribution")
class Distribution:
  """A batch of independent distributions of one family.

  A sample has the shape `sample_shape + batch_shape + event_shape`. Arguments of `log_prob` and its
  like broadcast against `batch_shape + event_shape`.

  A subclass defines `_sample_n(n, seed)`, the shapes, and whichever it can of `_log_prob`, `_cdf`,
  `_mean` and so on. Those that follow from others, as `prob` does from `log_prob`, are supplied.
  With `validate_args`, parameters and values are checked at run time. Without `allow_nan_stats`, an
  undefined statistic is an error instead of NaN.
  """

  _arguments: tuple[tuple[Any, ...], dict[str, Any]]

  def __init__(
    self,
    dtype: Any,
    reparameterization_type: ReparameterizationType,
    validate_args: bool,
    allow_nan_stats: bool,
    parameters: dict[str, Any] | None = None,
    graph_parents: list[Tensor] | None = None,
    name: str | None = None,
  ) -> None:
    self._dtype = dtype and dtypes.as_dtype(dtype).base_dtype
    self._reparameterization_type = reparameterization_type
    self._validate_args = validate_args
    self._allow_nan_stats = allow_nan_stats
    self._parameters = parameters
    self._graph_parents = list(graph_parents or ())
    with ops.name_scope(name or type(self).__name__, values=self._graph_parents) as scope:
      self._name = scope

  # Wrapped, or the class would show this signature.
  @functools.wraps(__init__, assigned=())  # type: ignore[misc]
  def __new__(cls, *args: Any, **kwargs: Any) -> Self:
    self = super().__new__(cls)
    self._arguments = args, kwargs
    return self

  @property
  def name(self) -> str:
    return self._name

  @property
  def dtype(self) -> dtypes.DType:
    return self._dtype

  @property
  def reparameterization_type(self) -> ReparameterizationType:
    return self._reparameterization_type

  @property
  def validate_args(self) -> bool:
    return self._validate_args

  @property
  def allow_nan_stats(self) -> bool:
    return self._allow_nan_stats

  @property
  def parameters(self) -> dict[str, Any]:
    """The constructor's arguments."""
    if self._parameters is not None:
      return {k: v for k, v in self._parameters.items() if k != "self" and not k.startswith("__")}
    bound = inspect.signature(self.__init__).bind(*self._arguments[0], **self._arguments[1])  # type: ignore[misc]
    bound.apply_defaults()
    return dict(bound.arguments)

  def copy(self, **override_parameters_kwargs: Any) -> Self:
    """Returns a distribution made with the same arguments, except for those given."""
    return type(self)(**self.parameters | override_parameters_kwargs)

  def __repr__(self) -> str:
    return (
      f"<tf.distributions.{type(self).__name__} '{self.name}' batch_shape={self.batch_shape} "
      f"event_shape={self.event_shape} dtype={self.dtype and self.dtype.name}>"
    )

  @contextlib.contextmanager
  def _name_scope(self, name: str | None = None, values: Any = None) -> Iterator[str]:
    values = [*(values or ()), *self._graph_parents]
    with ops.name_scope(self._name, values=values), ops.name_scope(name) as scope:
      yield scope

  def _as_value(self, value: TensorLike) -> Tensor:
    return ops.convert_to_tensor(value, name="value", preferred_dtype=self.dtype)

  def _compute(self, what: str, name: str, *values: TensorLike) -> Tensor:
    """Calls the subclass's `_what`, or makes do with a substitute."""
    with self._name_scope(name, values):
      for source, convert in {what: array_ops.identity, **_SUBSTITUTES.get(what, {})}.items():
        if method := getattr(self, f"_{source}", None):
          return convert(method(*map(self._as_value, values)))
    raise NotImplementedError(f"{what} is not implemented: {type(self).__name__}")

  # ---- Shapes ----

  @classmethod
  def _param_shapes(cls, sample_shape: Any) -> dict[str, Any]:
    raise NotImplementedError(f"param_shapes is not implemented: {cls.__name__}")

  @classmethod
  def param_shapes(
    cls, sample_shape: TensorLike, name: str = "DistributionParamShapes"
  ) -> dict[str, Tensor]:
    """Returns the shapes that parameters need for `sample()` to have a given one."""
    with ops.name_scope(name, values=[sample_shape]):
      return cls._param_shapes(ops.convert_to_tensor(sample_shape, dtypes.int32))

  @classmethod
  def param_static_shapes(cls, sample_shape: Any) -> dict[str, TensorShape]:
    """`param_shapes`, for a shape that is known."""
    shape = TensorShape(sample_shape)
    shape.assert_is_fully_defined()
    shapes = cls.param_shapes(shape.as_list())
    return {name: tensor_util.constant_value_as_shape(x) for name, x in shapes.items()}

  def _batch_shape(self) -> TensorShape:
    return TensorShape(None)

  def _event_shape(self) -> TensorShape:
    return TensorShape(None)

  @property
  def batch_shape(self) -> TensorShape:
    return TensorShape(self._batch_shape())

  @property
  def event_shape(self) -> TensorShape:
    return TensorShape(self._event_shape())

  def _shape_tensor(self, what: str, known: TensorShape, name: str) -> Tensor:
    if not known.is_fully_defined():
      return self._compute(what, name)
    with self._name_scope(name):
      return ops.convert_to_tensor(known.as_list(), dtypes.int32)

  def batch_shape_tensor(self, name: str = "batch_shape_tensor") -> Tensor:
    return self._shape_tensor("batch_shape_tensor", self.batch_shape, name)

  def event_shape_tensor(self, name: str = "event_shape_tensor") -> Tensor:
    return self._shape_tensor("event_shape_tensor", self.event_shape, name)

  def is_scalar_batch(self, name: str = "is_scalar_batch") -> Tensor:
    return math_ops.equal(array_ops.size(self.batch_shape_tensor()), 0, name=name)

  def is_scalar_event(self, name: str = "is_scalar_event") -> Tensor:
    return math_ops.equal(array_ops.size(self.event_shape_tensor()), 0, name=name)

  # ---- Samples and statistics ----

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    raise NotImplementedError(f"sample is not implemented: {type(self).__name__}")

  def sample(
    self, sample_shape: TensorLike = (), seed: int | None = None, name: str = "sample"
  ) -> Tensor:
    """Draws values; `sample_shape` may be a number."""
    with self._name_scope(name, [sample_shape]):
      shape = ops.convert_to_tensor(sample_shape, dtypes.int32, name="sample_shape")
      shape = shape if shape.shape.rank == 1 else array_ops.reshape(shape, [-1])
      known = tensor_util.constant_value_as_shape(shape)
      count = known.num_elements()
      drawn = self._sample_n(math_ops.reduce_prod(shape) if count is None else count, seed)
      drawn = array_ops.reshape(drawn, array_ops.concat([shape, array_ops.shape(drawn)[1:]], 0))
      drawn.set_shape(
        functools.reduce(TensorShape.concatenate, [known, self.batch_shape, self.event_shape])
      )
      return drawn

  def prob(self, value: TensorLike, name: str = "prob") -> Tensor:
    """Returns the density, or for a discrete distribution the probability."""
    return self._compute("prob", name, value)

  def log_prob(self, value: TensorLike, name: str = "log_prob") -> Tensor:
    return self._compute("log_prob", name, value)

  def cdf(self, value: TensorLike, name: str = "cdf") -> Tensor:
    """Returns the probability of `value` or less."""
    return self._compute("cdf", name, value)

  def log_cdf(self, value: TensorLike, name: str = "log_cdf") -> Tensor:
    return self._compute("log_cdf", name, value)

  def survival_function(self, value: TensorLike, name: str = "survival_function") -> Tensor:
    """Returns the probability of more than `value`."""
    return self._compute("survival_function", name, value)

  def log_survival_function(self, value: TensorLike, name: str = "log_survival_function") -> Tensor:
    return self._compute("log_survival_function", name, value)

  def quantile(self, value: TensorLike, name: str = "quantile") -> Tensor:
    """Returns the inverse of `cdf`."""
    return self._compute("quantile", name, value)

  def entropy(self, name: str = "entropy") -> Tensor:
    """Returns the entropy, in nats."""
    return self._compute("entropy", name)

  def mean(self, name: str = "mean") -> Tensor:
    return self._compute("mean", name)

  def mode(self, name: str = "mode") -> Tensor:
    return self._compute("mode", name)

  def variance(self, name: str = "variance") -> Tensor:
    return self._compute("variance", name)

  def stddev(self, name: str = "stddev") -> Tensor:
    return self._compute("stddev", name)

  def covariance(self, name: str = "covariance") -> Tensor:
    """Returns a matrix for each distribution of vectors."""
    return self._compute("covariance", name)

  def kl_divergence(self, other: "Distribution", name: str = "kl_divergence") -> Tensor:
    """Returns KL(self || other); see `tf.distributions.kl_divergence`."""
    with self._name_scope(name):
      return kullback_leibler.kl_divergence(self, other, self.allow_nan_stats)

  def cross_entropy(self, other: "Distribution", name: str = "cross_entropy") -> Tensor:
    """Returns the mean of `-other.log_prob` under this distribution."""
    with self._name_scope(name):
      return self.entropy() + self.kl_divergence(other)
