"""Inception v3 (Szegedy et al., 2015). The irregular names are those of its checkpoints."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import layers
from tensorflow.contrib.slim.python.slim.nets import inception_utils, tables

STEM = (
  "1a_3x3:32/2V 2a_3x3:32V 2b_3x3:64 MaxPool_3a_3x3/2V 3b_1x1:80V 4a_3x3:192V MaxPool_5a_3x3/2V"
)
_GRID_35 = """0a_1x1:64 | {}:48 {}:64 | 0a_1x1:64 0b_3x3:96 0c_3x3:96 | AvgPool_0a_3x3 0b_1x1:{}"""
_GRID_17 = """0a_1x1:192 | 0a_1x1:{0} 0b_1x7:{0} 0c_7x1:192
  | 0a_1x1:{0} 0b_7x1:{0} 0c_1x7:{0} 0d_7x1:{0} 0e_1x7:192 | AvgPool_0a_3x3 0b_1x1:192"""
_GRID_8 = """0a_1x1:320 | 0a_1x1:384 0b_1x3:384+{}:384
  | 0a_1x1:448 0b_3x3:384 0c_1x3:384+0d_3x1:384 | AvgPool_0a_3x3 0b_1x1:192"""
_STAGES = {
  **tables.named(STEM),
  "Mixed_5b": _GRID_35.format("0a_1x1", "0b_5x5", 32),
  "Mixed_5c": _GRID_35.format("0b_1x1", "Conv_1_0c_5x5", 64),
  "Mixed_5d": _GRID_35.format("0a_1x1", "0b_5x5", 64),
  "Mixed_6a": "1a_1x1@3x3:384/2V | 0a_1x1:64 0b_3x3:96 1a_1x1@3x3:96/2V | MaxPool_1a_3x3/2V",
  "Mixed_6b": _GRID_17.format(128),
  "Mixed_6c": _GRID_17.format(160),
  "Mixed_6d": _GRID_17.format(160),
  "Mixed_6e": _GRID_17.format(192),
  "Mixed_7a": """0a_1x1:192 1a_3x3:320/2V | 0a_1x1:192 0b_1x7:192 0c_7x1:192 1a_3x3:192/2V
    | MaxPool_1a_3x3/2V""",
  "Mixed_7b": _GRID_8.format("0b_3x1"),
  "Mixed_7c": _GRID_8.format("0c_3x1"),
}


def inception_v3_arg_scope(
  weight_decay: float = 0.00004,
  batch_norm_var_collection: str = "moving_vars",
  batch_norm_decay: float = 0.9997,
  batch_norm_epsilon: float = 0.001,
  updates_collections: Any = tf.GraphKeys.UPDATE_OPS,
  use_fused_batchnorm: bool = True,
) -> Any:
  """Returns the defaults that the network is trained with."""
  params = inception_utils.batch_norm_params(
    batch_norm_var_collection,
    decay=batch_norm_decay,
    epsilon=batch_norm_epsilon,
    updates_collections=updates_collections,
    fused=use_fused_batchnorm,
  )
  return inception_utils.normalized_scope(weight_decay, params)


def inception_v3_base(
  inputs: Any,
  final_endpoint: str = "Mixed_7c",
  min_depth: int = 16,
  depth_multiplier: float = 1.0,
  scope: Any = None,
) -> tables.Result:
  """Returns the features at `final_endpoint`, and the end points up to it."""
  with tf.variable_scope(scope, "InceptionV3", [inputs]):
    return tables.Builder(min_depth, depth_multiplier).stages(inputs, _STAGES, final_endpoint)


def inception_v3(
  inputs: Any,
  num_classes: int = 1000,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.8,
  min_depth: int = 16,
  depth_multiplier: float = 1.0,
  prediction_fn: Any = layers.softmax,
  spatial_squeeze: bool = True,
  reuse: Any = None,
  scope: Any = "InceptionV3",
) -> tables.Result:
  """Returns the logits and the end points, for images of 299 x 299 pixels."""
  builder = tables.Builder(min_depth, depth_multiplier)
  with inception_utils.network_scope(scope, "InceptionV3", inputs, reuse, is_training) as scope:
    net, end_points = inception_v3_base(inputs, "Mixed_7c", min_depth, depth_multiplier, scope)
    with tf.variable_scope("AuxLogits"):
      aux = builder.row(end_points["Mixed_6e"], "AvgPool_1a_5x5/3V 1b_1x1:128")
      aux = builder.step(aux, f"2a_{inception_utils.fitted_window(aux, 5)}:768V~0.01")
      end_points["AuxLogits"] = inception_utils.logits(
        aux,
        num_classes,
        spatial_squeeze,
        "Conv2d_2b_1x1",
        weights_initializer=tables.trunc_normal(0.001),
      )
    with tf.variable_scope("Logits"):
      net = builder.step(net, f"AvgPool_1a_{inception_utils.fitted_window(net, 8)}/2V")
      net = end_points["PreLogits"] = layers.dropout(net, dropout_keep_prob, scope="Dropout_1b")
      logits = inception_utils.logits(net, num_classes, spatial_squeeze, "Conv2d_1c_1x1")
    return logits, end_points | {
      "Logits": logits,
      "Predictions": prediction_fn(logits, scope="Predictions"),
    }


vars(inception_v3)["default_image_size"] = 299
