"""Pooling, dropout, and other layers that rearrange or select."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib.framework.python.ops.arg_scope import add_arg_scope
from tensorflow.contrib.layers.python.layers import scopes, utils

__all__ = [
  "avg_pool2d",
  "avg_pool3d",
  "dense_to_sparse",
  "dropout",
  "flatten",
  "images_to_sequence",
  "max_pool2d",
  "max_pool3d",
  "maxout",
  "one_hot_encoding",
  "pool",
  "scale_gradient",
  "sequence_to_images",
  "softmax",
  "spatial_softmax",
]


def _pool(layer_class: Any, default_name: str, given: dict[str, Any]) -> tf.Tensor:
  with tf.name_scope(given["scope"], default_name, [given["inputs"]]) as name:
    window = (
      utils.n_positive_integers(layer_class.rank, given[key]) for key in ("kernel_size", "stride")
    )
    layer = layer_class(*window, given["padding"], scopes.layers_format(given["data_format"]))
    outputs = layer.call(_checked(given["inputs"], layer_class.rank + 2, name))
    return utils.collect_named_outputs(given["outputs_collections"], name, outputs)


def _checked(inputs: Any, rank: int, name: str) -> tf.Tensor:
  x = tf.convert_to_tensor(inputs)
  if x.shape.ndims not in (None, rank):
    raise ValueError(f"The layer {name} expects inputs of rank {rank}, not of shape {x.shape}")
  return x


@add_arg_scope
def avg_pool2d(
  inputs: Any,
  kernel_size: Any,
  stride: Any = 2,
  padding: str = "VALID",
  data_format: str = "NHWC",
  outputs_collections: Any = None,
  scope: Any = None,
) -> tf.Tensor:
  """Takes the mean of each window of images."""
  return _pool(tf.layers.AveragePooling2D, "AvgPool2D", locals())


@add_arg_scope
def avg_pool3d(
  inputs: Any,
  kernel_size: Any,
  stride: Any = 2,
  padding: str = "VALID",
  data_format: str = "NDHWC",
  outputs_collections: Any = None,
  scope: Any = None,
) -> tf.Tensor:
  """Takes the mean of each window of volumes."""
  return _pool(tf.layers.AveragePooling3D, "AvgPool3D", locals())


@add_arg_scope
def max_pool2d(
  inputs: Any,
  kernel_size: Any,
  stride: Any = 2,
  padding: str = "VALID",
  data_format: str = "NHWC",
  outputs_collections: Any = None,
  scope: Any = None,
) -> tf.Tensor:
  """Takes the maximum of each window of images."""
  return _pool(tf.layers.MaxPooling2D, "MaxPool2D", locals())


@add_arg_scope
def max_pool3d(
  inputs: Any,
  kernel_size: Any,
  stride: Any = 2,
  padding: str = "VALID",
  data_format: str = "NDHWC",
  outputs_collections: Any = None,
  scope: Any = None,
) -> tf.Tensor:
  """Takes the maximum of each window of volumes."""
  return _pool(tf.layers.MaxPooling3D, "MaxPool3D", locals())


@add_arg_scope
def pool(
  inputs: Any,
  kernel_size: Any,
  pooling_type: str,
  padding: str = "VALID",
  data_format: str | None = None,
  dilation_rate: Any = 1,
  stride: Any = 1,
  outputs_collections: Any = None,
  scope: Any = None,
) -> tf.Tensor:
  """Applies `tf.nn.pool`, whose `pooling_type` is "AVG" or "MAX"."""
  with tf.name_scope(scope, f"{pooling_type.lower()}_pool", [inputs]) as name:
    x = tf.convert_to_tensor(inputs)
    utils.channel_dimension(x.shape, scopes.layers_format(data_format), min_rank=3)
    window, rates, strides = (
      utils.n_positive_integers(len(x.shape) - 2, v) for v in (kernel_size, dilation_rate, stride)
    )
    y = tf.nn.pool(x, window, pooling_type, padding, rates, strides, name, data_format)
    return utils.collect_named_outputs(outputs_collections, name, y)


@add_arg_scope
def dropout(
  inputs: Any,
  keep_prob: Any = 0.5,
  noise_shape: Any = None,
  is_training: Any = True,
  outputs_collections: Any = None,
  scope: Any = None,
  seed: int | None = None,
) -> tf.Tensor:
  """In training, keeps each element with probability `keep_prob`, and scales those up."""
  with scopes.layer_scope(scope, "Dropout", inputs) as x:
    y = tf.layers.Dropout(1 - keep_prob, noise_shape, seed).call(x, is_training)
    return scopes.finish(y, None, outputs_collections)


@add_arg_scope
def flatten(inputs: Any, outputs_collections: Any = None, scope: Any = None) -> tf.Tensor:
  """Makes each item of a batch a vector."""
  with tf.name_scope(scope, "Flatten", [inputs]) as name:
    y = tf.layers.flatten(tf.convert_to_tensor(inputs))
    return utils.collect_named_outputs(outputs_collections, name, y)


@add_arg_scope
def softmax(logits: Any, scope: Any = None) -> tf.Tensor:
  """Takes the softmax along the last axis."""
  with scopes.layer_scope(scope, "softmax", logits) as x:
    # Exported graphs are addressed by the name of the second reshape: "Predictions/Reshape_1".
    rows = tf.reshape(x, [-1, utils.last_dimension(x.shape, min_rank=2)])
    y = tf.reshape(tf.nn.softmax(rows), tf.shape(x))
    y.set_shape(x.shape)
    return y


@add_arg_scope
def spatial_softmax(
  features: Any,
  temperature: float | None = None,
  name: str | None = None,
  variables_collections: Any = None,
  trainable: bool = True,
  data_format: str = "NHWC",
) -> tf.Tensor:
  """Returns each channel's expected row and column, from -1 to 1, under a softmax over places."""
  with scopes.layer_scope(name, "spatial_softmax", features) as x:
    x = x if scopes.is_channels_first(data_format) else tf.transpose(x, [0, 3, 1, 2])
    channels, (batch, _, height, width) = (
      utils.channel_dimension(x.shape, "channels_first", 4),
      tf.unstack(tf.shape(x)),
    )
    initializer = tf.constant_initializer(1.0 if temperature is None else temperature)
    x /= scopes.parameter(
      "temperature", [], variables_collections, initializer=initializer, trainable=trainable
    )
    places = tf.meshgrid(
      tf.linspace(-1.0, 1.0, height), tf.linspace(-1.0, 1.0, width), indexing="ij"
    )
    attention = tf.nn.softmax(tf.reshape(x, [-1, height * width]))
    y = tf.reshape(
      tf.matmul(attention, tf.reshape(tf.stack(places, 2), [-1, 2])), [batch, channels * 2]
    )
    y.set_shape([x.shape[0], channels * 2])
    return y


