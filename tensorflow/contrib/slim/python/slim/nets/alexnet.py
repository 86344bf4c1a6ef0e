"""AlexNet, in the one-tower form of Krizhevsky (2014)."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib.slim.python.slim.nets import plain, tables

_FEATURES = """conv1@11x11:64/4V pool1@3x3/2V conv2@5x5:192 pool2@3x3/2V
  conv3@3x3:384 conv4@3x3:384 conv5@3x3:256 pool5@3x3/2V"""


def alexnet_v2_arg_scope(weight_decay: float = 0.0005) -> Any:
  """Returns the defaults that the network is trained with."""
  return plain.arg_scope(weight_decay, bias=0.1)


def alexnet_v2(
  inputs: Any,
  num_classes: int = 1000,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.5,
  spatial_squeeze: bool = True,
  scope: Any = "alexnet_v2",
) -> tables.Result:
  """Returns the logits and the end points, for images of 224 x 224 pixels."""
  return plain.classify(
    locals(),
    _FEATURES,
    "fc6@5x5:4096V",
    weights_initializer=tables.trunc_normal(0.005),
    biases_initializer=tf.constant_initializer(0.1),
  )


vars(alexnet_v2)["default_image_size"] = 224
