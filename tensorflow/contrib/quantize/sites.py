"""Chooses the tensors to round, and the scopes of their ranges.

The scopes are TensorFlow's, so its quantized checkpoints restore:

| Scope | Rounds |
|---|---|
| `LAYER/weights_quant` | The weights, with any batch normalization folded in |
| `LAYER/act_quant` | The activation, or the layer's output if it has none |
| `LAYER/conv_quant` | An output that is added to a shortcut before its activation |
| `PARENT/act_quant` | That activation |
| `SUM/post_activation_bypass_quant` | The sum of an activation and a shortcut |
| `OP/activation_Add_quant`, `OP/activation_Mul_quant` | Other arithmetic on a rounded tensor |
"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

import tensorflow as tf
from tensorflow.contrib.quantize import layers

_RECTIFIERS = {"Relu", "Relu6"}
_ARITHMETIC = {"Mul": "Mul"} | dict.fromkeys(layers.ADDITIONS, "Add")


class Site(NamedTuple):
  """A tensor to round: for all its readers or, if it holds weights, for `product` alone."""

  tensor: tf.Tensor
  scope: str
  first_low: float = -6.0  # Where the range's lower end starts.
  product: tf.Operation | None = None
  may_be_symmetric: bool = True


def _late_activation(output: tf.Tensor, outputs: set[tf.Tensor]) -> tf.Operation | None:
  """Returns the activation after a shortcut. Of two layers that are added, the first owns it."""
  total = layers.reader(output, layers.ADDITIONS)
  if total is None or output is not next(x for x in total.inputs if x in outputs):
    return None
  return layers.reader(total.outputs[0], layers.ACTIVATIONS)


def _of_layer(layer: layers.Layer, outputs: set[tf.Tensor]) -> list[Site]:
  """Returns the sites up to the layer's result, which is last. `outputs` have no activation."""
  output, scope, join = layer.output, layer.scope, posixpath.join
  weights = Site(layer.product.inputs[1], join(scope, "weights_quant"), product=layer.product)
  if activation := layers.reader(output, layers.ACTIVATIONS):
    return [weights, Site(activation.outputs[0], join(scope, "act_quant"), 0.0)]
  if activation := _late_activation(output, outputs):
    late = Site(activation.outputs[0], join(posixpath.dirname(scope), "act_quant"), 0.0)
    return [weights, Site(output, join(scope, "conv_quant")), late]
  is_separable = layer.product.type == "DepthwiseConv2dNative" and layers.reader(output, ["Conv2D"])
  if layer.bias or layer.norm or is_separable:
    return [weights, Site(output, join(scope, "act_quant"), 0.0)]
  return []


def _of_shortcuts(activations: list[tf.Tensor]) -> Iterator[Site]:
  """Of two activations that are added, the last owns the sum. None owns two."""
  for activation in activations:
    total = layers.reader(activation, layers.ADDITIONS)
    if total is None or layers.reader(total.outputs[0], _RECTIFIERS):
      continue
    if activation is [x for x in total.inputs if x in activations][-1]:
      scope = posixpath.join(posixpath.dirname(total.name), "post_activation_bypass_quant")
      yield Site(total.outputs[0], scope)


def _is_rounded(tensor: tf.Tensor, rounded: set[tf.Tensor]) -> bool:
  while tensor not in rounded and tensor.op.type in ("Identity", "Reshape"):
    tensor = tensor.op.inputs[0]
  return tensor in rounded


def _of_arithmetic(operations: list[tf.Operation], rounded: set[tf.Tensor]) -> Iterator[Site]:
  """Adds to `rounded` as it goes. A sum or product that has an activation is left alone."""
  for op in operations:
    if op.type not in _ARITHMETIC or op._get_control_flow_context() is not None:
      continue
    result = op.outputs[0]
    activation = layers.reader(result, layers.ACTIVATIONS)
    if activation and (activation.type in _RECTIFIERS or activation.outputs[0] in rounded):
      continue
    if result not in rounded and any(_is_rounded(x, rounded) for x in op.inputs):
      rounded.add(result)
      scope = f"{op.name}/activation_{_ARITHMETIC[op.type]}_quant"
      yield Site(result, scope, may_be_symmetric=False)  # As in TensorFlow.


def choose(found: list[layers.Layer], operations: list[tf.Operation]) -> list[Site]:
  """Returns the sites of the layers, and then those among `operations`, in the graph's order."""
  outputs = {x.output for x in found if not layers.reader(x.output, layers.ACTIVATIONS)}
  sites = [site for layer in found for site in _of_layer(layer, outputs)]
  results = [site.tensor for site in sites if site.product is None]
  sites += _of_shortcuts([x for x in results if x.op.type in layers.ACTIVATIONS])
  rounded = {site.tensor for site in sites if site.product is None}
  return [*sites, *_of_arithmetic(operations, rounded)]
