"""Normal vectors: `loc + scale @ z`, where `z` is standard normal."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, linalg_ops, math_ops, nn_ops, random_ops
from tensorflow.python.ops.distributions import special_math, util
from tensorflow.python.ops.distributions.kullback_leibler import RegisterKL
from tensorflow.python.ops.distributions.parametric import Parametric
from tensorflow.python.ops.linalg import linear_operator_simple


def _squared_norm(x: Tensor) -> Tensor:
  return math_ops.reduce_sum(math_ops.square(x), -1)


class _MultivariateNormal(Parametric):
  """`scale` is a triangular LinearOperator. A subclass says how it acts on broadcast vectors."""

  _EVENT_RANK = 1
  loc: Tensor
  scale: Any
  _diagonal: Tensor

  def _color(self, z: Tensor) -> Tensor:
    raise NotImplementedError

  def _whiten(self, x: Tensor) -> Tensor:
    raise NotImplementedError

  def _log_volume(self) -> Tensor:
    log_widths = math_ops.log(math_ops.abs(self._full(self._diagonal)))
    return math_ops.reduce_sum(log_widths + special_math.LOG_SQRT_TWO_PI, -1)

  def _half_size(self) -> Tensor:
    return math_ops.cast(self.event_shape_tensor()[0], self.dtype) / 2

  def _sample_n(self, n: TensorLike, seed: int | None = None) -> Tensor:
    return self.loc + self._color(
      random_ops.random_normal(self._draws(n), dtype=self.dtype, seed=seed)
    )

  def _log_prob(self, x: Tensor) -> Tensor:
    return -0.5 * _squared_norm(self._whiten(x - self.loc)) - self._log_volume()

  def _entropy(self) -> Tensor:
    return self._log_volume() + self._half_size()

  def _mean(self) -> Tensor:
    return self._full(self.loc)

  _mode = _mean

  def _covariance(self) -> Tensor:
    factor = self.scale.to_dense() + array_ops.zeros_like(self.loc)[..., None]
    return math_ops.matmul(factor, factor, transpose_b=True)


class MultivariateNormalDiag(_MultivariateNormal):
  """Independent components, with deviations `scale_diag + scale_identity_multiplier`, or else 1."""

  def __init__(
    self,
    loc: TensorLike = None,
    scale_diag: TensorLike = None,
    scale_identity_multiplier: TensorLike = None,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "MultivariateNormalDiag",
  ) -> None:
    if loc is None and scale_diag is None:
      raise ValueError("Cannot infer `event_shape` unless `loc` or `scale_diag` is specified.")
    loc, diagonal = util.floats(
      loc=0.0 if loc is None else loc,
      scale_diag=float(scale_identity_multiplier is None) if scale_diag is None else scale_diag,
    )
    if scale_identity_multiplier is not None:
      diagonal += ops.convert_to_tensor(scale_identity_multiplier, diagonal.dtype)[..., None]
    if validate_args:
      diagonal = util.require(diagonal, math_ops.not_equal(diagonal, 0), "The scale is singular.")
    self.loc, self._diagonal = self._set_up(
      validate_args, allow_nan_stats, name, loc=loc, scale_diag=diagonal
    )
    self.scale = linear_operator_simple.LinearOperatorDiag(self._full(self._diagonal))

  def _color(self, z: Tensor) -> Tensor:
    return z * self._diagonal

  def _whiten(self, x: Tensor) -> Tensor:
    return x / self._diagonal

  def _stddev(self) -> Tensor:
    return self._full(math_ops.abs(self._diagonal))


class MultivariateNormalDiagWithSoftplusScale(MultivariateNormalDiag):
  """`MultivariateNormalDiag(loc, softplus(scale_diag))`."""

  def __init__(
    self,
    loc: TensorLike,
    scale_diag: TensorLike,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "MultivariateNormalDiagWithSoftplusScale",
  ) -> None:
    super().__init__(loc, nn_ops.softplus(scale_diag), None, validate_args, allow_nan_stats, name)


class MultivariateNormalTriL(_MultivariateNormal):
  """The scale is the lower triangle of `scale_tril`; by default, the identity."""

  def __init__(
    self,
    loc: TensorLike = None,
    scale_tril: TensorLike = None,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "MultivariateNormalTriL",
  ) -> None:
    if loc is None and scale_tril is None:
      raise ValueError("Must specify one or both of `loc`, `scale_tril`.")
    if scale_tril is None:
      scale_tril = array_ops.matrix_diag(array_ops.ones_like(loc))
    loc, matrix = util.floats(loc=0.0 if loc is None else loc, scale_tril=scale_tril)
    diagonal = array_ops.matrix_diag_part(matrix)
    if validate_args:
      diagonal = util.require(diagonal, math_ops.not_equal(diagonal, 0), "The scale is singular.")
    self.loc, self._diagonal = self._set_up(
      validate_args, allow_nan_stats, name, loc=loc, diagonal=diagonal
    )
    self.scale = linear_operator_simple.LinearOperatorLowerTriangular(matrix)

  def _color(self, z: Tensor) -> Tensor:
    return self.scale.matvec(z)

  def _whiten(self, x: Tensor) -> Tensor:
    return self.scale.solvevec(x)


class MultivariateNormalFullCovariance(MultivariateNormalTriL):
  """The scale is the Cholesky factor of `covariance_matrix`."""

  def __init__(
    self,
    loc: TensorLike = None,
    covariance_matrix: TensorLike = None,
    validate_args: bool = False,
    allow_nan_stats: bool = True,
    name: str = "MultivariateNormalFullCovariance",
  ) -> None:
    factor = None if covariance_matrix is None else linalg_ops.cholesky(covariance_matrix)
    super().__init__(loc, factor, validate_args, allow_nan_stats, name)


@RegisterKL(_MultivariateNormal, _MultivariateNormal)
def _divergence(a: _MultivariateNormal, b: _MultivariateNormal, name: str | None = None) -> Tensor:
  if isinstance(a, MultivariateNormalDiag) and isinstance(b, MultivariateNormalDiag):
    trace = _squared_norm(b._whiten(a.stddev()))
  else:
    trace = math_ops.reduce_sum(_squared_norm(b.scale.solve(a.scale.to_dense())), -1)
  return 0.5 * trace - b.log_prob(a.mean()) - a.entropy()
