"""Applies columns to features: `input_layer` and `linear_model`."""

from collections.abc import Iterable
from typing import Any

from tensorflow.python.feature_column import base
from tensorflow.python.feature_column.base import Features
from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import GraphKeys
from tensorflow.python.ops import (
  array_ops,
  embedding_ops,
  init_ops,
  math_ops,
  nn_ops,
  variable_scope,
  variables,
)
from tensorflow.python.util.tf_export import tf_export


class _VariableMaker:
  """Calls `get_variable` with a model's options, and lists what it has made."""

  def __init__(self, collections: Iterable[str] | None, trainable: bool) -> None:
    keys = [*(collections or ()), GraphKeys.GLOBAL_VARIABLES, GraphKeys.MODEL_VARIABLES]
    self._collections = list(dict.fromkeys(keys))
    self._trainable = trainable
    self.made: list[Any] = []

  def __call__(self, name: str, trainable: bool = True, **options: Any) -> Any:
    variable = variable_scope.get_variable(
      name, trainable=trainable and self._trainable, collections=self._collections, **options
    )
    self.made += variable if isinstance(variable, variables.PartitionedVariable) else [variable]
    return variable

  def weights(self, name: str, shape: list[int]) -> Any:
    return self(name, shape=shape, initializer=init_ops.Zeros(), use_resource=True)


def dense_columns(feature_columns: Any, sequences: bool = False) -> list[Any]:
  """Returns the columns in order, having checked that a network can take them."""
  columns = base.sorted_columns(feature_columns)
  for column in columns:
    if not isinstance(column, base.DenseColumn):
      raise ValueError(
        "Items of feature_columns must be a DenseColumn. You can wrap a categorical column with an "
        f"embedding_column or indicator_column. Given: {column}"
      )
    if column._is_sequence != sequences:
      needs = "DenseFeatures or input_layer" if sequences else "SequenceFeatures"
      raise ValueError(f"The column {column.name} needs {needs}.")
  return columns


def flat_values(column: base.DenseColumn, features: Features, state: Any) -> ops.Tensor:
  """Returns a vector for each example, or for each of its time steps."""
  values = column._dense(features, state)
  shape = array_ops.shape(values)
  leading = [shape[0], shape[1]] if column._is_sequence else [shape[0]]
  return array_ops.reshape(values, [*leading, column.variable_shape.num_elements()])


def check_batch_sizes(outputs: dict[Any, ops.Tensor]) -> None:
  sizes = {column.name: values.shape.as_list()[0] for column, values in outputs.items()}
  if len(set(sizes.values()) - {None}) > 1:
    raise ValueError(f"Batch size (first dimension) of each feature must be same. Given: {sizes}")


@tf_export("feature_column.input_layer")
def input_layer(
  features: Any,
  feature_columns: Any,
  weight_collections: Iterable[str] | None = None,
  trainable: bool = True,
  cols_to_vars: dict[Any, Any] | None = None,
  cols_to_output_tensors: dict[Any, Any] | None = None,
) -> ops.Tensor:
  """Returns a float32 matrix with the dense columns' values, in the order of their names.

  Args:
    features: A dict of Tensors and SparseTensors.
    feature_columns: Numeric, bucketized, indicator and embedding columns.
    weight_collections: More collections for the variables.
    trainable: Whether the variables are trained.
    cols_to_vars: A dict that receives each column's list of variables.
    cols_to_output_tensors: A dict that receives each column's part of the result.
  """
  batch, outputs = Features(features), {}
  with variable_scope.variable_scope(None, "input_layer", list(features.values())):
    for column in dense_columns(feature_columns):
      make = _VariableMaker(weight_collections, trainable)
      with variable_scope.variable_scope(None, column._scope_name):
        outputs[column] = flat_values(column, batch, column._create_state(make))
      if cols_to_vars is not None:
        cols_to_vars[column] = make.made
    check_batch_sizes(outputs)
    if cols_to_output_tensors is not None:
      cols_to_output_tensors.update(outputs)
    return array_ops.concat(list(outputs.values()), 1)


def _weighted_sum(
  column: Any, features: Features, units: int, combiner: str, make: _VariableMaker
) -> ops.Tensor:
  if not isinstance(column, base.CategoricalColumn):
    weights = make.weights("weights", [column.variable_shape.num_elements(), units])
    values = flat_values(column, features, column._create_state(make))
    return math_ops.matmul(values, weights, name="weighted_sum")
  ids, id_weights = column._ids_and_weights(features)
  return embedding_ops.safe_embedding_lookup_sparse(
    make.weights("weights", [column.num_buckets, units]),
    base.merge_axes_from(ids, 1),
    None if id_weights is None else base.merge_axes_from(id_weights, 1),
    combiner,
    name="weighted_sum",
  )


def _claim_scope_name(column: base.FeatureColumn) -> str:
  """Numbers a name within the caller's scope, not the model's: checkpoints have it that way."""
  outer = variable_scope.get_variable_scope().name
  with variable_scope.variable_scope(None, column._scope_name) as scope:
    return scope.name.removeprefix(f"{outer}/")


@tf_export("feature_column.linear_model")
def linear_model(
  features: Any,
  feature_columns: Any,
  units: int = 1,
  sparse_combiner: str = "sum",
  weight_collections: Iterable[str] | None = None,
  trainable: bool = True,
  cols_to_vars: dict[Any, Any] | None = None,
) -> ops.Tensor:
  """Returns a weighted sum of any columns plus a bias, of shape [batch, units].

  Weights start at zero. `sparse_combiner` says how those of an example's ids in one column are
  joined. The other arguments are as for `input_layer`; `cols_to_vars` also gets the key "bias".
  """
  batch, sums, made = Features(features), {}, {}
  names = {column: _claim_scope_name(column) for column in base.sorted_columns(feature_columns)}
  with variable_scope.variable_scope(None, "linear_model", list(features.values())):
    for column, name in names.items():
      if column._is_sequence and isinstance(column, base.DenseColumn):
        raise ValueError(f"The column {column.name} needs SequenceFeatures.")
      make = _VariableMaker(weight_collections, trainable)
      with variable_scope.variable_scope(name):
        sums[column] = _weighted_sum(column, batch, units, sparse_combiner, make)
      made[column] = make.made
    check_batch_sizes(sums)
    make = _VariableMaker(weight_collections, trainable)
    bias = make.weights("bias_weights", [units])
    if cols_to_vars is not None:
      cols_to_vars.update(made, bias=make.made)
    total = math_ops.add_n(list(sums.values()), name="weighted_sum_no_bias")
    return nn_ops.bias_add(total, bias, name="weighted_sum")
