"""Pooling layers: over a sliding window, or over all positions."""

from typing import Any

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.engine.base_layer import InputSpec, Layer
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.ops import array_ops, math_ops, nn_pooling
from tensorflow.python.util.tf_export import tf_export


class _Reduction(Layer):
  rank: int
  _takes_maximum: bool

  def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    if data_format is None and self.rank == 1:  # Keras's default is for images.
      data_format = "channels_last"
    self._configure(data_format=conv_utils.normalize_data_format(data_format))
    self.input_spec = InputSpec(ndim=self.rank + 2)


class Pooling(_Reduction):
  """Reduces each window of `pool_size`. By default, `strides` makes the windows touch."""

  def __init__(
    self,
    pool_size: Any = 2,
    strides: Any = None,
    padding: str = "valid",
    data_format: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(data_format, **kwargs)
    strides = pool_size if strides is None else strides
    self._configure(
      pool_size=conv_utils.normalize_tuple(pool_size, self.rank, "pool_size"),
      strides=conv_utils.normalize_tuple(strides, self.rank, "strides"),
      padding=conv_utils.normalize_padding(padding),
    )

  def call(self, inputs: Tensor) -> Tensor:
    pool = nn_pooling.max_pool_v2 if self._takes_maximum else nn_pooling.avg_pool_v2
    op_format = conv_utils.convert_data_format(self.data_format, self.rank + 2)
    name = ("MaxPool" if self._takes_maximum else "AvgPool") + ("3D" if self.rank == 3 else "")
    return pool(inputs, self.pool_size, self.strides, self.padding.upper(), op_format, name)


class GlobalPooling(_Reduction):
  """Reduces all positions, which leaves `[batch, channels]`."""

  def call(self, inputs: Tensor) -> Tensor:
    reduce = math_ops.reduce_max if self._takes_maximum else math_ops.reduce_mean
    return reduce(inputs, list(conv_utils.spatial_axes(self.data_format, self.rank)))


@tf_export("keras.layers.MaxPooling1D", "keras.layers.MaxPool1D")
class MaxPooling1D(Pooling):
  """The maximum of each window of sequences."""

  rank, _takes_maximum = 1, True


@tf_export("keras.layers.MaxPooling2D", "keras.layers.MaxPool2D")
class MaxPooling2D(Pooling):
  """The maximum of each window of images."""

  rank, _takes_maximum = 2, True


@tf_export("keras.layers.MaxPooling3D", "keras.layers.MaxPool3D")
class MaxPooling3D(Pooling):
  """The maximum of each window of volumes."""

  rank, _takes_maximum = 3, True


@tf_export("keras.layers.AveragePooling1D", "keras.layers.AvgPool1D")
class AveragePooling1D(Pooling):
  """The mean of each window of sequences."""

  rank, _takes_maximum = 1, False


@tf_export("keras.layers.AveragePooling2D", "keras.layers.AvgPool2D")
class AveragePooling2D(Pooling):
  """The mean of each window of images."""

  rank, _takes_maximum = 2, False


@tf_export("keras.layers.AveragePooling3D", "keras.layers.AvgPool3D")
class AveragePooling3D(Pooling):
  """The mean of each window of volumes."""

  rank, _takes_maximum = 3, False


@tf_export("keras.layers.GlobalMaxPooling1D", "keras.layers.GlobalMaxPool1D")
class GlobalMaxPooling1D(GlobalPooling):
  """The maximum of each channel of sequences."""

  rank, _takes_maximum = 1, True


@tf_export("keras.layers.GlobalMaxPooling2D", "keras.layers.GlobalMaxPool2D")
class GlobalMaxPooling2D(GlobalPooling):
  """The maximum of each channel of images."""

  rank, _takes_maximum = 2, True


@tf_export("keras.layers.GlobalMaxPooling3D", "keras.layers.GlobalMaxPool3D")
class GlobalMaxPooling3D(GlobalPooling):
  """The maximum of each channel of volumes."""

  rank, _takes_maximum = 3, True


@tf_export("keras.layers.GlobalAveragePooling1D", "keras.layers.GlobalAvgPool1D")
class GlobalAveragePooling1D(GlobalPooling):
  """The mean of each channel of sequences."""

  rank, _takes_maximum = 1, False
  supports_masking = True

  def call(self, inputs: Tensor, mask: Any = None) -> Tensor:
    if mask is None:
      return super().call(inputs)
    steps, channels = (2, 1) if self.data_format == "channels_first" else (1, 2)
    weights = array_ops.expand_dims(math_ops.cast(mask, inputs.dtype), channels)
    return math_ops.reduce_sum(inputs * weights, steps) / math_ops.reduce_sum(weights, steps)

  def compute_mask(self, inputs: Any, mask: Any = None) -> None:
    return None


@tf_export("keras.layers.GlobalAveragePooling2D", "keras.layers.GlobalAvgPool2D")
class GlobalAveragePooling2D(GlobalPooling):
  """The mean of each channel of images."""

  rank, _takes_maximum = 2, False


@tf_export("keras.layers.GlobalAveragePooling3D", "keras.layers.GlobalAvgPool3D")
class GlobalAveragePooling3D(GlobalPooling):
  """The mean of each channel of volumes."""

  rank, _takes_maximum = 3, False


MaxPool1D, MaxPool2D, MaxPool3D = MaxPooling1D, MaxPooling2D, MaxPooling3D
AvgPool1D, AvgPool2D, AvgPool3D = AveragePooling1D, AveragePooling2D, AveragePooling3D
