"""Puts fake quantization on each layer's weights and results."""

import dataclasses
import posixpath
from typing import Any

import tensorflow as tf
from tensorflow.contrib.graph_editor import reroute
from tensorflow.contrib.quantize import folding, layers, sites
from tensorflow.python.training import moving_averages

_DECAY = 0.999
_FAKE_QUANT = "FakeQuantWithMinMaxVars"


@dataclasses.dataclass
class _Rewriter:
  is_training: bool
  weight_bits: int
  activation_bits: int
  symmetric: bool
  delay: int | None

  def _range(self, site: sites.Site) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the range of this step's values, which includes zero."""
    low, high = tf.reduce_min(site.tensor), tf.reduce_max(site.tensor)
    if self.symmetric and site.may_be_symmetric:
      # An activation has one more level below zero than above.
      ratio = -1 if site.product else 2 ** (1 - self.activation_bits) - 1
      return tf.minimum(low, high / ratio), tf.maximum(high, low * ratio)
    return tf.minimum(low, 0.0), tf.maximum(high, 0.0)

  def round(self, site: sites.Site) -> None:
    """Makes the site's readers read it rounded, within a range of its own."""
    x, is_weights = site.tensor, site.product is not None
    readers = [site.product] if is_weights else x.consumers()
    bits = self.weight_bits if is_weights else self.activation_bits
    with tf.name_scope(""), tf.name_scope(site.scope) as unique:
      scope = tf.VariableScope(False, unique.removesuffix("/"))
      with tf.variable_scope(scope, auxiliary_name_scope=False):
        limits = [
          tf.get_variable(limit, [], x.dtype, tf.constant_initializer(value), trainable=False)
          for limit, value in [("min", site.first_low), ("max", 6.0)]
        ]
        if self.is_training:
          update = tf.assign if is_weights else _average
          limits = list(map(update, limits, self._range(site)))
        rounded = tf.fake_quant_with_min_max_vars(x, *limits, bits, narrow_range=is_weights)
        if self.delay:
          is_due = folding.step() >= self.delay
          rounded = tf.cond(is_due, lambda: rounded, lambda: x, name="delayed_quant")
    reroute.reroute_ts(rounded, x, can_modify=readers)


def _average(variable: Any, value: tf.Tensor) -> tf.Tensor:
  return moving_averages.assign_moving_average(variable, value, _DECAY)


def _rewrite(graph: Any, rewriter: _Rewriter, freeze_step: int | None, scope: str | None) -> None:
  graph = graph or tf.get_default_graph()
  for op in graph.get_operations():
    if op.type.removeprefix("Resource").removeprefix("Sparse").startswith("Apply"):
      raise ValueError(
        f"Training op found in graph: {op.name}. Quantize before adding an optimizer."
      )
  with graph.as_default():
    chosen = [op for op in graph.get_operations() if op.name.startswith(scope or "")]
    found = layers.find(chosen)
    # The unfolded product of a layer that was rewritten earlier is still in the graph.
    earlier = {
      op.name.rpartition("weights_quant/")[0]
      for op in graph.get_operations()
      if op.type == _FAKE_QUANT
    }
    found = [layer for layer in found if posixpath.join(layer.scope, "") not in earlier]
    for layer in found:
      if layer.norm:
        with tf.name_scope(posixpath.join(layer.scope, "")), tf.device(layer.product.device):
          folding.fold(layer, freeze_step)
    for site in sites.choose(found, chosen):
      with tf.device((site.product or site.tensor).device):
        rewriter.round(site)


def experimental_create_training_graph(
  input_graph: Any = None,
  weight_bits: int = 8,
  activation_bits: int = 8,
  symmetric: bool = False,
  quant_delay: int = 0,
  freeze_bn_delay: int | None = None,
  scope: str | None = None,
) -> None:
  """Rewrites a model in place, to learn its ranges as it trains. Call it before adding gradients.

  Args:
    input_graph: The graph; by default, the default graph.
    weight_bits: The width of a weight.
    activation_bits: The width of an activation.
    symmetric: Whether zero lies in the middle of each layer's ranges.
    quant_delay: The run of the model in which rounding begins.
    freeze_bn_delay: The run from which batch normalization uses its moving averages.
    scope: If given, only layers whose names start with it are rewritten.
  """
  rewriter = _Rewriter(True, weight_bits, activation_bits, symmetric, quant_delay)
  _rewrite(input_graph, rewriter, freeze_bn_delay, scope)


def experimental_create_eval_graph(
  input_graph: Any = None,
  weight_bits: int = 8,
  activation_bits: int = 8,
  symmetric: bool = False,
  quant_delay: int | None = None,
  scope: str | None = None,
) -> None:
  """Like `experimental_create_training_graph`, but the ranges stay as a checkpoint has them."""
  rewriter = _Rewriter(False, weight_bits, activation_bits, symmetric, quant_delay)
  _rewrite(input_graph, rewriter, None, scope)


def create_training_graph(input_graph: Any = None, quant_delay: int = 0) -> None:
  """Is `experimental_create_training_graph` with 8 bits."""
  experimental_create_training_graph(input_graph, quant_delay=quant_delay)


def create_eval_graph(input_graph: Any = None) -> None:
  """Is `experimental_create_eval_graph` with 8 bits."""
  experimental_create_eval_graph(input_graph)
