"""Layers with weights: fully connected ones and convolutions.

Each applies its weights; then `normalizer_fn(x, **normalizer_params)` or, without one, biases; then
`activation_fn`. A `biases_initializer` of None leaves the biases out.
"""

import functools
import numbers
from typing import Any

import tensorflow as tf
from tensorflow.contrib.framework.python.ops.arg_scope import add_arg_scope
from tensorflow.contrib.layers.python.layers import scopes, utils
from tensorflow.python.keras.layers import convolutional
from tensorflow.python.keras.utils.generic_utils import arguments_of

__all__ = [
  "bias_add",
  "conv1d",
  "conv2d",
  "conv2d_in_plane",
  "conv2d_transpose",
  "conv3d",
  "conv3d_transpose",
  "convolution",
  "convolution1d",
  "convolution2d",
  "convolution2d_in_plane",
  "convolution2d_transpose",
  "convolution3d",
  "convolution3d_transpose",
  "elu",
  "fully_connected",
  "linear",
  "relu",
  "relu6",
  "separable_conv2d",
  "separable_convolution2d",
]


def _apply(layer_class: Any, default_name: str, given: dict[str, Any], **options: Any) -> tf.Tensor:
  """Applies a `tf.layers` class. `given` holds the arguments that all these layers take."""
  normalizer_fn = given["normalizer_fn"]
  with scopes.layer_scope(given["scope"], default_name, given["inputs"], given["reuse"]) as x:
    layer = scopes.model_layer(
      layer_class,
      x,
      given["variables_collections"],
      use_bias=not normalizer_fn and given["biases_initializer"] is not None,
      bias_initializer=given["biases_initializer"],
      bias_regularizer=given["biases_regularizer"],
      trainable=given["trainable"],
      **options,
    )
    x = layer(x)
    if normalizer_fn:
      x = normalizer_fn(x, **(given["normalizer_params"] or {}))
    return scopes.finish(x, given["activation_fn"], given["outputs_collections"])


def _weights(given: dict[str, Any], prefix: str = "kernel") -> dict[str, Any]:
  return {f"{prefix}_{kind}": given[f"weights_{kind}"] for kind in ("initializer", "regularizer")}


def _window(given: dict[str, Any], rank: int) -> dict[str, Any]:
  options = {
    "kernel_size": utils.n_positive_integers(rank, given["kernel_size"]),
    "strides": utils.n_positive_integers(rank, given["stride"]),
    "padding": given["padding"],
    "data_format": scopes.layers_format(given.get("data_format")),
  }
  if "rate" in given:
    options["dilation_rate"] = utils.n_positive_integers(rank, given["rate"])
  return options


