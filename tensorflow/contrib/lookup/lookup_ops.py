"""Lookup tables under their older names and signatures."""

from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import TensorLike
from tensorflow.python.ops import lookup_ops
from tensorflow.python.ops.lookup_ops import (
  FastHashSpec,
  HasherSpec,
  IdTableWithHashBuckets,
  InitializableLookupTableBase,
  KeyValueTensorInitializer,
  LookupInterface,
  MutableHashTable,
  StrongHashSpec,
  TableInitializerBase,
  TextFileIdTableInitializer,
  TextFileIndex,
  TextFileInitializer,
  TextFileStringTableInitializer,
  index_table_from_file,
  index_to_string_table_from_file,
)

__all__ = [
  "FastHashSpec",
  "HashTable",
  "HasherSpec",
  "IdTableWithHashBuckets",
  "InitializableLookupTableBase",
  "KeyValueTensorInitializer",
  "LookupInterface",
  "MutableDenseHashTable",
  "MutableHashTable",
  "StrongHashSpec",
  "TableInitializerBase",
  "TextFileIdTableInitializer",
  "TextFileIndex",
  "TextFileInitializer",
  "TextFileStringTableInitializer",
  "index_table_from_file",
  "index_table_from_tensor",
  "index_to_string",
  "index_to_string_table_from_file",
  "index_to_string_table_from_tensor",
  "string_to_index",
  "string_to_index_table_from_file",
  "string_to_index_table_from_tensor",
]

MutableDenseHashTable = lookup_ops.DenseHashTable


class HashTable(lookup_ops.StaticHashTable):
  """An immutable table, which sessions can share under `shared_name`."""

  def __init__(
    self,
    initializer: Any,
    default_value: TensorLike,
    shared_name: str | None = None,
    name: str | None = None,
  ) -> None:
    self._shared_name = shared_name
    super().__init__(initializer, default_value, name)


def index_table_from_tensor(
  mapping: TensorLike,
  num_oov_buckets: int = 0,
  default_value: int = -1,
  hasher_spec: HasherSpec = FastHashSpec,
  dtype: Any = dtypes.string,
  name: str | None = None,
) -> Any:
  """Returns a table from the elements of `mapping` to their positions."""
  return lookup_ops.index_table_from_tensor(
    mapping, num_oov_buckets, default_value, hasher_spec, dtype, name
  )


def index_to_string_table_from_tensor(
  mapping: TensorLike, default_value: TensorLike = "UNK", name: str | None = None
) -> Any:
  """Returns a table from int64 positions to the strings of `mapping`."""
  return lookup_ops.index_to_string_table_from_tensor(mapping, default_value, name)


def string_to_index_table_from_file(
  vocabulary_file: Any = None,
  num_oov_buckets: int = 0,
  vocab_size: int | None = None,
  default_value: int = -1,
  hasher_spec: HasherSpec = FastHashSpec,
  name: str | None = None,
) -> Any:
  """Returns `index_table_from_file` for strings."""
  return index_table_from_file(
    vocabulary_file, num_oov_buckets, vocab_size, default_value, hasher_spec, name=name
  )


def string_to_index_table_from_tensor(
  mapping: TensorLike,
  num_oov_buckets: int = 0,
  default_value: int = -1,
  hasher_spec: HasherSpec = FastHashSpec,
  name: str | None = None,
) -> Any:
  """Returns `index_table_from_tensor` for strings."""
  return index_table_from_tensor(mapping, num_oov_buckets, default_value, hasher_spec, name=name)


def string_to_index(
  tensor: Any, mapping: TensorLike, default_value: int = -1, name: str | None = None
) -> Any:
  """Returns where each string is in `mapping`, by a table that must be initialised."""
  return index_table_from_tensor(mapping, default_value=default_value, name=name).lookup(tensor)


def index_to_string(
  tensor: Any, mapping: TensorLike, default_value: TensorLike = "UNK", name: str | None = None
) -> Any:
  """Returns the strings of `mapping` at int64 positions, by a table that must be initialised."""
  return index_to_string_table_from_tensor(mapping, default_value, name).lookup(tensor)
