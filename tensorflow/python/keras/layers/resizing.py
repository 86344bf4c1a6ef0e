"""Layers that change the spatial size of their input: padding, cropping and upsampling."""

from typing import Any

import numpy as np

from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import layouts
from tensorflow.python.keras.engine.base_layer import InputSpec, Layer
from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.util.tf_export import tf_export


class _Spatial(Layer):
  rank: int

  def __init__(self, data_format: str | None, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self.data_format = conv_utils.normalize_data_format(data_format)
    self._config_keys = ("data_format",) if self.rank > 1 else ()
    self.input_spec = InputSpec(ndim=self.rank + 2)

  def _margins(self, value: Any, name: str) -> Any:
    """Returns a (before, after) pair per spatial axis; for sequences, just the one pair.

    One number can stand for a pair, or for all of them.
    """
    if self.rank == 1:
      return conv_utils.normalize_tuple(value, 2, name)
    per_axis = list(value) if np.iterable(value) else [value] * self.rank
    if len(per_axis) != self.rank:
      raise ValueError(f"`{name}` should have {self.rank} elements. Found: {value}")
    return tuple(conv_utils.normalize_tuple(pair, 2, name) for pair in per_axis)


class _ZeroPadding(_Spatial):
  def __init__(self, padding: Any = 1, data_format: str | None = None, **kwargs: Any) -> None:
    super().__init__(data_format, **kwargs)
    self._configure(padding=self._margins(padding, "padding"))

  def call(self, inputs: Tensor) -> Tensor:
    return layouts.pad_spatial(inputs, np.reshape(self.padding, (-1, 2)).tolist(), self.data_format)


class _Cropping(_Spatial):
  def __init__(self, cropping: Any = 1, data_format: str | None = None, **kwargs: Any) -> None:
    super().__init__(data_format, **kwargs)
    self._configure(cropping=self._margins(cropping, "cropping"))

  def call(self, inputs: Tensor) -> Tensor:
    margins = np.reshape(self.cropping, (-1, 2)).tolist()
    kept = [slice(before, -after or None) for before, after in margins]
    return inputs[tuple(conv_utils.arrange(self.data_format, slice(None), kept, slice(None)))]


@tf_export("keras.layers.ZeroPadding1D")
class ZeroPadding1D(_ZeroPadding):
  """Adds zeros around sequences."""

  rank = 1

  def __init__(self, padding: Any = 1, **kwargs: Any) -> None:
    super().__init__(padding, "channels_last", **kwargs)


@tf_export("keras.layers.ZeroPadding2D")
class ZeroPadding2D(_ZeroPadding):
  """Adds zeros around images."""

  rank = 2


@tf_export("keras.layers.ZeroPadding3D")
class ZeroPadding3D(_ZeroPadding):
  """Adds zeros around volumes."""

  rank = 3


@tf_export("keras.layers.Cropping1D")
class Cropping1D(_Cropping):
  """Cuts the edges off sequences."""

  rank = 1

  def __init__(self, cropping: Any = 1, **kwargs: Any) -> None:
    super().__init__(cropping, "channels_last", **kwargs)


@tf_export("keras.layers.Cropping2D")
class Cropping2D(_Cropping):
  """Cuts the edges off images."""

  rank = 2

  def __init__(self, cropping: Any = 0, data_format: str | None = None, **kwargs: Any) -> None:
    super().__init__(cropping, data_format, **kwargs)


@tf_export("keras.layers.Cropping3D")
class Cropping3D(_Cropping):
  """Cuts the edges off volumes."""

  rank = 3


@tf_export("keras.layers.UpSampling1D")
class UpSampling1D(_Spatial):
  """Repeats each step of sequences `size` times."""

  rank = 1

  def __init__(self, size: int = 2, **kwargs: Any) -> None:
    super().__init__("channels_last", **kwargs)
    self._configure(size=int(size))

  def call(self, inputs: Tensor) -> Tensor:
    return layouts.repeat_elements(inputs, self.size, 1)


@tf_export("keras.layers.UpSampling2D")
class UpSampling2D(_Spatial):
  """Enlarges images by whole factors. `interpolation` is "nearest" or "bilinear"."""

  rank = 2

  def __init__(
    self,
    size: Any = 2,
    data_format: str | None = None,
    interpolation: str = "nearest",
    **kwargs: Any,
  ) -> None:
    super().__init__(data_format, **kwargs)
    if interpolation not in ("nearest", "bilinear"):
      raise ValueError(f'`interpolation` should be "nearest" or "bilinear", not {interpolation!r}.')
    self._configure(size=conv_utils.normalize_tuple(size, 2, "size"), interpolation=interpolation)

  def call(self, inputs: Tensor) -> Tensor:
    height, width = self.size
    return layouts.resize_images(inputs, height, width, self.data_format, self.interpolation)


@tf_export("keras.layers.UpSampling3D")
class UpSampling3D(_Spatial):
  """Enlarges volumes by repeating their elements."""

  rank = 3

  def __init__(self, size: Any = 2, data_format: str | None = None, **kwargs: Any) -> None:
    super().__init__(data_format, **kwargs)
    self._configure(size=conv_utils.normalize_tuple(size, 3, "size"))

  def call(self, inputs: Tensor) -> Tensor:
    return layouts.upsample(inputs, self.size, self.data_format)
