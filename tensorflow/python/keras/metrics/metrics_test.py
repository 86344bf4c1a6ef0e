"""Losses and metrics."""

import numpy as np
import pytest

import tensorflow as tf

backend, losses, metrics = tf.keras.backend, tf.keras.losses, tf.keras.metrics
TRUE, PRED = np.float32([[0, 1], [1, 0]]), np.float32([[0.2, 0.8], [0.4, 0.6]])


@pytest.mark.parametrize(
  ("name", "per_sample"),
  [
    ("MeanSquaredError", [0.04, 0.36]),
    ("MeanAbsoluteError", [0.2, 0.6]),
    ("Hinge", [0.7, 1.1]),
    ("CategoricalHinge", [0.4, 1.2]),
    ("BinaryCrossentropy", -np.log([0.8, 0.4])),
    ("CategoricalCrossentropy", -np.log([0.8, 0.4])),
    ("KLDivergence", -np.log([0.8, 0.4])),
    ("CosineSimilarity", [0.8 / 0.68**0.5, 0.4 / 0.52**0.5]),
  ],
)
def test_a_loss_divides_by_the_count_and_a_metric_by_the_weights(name, per_sample):
  total = np.dot(per_sample, [1, 3])
  for module, divisor in (losses, 2), (metrics, 4):
    measure = module.get(module.serialize(getattr(module, name)()))
    assert backend.eval(measure(TRUE, PRED, [1, 3])) == pytest.approx(total / divisor, 1e-4)


@pytest.mark.parametrize(
  ("name", "options", "expected"),
  [
    ("CategoricalAccuracy", {}, 0.5),
    ("BinaryAccuracy", {"threshold": 0.7}, 0.75),
    ("TopKCategoricalAccuracy", {"k": 2}, 1),
    ("FalsePositives", {"thresholds": [0.1, 0.5]}, [2, 1]),
    ("Precision", {"thresholds": 0.3}, 2 / 3),
    ("Recall", {"top_k": 1, "class_id": 1}, 1),
    ("AUC", {}, 0.75),
    ("SensitivityAtSpecificity", {"specificity": 1}, 0.5),
    ("RootMeanSquaredError", {}, 0.2**0.5),
    ("MeanIoU", {"num_classes": 2}, 0.25),
  ],
)
def test_metrics(name, options, expected):
  metric = metrics.get(metrics.serialize(getattr(metrics, name)(**options)))
  np.testing.assert_allclose(backend.eval(metric(TRUE, PRED)), expected, 1e-5)


def test_a_subclass_accumulates_even_if_it_returns_no_update():
  class Count(metrics.Metric):
    def __init__(self):
      super().__init__()
      self.seen = self.add_weight("seen")

    def update_state(self, values):
      self.seen.assign_add(tf.reduce_sum(values))

    def result(self):
      return self.seen

  metric = Count()
  result = metric(TRUE)
  assert [backend.eval(result), backend.eval(result)] == [2, 4]
  metric.reset_states()
  assert backend.eval(metric.result()) == 0
