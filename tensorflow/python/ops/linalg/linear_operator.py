"""The base class of objects that act as a batch of matrices without having to hold them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import Dimension, TensorShape
from tensorflow.python.ops import array_ops, check_ops, linalg_ops, math_ops
from tensorflow.python.util.tf_export import tf_export

Hint = bool | None  # What the caller promises of an operator; None if nothing.


def agreed(what: str, given: Hint, implied: Hint) -> Hint:
  """Returns the hint `what`, which must not contradict what an operator's structure implies."""
  if None not in (given, implied) and given != implied:
    raise ValueError(
      f"The hint {what}={given} is wrong: this operator always has {what}={implied}."
    )
  return implied if given is None else given


def adjoint_if(condition: bool, x: Tensor) -> Tensor:
  return linalg_ops.adjoint(x) if condition else x


def with_common_batch(*matrices: Tensor) -> list[Tensor]:
  """Broadcasts all but the last two axes."""
  batches = [matrix.shape[:-2] for matrix in matrices]
  if all(batch.is_fully_defined() and batch == batches[0] for batch in batches):
    return list(matrices)
  zeros = sum(math_ops.reduce_sum(m[..., :0, :0], [-2, -1], keepdims=True) for m in matrices)
  return [matrix + zeros for matrix in matrices]


