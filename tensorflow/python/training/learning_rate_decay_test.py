import math

import pytest

import tensorflow as tf

train = tf.train


@pytest.mark.parametrize(
  "schedule, expected",
  [
    (lambda s: train.exponential_decay(2.0, s, 4, 0.25), {0: 2, 2: 1, 8: 0.125}),
    (lambda s: train.exponential_decay(2.0, s, 4, 0.25, staircase=True), {3: 2, 4: 0.5}),
    (lambda s: train.natural_exp_decay(1.0, s, 4, 2.0), {2: 1 / math.e}),
    (lambda s: train.inverse_time_decay(1.0, s, 4, 2.0), {6: 0.25}),
    (lambda s: train.polynomial_decay(5.0, s, 4, 1.0, 2.0), {0: 5, 2: 2, 9: 1}),
    (lambda s: train.polynomial_decay(5.0, s, 4, 1.0, cycle=True), {0: 5, 4: 1, 6: 2}),
    (lambda s: train.cosine_decay(2.0, s, 4, 0.5), {0: 2, 2: 1.5, 9: 1}),
    (lambda s: train.cosine_decay_restarts(1.0, s, 4, m_mul=0.5), {2: 0.5, 4: 0.5, 8: 0.25}),
    (lambda s: train.cosine_decay_restarts(1.0, s, 4, t_mul=1.0), {4: 1, 10: 0.5}),
    (lambda s: train.linear_cosine_decay(1.0, s, 4), {0: 1.001, 2: 0.251, 9: 0.001}),
    (lambda s: train.noisy_linear_cosine_decay(1.0, s, 4, 0.0), {2: 0.251}),
    (lambda s: train.piecewise_constant(s, [2, 4], [3.0, 2.0, 1.0]), {2: 3, 3: 2, 4: 2, 5: 1}),
  ],
)
def test_schedule(schedule, expected):
  step = train.get_or_create_global_step()
  rate = schedule(step)
  with tf.Session() as sess:
    assert {n: sess.run(rate, {step: n}) for n in expected} == pytest.approx(expected, abs=1e-6)


def test_bad_arguments():
  with pytest.raises(ValueError, match="global_step is required"):
    train.exponential_decay(1.0, None, 4, 0.5)
  with pytest.raises(ValueError, match="1 less than"):
    train.piecewise_constant(0, [1], [1.0])
