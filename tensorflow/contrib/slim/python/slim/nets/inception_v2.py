"""Inception v2 (Ioffe and Szegedy, 2015)."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import layers
from tensorflow.contrib.slim.python.slim.nets import inception_utils, tables

_BLOCK = """0a_1x1:{} | 0a_1x1:{}~0.09 0b_3x3:{} | 0a_1x1:{}~0.09 0b_3x3:{} 0c_3x3:{}
  | AvgPool_0a_3x3 0b_1x1:{}~0.1"""
_REDUCTION = """0a_1x1:{}~0.09 1a_3x3:{}/2 | 0a_1x1:{}~0.09 0b_3x3:{} 1a_3x3:{}/2
  | MaxPool_1a_3x3/2"""
_STAGES = {
  **tables.named("MaxPool_2a_3x3/2 2b_1x1:64~0.1 2c_3x3:192 MaxPool_3a_3x3/2"),
  "Mixed_3b": _BLOCK.format(64, 64, 64, 64, 96, 96, 32),
  "Mixed_3c": _BLOCK.format(64, 64, 96, 64, 96, 96, 64),
  "Mixed_4a": _REDUCTION.format(128, 160, 64, 96, 96),
  "Mixed_4b": _BLOCK.format(224, 64, 96, 96, 128, 128, 128),
  "Mixed_4c": _BLOCK.format(192, 96, 128, 96, 128, 128, 128),
  "Mixed_4d": _BLOCK.format(160, 128, 160, 128, 160, 160, 96),
  "Mixed_4e": _BLOCK.format(96, 128, 192, 160, 192, 192, 96),
  "Mixed_5a": _REDUCTION.format(128, 192, 192, 256, 256),
  "Mixed_5b": _BLOCK.format(352, 192, 320, 160, 224, 224, 128),
  "Mixed_5c": _BLOCK.format(352, 192, 320, 192, 224, 224, 128).replace("AvgPool", "MaxPool"),
}


def inception_v2_arg_scope(
  weight_decay: float = 0.00004, batch_norm_var_collection: str = "moving_vars"
) -> Any:
  """Returns the defaults that the network is trained with."""
  return inception_utils.normalized_scope(
    weight_decay, inception_utils.batch_norm_params(batch_norm_var_collection)
  )


def inception_v2_base(
  inputs: Any,
  final_endpoint: str = "Mixed_5c",
  min_depth: int = 16,
  depth_multiplier: float = 1.0,
  scope: Any = None,
) -> tables.Result:
  """Returns the features at `final_endpoint`, and the end points up to it."""
  builder = tables.Builder(min_depth, depth_multiplier)

  def stem(images: tf.Tensor) -> tf.Tensor:
    channels = builder.depth(64)
    return layers.separable_conv2d(
      images,
      channels,
      7,
      min(channels // 3, 8),
      stride=2,
      padding="SAME",
      weights_initializer=tables.trunc_normal(1.0),
      scope="Conv2d_1a_7x7",
    )

  with tf.variable_scope(scope, "InceptionV2", [inputs]):
    return builder.stages(inputs, {"Conv2d_1a_7x7": stem, **_STAGES}, final_endpoint)


def inception_v2(
  inputs: Any,
  num_classes: int = 1000,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.8,
  min_depth: int = 16,
  depth_multiplier: float = 1.0,
  prediction_fn: Any = layers.softmax,
  spatial_squeeze: bool = True,
  reuse: Any = None,
  scope: Any = "InceptionV2",
) -> tables.Result:
  """Returns the logits and the end points, for images of 224 x 224 pixels."""
  with inception_utils.network_scope(scope, "InceptionV2", inputs, reuse, is_training) as scope:
    net, end_points = inception_v2_base(inputs, "Mixed_5c", min_depth, depth_multiplier, scope)
    with tf.variable_scope("Logits"):
      net = tables.Builder().step(net, f"AvgPool_1a_{inception_utils.fitted_window(net, 7)}/2V")
      net = layers.dropout(net, dropout_keep_prob, scope="Dropout_1b")
      logits = inception_utils.logits(net, num_classes, spatial_squeeze, "Conv2d_1c_1x1")
    return logits, end_points | {
      "Logits": logits,
      "Predictions": prediction_fn(logits, scope="Predictions"),
    }


vars(inception_v2)["default_image_size"] = 224
