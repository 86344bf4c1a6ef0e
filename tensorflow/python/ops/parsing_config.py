"""How to say which features to read from an example, and in what form."""

import collections
from typing import Any

from tensorflow.python.util.tf_export import tf_export


@tf_export("io.VarLenFeature", "VarLenFeature")
class VarLenFeature(collections.namedtuple("VarLenFeature", ["dtype"])):
  """A feature with any number of values, read as a `SparseTensor`."""


@tf_export("io.FixedLenFeature", "FixedLenFeature")
class FixedLenFeature(
  collections.namedtuple("FixedLenFeature", ["shape", "dtype", "default_value"])
):
  """A feature whose values fill `shape`. Without a `default_value`, every example must have it."""

  def __new__(cls, shape: Any, dtype: Any, default_value: Any = None) -> "FixedLenFeature":
    return super().__new__(cls, shape, dtype, default_value)


@tf_export("io.FixedLenSequenceFeature", "FixedLenSequenceFeature")
class FixedLenSequenceFeature(
  collections.namedtuple(
    "FixedLenSequenceFeature", ["shape", "dtype", "allow_missing", "default_value"]
  )
):
  """Any number of steps, each of which fills `shape`, read as a dense tensor.

  In a SequenceExample it is a feature list, which must be present unless `allow_missing`. In an
  Example it is one feature and needs `allow_missing`; a batch is padded with the scalar
  `default_value`, or else with zeros or empty strings.
  """

  def __new__(
    cls, shape: Any, dtype: Any, allow_missing: bool = False, default_value: Any = None
  ) -> "FixedLenSequenceFeature":
    return super().__new__(cls, shape, dtype, allow_missing, default_value)


@tf_export("io.SparseFeature", "SparseFeature")
class SparseFeature(
  collections.namedtuple(
    "SparseFeature", ["index_key", "value_key", "dtype", "size", "already_sorted"]
  )
):
  """A `SparseTensor` whose indices and values are stored as separate, equally long features.

  `index_key` and `size` are lists if it has several axes. With `already_sorted`, the entries are
  taken to be in row-major order.
  """

  def __new__(
    cls, index_key: Any, value_key: str, dtype: Any, size: Any, already_sorted: bool = False
  ) -> "SparseFeature":
    return super().__new__(cls, index_key, value_key, dtype, size, already_sorted)
