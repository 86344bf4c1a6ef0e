"""The pooling layers of `tf.layers`."""

from typing import Any

from tensorflow.python.keras.layers import pooling
from tensorflow.python.layers import base
from tensorflow.python.util.tf_export import tf_export


class _Pooling(pooling.Pooling, base.Layer):
  def __init__(
    self,
    pool_size: Any,
    strides: Any,
    padding: str = "valid",
    data_format: str = "channels_last",
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    if strides is None:
      raise ValueError("Argument `strides` must not be None.")
    super().__init__(pool_size, strides, padding, data_format, name=name, **kwargs)


@tf_export("layers.MaxPooling1D")
class MaxPooling1D(_Pooling, pooling.MaxPooling1D):
  """The maximum of each window of sequences."""


@tf_export("layers.MaxPooling2D")
class MaxPooling2D(_Pooling, pooling.MaxPooling2D):
  """The maximum of each window of images."""


@tf_export("layers.MaxPooling3D")
class MaxPooling3D(_Pooling, pooling.MaxPooling3D):
  """The maximum of each window of volumes."""


@tf_export("layers.AveragePooling1D")
class AveragePooling1D(_Pooling, pooling.AveragePooling1D):
  """The mean of each window of sequences."""


@tf_export("layers.AveragePooling2D")
class AveragePooling2D(_Pooling, pooling.AveragePooling2D):
  """The mean of each window of images."""


@tf_export("layers.AveragePooling3D")
class AveragePooling3D(_Pooling, pooling.AveragePooling3D):
  """The mean of each window of volumes."""


max_pooling1d = tf_export("layers.max_pooling1d")(base.as_function(MaxPooling1D))
max_pooling2d = tf_export("layers.max_pooling2d")(base.as_function(MaxPooling2D))
max_pooling3d = tf_export("layers.max_pooling3d")(base.as_function(MaxPooling3D))
average_pooling1d = tf_export("layers.average_pooling1d")(base.as_function(AveragePooling1D))
average_pooling2d = tf_export("layers.average_pooling2d")(base.as_function(AveragePooling2D))
average_pooling3d = tf_export("layers.average_pooling3d")(base.as_function(AveragePooling3D))

AvgPool2D, MaxPool2D = AveragePooling2D, MaxPooling2D
avg_pool2d, max_pool2d = average_pooling2d, max_pooling2d
