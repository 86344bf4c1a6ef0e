import re

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import training


@pytest.fixture(autouse=True)
def session():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


def hparams():
  return training.HParams(steps=1, rate=0.1, name="", sizes=[1, 2], wide=True)


def test_hparams_keep_their_types():
  parsed = hparams().parse("rate=2, name=a b,sizes[1]=7,wide=false")
  assert parsed.values() == {"steps": 1, "rate": 2, "name": "a b", "sizes": [1, 7], "wide": False}
  assert type(parsed.rate) is float
  assert hparams().parse_json("\ufeff" + parsed.to_json()).values() == parsed.values()


@pytest.mark.parametrize(
  "text, message",
  [
    ("steps=1.5", "Could not parse hparam 'steps'"),
    ("steps=1,steps=2", "Multiple assignments"),
    ("other=1", "Unknown hyperparameter type for other"),
    ("sizes=3", "Must pass a list"),
    ("sizes[2]=3", "sizes[2] is not an element"),
    ("steps", "Malformed"),
  ],
)
def test_bad_hparams(text, message):
  with pytest.raises(ValueError, match=re.escape(message)):
    hparams().parse(text)


def test_training_and_evaluation(tmp_path):
  x = tf.Variable(10.0, name="x")
  step = training.create_train_op(
    x * x,
    tf.train.GradientDescentOptimizer(1.0),
    transform_grads_fn=training.clip_gradient_norms_fn(2),
  )
  training.train(step, str(tmp_path), hooks=[tf.train.StopAtStepHook(3)])
  with tf.Graph().as_default():
    count, update = tf.contrib.metrics.count([0])
    tf.summary.scalar("count", count)
    hooks = [training.StopAfterNEvalsHook(5), training.SummaryAtEndHook(str(tmp_path / "eval"))]
    final = [tf.Variable(0.0, name="x"), count]
    result = training.evaluate_repeatedly(
      str(tmp_path), eval_ops=update, final_ops=final, hooks=hooks, eval_interval_secs=0, timeout=0
    )
  assert result == [4, 5]
  events = tf.train.summary_iterator(str(next((tmp_path / "eval").iterdir())))
  assert [(e.step, v.simple_value) for e in events for v in e.summary.value] == [(3, 5)]


def test_bucketing_groups_by_length_and_loses_nothing(session):
  length = tf.train.range_input_producer(9, num_epochs=1, shuffle=False).dequeue()
  batch = training.bucket_by_sequence_length(
    length,
    {"ones": tf.ones([length])},
    2,
    [3, 7],
    dynamic_pad=True,
    allow_smaller_final_batch=True,
    keep_input=length > 0,
  )
  tf.local_variables_initializer().run()
  coordinator, groups = tf.train.Coordinator(), []
  threads = tf.train.start_queue_runners(session, coordinator)
  with pytest.raises(tf.errors.OutOfRangeError):
    while True:
      lengths, features = session.run(batch)
      np.testing.assert_array_equal(features["ones"].sum(1), lengths)
      groups.append(lengths.tolist())
  coordinator.request_stop()
  coordinator.join(threads)
  assert sorted(groups) == [[1, 2], [3, 4], [5, 6], [7, 8]]


def test_variables_go_to_the_emptiest_server():
  strategy = training.GreedyLoadBalancingStrategy(2, training.byte_size_load_fn)
  with tf.device(tf.train.replica_device_setter(2, ps_strategy=strategy)):
    devices = [tf.Variable(tf.zeros([n]), use_resource=n == 9).device for n in (9, 2, 8, 1)]
  assert [device[-1] for device in devices] == list("0110")


def test_hparams_print_as_they_are_parsed():
  hparams = tf.contrib.training.HParams(b=[1, 2], a="x")
  assert str(hparams) == "b=[1, 2],a=x"
  assert repr(hparams) == "HParams([('a', 'x'), ('b', [1, 2])])"
