"""k-means as an Estimator."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tensorflow.python.estimator.estimator import Estimator
from tensorflow.python.estimator.export import export_output
from tensorflow.python.estimator.model_fn import EstimatorSpec
from tensorflow.python.feature_column import models
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops, clustering_ops, math_ops, metrics, state_ops
from tensorflow.python.training import session_run_hook, training_util
from tensorflow.python.util.tf_export import tf_export


class _Initializer(session_run_hook.SessionRunHook):
  def __init__(self, is_ready: Any, initializer: ops.Operation) -> None:
    self._is_ready, self._initializer = is_ready, initializer

  def after_create_session(self, session: Any, coord: Any) -> None:
    while not session.run(self._is_ready):
      session.run(self._initializer)


class _StopWhenSettled(session_run_hook.SessionRunHook):
  def __init__(self, loss: ops.Tensor, tolerance: float) -> None:
    self._loss, self._tolerance, self._last = loss, tolerance, None

  def before_run(self, run_context: Any) -> Any:
    return session_run_hook.SessionRunArgs(self._loss)

  def after_run(self, run_context: Any, run_values: Any) -> None:
    loss, last = run_values.results, self._last
    if last is not None and abs(loss - last) / (1 + abs(last)) < self._tolerance:
      run_context.request_stop()
    self._last = loss


def _points(features: Any, columns: Any) -> Any:
  if not isinstance(features, dict):
    return features
  if columns:
    return models.input_layer(features, columns)
  return array_ops.concat([features[key] for key in sorted(features)], 1)


@tf_export("estimator.experimental.KMeans")
class KMeansClustering(Estimator):
  """Clusters the rows of its input. `clustering_ops.KMeans` describes most of the arguments.

  Training stops once the loss changes by less than `relative_tolerance`. Features in a dictionary
  go through `feature_columns`, or are joined in the order of their names.
  """

  SQUARED_EUCLIDEAN_DISTANCE = clustering_ops.SQUARED_EUCLIDEAN_DISTANCE
  COSINE_DISTANCE = clustering_ops.COSINE_DISTANCE
  RANDOM_INIT = clustering_ops.RANDOM_INIT
  KMEANS_PLUS_PLUS_INIT = clustering_ops.KMEANS_PLUS_PLUS_INIT
  CLUSTER_CENTERS_VAR_NAME = clustering_ops.CLUSTERS_VAR_NAME
  SCORE = "score"
  CLUSTER_INDEX = "cluster_index"
  ALL_DISTANCES = "all_distances"

  def __init__(
    self,
    num_clusters: Any,
    model_dir: Any = None,
    initial_clusters: Any = RANDOM_INIT,
    distance_metric: str = SQUARED_EUCLIDEAN_DISTANCE,
    random_seed: int = 0,
    use_mini_batch: bool = True,
    mini_batch_steps_per_iteration: int = 1,
    kmeans_plus_plus_num_retries: int = 2,
    relative_tolerance: float | None = None,
    config: Any = None,
    feature_columns: Any = None,
  ) -> None:
    clustering_ops.check_options(initial_clusters, distance_metric)
    self._distance_metric = distance_metric

    def model_fn(features: Any, labels: Any, mode: str) -> EstimatorSpec:
      (distances,), (nearest,), (scores,), is_ready, initializer, step = clustering_ops.KMeans(
        _points(features, feature_columns),
        num_clusters,
        initial_clusters,
        distance_metric,
        use_mini_batch,
        mini_batch_steps_per_iteration,
        random_seed,
        kmeans_plus_plus_num_retries,
      ).training_graph()
      loss = math_ops.reduce_sum(scores)
      with ops.control_dependencies([step]):
        train_op = state_ops.assign_add(training_util.get_global_step(), 1)
      hooks: list[Any] = [_Initializer(is_ready, initializer)]
      if relative_tolerance is not None:
        hooks.append(_StopWhenSettled(loss, relative_tolerance))
      predictions = {self.ALL_DISTANCES: distances, self.CLUSTER_INDEX: nearest}
      exported = predictions | {export_output.DEFAULT_KEY: nearest}
      return EstimatorSpec(
        mode,
        predictions,
        loss,
        train_op,
        {self.SCORE: metrics.mean(loss)},
        {key: export_output.PredictOutput(value) for key, value in exported.items()},
        training_hooks=hooks,
      )

    super().__init__(model_fn, model_dir, config)

  def predict_cluster_index(self, input_fn: Callable[..., Any]) -> Iterator[int]:
    """Yields the number of each point's nearest centre."""
    return (row[self.CLUSTER_INDEX] for row in self.predict(input_fn, [self.CLUSTER_INDEX]))

  def score(self, input_fn: Callable[..., Any]) -> float:
    """Returns the sum of the distances from one batch's points to their nearest centres."""
    return self.evaluate(input_fn, steps=1)[self.SCORE]

  def transform(self, input_fn: Callable[..., Any]) -> Iterator[np.ndarray]:
    """Yields each point's distances to all centres. Euclidean ones are not squared."""
    rows = self._distances(input_fn)
    if self._distance_metric != self.SQUARED_EUCLIDEAN_DISTANCE:
      return rows
    return (np.sqrt(np.maximum(row, 0)) for row in rows)  # Rounding can give less than zero.

  def _distances(self, input_fn: Callable[..., Any]) -> Iterator[np.ndarray]:
    return (row[self.ALL_DISTANCES] for row in self.predict(input_fn, [self.ALL_DISTANCES]))

  def cluster_centers(self) -> np.ndarray:
    """Returns the centres, one per row."""
    return self.get_variable_value(self.CLUSTER_CENTERS_VAR_NAME)
