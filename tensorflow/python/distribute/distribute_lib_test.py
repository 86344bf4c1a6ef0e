import pytest

import tensorflow as tf


def test_an_estimator_trains_on_the_strategys_device(tmp_path):
  def model_fn(features, mode):
    w = tf.get_variable("w", initializer=0.0)
    assert (w.device, tf.distribute.get_strategy()) == ("/device:CPU:0", strategy)
    loss = tf.square(w - features)
    step = tf.train.GradientDescentOptimizer(0.5).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=step)

  strategy = tf.contrib.distribute.MirroredStrategy(num_gpus=0)
  config = tf.estimator.RunConfig(tmp_path, train_distribute=strategy)
  model = tf.estimator.Estimator(model_fn, config=config).train(lambda: tf.constant(3.0), steps=1)
  assert model.get_variable_value("w") == 3
  assert not tf.distribute.has_strategy()


def test_the_one_replica():
  strategy = tf.distribute.OneDeviceStrategy("/cpu:0")

  def step(x):
    replica = tf.distribute.get_replica_context()
    assert replica.merge_call(lambda s: (s, tf.distribute.get_replica_context())) == (
      strategy,
      None,
    )
    return replica.all_reduce("sum", x)

  result = strategy.experimental_run_v2(step, [tf.constant([1.0, 3.0])])
  with tf.Session():
    assert strategy.reduce(tf.distribute.ReduceOp.MEAN, result, 0).eval() == 2


def test_several_devices_are_refused():
  with pytest.raises(NotImplementedError, match="GPU:1"):
    tf.contrib.distribute.MirroredStrategy(num_gpus=2)


@pytest.mark.parametrize(
  "kind", ["NcclAllReduce", "HierarchicalCopyAllReduce", "ReductionToOneDevice"]
)
def test_exchanges_only_move_values(kind):
  exchange = getattr(tf.distribute, kind)()
  tf.distribute.MirroredStrategy(cross_device_ops=exchange)
  (total,) = exchange.batch_reduce(tf.distribute.ReduceOp.SUM, [(tf.constant(3), "/cpu:0")])
  assert (total.device, tf.Session().run(total)) == ("/device:CPU:0", 3)


def test_contexts():
  strategy, is_across = tf.distribute.MirroredStrategy(), tf.distribute.in_cross_replica_context
  assert not strategy.experimental_run_v2(is_across)
  assert tf.distribute.get_replica_context().merge_call(lambda _: is_across())
  make = strategy.experimental_distribute_datasets_from_function
  dataset = make(lambda given: tf.data.Dataset.range(9).batch(given.get_per_replica_batch_size(2)))
  assert tf.Session().run(dataset.make_one_shot_iterator().get_next()).tolist() == [0, 1]
  with pytest.raises(ValueError, match="3 is not divisible"):
    tf.distribute.InputContext(num_replicas_in_sync=2).get_per_replica_batch_size(3)
