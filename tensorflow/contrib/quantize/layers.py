"""Finds the weighted layers of a graph."""

import dataclasses
import posixpath
from collections.abc import Collection

import tensorflow as tf

PRODUCTS = {"Conv2D", "DepthwiseConv2dNative", "MatMul"}
ACTIVATIONS = {"Relu", "Relu6", "Identity"}
ADDITIONS = {"Add", "AddV2"}

_NORMS = {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}
_STORED = {"Variable", "VariableV2", "VarHandleOp", "Const"}


@dataclasses.dataclass
class Layer:
  """A product with stored weights, and what follows it.

  Attributes:
    scope: The name scope of the first `product`.
    product: The convolution or matrix product; its second input is the weights.
    dilation: The op that reassembles a dilated convolution's result.
    bias: The op that adds the bias.
    norm: The batch normalization.
    output: The result of the last of these.
  """

  scope: str
  product: tf.Operation
  dilation: tf.Operation | None
  bias: tf.Operation | None
  norm: tf.Operation | None
  output: tf.Tensor


def is_stored(tensor: tf.Tensor) -> bool:
  """Returns whether `tensor` is the value of a variable or a constant."""
  while tensor.op.type in ("Identity", "ReadVariableOp", "Enter", "Switch"):
    tensor = tensor.op.inputs[0]
  return tensor.op.type in _STORED


def reader(tensor: tf.Tensor, types: Collection[str]) -> tf.Operation | None:
  """Returns an op of one of `types` that reads `tensor`."""
  return next((op for op in tensor.consumers() if op.type in types), None)


def _norm_after(tensor: tf.Tensor) -> tuple[tf.Operation | None, tf.Tensor]:
  if norm := reader(tensor, _NORMS):
    return norm, norm.outputs[0]
  reshape = reader(tensor, ["Reshape"])  # A matrix is normalized as a batch of images.
  inner = reshape.outputs[0] if reshape else tensor
  if (norm := reader(inner, _NORMS)) and (back := reader(norm.outputs[0], ["Reshape"])):
    return norm, back.outputs[0]
  for op in [*tensor.consumers(), *inner.consumers()]:
    in_branch = op.type == "Switch" and any(reader(x, _NORMS) for x in op.outputs)
    if in_branch or "/batchnorm" in op.name:
      raise NotImplementedError(
        f"The batch normalization at {op.name} cannot be folded. It must be fused, and its "
        "training argument a Python bool."
      )
  return None, tensor


def _layer(product: tf.Operation) -> Layer:
  if product._get_control_flow_context() is not None:
    raise NotImplementedError(f"{product.name} cannot be quantized: it is in a cond or a loop.")
  output = product.outputs[0]
  if dilation := reader(output, ["BatchToSpaceND"]):
    output = dilation.outputs[0]
  bias = reader(output, {"BiasAdd", *ADDITIONS})
  if bias and is_stored(bias.inputs[1]):
    output = bias.outputs[0]
  else:
    bias = None
  return Layer(posixpath.dirname(product.name), product, dilation, bias, *_norm_after(output))


def find(operations: list[tf.Operation]) -> list[Layer]:
  """Returns the layers whose products are among `operations`."""
  return [_layer(op) for op in operations if op.type in PRODUCTS and is_stored(op.inputs[1])]
