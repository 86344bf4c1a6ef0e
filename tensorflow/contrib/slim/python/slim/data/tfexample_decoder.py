"""Decoding `Example` records: they are parsed into features, of which handlers make items."""

import abc
from collections.abc import Callable
from typing import Any

import tensorflow as tf
from tensorflow.contrib.slim.python.slim.data import data_decoder

Features = dict[str, Any]


def _as_list(keys: Any) -> list[str]:
  return list(keys) if isinstance(keys, list | tuple) else [keys]


def _values(feature: Any) -> tf.Tensor:
  return feature.values if isinstance(feature, tf.SparseTensor) else feature


class ItemHandler(abc.ABC):
  """Makes one item from the features that `keys` names."""

  def __init__(self, keys: Any) -> None:
    self._keys = _as_list(keys)

  @property
  def keys(self) -> list[str]:
    return self._keys

  @abc.abstractmethod
  def tensors_to_item(self, keys_to_tensors: Features) -> Any:
    """Returns the item."""


class ItemHandlerCallback(ItemHandler):
  """Calls `func` with the dictionary of features."""

  def __init__(self, keys: Any, func: Callable[[Features], Any]) -> None:
    super().__init__(keys)
    self._func = func

  def tensors_to_item(self, keys_to_tensors: Features) -> Any:
    return self._func(keys_to_tensors)


class BoundingBox(ItemHandler):
  """Joins four lists of coordinates into a matrix with a row for each box."""

  def __init__(self, keys: Any = None, prefix: str = "") -> None:
    keys = ["ymin", "xmin", "ymax", "xmax"] if keys is None else keys
    if len(keys) != 4:
      raise ValueError(f"BoundingBox expects 4 keys but got {len(keys)}")
    super().__init__([prefix + key for key in keys])

  def tensors_to_item(self, keys_to_tensors: Features) -> tf.Tensor:
    return tf.stack([_values(keys_to_tensors[key]) for key in self.keys], 1)


class Tensor(ItemHandler):
  """Returns a feature as a dense tensor, in `shape` or in the sizes that `shape_keys` hold."""

  def __init__(
    self, tensor_key: str, shape_keys: Any = None, shape: Any = None, default_value: Any = 0
  ) -> None:
    if shape_keys and shape is not None:
      raise ValueError("Cannot specify both shape_keys and shape parameters.")
    self._shape_keys = _as_list(shape_keys or [])
    super().__init__([tensor_key, *self._shape_keys])
    self._shape, self._default_value = shape, default_value

  def tensors_to_item(self, keys_to_tensors: Features) -> tf.Tensor:
    tensor, shape = keys_to_tensors[self.keys[0]], self._shape
    if self._shape_keys:
      shape = tf.concat(
        [tf.reshape(_values(keys_to_tensors[key]), [-1]) for key in self._shape_keys], 0
      )
    if not isinstance(tensor, tf.SparseTensor):
      return tensor if shape is None else tf.reshape(tensor, shape)
    if shape is not None:
      tensor = tf.sparse_reshape(tensor, shape)
    default = "" if tensor.dtype == tf.string and self._default_value == 0 else self._default_value
    return tf.sparse_tensor_to_dense(tensor, default)


class LookupTensor(Tensor):
  """Like `Tensor`, and then looks each value up in `table`."""

  def __init__(
    self,
    tensor_key: str,
    table: Any,
    shape_keys: Any = None,
    shape: Any = None,
    default_value: Any = "",
  ) -> None:
    super().__init__(tensor_key, shape_keys, shape, default_value)
    self._table = table

  def tensors_to_item(self, keys_to_tensors: Features) -> tf.Tensor:
    return self._table.lookup(super().tensors_to_item(keys_to_tensors))


