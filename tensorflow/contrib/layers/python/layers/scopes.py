"""What all layers share: a scope in which the variables of `tf.layers` get slim's names."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import tensorflow as tf
from tensorflow.contrib.framework.python.ops import variables
from tensorflow.contrib.layers.python.layers import initializers, utils

# Default arguments.
XAVIER, ZEROS = initializers.xavier_initializer(), tf.zeros_initializer()

_NAMES = {
  "kernel": "weights",
  "bias": "biases",
  "depthwise_kernel": "depthwise_weights",
  "pointwise_kernel": "pointwise_weights",
}
_FORMATS = {"NWC": False, "NHWC": False, "NDHWC": False, "NCW": True, "NCHW": True, "NCDHW": True}


def is_channels_first(data_format: str | None) -> bool:
  """Reads a format such as "NCHW". None stands for channels last."""
  if data_format is not None and data_format not in _FORMATS:
    raise ValueError(f"Invalid data_format: {data_format!r}. It must be one of {list(_FORMATS)}.")
  return _FORMATS.get(data_format or "", False)


def layers_format(data_format: str | None) -> str:
  """Returns the name that `tf.layers` has for a format such as "NCHW"."""
  return "channels_first" if is_channels_first(data_format) else "channels_last"


def parameter(name: str, shape: Any, collections: Any, **options: Any) -> Any:
  """Returns a model variable, which joins those of a layer's `collections` meant for its kind."""
  variable = variables.model_variable(name, shape, **options)
  kind = name.rpartition("/")[2].removeprefix("depthwise_").removeprefix("pointwise_")
  keys = utils.get_variable_collections(collections, kind) or ()
  for key in [keys] if isinstance(keys, str) else keys:
    members = tf.get_collection_ref(key)
    parts = list(variable) if hasattr(variable, "_variable_list") else [variable]
    members += [part for part in parts if part not in members]
  return variable


def model_layer(layer_class: Any, inputs: tf.Tensor, collections: Any, **options: Any) -> Any:
  """Makes a `tf.layers` layer whose variables are model variables of the current scope."""

  def get(getter: Any, name: str, shape: Any = None, **kwargs: Any) -> Any:
    prefix, slash, last = name.rpartition("/")
    # `model_variable` fills in what it is not given with defaults, which must not override these.
    own = (
      "dtype",
      "initializer",
      "regularizer",
      "trainable",
      "caching_device",
      "partitioner",
      "use_resource",
    )
    known = {key: kwargs.pop(key) for key in own if key in kwargs}
    known["custom_getter"] = functools.partial(getter, **kwargs)
    return parameter(prefix + slash + _NAMES.get(last, last), shape, collections, **known)

  with tf.variable_scope(
    tf.get_variable_scope(), custom_getter=get, auxiliary_name_scope=False
  ) as scope:
    return layer_class(name=scope.name, dtype=inputs.dtype.base_dtype, _scope=scope, **options)


@contextlib.contextmanager
def layer_scope(
  scope: Any, default_name: str, inputs: Any, reuse: Any = None
) -> Iterator[tf.Tensor]:
  """Opens a layer's variable scope, and yields its input as a tensor."""
  with tf.variable_scope(scope, default_name, [inputs], reuse=reuse):
    yield tf.convert_to_tensor(inputs)


def finish(outputs: Any, activation_fn: Any, outputs_collections: Any) -> Any:
  """Applies the activation, and collects the result under the variable scope's name."""
  if activation_fn is not None:
    outputs = activation_fn(outputs)
  return utils.collect_named_outputs(outputs_collections, tf.get_variable_scope().name, outputs)
