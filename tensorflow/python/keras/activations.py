"""`tf.keras.activations`: the functions that a layer's `activation` can name."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import array_ops, clip_ops, math_ops, nn_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.activations.linear")
def linear(x: TensorLike) -> TensorLike:
  """Returns `x`."""
  return x


@tf_export("keras.activations.softmax")
def softmax(x: TensorLike, axis: int = -1) -> Tensor:
  """Turns a batch of scores into probabilities along `axis`."""
  x = ops.convert_to_tensor(x)
  if x.shape.rank is not None and x.shape.rank < 2:
    raise ValueError(f"Cannot apply softmax to a tensor that is 1D. Received input: {x}")
  return nn_ops.softmax(x, axis)


@tf_export("keras.activations.relu", "keras.backend.relu")
def relu(x: TensorLike, alpha: Any = 0.0, max_value: Any = None, threshold: Any = 0) -> Tensor:
  """Returns `min(x, max_value)` above `threshold`, and `alpha * (x - threshold)` below it."""
  x = ops.convert_to_tensor(x)
  if max_value is None and threshold == 0 and alpha != 0:
    return nn_ops.leaky_relu(x, float(alpha))
  if threshold == 0 and max_value == 6:
    result = nn_ops.relu6(x)
  else:
    result = nn_ops.relu(x) if threshold == 0 else x * math_ops.cast(x > float(threshold), x.dtype)
    if max_value is not None:
      result = clip_ops.clip_by_value(result, 0.0, float(max_value))
  return result if alpha == 0 else result - float(alpha) * nn_ops.relu(float(threshold) - x)


@tf_export("keras.activations.elu", "keras.backend.elu")
def elu(x: TensorLike, alpha: Any = 1.0) -> Tensor:
  """Returns `x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere."""
  result = nn_ops.elu(x)
  return result if alpha == 1 else array_ops.where(result > 0, result, float(alpha) * result)


@tf_export("keras.activations.selu")
def selu(x: TensorLike) -> Tensor:
  """`elu`, scaled so that it keeps a mean of 0 and a variance of 1."""
  return nn_ops.selu(x)


@tf_export("keras.activations.softplus", "keras.backend.softplus")
def softplus(x: TensorLike) -> Tensor:
  """Returns `log(1 + exp(x))`."""
  return nn_ops.softplus(x)


@tf_export("keras.activations.softsign", "keras.backend.softsign")
def softsign(x: TensorLike) -> Tensor:
  """Returns `x / (1 + abs(x))`."""
  return nn_ops.softsign(x)


@tf_export("keras.activations.tanh", "keras.backend.tanh")
def tanh(x: TensorLike) -> Tensor:
  """Returns the hyperbolic tangent."""
  return math_ops.tanh(x)


@tf_export("keras.activations.sigmoid", "keras.backend.sigmoid")
def sigmoid(x: TensorLike) -> Tensor:
  """Returns `1 / (1 + exp(-x))`."""
  return math_ops.sigmoid(x)


@tf_export("keras.activations.hard_sigmoid", "keras.backend.hard_sigmoid")
def hard_sigmoid(x: TensorLike) -> Tensor:
  """Returns `0.2 * x + 0.5`, clipped to [0, 1]."""
  return clip_ops.clip_by_value(ops.convert_to_tensor(x) * 0.2 + 0.5, 0.0, 1.0)


@tf_export("keras.activations.exponential")
def exponential(x: TensorLike) -> Tensor:
  """Returns `exp(x)`."""
  return math_ops.exp(x)


_BY_NAME = {
  function.__name__: function
  for function in (linear, softmax, relu, elu, selu, softplus, softsign, tanh, sigmoid)
  + (hard_sigmoid, exponential)
}


@tf_export("keras.activations.serialize")
def serialize(activation: Any) -> Any:
  """Returns the name of a function, or the config of a layer that serves as one."""
  return generic_utils.serialize_keras_object(activation)


@tf_export("keras.activations.deserialize")
def deserialize(name: Any, custom_objects: Any = None) -> Any:
  """Undoes `serialize`."""
  if isinstance(name, dict):
    from tensorflow.python.keras.layers import serialization  # Layers are built on this module.

    return serialization.deserialize(name, custom_objects)
  return generic_utils.deserialize_keras_object(
    name, _BY_NAME, custom_objects, "activation function"
  )


@tf_export("keras.activations.get")
def get(identifier: Any) -> Any:
  """Returns the function for a name or a callable. None means `linear`."""
  if identifier is None:
    return linear
  return generic_utils.get_object(identifier, deserialize, "activation function")
