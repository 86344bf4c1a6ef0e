import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import opt


@pytest.fixture(autouse=True)
def session():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


@pytest.mark.parametrize("use_resource", [False, True])
@pytest.mark.parametrize(
  "make",
  [
    opt.LazyAdamOptimizer,
    opt.NadamOptimizer,
    opt.AdaMaxOptimizer,
    opt.AddSignOptimizer,
    opt.PowerSignOptimizer,
    lambda rate: opt.AdamWOptimizer(0.1, rate),
  ],
)
def test_sparse_steps_equal_dense_ones_and_spare_other_rows(make, use_resource, session):
  dense, sparse = (tf.Variable(x, use_resource=use_resource) for x in ([1.0], [1.0, 5.0]))
  loss = 2 * tf.sin(dense) + tf.reduce_sum(tf.sin(tf.gather(sparse, [0, 0])))
  step = make(0.1).minimize(loss)
  tf.global_variables_initializer().run()
  for _ in range(3):
    step.run()
  assert dense.eval()[0] < 0.9
  np.testing.assert_allclose(sparse.eval(), [dense.eval()[0], 5], rtol=1e-5)


def test_only_listed_variables_decay(session):
  a, b = tf.Variable(2.0), tf.Variable(2.0)
  decaying = opt.extend_with_decoupled_weight_decay(tf.train.GradientDescentOptimizer)
  step = decaying(0.25, learning_rate=0.5).minimize(a * b, decay_var_list=[a])
  tf.global_variables_initializer().run()
  step.run()
  assert session.run([a, b]) == [0.5, 1]


def test_a_swapping_saver_stores_averages(session, tmp_path):
  x = tf.Variable(4.0, name="x")
  optimizer = opt.MovingAverageOptimizer(tf.train.GradientDescentOptimizer(2.0), 0.5)
  step = optimizer.minimize(x + 0)
  tf.global_variables_initializer().run()
  step.run()
  path = optimizer.swapping_saver().save(session, str(tmp_path / "model"))
  assert [tf.train.load_variable(path, key) for key in ("x", "x/ExponentialMovingAverage")] == [
    3,
    2,
  ]


def test_scipy_keeps_to_bounds_and_constraints():
  x, losses = tf.Variable([7.0, 7.0], dtype=tf.float64), []
  loss = tf.reduce_sum(x * x)
  tf.global_variables_initializer().run()
  bounded = opt.ScipyOptimizerInterface(loss, var_to_bounds={x: ([1, -1], np.inf)})
  bounded.minimize(fetches=[loss], loss_callback=losses.append)
  np.testing.assert_allclose([*x.eval(), losses[0]], [1, 0, 98], atol=1e-4)
  opt.ScipyOptimizerInterface(loss, equalities=[x[0] + x[1] - 4], method="SLSQP").minimize()
  np.testing.assert_allclose(x.eval(), [2, 2], atol=1e-3)
