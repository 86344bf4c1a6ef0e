import numpy as np
import pytest

import tensorflow as tf

OPTIMIZERS = [
  (lambda: tf.train.GradientDescentOptimizer(0.1), []),
  (lambda: tf.train.MomentumOptimizer(0.1, 0.5, use_nesterov=True), ["momentum"]),
  (lambda: tf.train.AdamOptimizer(0.1), ["m", "v"]),
  (lambda: tf.train.AdagradOptimizer(0.1), ["accumulator"]),
  (lambda: tf.train.AdadeltaOptimizer(1.0, epsilon=0.01), ["accum", "accum_update"]),
  (lambda: tf.train.RMSPropOptimizer(0.1), ["momentum", "rms"]),
  (lambda: tf.train.RMSPropOptimizer(0.1, centered=True), ["mg", "momentum", "rms"]),
  (lambda: tf.train.FtrlOptimizer(0.1), ["accum", "linear"]),
  (lambda: tf.train.FtrlOptimizer(0.1, l2_shrinkage_regularization_strength=0.1), None),
  (lambda: tf.train.ProximalGradientDescentOptimizer(0.1, 0.1, 0.1), []),
  (lambda: tf.train.ProximalAdagradOptimizer(0.1, 0.1, 0.1, 0.1), ["accumulator"]),
  (lambda: tf.train.AdagradDAOptimizer(0.1, tf.train.get_or_create_global_step()), None),
]


def after(steps, step, fetches):
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(steps):
      sess.run(step)
    return sess.run(fetches)


@pytest.mark.parametrize("make, slot_names", OPTIMIZERS)
def test_every_form_of_an_optimizer_descends_alike(make, slot_names):
  optimizer, weights, loss = make(), [], 0
  for use_resource in False, True:
    dense, sparse = (tf.Variable(np.zeros((2, 3)), use_resource=use_resource) for _ in range(2))
    loss += 2 * tf.reduce_sum(tf.square(dense - 1))
    loss += tf.reduce_sum(tf.square(tf.gather(sparse, [0, 1, 1, 0]) - 1))
    weights += [dense, sparse]
  results = np.array(after(3, optimizer.minimize(loss), weights))
  assert 0.1 < results[0, 0, 0] < 1.5
  np.testing.assert_allclose(results, results[0, 0, 0])
  assert slot_names in (None, optimizer.get_slot_names())


def test_adam_names_its_state_and_corrects_its_bias():
  w, step = tf.Variable([1.0, -1.0], name="w"), tf.train.get_or_create_global_step()
  optimizer = tf.train.AdamOptimizer(0.25)
  train = optimizer.minimize(tf.reduce_sum(w * [3.0, -0.01]), step)
  names = [v.op.name for v in optimizer.variables()]
  assert names == ["beta1_power", "beta2_power", "w/Adam", "w/Adam_1"]
  assert (train.name, tf.get_collection(tf.GraphKeys.TRAIN_OP)) == ("Adam", [train])
  value, count = after(2, train, [w, step])
  np.testing.assert_allclose(value, [0.5, -0.5], rtol=1e-4)
  assert count == 2


@pytest.mark.parametrize("gate", [0, 1, 2])
def test_gradients_see_the_values_before_the_step(gate):
  a, b, unused = tf.Variable(2.0), tf.Variable(3.0), tf.Variable(4.0)
  step = tf.train.GradientDescentOptimizer(1.0).minimize(a * b, gate_gradients=gate)
  assert after(1, step, [a, b, unused]) == [-1, 1, 4]


@pytest.mark.parametrize("use_resource", [False, True])
def test_constraint_follows_the_update(use_resource):
  w = tf.Variable(1.0, constraint=lambda x: tf.maximum(x, 0.5), use_resource=use_resource)
  assert after(1, tf.train.GradientDescentOptimizer(2.0).minimize(w * 1), w) == 0.5


def test_slots_of_odd_variables():
  loose = tf.Variable([1.0, 1.0], validate_shape=False)
  with tf.variable_scope("s", partitioner=tf.fixed_size_partitioner(2), regularizer=tf.reduce_sum):
    whole = tf.get_variable("p", [4])
    optimizer = tf.train.AdagradOptimizer(1.0, 3.0)
    step = optimizer.minimize(tf.reduce_sum(loose) + tf.reduce_sum(whole))
  slot = optimizer.get_slot(list(whole)[1], "accumulator")
  assert (slot._save_slice_info.full_name, slot._save_slice_info.spec) == ("s/p/1/Adagrad", "4 2,2")
  assert len(tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)) == 2
  assert list(after(1, step, loose)) == [0.5, 0.5]


def test_a_subclass_needs_only_a_dense_update():
  class Sign(tf.train.Optimizer):
    def _apply_dense(self, grad, var):
      return var.assign_sub(tf.sign(grad))

  w = tf.Variable(5.0)
  assert after(2, Sign(False, "Sign").minimize(w * w), w) == 3


def test_bad_arguments():
  optimizer = tf.train.GradientDescentOptimizer(0.1)
  with pytest.raises(ValueError, match="No variables to optimize"):
    optimizer.minimize(tf.constant(1.0))
  w = tf.Variable(1.0)
  with pytest.raises(ValueError, match="No gradients provided"):
    optimizer.minimize(tf.constant(1.0))
  with pytest.raises(ValueError, match="No gradients provided"):
    optimizer.apply_gradients([(None, w)])
  with pytest.raises(ValueError, match="Invalid type tf.int32"):
    optimizer.minimize(tf.constant(1))


def test_global_step():
  assert tf.train.get_global_step() is None
  step = tf.train.create_global_step()
  assert (step.name, step.dtype.base_dtype, step.trainable) == ("global_step:0", tf.int64, False)
  assert tf.train.get_or_create_global_step() is step
  with pytest.raises(ValueError, match="already exists"):
    tf.train.create_global_step()
  with pytest.raises(TypeError, match="integer type"):
    tf.train.assert_global_step(tf.constant(1.0))
