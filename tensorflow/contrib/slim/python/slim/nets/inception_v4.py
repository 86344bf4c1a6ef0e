"""Inception v4 (Szegedy et al., 2016)."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import layers
from tensorflow.contrib.slim.python.slim.nets import inception_utils, tables

_GRID_35 = """0a_1x1:96 | 0a_1x1:64 0b_3x3:96 | 0a_1x1:64 0b_3x3:96 0c_3x3:96
  | AvgPool_0a_3x3 0b_1x1:96"""
_GRID_17 = """0a_1x1:384 | 0a_1x1:192 0b_1x7:224 0c_7x1:256
  | 0a_1x1:192 0b_7x1:192 0c_1x7:224 0d_7x1:224 0e_1x7:256 | AvgPool_0a_3x3 0b_1x1:128"""
_GRID_8 = """0a_1x1:256 | 0a_1x1:384 0b_1x3:256+0c_3x1:256
  | 0a_1x1:384 0b_3x1:448 0c_1x3:512 0d_1x3:256+0e_3x1:256 | AvgPool_0a_3x3 0b_1x1:256"""
_STAGES = {
  **tables.named("1a_3x3:32/2V 2a_3x3:32V 2b_3x3:64"),
  "Mixed_3a": "MaxPool_0a_3x3/2V | 0a_3x3:96/2V",
  "Mixed_4a": "0a_1x1:64 1a_3x3:96V | 0a_1x1:64 0b_1x7:64 0c_7x1:64 1a_3x3:96V",
  "Mixed_5a": "1a_3x3:192/2V | MaxPool_1a_3x3/2V",
  **{f"Mixed_5{letter}": _GRID_35 for letter in "bcde"},
  "Mixed_6a": "1a_3x3:384/2V | 0a_1x1:192 0b_3x3:224 1a_3x3:256/2V | MaxPool_1a_3x3/2V",
  **{f"Mixed_6{letter}": _GRID_17 for letter in "bcdefgh"},
  "Mixed_7a": """0a_1x1:192 1a_3x3:192/2V | 0a_1x1:256 0b_1x7:256 0c_7x1:320 1a_3x3:320/2V
    | MaxPool_1a_3x3/2V""",
  **{f"Mixed_7{letter}": _GRID_8 for letter in "bcd"},
}

inception_v4_arg_scope = inception_utils.inception_arg_scope


def inception_v4_base(
  inputs: Any, final_endpoint: str = "Mixed_7d", scope: Any = None
) -> tables.Result:
  """Returns the features at `final_endpoint`, and the end points up to it."""
  with tf.variable_scope(scope, "InceptionV4", [inputs]):
    return tables.Builder().stages(inputs, _STAGES, final_endpoint)


def inception_v4(
  inputs: Any,
  num_classes: int | None = 1001,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.8,
  reuse: Any = None,
  scope: Any = "InceptionV4",
  create_aux_logits: bool = True,
) -> tables.Result:
  """Returns the logits, or without `num_classes` the features, and the end points."""
  with inception_utils.network_scope(scope, "InceptionV4", inputs, reuse, is_training) as scope:
    net, end_points = inception_v4_base(inputs, scope=scope)
    if create_aux_logits and num_classes:
      with tf.variable_scope("AuxLogits"):
        aux = tables.Builder().row(end_points["Mixed_6h"], "AvgPool_1a_5x5/3V 1b_1x1:128")
        aux = layers.conv2d(aux, 768, aux.shape[1:3], padding="VALID", scope="Conv2d_2a")
        end_points["AuxLogits"] = layers.linear(
          layers.flatten(aux), num_classes, scope="Aux_logits"
        )
    with tf.variable_scope("Logits"):
      net = end_points["global_pool"] = inception_utils.global_pool(net, "AvgPool_1a")
      if not num_classes:
        return net, end_points
      net = layers.dropout(net, dropout_keep_prob, scope="Dropout_1b")
      net = end_points["PreLogitsFlatten"] = layers.flatten(net, scope="PreLogitsFlatten")
      logits = layers.linear(net, num_classes, scope="Logits")
      return logits, end_points | {
        "Logits": logits,
        "Predictions": tf.nn.softmax(logits, name="Predictions"),
      }


vars(inception_v4)["default_image_size"] = 299
