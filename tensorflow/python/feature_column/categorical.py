"""Columns that turn one feature's values into ids."""

import abc
import dataclasses
import os
from typing import Any

import numpy as np

from tensorflow.python.feature_column import base
from tensorflow.python.feature_column.base import Features
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.lib.io import file_io
from tensorflow.python.ops import (
  array_ops,
  control_flow_ops,
  lookup_ops,
  math_ops,
  parsing_ops,
  string_ops,
)
from tensorflow.python.util.tf_export import tf_export


@dataclasses.dataclass(frozen=True)
class _KeyedColumn(base.CategoricalColumn):
  key: str
  dtype: dtypes.DType

  def __post_init__(self) -> None:
    base.check_key(self.key)
    if not (self.dtype == dtypes.string or self.dtype.is_integer):
      raise ValueError(
        f"column_name: {self.key} dtype must be string or integer. dtype: {self.dtype}."
      )

  @property
  def name(self) -> str:
    return self.key

  @property
  def parse_example_spec(self) -> dict[str, Any]:
    return {self.key: parsing_ops.VarLenFeature(self.dtype)}

  @abc.abstractmethod
  def _ids(self, values: ops.Tensor) -> ops.Tensor:
    """Returns the ids of a vector of strings or int64."""

  def _transform(self, features: Features) -> SparseTensor:
    tensor = features.sparse(self.key)
    is_integer = self.dtype.is_integer
    if not (tensor.dtype.is_integer if is_integer else tensor.dtype == dtypes.string):
      raise ValueError(
        f"Column dtype and SparseTensors dtype must be compatible. key: {self.key}, "
        f"column dtype: {self.dtype}, tensor dtype: {tensor.dtype}"
      )
    values = math_ops.cast(tensor.values, dtypes.int64) if is_integer else tensor.values
    return base.with_values(tensor, self._ids(values))


@dataclasses.dataclass(frozen=True)
class HashedCategoricalColumn(_KeyedColumn):
  hash_bucket_size: int

  @property
  def num_buckets(self) -> int:
    return self.hash_bucket_size

  def _ids(self, values: ops.Tensor) -> ops.Tensor:
    strings = string_ops.as_string(values) if self.dtype.is_integer else values
    return string_ops.string_to_hash_bucket_fast(strings, self.hash_bucket_size, name="lookup")


@dataclasses.dataclass(frozen=True)
class IdentityCategoricalColumn(_KeyedColumn):
  number_buckets: int
  default_value: int | None

  @property
  def num_buckets(self) -> int:
    return self.number_buckets

  def _ids(self, values: ops.Tensor) -> ops.Tensor:
    valid = (values >= 0) & (values < self.num_buckets)
    if self.default_value is not None:
      return array_ops.where(valid, values, array_ops.zeros_like(values) + self.default_value)
    complaint = f"The feature {self.key} has values outside [0, {self.num_buckets}):"
    strays = array_ops.boolean_mask(values, ~valid)
    check = control_flow_ops.Assert(math_ops.reduce_all(valid), [complaint, strays])
    return control_flow_ops.with_dependencies([check], values)


@dataclasses.dataclass(frozen=True)
class VocabularyListCategoricalColumn(_KeyedColumn):
  vocabulary_list: tuple[Any, ...]
  default_value: int
  num_oov_buckets: int

  @property
  def num_buckets(self) -> int:
    return len(self.vocabulary_list) + self.num_oov_buckets

  def _ids(self, values: ops.Tensor) -> ops.Tensor:
    table = lookup_ops.index_table_from_tensor(
      ops.convert_to_tensor(self.vocabulary_list, values.dtype),
      self.num_oov_buckets,
      self.default_value,
      dtype=values.dtype,
      name=f"{self._scope_name}_lookup",
    )
    return table.lookup(values)


@dataclasses.dataclass(frozen=True)
class VocabularyFileCategoricalColumn(_KeyedColumn):
  vocabulary_file: str
  vocabulary_size: int
  default_value: int
  num_oov_buckets: int

  @property
  def num_buckets(self) -> int:
    return self.vocabulary_size + self.num_oov_buckets

  def _ids(self, values: ops.Tensor) -> ops.Tensor:
    table = lookup_ops.index_table_from_file(
      self.vocabulary_file,
      self.num_oov_buckets,
      self.vocabulary_size,
      self.default_value,
      key_dtype=values.dtype,
      name=f"{self._scope_name}_lookup",
    )
    return table.lookup(values)


