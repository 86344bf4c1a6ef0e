"""The fast model of OverFeat (Sermanet et al., 2013)."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib.slim.python.slim.nets import plain, tables

_FEATURES = """conv1@11x11:64/4V pool1@2x2/2V conv2@5x5:256V pool2@2x2/2V
  conv3@3x3:512 conv4@3x3:1024 conv5@3x3:1024 pool5@2x2/2V"""


def overfeat_arg_scope(weight_decay: float = 0.0005) -> Any:
  """Returns the defaults that the network is trained with."""
  return plain.arg_scope(weight_decay)


def overfeat(
  inputs: Any,
  num_classes: int = 1000,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.5,
  spatial_squeeze: bool = True,
  scope: Any = "overfeat",
) -> tables.Result:
  """Returns the logits and the end points, for images of 231 x 231 pixels."""
  return plain.classify(
    locals(),
    _FEATURES,
    "fc6@6x6:3072V",
    weights_initializer=tables.trunc_normal(0.005),
    biases_initializer=tf.constant_initializer(0.1),
  )


vars(overfeat)["default_image_size"] = 231
