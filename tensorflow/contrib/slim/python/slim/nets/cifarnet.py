"""A small network for images of 32 x 32 pixels, such as those of CIFAR-10."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import framework, layers
from tensorflow.contrib.slim.python.slim.nets import tables


def cifarnet_arg_scope(weight_decay: float = 0.004) -> Any:
  """Returns the defaults that the network is trained with."""
  with framework.arg_scope(
    [layers.conv2d], weights_initializer=tables.trunc_normal(0.05), activation_fn=tf.nn.relu
  ):
    with framework.arg_scope(
      [layers.fully_connected],
      biases_initializer=tf.constant_initializer(0.1),
      weights_initializer=tables.trunc_normal(0.04),
      weights_regularizer=layers.l2_regularizer(weight_decay),
      activation_fn=tf.nn.relu,
    ) as scope:
      return scope


def _normalize(net: tf.Tensor, name: str) -> tf.Tensor:
  return tf.nn.lrn(net, 4, bias=1.0, alpha=0.001 / 9, beta=0.75, name=name)


def cifarnet(
  images: Any,
  num_classes: int | None = 10,
  is_training: Any = False,
  dropout_keep_prob: Any = 0.5,
  prediction_fn: Any = layers.softmax,
  scope: Any = "CifarNet",
) -> tables.Result:
  """Returns the logits, or without `num_classes` the features, and the end points."""
  stages = tables.named("conv1@5x5:64 pool1@2x2/2V") | {
    "conv2": lambda net: layers.conv2d(_normalize(net, "norm1"), 64, 5, scope="conv2"),
    "pool2": lambda net: layers.max_pool2d(_normalize(net, "norm2"), 2, stride=2, scope="pool2"),
    "Flatten": layers.flatten,
    "fc3": lambda net: layers.fully_connected(net, 384, scope="fc3"),
  }
  with tf.variable_scope(scope, "CifarNet", [images]):
    net, end_points = tables.Builder().stages(images, stages, "fc3")
    net = layers.dropout(net, dropout_keep_prob, is_training=is_training, scope="dropout3")
    net = end_points["fc4"] = layers.fully_connected(net, 192, scope="fc4")
    if not num_classes:
      return net, end_points
    logits = layers.linear(
      net,
      num_classes,
      biases_initializer=tf.zeros_initializer(),
      weights_initializer=tables.trunc_normal(1 / 192),
      weights_regularizer=None,
      scope="logits",
    )
    return logits, end_points | {
      "Logits": logits,
      "Predictions": prediction_fn(logits, scope="Predictions"),
    }


vars(cifarnet)["default_image_size"] = 32
