"""Pointwise activations."""

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, gen_nn_ops, math_ops
from tensorflow.python.util.tf_export import tf_export

relu = tf_export("nn.relu")(gen_nn_ops.relu)
elu = tf_export("nn.elu")(gen_nn_ops.elu)
selu = tf_export("nn.selu")(gen_nn_ops.selu)
softplus = tf_export("nn.softplus", "math.softplus")(gen_nn_ops.softplus)
softsign = tf_export("nn.softsign", "math.softsign")(gen_nn_ops.softsign)


@tf_export("nn.relu6")
def relu6(features: TensorLike, name: str | None = None) -> Tensor:
  """Returns `min(max(features, 0), 6)`."""
  return gen_nn_ops.relu6(features, name=name)


@tf_export("nn.leaky_relu")
def leaky_relu(features: TensorLike, alpha: TensorLike = 0.2, name: str | None = None) -> Tensor:
  """Returns `features` where it is positive, and `alpha * features` elsewhere."""
  with ops.name_scope(name, "LeakyRelu", [features, alpha]) as scope:
    features = ops.convert_to_tensor(features, name="features")
    if features.dtype.is_integer:
      features = math_ops.cast(features, dtypes.float32)
    if not tensor_util.is_tensor(alpha):
      return gen_nn_ops.leaky_relu(features, float(alpha), name=scope)
    return math_ops.subtract(relu(features), relu(-features) * alpha, name=scope)


@tf_export("nn.crelu")
def crelu(features: TensorLike, name: str | None = None, axis: int = -1) -> Tensor:
  """Returns `relu(features)` and `relu(-features)`, joined along `axis`."""
  with ops.name_scope(name, "CRelu", [features]) as scope:
    features = ops.convert_to_tensor(features, name="features")
    return relu(array_ops.concat([features, -features], axis, name=scope))


@tf_export("nn.swish")
def swish(features: TensorLike, name: str | None = None) -> Tensor:
  """Returns `features * sigmoid(features)`."""
  with ops.name_scope(name, "swish", [features]) as scope:
    features = ops.convert_to_tensor(features, name="features")
    return math_ops.multiply(features, math_ops.sigmoid(features), name=scope)
