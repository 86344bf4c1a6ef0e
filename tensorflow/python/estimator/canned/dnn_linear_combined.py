"""Wide and deep models: the sum of a linear model's logits and a network's."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tensorflow.python.estimator.canned import common, dnn, linear
from tensorflow.python.estimator.canned.class_heads import classifier_head
from tensorflow.python.estimator.canned.head import SUM, Head, RegressionHead
from tensorflow.python.estimator.estimator import Estimator
from tensorflow.python.estimator.model_fn import EstimatorSpec
from tensorflow.python.framework import ops
from tensorflow.python.ops import (
  math_ops,
  nn,
  state_ops,
  variable_scope,
)
from tensorflow.python.training import training_util
from tensorflow.python.util.tf_export import tf_export


class _Wide(NamedTuple):
  columns: Any
  optimizer: Any
  sparse_combiner: str


class _Deep(NamedTuple):
  columns: Any
  optimizer: Any
  hidden_units: Any
  activation_fn: Any
  dropout: float | None
  batch_norm: bool


def _train_op(loss: ops.Tensor, optimizers: dict[str, Any]) -> ops.Operation:
  """Trains each scope's variables with its optimizer, and then counts one step."""
  updates = [
    optimizer.minimize(loss, var_list=ops.get_collection(ops.GraphKeys.TRAINABLE_VARIABLES, scope))
    for scope, optimizer in optimizers.items()
  ]
  with ops.control_dependencies(updates):
    return state_ops.assign_add(training_util.get_global_step(), 1).op


def _model_fn(
  head: Head, wide: _Wide, deep: _Deep, partitioner: Any
) -> Callable[..., EstimatorSpec]:
  wide_columns, deep_columns = list(wide.columns or ()), list(deep.columns or ())
  if not (wide_columns or deep_columns):
    raise ValueError("Either linear_feature_columns or dnn_feature_columns must be defined.")
  if deep_columns and not deep.hidden_units:
    raise ValueError("dnn_hidden_units must be defined when dnn_feature_columns is specified.")
  units = head.logits_dimension

  def model_fn(features: Any, labels: Any, mode: str, config: Any) -> EstimatorSpec:
    tables = partitioner or common.table_partitioner(config)
    logits, optimizers = [], {}
    if deep_columns:
      layers = deep.activation_fn, deep.dropout, tables, deep.batch_norm
      network = dnn.dnn_logit_fn_builder(units, deep.hidden_units, deep_columns, *layers)
      with variable_scope.variable_scope(
        "dnn", partitioner=common.layer_partitioner(config)
      ) as scope:
        logits.append(network(features, mode))
      optimizers[scope.name] = common.as_optimizer(deep.optimizer, 0.001)
    if wide_columns:
      weighted_sum = linear.linear_logit_fn_builder(units, wide_columns, wide.sparse_combiner)
      with variable_scope.variable_scope("linear", partitioner=tables) as scope:
        logits.append(weighted_sum(features))
      rate = min(0.005, 1 / math.sqrt(len(wide_columns)))
      optimizers[scope.name] = common.as_optimizer(wide.optimizer, rate)
    return head.create_estimator_spec(
      features,
      mode,
      math_ops.add_n(logits),
      labels,
      train_op_fn=lambda loss: _train_op(loss, optimizers),
    )

  return model_fn


@tf_export("estimator.DNNLinearCombinedClassifier")
class DNNLinearCombinedClassifier(Estimator):
  """Joins a `LinearClassifier` and a `DNNClassifier`, each with its columns and optimizer."""

  def __init__(
    self,
    model_dir: Any = None,
    linear_feature_columns: Any = None,
    linear_optimizer: Any = "Ftrl",
    dnn_feature_columns: Any = None,
    dnn_optimizer: Any = "Adagrad",
    dnn_hidden_units: Sequence[int] | None = None,
    dnn_activation_fn: Any = nn.relu,
    dnn_dropout: float | None = None,
    n_classes: int = 2,
    weight_column: Any = None,
    label_vocabulary: Sequence[str] | None = None,
    input_layer_partitioner: Any = None,
    config: Any = None,
    warm_start_from: Any = None,
    loss_reduction: str = SUM,
    batch_norm: bool = False,
    linear_sparse_combiner: str = "sum",
  ) -> None:
    head = classifier_head(n_classes, weight_column, label_vocabulary, loss_reduction)
    wide = _Wide(linear_feature_columns, linear_optimizer, linear_sparse_combiner)
    layers = dnn_hidden_units, dnn_activation_fn, dnn_dropout, batch_norm
    deep = _Deep(dnn_feature_columns, dnn_optimizer, *layers)
    model_fn = _model_fn(head, wide, deep, input_layer_partitioner)
    super().__init__(model_fn, model_dir, config, warm_start_from=warm_start_from)


@tf_export("estimator.DNNLinearCombinedRegressor")
class DNNLinearCombinedRegressor(Estimator):
  """Joins a `LinearRegressor` and a `DNNRegressor`, each with its columns and optimizer."""

  def __init__(
    self,
    model_dir: Any = None,
    linear_feature_columns: Any = None,
    linear_optimizer: Any = "Ftrl",
    dnn_feature_columns: Any = None,
    dnn_optimizer: Any = "Adagrad",
    dnn_hidden_units: Sequence[int] | None = None,
    dnn_activation_fn: Any = nn.relu,
    dnn_dropout: float | None = None,
    label_dimension: int = 1,
    weight_column: Any = None,
    input_layer_partitioner: Any = None,
    config: Any = None,
    warm_start_from: Any = None,
    loss_reduction: str = SUM,
    batch_norm: bool = False,
    linear_sparse_combiner: str = "sum",
  ) -> None:
    head = RegressionHead(label_dimension, weight_column, loss_reduction)
    wide = _Wide(linear_feature_columns, linear_optimizer, linear_sparse_combiner)
    layers = dnn_hidden_units, dnn_activation_fn, dnn_dropout, batch_norm
    deep = _Deep(dnn_feature_columns, dnn_optimizer, *layers)
    model_fn = _model_fn(head, wide, deep, input_layer_partitioner)
    super().__init__(model_fn, model_dir, config, warm_start_from=warm_start_from)


@tf_export("estimator.DNNLinearCombinedEstimator")
class DNNLinearCombinedEstimator(Estimator):
  """A wide and deep model under any head."""

  def __init__(
    self,
    head: Head,
    model_dir: Any = None,
    linear_feature_columns: Any = None,
    linear_optimizer: Any = "Ftrl",
    dnn_feature_columns: Any = None,
    dnn_optimizer: Any = "Adagrad",
    dnn_hidden_units: Sequence[int] | None = None,
    dnn_activation_fn: Any = nn.relu,
    dnn_dropout: float | None = None,
    input_layer_partitioner: Any = None,
    config: Any = None,
    linear_sparse_combiner: str = "sum",
  ) -> None:
    wide = _Wide(linear_feature_columns, linear_optimizer, linear_sparse_combiner)
    layers = dnn_hidden_units, dnn_activation_fn, dnn_dropout, False
    deep = _Deep(dnn_feature_columns, dnn_optimizer, *layers)
    model_fn = _model_fn(head, wide, deep, input_layer_partitioner)
    super().__init__(model_fn, model_dir, config)
