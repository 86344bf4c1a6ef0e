"""`Metric`, and the sums and means that most metrics are."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import config, state
from tensorflow.python.keras.engine import base_layer
from tensorflow.python.keras.utils import losses_utils
from tensorflow.python.ops import array_ops, control_flow_ops, math_ops
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


def _returning_update(update_state: Callable[..., Any]) -> Callable[..., Any]:
  """Makes `update_state` return an op that does all its assignments, even those that it drops."""

  @functools.wraps(update_state)
  def update(self: "Metric", *args: Any, **kwargs: Any) -> Any:
    before = {op for weight in self.weights for op in weight._storage.consumers()}
    returned = nest.flatten(update_state(self, *args, **kwargs))
    writes = [
      op
      for weight in self.weights
      for op in weight._storage.consumers()
      if op not in before and op.type.startswith(("Assign", "ResourceScatter"))
      if op is not weight.initializer
    ]
    steps = [x for x in returned if isinstance(x, ops.Operation | Tensor)]
    self._state_updates += (control_flow_ops.group(*steps, *writes),)
    return self._state_updates[-1]

  return update


@tf_export("keras.metrics.Metric")
class Metric(base_layer.Layer):
  """A measure that accumulates over batches.

  A subclass makes its state with `add_weight`, changes it in `update_state`, and reads it in
  `result`. Calling a metric returns the result after an update.
  """

  _UNOWNED = base_layer.Layer._UNOWNED | {"_state_updates"}
  _state_updates: tuple[ops.Operation, ...] = ()  # An Estimator runs these to evaluate the metric.

  def __init_subclass__(cls, **kwargs: Any) -> None:
    super().__init_subclass__(**kwargs)
    if "update_state" in vars(cls):
      cls.update_state = _returning_update(cls.update_state)  # type: ignore[method-assign]

  def __init__(self, name: str | None = None, dtype: Any = None, **kwargs: Any) -> None:
    super().__init__(name=name, dtype=dtype or config.floatx(), **kwargs)
    self.built = True

  def __call__(self, *args: Any, **kwargs: Any) -> Any:
    with ops.control_dependencies([self.update_state(*args, **kwargs)]):
      result: Any = array_ops.identity(self.result())
    result._metric_obj = self
    return result

  def add_weight(  # type: ignore[override]
    self, name: str, shape: Any = (), initializer: Any = None, dtype: Any = None, **kwargs: Any
  ) -> Any:
    """Makes a variable for the state. It is in neither the global nor the trainable collection."""
    options: Any = {"trainable": False, "collections": []} | kwargs
    with ops.init_scope():
      return super().add_weight(name, shape, dtype, initializer or "zeros", **options)

  def update_state(self, *args: Any, **kwargs: Any) -> Any:
    """Returns the op that takes in a batch."""
    raise NotImplementedError("Must be implemented in subclasses.")

  def result(self) -> Tensor:
    """Returns the measure of the batches so far."""
    raise NotImplementedError("Must be implemented in subclasses.")

  def reset_states(self) -> None:
    """Sets the state to zero, in Keras's session."""
    state.batch_set_value((v, np.zeros(v.shape.as_list())) for v in self.weights)

  def get_config(self) -> dict[str, Any]:
    return {key: value for key, value in super().get_config().items() if key != "trainable"}


def clone_metric(metric: Any) -> Any:
  """Returns a Metric like `metric` with a state of its own. A function stands for itself."""
  return type(metric).from_config(metric.get_config()) if isinstance(metric, Metric) else metric


def resetter(metrics: list[Any]) -> Callable[[], None]:
  """Returns a function that resets `metrics`; those with the default rule, in a single run."""
  custom = [m for m in metrics if type(m).reset_states is not Metric.reset_states]
  weights = [weight for m in metrics if m not in custom for weight in m.weights]
  if weights:
    with weights[0].graph.as_default(), ops.init_scope():
      zero = control_flow_ops.group(
        *(w.assign(array_ops.zeros(w.shape, w.dtype.base_dtype), read_value=False) for w in weights)
      )

  def reset() -> None:
    if weights:
      state.session_for(zero.graph).run(zero)
    for metric in custom:
      metric.reset_states()

  return reset


