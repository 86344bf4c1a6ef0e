"""Gradients flow through reads of a variable, and through no update."""

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import IndexedSlices, Operation, Tensor
from tensorflow.python.ops import array_ops, gen_array_ops, gen_resource_variable_ops, math_ops

_SCATTERS = ["Update", "Add", "Sub", "Mul", "Div", "Min", "Max", "NdUpdate", "NdAdd", "NdSub"]
for _op_type in [
  *["Assign", "AssignAdd", "AssignSub", "CountUpTo", "ResourceCountUpTo"],
  *["IsVariableInitialized", "VarIsInitializedOp", "VariableShape"],
  *(f"Scatter{kind}" for kind in _SCATTERS),
]:
  ops.NotDifferentiable(_op_type)


@ops.RegisterGradient("ReadVariableOp")
def _read_variable_grad(op: Operation, grad: Tensor) -> Tensor:
  return grad


@ops.RegisterGradient("ResourceGather")
def _resource_gather_grad(op: Operation, grad: Tensor) -> tuple[IndexedSlices | Tensor, None]:
  handle, indices = op.inputs
  shape = gen_resource_variable_ops.variable_shape(handle)
  batch_dims = op.get_attr("batch_dims")
  values = array_ops.reshape(
    grad, array_ops.concat([[array_ops.size(indices)], shape[batch_dims + 1 :]], 0)
  )
  if not batch_dims:
    return IndexedSlices(values, array_ops.reshape(indices, [-1]), shape), None
  # With the batch axes and the indexed one merged, each batch element owns a run of rows.
  batch, run = math_ops.reduce_prod(shape[:batch_dims]), shape[batch_dims]
  rows = array_ops.reshape(math_ops.cast(indices, dtypes.int32), [batch, -1])
  rows += array_ops.expand_dims(math_ops.range(batch) * run, 1)
  sums = math_ops.unsorted_segment_sum(values, array_ops.reshape(rows, [-1]), batch * run)
  return array_ops.reshape(sums, shape), None


@ops.RegisterGradient("ResourceGatherNd")
def _resource_gather_nd_grad(op: Operation, grad: Tensor) -> tuple[Tensor, None]:
  handle, indices = op.inputs
  shape = gen_resource_variable_ops.variable_shape(handle, indices.dtype.base_dtype)
  return gen_array_ops.scatter_nd(indices, grad, shape), None
