"""Keras models as Estimators."""

import numpy as np
import pytest

import tensorflow as tf

keras = tf.keras
X = np.random.RandomState(0).rand(8, 3)
Y = X.sum(1)


@pytest.mark.parametrize("optimizer", [keras.optimizers.Adam, tf.train.AdamOptimizer])
def test_an_estimator_trains_as_the_model_does(tmp_path, optimizer):
  layers = [keras.layers.Dense(2, input_shape=(3,)), keras.layers.BatchNormalization()]
  model = keras.Sequential([*layers, keras.layers.Dense(1, name="sum")])
  model.compile(optimizer(), "mse", [keras.metrics.MeanAbsoluteError("error")])
  estimator = keras.estimator.model_to_estimator(model, model_dir=str(tmp_path))

  def batch():
    return tf.data.Dataset.from_tensors(({"dense_input": X}, Y))

  results = estimator.train(batch).train(batch).evaluate(batch)
  model.fit(X, Y, epochs=2, verbose=0)
  assert results["global_step"] == 2
  np.testing.assert_allclose([results["loss"], results["error"]], model.test_on_batch(X, Y), 1e-2)
  np.testing.assert_allclose(
    [p["sum"] for p in estimator.predict(batch)], model.predict(X), atol=0.01
  )
