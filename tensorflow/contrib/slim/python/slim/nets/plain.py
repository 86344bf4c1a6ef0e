"""What AlexNet, OverFeat and VGG share: a row of convolutions, and three more as the classifier."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import framework, layers
from tensorflow.contrib.slim.python.slim.nets import tables


def arg_scope(weight_decay: float, bias: float = 0.0) -> Any:
  """Returns defaults with rectifiers, an L2 penalty, and biases that start at `bias`."""
  biases = tf.constant_initializer(bias) if bias else tf.zeros_initializer()
  with framework.arg_scope(
    [layers.conv2d, layers.fully_connected],
    activation_fn=tf.nn.relu,
    weights_regularizer=layers.l2_regularizer(weight_decay),
    biases_initializer=biases,
  ):
    with framework.arg_scope([layers.conv2d], padding="SAME") as scope:
      return scope


def classify(given: dict[str, Any], features: Any, fc6: str, **head: Any) -> tables.Result:
  """Builds a network from its function's arguments. `head` holds defaults for the classifier."""
  builder, inputs = tables.Builder(), given["inputs"]
  with tf.variable_scope(given["scope"], "net", [inputs]) as scope:
    collection = f"{scope.original_name_scope}_end_points"
    with framework.arg_scope([layers.conv2d, layers.max_pool2d], outputs_collections=collection):
      net = features(inputs) if callable(features) else builder.row(inputs, features)
      with framework.arg_scope([layers.conv2d], **head):
        for number, step in (6, fc6), (7, "fc7@1x1:4096"):
          net = layers.dropout(
            builder.step(net, step),
            given["dropout_keep_prob"],
            is_training=given["is_training"],
            scope=f"dropout{number}",
          )
        zeros = {"biases_initializer": tf.zeros_initializer()} if head else {}
        net = layers.conv2d(
          net, given["num_classes"], 1, activation_fn=None, normalizer_fn=None, scope="fc8", **zeros
        )
    end_points = layers.utils.convert_collection_to_dict(collection)
    if given["spatial_squeeze"]:
      net = end_points[f"{scope.name}/fc8"] = tf.squeeze(net, [1, 2], name="fc8/squeezed")
    return net, end_points
