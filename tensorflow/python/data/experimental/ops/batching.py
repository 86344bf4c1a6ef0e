"""Transformations that join elements, or take them apart."""

from typing import Any

from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.data.ops.dataset_ops import Dataset, Function, Transformation
from tensorflow.python.data.util import structure
from tensorflow.python.framework import dtypes, ops, sparse_tensor, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import array_ops, check_ops, gen_dataset_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export(
  "data.experimental.map_and_batch", "data.experimental.map_and_batch_with_legacy_function"
)
def map_and_batch(
  map_func: Function,
  batch_size: Any,
  num_parallel_batches: Any = None,
  drop_remainder: TensorLike = False,
  num_parallel_calls: TensorLike | None = None,
) -> Transformation:
  """A parallel `map`, then `batch`. By default, one batch's calls may run at once."""
  if num_parallel_batches is not None and num_parallel_calls is not None:
    raise ValueError(
      "The `num_parallel_batches` and `num_parallel_calls` arguments are mutually exclusive."
    )
  if num_parallel_calls is None:
    batches = 1 if num_parallel_batches is None else num_parallel_batches
    num_parallel_calls = batch_size * batches

  def transform(dataset: Dataset) -> Dataset:
    f = dataset._trace(map_func, "map_and_batch")
    spec = dataset_ops.batch_spec(f.output_spec, batch_size, drop_remainder)
    inputs = f.captured, batch_size, num_parallel_calls, drop_remainder
    op = gen_dataset_ops.experimental_map_and_batch_dataset
    return dataset._then(op, *inputs, f=f.added(), spec=spec)

  return transform


@tf_export("data.experimental.unbatch")
def unbatch() -> Transformation:
  """See `Dataset.unbatch`."""
  return Dataset.unbatch


@tf_export("data.experimental.dense_to_sparse_batch")
def dense_to_sparse_batch(batch_size: TensorLike, row_shape: Any) -> Transformation:
  """Batches tensors of various shapes into a sparse one. A size of -1 fits the batch's longest."""

  def to_sparse(dense: Tensor) -> sparse_tensor.SparseTensor:
    shape = array_ops.shape(dense, out_type=dtypes.int64)
    wanted = ops.convert_to_tensor(row_shape, dtypes.int64)
    sizes = array_ops.where(wanted < 0, shape, wanted)
    with ops.control_dependencies([check_ops.assert_less_equal(shape, sizes, message=message)]):
      indices = array_ops.where(array_ops.fill(shape, True))
    return sparse_tensor.SparseTensor(indices, array_ops.reshape(dense, [-1]), sizes)

  def transform(dataset: Dataset) -> Dataset:
    if not isinstance(dataset.element_spec, TensorSpec):
      raise TypeError(f"dense_to_sparse_batch needs elements that are one tensor: {dataset!r}")
    rows = dataset.map(to_sparse)
    shape = tensor_util.constant_value_as_shape(math_ops.cast(row_shape, dtypes.int64))
    spec = structure.SparseTensorSpec(shape, dataset.element_spec.dtype)
    return Dataset(rows._variant_tensor, spec, [rows]).batch(batch_size)

  message = "An element is larger than row_shape."
  return transform
