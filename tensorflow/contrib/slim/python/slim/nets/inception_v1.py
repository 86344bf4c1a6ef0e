"""Inception v1, or GoogLeNet (Szegedy et al., 2014)."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import framework, layers
from tensorflow.contrib.slim.python.slim.nets import inception_utils, tables

_BLOCK = "0a_1x1:{} | 0a_1x1:{} 0b_3x3:{} | 0a_1x1:{} 0b_3x3:{} | MaxPool_0a_3x3 0b_1x1:{}"
_STAGES = {
  **tables.named("1a_7x7:64/2 MaxPool_2a_3x3/2 2b_1x1:64 2c_3x3:192 MaxPool_3a_3x3/2"),
  "Mixed_3b": _BLOCK.format(64, 96, 128, 16, 32, 32),
  "Mixed_3c": _BLOCK.format(128, 128, 192, 32, 96, 64),
  **tables.named("MaxPool_4a_3x3/2"),
  "Mixed_4b": _BLOCK.format(192, 96, 208, 16, 48, 64),
  "Mixed_4c": _BLOCK.format(160, 112, 224, 24, 64, 64),
  "Mixed_4d": _BLOCK.format(128, 128, 256, 24, 64, 64),
  "Mixed_4e": _BLOCK.format(112, 144, 288, 32, 64, 64),
  "Mixed_4f": _BLOCK.format(256, 160, 320, 32, 128, 128),
  **tables.named("MaxPool_5a_2x2/2"),
  # One layer's name breaks the pattern, in the published checkpoints too.
  "Mixed_5b": _BLOCK.format(256, 160, 320, 32, 128, 128).replace("0b_3x3:128", "0a_3x3:128"),
  "Mixed_5c": _BLOCK.format(384, 192, 384, 48, 128, 128),
}


def inception_v1_arg_scope(
  weight_decay: float = 0.00004,
  use_batch_norm: bool = True,
  batch_norm_var_collection: str = "moving_vars",
) -> Any:
  """Returns the defaults that the network is trained with."""
  params = inception_utils.batch_norm_params(batch_norm_var_collection)
  return inception_utils.normalized_scope(weight_decay, params if use_batch_norm else None)


def inception_v1_base(
  inputs: Any, final_endpoint: str = "Mixed_5c", scope: Any = "InceptionV1"
) -> tables.Result:
  """Returns the features at `final_endpoint`, and the end points up to it."""
  with tf.variable_scope(scope, "InceptionV1", [inputs]):
    with framework.arg_scope([layers.conv2d], weights_initializer=tables.trunc_normal(0.01)):
      return tables.Builder().stages(inputs, _STAGES, final_endpoint)


def inception_v1(
  inputs: Any,
  num_classes: int = 1000,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.8,
  prediction_fn: Any = layers.softmax,
  spatial_squeeze: bool = True,
  reuse: Any = None,
  scope: Any = "InceptionV1",
) -> tables.Result:
  """Returns the logits and the end points, for images of 224 x 224 pixels."""
  with inception_utils.network_scope(scope, "InceptionV1", inputs, reuse, is_training) as scope:
    net, end_points = inception_v1_base(inputs, scope=scope)
    with tf.variable_scope("Logits"):
      net = layers.avg_pool2d(net, 7, stride=1, scope="MaxPool_0a_7x7")
      net = layers.dropout(net, dropout_keep_prob, scope="Dropout_0b")
      logits = inception_utils.logits(net, num_classes, spatial_squeeze, "Conv2d_0c_1x1")
      return logits, end_points | {
        "Logits": logits,
        "Predictions": prediction_fn(logits, scope="Predictions"),
      }


vars(inception_v1)["default_image_size"] = 224
