import pytest

import tensorflow as tf


def test_a_head_a_clipped_optimizer_and_forwarded_keys(tmp_path):
  def data():
    return tf.data.Dataset.from_tensors(({"x": [0.75], "id": ["a"]}, [100.0]))

  extras = tf.contrib.estimator
  model = tf.estimator.LinearEstimator(
    extras.regression_head(),
    [tf.feature_column.numeric_column("x")],
    tmp_path,
    extras.clip_gradients_by_norm(tf.train.GradientDescentOptimizer(1.0), 1.0),
  )
  (row,) = extras.forward_features(model.train(data), "id").predict(data)
  assert (row["id"], row["predictions"][0]) == (b"a", pytest.approx(0.6 * 0.75 + 0.8))
  with pytest.raises(ValueError, match="Cannot forward 'y'"):
    next(extras.forward_features(model, "y").predict(data))


def test_forwarding_keeps_a_warm_start(tmp_path):
  def data():
    return tf.data.Dataset.from_tensors(({"x": [1.0]}, [100.0]))

  columns = [tf.feature_column.numeric_column("x")]
  trained = tf.estimator.LinearRegressor(columns, tmp_path / "a").train(data)
  started = tf.estimator.LinearRegressor(columns, tmp_path / "b", warm_start_from=tmp_path / "a")
  (row,) = tf.contrib.estimator.forward_features(started).predict(data)
  assert row["predictions"] == next(trained.predict(data))["predictions"] != 0
