"""The first feature columns, as faces on those of `tf.feature_column`.

Here a sparse column has a `combiner`, by which a linear model joins an example's weights.
"""

import math
from typing import Any

import tensorflow as tf
from tensorflow.python.feature_column import categorical, derived, encodings, numeric
from tensorflow.python.ops import sparse_crosses

__all__ = [
  "bucketized_column",
  "create_feature_spec_for_parsing",
  "crossed_column",
  "embedding_column",
  "make_place_holder_tensors_for_base_features",
  "one_hot_column",
  "real_valued_column",
  "shared_embedding_columns",
  "sparse_column_with_hash_bucket",
  "sparse_column_with_integerized_feature",
  "sparse_column_with_keys",
  "sparse_column_with_vocabulary_file",
  "weighted_sparse_column",
]


def _with_combiner(column: Any, combiner: str | None) -> Any:
  if combiner not in (None, "sum", "mean", "sqrtn"):
    raise ValueError(f"combiner must be 'sum', 'mean' or 'sqrtn', not {combiner!r}.")
  vars(column)["combiner"] = combiner or "sum"
  return column


class _IntegerizedColumn(categorical.IdentityCategoricalColumn):
  def _ids(self, values: tf.Tensor) -> tf.Tensor:
    return tf.cast(values, tf.int64) % self.num_buckets


class _CrossedColumn(derived.CrossedColumn):
  """Crosses the values of sparse columns, and not their ids."""

  @property
  def name(self) -> str:
    return "_X_".join(key.name for key in self.keys)

  def _transform(self, features: Any) -> tf.SparseTensor:
    keys = tuple(getattr(leaf, "key", leaf) for leaf in self._leaves())
    inputs = derived.CrossedColumn(keys, self.hash_bucket_size, self.hash_key)._inputs(features)
    return sparse_crosses.contrib_cross_hashed(inputs, self.hash_bucket_size, self.hash_key)


class _OneHotColumn(encodings.IndicatorColumn):
  @property
  def name(self) -> str:
    return f"{self.categorical_column.name}_one_hot"


# The order of a network's inputs, to which stored weights are tied: by kind, then by source.
_KINDS = (
  numeric.BucketizedColumn,
  derived.CrossedColumn,
  encodings.EmbeddingColumn,
  encodings.IndicatorColumn,
  numeric.NumericColumn,
  categorical.HashedCategoricalColumn,
  categorical.IdentityCategoricalColumn,
  categorical.VocabularyListCategoricalColumn,
  categorical.VocabularyFileCategoricalColumn,
  object,
)


def sort_key(column: Any) -> tuple[Any, ...]:
  """Returns what `contrib.layers` orders columns by."""
  kind = next(rank for rank, kind in enumerate(_KINDS) if isinstance(column, kind))
  single = getattr(column, "source_column", None) or getattr(column, "categorical_column", None)
  sources = [single] if single else getattr(column, "keys", ())
  keys = [sort_key(source) for source in sources if not isinstance(source, str)]
  return kind, keys, column.name


def real_valued_column(
  column_name: str,
  dimension: int = 1,
  default_value: Any = None,
  dtype: Any = tf.float32,
  normalizer: Any = None,
) -> Any:
  """Describes `dimension` numbers. One `default_value` can stand for all of them."""
  if isinstance(default_value, int | float):
    default_value = [default_value] * dimension
  return tf.feature_column.numeric_column(
    column_name, (dimension,), default_value, dtype, normalizer
  )


def bucketized_column(source_column: Any, boundaries: Any) -> Any:
  """Describes the intervals that a real-valued column's numbers fall in."""
  return tf.feature_column.bucketized_column(source_column, boundaries)


def sparse_column_with_integerized_feature(
  column_name: str, bucket_size: int, combiner: str = "sum", dtype: Any = tf.int64
) -> Any:
  """Describes integers, whose ids are their remainders by `bucket_size`."""
  if not dtype.is_integer or bucket_size < 1:
    raise ValueError(
      f"{column_name} needs an integer dtype and a positive bucket_size: {dtype}, {bucket_size}"
    )
  return _with_combiner(_IntegerizedColumn(column_name, dtype, bucket_size, None), combiner)


def sparse_column_with_hash_bucket(
  column_name: str,
  hash_bucket_size: int,
  combiner: str = "sum",
  dtype: Any = tf.string,
  hash_keys: Any = None,
) -> Any:
  """Describes values whose ids are their hashes."""
  if hash_keys is not None:
    raise ValueError(f"hash_keys is not supported. column_name: {column_name}")
  return _with_combiner(
    tf.feature_column.categorical_column_with_hash_bucket(column_name, hash_bucket_size, dtype),
    combiner,
  )


