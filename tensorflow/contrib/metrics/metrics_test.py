import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import metrics


@pytest.fixture(autouse=True)
def session():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


def streamed(metric, batches=({},)):
  tf.local_variables_initializer().run()
  for feeds in batches:
    metric[1].eval(feeds)
  return metric[0].eval()


def test_predictions_come_first():
  values, updates = metrics.aggregate_metric_map({"p": metrics.streaming_precision([1, 1], [1, 0])})
  assert streamed((values["p"], updates["p"])) == 0.5
  assert streamed(metrics.streaming_recall([1, 1], labels=[1, 0])) == 1


def test_scores():
  labels, scores = [0, 1, 0, 1], [0.1, 0.3, 0.5, 0.9]
  assert streamed(metrics.f1_score(labels, scores)) == pytest.approx(0.8)
  assert streamed(metrics.precision_at_recall(labels, scores, 0.9)) == pytest.approx(2 / 3)
  assert streamed(metrics.cohen_kappa(labels, [0, 1, 1, 1], 2)) == 0.5


def test_correlation_far_from_zero():
  data = np.random.default_rng(0).normal(1000, 1, [3, 2, 20]).astype(np.float32)
  x = tf.placeholder(tf.float32, [2, None])
  r = streamed(metrics.streaming_pearson_correlation(x[0], x[1]), [{x: batch} for batch in data])
  assert r == pytest.approx(np.corrcoef(np.hstack(data))[0, 1], abs=1e-3)


def test_concatenation_grows_up_to_its_limit():
  data, x = np.arange(24).reshape(2, 12), tf.placeholder(tf.int64, [2, None])
  batches = [{x: batch} for batch in np.split(data, [1, 2, 7, 11], 1)]
  np.testing.assert_array_equal(
    streamed(metrics.streaming_concat(x, -1, 10), batches), data[:, :10]
  )
