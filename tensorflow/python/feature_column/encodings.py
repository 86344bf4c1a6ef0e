"""Columns that make ids dense: indicators and embeddings."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

from tensorflow.python.feature_column import base, derived
from tensorflow.python.feature_column.base import CategoricalColumn, Features
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, embedding_ops, init_ops, variables
from tensorflow.python.training import checkpoint_utils
from tensorflow.python.util.tf_export import tf_export


@dataclasses.dataclass(frozen=True)
class _Encoding(base.DenseColumn):
  categorical_column: CategoricalColumn

  def __post_init__(self) -> None:
    if not isinstance(self.categorical_column, CategoricalColumn):
      raise ValueError(f"Input must be a categorical column. Given: {self.categorical_column}")

  @property
  def parse_example_spec(self) -> dict[str, Any]:
    return self.categorical_column.parse_example_spec

  @property
  def _is_sequence(self) -> bool:
    return self.categorical_column._is_sequence

  def _transform(self, features: Features) -> Any:
    return self.categorical_column._ids_and_weights(features)

  def _sequence_length(self, features: Features) -> ops.Tensor:
    return base.row_lengths(features.transformed(self)[0])


class IndicatorColumn(_Encoding):
  @property
  def name(self) -> str:
    return f"{self.categorical_column.name}_indicator"

  @property
  def variable_shape(self) -> TensorShape:
    return TensorShape([1, self.categorical_column.num_buckets])

  def _dense(self, features: Features, state: Any) -> ops.Tensor:
    ids, weights = features.transformed(self)
    size = self.categorical_column.num_buckets
    counts = array_ops.ones_like(ids.values, dtypes.float32) if weights is None else weights.values
    places = array_ops.concat([ids.indices[:, :-1], ids.values[:, None]], 1)
    known = (ids.values >= 0) & (ids.values < size)
    return array_ops.scatter_nd(
      array_ops.boolean_mask(places, known),
      array_ops.boolean_mask(counts, known),
      array_ops.concat([ids.dense_shape[:-1], [size]], 0),
    )


@dataclasses.dataclass(frozen=True)
class EmbeddingColumn(_Encoding):
  dimension: int
  combiner: str
  initializer: Any
  ckpt_to_load_from: Any
  tensor_name_in_ckpt: str | None
  max_norm: float | None
  trainable: bool

  def __post_init__(self) -> None:
    super().__post_init__()
    if self.dimension is None or self.dimension < 1:
      raise ValueError(f"Invalid dimension {self.dimension}.")
    if (self.ckpt_to_load_from is None) != (self.tensor_name_in_ckpt is None):
      raise ValueError(
        "Must specify both `ckpt_to_load_from` and `tensor_name_in_ckpt` or neither."
      )
    if self.initializer is None:
      default = init_ops.TruncatedNormal(stddev=1 / math.sqrt(self.dimension))
      object.__setattr__(self, "initializer", default)
    if not callable(self.initializer):
      raise ValueError(f"initializer must be callable if specified. column_name: {self.name}")

  @property
  def name(self) -> str:
    return f"{self.categorical_column.name}_embedding"

  @property
  def variable_shape(self) -> TensorShape:
    return TensorShape([self.dimension])

  def _create_state(self, make_variable: Any) -> Any:
    table = make_variable(
      "embedding_weights",
      shape=[self.categorical_column.num_buckets, self.dimension],
      dtype=dtypes.float32,
      initializer=self.initializer,
      trainable=self.trainable,
    )
    if self.tensor_name_in_ckpt is not None:
      parts = list(table) if isinstance(table, variables.PartitionedVariable) else table
      checkpoint_utils.init_from_checkpoint(
        self.ckpt_to_load_from, {self.tensor_name_in_ckpt: parts}
      )
    return table

  def _dense(self, features: Features, state: Any) -> ops.Tensor:
    ids, weights = features.transformed(self)
    return embedding_ops.safe_embedding_lookup_sparse(
      state, ids, weights, self.combiner, max_norm=self.max_norm
    )


@dataclasses.dataclass(frozen=True)
class SharedEmbeddingColumn(EmbeddingColumn):
  """Its table is kept in a collection of the graph, where the other columns find it."""

  shared_embedding_collection_name: str

  @property
  def name(self) -> str:
    return f"{self.categorical_column.name}_shared_embedding"

  @property
  def _scope_name(self) -> str:
    return base.as_scope_name(self.shared_embedding_collection_name)

  def _create_state(self, make_variable: Any) -> Any:
    key = self.shared_embedding_collection_name
    if not ops.get_collection(key):
      ops.add_to_collection(key, super()._create_state(make_variable))
    tables, shape = ops.get_collection(key), [self.categorical_column.num_buckets, self.dimension]
    if len(tables) > 1 or tables[0].get_shape() != shape:
      raise ValueError(f"The collection {key} must hold one table of shape {shape}: {tables}")
    return tables[0]


@tf_export("feature_column.indicator_column")
def indicator_column(categorical_column: CategoricalColumn) -> IndicatorColumn:
  """Returns a column that counts how often an example has each id, or sums its weights."""
  return IndicatorColumn(categorical_column)


@tf_export("feature_column.embedding_column")
def embedding_column(
  categorical_column: CategoricalColumn,
  dimension: int,
  combiner: str = "mean",
  initializer: Any = None,
  ckpt_to_load_from: Any = None,
  tensor_name_in_ckpt: str | None = None,
  max_norm: float | None = None,
  trainable: bool = True,
) -> EmbeddingColumn:
  """Returns a column that learns a vector for each id. An example without ids gets zeros.

  Args:
    categorical_column: Gives the ids.
    dimension: The vectors' size.
    combiner: How an example's vectors become one: "mean", "sum" or "sqrtn".
    initializer: By default a truncated normal with deviation `1 / sqrt(dimension)`.
    ckpt_to_load_from: A checkpoint with the initial table.
    tensor_name_in_ckpt: The table's name there.
    max_norm: Longer vectors are scaled down to this before they are combined.
    trainable: Whether the table is trained.
  """
  options = combiner, initializer, ckpt_to_load_from, tensor_name_in_ckpt, max_norm, trainable
  return EmbeddingColumn(categorical_column, dimension, *options)


def _kind(column: Any) -> type:
  while isinstance(column, derived.WeightedCategoricalColumn | derived.SequenceCategoricalColumn):
    column = column.categorical_column
  return type(column)


@tf_export("feature_column.shared_embedding_columns")
def shared_embedding_columns(
  categorical_columns: Sequence[CategoricalColumn],
  dimension: int,
  combiner: str = "mean",
  initializer: Any = None,
  shared_embedding_collection_name: str | None = None,
  ckpt_to_load_from: Any = None,
  tensor_name_in_ckpt: str | None = None,
  max_norm: float | None = None,
  trainable: bool = True,
) -> list[SharedEmbeddingColumn]:
  """Returns an `embedding_column` for each of some columns of one kind and size, with one table."""
  ordered = base.sorted_columns(categorical_columns)
  if not all(isinstance(column, CategoricalColumn) for column in ordered):
    raise ValueError(f"All categorical_columns must be categorical. Given: {ordered}")
  if len({(_kind(column), column.num_buckets) for column in ordered}) > 1:
    raise ValueError(
      "To use shared_embedding_columns, all categorical_columns must have the same type and the "
      f"same number of buckets. Given: {ordered}"
    )
  default_name = "_".join([*(column.name for column in ordered), "shared_embedding"])
  name = shared_embedding_collection_name or default_name
  options = combiner, initializer, ckpt_to_load_from, tensor_name_in_ckpt, max_norm, trainable
  return [SharedEmbeddingColumn(each, dimension, *options, name) for each in categorical_columns]
