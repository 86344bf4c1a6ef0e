"""Making sparse tensors, and turning them into dense ones."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseLike, SparseTensor, as_sparse_tensor
from tensorflow.python.ops import array_ops, gen_sparse_ops, math_ops, sparse_layouts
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


@tf_export("sparse.to_dense", "sparse_tensor_to_dense")
def sparse_tensor_to_dense(
  sp_input: SparseLike,
  default_value: TensorLike = 0,
  validate_indices: bool = True,
  name: str | None = None,
) -> Tensor:
  """Returns the dense form of `sp_input`, with `default_value` where it has no entry.

  The default of zero stands for "" or False too. With `validate_indices`, the indices must be in
  row-major order, without repeats.
  """
  x = as_sparse_tensor(sp_input)
  if default_value is None or (isinstance(default_value, int) and default_value == 0):
    default_value = {dtypes.string: "", dtypes.bool: False}.get(x.dtype.base_dtype, 0)
  return sparse_to_dense(x.indices, x.dense_shape, x.values, default_value, validate_indices, name)


@tf_export("sparse.eye")
def sparse_eye(
  num_rows: TensorLike,
  num_columns: TensorLike = None,
  dtype: Any = dtypes.float32,
  name: str | None = None,
) -> SparseTensor:
  """Returns a sparse matrix with ones along its diagonal. It is square by default."""
  with ops.name_scope(name, "eye", [num_rows, num_columns]):
    rows = math_ops.cast(num_rows, dtypes.int64)
    columns = rows if num_columns is None else math_ops.cast(num_columns, dtypes.int64)
    diagonal = math_ops.range(math_ops.minimum(rows, columns))
    indices = array_ops.stack([diagonal, diagonal], 1)
    return SparseTensor(indices, array_ops.ones_like(diagonal, dtype), [rows, columns])


@tf_export("sparse.merge", "sparse_merge")
def sparse_merge(
  sp_ids: SparseLike | Sequence[SparseLike],
  sp_values: SparseLike,
  vocab_size: Any,
  name: str | None = None,
  already_sorted: bool = False,
) -> SparseTensor:
  """Moves each entry of `sp_values` along the last axis, to the place that `sp_ids` gives.

  Args:
    sp_ids: Integers with the same indices as `sp_values`; or a list of such, each for a new axis.
    sp_values: The values.
    vocab_size: The new size of the last axis; or a list with a size for each of `sp_ids`.
    name: The scope's name.
    already_sorted: Whether to skip putting the result in row-major order.
  """
  given: Any = sp_ids
  if isinstance(sp_ids, SparseLike):
    if isinstance(vocab_size, list | tuple):
      raise TypeError(f"vocab_size has to be a Tensor or Python int. Found {type(vocab_size)}")
    given, vocab_size = [sp_ids], [vocab_size]
  if len(given) != len(vocab_size):
    raise ValueError("sp_ids and vocab_size have to have equal lengths.")
  ids, values = [as_sparse_tensor(x) for x in given], as_sparse_tensor(sp_values).values
  with ops.name_scope(name, "SparseMerge", [values]):
    columns = [array_ops.expand_dims(math_ops.cast(x.values, dtypes.int64), 1) for x in ids]
    indices = array_ops.concat([ids[0].indices[:, :-1], *columns], 1)
    sizes = array_ops.stack([math_ops.cast(size, dtypes.int64) for size in vocab_size])
    shape = array_ops.concat([ids[0].dense_shape[:-1], sizes], 0)
    known = [tensor_util.constant_value(part) for part in (ids[0].dense_shape, sizes)]
    if known[0] is not None and known[1] is not None:
      shape = ops.convert_to_tensor([*known[0][:-1], *known[1]], dtypes.int64)
    merged = SparseTensor(indices, values, shape)
    return merged if already_sorted else sparse_layouts.sparse_reorder(merged)


@tf_export("sparse.to_indicator", "sparse_to_indicator")
def sparse_to_indicator(
  sp_input: SparseLike, vocab_size: TensorLike, name: str | None = None
) -> Tensor:
  """Returns which of `vocab_size` ids occur along the last axis of `sp_input`, as booleans."""
  ids = as_sparse_tensor(sp_input)
  with ops.name_scope(name, "SparseToIndicator", [ids.values]) as scope:
    marks = SparseTensor(ids.indices, array_ops.ones_like(ids.values, dtypes.bool), ids.dense_shape)
    merged = sparse_merge(ids, marks, vocab_size, already_sorted=True)  # The order does not matter.
    return sparse_tensor_to_dense(merged, False, validate_indices=False, name=scope)
