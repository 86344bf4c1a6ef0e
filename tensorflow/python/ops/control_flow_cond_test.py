import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import control_flow_ops


def run(fetches, feeds=None):
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    return session.run(fetches, feeds)


def test_group_waits_for_nested_inputs_on_several_devices():
  counters = []
  for device in "/cpu:0", "/cpu:1":
    with tf.device(device):
      counters.append(tf.Variable(0))
  both = tf.group({"a": counters[0].assign_add(1)}, [counters[1].assign_add(2)], name="both")
  assert both.name == "both"
  with tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as session:
    session.run(tf.global_variables_initializer())
    session.run([both, tf.group()])
    assert session.run(counters) == [1, 2]
  with pytest.raises(TypeError, match="expected Tensor arguments"):
    tf.group(None)


def test_tuple_holds_each_value_back_until_all_are_done():
  v = tf.Variable(0)
  one, nothing, _ = tf.tuple([tf.constant(1), None, v.assign(5)])
  assert nothing is None
  assert run(control_flow_ops.with_dependencies([one], v.read_value()) + one) == 6
  with pytest.raises(ValueError, match="at least one Tensor"):
    tf.tuple([None])


def test_raw_switch_and_merge_route_values_and_gradients():
  x, pred = tf.constant(3.0), tf.placeholder(tf.bool, [])
  if_false, if_true = control_flow_ops.switch(x, pred)
  y, index = control_flow_ops.merge([if_false * 5.0, if_true * if_true])
  fetches = [y, index, *tf.gradients(y, x)]
  assert run(fetches, {pred: False}) == [15, 0, 5]
  assert run(fetches, {pred: True}) == [9, 1, 6]


@pytest.mark.parametrize(("flag", "expected"), [(True, [1, 0]), (False, [0, 10])])
def test_only_the_chosen_branch_has_effects(flag, expected):
  a, b = tf.Variable(0), tf.Variable(0)
  done = tf.cond(tf.constant(flag), lambda: a.assign_add(1), lambda: b.assign_add(10))
  with tf.control_dependencies([done]):
    after = [a.read_value(), b.read_value()]
  assert run(after) == expected


def test_a_branch_follows_enclosing_control_dependencies():
  v, pred = tf.Variable(1), tf.constant(True)
  with tf.control_dependencies([v.assign(7)]):
    y = tf.cond(pred, v.read_value, lambda: 0)
  assert run(y) == 7


def test_cond_returns_structures_operations_and_sparse_values():
  pred = tf.placeholder(tf.bool, [])

  def branch(n):
    sparse = tf.SparseTensor([[0]] * n, [1.0] * n, [4])
    return {"dense": tf.zeros([n, 3]), "op": tf.no_op(), "sparse": sparse}

  y = tf.cond(pred, lambda: branch(1), lambda: branch(2))
  assert y["dense"].shape.as_list() == [None, 3]
  found = run(y, {pred: False})
  assert (found["dense"].shape, found["op"], len(found["sparse"].values)) == ((2, 3), False, 2)
  assert isinstance(tf.cond(pred, lambda: [1], lambda: [2]), tf.Tensor)
  assert isinstance(tf.cond(pred, lambda: [1], lambda: [2], strict=True), list)


@pytest.mark.parametrize(
  ("yes", "no", "error", "text"),
  [
    (lambda: 1, lambda: 1.0, ValueError, "same type: int32, float32"),
    (lambda: (1, 2), lambda: 1, ValueError, "Incompatible return"),
    (lambda: (1, 2), lambda: [1, 2], TypeError, "Incompatible return"),
    (lambda: None, lambda: None, ValueError, "must have a return value"),
    (1, lambda: 1, TypeError, "true_fn must be callable"),
  ],
)
def test_cond_refuses_branches_that_do_not_match(yes, no, error, text):
  with pytest.raises(error, match=text):
    tf.cond(tf.constant(True), yes, no)
  assert run(tf.constant(1)) == 1  # No context is left open.


def test_case_and_switch_case():
  n = tf.placeholder(tf.int32, [])
  pairs = [(n > 5, lambda: 10), (n > 2, lambda: 20)]
  choices = [tf.case(pairs, lambda: 30), tf.case(pairs), tf.switch_case(n, [lambda: 1, lambda: 2])]
  assert [run(choices, {n: i}) for i in (0, 3, 9)] == [[30, 20, 1], [20, 20, 2], [10, 10, 2]]
  with pytest.raises(tf.errors.InvalidArgumentError, match="more than 1 conditions"):
    run(tf.case(pairs, lambda: 30, exclusive=True), {n: 9})


@pytest.mark.parametrize(("at", "expected"), [(2.0, [8, 12, 12]), (-3.0, [9, -6, 2])])
def test_gradients_of_any_order_follow_the_branch(at, expected):
  x = tf.placeholder(tf.float32)
  y = tf.cond(x > 0, lambda: x * x * x, lambda: x * x)
  (first,) = tf.gradients(y, x)
  assert run([y, first, *tf.gradients(first, x)], {x: at}) == expected


def test_a_sparse_gradient_passes_through_a_branch():
  table, pred = tf.Variable(tf.ones([3, 2])), tf.placeholder(tf.bool, [])
  y = tf.cond(pred, lambda: tf.gather(table, [2, 2]), lambda: tf.ones([2, 2]))
  (grad,) = tf.gradients(y, table)
  assert isinstance(grad, tf.IndexedSlices)
  dense = tf.convert_to_tensor(grad)
  np.testing.assert_array_equal(run(dense, {pred: True}), [[0, 0], [0, 0], [2, 2]])
  np.testing.assert_array_equal(run(dense, {pred: False}), np.zeros([3, 2]))


def test_gradients_can_be_taken_inside_a_branch():
  x = tf.constant(3.0)
  outside = tf.cond(x > 0, lambda: x * x, lambda: x)
  assert run(tf.cond(x > 1, lambda: tf.gradients(outside * x, x), lambda: 0.0)) == 27
