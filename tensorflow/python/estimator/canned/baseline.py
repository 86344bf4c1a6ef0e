"""Models that ignore the features, to compare others with."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.estimator.canned import common
from tensorflow.python.estimator.canned.class_heads import classifier_head
from tensorflow.python.estimator.canned.head import SUM, Head, RegressionHead
from tensorflow.python.estimator.estimator import Estimator
from tensorflow.python.estimator.model_fn import EstimatorSpec
from tensorflow.python.ops import (
  array_ops,
  init_ops,
  variable_scope,
)
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


def _model_fn(head: Head, optimizer: Any) -> Callable[..., EstimatorSpec]:
  def model_fn(features: Any, labels: Any, mode: str) -> EstimatorSpec:
    batch_size = array_ops.shape(nest.flatten(features)[0])[0]
    with variable_scope.variable_scope("baseline"):
      bias = variable_scope.get_variable(
        "bias", [head.logits_dimension], initializer=init_ops.Zeros()
      )
      logits = bias + array_ops.zeros([batch_size, head.logits_dimension])
    trainer = common.as_optimizer(optimizer, 0.3)
    return head.create_estimator_spec(features, mode, logits, labels, trainer)

  return model_fn


@tf_export("estimator.BaselineClassifier")
class BaselineClassifier(Estimator):
  """Learns the classes' frequencies. The arguments are as for `LinearClassifier`."""

  def __init__(
    self,
    model_dir: Any = None,
    n_classes: int = 2,
    weight_column: Any = None,
    label_vocabulary: Sequence[str] | None = None,
    optimizer: Any = "Ftrl",
    config: Any = None,
    loss_reduction: str = SUM,
  ) -> None:
    head = classifier_head(n_classes, weight_column, label_vocabulary, loss_reduction)
    model_fn = _model_fn(head, optimizer)
    super().__init__(model_fn, model_dir, config)


@tf_export("estimator.BaselineRegressor")
class BaselineRegressor(Estimator):
  """Learns the labels' mean."""

  def __init__(
    self,
    model_dir: Any = None,
    label_dimension: int = 1,
    weight_column: Any = None,
    optimizer: Any = "Ftrl",
    config: Any = None,
    loss_reduction: str = SUM,
  ) -> None:
    head = RegressionHead(label_dimension, weight_column, loss_reduction)
    model_fn = _model_fn(head, optimizer)
    super().__init__(model_fn, model_dir, config)


@tf_export("estimator.BaselineEstimator")
class BaselineEstimator(Estimator):
  """Learns constant logits under any head."""

  def __init__(
    self,
    head: Head,
    model_dir: Any = None,
    optimizer: Any = "Ftrl",
    config: Any = None,
  ) -> None:
    model_fn = _model_fn(head, optimizer)
    super().__init__(model_fn, model_dir, config)
