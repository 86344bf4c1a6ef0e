"""Losses: functions that give a value per sample, and classes that weight and reduce those."""

import math
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import config, objectives
from tensorflow.python.keras.utils import generic_utils, losses_utils
from tensorflow.python.keras.utils.losses_utils import ReductionV2, as_pair
from tensorflow.python.ops import array_ops, clip_ops, math_ops, nn
from tensorflow.python.util.tf_export import tf_export


def _mean(values: Tensor) -> Tensor:
  return math_ops.reduce_mean(values, -1)


@tf_export(
  "keras.losses.mean_squared_error",
  "keras.losses.mse",
  "keras.losses.MSE",
  "keras.metrics.mean_squared_error",
  "keras.metrics.mse",
  "keras.metrics.MSE",
)
def mean_squared_error(y_true: Any, y_pred: Any) -> Tensor:
  """Returns the mean of `(y_true - y_pred)**2` along the last axis."""
  return _mean(math_ops.squared_difference(*as_pair(y_true, y_pred)))


@tf_export(
  "keras.losses.mean_absolute_error",
  "keras.losses.mae",
  "keras.losses.MAE",
  "keras.metrics.mean_absolute_error",
  "keras.metrics.mae",
  "keras.metrics.MAE",
)
def mean_absolute_error(y_true: Any, y_pred: Any) -> Tensor:
  """Returns the mean of `abs(y_true - y_pred)` along the last axis."""
  return _mean(abs(math_ops.subtract(*as_pair(y_true, y_pred))))


@tf_export(
  "keras.losses.mean_absolute_percentage_error",
  "keras.losses.mape",
  "keras.losses.MAPE",
  "keras.metrics.mean_absolute_percentage_error",
  "keras.metrics.mape",
  "keras.metrics.MAPE",
)
def mean_absolute_percentage_error(y_true: Any, y_pred: Any) -> Tensor:
  """Returns the mean of `100 * abs((y_true - y_pred) / y_true)` along the last axis."""
  y_true, y_pred = as_pair(y_true, y_pred)
  return 100 * _mean(abs(y_true - y_pred) / math_ops.maximum(abs(y_true), config.epsilon()))


@tf_export(
  "keras.losses.mean_squared_logarithmic_error",
  "keras.losses.msle",
  "keras.losses.MSLE",
  "keras.metrics.mean_squared_logarithmic_error",
  "keras.metrics.msle",
  "keras.metrics.MSLE",
)
def mean_squared_logarithmic_error(y_true: Any, y_pred: Any) -> Tensor:
  """Returns the mean squared error between the logarithms of 1 plus the values."""
  a, b = (math_ops.log(math_ops.maximum(y, config.epsilon()) + 1) for y in as_pair(y_true, y_pred))
  return _mean(math_ops.squared_difference(a, b))


def _shortfall(y_true: Any, y_pred: Any) -> Tensor:
  y_true, y_pred = as_pair(y_true, y_pred)
  is_binary = math_ops.reduce_all(math_ops.equal(y_true, 0) | math_ops.equal(y_true, 1))
  signs = y_true + math_ops.cast(is_binary, y_true.dtype) * (y_true - 1)
  return math_ops.maximum(1 - signs * y_pred, 0)


@tf_export("keras.losses.hinge", "keras.metrics.hinge")
def hinge(y_true: Any, y_pred: Any) -> Tensor:
  """Returns the mean of `max(1 - y_true * y_pred, 0)`. Labels are -1 and 1, or 0 and 1."""
  return _mean(_shortfall(y_true, y_pred))


@tf_export("keras.losses.squared_hinge", "keras.metrics.squared_hinge")
def squared_hinge(y_true: Any, y_pred: Any) -> Tensor:
  """Like `hinge`, with each term squared."""
  return _mean(math_ops.square(_shortfall(y_true, y_pred)))


