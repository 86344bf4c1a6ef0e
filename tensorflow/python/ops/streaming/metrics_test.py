import numpy as np
import pytest

import tensorflow as tf

RNG = np.random.default_rng(0)
SCORES, WEIGHTS = RNG.random([2, 40], np.float32)
TRUTH = RNG.random(40) < SCORES


def streamed(metric, *columns, **options):
  """Feeds the columns in two batches, through placeholders of unknown rank."""
  inputs = [tf.placeholder(column.dtype) for column in columns]
  value, update = metric(*inputs[:-1], weights=inputs[-1], **options)
  with tf.Session() as session:
    session.run(tf.local_variables_initializer())
    for rows in np.split(np.arange(len(columns[0])), [1]):
      session.run(update, {x: column[rows] for x, column in zip(inputs, columns)})
    return session.run(value)


def test_means_and_rates():
  said = SCORES > 0.5
  for metric, values, weights in [
    (tf.metrics.accuracy, said == TRUTH, WEIGHTS),
    (tf.metrics.precision, TRUTH, WEIGHTS * said),
    (tf.metrics.recall, said, WEIGHTS * TRUTH),
  ]:
    expected = np.average(values, weights=weights)
    assert streamed(metric, TRUTH[:, None], said, WEIGHTS) == pytest.approx(expected, rel=1e-5)


def test_thresholds_are_exclusive_and_in_any_order():
  thresholds = [0.7, float(SCORES[TRUTH][0]), 0.0, 0.7]
  counts = streamed(
    tf.metrics.true_positives_at_thresholds, TRUTH, SCORES, WEIGHTS, thresholds=thresholds
  )
  np.testing.assert_allclose(
    counts, [WEIGHTS[TRUTH & (t < SCORES)].sum() for t in thresholds], rtol=1e-5
  )


def test_auc_is_the_chance_of_ranking_a_pair_rightly():
  pairs = np.outer(WEIGHTS[TRUTH], WEIGHTS[~TRUTH])
  expected = np.average(SCORES[TRUTH][:, None] > SCORES[~TRUTH], weights=pairs)
  area = streamed(tf.metrics.auc, TRUTH, SCORES, WEIGHTS, thresholds=SCORES.tolist())
  assert area == pytest.approx(expected, abs=1e-4)
  with pytest.raises(tf.errors.InvalidArgumentError, match=r"predictions must be in \[0, 1\]"):
    streamed(tf.metrics.auc, TRUTH, SCORES + 1, WEIGHTS)


def test_classes():
  columns = np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1]), np.ones(4)
  assert streamed(tf.metrics.mean_iou, *columns, num_classes=3) == pytest.approx(7 / 12)
  assert streamed(tf.metrics.mean_per_class_accuracy, *columns, num_classes=2) == 0.75


def test_rankings():
  columns = np.array([[0, 2], [1, 3]]), np.float32([[4, 3, 2, 1], [4, 3, 1, 2]]), np.ones(2)
  assert streamed(tf.metrics.precision_at_k, *columns, k=3) == pytest.approx(2 / 3)
  assert streamed(tf.metrics.recall_at_k, *columns, k=1) == 0.25
  assert streamed(tf.metrics.precision_at_k, *columns, k=2, class_id=1) == 0.5
  assert streamed(tf.metrics.average_precision_at_k, *columns, k=3) == pytest.approx(17 / 24)


def test_variables_and_collections():
  tf.metrics.mean(SCORES)
  value, update = tf.metrics.precision(TRUTH, TRUTH, None, ["values"], ["updates"])
  assert (tf.get_collection("values"), tf.get_collection("updates")) == ([value], [update])
  assert [v.op.name for v in tf.get_collection(tf.GraphKeys.METRIC_VARIABLES)] == [
    "mean/total",
    "mean/count",
    "precision/true_positives/count",
    "precision/false_positives/count",
  ]
  assert not tf.global_variables()
