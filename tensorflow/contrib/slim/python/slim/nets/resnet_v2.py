"""ResNet whose units normalize and activate first (He et al., 2016)."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import framework, layers
from tensorflow.contrib.slim.python.slim.nets import resnet_utils, tables

resnet_arg_scope = resnet_utils.resnet_arg_scope


@framework.add_arg_scope
def bottleneck(
  inputs: tf.Tensor,
  depth: int,
  depth_bottleneck: int,
  stride: int,
  rate: int = 1,
  outputs_collections: Any = None,
  scope: Any = None,
) -> tf.Tensor:
  """One unit: three convolutions, narrow in the middle, and a shortcut around them."""
  with tf.variable_scope(scope, "bottleneck_v2", [inputs]) as opened:
    linear = {"activation_fn": None, "normalizer_fn": None}
    activated = layers.batch_norm(inputs, activation_fn=tf.nn.relu, scope="preact")
    if depth == layers.utils.last_dimension(inputs.shape, min_rank=4):
      shortcut = resnet_utils.subsample(inputs, stride, "shortcut")
    else:
      shortcut = layers.conv2d(activated, depth, 1, stride=stride, scope="shortcut", **linear)
    net = layers.conv2d(activated, depth_bottleneck, 1, stride=1, scope="conv1")
    net = resnet_utils.conv2d_same(net, depth_bottleneck, 3, stride, rate, scope="conv2")
    net = layers.conv2d(net, depth, 1, stride=1, scope="conv3", **linear)
    return layers.utils.collect_named_outputs(outputs_collections, opened.name, shortcut + net)


def resnet_v2_block(scope: str, base_depth: int, num_units: int, stride: int) -> resnet_utils.Block:
  """Returns a block of bottleneck units, whose outputs have `4 * base_depth` channels."""
  return resnet_utils.bottleneck_block(scope, bottleneck, base_depth, num_units, stride)


def resnet_v2(
  inputs: Any,
  blocks: Any,
  num_classes: int | None = None,
  is_training: Any = True,
  global_pool: bool = True,
  output_stride: int | None = None,
  include_root_block: bool = True,
  reuse: Any = None,
  scope: Any = None,
) -> tables.Result:
  """Returns the logits, or without `num_classes` the features, and the end points.

  The result has four axes. For dense prediction, turn `global_pool` off and set `output_stride`,
  the ratio of the input's size to the output's.
  """
  return resnet_utils.build_network(locals(), "resnet_v2", bottleneck, preactivates=True)


vars(resnet_v2)["default_image_size"] = 224
resnet_v2_50 = resnet_utils.standard_network("v2", 50, resnet_v2, resnet_v2_block)
resnet_v2_101 = resnet_utils.standard_network("v2", 101, resnet_v2, resnet_v2_block)
resnet_v2_152 = resnet_utils.standard_network("v2", 152, resnet_v2, resnet_v2_block)
resnet_v2_200 = resnet_utils.standard_network("v2", 200, resnet_v2, resnet_v2_block)