@tf_export("keras.losses.categorical_hinge")
def categorical_hinge(y_true: Any, y_pred: Any) -> Tensor:
  """Returns how far the true class's score is from leading the others by 1."""
  y_true, y_pred = as_pair(y_true, y_pred)
  rival = math_ops.reduce_max((1 - y_true) * y_pred, -1)
  return math_ops.maximum(rival - math_ops.reduce_sum(y_true * y_pred, -1) + 1, 0)


def huber_loss(y_true: Any, y_pred: Any, delta: float = 1.0) -> Tensor:
  """Returns, for each element, a loss that is quadratic up to `delta` and linear beyond."""
  error = abs(math_ops.subtract(*as_pair(y_true, y_pred)))
  near = math_ops.minimum(error, delta)
  return 0.5 * near * near + delta * (error - near)


@tf_export("keras.losses.logcosh")
def logcosh(y_true: Any, y_pred: Any) -> Tensor:
  """Returns the mean of `log(cosh(y_true - y_pred))` along the last axis."""
  error = math_ops.subtract(*as_pair(y_true, y_pred))
  return _mean(error + nn.softplus(-2 * error) - math.log(2))


@tf_export("keras.losses.categorical_crossentropy", "keras.metrics.categorical_crossentropy")
def categorical_crossentropy(
  y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0
) -> Tensor:
  """Returns the cross-entropy with one-hot labels, which may be mixed with the uniform ones."""
  y_true, y_pred = as_pair(y_true, y_pred)
  if isinstance(label_smoothing, Tensor) or label_smoothing:
    classes = math_ops.cast(array_ops.shape(y_true)[-1], y_true.dtype)
    y_true = y_true * (1 - label_smoothing) + label_smoothing / classes
  return objectives.categorical_crossentropy(y_true, y_pred, from_logits)


@tf_export(
  "keras.losses.sparse_categorical_crossentropy", "keras.metrics.sparse_categorical_crossentropy"
)
def sparse_categorical_crossentropy(
  y_true: Any, y_pred: Any, from_logits: bool = False, axis: int = -1
) -> Tensor:
  """Returns the cross-entropy with labels that are the numbers of classes."""
  return objectives.sparse_categorical_crossentropy(y_true, y_pred, from_logits, axis)


@tf_export("keras.losses.binary_crossentropy", "keras.metrics.binary_crossentropy")
def binary_crossentropy(
  y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0
) -> Tensor:
  """Returns the mean cross-entropy of independent probabilities along the last axis."""
  y_true, y_pred = as_pair(y_true, y_pred)
  if isinstance(label_smoothing, Tensor) or label_smoothing:
    y_true = y_true * (1 - label_smoothing) + 0.5 * label_smoothing
  return _mean(objectives.binary_crossentropy(y_true, y_pred, from_logits))


@tf_export(
  "keras.losses.kullback_leibler_divergence",
  "keras.losses.kld",
  "keras.losses.KLD",
  "keras.metrics.kullback_leibler_divergence",
  "keras.metrics.kld",
  "keras.metrics.KLD",
)
def kullback_leibler_divergence(y_true: Any, y_pred: Any) -> Tensor:
  """Returns the sum of `y_true * log(y_true / y_pred)` along the last axis."""
  p, q = (clip_ops.clip_by_value(y, config.epsilon(), 1) for y in as_pair(y_true, y_pred))
  return math_ops.reduce_sum(p * math_ops.log(p / q), -1)


@tf_export("keras.losses.poisson", "keras.metrics.poisson")
def poisson(y_true: Any, y_pred: Any) -> Tensor:
  """Returns the mean of `y_pred - y_true * log(y_pred)` along the last axis."""
  y_true, y_pred = as_pair(y_true, y_pred)
  return _mean(y_pred - y_true * math_ops.log(y_pred + config.epsilon()))


