"""Linear operators that are given by a matrix, or by a few vectors."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, check_ops, linalg_ops, math_ops
from tensorflow.python.ops.linalg.linear_operator import (
  Hint,
  LinearOperator,
  adjoint_if,
  agreed,
  with_common_batch,
)
from tensorflow.python.util.tf_export import tf_export


def _with_rank(value: TensorLike, least: int, name: str) -> Tensor:
  tensor = ops.convert_to_tensor(value, name=name)
  if tensor.shape.rank is not None and tensor.shape.rank < least:
    raise ValueError(f"Argument {name} must have at least {least} dimensions. Found: {tensor}")
  return tensor


def _filled(value: TensorLike, batch_shape: TensorLike, *sizes: TensorLike) -> Tensor:
  batch = ops.convert_to_tensor([] if batch_shape is None else batch_shape, dtypes.int32)
  shape = array_ops.concat([batch, [math_ops.cast(size, dtypes.int32) for size in sizes]], 0)
  return array_ops.fill(shape, value)  # Which refuses a bad shape, whatever assert_proper_shapes.


@tf_export("linalg.LinearOperatorFullMatrix")
class LinearOperatorFullMatrix(LinearOperator):
  """Wraps a batch of matrices."""

  def __init__(
    self,
    matrix: TensorLike,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str = "LinearOperatorFullMatrix",
  ) -> None:
    self._matrix = _with_rank(matrix, 2, "matrix")
    super().__init__(
      self._matrix.dtype,
      [self._matrix],
      is_non_singular,
      is_self_adjoint,
      is_positive_definite,
      is_square,
      name,
    )

  def _to_dense(self) -> Tensor:
    return self._matrix


class _Triangular(LinearOperator):
  """An operator whose eigenvalues are on its diagonal."""

  def _determinant(self) -> Tensor:
    return math_ops.reduce_prod(self._diag_part(), -1)

  def _log_abs_determinant(self) -> Tensor:
    return math_ops.reduce_sum(math_ops.log(math_ops.abs(self._diag_part())), -1)

  def _assert_non_singular(self) -> Operation:
    message = "Singular operator:  Diagonal contained zero values."
    return check_ops.assert_positive(math_ops.abs(self._diag_part()), message=message)


@tf_export("linalg.LinearOperatorLowerTriangular")
class LinearOperatorLowerTriangular(_Triangular):
  """The lower triangles of `tril`; the rest is ignored."""

  def __init__(
    self,
    tril: TensorLike,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str = "LinearOperatorLowerTriangular",
  ) -> None:
    self._tril = _with_rank(tril, 2, "tril")
    super().__init__(
      self._tril.dtype,
      [self._tril],
      is_non_singular,
      is_self_adjoint,
      is_positive_definite,
      agreed("is_square", is_square, True),
      name,
    )

  def _to_dense(self) -> Tensor:
    return array_ops.matrix_band_part(self._tril, -1, 0)

  def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    tril, rhs = with_common_batch(self._dense(), adjoint_if(adjoint_arg, rhs))
    return linalg_ops.matrix_triangular_solve(tril, rhs, adjoint=adjoint)


@tf_export("linalg.LinearOperatorDiag")
class LinearOperatorDiag(_Triangular):
  """Diagonal matrices, given by the vectors `diag`."""

  def __init__(
    self,
    diag: TensorLike,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str = "LinearOperatorDiag",
  ) -> None:
    self.diag = _with_rank(diag, 1, "diag")
    if not self.diag.dtype.is_complex:
      if is_self_adjoint is False:
        raise ValueError("A real diagonal operator is always self adjoint.")
      is_self_adjoint = True
    super().__init__(
      self.diag.dtype,
      [self.diag],
      is_non_singular,
      is_self_adjoint,
      is_positive_definite,
      agreed("is_square", is_square, True),
      name,
    )

  def _shape(self) -> TensorShape:
    return self.diag.shape.concatenate(self.diag.shape[-1:])

  def _shape_tensor(self) -> Tensor:
    shape = array_ops.shape(self.diag)
    return array_ops.concat([shape, shape[-1:]], 0)

  def _to_dense(self) -> Tensor:
    return array_ops.matrix_diag(self.diag)

  def _diag_part(self) -> Tensor:
    return self.diag

  def _column(self, adjoint: bool) -> Tensor:
    return (math_ops.conj(self.diag) if adjoint else self.diag)[..., None]

  def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return adjoint_if(adjoint_arg, x) * self._column(adjoint)

  def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return adjoint_if(adjoint_arg, rhs) / self._column(adjoint)


@tf_export("linalg.LinearOperatorIdentity")
class LinearOperatorIdentity(LinearOperatorDiag):
  """Identity matrices, of float32 by default."""

  def __init__(
    self,
    num_rows: TensorLike,
    batch_shape: TensorLike = None,
    dtype: Any = None,
    is_non_singular: Hint = True,
    is_self_adjoint: Hint = True,
    is_positive_definite: Hint = True,
    is_square: Hint = True,
    assert_proper_shapes: bool = False,
    name: str = "LinearOperatorIdentity",
  ) -> None:
    hints = is_non_singular, is_self_adjoint, is_positive_definite, is_square
    if not all(hints):
      raise ValueError("An identity is always non-singular, self-adjoint, positive and square.")
    one = array_ops.ones([], dtype or dtypes.float32)
    super().__init__(_filled(one, batch_shape, num_rows), *hints, name)


@tf_export("linalg.LinearOperatorScaledIdentity")
class LinearOperatorScaledIdentity(LinearOperatorDiag):
  """An identity matrix times each element of `multiplier`."""

  def __init__(
    self,
    num_rows: TensorLike,
    multiplier: TensorLike,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = True,
    assert_proper_shapes: bool = False,
    name: str = "LinearOperatorScaledIdentity",
  ) -> None:
    self.multiplier = ops.convert_to_tensor(multiplier, name="multiplier")
    ones = _filled(array_ops.ones([], self.multiplier.dtype.base_dtype), None, num_rows)
    super().__init__(
      self.multiplier[..., None] * ones,
      is_non_singular,
      is_self_adjoint,
      is_positive_definite,
      is_square,
      name,
    )


@tf_export("linalg.LinearOperatorZeros")
class LinearOperatorZeros(LinearOperatorFullMatrix):
  """Matrices of zeros, square and of float32 by default."""

  def __init__(
    self,
    num_rows: TensorLike,
    num_columns: TensorLike = None,
    batch_shape: TensorLike = None,
    dtype: Any = None,
    is_non_singular: Hint = False,
    is_self_adjoint: Hint = True,
    is_positive_definite: Hint = False,
    is_square: Hint = True,
    assert_proper_shapes: bool = False,
    name: str = "LinearOperatorZeros",
  ) -> None:
    if is_non_singular or is_positive_definite:
      raise ValueError("A zero operator is always singular.")
    columns = num_rows if num_columns is None else num_columns
    zeros = _filled(array_ops.zeros([], dtype or dtypes.float32), batch_shape, num_rows, columns)
    if (is_square or is_self_adjoint) and not zeros.shape[-2].is_compatible_with(zeros.shape[-1]):
      raise ValueError(
        f"Zeros of shape {zeros.shape} need is_square=False and is_self_adjoint=False."
      )
    super().__init__(zeros, is_non_singular, is_self_adjoint, is_positive_definite, is_square, name)


@tf_export("linalg.LinearOperatorHouseholder")
class LinearOperatorHouseholder(LinearOperator):
  """Reflections in the planes that are normal to the vectors `reflection_axis`."""

  def __init__(
    self,
    reflection_axis: TensorLike,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str = "LinearOperatorHouseholder",
  ) -> None:
    if is_positive_definite or False in (is_non_singular, is_self_adjoint, is_square):
      raise ValueError("A reflection is always non-singular, self-adjoint and indefinite.")
    self.reflection_axis = _with_rank(reflection_axis, 1, "reflection_axis")
    axis = self.reflection_axis[..., None]
    super().__init__(axis.dtype, [self.reflection_axis], True, True, False, True, name)
    self._normal = axis / math_ops.sqrt(math_ops.matmul(axis, axis, adjoint_a=True))

  def _to_dense(self) -> Tensor:
    return self._matmul(linalg_ops.eye(array_ops.shape(self._normal)[-2], dtype=self.dtype))

  def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    x = adjoint_if(adjoint_arg, x)
    return x - 2 * self._normal * math_ops.matmul(self._normal, x, adjoint_a=True)

  def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return self._matmul(rhs, adjoint_arg=adjoint_arg)


@tf_export("linalg.LinearOperatorToeplitz")
class LinearOperatorToeplitz(LinearOperator):
  """Matrices with constant diagonals, given by their first column and row; `row[0]` is ignored."""

  def __init__(
    self,
    col: TensorLike,
    row: TensorLike,
    is_non_singular: Hint = None,
    is_self_adjoint: Hint = None,
    is_positive_definite: Hint = None,
    is_square: Hint = None,
    name: str = "LinearOperatorToeplitz",
  ) -> None:
    self.col, self.row = _with_rank(col, 1, "col"), _with_rank(row, 1, "row")
    self.col.shape[-1].assert_is_compatible_with(self.row.shape[-1])
    super().__init__(
      self.col.dtype,
      [self.col, self.row],
      is_non_singular,
      is_self_adjoint,
      is_positive_definite,
      agreed("is_square", is_square, True),
      name,
    )

  def _to_dense(self) -> Tensor:
    positions = math_ops.range(array_ops.shape(self.col)[-1])
    below = positions[:, None] - positions
    lower, upper = (array_ops.gather(v, math_ops.abs(below), axis=-1) for v in (self.col, self.row))
    return array_ops.where_v2(below >= 0, lower, upper)
