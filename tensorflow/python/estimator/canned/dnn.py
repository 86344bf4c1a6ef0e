"""Fully connected networks on dense feature columns."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.estimator.canned import common
from tensorflow.python.estimator.canned.class_heads import classifier_head
from tensorflow.python.estimator.canned.head import SUM, Head, RegressionHead
from tensorflow.python.estimator.estimator import Estimator
from tensorflow.python.estimator.model_fn import EstimatorSpec, ModeKeys
from tensorflow.python.feature_column import models
from tensorflow.python.framework import ops
from tensorflow.python.layers import core, normalization
from tensorflow.python.ops import nn, variable_scope
from tensorflow.python.summary import summary
from tensorflow.python.util.tf_export import tf_export


def _summarize(values: ops.Tensor, scope: str) -> None:
  summary.scalar(f"{scope}/fraction_of_zero_values", nn.zero_fraction(values))
  summary.histogram(f"{scope}/activation", values)


@tf_export("estimator.experimental.dnn_logit_fn_builder")
def dnn_logit_fn_builder(
  units: int,
  hidden_units: Sequence[int],
  feature_columns: Any,
  activation_fn: Any,
  dropout: float | None,
  input_layer_partitioner: Any,
  batch_norm: bool,
) -> Callable[[Any, str], ops.Tensor]:
  """Returns a function from features and a mode to a network's logits, with summaries."""

  def logit_fn(features: Any, mode: str) -> ops.Tensor:
    training = mode == ModeKeys.TRAIN
    with variable_scope.variable_scope(
      "input_from_feature_columns", partitioner=input_layer_partitioner
    ):
      net = models.input_layer(features, feature_columns)
    for i, size in enumerate(hidden_units):
      with variable_scope.variable_scope(f"hiddenlayer_{i}") as scope:
        net = core.dense(net, size, activation_fn, name=scope)
        if dropout is not None and training:
          net = core.dropout(net, dropout, training=True)
        if batch_norm:
          net = normalization.batch_normalization(
            net, momentum=0.999, training=training, name=f"batchnorm_{i}"
          )
      _summarize(net, scope.name)
    with variable_scope.variable_scope("logits") as scope:
      logits = core.dense(net, units, name=scope)
    _summarize(logits, scope.name)
    return logits

  return logit_fn


def _model_fn(
  head: Head,
  hidden_units: Sequence[int],
  feature_columns: Any,
  optimizer: Any,
  activation_fn: Any,
  dropout: float | None,
  partitioner: Any,
  batch_norm: bool,
) -> Callable[..., EstimatorSpec]:
  network = head.logits_dimension, list(hidden_units), list(feature_columns), activation_fn, dropout

  def model_fn(features: Any, labels: Any, mode: str, config: Any) -> EstimatorSpec:
    tables = partitioner or common.table_partitioner(config)
    with variable_scope.variable_scope("dnn", partitioner=common.layer_partitioner(config)):
      logits = dnn_logit_fn_builder(*network, tables, batch_norm)(features, mode)
      trainer = common.as_optimizer(optimizer, 0.05)
      return head.create_estimator_spec(features, mode, logits, labels, trainer)

  return model_fn


@tf_export("estimator.DNNClassifier")
class DNNClassifier(Estimator):
  """Classifies with a layer for each of `hidden_units`, on dense feature columns.

  `dropout` is the share of each hidden layer's outputs that training drops. The other arguments
  are as for `LinearClassifier`.
  """

  def __init__(
    self,
    hidden_units: Sequence[int],
    feature_columns: Any,
    model_dir: Any = None,
    n_classes: int = 2,
    weight_column: Any = None,
    label_vocabulary: Sequence[str] | None = None,
    optimizer: Any = "Adagrad",
    activation_fn: Any = nn.relu,
    dropout: float | None = None,
    input_layer_partitioner: Any = None,
    config: Any = None,
    warm_start_from: Any = None,
    loss_reduction: str = SUM,
    batch_norm: bool = False,
  ) -> None:
    head = classifier_head(n_classes, weight_column, label_vocabulary, loss_reduction)
    layers = activation_fn, dropout, input_layer_partitioner, batch_norm
    model_fn = _model_fn(head, hidden_units, feature_columns, optimizer, *layers)
    super().__init__(model_fn, model_dir, config, warm_start_from=warm_start_from)


@tf_export("estimator.DNNRegressor")
class DNNRegressor(Estimator):
  """Predicts numbers with a network; see `DNNClassifier`."""

  def __init__(
    self,
    hidden_units: Sequence[int],
    feature_columns: Any,
    model_dir: Any = None,
    label_dimension: int = 1,
    weight_column: Any = None,
    optimizer: Any = "Adagrad",
    activation_fn: Any = nn.relu,
    dropout: float | None = None,
    input_layer_partitioner: Any = None,
    config: Any = None,
    warm_start_from: Any = None,
    loss_reduction: str = SUM,
    batch_norm: bool = False,
  ) -> None:
    head = RegressionHead(label_dimension, weight_column, loss_reduction)
    layers = activation_fn, dropout, input_layer_partitioner, batch_norm
    model_fn = _model_fn(head, hidden_units, feature_columns, optimizer, *layers)
    super().__init__(model_fn, model_dir, config, warm_start_from=warm_start_from)


@tf_export("estimator.DNNEstimator")
class DNNEstimator(Estimator):
  """A network under any head; see `DNNClassifier`."""

  def __init__(
    self,
    head: Head,
    hidden_units: Sequence[int],
    feature_columns: Any,
    model_dir: Any = None,
    optimizer: Any = "Adagrad",
    activation_fn: Any = nn.relu,
    dropout: float | None = None,
    input_layer_partitioner: Any = None,
    config: Any = None,
    warm_start_from: Any = None,
    batch_norm: bool = False,
  ) -> None:
    layers = activation_fn, dropout, input_layer_partitioner, batch_norm
    model_fn = _model_fn(head, hidden_units, feature_columns, optimizer, *layers)
    super().__init__(model_fn, model_dir, config, warm_start_from=warm_start_from)