class BackupHandler(ItemHandler):
  """Returns the item of `handler`, or that of `backup` if the first is empty."""

  def __init__(self, handler: ItemHandler, backup: ItemHandler) -> None:
    for given in handler, backup:
      if not isinstance(given, ItemHandler):
        raise ValueError(f"Expected an ItemHandler, not {given!r}")
    super().__init__(handler.keys + backup.keys)
    self._handler, self._backup = handler, backup

  def tensors_to_item(self, keys_to_tensors: Features) -> tf.Tensor:
    item = self._handler.tensors_to_item(keys_to_tensors)
    return tf.cond(
      tf.size(item) > 0, lambda: item, lambda: self._backup.tensors_to_item(keys_to_tensors)
    )


class SparseTensor(ItemHandler):
  """Makes a sparse matrix whose row `i` has value `i` in the column that index `i` says."""

  def __init__(
    self,
    indices_key: str | None = None,
    values_key: str | None = None,
    shape_key: str | None = None,
    shape: Any = None,
    densify: bool = False,
    default_value: Any = 0,
  ) -> None:
    super().__init__([indices_key or "indices", values_key or "values", *_as_list(shape_key or [])])
    self._shape, self._densify, self._default_value = shape, densify, default_value

  def tensors_to_item(self, keys_to_tensors: Features) -> Any:
    indices, values, *sizes = (keys_to_tensors[key] for key in self.keys)
    shape = _values(sizes[0]) if sizes else self._shape or indices.dense_shape
    places = tf.concat([indices.indices[:, :-1], tf.cast(indices.values, tf.int64)[:, None]], 1)
    tensor = tf.SparseTensor(places, values.values, shape)
    return tf.sparse_tensor_to_dense(tensor, self._default_value) if self._densify else tensor


class Image(ItemHandler):
  """Decodes an image file, or bare pixels if the format is "raw"; a list of them if `repeated`."""

  def __init__(
    self,
    image_key: str | None = None,
    format_key: str | None = None,
    shape: Any = None,
    channels: int = 3,
    dtype: Any = tf.uint8,
    repeated: bool = False,
    dct_method: str = "",
  ) -> None:
    super().__init__([image_key or "image/encoded", format_key or "image/format"])
    self._shape, self._channels, self._dtype = shape, channels, dtype
    self._repeated, self._dct_method = repeated, dct_method

  def tensors_to_item(self, keys_to_tensors: Features) -> tf.Tensor:
    data, image_format = (keys_to_tensors[key] for key in self.keys)
    if self._repeated:
      return tf.map_fn(lambda one: self._decode(one, image_format), _values(data), self._dtype)
    return self._decode(data, image_format)

  def _decode(self, data: tf.Tensor, image_format: tf.Tensor) -> tf.Tensor:
    def decode_file() -> tf.Tensor:
      pixels = tf.cond(
        tf.image.is_jpeg(data),
        lambda: tf.image.decode_jpeg(data, self._channels, dct_method=self._dct_method),
        lambda: tf.image.decode_image(data, self._channels),
      )
      return tf.cast(pixels, self._dtype)

    is_raw = tf.equal(image_format, "raw") | tf.equal(image_format, "RAW")
    image = tf.cond(is_raw, lambda: tf.decode_raw(data, self._dtype), decode_file)
    if self._shape is not None:
      return tf.reshape(image, self._shape)
    image.set_shape([None, None, self._channels or None])
    return image


class TFExampleDecoder(data_decoder.DataDecoder):
  """Parses a record by `keys_to_features`, and makes each item with its handler."""

  def __init__(self, keys_to_features: Features, items_to_handlers: dict[str, ItemHandler]) -> None:
    self._keys_to_features, self._items_to_handlers = keys_to_features, items_to_handlers

  def list_items(self) -> list[str]:
    return list(self._items_to_handlers)

  def decode(self, serialized_example: Any, items: Any = None) -> list[Any]:
    features = tf.parse_single_example(serialized_example, self._keys_to_features)
    handlers = [self._items_to_handlers[item] for item in items or self.list_items()]
    return [h.tensors_to_item({key: features[key] for key in h.keys}) for h in handlers]
