"""Linear operators that are made of others."""

import functools
import itertools
from collections.abc import Sequence

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, linalg_ops, math_ops
from tensorflow.python.ops.linalg.linear_operator import (
  Hint,
  LinearOperator,
  adjoint_if,
  agreed,
  with_common_batch,
)
from tensorflow.python.ops.linalg.linear_operator_simple import (
  LinearOperatorDiag,
  LinearOperatorIdentity,
)
from tensorflow.python.util.tf_export import tf_export


class _Combination(LinearOperator):
  """An operator that has each of the `_INHERITED` properties if all its `operators` do."""

  _HINTS = "is_non_singular", "is_self_adjoint", "is_positive_definite", "is_square"
  _INHERITED: Sequence[str] = _HINTS

  def __init__(
    self,
    operators: Sequence[LinearOperator],
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str | None = None,
  ) -> None:
    self.operators = list(operators)
    if not self.operators:
      raise ValueError("Expected a non-empty list of operators.")
    if len(types := {operator.dtype for operator in self.operators}) > 1:
      raise TypeError(f"Expected all operators to have the same dtype. Found {types}")
    hints = dict(
      zip(self._HINTS, (is_non_singular, is_self_adjoint, is_positive_definite, is_square))
    )
    for hint in self._INHERITED:
      implied = all(getattr(operator, hint) for operator in self.operators) or None
      hints[hint] = agreed(hint, hints[hint], implied)
    parents = [parent for operator in self.operators for parent in operator.graph_parents]
    super().__init__(types.pop(), parents, name=name, **hints)
    self._check_shapes()

  def _check_shapes(self) -> None:
    """Raises ValueError if the `operators` are known not to fit."""

  def _batch_and(self, rows: object, columns: object) -> TensorShape:
    batches = (operator.batch_shape for operator in self.operators)
    return functools.reduce(array_ops.broadcast_static_shape, batches).concatenate([rows, columns])


class _OfOne(_Combination):
  def __init__(
    self,
    operator: LinearOperator,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str | None = None,
  ) -> None:
    self.operator = operator
    super().__init__(
      [operator], is_non_singular, is_self_adjoint, is_positive_definite, is_square, name
    )

  def _shape(self) -> TensorShape:
    return self._batch_and(self.operator.domain_dimension, self.operator.range_dimension)


@tf_export("linalg.LinearOperatorAdjoint")
class LinearOperatorAdjoint(_OfOne):
  """The conjugate transpose of `operator`."""

  def _to_dense(self) -> Tensor:
    return linalg_ops.adjoint(self.operator.to_dense())

  def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return self.operator.matmul(x, not adjoint, adjoint_arg)

  def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return self.operator.solve(rhs, not adjoint, adjoint_arg)

  def _determinant(self) -> Tensor:
    return math_ops.conj(self.operator.determinant())

  def _log_abs_determinant(self) -> Tensor:
    return self.operator.log_abs_determinant()


@tf_export("linalg.LinearOperatorInversion")
class LinearOperatorInversion(_OfOne):
  """The inverse of `operator`."""

  def _check_shapes(self) -> None:
    if self.operator.is_square is False:
      raise ValueError(f"An operator of shape {self.operator.shape} has no inverse: not square.")

  def _shape_tensor(self) -> Tensor:
    return self.operator.shape_tensor()

  def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return self.operator.solve(x, adjoint, adjoint_arg)

  def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return self.operator.matmul(rhs, adjoint, adjoint_arg)

  def _determinant(self) -> Tensor:
    return 1 / self.operator.determinant()

  def _log_abs_determinant(self) -> Tensor:
    return -self.operator.log_abs_determinant()


@tf_export("linalg.LinearOperatorComposition")
class LinearOperatorComposition(_Combination):
  """The product `operators[0] @ operators[1] @ ...`."""

  _INHERITED = "is_non_singular", "is_square"

  def _check_shapes(self) -> None:
    for left, right in itertools.pairwise(self.operators):
      left.domain_dimension.assert_is_compatible_with(right.range_dimension)

  def _shape(self) -> TensorShape:
    return self._batch_and(self.operators[0].range_dimension, self.operators[-1].domain_dimension)

  def _to_dense(self) -> Tensor:
    return functools.reduce(math_ops.matmul, [operator.to_dense() for operator in self.operators])

  def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    x = adjoint_if(adjoint_arg, x)
    for operator in self.operators if adjoint else self.operators[::-1]:
      x = operator.matmul(x, adjoint)
    return x

  def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    if not all(operator.is_square for operator in self.operators):
      return super()._solve(rhs, adjoint, adjoint_arg)
    rhs = adjoint_if(adjoint_arg, rhs)
    for operator in self.operators[::-1] if adjoint else self.operators:
      rhs = operator.solve(rhs, adjoint)
    return rhs


