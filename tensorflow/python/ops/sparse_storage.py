"""Dense stand-ins for sparse tensors, which can pass through queues and be batched."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseLike, SparseTensor, as_sparse_tensor
from tensorflow.python.ops import gen_sparse_ops
from tensorflow.python.util.tf_export import tf_export


def _parts(sp_input: SparseLike) -> tuple[Tensor, Tensor, Tensor]:
  sparse = as_sparse_tensor(sp_input)
  return sparse.indices, sparse.values, sparse.dense_shape


def _assembled(parts: tuple[Tensor, Tensor, Tensor], rank: int | None) -> SparseTensor:
  indices, values, shape = parts
  indices.set_shape([None, rank])
  shape.set_shape([rank])
  return SparseTensor(indices, values, shape)


@tf_export("io.serialize_sparse", "serialize_sparse")
def serialize_sparse(
  sp_input: SparseLike, name: str | None = None, out_type: Any = dtypes.string
) -> Tensor:
  """Returns a vector of three strings, or variants: the indices, the values and the shape."""
  return gen_sparse_ops.serialize_sparse(*_parts(sp_input), out_type=out_type, name=name)


@tf_export("io.serialize_many_sparse", "serialize_many_sparse")
def serialize_many_sparse(
  sp_input: SparseLike, name: str | None = None, out_type: Any = dtypes.string
) -> Tensor:
  """Returns a matrix whose row `i` is `serialize_sparse` of the slice `sp_input[i]`."""
  return gen_sparse_ops.serialize_many_sparse(*_parts(sp_input), out_type=out_type, name=name)


def deserialize_sparse(
  serialized_sparse: TensorLike, dtype: Any, rank: int | None = None, name: str | None = None
) -> SparseTensor:
  """Undoes `serialize_sparse`. Axes before the last become the result's leading ones."""
  return _assembled(gen_sparse_ops.deserialize_sparse(serialized_sparse, dtype, name=name), rank)


@tf_export("io.deserialize_many_sparse", "deserialize_many_sparse")
def deserialize_many_sparse(
  serialized_sparse: TensorLike, dtype: Any, rank: int | None = None, name: str | None = None
) -> SparseTensor:
  """Stacks the sparse tensors that a matrix's rows stand for. `rank` is that of the result."""
  parts = gen_sparse_ops.deserialize_many_sparse(serialized_sparse, dtype, name=name)
  return _assembled(parts, rank)


def _add_sparse_to_tensors_map(
  sp_input: SparseLike,
  container: str | None = None,
  shared_name: str | None = None,
  name: str | None = None,
) -> Tensor:
  """Keeps `sp_input` on its device until it is taken, and returns its key."""
  return gen_sparse_ops.add_sparse_to_tensors_map(
    *_parts(sp_input), container or "", shared_name or "", name=name
  )


def _add_many_sparse_to_tensors_map(
  sp_input: SparseLike,
  container: str | None = None,
  shared_name: str | None = None,
  name: str | None = None,
) -> Tensor:
  """Keeps each slice `sp_input[i]` until it is taken, and returns their keys."""
  return gen_sparse_ops.add_many_sparse_to_tensors_map(
    *_parts(sp_input), container or "", shared_name or "", name=name
  )


def _take_many_sparse_from_tensors_map(
  sparse_map_op: Operation,
  sparse_handles: TensorLike,
  rank: int | None = None,
  name: str | None = None,
) -> SparseTensor:
  """Removes the sparse tensors that `sparse_map_op` kept under some keys, and stacks them."""
  kind = getattr(sparse_map_op, "type", None)
  if kind not in ("AddSparseToTensorsMap", "AddManySparseToTensorsMap"):
    raise TypeError(f"sparse_map_op must be an op that adds to a map, not {sparse_map_op!r}")
  shared_name = sparse_map_op.get_attr("shared_name") or sparse_map_op.name
  with ops.colocate_with(sparse_map_op):
    parts = gen_sparse_ops.take_many_sparse_from_tensors_map(
      sparse_handles,
      sparse_map_op.get_attr("T"),
      sparse_map_op.get_attr("container"),
      shared_name,
      name=name,
    )
  return _assembled(parts, rank)
