"""The base of distributions whose shapes follow from their parameters'."""

import functools
import math
from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, check_ops, control_flow_ops, math_ops
from tensorflow.python.ops.distributions import distribution, util


class Parametric(distribution.Distribution):
  """The parameters broadcast to `batch_shape + event_shape`, unless a subclass says otherwise."""

  _EVENT_RANK = 0  # How many last axes of the parameters are no part of the batch.
  _REPARAMETERIZATION = distribution.FULLY_REPARAMETERIZED
  _POSITIVE: tuple[str, ...] = ()  # The parameters that must be positive.
  _PARAMETERS: tuple[str, ...] = ()  # For `param_shapes`.

  def _set_up(
    self, validate_args: bool, allow_nan_stats: bool, name: str, **parameters: TensorLike
  ) -> list[Tensor]:
    """Initializes the base from float parameters, and returns them as tensors."""
    with ops.name_scope(name, values=parameters.values()) as scope:
      given = dict(zip(parameters, util.floats(**parameters)))
      checked = [key for key in given if validate_args and key in self._POSITIVE]
      checks = [
        check_ops.assert_positive(given[key], message=f"{key} must be positive.") for key in checked
      ]
      tensors = [
        control_flow_ops.with_dependencies(checks, x) if checks else x for x in given.values()
      ]
    self._adopt(tensors, tensors[0].dtype, validate_args, allow_nan_stats, scope)
    return tensors

  def _set_up_odds(
    self,
    logits: TensorLike,
    probs: TensorLike,
    dtype: Any,
    validate_args: bool,
    allow_nan_stats: bool,
    name: str,
  ) -> tuple[Tensor, Tensor]:
    """Initializes the base from logits or probabilities, and returns both."""
    with ops.name_scope(name, values=[logits, probs]) as scope:
      logits, probs = util.get_logits_and_probs(logits, probs, self._EVENT_RANK > 0, validate_args)
    self._adopt([probs], dtype or probs.dtype, validate_args, allow_nan_stats, scope)
    return logits, probs

  def _adopt(
    self, tensors: list[Tensor], dtype: Any, validate_args: bool, allow_nan_stats: bool, scope: str
  ) -> None:
    distribution.Distribution.__init__(
      self, dtype, self._REPARAMETERIZATION, validate_args, allow_nan_stats, None, tensors, scope
    )
    self._full_shape().with_rank_at_least(self._EVENT_RANK)

  def _add_parameter(
    self, value: TensorLike, name: str, holds: Callable[[Tensor], Tensor]
  ) -> Tensor:
    """Adds a parameter that has one value for each distribution of the batch."""
    x = ops.convert_to_tensor(value, self._graph_parents[0].dtype.base_dtype, name=name)
    x = self._checked(x, holds, f"{name} is out of range.")
    self._graph_parents.append(x[..., None] if self._EVENT_RANK else x)
    return x

  @classmethod
  def _param_shapes(cls, sample_shape: Any) -> dict[str, Any]:
    return dict.fromkeys(cls._PARAMETERS, sample_shape) or super()._param_shapes(sample_shape)

  def _as_value(self, value: TensorLike) -> Tensor:
    dtype = self._graph_parents[0].dtype.base_dtype
    value = ops.convert_to_tensor(value, name="value", preferred_dtype=dtype)
    return (
      value if value.dtype.is_floating and self.dtype.is_floating else math_ops.cast(value, dtype)
    )

  def _full_shape(self) -> TensorShape:
    return functools.reduce(
      array_ops.broadcast_static_shape, [x.shape for x in self._graph_parents]
    )

  def _full_shape_tensor(self) -> Tensor:
    if (known := self._full_shape()).is_fully_defined():
      return ops.convert_to_tensor(known.as_list(), dtypes.int32)
    return functools.reduce(
      array_ops.broadcast_dynamic_shape, map(array_ops.shape, self._graph_parents)
    )

  def _batch_shape(self) -> TensorShape:
    return self._full_shape()[:-1] if self._EVENT_RANK else self._full_shape()

  def _batch_shape_tensor(self) -> Tensor:
    return self._full_shape_tensor()[:-1] if self._EVENT_RANK else self._full_shape_tensor()

  def _event_shape(self) -> TensorShape:
    if not self._EVENT_RANK:
      return TensorShape([])
    return TensorShape([self._full_shape()[-1]])

  def _event_shape_tensor(self) -> Tensor:
    return self._full_shape_tensor()[-1:]

  def _draws(self, n: TensorLike) -> Tensor:
    """Returns the shape of `n` values of the parameters' shape."""
    return array_ops.concat([[n], self._full_shape_tensor()], 0)

  def _full(self, x: Tensor) -> Tensor:
    """Broadcasts `x` against all the parameters."""
    return functools.reduce(lambda a, b: a + array_ops.zeros_like(b), self._graph_parents, x)

  def _checked(self, x: Tensor, holds: Callable[[Tensor], Tensor], message: str) -> Tensor:
    return util.require(x, holds(x), message) if self.validate_args else x

  def _where_defined(self, least: Tensor, statistic: Tensor, what: str) -> Tensor:
    """Returns a statistic that exists only where `least` is above 1."""
    if self.allow_nan_stats:
      return array_ops.where_v2(least > 1, statistic, math_ops.cast(math.nan, statistic.dtype))
    message = f"The {what} is undefined for these parameters."
    check = check_ops.assert_less(array_ops.ones_like(least), least, message=message)
    return control_flow_ops.with_dependencies([check], statistic)
