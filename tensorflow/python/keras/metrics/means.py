"""The metrics that are means of a function of targets and predictions."""

from typing import Any

from tensorflow.python.keras import losses
from tensorflow.python.keras.metrics import functions
from tensorflow.python.keras.metrics.base import MeanMetricWrapper
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.metrics.Accuracy")
class Accuracy(MeanMetricWrapper):
  """The mean of `accuracy`."""

  def __init__(self, name: str = "accuracy", dtype: Any = None) -> None:
    super().__init__(functions.accuracy, name, dtype)


@tf_export("keras.metrics.BinaryAccuracy")
class BinaryAccuracy(MeanMetricWrapper):
  """The mean of `binary_accuracy`."""

  def __init__(
    self, name: str = "binary_accuracy", dtype: Any = None, threshold: float = 0.5
  ) -> None:
    super().__init__(functions.binary_accuracy, name, dtype, threshold=threshold)


@tf_export("keras.metrics.CategoricalAccuracy")
class CategoricalAccuracy(MeanMetricWrapper):
  """The mean of `categorical_accuracy`."""

  def __init__(self, name: str = "categorical_accuracy", dtype: Any = None) -> None:
    super().__init__(functions.categorical_accuracy, name, dtype)


@tf_export("keras.metrics.SparseCategoricalAccuracy")
class SparseCategoricalAccuracy(MeanMetricWrapper):
  """The mean of `sparse_categorical_accuracy`."""

  def __init__(self, name: str = "sparse_categorical_accuracy", dtype: Any = None) -> None:
    super().__init__(functions.sparse_categorical_accuracy, name, dtype)


@tf_export("keras.metrics.TopKCategoricalAccuracy")
class TopKCategoricalAccuracy(MeanMetricWrapper):
  """The mean of `top_k_categorical_accuracy`."""

  def __init__(
    self, k: int = 5, name: str = "top_k_categorical_accuracy", dtype: Any = None
  ) -> None:
    super().__init__(functions.top_k_categorical_accuracy, name, dtype, k=k)


@tf_export("keras.metrics.SparseTopKCategoricalAccuracy")
class SparseTopKCategoricalAccuracy(MeanMetricWrapper):
  """The mean of `sparse_top_k_categorical_accuracy`."""

  def __init__(
    self, k: int = 5, name: str = "sparse_top_k_categorical_accuracy", dtype: Any = None
  ) -> None:
    super().__init__(functions.sparse_top_k_categorical_accuracy, name, dtype, k=k)


@tf_export("keras.metrics.MeanSquaredError")
class MeanSquaredError(MeanMetricWrapper):
  """The mean of `mean_squared_error`."""

  def __init__(self, name: str = "mean_squared_error", dtype: Any = None) -> None:
    super().__init__(losses.mean_squared_error, name, dtype)


@tf_export("keras.metrics.MeanAbsoluteError")
class MeanAbsoluteError(MeanMetricWrapper):
  """The mean of `mean_absolute_error`."""

  def __init__(self, name: str = "mean_absolute_error", dtype: Any = None) -> None:
    super().__init__(losses.mean_absolute_error, name, dtype)


@tf_export("keras.metrics.MeanAbsolutePercentageError")
class MeanAbsolutePercentageError(MeanMetricWrapper):
  """The mean of `mean_absolute_percentage_error`."""

  def __init__(self, name: str = "mean_absolute_percentage_error", dtype: Any = None) -> None:
    super().__init__(losses.mean_absolute_percentage_error, name, dtype)


@tf_export("keras.metrics.MeanSquaredLogarithmicError")
class MeanSquaredLogarithmicError(MeanMetricWrapper):
  """The mean of `mean_squared_logarithmic_error`."""

  def __init__(self, name: str = "mean_squared_logarithmic_error", dtype: Any = None) -> None:
    super().__init__(losses.mean_squared_logarithmic_error, name, dtype)


@tf_export("keras.metrics.Hinge")
class Hinge(MeanMetricWrapper):
  """The mean of `hinge`."""

  def __init__(self, name: str = "hinge", dtype: Any = None) -> None:
    super().__init__(losses.hinge, name, dtype)


@tf_export("keras.metrics.SquaredHinge")
class SquaredHinge(MeanMetricWrapper):
  """The mean of `squared_hinge`."""

  def __init__(self, name: str = "squared_hinge", dtype: Any = None) -> None:
    super().__init__(losses.squared_hinge, name, dtype)


@tf_export("keras.metrics.CategoricalHinge")
class CategoricalHinge(MeanMetricWrapper):
  """The mean of `categorical_hinge`."""

  def __init__(self, name: str = "categorical_hinge", dtype: Any = None) -> None:
    super().__init__(losses.categorical_hinge, name, dtype)


@tf_export("keras.metrics.Poisson")
class Poisson(MeanMetricWrapper):
  """The mean of `poisson`."""

  def __init__(self, name: str = "poisson", dtype: Any = None) -> None:
    super().__init__(losses.poisson, name, dtype)


@tf_export("keras.metrics.LogCoshError")
class LogCoshError(MeanMetricWrapper):
  """The mean of `logcosh`."""

  def __init__(self, name: str = "logcosh", dtype: Any = None) -> None:
    super().__init__(losses.logcosh, name, dtype)


@tf_export("keras.metrics.KLDivergence")
class KLDivergence(MeanMetricWrapper):
  """The mean of `kullback_leibler_divergence`."""

  def __init__(self, name: str = "kullback_leibler_divergence", dtype: Any = None) -> None:
    super().__init__(losses.kullback_leibler_divergence, name, dtype)


@tf_export("keras.metrics.BinaryCrossentropy")
class BinaryCrossentropy(MeanMetricWrapper):
  """The mean of `binary_crossentropy`."""

  def __init__(
    self,
    name: str = "binary_crossentropy",
    dtype: Any = None,
    from_logits: bool = False,
    label_smoothing: Any = 0,
  ) -> None:
    super().__init__(
      losses.binary_crossentropy,
      name,
      dtype,
      from_logits=from_logits,
      label_smoothing=label_smoothing,
    )


@tf_export("keras.metrics.CategoricalCrossentropy")
class CategoricalCrossentropy(MeanMetricWrapper):
  """The mean of `categorical_crossentropy`."""

  def __init__(
    self,
    name: str = "categorical_crossentropy",
    dtype: Any = None,
    from_logits: bool = False,
    label_smoothing: Any = 0,
  ) -> None:
    super().__init__(
      losses.categorical_crossentropy,
      name,
      dtype,
      from_logits=from_logits,
      label_smoothing=label_smoothing,
    )


@tf_export("keras.metrics.SparseCategoricalCrossentropy")
class SparseCategoricalCrossentropy(MeanMetricWrapper):
  """The mean of `sparse_categorical_crossentropy`."""

  def __init__(
    self,
    name: str = "sparse_categorical_crossentropy",
    dtype: Any = None,
    from_logits: bool = False,
    axis: int = -1,
  ) -> None:
    super().__init__(
      losses.sparse_categorical_crossentropy, name, dtype, from_logits=from_logits, axis=axis
    )


@tf_export("keras.metrics.CosineSimilarity")
class CosineSimilarity(MeanMetricWrapper):
  """The mean of `cosine_similarity`."""

  def __init__(self, name: str = "cosine_similarity", dtype: Any = None, axis: int = -1) -> None:
    super().__init__(losses.cosine_similarity, name, dtype, axis=axis)
