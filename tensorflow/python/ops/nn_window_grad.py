"""Gradients of convolutions and poolings, to any order.

A convolution is bilinear, so each of its three ops is differentiated by the other two.
"""

import functools
from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, gen_nn_ops
from tensorflow.python.ops.gradients_util import only_wanted

# The ops that belong together, by how their names start: the forward op, and then its gradients.
_FAMILIES: dict[str, list[Callable[..., Tensor]]] = {
  "Conv2D": [
    gen_nn_ops.conv2d,
    gen_nn_ops.conv2d_backprop_input,
    gen_nn_ops.conv2d_backprop_filter,
  ],
  "Conv3D": [
    gen_nn_ops.conv3d,
    gen_nn_ops.conv3d_backprop_input_v2,
    gen_nn_ops.conv3d_backprop_filter_v2,
  ],
  "Depthwise": [
    gen_nn_ops.depthwise_conv2d_native,
    gen_nn_ops.depthwise_conv2d_native_backprop_input,
    gen_nn_ops.depthwise_conv2d_native_backprop_filter,
  ],
  "AvgPool3D": [gen_nn_ops.avg_pool3d, gen_nn_ops.avg_pool3d_grad],
  "AvgPool": [gen_nn_ops.avg_pool, gen_nn_ops.avg_pool_grad],
  "MaxPool3D": [gen_nn_ops.max_pool3d, gen_nn_ops.max_pool3d_grad, gen_nn_ops.max_pool3d_grad_grad],
  "MaxPool": [gen_nn_ops.max_pool, gen_nn_ops.max_pool_grad, gen_nn_ops.max_pool_grad_grad],
}


def _attrs(op: Operation, *names: str) -> dict[str, Any]:
  return {name: op.get_attr(name) for name in ("strides", "padding", *names)}


def _family(op: Operation) -> list[Callable[..., Tensor]]:
  """Returns the ops of the family of `op`, with its window filled in."""
  prefix = next(prefix for prefix in _FAMILIES if op.type.startswith(prefix))
  attrs = _attrs(op, "data_format", "ksize" if "Pool" in prefix else "dilations")
  if prefix == "Conv2D":
    attrs |= _attrs(op, "explicit_paddings", "use_cudnn_on_gpu")
  return [functools.partial(function, **attrs) for function in _FAMILIES[prefix]]


@ops.RegisterGradient("Conv2D")
@ops.RegisterGradient("Conv3D")
@ops.RegisterGradient("DepthwiseConv2dNative")
def _convolution_grad(op: Operation, grad: Tensor) -> list[Tensor | None]:
  _, to_input, to_filter = _family(op)
  x, filters = op.inputs
  return only_wanted(
    op,
    lambda: to_input(array_ops.shape(x), filters, grad),
    lambda: to_filter(x, array_ops.shape(filters), grad),
  )


@ops.RegisterGradient("Conv2DBackpropInput")
@ops.RegisterGradient("Conv3DBackpropInputV2")
@ops.RegisterGradient("DepthwiseConv2dNativeBackpropInput")
def _backprop_input_grad(op: Operation, grad: Tensor) -> list[Tensor | None]:
  convolve, _, to_filter = _family(op)
  _, filters, upstream = op.inputs
  return only_wanted(
    op,
    None,
    lambda: to_filter(grad, array_ops.shape(filters), upstream),
    lambda: convolve(grad, filters),
  )


@ops.RegisterGradient("Conv2DBackpropFilter")
@ops.RegisterGradient("Conv3DBackpropFilterV2")
@ops.RegisterGradient("DepthwiseConv2dNativeBackpropFilter")
def _backprop_filter_grad(op: Operation, grad: Tensor) -> list[Tensor | None]:
  convolve, to_input, _ = _family(op)
  x, _, upstream = op.inputs
  return only_wanted(
    op, lambda: to_input(array_ops.shape(x), grad, upstream), None, lambda: convolve(x, grad)
  )


@ops.RegisterGradient("AvgPool")
@ops.RegisterGradient("AvgPool3D")
def _avg_pool_grad(op: Operation, grad: Tensor) -> Tensor:
  _, spread = _family(op)
  return spread(array_ops.shape(op.inputs[0]), grad)


@ops.RegisterGradient("AvgPoolGrad")
@ops.RegisterGradient("AvgPool3DGrad")
def _avg_pool_grad_grad(op: Operation, grad: Tensor) -> tuple[None, Tensor]:
  pool, _ = _family(op)
  return None, pool(grad)


@ops.RegisterGradient("MaxPool")
@ops.RegisterGradient("MaxPool3D")
def _max_pool_grad(op: Operation, grad: Tensor) -> Tensor:
  _, scatter, _ = _family(op)
  return scatter(op.inputs[0], op.outputs[0], grad)


@ops.RegisterGradient("MaxPoolWithArgmax")
def _max_pool_with_argmax_grad(op: Operation, grad: Tensor, _: None) -> Tensor:
  return gen_nn_ops.max_pool_grad(op.inputs[0], op.outputs[0], grad, **_attrs(op, "ksize"))


@ops.RegisterGradient("MaxPoolGrad")
@ops.RegisterGradient("MaxPool3DGrad")
@ops.RegisterGradient("MaxPoolGradGrad")
@ops.RegisterGradient("MaxPool3DGradGrad")
def _max_pool_grad_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor, Tensor]:
  """Scattering to the maxima and gathering from them are each other's transposes."""
  _, scatter, gather = _family(op)
  transpose = scatter if op.type.endswith("GradGrad") else gather
  x, y, _ = op.inputs
  return array_ops.zeros_like(x), array_ops.zeros_like(y), transpose(x, y, grad)


def _max_pool_v2(op: Operation, gradient_op: Callable[..., Tensor], *operands: Tensor) -> Tensor:
  return gradient_op(*operands, *op.inputs[-2:], op.get_attr("padding"), op.get_attr("data_format"))


@ops.RegisterGradient("MaxPoolV2")
def _max_pool_v2_grad(op: Operation, grad: Tensor) -> tuple[Tensor | None, ...]:
  x_grad = _max_pool_v2(op, gen_nn_ops.max_pool_grad_v2, op.inputs[0], op.outputs[0], grad)
  return x_grad, None, None


@ops.RegisterGradient("MaxPoolGradV2")
@ops.RegisterGradient("MaxPoolGradGradV2")
def _max_pool_grad_v2_grad(op: Operation, grad: Tensor) -> tuple[Tensor | None, ...]:
  scatters = op.type == "MaxPoolGradV2"
  transpose = gen_nn_ops.max_pool_grad_grad_v2 if scatters else gen_nn_ops.max_pool_grad_v2
  x, y = op.inputs[:2]
  passed = _max_pool_v2(op, transpose, x, y, grad)
  return array_ops.zeros_like(x), array_ops.zeros_like(y), passed, None, None
