"""k-means clustering."""

from collections.abc import Callable, Iterator
from typing import Any

from tensorflow.python.estimator.canned import kmeans
from tensorflow.python.ops.clustering_ops import (
  CLUSTERS_VAR_NAME,
  COSINE_DISTANCE,
  KMEANS_PLUS_PLUS_INIT,
  RANDOM_INIT,
  SQUARED_EUCLIDEAN_DISTANCE,
  KMeans,
)

__all__ = [
  "CLUSTERS_VAR_NAME",
  "COSINE_DISTANCE",
  "KMEANS_PLUS_PLUS_INIT",
  "RANDOM_INIT",
  "SQUARED_EUCLIDEAN_DISTANCE",
  "KMeans",
  "KMeansClustering",
]


class KMeansClustering(kmeans.KMeansClustering):
  """The first version of `tf.estimator.experimental.KMeans`."""

  def transform(self, input_fn: Callable[..., Any]) -> Iterator[Any]:
    """Yields each point's distances to all centres. Euclidean ones are squared."""
    return self._distances(input_fn)
