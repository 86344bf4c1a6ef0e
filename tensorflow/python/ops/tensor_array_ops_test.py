import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import gen_data_flow_ops


def run(fetches, feeds=None):
  with tf.Session() as session:
    return session.run(fetches, feeds)


def pair(**options):
  return tf.TensorArray(tf.float32, 2, **options)


@pytest.mark.parametrize("rows", [np.float32([[1, 2], [3, 4]]), np.array([[b"a"], [b"b"]], object)])
def test_values_come_back(rows):
  array = tf.TensorArray(tf.as_dtype(rows.dtype), 2, clear_after_read=False).unstack(rows)
  assert array.stack().shape.as_list() == [None, rows.shape[1]]
  found = run([array.stack(), array.gather([1, 1]), array.read(0), array.concat(), array.size()])
  for value, expected in zip(found, [rows, rows[[1, 1]], rows[0], rows.ravel(), 2]):
    np.testing.assert_array_equal(value, expected)


def test_gaps_are_zeros_and_arrays_can_grow():
  assert run(pair(dynamic_size=True).write(3, 5.0).stack()).tolist() == [0, 0, 0, 5]
  assert run(tf.TensorArray(tf.int32, 0, element_shape=[2]).stack()).shape == (0, 2)
  assert run(pair(infer_shape=False).split([1.0, 2, 3], [1, 2]).read(1)).tolist() == [2, 3]


def after_closing():
  array = pair()
  with tf.control_dependencies([array.close()]):
    return array.size()


@pytest.mark.parametrize(
  ("build", "text"),
  [
    (lambda: pair().write(0, 1.0).write(0, 1.0).flow, "already been written"),
    (lambda: pair().write(2, 1.0).flow, "not resizeable and size is: 2"),
    (lambda: pair(dynamic_size=True).write(-1, 1.0).flow, "negative"),
    (lambda: pair().write(0, tf.constant(1)).flow, "trying to write dtype int32"),
    (lambda: pair().write(0, 1.0).read(2), "array size is: 2"),
    (lambda: pair().write(0, 1.0).gather([0, 0]), "clear_after_read"),
    (lambda: pair().read(0), "never written"),
    (lambda: pair(infer_shape=False).write(0, 1.0).write(1, [1.0]).stack(), "inconsistent shapes"),
    (lambda: pair().split([1.0, 2.0], [1, 2]).flow, "sum of lengths"),
    (lambda: pair(infer_shape=False).unstack([1.0, 2.0]).concat(), "scalar shape at index 0"),
    (lambda: tf.TensorArray(tf.float32, -1).size(), "Size should be >= 0"),
    (after_closing, "already been closed"),
  ],
)
def test_misuse_is_an_error(build, text):
  with pytest.raises(tf.errors.InvalidArgumentError, match=text):
    run(build())


def test_each_branch_may_make_its_own_array():
  array = tf.cond(tf.constant(False), lambda: pair().write(0, 1.0), lambda: pair().write(1, 2.0))
  assert run(array.stack()).tolist() == [0, 2]


def test_gradients_of_every_access_to_second_order():
  x = tf.placeholder(tf.float64, [3, 2])
  rows = tf.TensorArray(tf.float64, 3, clear_after_read=False).scatter([2, 0, 1], x * x)
  parts = tf.TensorArray(tf.float64, 2, infer_shape=False).split(x, [1, 2])
  grown = tf.TensorArray(tf.float64, 0, dynamic_size=True).write(0, x[0]).write(1, x[1])
  y = rows.gather([1, 1, 0]) * rows.read(1) + parts.concat() * grown.read(1)
  (grad,) = tf.gradients(y * y, x)
  with tf.Session():
    for tensor in y, grad:
      assert tf.test.compute_gradient_error(x, [3, 2], tensor, [3, 2], delta=1e-6) < 1e-6


def test_stacks():
  def steps(*actions):
    stack, last = gen_data_flow_ops.stack_v2(2, tf.int32), []
    for action in actions:
      with tf.control_dependencies(last):
        last = [action(stack)]
    return last[0]

  def push(value):
    return lambda stack: gen_data_flow_ops.stack_push_v2(stack, value)

  def pop(stack):
    return gen_data_flow_ops.stack_pop_v2(stack, tf.int32)

  assert run(steps(push(1), push(2), pop, pop)) == 1
  for text, actions in {
    "empty": [pop],
    "overflowed": [push(1)] * 3,
    "holds int32": [push(1.0)],
    "closed": [gen_data_flow_ops.stack_close_v2, push(1)],
  }.items():
    with pytest.raises(tf.errors.InvalidArgumentError, match=text):
      run(steps(*actions))
