"""Gradients of fused batch normalization and of local response normalization."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, gen_nn_ops, gradients_impl, math_ops

_BACKWARD: dict[str, Callable[..., Any]] = {
  "FusedBatchNorm": gen_nn_ops.fused_batch_norm_grad,
  "FusedBatchNormV2": gen_nn_ops.fused_batch_norm_grad_v2,
  "FusedBatchNormV3": gen_nn_ops.fused_batch_norm_grad_v3,
}


@ops.RegisterGradient("FusedBatchNorm")
@ops.RegisterGradient("FusedBatchNormV2")
@ops.RegisterGradient("FusedBatchNormV3")
def _fused_batch_norm_grad(op: Operation, grad: Tensor, *_: Tensor) -> list[Tensor | None]:
  """Only the first output is differentiable: the moments are meant for moving averages."""
  x, scale, _offset, *given_moments = op.inputs
  attrs = {name: op.get_attr(name) for name in ("epsilon", "data_format", "is_training")}
  moments = op.outputs[3:5] if attrs["is_training"] else given_moments
  grads = _BACKWARD[op.type](grad, x, scale, *moments, *op.outputs[5:], **attrs)
  return [*grads[:3], None, None]


def _unfused_backward(op: Operation, upstream: Tensor, x: Tensor, scale: Tensor) -> list[Tensor]:
  """Returns the first three outputs of a FusedBatchNormGrad, in ops that can be differentiated."""
  channels_first = op.get_attr("data_format") == b"NCHW"
  axes = [0, 2, 3] if channels_first else [0, 1, 2]
  dtype = x.dtype
  upstream, x = math_ops.cast(upstream, dtypes.float32), math_ops.cast(x, dtypes.float32)

  def spread(per_channel: Tensor) -> Tensor:
    return array_ops.reshape(per_channel, [-1, 1, 1]) if channels_first else per_channel

  def average(values: Tensor) -> Tensor:
    return math_ops.reduce_mean(values, axes, keepdims=True)

  is_training = op.get_attr("is_training")
  centered = x - (average(x) if is_training else spread(op.inputs[3]))
  variance = average(math_ops.square(centered)) if is_training else spread(op.inputs[4])
  inverse = math_ops.rsqrt(variance + op.get_attr("epsilon"))
  product = upstream * centered * inverse
  flow = upstream
  if is_training:
    flow -= average(upstream) + centered * inverse * average(product)
  x_grad = math_ops.cast(flow * (spread(scale) * inverse), dtype)
  return [x_grad, math_ops.reduce_sum(product, axes), math_ops.reduce_sum(upstream, axes)]


@ops.RegisterGradient("FusedBatchNormGrad")
@ops.RegisterGradient("FusedBatchNormGradV2")
@ops.RegisterGradient("FusedBatchNormGradV3")
def _fused_batch_norm_grad_grad(op: Operation, *grads: Tensor) -> list[Any]:
  # Copies make these partial derivatives, although `upstream` is usually computed from the others.
  inputs = [array_ops.identity(tensor) for tensor in op.inputs[:3]]
  results = gradients_impl.gradients(_unfused_backward(op, *inputs), inputs, list(grads[:3]))
  return [*results, *[None] * len(op.inputs[3:])]


@ops.RegisterGradient("LRN")
def _lrn_grad(op: Operation, grad: Tensor) -> Tensor:
  attrs = {name: op.get_attr(name) for name in ("depth_radius", "bias", "alpha", "beta")}
  return gen_nn_ops.lrn_grad(grad, op.inputs[0], op.outputs[0], **attrs)