@tf_export("linalg.LinearOperatorBlockDiag")
class LinearOperatorBlockDiag(_Combination):
  """Square `operators`, one after another along the diagonal."""

  def _check_shapes(self) -> None:
    if any(operator.is_square is False for operator in self.operators):
      raise ValueError("Blocks in the block diagonal operator must be square.")

  def _to_dense(self) -> Tensor:
    blocks = with_common_batch(*[operator.to_dense() for operator in self.operators])
    # A column times a row has the shape of the gap between two blocks.
    gaps = [
      [array_ops.zeros_like(a[..., :1]) * array_ops.zeros_like(b[..., :1, :]) for b in blocks]
      for a in blocks
    ]
    rows = [
      array_ops.concat([*gaps[i][:i], block, *gaps[i][i + 1 :]], -1)
      for i, block in enumerate(blocks)
    ]
    return array_ops.concat(rows, -2)

  def _determinant(self) -> Tensor:
    return functools.reduce(math_ops.multiply, [part.determinant() for part in self.operators])

  def _log_abs_determinant(self) -> Tensor:
    return functools.reduce(math_ops.add, [part.log_abs_determinant() for part in self.operators])


def _kronecker(a: Tensor, b: Tensor) -> Tensor:
  products = a[..., :, None, :, None] * b[..., None, :, None, :]
  shape = array_ops.shape(products)
  sizes = [shape[-4] * shape[-3], shape[-2] * shape[-1]]
  result = array_ops.reshape(products, array_ops.concat([shape[:-4], sizes], 0))
  result.set_shape(products.shape[:-4].concatenate([a.shape[i] * b.shape[i] for i in (-2, -1)]))
  return result


@tf_export("linalg.LinearOperatorKronecker")
class LinearOperatorKronecker(_Combination):
  """The Kronecker product of `operators`."""

  def _to_dense(self) -> Tensor:
    return functools.reduce(_kronecker, [operator.to_dense() for operator in self.operators])


@tf_export("linalg.LinearOperatorLowRankUpdate")
class LinearOperatorLowRankUpdate(LinearOperator):
  """`base_operator + u @ diag(diag_update) @ adjoint(v)`. By default, `v` is `u`."""

  def __init__(
    self,
    base_operator: LinearOperator,
    u: TensorLike,
    diag_update: TensorLike = None,
    v: TensorLike = None,
    is_diag_update_positive: Hint = None,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str = "LinearOperatorLowRankUpdate",
  ) -> None:
    dtype = base_operator.dtype
    self.base_operator = base_operator
    self.u = ops.convert_to_tensor(u, dtype, name="u")
    self.v = self.u if v is None else ops.convert_to_tensor(v, dtype, name="v")
    self.diag_update = None if diag_update is None else ops.convert_to_tensor(diag_update, dtype)
    self.is_diag_update_positive = diag_update is None or is_diag_update_positive
    self.diag_operator = (
      LinearOperatorIdentity(array_ops.shape(self.u)[-1], dtype=dtype)
      if diag_update is None
      else LinearOperatorDiag(self.diag_update, is_positive_definite=is_diag_update_positive)
    )
    if v is None and base_operator.is_self_adjoint and not dtype.is_complex:
      is_self_adjoint = agreed("is_self_adjoint", is_self_adjoint, True)
      if base_operator.is_positive_definite and self.is_diag_update_positive:
        is_positive_definite = agreed("is_positive_definite", is_positive_definite, True)
    parents = [*base_operator.graph_parents, self.u, self.v, *self.diag_operator.graph_parents]
    super().__init__(
      dtype, parents, is_non_singular, is_self_adjoint, is_positive_definite, is_square, name
    )

  def _to_dense(self) -> Tensor:
    update = math_ops.matmul(self.u, self.diag_operator.matmul(self.v, adjoint_arg=True))
    return self.base_operator.add_to_tensor(update)

  def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    left, right = (self.v, self.u) if adjoint else (self.u, self.v)
    few = math_ops.matmul(right, x, adjoint_a=True, adjoint_b=adjoint_arg)
    update = math_ops.matmul(left, self.diag_operator.matmul(few, adjoint))
    return self.base_operator.matmul(x, adjoint, adjoint_arg) + update
