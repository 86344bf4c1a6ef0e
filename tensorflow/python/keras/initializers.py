"""`tf.keras.initializers`: TensorFlow's initializers, some with other defaults, found by name."""

from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import init_ops
from tensorflow.python.util.tf_export import tf_export

Initializer = tf_export("keras.initializers.Initializer")(init_ops.Initializer)
Zeros = tf_export("keras.initializers.Zeros", "keras.initializers.zeros")(init_ops.Zeros)
Ones = tf_export("keras.initializers.Ones", "keras.initializers.ones")(init_ops.Ones)
Constant = tf_export("keras.initializers.Constant", "keras.initializers.constant")(
  init_ops.Constant
)
Identity = tf_export("keras.initializers.Identity", "keras.initializers.identity")(
  init_ops.Identity
)
Orthogonal = tf_export("keras.initializers.Orthogonal", "keras.initializers.orthogonal")(
  init_ops.Orthogonal
)
VarianceScaling = tf_export("keras.initializers.VarianceScaling")(init_ops.VarianceScaling)
GlorotNormal = tf_export("keras.initializers.glorot_normal")(init_ops.GlorotNormal)
GlorotUniform = tf_export("keras.initializers.glorot_uniform")(init_ops.GlorotUniform)
he_normal = tf_export("keras.initializers.he_normal")(init_ops.he_normal)
he_uniform = tf_export("keras.initializers.he_uniform")(init_ops.he_uniform)
lecun_normal = tf_export("keras.initializers.lecun_normal")(init_ops.lecun_normal)
lecun_uniform = tf_export("keras.initializers.lecun_uniform")(init_ops.lecun_uniform)


@tf_export(
  "keras.initializers.RandomUniform",
  "keras.initializers.random_uniform",
  "keras.initializers.uniform",
)
class RandomUniform(init_ops.RandomUniform):
  """Uniform in `[minval, maxval)`."""

  def __init__(
    self, minval: Any = -0.05, maxval: Any = 0.05, seed: Any = None, dtype: Any = dtypes.float32
  ) -> None:
    super().__init__(minval, maxval, seed, dtype)


@tf_export(
  "keras.initializers.RandomNormal", "keras.initializers.random_normal", "keras.initializers.normal"
)
class RandomNormal(init_ops.RandomNormal):
  """Normally distributed."""

  def __init__(
    self, mean: Any = 0.0, stddev: Any = 0.05, seed: Any = None, dtype: Any = dtypes.float32
  ) -> None:
    super().__init__(mean, stddev, seed, dtype)


@tf_export("keras.initializers.TruncatedNormal", "keras.initializers.truncated_normal")
class TruncatedNormal(init_ops.TruncatedNormal):
  """Normally distributed, but within two `stddev` of the mean."""

  def __init__(
    self, mean: Any = 0.0, stddev: Any = 0.05, seed: Any = None, dtype: Any = dtypes.float32
  ) -> None:
    super().__init__(mean, stddev, seed, dtype)


zero = zeros = Zeros
one = ones = Ones
constant, identity, orthogonal = Constant, Identity, Orthogonal
uniform = random_uniform = RandomUniform
normal = random_normal = RandomNormal
truncated_normal = TruncatedNormal
glorot_normal, glorot_uniform = GlorotNormal, GlorotUniform

_BY_NAME = {
  name: value
  for name, value in dict(globals()).items()
  if isinstance(value, type) and issubclass(value, Initializer)
} | {make.__name__: make for make in (he_normal, he_uniform, lecun_normal, lecun_uniform)}


@tf_export("keras.initializers.serialize")
def serialize(initializer: Any) -> Any:
  """Returns the class name and the config."""
  return generic_utils.serialize_keras_object(initializer)


@tf_export("keras.initializers.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
  """Undoes `serialize`. A name alone gives that initializer with its defaults."""
  if isinstance(config, str) and config in _BY_NAME:
    config = generic_utils.serialize_keras_class_and_config(config, {})
  return generic_utils.deserialize_keras_object(config, _BY_NAME, custom_objects, "initializer")


@tf_export("keras.initializers.get")
def get(identifier: Any) -> Any:
  """Returns the initializer for a name, a config or a callable."""
  return generic_utils.get_object(identifier, deserialize, "initializer")