def _check_oov(key: str, default_value: int, num_oov_buckets: int) -> None:
  if num_oov_buckets < 0:
    raise ValueError(f"Invalid num_oov_buckets {num_oov_buckets} in {key}.")
  if num_oov_buckets and default_value != -1:
    raise ValueError(f"Can't specify both num_oov_buckets and default_value in {key}.")


@tf_export("feature_column.categorical_column_with_hash_bucket")
def categorical_column_with_hash_bucket(
  key: str, hash_bucket_size: int, dtype: Any = dtypes.string
) -> HashedCategoricalColumn:
  """Returns a column whose ids are hashes of strings, or of integers' decimal digits."""
  if hash_bucket_size is None or hash_bucket_size < 1:
    raise ValueError(f"hash_bucket_size must be at least 1, not {hash_bucket_size}. key: {key}")
  return HashedCategoricalColumn(key, dtypes.as_dtype(dtype), int(hash_bucket_size))


@tf_export("feature_column.categorical_column_with_identity")
def categorical_column_with_identity(
  key: str, num_buckets: int, default_value: int | None = None
) -> IdentityCategoricalColumn:
  """Returns a column whose values are ids already. Others become `default_value`, or fail."""
  if num_buckets < 1:
    raise ValueError(f"num_buckets {num_buckets} < 1, column_name {key}")
  if default_value is not None and not 0 <= default_value < num_buckets:
    raise ValueError(
      f"default_value {default_value} not in range [0, {num_buckets}), column_name {key}"
    )
  return IdentityCategoricalColumn(key, dtypes.int64, int(num_buckets), default_value)


@tf_export("feature_column.categorical_column_with_vocabulary_list")
def categorical_column_with_vocabulary_list(
  key: str,
  vocabulary_list: Any,
  dtype: Any = None,
  default_value: int = -1,
  num_oov_buckets: int = 0,
) -> VocabularyListCategoricalColumn:
  """Returns a column whose ids are positions in a list of strings or integers.

  Other values are hashed into `num_oov_buckets` ids after those, or else become `default_value`.
  Models ignore the id -1.
  """
  words = () if vocabulary_list is None else tuple(vocabulary_list)
  words = tuple(word.item() if isinstance(word, np.generic) else word for word in words)
  if not words:
    raise ValueError(f"vocabulary_list must be non-empty, column_name: {key}")
  if len(set(words)) != len(words):
    raise ValueError(f"Duplicate keys in vocabulary_list {words}, column_name: {key}")
  _check_oov(key, default_value, num_oov_buckets)
  found = dtypes.as_dtype(np.array(words).dtype)
  dtype = found if dtype is None else dtypes.as_dtype(dtype)
  if dtype.is_integer != found.is_integer:
    raise ValueError(f"dtype {dtype} and vocabulary dtype {found} do not match, column_name: {key}")
  return VocabularyListCategoricalColumn(key, dtype, words, default_value, num_oov_buckets)


@tf_export("feature_column.categorical_column_with_vocabulary_file")
def categorical_column_with_vocabulary_file(
  key: str,
  vocabulary_file: Any,
  vocabulary_size: int | None = None,
  num_oov_buckets: int = 0,
  default_value: int | None = None,
  dtype: Any = dtypes.string,
) -> VocabularyFileCategoricalColumn:
  """Like `categorical_column_with_vocabulary_list`, for a file's first `vocabulary_size` lines."""
  if not vocabulary_file:
    raise ValueError(f"Missing vocabulary_file in {key}.")
  path = os.fsdecode(vocabulary_file)
  if vocabulary_size is None:
    if not file_io.file_exists(path):
      raise ValueError(f"vocabulary_file in {key} does not exist: {path}")
    text = file_io.read_file_to_string(path, binary_mode=True)
    vocabulary_size = len(text.rstrip(b"\r\n").splitlines())  # The table skips blank last lines.
  if vocabulary_size < 1:
    raise ValueError(f"Invalid vocabulary_size {vocabulary_size} in {key}.")
  default_value = -1 if default_value is None else default_value
  _check_oov(key, default_value, num_oov_buckets)
  return VocabularyFileCategoricalColumn(
    key, dtypes.as_dtype(dtype), path, vocabulary_size, default_value, num_oov_buckets
  )