@tf_export(
  "keras.losses.cosine_proximity",
  "keras.losses.cosine",
  "keras.metrics.cosine_proximity",
  "keras.metrics.cosine",
  "keras.losses.cosine_similarity",
)
def cosine_proximity(y_true: Any, y_pred: Any, axis: int = -1) -> Tensor:
  """Returns the cosine of the angle between the two: 1 if they point the same way."""
  y_true, y_pred = (nn.l2_normalize(y, axis) for y in as_pair(y_true, y_pred))
  return math_ops.reduce_sum(y_true * y_pred, axis)


# The short names, which configs may hold.
mse, mae = MSE, MAE = mean_squared_error, mean_absolute_error
mape, msle = MAPE, MSLE = mean_absolute_percentage_error, mean_squared_logarithmic_error
kld = KLD = kullback_leibler_divergence
cosine = cosine_similarity = cosine_proximity


@tf_export("keras.losses.Loss")
class Loss:
  """A subclass's `call` gives a loss per sample. Calling the object weights and reduces them.

  `reduction` is "sum", "none", or for the mean "auto" or "sum_over_batch_size".
  """

  def __init__(self, reduction: str = ReductionV2.AUTO, name: str | None = None) -> None:
    if reduction not in ("auto", "none", "sum", "sum_over_batch_size"):
      raise ValueError(f"Invalid Reduction Key {reduction}.")
    self.reduction, self.name = reduction, name

  def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Tensor:
    with ops.name_scope(type(self).__name__.lstrip("_")):
      return losses_utils.compute_weighted_loss(
        self.call(y_true, y_pred), sample_weight, self.reduction
      )

  def call(self, y_true: Any, y_pred: Any) -> Tensor:
    raise NotImplementedError("Must be implemented in subclasses.")

  def get_config(self) -> dict[str, Any]:
    return {"reduction": self.reduction, "name": self.name}

  @classmethod
  def from_config(cls, config: dict[str, Any]) -> Any:
    return cls(**config)


class LossFunctionWrapper(Loss):
  """The loss `fn(y_true, y_pred, **kwargs)`."""

  def __init__(
    self, fn: Any, reduction: str = "auto", name: str | None = None, **kwargs: Any
  ) -> None:
    super().__init__(reduction, name)
    self.fn, self._fn_kwargs = fn, kwargs

  def call(self, y_true: Any, y_pred: Any) -> Tensor:
    return self.fn(*losses_utils.match_ranks(y_true, y_pred), **self._fn_kwargs)

  def get_config(self) -> dict[str, Any]:
    return super().get_config() | self._fn_kwargs


@tf_export("keras.losses.MeanSquaredError")
class MeanSquaredError(LossFunctionWrapper):
  """`mean_squared_error` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "mean_squared_error") -> None:
    super().__init__(mean_squared_error, reduction, name)


@tf_export("keras.losses.MeanAbsoluteError")
class MeanAbsoluteError(LossFunctionWrapper):
  """`mean_absolute_error` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "mean_absolute_error") -> None:
    super().__init__(mean_absolute_error, reduction, name)


@tf_export("keras.losses.MeanAbsolutePercentageError")
class MeanAbsolutePercentageError(LossFunctionWrapper):
  """`mean_absolute_percentage_error` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "mean_absolute_percentage_error") -> None:
    super().__init__(mean_absolute_percentage_error, reduction, name)


@tf_export("keras.losses.MeanSquaredLogarithmicError")
class MeanSquaredLogarithmicError(LossFunctionWrapper):
  """`mean_squared_logarithmic_error` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "mean_squared_logarithmic_error") -> None:
    super().__init__(mean_squared_logarithmic_error, reduction, name)


@tf_export("keras.losses.Hinge")
class Hinge(LossFunctionWrapper):
  """`hinge` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str | None = None) -> None:
    super().__init__(hinge, reduction, name)


@tf_export("keras.losses.SquaredHinge")
class SquaredHinge(LossFunctionWrapper):
  """`squared_hinge` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "squared_hinge") -> None:
    super().__init__(squared_hinge, reduction, name)


