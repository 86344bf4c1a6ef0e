"""Linear algebra."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("eye", "linalg.eye")
def eye(
  num_rows: TensorLike,
  num_columns: TensorLike = None,
  batch_shape: TensorLike = None,
  dtype: Any = dtypes.float32,
  name: str | None = None,
) -> Tensor:
  """Returns a matrix with ones on its diagonal, square by default; or a `batch_shape` of them."""
  with ops.name_scope(name, "eye", [num_rows, num_columns, batch_shape]):
    batch = ops.convert_to_tensor([] if batch_shape is None else batch_shape, dtypes.int32)
    rows = math_ops.cast(num_rows, dtypes.int32)
    if num_columns is None:
      return array_ops.matrix_diag(array_ops.ones(array_ops.concat([batch, [rows]], 0), dtype))
    columns = math_ops.cast(num_columns, dtypes.int32)
    ones = array_ops.ones(array_ops.concat([batch, [rows, columns]], 0), dtype)
    return array_ops.matrix_band_part(ones, 0, 0)