@tf_export("linalg.LinearOperator")
class LinearOperator:
  """Acts as matrices of shape `[..., range_dimension, domain_dimension]`. Batches broadcast.

  A subclass defines `_shape`, `_shape_tensor` and `_matmul`, or else only `_to_dense`. Whatever
  else it does not override is computed from the dense matrices. The `is_*` hints are promises,
  which are not checked.
  """

  def __init__(
    self,
    dtype: Any,
    graph_parents: Sequence[Tensor] | None = None,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str | None = None,
  ) -> None:
    if is_positive_definite and is_non_singular is False:
      raise ValueError("A positive definite matrix is always non-singular.")
    is_non_singular = is_positive_definite or is_non_singular
    if is_square is False and (is_non_singular or is_self_adjoint):
      raise ValueError("A non-singular or self-adjoint matrix is always square.")
    self.dtype = dtypes.as_dtype(dtype).base_dtype
    self.graph_parents = list(graph_parents or [])
    self.is_non_singular = is_non_singular
    self.is_self_adjoint = is_self_adjoint
    self.is_positive_definite = is_positive_definite
    self._is_square = is_non_singular or is_self_adjoint or is_square
    self.name = name or type(self).__name__
    self._dense_by_context: dict[Any, Tensor] = {}

  # What subclasses override.

  def _shape(self) -> TensorShape:
    return self._dense().shape

  def _shape_tensor(self) -> Tensor:
    return array_ops.shape(self._dense())

  def _to_dense(self) -> Tensor:
    if type(self)._matmul is LinearOperator._matmul:
      raise NotImplementedError(f"{type(self).__name__} must define _matmul or _to_dense")
    shape = self.shape_tensor()
    return self._matmul(linalg_ops.eye(shape[-1], batch_shape=shape[:-2], dtype=self.dtype))

  def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return math_ops.matmul(self._dense(), x, adjoint_a=adjoint, adjoint_b=adjoint_arg)

  def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    matrix, rhs = with_common_batch(self._dense(), adjoint_if(adjoint_arg, rhs))
    return linalg_ops.matrix_solve(matrix, rhs, adjoint)

  def _determinant(self) -> Tensor:
    return linalg_ops.matrix_determinant(self._dense())

  def _log_abs_determinant(self) -> Tensor:
    return linalg_ops.log_matrix_determinant(self._dense())[1]

  def _diag_part(self) -> Tensor:
    return array_ops.matrix_diag_part(self._dense())

  def _assert_non_singular(self) -> Operation:
    values = linalg_ops.svd(self._dense(), compute_uv=False)
    size = math_ops.cast(array_ops.shape(values)[-1], values.dtype)
    noise = values[..., 0] * size * np.finfo(values.dtype.as_numpy_dtype).eps
    return check_ops.assert_greater(values[..., -1], noise, message="Singular matrix")

  def _dense(self) -> Tensor:
    """`_to_dense`, built once for each branch or loop body, which cannot share it."""
    context = ops.get_default_graph()._get_control_flow_context()
    if context not in self._dense_by_context:
      self._dense_by_context[context] = self._to_dense()
    return self._dense_by_context[context]

  # Shapes.

  @property
  def shape(self) -> TensorShape:
    return tensor_shape.as_shape(self._shape())

  @property
  def batch_shape(self) -> TensorShape:
    return self.shape[:-2]

  @property
  def tensor_rank(self) -> int | None:
    return self.shape.rank

  @property
  def domain_dimension(self) -> Dimension:
    return self.shape[-1]

  @property
  def range_dimension(self) -> Dimension:
    return self.shape[-2]

  @property
  def is_square(self) -> Hint:
    if self._is_square is not None:
      return self._is_square
    sizes = self.domain_dimension.value, self.range_dimension.value
    return None if None in sizes else sizes[0] == sizes[1]

  def _scope(self, name: str | None) -> Any:
    return ops.name_scope(None, f"{self.name}/{name}")

  def shape_tensor(self, name: str = "shape_tensor") -> Tensor:
    with self._scope(name):
      if self.shape.is_fully_defined():
        return ops.convert_to_tensor(self.shape.as_list(), dtypes.int32)
      return self._shape_tensor()

  def batch_shape_tensor(self, name: str = "batch_shape_tensor") -> Tensor:
    return self.shape_tensor(name)[:-2]

  def tensor_rank_tensor(self, name: str = "tensor_rank_tensor") -> Tensor:
    return array_ops.size(self.shape_tensor(name))

  def domain_dimension_tensor(self, name: str = "domain_dimension_tensor") -> Tensor:
    return self.shape_tensor(name)[-1]

  def range_dimension_tensor(self, name: str = "range_dimension_tensor") -> Tensor:
    return self.shape_tensor(name)[-2]

  # Arithmetic.

  def _operand(self, x: TensorLike, size: Dimension, adjoint_arg: bool) -> Tensor:
    x = ops.convert_to_tensor(x, preferred_dtype=self.dtype)
    if x.dtype.base_dtype != self.dtype:
      raise TypeError(f"Expected argument to have dtype {self.dtype}. Found: {x.dtype} in {x}")
    size.assert_is_compatible_with(x.shape.with_rank_at_least(2)[-1 if adjoint_arg else -2])
    return x

  def _require_square(self, what: str) -> None:
    if self.is_square is False:
      raise NotImplementedError(f"{what} not implemented for an operator that is not square")

  def matmul(
    self, x: Any, adjoint: bool = False, adjoint_arg: bool = False, name: str = "matmul"
  ) -> Any:
    """Returns `self @ x`, of either's adjoint if asked; an operator if `x` is one."""
    if isinstance(x, LinearOperator):
      factors = [self.adjoint() if adjoint else self, x.adjoint() if adjoint_arg else x]
      return _combinations().LinearOperatorComposition(factors)
    with self._scope(name):
      x = self._operand(x, self.shape[-2 if adjoint else -1], adjoint_arg)
      return self._matmul(x, adjoint=adjoint, adjoint_arg=adjoint_arg)

  def matvec(self, x: TensorLike, adjoint: bool = False, name: str = "matvec") -> Tensor:
    x = ops.convert_to_tensor(x, preferred_dtype=self.dtype)
    return self.matmul(x[..., None], adjoint, name=name)[..., 0]

  def solve(
    self, rhs: Any, adjoint: bool = False, adjoint_arg: bool = False, name: str = "solve"
  ) -> Any:
    """Returns the `x` for which `self.matmul(x, adjoint)` is `rhs`, or its adjoint."""
    self._require_square("Exact solve")
    if self.is_non_singular is False:
      raise NotImplementedError("Exact solve not implemented for an operator that is singular")
    if isinstance(rhs, LinearOperator):
      return self.inverse().matmul(rhs, adjoint, adjoint_arg)
    with self._scope(name):
      rhs = self._operand(rhs, self.shape[-1 if adjoint else -2], adjoint_arg)
      return self._solve(rhs, adjoint=adjoint, adjoint_arg=adjoint_arg)

  def solvevec(self, rhs: TensorLike, adjoint: bool = False, name: str = "solve") -> Tensor:
    rhs = ops.convert_to_tensor(rhs, preferred_dtype=self.dtype)
    return self.solve(rhs[..., None], adjoint, name=name)[..., 0]

  def determinant(self, name: str = "det") -> Tensor:
    self._require_square("Determinant")
    with self._scope(name):
      return self._determinant()

  def log_abs_determinant(self, name: str = "log_abs_det") -> Tensor:
    self._require_square("Determinant")
    with self._scope(name):
      return math_ops.cast(self._log_abs_determinant(), self.dtype)

  def to_dense(self, name: str = "to_dense") -> Tensor:
    with self._scope(name):
      return self._to_dense()

  def diag_part(self, name: str = "diag_part") -> Tensor:
    with self._scope(name):
      return self._diag_part()

  def trace(self, name: str = "trace") -> Tensor:
    return math_ops.reduce_sum(self.diag_part(name), -1)

  def add_to_tensor(self, x: TensorLike, name: str = "add_to_tensor") -> Tensor:
    return self.to_dense(name) + x

  # Other operators.

  def adjoint(self, name: str = "adjoint") -> "LinearOperator":
    return self if self.is_self_adjoint else _combinations().LinearOperatorAdjoint(self, name=name)

  H = property(adjoint)

  def inverse(self, name: str = "inverse") -> "LinearOperator":
    if self.is_square is False or self.is_non_singular is False:
      raise ValueError("Cannot take the Inverse: This operator is singular, or not square.")
    return _combinations().LinearOperatorInversion(self, name=name)

  def cholesky(self, name: str = "cholesky") -> "LinearOperator":
    """Returns the lower triangular `L` for which this operator is `L @ L.H`."""
    from tensorflow.python.ops.linalg import linear_operator_simple

    if not (self.is_self_adjoint and self.is_positive_definite):
      raise ValueError("Cannot take the Cholesky decomposition: Not known to be positive definite.")
    factor = linalg_ops.cholesky(self.to_dense(name))
    return linear_operator_simple.LinearOperatorLowerTriangular(factor, is_non_singular=True)

  # Checks, which take effect when they run.

  def assert_non_singular(self, name: str = "assert_non_singular") -> Operation:
    with self._scope(name):
      return self._assert_non_singular()

  def assert_self_adjoint(self, name: str = "assert_self_adjoint") -> Operation:
    dense = self.to_dense(name)
    message = "Matrix was not equal to its adjoint."
    return check_ops.assert_near(dense, linalg_ops.adjoint(dense), message=message)

  def assert_positive_definite(self, name: str = "assert_positive_definite") -> Operation:
    dense = self.to_dense(name)
    values = linalg_ops.self_adjoint_eigvals(dense + linalg_ops.adjoint(dense))
    message = "Matrix was not positive definite."
    return check_ops.assert_positive(math_ops.real(values), message=message)


def _combinations() -> Any:
  from tensorflow.python.ops.linalg import linear_operator_combinations  # It imports this module.

  return linear_operator_combinations
