import threading

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.framework.op_def_library import apply_op
from tensorflow.python.kernel_tests import training_cases
from tensorflow.python.kernel_tests.samples import Sample
from tensorflow.python.training import training_ops


@pytest.mark.parametrize("update", training_cases.UPDATES, ids=lambda update: update.op)
def test_resource_op(update):
  for args in update.samples():
    sample = Sample(f"Resource{update.op}", args, tf.float32)
    values = [item.value.copy() for item in sample.inputs]
    count = sum(item.is_variable for item in sample.inputs)
    with tf.Graph().as_default(), tf.Session() as sess:
      variables = [tf.Variable(value, use_resource=True) for value in values[:count]]
      inputs = (*(variable.handle for variable in variables), *values[count:])
      sess.run(tf.global_variables_initializer())
      sess.run(apply_op(f"Resource{update.op}", None, inputs, args.attrs))
      update.reference(*values, **args.attrs)
      for actual, expected in zip(sess.run(variables), values):
        np.testing.assert_allclose(actual, expected, rtol=2e-5, atol=2e-5)


def test_large_updates_are_shared_among_threads_without_loss():
  rng = np.random.default_rng(0)
  start, grad = rng.random((2, 1001, 131), np.float32)
  rows = rng.integers(0, 50, len(grad))
  var, accum = tf.Variable(start), tf.Variable(start)
  expected = [start.copy(), start.copy()]
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(training_ops.apply_adagrad(var, accum, 0.1, grad))
    sess.run(training_ops.sparse_apply_adagrad(var, accum, 0.1, grad, rows))
    for row, g in [(..., grad), *zip(rows, grad)]:
      expected[0][row], expected[1][row] = training_cases.adagrad(
        g, expected[0][row], expected[1][row], 0.1
      )
    np.testing.assert_allclose(sess.run([var, accum]), expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("use_resource", [False, True])
def test_locked_updates_lose_nothing_and_never_deadlock(use_resource):
  a, b = (tf.Variable(np.zeros(20000, "f"), use_resource=use_resource) for _ in range(2))
  apply = training_ops.resource_apply_momentum if use_resource else training_ops.apply_momentum
  ones = np.ones(20000, "f")
  # With no rate and full momentum, each step adds one to its second variable.
  steps = [
    tf.group(apply(x._storage, y._storage, 0.0, ones, 1.0, use_locking=True))
    for x, y in [(a, b), (b, a)] * 2
  ]
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(apply(a._storage, a._storage, 0.0, 0 * ones, 1.0, use_locking=True))
    threads = [
      threading.Thread(target=lambda step=step: [sess.run(step) for _ in range(100)])
      for step in steps
    ]
    for thread in threads:
      thread.start()
    for thread in threads:
      thread.join()
    np.testing.assert_array_equal(sess.run([a, b]), 200)


@pytest.mark.parametrize(
  "lr, l1, text", [(0.0, 0.0, "lr is not a positive"), (1.0, -1.0, "l1 regularization strength")]
)
def test_ftrl_refuses_settings_that_would_give_nonsense(lr, l1, text):
  var, accum, linear = (tf.Variable([1.0]) for _ in range(3))
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    with pytest.raises(tf.errors.InvalidArgumentError, match=text):
      sess.run(training_ops.apply_ftrl(var, accum, linear, [1.0], lr, l1, 0.0, -0.5))