def sparse_column_with_keys(
  column_name: str,
  keys: Any,
  default_value: int = -1,
  combiner: str = "sum",
  dtype: Any = tf.string,
) -> Any:
  """Describes values whose ids are their places in `keys`."""
  return _with_combiner(
    tf.feature_column.categorical_column_with_vocabulary_list(
      column_name, keys, dtype, default_value
    ),
    combiner,
  )


def sparse_column_with_vocabulary_file(
  column_name: str,
  vocabulary_file: str,
  num_oov_buckets: int = 0,
  vocab_size: int | None = None,
  default_value: int = -1,
  combiner: str = "sum",
  dtype: Any = tf.string,
) -> Any:
  """Describes values whose ids are their line numbers in a file."""
  default = None if num_oov_buckets else default_value
  return _with_combiner(
    tf.feature_column.categorical_column_with_vocabulary_file(
      column_name, vocabulary_file, vocab_size, num_oov_buckets, default, dtype
    ),
    combiner,
  )


def weighted_sparse_column(
  sparse_id_column: Any, weight_column_name: str, dtype: Any = tf.float32
) -> Any:
  """Gives each id of a sparse column a weight, from another feature."""
  column = tf.feature_column.weighted_categorical_column(
    sparse_id_column, weight_column_name, dtype
  )
  return _with_combiner(column, getattr(sparse_id_column, "combiner", None))


def crossed_column(
  columns: Any,
  hash_bucket_size: int,
  combiner: str = "sum",
  ckpt_to_load_from: Any = None,
  tensor_name_in_ckpt: Any = None,
  hash_key: int | None = None,
) -> Any:
  """Describes the hashed combinations of sparse, bucketized and crossed columns."""
  if ckpt_to_load_from is not None or tensor_name_in_ckpt is not None:
    raise ValueError(
      "A crossed column's ckpt_to_load_from is not supported. Use tf.train.warm_start."
    )
  if len(columns) < 2 or hash_bucket_size < 2:
    raise ValueError(
      f"A cross needs two or more columns and buckets: {columns}, {hash_bucket_size}"
    )
  keys = tuple(sorted(columns, key=lambda column: column.name))
  return _with_combiner(_CrossedColumn(keys, hash_bucket_size, hash_key), combiner)


def one_hot_column(sparse_id_column: Any) -> Any:
  """Describes how often each id of a sparse column occurs."""
  return _OneHotColumn(sparse_id_column)


def _default_initializer(column: Any) -> Any:
  return tf.truncated_normal_initializer(stddev=1 / math.sqrt(column.num_buckets))


def embedding_column(
  sparse_id_column: Any,
  dimension: int,
  combiner: str = "mean",
  initializer: Any = None,
  ckpt_to_load_from: Any = None,
  tensor_name_in_ckpt: Any = None,
  max_norm: Any = None,
  trainable: bool = True,
) -> Any:
  """Describes a learnt vector for each id of a sparse column."""
  return tf.feature_column.embedding_column(
    sparse_id_column,
    dimension,
    combiner or "mean",
    initializer or _default_initializer(sparse_id_column),
    ckpt_to_load_from,
    tensor_name_in_ckpt,
    max_norm,
    trainable,
  )


def shared_embedding_columns(
  sparse_id_columns: Any,
  dimension: int,
  combiner: str = "mean",
  shared_embedding_name: str | None = None,
  initializer: Any = None,
  ckpt_to_load_from: Any = None,
  tensor_name_in_ckpt: Any = None,
  max_norm: Any = None,
  trainable: bool = True,
) -> tuple[Any, ...]:
  """Like `embedding_column`, for several columns that share one table."""
  columns = list(sparse_id_columns)
  if not shared_embedding_name and len(columns) > 3:
    first = "_".join(sorted(column.name for column in columns)[:3])
    shared_embedding_name = f"{first}_plus_{len(columns) - 3}_others_shared_embedding"
  return tuple(
    tf.feature_column.shared_embedding_columns(
      columns,
      dimension,
      combiner or "mean",
      initializer or _default_initializer(columns[0]),
      shared_embedding_name,
      ckpt_to_load_from,
      tensor_name_in_ckpt,
      max_norm,
      trainable,
    )
  )


def create_feature_spec_for_parsing(feature_columns: Any) -> dict[str, Any]:
  """Returns the `features` of `tf.parse_example`, for a list or a dictionary of columns."""
  return tf.feature_column.make_parse_example_spec(
    feature_columns.values() if isinstance(feature_columns, dict) else feature_columns
  )


def make_place_holder_tensors_for_base_features(feature_columns: Any) -> dict[str, Any]:
  """Returns a placeholder for each feature that the columns read."""
  return {
    key: tf.sparse_placeholder(spec.dtype, name=f"Placeholder_{key}")
    if isinstance(spec, tf.VarLenFeature)
    else tf.placeholder(spec.dtype, [None, *spec.shape], f"Placeholder_{key}")
    for key, spec in create_feature_spec_for_parsing(feature_columns).items()
  }
