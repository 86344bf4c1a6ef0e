"""Grayscale dilation and erosion of NHWC images."""

from collections.abc import Sequence

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, math_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export


@tf_export("nn.dilation2d")
def dilation2d(
  input: TensorLike,
  filter: TensorLike = None,
  strides: Sequence[int] = (1, 1, 1, 1),
  rates: Sequence[int] | None = None,
  padding: str = "VALID",
  name: str | None = None,
  filters: TensorLike = None,
  dilations: Sequence[int] | None = None,
) -> Tensor:
  """Returns, for each channel and position of the window, the largest of `input + filter`.

  `filter` is `[height, width, channels]`.
  `filters` and `dilations` are other names for `filter` and `rates`.
  """
  filter = deprecated_argument_lookup("filters", filters, "filter", filter)
  rates = deprecated_argument_lookup("dilations", dilations, "rates", rates) or (1, 1, 1, 1)
  return gen_nn_ops.dilation2d(input, filter, strides, rates, padding, name=name)


@ops.RegisterGradient("Dilation2D")
def _dilation2d_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  arguments = *op.inputs, grad, *map(op.get_attr, ("strides", "rates", "padding"))
  return (
    gen_nn_ops.dilation2d_backprop_input(*arguments),
    gen_nn_ops.dilation2d_backprop_filter(*arguments),
  )


@tf_export("nn.erosion2d")
def erosion2d(
  value: TensorLike,
  kernel: TensorLike,
  strides: Sequence[int],
  rates: Sequence[int],
  padding: str,
  name: str | None = None,
) -> Tensor:
  """The dual of `dilation2d`: the smallest of `value - kernel`, with the kernel turned around."""
  with ops.name_scope(name, "erosion2d", [value, kernel]) as scope:
    turned = array_ops.reverse(kernel, [0, 1])
    dilated = dilation2d(math_ops.negative(value), turned, strides, rates, padding)
    return math_ops.negative(dilated, name=scope)