@add_arg_scope
def maxout(inputs: Any, num_units: int, axis: int = -1, scope: Any = None) -> tf.Tensor:
  """Shrinks `axis` to `num_units`, by keeping the maximum of each run of elements.

  As in TensorFlow, the runs follow the order in memory even if `axis` is not the last.
  """
  with scopes.layer_scope(scope, "MaxOut", inputs) as x:
    sizes = _sizes(x)
    features = x.shape[axis].value
    if features is None or features % num_units:
      raise ValueError(
        f"number of features({features}) is not a multiple of num_units({num_units})"
      )
    sizes[axis] = num_units
    return tf.reduce_max(tf.reshape(x, [*sizes, features // num_units]), -1)


def _sizes(x: tf.Tensor) -> list[Any]:
  return [tf.shape(x)[i] if size is None else size for i, size in enumerate(x.shape.as_list())]


@add_arg_scope
def one_hot_encoding(
  labels: Any,
  num_classes: Any,
  on_value: Any = 1.0,
  off_value: Any = 0.0,
  outputs_collections: Any = None,
  scope: Any = None,
) -> tf.Tensor:
  """Applies `tf.one_hot`."""
  with tf.name_scope(scope, "OneHotEncoding", [labels, num_classes]) as name:
    y = tf.one_hot(labels, num_classes, on_value, off_value)
    return utils.collect_named_outputs(outputs_collections, name, y)


@add_arg_scope
def dense_to_sparse(
  tensor: Any, eos_token: Any = 0, outputs_collections: Any = None, scope: Any = None
) -> tf.SparseTensor:
  """Returns the elements that are not `eos_token`."""
  with scopes.layer_scope(scope, "dense_to_sparse", tensor) as x:
    indices = tf.where(tf.not_equal(x, eos_token))
    y = tf.SparseTensor(indices, tf.gather_nd(x, indices), tf.shape(x, out_type=tf.int64))
    return scopes.finish(y, None, outputs_collections)


@add_arg_scope
def images_to_sequence(
  inputs: Any, data_format: str = "NHWC", outputs_collections: Any = None, scope: Any = None
) -> tf.Tensor:
  """Makes each row of each image a sequence: the result is `[width, batch * height, channels]`."""
  with tf.name_scope(scope, "ImagesToSequence", [inputs]) as name:
    x = tf.transpose(
      inputs, [3, 0, 2, 1] if scopes.is_channels_first(data_format) else [2, 0, 1, 3]
    )
    width, batch, height, channels = _sizes(x)
    y = tf.reshape(x, [width, batch * height, channels])
    return utils.collect_named_outputs(outputs_collections, name, y)


@add_arg_scope
def sequence_to_images(
  inputs: Any,
  height: int,
  output_data_format: str = "channels_last",
  outputs_collections: Any = None,
  scope: Any = None,
) -> tf.Tensor:
  """Undoes `images_to_sequence`."""
  with tf.name_scope(scope, "SequenceToImages", [inputs]) as name:
    width, _, channels = _sizes(tf.convert_to_tensor(inputs))
    order = [1, 3, 2, 0] if output_data_format == "channels_first" else [1, 2, 0, 3]
    y = tf.transpose(tf.reshape(inputs, [width, -1, height, channels]), order)
    return utils.collect_named_outputs(outputs_collections, name, y)


def scale_gradient(inputs: Any, gradient_multiplier: Any) -> tf.Tensor:
  """Returns `inputs`, and multiplies the gradient that flows back to them."""
  identity = tf.custom_gradient(lambda x: (tf.identity(x), lambda dy: dy * gradient_multiplier))
  return identity(tf.convert_to_tensor(inputs))
