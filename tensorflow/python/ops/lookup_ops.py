"""Lookup tables, under the module path that programs import them from."""

from tensorflow.python.framework import ops
from tensorflow.python.ops import control_flow_ops
from tensorflow.python.ops.lookup_initializers import (
  KeyValueTensorInitializer,
  TableInitializerBase,
  TextFileIdTableInitializer,
  TextFileIndex,
  TextFileInitializer,
  TextFileStringTableInitializer,
)
from tensorflow.python.ops.lookup_tables import (
  DenseHashTable,
  InitializableLookupTableBase,
  LookupInterface,
  MutableHashTable,
  StaticHashTable,
)
from tensorflow.python.ops.lookup_vocabularies import (
  FastHashSpec,
  HasherSpec,
  IdTableWithHashBuckets,
  StaticVocabularyTable,
  StrongHashSpec,
  index_table_from_file,
  index_table_from_tensor,
  index_to_string_table_from_file,
  index_to_string_table_from_tensor,
)
from tensorflow.python.util.tf_export import tf_export

__all__ = [
  "DenseHashTable",
  "FastHashSpec",
  "HashTable",
  "HasherSpec",
  "IdTableWithHashBuckets",
  "InitializableLookupTableBase",
  "KeyValueTensorInitializer",
  "LookupInterface",
  "MutableHashTable",
  "StaticHashTable",
  "StaticHashTableV1",
  "StaticVocabularyTable",
  "StaticVocabularyTableV1",
  "StrongHashSpec",
  "TableInitializerBase",
  "TextFileIdTableInitializer",
  "TextFileIndex",
  "TextFileInitializer",
  "TextFileStringTableInitializer",
  "index_table_from_file",
  "index_table_from_tensor",
  "index_to_string_table_from_file",
  "index_to_string_table_from_tensor",
  "initialize_all_tables",
  "tables_initializer",
]

HashTable = StaticHashTableV1 = StaticHashTable
StaticVocabularyTableV1 = StaticVocabularyTable


@tf_export("tables_initializer", "initializers.tables_initializer", "initialize_all_tables")
def tables_initializer(name: str = "init_all_tables") -> ops.Operation:
  """Returns an operation that runs the collection `GraphKeys.TABLE_INITIALIZERS`."""
  return control_flow_ops.group(*ops.get_collection(ops.GraphKeys.TABLE_INITIALIZERS), name=name)


initialize_all_tables = tables_initializer
