"""Pooling NHWC images over a random grid (Graham, "Fractional max-pooling", 2014)."""

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, gen_nn_ops
from tensorflow.python.util.tf_export import tf_export

fractional_avg_pool = tf_export("nn.fractional_avg_pool")(gen_nn_ops.fractional_avg_pool)
fractional_max_pool = tf_export("nn.fractional_max_pool")(gen_nn_ops.fractional_max_pool)


@ops.RegisterGradient("FractionalAvgPool")
def _fractional_avg_pool_grad(op: Operation, grad: Tensor, *_edges: None) -> Tensor:
  shape = array_ops.shape(op.inputs[0], out_type=dtypes.int64)
  _, rows, columns = op.outputs
  return gen_nn_ops.fractional_avg_pool_grad(shape, grad, rows, columns, op.get_attr("overlapping"))


@ops.RegisterGradient("FractionalMaxPool")
def _fractional_max_pool_grad(op: Operation, grad: Tensor, *_edges: None) -> Tensor:
  pooled, rows, columns = op.outputs
  return gen_nn_ops.fractional_max_pool_grad(
    op.inputs[0], pooled, grad, rows, columns, op.get_attr("overlapping")
  )
