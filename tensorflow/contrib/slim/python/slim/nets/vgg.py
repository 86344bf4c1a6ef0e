"""VGG (Simonyan and Zisserman, 2014). Each returns logits and end points for 224 x 224 pixels."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib import layers
from tensorflow.contrib.slim.python.slim.nets import plain, tables


def vgg_arg_scope(weight_decay: float = 0.0005) -> Any:
  """Returns the defaults that the networks are trained with."""
  return plain.arg_scope(weight_decay)


def _vgg(given: dict[str, Any], *counts: int) -> tables.Result:
  def features(net: tf.Tensor) -> tf.Tensor:
    for number, (count, channels) in enumerate(zip(counts, (64, 128, 256, 512, 512)), 1):
      net = layers.repeat(net, count, layers.conv2d, channels, 3, scope=f"conv{number}")
      net = layers.max_pool2d(net, 2, scope=f"pool{number}")
    return net

  return plain.classify(given, features, "fc6@7x7:4096V")


def vgg_a(
  inputs: Any,
  num_classes: int = 1000,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.5,
  spatial_squeeze: bool = True,
  scope: Any = "vgg_a",
) -> tables.Result:
  """The network of 11 layers."""
  return _vgg(locals(), 1, 1, 2, 2, 2)


def vgg_16(
  inputs: Any,
  num_classes: int = 1000,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.5,
  spatial_squeeze: bool = True,
  scope: Any = "vgg_16",
) -> tables.Result:
  """The network of 16 layers."""
  return _vgg(locals(), 2, 2, 3, 3, 3)


def vgg_19(
  inputs: Any,
  num_classes: int = 1000,
  is_training: Any = True,
  dropout_keep_prob: Any = 0.5,
  spatial_squeeze: bool = True,
  scope: Any = "vgg_19",
) -> tables.Result:
  """The network of 19 layers."""
  return _vgg(locals(), 2, 2, 4, 4, 4)


vgg_d, vgg_e = vgg_16, vgg_19
for _network in vgg_a, vgg_16, vgg_19:
  vars(_network)["default_image_size"] = 224
