"""Inception-ResNet v2 (Szegedy et al., 2016)."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import framework, layers
from tensorflow.contrib.slim.python.slim.nets import inception_utils, inception_v3, tables

_RESIDUAL_35 = "1x1:32 | 0a_1x1:32 0b_3x3:32 | 0a_1x1:32 0b_3x3:48 0c_3x3:64"
_RESIDUAL_17 = "1x1:192 | 0a_1x1:128 0b_1x7:160 0c_7x1:192"
_RESIDUAL_8 = "1x1:192 | 0a_1x1:192 0b_1x3:224 0c_3x1:256"
_MIXED_5B = """1x1:96 | 0a_1x1:48 0b_5x5:64 | 0a_1x1:64 0b_3x3:96 0c_3x3:96
  | AvgPool_0a_3x3 0b_1x1:64"""
_MIXED_6A = "1a_3x3:384/{0}V | 0a_1x1:256 0b_3x3:256 1a_3x3:384/{0}V | MaxPool_1a_3x3/{0}V"
_MIXED_7A = """0a_1x1:256 1a_3x3:384/2V | 0a_1x1:256 1a_3x3:288/2V
  | 0a_1x1:256 0b_3x3:288 1a_3x3:320/2V | MaxPool_1a_3x3/2V"""


def _residual_block(size: int, branches: str) -> Any:
  def block(
    net: tf.Tensor,
    scale: float = 1.0,
    activation_fn: Any = tf.nn.relu,
    scope: Any = None,
    reuse: Any = None,
  ) -> tf.Tensor:
    """Adds `scale` times the residual to `net`."""
    with tf.variable_scope(scope, f"Block{size}", [net], reuse=reuse):
      mixed = tables.Builder().branches(net, branches)
      residual = scale * layers.conv2d(
        mixed, net.shape[3], 1, normalizer_fn=None, activation_fn=None, scope="Conv2d_1x1"
      )
      net += tf.clip_by_value(residual, -6.0, 6.0) if activation_fn is tf.nn.relu6 else residual
      return activation_fn(net) if activation_fn else net

  block.__name__ = f"block{size}"  # `repeat` names variables after it.
  return block


block35 = _residual_block(35, _RESIDUAL_35)
block17 = _residual_block(17, _RESIDUAL_17)
block8 = _residual_block(8, _RESIDUAL_8)


def inception_resnet_v2_arg_scope(
  weight_decay: float = 0.00004,
  batch_norm_decay: float = 0.9997,
  batch_norm_epsilon: float = 0.001,
  activation_fn: Any = tf.nn.relu,
  batch_norm_updates_collections: Any = tf.GraphKeys.UPDATE_OPS,
  batch_norm_scale: bool = False,
) -> Any:
  """Returns the defaults that the network is trained with."""
  params = inception_utils.batch_norm_params(
    decay=batch_norm_decay,
    epsilon=batch_norm_epsilon,
    updates_collections=batch_norm_updates_collections,
    scale=batch_norm_scale,
  )
  penalty = layers.l2_regularizer(weight_decay)
  with framework.arg_scope(
    [layers.conv2d, layers.fully_connected], weights_regularizer=penalty, biases_regularizer=penalty
  ):
    with framework.arg_scope(
      [layers.conv2d],
      activation_fn=activation_fn,
      normalizer_fn=layers.batch_norm,
      normalizer_params=params,
    ) as scope:
      return scope


def inception_resnet_v2_base(
  inputs: Any,
  final_endpoint: str = "Conv2d_7b_1x1",
  output_stride: int = 16,
  align_feature_maps: bool = False,
  scope: Any = None,
  activation_fn: Any = tf.nn.relu,
) -> tables.Result:
  """Returns the features at `final_endpoint`, and the end points up to it.

  An `output_stride` of 8 dilates in place of the stride of "Mixed_6a", and goes no further than
  "PreAuxLogits". With `align_feature_maps`, all padding is "SAME".
  """
  if output_stride not in (8, 16):
    raise ValueError(f"output_stride must be 8 or 16, not {output_stride}.")
  if output_stride == 8 and final_endpoint in ("Mixed_7a", "Conv2d_7b_1x1"):
    raise ValueError("output_stride==8 is only supported up to the PreAuxLogits end_point.")
  builder = tables.Builder(overrides={"padding": "SAME"} if align_feature_maps else {})

  def repeat(net: tf.Tensor, count: int, block: Any, scale: float) -> tf.Tensor:
    return layers.repeat(net, count, block, scale=scale, activation_fn=activation_fn)

  def mixed_6a(net: tf.Tensor) -> tf.Tensor:
    net = repeat(net, 10, block35, 0.17)
    with tf.variable_scope("Mixed_6a"):
      return builder.branches(net, _MIXED_6A.format(output_stride // 8))

  def grid_17(net: tf.Tensor) -> tf.Tensor:
    with framework.arg_scope([layers.conv2d], rate=16 // output_stride):
      return repeat(net, 20, block17, 0.1)

  def grid_8(net: tf.Tensor) -> tf.Tensor:
    return builder.step(block8(repeat(net, 9, block8, 0.2), activation_fn=None), "7b_1x1:1536")

  stages = {
    **tables.named(inception_v3.STEM),
    "Mixed_5b": _MIXED_5B,
    "Mixed_6a": mixed_6a,
    "PreAuxLogits": grid_17,
    "Mixed_7a": _MIXED_7A,
    "Conv2d_7b_1x1": grid_8,
  }
  with tf.variable_scope(scope, "InceptionResnetV2", [inputs]):
    return builder.stages(inputs, stages, final_endpoint)


def inception_resnet_v2(
  inputs: Any,
  num_classes: int | None = 1001,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.8,
  reuse: Any = None,
  scope: Any = "InceptionResnetV2",
  create_aux_logits: bool = True,
  activation_fn: Any = tf.nn.relu,
) -> tables.Result:
  """Returns the logits, or without `num_classes` the features, and the end points."""
  with inception_utils.network_scope(
    scope, "InceptionResnetV2", inputs, reuse, is_training
  ) as scope:
    net, end_points = inception_resnet_v2_base(inputs, scope=scope, activation_fn=activation_fn)
    if create_aux_logits and num_classes:
      with tf.variable_scope("AuxLogits"):
        aux = layers.avg_pool2d(
          end_points["PreAuxLogits"], 5, stride=3, padding="VALID", scope="Conv2d_1a_3x3"
        )
        aux = layers.conv2d(aux, 128, 1, scope="Conv2d_1b_1x1")
        aux = layers.conv2d(aux, 768, aux.shape[1:3], padding="VALID", scope="Conv2d_2a_5x5")
        end_points["AuxLogits"] = layers.linear(layers.flatten(aux), num_classes, scope="Logits")
    with tf.variable_scope("Logits"):
      net = end_points["global_pool"] = inception_utils.global_pool(net, "AvgPool_1a_8x8")
      if not num_classes:
        return net, end_points
      net = end_points["PreLogitsFlatten"] = layers.dropout(
        layers.flatten(net), dropout_keep_prob, scope="Dropout"
      )
      logits = layers.linear(net, num_classes, scope="Logits")
      return logits, end_points | {
        "Logits": logits,
        "Predictions": tf.nn.softmax(logits, name="Predictions"),
      }


vars(inception_resnet_v2)["default_image_size"] = 299