@tf_export("keras.losses.CategoricalHinge")
class CategoricalHinge(LossFunctionWrapper):
  """`categorical_hinge` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "categorical_hinge") -> None:
    super().__init__(categorical_hinge, reduction, name)


@tf_export("keras.losses.Poisson")
class Poisson(LossFunctionWrapper):
  """`poisson` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "poisson") -> None:
    super().__init__(poisson, reduction, name)


@tf_export("keras.losses.LogCosh")
class LogCosh(LossFunctionWrapper):
  """`logcosh` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "logcosh") -> None:
    super().__init__(logcosh, reduction, name)


@tf_export("keras.losses.KLDivergence")
class KLDivergence(LossFunctionWrapper):
  """`kullback_leibler_divergence` as a `Loss`."""

  def __init__(self, reduction: str = "auto", name: str = "kullback_leibler_divergence") -> None:
    super().__init__(kullback_leibler_divergence, reduction, name)


@tf_export("keras.losses.BinaryCrossentropy")
class BinaryCrossentropy(LossFunctionWrapper):
  """`binary_crossentropy` as a `Loss`."""

  def __init__(
    self,
    from_logits: bool = False,
    label_smoothing: Any = 0,
    reduction: str = "auto",
    name: str = "binary_crossentropy",
  ) -> None:
    super().__init__(
      binary_crossentropy, reduction, name, from_logits=from_logits, label_smoothing=label_smoothing
    )


@tf_export("keras.losses.CategoricalCrossentropy")
class CategoricalCrossentropy(LossFunctionWrapper):
  """`categorical_crossentropy` as a `Loss`."""

  def __init__(
    self,
    from_logits: bool = False,
    label_smoothing: Any = 0,
    reduction: str = "auto",
    name: str = "categorical_crossentropy",
  ) -> None:
    super().__init__(
      categorical_crossentropy,
      reduction,
      name,
      from_logits=from_logits,
      label_smoothing=label_smoothing,
    )


@tf_export("keras.losses.SparseCategoricalCrossentropy")
class SparseCategoricalCrossentropy(LossFunctionWrapper):
  """`sparse_categorical_crossentropy` as a `Loss`."""

  def __init__(
    self, from_logits: bool = False, reduction: str = "auto", name: str | None = None
  ) -> None:
    super().__init__(sparse_categorical_crossentropy, reduction, name, from_logits=from_logits)


@tf_export("keras.losses.CosineSimilarity")
class CosineSimilarity(LossFunctionWrapper):
  """`cosine_similarity` as a `Loss`."""

  def __init__(
    self, axis: int = -1, reduction: str = "auto", name: str = "cosine_similarity"
  ) -> None:
    super().__init__(cosine_similarity, reduction, name, axis=axis)


@tf_export("keras.losses.Huber")
class Huber(LossFunctionWrapper):
  """`huber_loss` as a `Loss`."""

  def __init__(self, delta: float = 1.0, reduction: str = "auto", name: str = "huber_loss") -> None:
    super().__init__(huber_loss, reduction, name, delta=delta)


@tf_export("keras.losses.serialize")
def serialize(loss: Any) -> Any:
  """Returns a function's name, or an object's class name and config."""
  return generic_utils.serialize_keras_object(loss)


@tf_export("keras.losses.deserialize")
def deserialize(name: Any, custom_objects: Any = None) -> Any:
  """Undoes `serialize`."""
  return generic_utils.deserialize_keras_object(name, globals(), custom_objects, "loss function")


@tf_export("keras.losses.get")
def get(identifier: Any) -> Any:
  """Returns the loss that a name or a config stands for."""
  return generic_utils.get_object(identifier, deserialize, "loss function")


def as_loss(identifier: Any) -> Loss:
  """Like `get`, but wraps a function."""
  loss = get(identifier)
  return loss if isinstance(loss, Loss) else LossFunctionWrapper(loss)
