"""What the Inception networks share."""

import contextlib
from collections.abc import Iterator
from typing import Any

import tensorflow as tf
from tensorflow.contrib import framework, layers


def normalized_scope(weight_decay: float, batch_norm: Any, **convolutions: Any) -> Any:
  """Returns defaults with an L2 penalty. `batch_norm` holds that layer's arguments, or is None."""
  defaults = {
    "weights_initializer": layers.variance_scaling_initializer(),
    "activation_fn": tf.nn.relu,
    "normalizer_fn": layers.batch_norm if batch_norm else None,
    "normalizer_params": batch_norm or {},
  }
  with framework.arg_scope(
    [layers.conv2d, layers.fully_connected], weights_regularizer=layers.l2_regularizer(weight_decay)
  ):
    with framework.arg_scope([layers.conv2d], **defaults | convolutions) as scope:
      return scope


def batch_norm_params(averages: str | None = None, **changes: Any) -> dict[str, Any]:
  """Returns the usual arguments. The moving averages also join the collection `averages`."""
  params = {"decay": 0.9997, "epsilon": 0.001, "updates_collections": tf.GraphKeys.UPDATE_OPS}
  if averages:
    params["variables_collections"] = {"moving_mean": [averages], "moving_variance": [averages]}
  return params | changes


def inception_arg_scope(
  weight_decay: float = 0.00004,
  use_batch_norm: bool = True,
  batch_norm_decay: float = 0.9997,
  batch_norm_epsilon: float = 0.001,
  activation_fn: Any = tf.nn.relu,
  batch_norm_updates_collections: Any = tf.GraphKeys.UPDATE_OPS,
  batch_norm_scale: bool = False,
) -> Any:
  """Returns the defaults that the networks are trained with."""
  params = batch_norm_params(
    decay=batch_norm_decay,
    epsilon=batch_norm_epsilon,
    updates_collections=batch_norm_updates_collections,
    scale=batch_norm_scale,
  )
  return normalized_scope(
    weight_decay, params if use_batch_norm else None, activation_fn=activation_fn
  )


@contextlib.contextmanager
def network_scope(
  scope: Any, default_name: str, inputs: Any, reuse: Any, is_training: Any
) -> Iterator[Any]:
  """Opens and yields a network's variable scope, and tells its layers whether they train."""
  with tf.variable_scope(scope, default_name, [inputs], reuse=reuse) as opened:
    with framework.arg_scope([layers.batch_norm, layers.dropout], is_training=is_training):
      yield opened


def fitted_window(net: tf.Tensor, size: int) -> str:
  """Returns a square window as "HxW", or a smaller one if that is all that `net` has room for."""
  sizes = net.shape.as_list()[1:3]
  return "x".join(str(size if None in sizes else min(size, room)) for room in sizes)


def logits(
  net: tf.Tensor, num_classes: int, spatial_squeeze: bool, scope: str, **options: Any
) -> tf.Tensor:
  """Applies a linear 1 x 1 convolution."""
  net = layers.conv2d(
    net, num_classes, 1, activation_fn=None, normalizer_fn=None, scope=scope, **options
  )
  return tf.squeeze(net, [1, 2], name="SpatialSqueeze") if spatial_squeeze else net


def global_pool(net: tf.Tensor, scope: str) -> tf.Tensor:
  """Takes each channel's mean over the whole image."""
  if net.shape[1:3].is_fully_defined():
    return layers.avg_pool2d(net, net.shape[1:3], padding="VALID", scope=scope)
  return tf.reduce_mean(net, [1, 2], keepdims=True, name="global_pool")
