import numpy as np
import pytest

import tensorflow as tf

CENTERS = np.array([[10, 0], [0, 10], [-10, -10]], np.float32)
POINTS = np.concatenate([CENTERS + offset for offset in ([1, 0], [-1, 0], [0, 1], [0, -1])])
POINTS = POINTS.astype(np.float32)


def _all():
  return tf.data.Dataset.from_tensors({"x": POINTS})


@pytest.mark.parametrize(("mini_batch", "period"), [(False, 1), (True, 1), (True, 2)])
def test_the_estimator_finds_the_centres(tmp_path, mini_batch, period):
  model = tf.estimator.experimental.KMeans(
    3, tmp_path, "kmeans_plus_plus", "squared_euclidean", 1, mini_batch, period
  )
  model.train(lambda: _all().repeat(9))
  nearest = list(model.predict_cluster_index(_all))
  np.testing.assert_allclose(model.cluster_centers()[nearest[:3]], CENTERS, atol=0.05)
  assert model.score(_all) == pytest.approx(12, abs=0.1)


def test_training_stops_when_the_loss_settles(tmp_path):
  model = tf.contrib.factorization.KMeansClustering(
    3, tmp_path, CENTERS + 1, use_mini_batch=False, relative_tolerance=1e-4
  )
  assert model.train(lambda: _all().repeat(50)).get_variable_value("global_step") == 3


def test_small_batches_add_up_to_the_first_centres():
  x = tf.placeholder(tf.float32, [None, 2])
  kmeans = tf.contrib.factorization.KMeans(x, 3, distance_metric="cosine")
  _, _, (scores,), is_ready, initialize, _ = kmeans.training_graph()
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for batch, expected in (CENTERS[:2], False), (CENTERS[2:], True):
      sess.run(initialize, {x: batch})
      assert is_ready.eval() == expected
    np.testing.assert_allclose(scores.eval({x: [[2, 0], [1, 1]]}), [0, 1 - 0.5**0.5], atol=1e-6)
  with pytest.raises(ValueError, match="kmc2"):
    tf.contrib.factorization.KMeans(x, 3, "kmc2")


def test_only_contribs_distances_are_squared(tmp_path):
  def points():
    return tf.data.Dataset.from_tensors([[0.0, 0.0], [3.0, 4.0]])

  options = 1, tmp_path, [[0.0, 0.0]], "squared_euclidean", 0, False
  model = tf.estimator.experimental.KMeans(*options).train(points)
  older = tf.contrib.factorization.KMeansClustering(*options)
  np.testing.assert_allclose(list(model.transform(points)), [[2.5]] * 2, 1e-5)
  np.testing.assert_allclose(list(older.transform(points)), [[6.25]] * 2, 1e-5)
