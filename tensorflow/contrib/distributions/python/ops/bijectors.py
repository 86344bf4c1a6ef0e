"""Invertible functions that know how they change volumes."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops, nn_ops
from tensorflow.python.ops.distributions import util


class Bijector:
  """An invertible function that keeps its argument's shape.

  A subclass defines `_forward`, `_inverse`, and `_forward_log_det_jacobian` or its inverse, which
  sums over the last `forward_min_event_ndims` axes.
  """

  def __init__(
    self,
    graph_parents: Any = None,
    is_constant_jacobian: bool = False,
    validate_args: bool = False,
    dtype: Any = None,
    forward_min_event_ndims: int | None = None,
    inverse_min_event_ndims: int | None = None,
    name: str | None = None,
  ) -> None:
    ranks = {forward_min_event_ndims, inverse_min_event_ndims}
    known = [rank for rank in ranks if rank is not None]
    if len(known) != 1:
      raise ValueError(f"forward_min_event_ndims and inverse_min_event_ndims must agree: {ranks}")
    self.forward_min_event_ndims = self.inverse_min_event_ndims = known[0]
    self.graph_parents = graph_parents or []
    self.is_constant_jacobian = is_constant_jacobian
    self.validate_args = validate_args
    self.dtype = dtype
    self.name = name or type(self).__name__.lower()

  def _forward(self, x: Tensor) -> Tensor:
    raise NotImplementedError(f"forward is not implemented: {self.name}")

  def _inverse(self, y: Tensor) -> Tensor:
    raise NotImplementedError(f"inverse is not implemented: {self.name}")

  def forward(self, x: TensorLike, name: str = "forward") -> Tensor:
    with ops.name_scope(self.name, values=[x]), ops.name_scope(name):
      return self._forward(ops.convert_to_tensor(x))

  def inverse(self, y: TensorLike, name: str = "inverse") -> Tensor:
    with ops.name_scope(self.name, values=[y]), ops.name_scope(name):
      y = ops.convert_to_tensor(y)
      x = self._inverse(y)
      return util.require(x, ~math_ops.is_nan(x), "y is out of range.") if self.validate_args else x

  def _log_det(self, way: str, back: str, x: TensorLike, event_ndims: int, name: str) -> Tensor:
    if event_ndims < (least := self.forward_min_event_ndims):
      raise ValueError(f"event_ndims ({event_ndims}) must be at least {least}")
    with ops.name_scope(self.name, values=[x]), ops.name_scope(name):
      x = ops.convert_to_tensor(x)
      if direct := getattr(self, f"_{way}_log_det_jacobian", None):
        terms = direct(x)
      elif opposite := getattr(self, f"_{back}_log_det_jacobian", None):
        terms = -opposite(getattr(self, way)(x))
      else:
        raise NotImplementedError(f"{way}_log_det_jacobian is not implemented: {self.name}")
      # A constant must count once for each element.
      terms = math_ops.reduce_sum(array_ops.zeros_like(x), list(range(-least, 0))) + terms
      return math_ops.reduce_sum(terms, list(range(least - event_ndims, 0)))

  def forward_log_det_jacobian(
    self, x: TensorLike, event_ndims: int, name: str = "forward_log_det_jacobian"
  ) -> Tensor:
    """Returns `log|det(dy/dx)|`, with the last `event_ndims` axes as one vector."""
    return self._log_det("forward", "inverse", x, event_ndims, name)

  def inverse_log_det_jacobian(
    self, y: TensorLike, event_ndims: int, name: str = "inverse_log_det_jacobian"
  ) -> Tensor:
    """Returns `log|det(dx/dy)|`, with the last `event_ndims` axes as one vector."""
    return self._log_det("inverse", "forward", y, event_ndims, name)


class _Pointwise(Bijector):
  def __init__(self, validate_args: bool = False, name: str | None = None) -> None:
    super().__init__(validate_args=validate_args, forward_min_event_ndims=0, name=name)


class Exp(_Pointwise):
  """`y = exp(x)`."""

  def _forward(self, x: Tensor) -> Tensor:
    return math_ops.exp(x)

  def _inverse(self, y: Tensor) -> Tensor:
    return math_ops.log(y)

  def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
    return x


class Sigmoid(_Pointwise):
  """`y = 1 / (1 + exp(-x))`."""

  def _forward(self, x: Tensor) -> Tensor:
    return math_ops.sigmoid(x)

  def _inverse(self, y: Tensor) -> Tensor:
    return math_ops.log(y) - math_ops.log1p(-y)

  def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
    return -nn_ops.softplus(x) - nn_ops.softplus(-x)


class Softplus(_Pointwise):
  """`y = c * log(1 + exp(x / c))`, where c is `hinge_softness` or 1."""

  def __init__(
    self, hinge_softness: TensorLike = None, validate_args: bool = False, name: str = "softplus"
  ) -> None:
    super().__init__(validate_args, name)
    self.hinge_softness = 1.0 if hinge_softness is None else hinge_softness

  def _forward(self, x: Tensor) -> Tensor:
    return nn_ops.softplus(x / self.hinge_softness) * self.hinge_softness

  def _inverse(self, y: Tensor) -> Tensor:
    return util.softplus_inverse(y / self.hinge_softness) * self.hinge_softness

  def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
    return -nn_ops.softplus(-x / self.hinge_softness)


class AffineScalar(_Pointwise):
  """`y = scale * x + shift`."""

  def __init__(
    self,
    shift: TensorLike = None,
    scale: TensorLike = None,
    validate_args: bool = False,
    name: str = "affine_scalar",
  ) -> None:
    super().__init__(validate_args, name)
    self.is_constant_jacobian = True
    self.shift = 0.0 if shift is None else shift
    self.scale = 1.0 if scale is None else scale

  def _forward(self, x: Tensor) -> Tensor:
    return x * self.scale + self.shift

  def _inverse(self, y: Tensor) -> Tensor:
    return (y - self.shift) / self.scale

  def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
    return math_ops.log(math_ops.abs(ops.convert_to_tensor(self.scale, x.dtype.base_dtype)))


class Chain(Bijector):
  """Applies `bijectors` from the last to the first."""

  def __init__(
    self,
    bijectors: Sequence[Bijector] | None = None,
    validate_args: bool = False,
    name: str | None = None,
  ) -> None:
    self.bijectors = list(bijectors or ())
    constant = all(b.is_constant_jacobian for b in self.bijectors)
    rank = max((b.forward_min_event_ndims for b in self.bijectors), default=0)
    super().__init__(None, constant, validate_args, None, rank, name=name)

  def _forward(self, x: Tensor) -> Tensor:
    for bijector in reversed(self.bijectors):
      x = bijector.forward(x)
    return x

  def _inverse(self, y: Tensor) -> Tensor:
    for bijector in self.bijectors:
      y = bijector.inverse(y)
    return y

  def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
    total = array_ops.zeros([], x.dtype)
    for bijector in reversed(self.bijectors):
      total += bijector.forward_log_det_jacobian(x, self.forward_min_event_ndims)
      x = bijector.forward(x)
    return total


class Identity(Chain):
  """`y = x`."""

  def __init__(self, validate_args: bool = False, name: str = "identity") -> None:
    super().__init__([], validate_args, name)


class Invert(Bijector):
  """`bijector`, the other way round."""

  def __init__(
    self, bijector: Bijector, validate_args: bool = False, name: str | None = None
  ) -> None:
    self.bijector = bijector
    super().__init__(
      None,
      bijector.is_constant_jacobian,
      validate_args,
      bijector.dtype,
      bijector.forward_min_event_ndims,
      name=name,
    )

  def _forward(self, x: Tensor) -> Tensor:
    return self.bijector.inverse(x)

  def _inverse(self, y: Tensor) -> Tensor:
    return self.bijector.forward(y)

  def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
    return self.bijector.forward_log_det_jacobian(y, self.forward_min_event_ndims)