def weighted(values: Any, sample_weight: Any, dtype: Any) -> tuple[Tensor, Tensor]:
  """Returns the values times their weights, and the weights, in one shape."""
  values = math_ops.cast(values, dtype)
  if sample_weight is None:
    return values, array_ops.ones_like(values)
  values, weights = losses_utils.align_weights(values, sample_weight)
  return values * weights, array_ops.ones_like(values) * weights


@tf_export("keras.metrics.Sum")
class Sum(Metric):
  """The weighted sum of values."""

  def __init__(self, name: str = "sum", dtype: Any = None) -> None:
    super().__init__(name, dtype)
    self.total = self.add_weight("total")

  def update_state(self, values: Any, sample_weight: Any = None) -> Any:
    self.total.assign_add(math_ops.reduce_sum(weighted(values, sample_weight, self.dtype)[0]))

  def result(self) -> Tensor:
    return self.total.read_value()


@tf_export("keras.metrics.Mean")
class Mean(Metric):
  """The weighted mean of values."""

  def __init__(self, name: str | None = "mean", dtype: Any = None) -> None:
    super().__init__(name, dtype)
    self.total, self.count = self.add_weight("total"), self.add_weight("count")

  def _accumulate(self, values: Any, sample_weight: Any) -> None:
    for variable, terms in zip(
      (self.total, self.count), weighted(values, sample_weight, self.dtype)
    ):
      variable.assign_add(math_ops.reduce_sum(terms), read_value=False)

  def update_state(self, values: Any, sample_weight: Any = None) -> Any:
    self._accumulate(values, sample_weight)

  def result(self) -> Tensor:
    return math_ops.div_no_nan(self.total.read_value(), self.count.read_value())


class MeanMetricWrapper(Mean):
  """The mean of `fn(y_true, y_pred, **kwargs)`."""

  def __init__(self, fn: Any, name: str | None = None, dtype: Any = None, **kwargs: Any) -> None:
    super().__init__(name, dtype)
    self._fn, self._fn_kwargs = fn, kwargs

  def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:  # type: ignore[override]
    pair = losses_utils.match_ranks(*(math_ops.cast(y, self.dtype) for y in (y_true, y_pred)))
    self._accumulate(self._fn(*pair, **self._fn_kwargs), sample_weight)

  def get_config(self) -> dict[str, Any]:
    return super().get_config() | self._fn_kwargs


@tf_export("keras.metrics.RootMeanSquaredError")
class RootMeanSquaredError(MeanMetricWrapper):
  """The root of the mean of `(y_true - y_pred)**2`."""

  def __init__(self, name: str = "root_mean_squared_error", dtype: Any = None) -> None:
    super().__init__(math_ops.squared_difference, name, dtype)

  def result(self) -> Tensor:
    return math_ops.sqrt(super().result())


@tf_export("keras.metrics.MeanRelativeError")
class MeanRelativeError(MeanMetricWrapper):
  """The mean of `abs(y_true - y_pred) / normalizer`."""

  def __init__(self, normalizer: Any, name: str | None = None, dtype: Any = None) -> None:
    super().__init__(lambda a, b: math_ops.div_no_nan(abs(a - b), self.normalizer), name, dtype)
    self.normalizer: Tensor = math_ops.cast(normalizer, self.dtype)

  def get_config(self) -> dict[str, Any]:
    known = tensor_util.constant_value(self.normalizer)
    value = state.get_value(self.normalizer) if known is None else known
    return super().get_config() | {"normalizer": value.tolist()}


@tf_export("keras.metrics.MeanTensor")
class MeanTensor(Metric):
  """The weighted mean of each element of tensors of one shape."""

  def __init__(self, name: str = "mean_tensor", dtype: Any = None) -> None:
    super().__init__(name, dtype)
    self.total: Any = None
    self.count: Any = None

  def update_state(self, values: Any, sample_weight: Any = None) -> Any:
    values, weights = weighted(values, sample_weight, self.dtype)
    if self.total is None:
      self.total, self.count = (self.add_weight(n, values.shape) for n in ("total", "count"))
    self.total.assign_add(values)
    self.count.assign_add(weights)

  def result(self) -> Tensor:
    if self.total is None:
      raise ValueError("MeanTensor does not have any result yet. Call `update_state` first.")
    return math_ops.div_no_nan(self.total.read_value(), self.count.read_value())
