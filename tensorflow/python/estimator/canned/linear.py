"""Linear models of feature columns."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.estimator.canned import common
from tensorflow.python.estimator.canned.class_heads import classifier_head
from tensorflow.python.estimator.canned.head import SUM, Head, RegressionHead
from tensorflow.python.estimator.estimator import Estimator
from tensorflow.python.estimator.model_fn import EstimatorSpec
from tensorflow.python.feature_column import models
from tensorflow.python.framework import ops
from tensorflow.python.ops import (
  array_ops,
  nn,
  variable_scope,
)
from tensorflow.python.summary import summary
from tensorflow.python.util.tf_export import tf_export


@tf_export("estimator.experimental.linear_logit_fn_builder")
def linear_logit_fn_builder(
  units: int, feature_columns: Any, sparse_combiner: str = "sum"
) -> Callable[[Any], ops.Tensor]:
  """Returns a function from features to the logits of a `linear_model`, with summaries."""

  def logit_fn(features: Any) -> ops.Tensor:
    made: dict[Any, Any] = {}
    logits = models.linear_model(
      features, feature_columns, units, sparse_combiner, cols_to_vars=made
    )
    bias = array_ops.concat(made.pop("bias"), 0)
    if units > 1:
      summary.histogram("bias", bias)
    else:
      summary.scalar("bias", bias[0])
    weights = [array_ops.reshape(part, [-1]) for parts in made.values() for part in parts]
    summary.scalar("fraction_of_zero_weights", nn.zero_fraction(array_ops.concat(weights, 0)))
    return logits

  return logit_fn


def _model_fn(
  head: Head, feature_columns: Any, optimizer: Any, partitioner: Any, sparse_combiner: str
) -> Callable[..., EstimatorSpec]:
  columns = list(feature_columns)
  logit_fn = linear_logit_fn_builder(head.logits_dimension, columns, sparse_combiner)

  def model_fn(features: Any, labels: Any, mode: str, config: Any) -> EstimatorSpec:
    parts = partitioner or common.table_partitioner(config)
    with variable_scope.variable_scope("linear", partitioner=parts):
      logits = logit_fn(features)
      trainer = common.as_optimizer(optimizer, min(0.2, 1 / math.sqrt(len(columns))))
      return head.create_estimator_spec(features, mode, logits, labels, trainer)

  return model_fn


@tf_export("estimator.LinearClassifier")
class LinearClassifier(Estimator):
  """Logistic regression on any feature columns.

  `optimizer` is an Optimizer, a function that makes one, or a name: "Adagrad", "Adam", "Ftrl",
  "RMSProp" or "SGD". Labels are numbers below `n_classes`, or names in `label_vocabulary`.
  """

  def __init__(
    self,
    feature_columns: Any,
    model_dir: Any = None,
    n_classes: int = 2,
    weight_column: Any = None,
    label_vocabulary: Sequence[str] | None = None,
    optimizer: Any = "Ftrl",
    config: Any = None,
    partitioner: Any = None,
    warm_start_from: Any = None,
    loss_reduction: str = SUM,
    sparse_combiner: str = "sum",
  ) -> None:
    head = classifier_head(n_classes, weight_column, label_vocabulary, loss_reduction)
    model_fn = _model_fn(head, feature_columns, optimizer, partitioner, sparse_combiner)
    super().__init__(model_fn, model_dir, config, warm_start_from=warm_start_from)


@tf_export("estimator.LinearRegressor")
class LinearRegressor(Estimator):
  """Linear regression on any feature columns; see `LinearClassifier`."""

  def __init__(
    self,
    feature_columns: Any,
    model_dir: Any = None,
    label_dimension: int = 1,
    weight_column: Any = None,
    optimizer: Any = "Ftrl",
    config: Any = None,
    partitioner: Any = None,
    warm_start_from: Any = None,
    loss_reduction: str = SUM,
    sparse_combiner: str = "sum",
  ) -> None:
    head = RegressionHead(label_dimension, weight_column, loss_reduction)
    model_fn = _model_fn(head, feature_columns, optimizer, partitioner, sparse_combiner)
    super().__init__(model_fn, model_dir, config, warm_start_from=warm_start_from)


@tf_export("estimator.LinearEstimator")
class LinearEstimator(Estimator):
  """A linear model under any head; see `LinearClassifier`."""

  def __init__(
    self,
    head: Head,
    feature_columns: Any,
    model_dir: Any = None,
    optimizer: Any = "Ftrl",
    config: Any = None,
    partitioner: Any = None,
    sparse_combiner: str = "sum",
  ) -> None:
    model_fn = _model_fn(head, feature_columns, optimizer, partitioner, sparse_combiner)
    super().__init__(model_fn, model_dir, config)