@add_arg_scope
def fully_connected(
  inputs: Any,
  num_outputs: int,
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tf.Tensor:
  """Multiplies the last axis by a matrix."""
  given = arguments_of(locals())
  if not isinstance(num_outputs, numbers.Integral):
    raise ValueError(f"num_outputs should be an int, got {num_outputs!r}.")
  return _apply(tf.layers.Dense, "fully_connected", given, units=num_outputs, **_weights(given))


@add_arg_scope
def convolution(
  inputs: Any,
  num_outputs: int,
  kernel_size: Any,
  stride: Any = 1,
  padding: str = "SAME",
  data_format: str | None = None,
  rate: Any = 1,
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
  conv_dims: int | None = None,
) -> tf.Tensor:
  """Convolves sequences, images or volumes, as the rank of `inputs` says. `rate` dilates."""
  inputs = tf.convert_to_tensor(inputs)
  given, rank = arguments_of(locals()), inputs.shape.ndims
  if conv_dims is not None and rank != conv_dims + 2:
    raise ValueError(
      f"Convolution expects input with rank {conv_dims + 2}, got {rank}: {inputs.name}"
    )
  if rank not in (3, 4, 5):
    raise ValueError(f"Convolution not supported for input with rank {rank}: {inputs.name}")
  layer_class = getattr(tf.layers, f"Conv{rank - 2}D")
  return _apply(
    layer_class, "Conv", given, filters=num_outputs, **_window(given, rank - 2), **_weights(given)
  )


@add_arg_scope
def convolution1d(
  inputs: Any,
  num_outputs: int,
  kernel_size: Any,
  stride: Any = 1,
  padding: str = "SAME",
  data_format: str | None = None,
  rate: Any = 1,
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tf.Tensor:
  """Convolves sequences."""
  return convolution(**arguments_of(locals()), conv_dims=1)


@add_arg_scope
def convolution2d(
  inputs: Any,
  num_outputs: int,
  kernel_size: Any,
  stride: Any = 1,
  padding: str = "SAME",
  data_format: str | None = None,
  rate: Any = 1,
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tf.Tensor:
  """Convolves images."""
  return convolution(**arguments_of(locals()), conv_dims=2)


@add_arg_scope
def convolution3d(
  inputs: Any,
  num_outputs: int,
  kernel_size: Any,
  stride: Any = 1,
  padding: str = "SAME",
  data_format: str | None = None,
  rate: Any = 1,
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tf.Tensor:
  """Convolves volumes."""
  return convolution(**arguments_of(locals()), conv_dims=3)


@add_arg_scope
def convolution2d_transpose(
  inputs: Any,
  num_outputs: int,
  kernel_size: Any,
  stride: Any = 1,
  padding: str = "SAME",
  data_format: str = "NHWC",
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tf.Tensor:
  """The transpose of `conv2d`, which enlarges by `stride`."""
  given = arguments_of(locals())
  options = {"filters": num_outputs, **_window(given, 2), **_weights(given)}
  return _apply(tf.layers.Conv2DTranspose, "Conv2d_transpose", given, **options)


@add_arg_scope
def convolution3d_transpose(
  inputs: Any,
  num_outputs: int,
  kernel_size: Any,
  stride: Any = 1,
  padding: str = "SAME",
  data_format: str = "NDHWC",
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tf.Tensor:
  """The transpose of `conv3d`, which enlarges by `stride`."""
  given = arguments_of(locals())
  options = {"filters": num_outputs, **_window(given, 3), **_weights(given)}
  return _apply(tf.layers.Conv3DTranspose, "Conv3d_transpose", given, **options)


class _Depthwise(convolutional.DepthwiseConv2D, tf.layers.Layer):
  """Keras's layer, in a variable scope."""


class _InPlane(_Depthwise):
  """Has one window for all channels."""

  def _add_kernels(self, channels: int) -> None:
    window = self._add_configured_weight("depthwise", (*self.kernel_size, 1, 1), "kernel")
    self.depthwise_kernel = tf.tile(window, [1, 1, channels, 1])


@add_arg_scope
def convolution2d_in_plane(
  inputs: Any,
  kernel_size: Any,
  stride: Any = 1,
  padding: str = "SAME",
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tf.Tensor:
  """Convolves each channel alone, all with the same window."""
  given = arguments_of(locals())
  return _apply(_InPlane, "ConvInPlane", given, **_window(given, 2), **_weights(given, "depthwise"))


@add_arg_scope
def separable_convolution2d(
  inputs: Any,
  num_outputs: int | None,
  kernel_size: Any,
  depth_multiplier: int = 1,
  stride: Any = 1,
  padding: str = "SAME",
  data_format: str = "NHWC",
  rate: Any = 1,
  activation_fn: Any = tf.nn.relu,
  normalizer_fn: Any = None,
  normalizer_params: Any = None,
  weights_initializer: Any = scopes.XAVIER,
  pointwise_initializer: Any = None,
  weights_regularizer: Any = None,
  biases_initializer: Any = scopes.ZEROS,
  biases_regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tf.Tensor:
  """Convolves each channel alone, and then mixes the channels unless `num_outputs` is None."""
  given = arguments_of(locals())
  options = {
    "depth_multiplier": int(depth_multiplier),
    **_window(given, 2),
    **_weights(given, "depthwise"),
  }
  if num_outputs is None:
    return _apply(_Depthwise, "SeparableConv2d", given, **options)
  options |= {"filters": num_outputs, **_weights(given, "pointwise")}
  if pointwise_initializer is not None:
    options["pointwise_initializer"] = pointwise_initializer
  return _apply(tf.layers.SeparableConv2D, "SeparableConv2d", given, **options)


@add_arg_scope
def bias_add(
  inputs: Any,
  activation_fn: Any = None,
  initializer: Any = scopes.ZEROS,
  regularizer: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  data_format: str = "NHWC",
  scope: Any = None,
) -> tf.Tensor:
  """Adds a bias to each channel."""
  with scopes.layer_scope(scope, "BiasAdd", inputs, reuse) as x:
    channels = utils.channel_dimension(x.shape, scopes.layers_format(data_format), min_rank=2)
    options = {"initializer": initializer, "regularizer": regularizer, "trainable": trainable}
    biases = scopes.parameter(
      "biases", [channels], variables_collections, dtype=x.dtype.base_dtype, **options
    )
    return scopes.finish(tf.nn.bias_add(x, biases, data_format), activation_fn, outputs_collections)


conv1d, conv2d, conv3d = convolution1d, convolution2d, convolution3d
conv2d_transpose, conv3d_transpose = convolution2d_transpose, convolution3d_transpose
conv2d_in_plane, separable_conv2d = convolution2d_in_plane, separable_convolution2d
linear = functools.partial(fully_connected, activation_fn=None)
elu = functools.partial(fully_connected, activation_fn=tf.nn.elu)
relu = functools.partial(fully_connected, activation_fn=tf.nn.relu)
relu6 = functools.partial(fully_connected, activation_fn=tf.nn.relu6)
