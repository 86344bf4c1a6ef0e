import pytest

import tensorflow as tf
from tensorflow.python.training import moving_averages


@pytest.mark.parametrize("use_resource", [False, True])
def test_averages_start_from_a_variable_or_from_zero(use_resource):
  w, level = tf.Variable(8.0, name="w", use_resource=use_resource), tf.constant(4.0, name="level")
  plain = tf.train.ExponentialMovingAverage(0.75)
  debiased = tf.train.ExponentialMovingAverage(0.75, zero_debias=True, name="debiased")
  warming = tf.train.ExponentialMovingAverage(0.75, num_updates=0, name="warming")
  update = [plain.apply([w, level]), debiased.apply([level]), warming.apply([level])]
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    w.load(0)
    sess.run(update)
    averages = [plain.average(w), *(kind.average(level) for kind in (plain, debiased, warming))]
    assert sess.run(averages) == pytest.approx([6, 1, 4, 3.6])
  assert plain.variables_to_restore()["w/ExponentialMovingAverage"] is w
  assert tf.moving_average_variables() == [w]


def test_each_debiased_update_has_its_own_state():
  v = tf.Variable(0.0, name="v")
  for _ in range(2):
    moving_averages.assign_moving_average(v, 1.0, 0.5)
  names = [variable.op.name for variable in tf.global_variables()]
  assert names == ["v", "v/biased", "v/local_step", "v/biased_1", "v/local_step_1"]


def test_weighted_moving_average():
  value, weight = tf.placeholder(tf.float32, []), tf.placeholder(tf.float32, [])
  average = moving_averages.weighted_moving_average(value, 0.5, weight)
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    assert sess.run(average, {value: 1, weight: 2}) == 1
    assert sess.run(average, {value: 5, weight: 3}) == 4
