"""Rounding floats as quantisation would, so that training can adapt to it."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import gen_array_ops
from tensorflow.python.util.tf_export import tf_export

fake_quant_with_min_max_args = tf_export(
  "quantization.fake_quant_with_min_max_args", "fake_quant_with_min_max_args"
)(gen_array_ops.fake_quant_with_min_max_args)
fake_quant_with_min_max_args_gradient = tf_export(
  "quantization.fake_quant_with_min_max_args_gradient", "fake_quant_with_min_max_args_gradient"
)(gen_array_ops.fake_quant_with_min_max_args_gradient)
fake_quant_with_min_max_vars = tf_export(
  "quantization.fake_quant_with_min_max_vars", "fake_quant_with_min_max_vars"
)(gen_array_ops.fake_quant_with_min_max_vars)
fake_quant_with_min_max_vars_gradient = tf_export(
  "quantization.fake_quant_with_min_max_vars_gradient", "fake_quant_with_min_max_vars_gradient"
)(gen_array_ops.fake_quant_with_min_max_vars_gradient)
fake_quant_with_min_max_vars_per_channel = tf_export(
  "quantization.fake_quant_with_min_max_vars_per_channel",
  "fake_quant_with_min_max_vars_per_channel",
)(gen_array_ops.fake_quant_with_min_max_vars_per_channel)
fake_quant_with_min_max_vars_per_channel_gradient = tf_export(
  "quantization.fake_quant_with_min_max_vars_per_channel_gradient",
  "fake_quant_with_min_max_vars_per_channel_gradient",
)(gen_array_ops.fake_quant_with_min_max_vars_per_channel_gradient)

_GRADIENTS: dict[str, Any] = {
  "FakeQuantWithMinMaxArgs": fake_quant_with_min_max_args_gradient,
  "FakeQuantWithMinMaxVars": fake_quant_with_min_max_vars_gradient,
  "FakeQuantWithMinMaxVarsPerChannel": fake_quant_with_min_max_vars_per_channel_gradient,
}


@ops.RegisterGradient("FakeQuantWithMinMaxArgs")
@ops.RegisterGradient("FakeQuantWithMinMaxVars")
@ops.RegisterGradient("FakeQuantWithMinMaxVarsPerChannel")
def _fake_quant_grad(op: Operation, grad: Tensor) -> Any:
  """Takes the rounding for the identity, and so passes the gradient straight through it."""
  limits = op.inputs[1:] or (op.get_attr("min"), op.get_attr("max"))
  levels = op.get_attr("num_bits"), op.get_attr("narrow_range")
  return _GRADIENTS[op.type](grad, op.inputs[0], *limits, *levels)
