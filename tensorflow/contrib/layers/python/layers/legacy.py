"""The first fully connected layer, which knows no `arg_scope`."""

import functools
from typing import Any

import tensorflow as tf
from tensorflow.contrib.layers.python.layers import scopes, utils

__all__ = ["legacy_fully_connected", "legacy_linear", "legacy_relu"]


def legacy_fully_connected(
  x: Any,
  num_output_units: int,
  activation_fn: Any = None,
  weight_init: Any = scopes.XAVIER,
  bias_init: Any = scopes.ZEROS,
  name: str | None = None,
  weight_collections: Any = (tf.GraphKeys.WEIGHTS,),
  bias_collections: Any = (tf.GraphKeys.BIASES,),
  output_collections: Any = (tf.GraphKeys.ACTIVATIONS,),
  trainable: bool = True,
  weight_regularizer: Any = None,
  bias_regularizer: Any = None,
) -> tf.Tensor:
  """An older `fully_connected`, whose variables are `weights` and `bias`."""
  with scopes.layer_scope(name, "fully_connected", x) as x:

    def get(name: str, shape: list[int], initializer: Any, regularizer: Any, keys: Any) -> Any:
      keys = [*(keys or ()), tf.GraphKeys.GLOBAL_VARIABLES]
      return tf.get_variable(
        name, shape, x.dtype.base_dtype, initializer, regularizer, trainable, keys
      )

    shape = [utils.last_dimension(x.shape, min_rank=2), num_output_units]
    y = tf.tensordot(
      x, get("weights", shape, weight_init, weight_regularizer, weight_collections), 1
    )
    if bias_init is not None:
      y = tf.nn.bias_add(y, get("bias", shape[1:], bias_init, bias_regularizer, bias_collections))
    return scopes.finish(y, activation_fn, output_collections)


legacy_linear = functools.partial(legacy_fully_connected, activation_fn=None)
legacy_relu = functools.partial(legacy_fully_connected, activation_fn=tf.nn.relu)
