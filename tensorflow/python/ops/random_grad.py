"""Gradients of random ops."""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, gen_random_ops, math_ops

ops.NotDifferentiable("Multinomial")
ops.NotDifferentiable("StatelessMultinomial")
ops.NotDifferentiable("RandomStandardNormal")
ops.NotDifferentiable("StatelessRandomNormal")
ops.NotDifferentiable("RandomUniform")
ops.NotDifferentiable("StatelessRandomUniform")
ops.NotDifferentiable("StatelessRandomUniformInt")
ops.NotDifferentiable("TruncatedNormal")
ops.NotDifferentiable("StatelessTruncatedNormal")


@ops.RegisterGradient("RandomGamma")
def _random_gamma_grad(op: Operation, grad: Tensor) -> tuple[None, Tensor]:
  """Each sample moves with `alpha` so as to stay at its quantile."""
  shape, alpha = op.inputs
  slopes = gen_random_ops.random_gamma_grad(alpha, op.outputs[0])
  return None, math_ops.reduce_sum(grad * slopes, math_ops.range(array_ops.size(shape)))
