import pytest

import tensorflow as tf

tpu = tf.contrib.tpu


def test_runs_without_a_tpu(tmp_path):
  seen = []

  def model_fn(features, mode, params):
    total = tf.get_variable("total", initializer=0.0)
    loss = -total * tf.reduce_sum(features)
    optimizer = tpu.CrossShardOptimizer(tf.train.GradientDescentOptimizer(1))
    return tpu.TPUEstimatorSpec(
      mode,
      loss=loss,
      train_op=optimizer.minimize(loss, tf.train.get_global_step()),
      eval_metrics=(lambda x: {"size": tf.metrics.mean(tf.size(x))}, [features]),
      host_call=(lambda x: tf.py_func(lambda v: seen.append(len(v)), [x], []), {"x": features}),
    )

  def input_fn(params):
    return tf.ones([params["batch_size"]])

  config = tpu.RunConfig(tpu.TPUConfig(num_shards=8), model_dir=tmp_path)
  model = tpu.TPUEstimator(model_fn, None, config, None, False, 4, 3).train(input_fn, steps=2)
  assert model.evaluate(input_fn, 1) == {"global_step": 2, "loss": -24, "size": 3}
  assert seen == [4, 4, 3]


def test_tpus_are_refused():
  with pytest.raises(NotImplementedError, match="use_tpu=True"):
    tpu.TPUEstimator(lambda features: None, config=tpu.RunConfig())
  with pytest.raises(NotImplementedError, match="TPUClusterResolver"):
    tf.contrib.cluster_resolver.TPUClusterResolver("name")


def test_bfloat16_variables_are_stored_as_float32():
  with tpu.bfloat16_scope():
    assert tf.get_variable("v", [], tf.bfloat16).dtype == tf.bfloat16
  assert tf.global_variables()[0].dtype.base_dtype == tf.float32
