"""Ops on sparse tensors."""

from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_sparse_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("sparse_to_dense")
def sparse_to_dense(
  sparse_indices: TensorLike,
  output_shape: TensorLike,
  sparse_values: TensorLike,
  default_value: TensorLike = 0,
  validate_indices: bool = True,
  name: str | None = None,
) -> Tensor:
  """Returns a tensor with `sparse_values` at `sparse_indices`, and `default_value` elsewhere.

  With `validate_indices`, the indices must be in row-major order, without repeats.

  >>> tf.sparse_to_dense([[0, 1], [1, 0]], [2, 2], 7).eval().tolist()
  [[0, 7], [7, 0]]
  """
  return gen_sparse_ops.sparse_to_dense(
    sparse_indices, output_shape, sparse_values, default_value, validate_indices, name=name
  )
