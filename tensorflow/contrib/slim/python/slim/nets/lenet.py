"""A variant of LeNet, for images of 28 x 28 pixels."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import framework, layers
from tensorflow.contrib.slim.python.slim.nets import tables

_FEATURES = tables.named("conv1@5x5:32 pool1@2x2/2V conv2@5x5:64 pool2@2x2/2V") | {
  "Flatten": layers.flatten,
  "fc3": lambda net: layers.fully_connected(net, 1024, scope="fc3"),
}


def lenet_arg_scope(weight_decay: float = 0.0) -> Any:
  """Returns the defaults that the network is trained with."""
  with framework.arg_scope(
    [layers.conv2d, layers.fully_connected],
    weights_regularizer=layers.l2_regularizer(weight_decay),
    weights_initializer=tables.trunc_normal(0.1),
    activation_fn=tf.nn.relu,
  ) as scope:
    return scope


def lenet(
  images: Any,
  num_classes: int | None = 10,
  is_training: Any = False,
  dropout_keep_prob: Any = 0.5,
  prediction_fn: Any = layers.softmax,
  scope: Any = "LeNet",
) -> tables.Result:
  """Returns the logits, or without `num_classes` the features, and the end points."""
  with tf.variable_scope(scope, "LeNet", [images]):
    net, end_points = tables.Builder().stages(images, _FEATURES, "fc3")
    if not num_classes:
      return net, end_points
    net = end_points["dropout3"] = layers.dropout(
      net, dropout_keep_prob, is_training=is_training, scope="dropout3"
    )
    logits = layers.linear(net, num_classes, scope="fc4")
  return logits, end_points | {
    "Logits": logits,
    "Predictions": prediction_fn(logits, scope="Predictions"),
  }


vars(lenet)["default_image_size"] = 28
