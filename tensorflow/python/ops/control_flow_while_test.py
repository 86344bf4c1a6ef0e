import collections

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import gen_control_flow_ops


def run(fetches, feeds=None):
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    return session.run(fetches, feeds)


def repeat(count, step, start, **options):
  return tf.while_loop(
    lambda i, x: i < count, lambda i, x: (i + 1, step(x)), (0, start), **options
  )[1]


def test_results_have_the_structure_of_the_body():
  Pair = collections.namedtuple("Pair", "a b")
  y = repeat(5, lambda s: {"p": Pair(s["p"].b, s["p"].a + s["p"].b)}, {"p": Pair(0, 1)})
  assert run(y) == {"p": Pair(5, 8)}
  count = lambda i: i < 3, lambda i: i + 1, [0]
  assert run(tf.while_loop(*count)) == 3
  assert run(tf.while_loop(*count, return_same_structure=True)) == [3]
  assert run(tf.while_loop(*count, maximum_iterations=2)) == 2


def test_a_body_runs_only_while_the_condition_holds():
  calls, outside, seen = tf.Variable(0), tf.constant(1), []

  def cond(i):
    seen.append(tf.minimum(i + 1, 1))
    return i < 3

  def body(i):
    with tf.control_dependencies([calls.assign_add(outside), calls.assign_add(seen[0])]):
      return i + 1

  with tf.control_dependencies([tf.while_loop(cond, body, [0], parallel_iterations=1)]):
    after = calls.read_value()
  assert run(after) == 6
  assert run(repeat(2, lambda x: outside, 0)) == 1


def test_a_body_can_wait_for_an_operation_outside():
  v = tf.Variable(0)
  update = v.assign_add(5)

  def step(x):
    with tf.control_dependencies([update]):
      return x + v.read_value()

  assert run(repeat(3, step, 0)) == 15


def test_shapes_may_change_only_as_declared():
  def grow(**options):
    return repeat(2, lambda x: tf.concat([x, x], 0), tf.ones([1]), **options)

  grown = grow(shape_invariants=(tf.TensorShape([]), tf.TensorShape([None])))
  assert (grown.shape.as_list(), run(grown).shape) == ([None], (4,))
  with pytest.raises(ValueError, match="use the `shape_invariants`"):
    grow()
  with pytest.raises(ValueError, match="not compatible with the initial shape"):
    grow(shape_invariants=(tf.TensorShape([]), tf.TensorShape([2])))
  with pytest.raises(TypeError, match="has type float32 after one iteration"):
    repeat(1, tf.to_float, 0)


def test_a_tensor_cannot_leak_out_of_a_loop():
  seen = []
  final = repeat(1, lambda x: seen.append(x + 1) or x, 0)
  for use in (lambda: seen[0] + 1, lambda: repeat(1, lambda x: seen[0], 0), lambda: tf.group(seen)):
    with pytest.raises(ValueError, match="in a while loop"):
      use()
  with pytest.raises(ValueError, match="fetchable"):
    run(seen[0])
  assert run(final + 1, {final: 4}) == 5


def test_gradients_reach_only_what_is_connected():
  x, other = tf.constant(2.0), tf.constant(1.0)
  y, _ = repeat(2, lambda s: (s[0] * s[0], s[1] * 2), (x, other))
  grads = tf.gradients(y, [x, other])
  assert (run(grads[0]), grads[1]) == (32, None)
  assert tf.gradients(repeat(2, tf.square, x, back_prop=False), x) == [None]
  with pytest.raises(TypeError, match="Second-order gradient"):
    tf.gradients(grads[0], x)


def test_two_gradients_of_one_loop_run_together_or_apart():
  x = tf.constant(2.0)
  y = repeat(3, lambda s: s * x, 1.0)
  first, second = tf.gradients(y, x)[0], tf.gradients(y * y, x)[0]
  assert [run(first), run(second), run([first, second])] == [12, 192, [12, 192]]


def test_gradients_use_the_condition_and_growing_shapes():
  x, seen = tf.constant([2.0]), []

  def cond(s):
    seen.append(s * x)
    return tf.size(s) < 4

  y = tf.while_loop(cond, lambda s: tf.concat([s, seen[0]], 0), [x], [tf.TensorShape([None])])
  assert run(tf.gradients(y, x)[0]) == [1 + 4 + 4 + 12]


def test_a_gathered_table_keeps_a_sparse_gradient():
  table, n = tf.Variable(np.ones([4, 2], np.float32)), tf.placeholder(tf.int32, [])
  _, y = tf.while_loop(
    lambda i, y: i < n, lambda i, y: (i + 1, y + tf.gather(table, i % 2)), (0, tf.zeros([2]))
  )
  (grad,) = tf.gradients(y, table)
  assert isinstance(grad, tf.IndexedSlices)
  assert run(tf.convert_to_tensor(grad)[:, 0], {n: 3}).tolist() == [2, 1, 0, 0]
  assert run(tf.convert_to_tensor(grad)[:, 0], {n: 0}).tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize("use_resource", [False, True])
def test_variables_get_gradients_through_loops_and_branches(use_resource):
  w = tf.Variable(2.0, use_resource=use_resource)
  y = repeat(4, lambda s: tf.cond(s < 7, lambda: s * w, lambda: s + 1), 1.0)
  assert run([y, *tf.gradients(y, w)]) == [9, 12]


def test_a_loop_can_descend_a_gradient():
  target = tf.constant(4.0)
  assert run(repeat(2, lambda x: x - 0.25 * tf.gradients((x - target) ** 2, x)[0], 0.0)) == 3
  inner = repeat(
    2, lambda s: s + tf.gradients(repeat(2, lambda t: t * target, 1.0), target)[0], 0.0
  )
  assert run(inner) == 16


def test_values_are_kept_only_for_wanted_gradients():
  x, weights = tf.constant([1.0]), tf.constant([3.0])
  y = repeat(2, lambda s: s * weights, x)
  (grad,) = tf.gradients(y, x)
  assert run(grad) == [9]
  assert not any(op.type == "ControlTrigger" for op in x.graph.get_operations())


def test_a_variable_can_go_round_a_loop_as_a_reference():
  v = tf.Variable(0)
  entered = gen_control_flow_ops.ref_enter(v, "frame")
  merged, _ = gen_control_flow_ops.ref_merge([entered, entered])
  limit, one = (gen_control_flow_ops.enter(n, "frame", is_constant=True) for n in (3, 1))
  going = gen_control_flow_ops.loop_cond(merged < limit)
  leaving, staying = gen_control_flow_ops.ref_switch(merged, going)
  merged.op._update_input(1, gen_control_flow_ops.ref_next_iteration(tf.assign_add(staying, one)))
  assert run(gen_control_flow_ops.ref_exit(leaving)) == 3
