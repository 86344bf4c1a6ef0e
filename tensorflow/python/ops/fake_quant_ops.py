"""Rounding floats as quantisation would, so that training can adapt to it."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, check_ops, gen_array_ops, math_ops
from tensorflow.python.ops.custom_gradient import custom_gradient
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


@tf_export("quantization.quantize_and_dequantize")
def quantize_and_dequantize(
  input: TensorLike,
  input_min: TensorLike,
  input_max: TensorLike,
  signed_input: bool = True,
  num_bits: int = 8,
  range_given: bool = False,
  round_mode: str = "HALF_TO_EVEN",
  name: str | None = None,
  narrow_range: bool = False,
) -> Tensor:
  """Rounds to the multiples of the smallest step with which integers of `num_bits` span a range.

  The range is that of `input` or, if `range_given`, the one to which `input` is first clipped.
  `round_mode` is "HALF_TO_EVEN" or "HALF_UP". `narrow_range` leaves out the lowest signed integer.
  The gradient passes straight through.

  >>> tf.quantization.quantize_and_dequantize([-1.0, 0.3, 0.6], 0, 0, num_bits=3).eval().tolist()
  [-1.0, 0.25, 0.5]
  """
  if round_mode not in ("HALF_TO_EVEN", "HALF_UP"):
    raise ValueError(f"round_mode must be 'HALF_TO_EVEN' or 'HALF_UP', not {round_mode!r}")
  if not 0 < num_bits < 63 - signed_input:
    raise ValueError(f"num_bits is out of range: {num_bits} with signed_input={signed_input}")
  lowest = -(2.0 ** (num_bits - 1)) + narrow_range if signed_input else 0.0
  highest = 2.0 ** (num_bits - signed_input) - 1

  def rounded(x: Tensor, low: Tensor, high: Tensor) -> Tensor:
    # The end that needs the larger step decides it, and the other end moves out to fit.
    by_low, by_high = (
      array_ops.where(end * level > 0, math_ops.div_no_nan(level, end), x.dtype.max + 0 * end)
      for end, level in ((low, lowest), (high, highest))
    )
    scale = math_ops.minimum(by_low, by_high)
    step = array_ops.where(
      by_low < by_high, math_ops.div_no_nan(low, lowest), math_ops.div_no_nan(high, highest)
    )
    if range_given:
      x = math_ops.maximum(math_ops.minimum(x, highest * step), lowest * step)
    is_even = round_mode == "HALF_TO_EVEN"
    return (math_ops.round(x * scale) if is_even else math_ops.floor(x * scale + 0.5)) * step

  with ops.name_scope(name, "QuantizeAndDequantizeV2", [input, input_min, input_max]) as scope:
    x = ops.convert_to_tensor(input, name="input")
    checks = []
    if range_given:
      low, high = (ops.convert_to_tensor(end, x.dtype.base_dtype) for end in (input_min, input_max))
      checks = [check_ops.assert_less_equal(low, high, message="Invalid range")]
    else:
      low, high = math_ops.reduce_min(x), math_ops.reduce_max(x)
    result = custom_gradient(lambda x: (rounded(x, low, high), lambda grad: grad))(x)
    with ops.control_dependencies(checks):
      return array_ops.identity(result, name=scope)
