"""Accumulators, which add up the gradients of several workers and drop those that are stale."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import IndexedSlices, Operation, Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import gen_data_flow_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


def _int64(value: TensorLike) -> Tensor:
  return math_ops.cast(ops.convert_to_tensor(value), dtypes.int64)


@tf_export("ConditionalAccumulatorBase")
class ConditionalAccumulatorBase:
  """A gradient is stale if its `local_step` is below the accumulator's step. Takes advance that."""

  def __init__(self, dtype: Any, shape: Any, accumulator_ref: Tensor) -> None:
    self._dtype = dtype
    self._shape = TensorShape(shape)
    self._accumulator_ref = accumulator_ref

  accumulator_ref = property(lambda self: self._accumulator_ref)
  dtype = property(lambda self: self._dtype)
  name = property(lambda self: self._accumulator_ref.op.name.rpartition("/")[2])

  def num_accumulated(self, name: str | None = None) -> Tensor:
    """Returns the number of gradients since the last take."""
    return gen_data_flow_ops.accumulator_num_accumulated(
      self._accumulator_ref, name=name or f"{self.name}_NumAccumulated"
    )

  def set_global_step(self, new_global_step: TensorLike, name: str | None = None) -> Operation:
    """Sets the accumulator's step."""
    return gen_data_flow_ops.accumulator_set_global_step(
      self._accumulator_ref, _int64(new_global_step), name=name
    )


@tf_export("ConditionalAccumulator")
class ConditionalAccumulator(ConditionalAccumulatorBase):
  """Adds up dense gradients. `reduction_type` is "MEAN" or "SUM"."""

  def __init__(
    self,
    dtype: Any,
    shape: Any = None,
    shared_name: str | None = None,
    name: str = "conditional_accumulator",
    reduction_type: str = "MEAN",
  ) -> None:
    handle = gen_data_flow_ops.conditional_accumulator(
      dtype, TensorShape(shape), "", shared_name, reduction_type, name
    )
    super().__init__(dtype, shape, handle)

  def apply_grad(
    self, grad: TensorLike, local_step: TensorLike = 0, name: str | None = None
  ) -> Operation:
    """Adds `grad`, unless it is stale."""
    grad = ops.convert_to_tensor(grad, self._dtype)
    grad.shape.assert_is_compatible_with(self._shape)
    return gen_data_flow_ops.accumulator_apply_gradient(
      self._accumulator_ref, _int64(local_step), grad, name=name
    )

  def take_grad(self, num_required: TensorLike, name: str | None = None) -> Tensor:
    """Waits for at least `num_required` gradients, and takes their mean or sum."""
    grad = gen_data_flow_ops.accumulator_take_gradient(
      self._accumulator_ref, num_required, self._dtype, name=name
    )
    grad.set_shape(self._shape)
    return grad


@tf_export("SparseConditionalAccumulator", "sparse.SparseConditionalAccumulator")
class SparseConditionalAccumulator(ConditionalAccumulatorBase):
  """Adds up rows of gradients. A row's mean is over the gradients that have that row."""

  def __init__(
    self,
    dtype: Any,
    shape: Any = None,
    shared_name: str | None = None,
    name: str = "sparse_conditional_accumulator",
    reduction_type: str = "MEAN",
  ) -> None:
    handle = gen_data_flow_ops.sparse_conditional_accumulator(
      dtype, TensorShape(shape), "", shared_name, reduction_type, name
    )
    super().__init__(dtype, shape, handle)

  def apply_indexed_slices_grad(
    self, grad: IndexedSlices, local_step: TensorLike = 0, name: str | None = None
  ) -> Operation:
    """Adds `grad`, unless it is stale."""
    return self.apply_grad(grad.indices, grad.values, grad.dense_shape, local_step, name)

  def apply_grad(
    self,
    grad_indices: TensorLike,
    grad_values: TensorLike,
    grad_shape: TensorLike | None = None,
    local_step: TensorLike = 0,
    name: str | None = None,
  ) -> Operation:
    """Adds `grad_values[i]` to the row `grad_indices[i]`, unless the gradient is stale."""
    return gen_data_flow_ops.sparse_accumulator_apply_gradient(
      self._accumulator_ref,
      _int64(local_step),
      _int64(grad_indices),
      ops.convert_to_tensor(grad_values, self._dtype),
      _int64([] if grad_shape is None else grad_shape),
      has_known_shape=grad_shape is not None,
      name=name,
    )

  def take_grad(self, num_required: TensorLike, name: str | None = None) -> Any:
    """Waits for at least `num_required` gradients, and takes `indices`, `values` and `shape`."""
    return gen_data_flow_ops.sparse_accumulator_take_gradient(
      self._accumulator_ref, num_required, self._dtype, name=name
    )

  def take_indexed_slices_grad(
    self, num_required: TensorLike, name: str | None = None
  ) -> IndexedSlices:
    """Returns `take_grad` as IndexedSlices."""
    indices, values, shape = self.take_grad(num_required, name)
    return IndexedSlices(values, indices, shape)
