"""Applies feature columns, with the variable names and order that `contrib.layers` gives them."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib.layers.python.layers import feature_column
from tensorflow.python.feature_column import base, encodings, models

__all__ = [
  "check_feature_columns",
  "infer_real_valued_columns",
  "input_from_feature_columns",
  "parse_feature_columns_from_examples",
  "transform_features",
  "weighted_sum_from_feature_columns",
]


def _ordered(feature_columns: Any) -> list[Any]:
  return sorted(base.sorted_columns(set(feature_columns)), key=feature_column.sort_key)


def check_feature_columns(feature_columns: Any) -> None:
  """Raises ValueError unless these are columns with distinct names."""
  base.sorted_columns(feature_columns)


def infer_real_valued_columns(features: Any) -> list[Any]:
  """Returns a real-valued column for each tensor in a dictionary, or one named "" for a tensor."""
  columns = []
  for name, tensor in features.items() if isinstance(features, dict) else [("", features)]:
    if isinstance(tensor, tf.SparseTensor) or not (
      tensor.dtype.is_floating or tensor.dtype.is_integer
    ):
      raise ValueError(
        f"Only dense numbers make a real-valued column. Feature {name!r} is {tensor}"
      )
    columns.append(
      feature_column.real_valued_column(name, tensor.shape[1:].num_elements(), dtype=tensor.dtype)
    )
  return columns


def transform_features(features: Any, feature_columns: Any) -> dict[Any, Any]:
  """Returns each column's values, before any variable is involved."""
  batch = base.Features(features)
  return {column: batch.transformed(column) for column in _ordered(feature_columns)}


def parse_feature_columns_from_examples(
  serialized: Any, feature_columns: Any, name: str | None = None, example_names: Any = None
) -> dict[Any, Any]:
  """Returns the features that the columns read, by key, and the columns' values, by column."""
  features = tf.parse_example(
    serialized, feature_column.create_feature_spec_for_parsing(feature_columns), name, example_names
  )
  return features | transform_features(features, feature_columns)


class _RenamingMaker(models._VariableMaker):
  """Gives the one variable of a column another name."""

  def __init__(self, name: str, collections: Any, trainable: bool) -> None:
    super().__init__(collections, trainable)
    self._name = name

  def __call__(self, name: str, trainable: bool = True, **options: Any) -> Any:
    return super().__call__(self._name, trainable, **options | {"use_resource": None})


def input_from_feature_columns(
  columns_to_tensors: Any,
  feature_columns: Any,
  weight_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
  cols_to_outs: Any = None,
) -> tf.Tensor:
  """Returns a network's input: the values of dense columns, side by side."""
  batch, outputs = base.Features(columns_to_tensors), {}
  with tf.variable_scope(scope, "input_from_feature_columns"):
    for column in _ordered(models.dense_columns(set(feature_columns))):
      name = getattr(column, "shared_embedding_collection_name", "weights")
      with tf.variable_scope(None, base.as_scope_name(column.name)):
        state = column._create_state(_RenamingMaker(name, weight_collections, trainable))
        outputs[column] = models.flat_values(column, batch, state)
    if cols_to_outs is not None:
      cols_to_outs.update(outputs)
    return tf.concat(list(outputs.values()), 1)


def weighted_sum_from_feature_columns(
  columns_to_tensors: Any,
  feature_columns: Any,
  num_outputs: int,
  weight_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
) -> tuple[tf.Tensor, dict[Any, Any], Any]:
  """Returns a linear model's outputs, each column's list of variables, and the bias."""
  batch, sums, variables = base.Features(columns_to_tensors), [], {}
  with tf.variable_scope(scope, "weighted_sum_from_feature_columns"):
    for column in _ordered(feature_columns):
      if isinstance(column, encodings.EmbeddingColumn):
        raise ValueError(f"A weighted sum takes no embedding, but its sparse column: {column.name}")
      name = "weights" if isinstance(column, base.CategoricalColumn) else "weight"
      make, combiner = (
        _RenamingMaker(name, weight_collections, trainable),
        getattr(column, "combiner", "sum"),
      )
      with tf.variable_scope(None, base.as_scope_name(column.name)):
        sums.append(models._weighted_sum(column, batch, num_outputs, combiner, make))
      variables[column] = make.made
    bias = _RenamingMaker("bias_weight", weight_collections, trainable).weights(
      "bias", [num_outputs]
    )
    return tf.nn.bias_add(tf.add_n(sums), bias), variables, bias
