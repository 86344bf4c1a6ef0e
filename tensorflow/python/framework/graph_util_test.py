import numpy as np
import pytest

import tensorflow as tf


def _run(graph_def, name, feeds=None):
  with tf.Graph().as_default(), tf.Session() as sess:
    tf.import_graph_def(graph_def, name="")
    return sess.run(f"{name}:0", feeds)


@pytest.mark.parametrize("use_resource", [False, True])
def test_freezing_reaches_into_conds_and_loops(graph, use_resource):
  table = tf.Variable([[1.0], [2.0], [3.0]], use_resource=use_resource)
  average = tf.Variable(1.0, use_resource=use_resource)
  training = tf.placeholder(tf.bool, [], "training")
  _, total = tf.while_loop(
    lambda i, _: i < 3, lambda i, x: (i + 1, x + tf.gather(table, i)), [0, tf.zeros([1])]
  )
  tf.add(
    total, tf.cond(training, lambda: tf.identity(average.assign_sub(0.5)), lambda: average + 0), "y"
  )
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"])
  assert not any("Var" in node.op or "Assign" in node.op for node in frozen.node)
  np.testing.assert_array_equal(_run(frozen, "y", {"training:0": False}), [7])


def test_listed_variables_stay(graph):
  tf.add(tf.Variable(1.0, name="a"), tf.Variable(2.0, name="b"), "y")
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for lists in (["a"], None), (None, ["b"]):
      frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"], *lists)
      assert [node.name for node in frozen.node if node.op == "VariableV2"] == ["b"]


def test_a_tensors_name_is_explained(graph):
  tf.constant(1, name="y")
  with pytest.raises(AssertionError, match="y:0 is not in graph: it names a tensor"):
    tf.graph_util.extract_sub_graph(graph.as_graph_def(), ["y:0"])


def test_training_nodes_go_but_pivots_stay(graph):
  x = tf.identity(tf.check_numerics(tf.placeholder(tf.float32, [], "x"), "bad"))
  tf.identity(tf.cond(x > 0, lambda: tf.constant(1), lambda: tf.constant(2)), "y")
  tidy = tf.graph_util.remove_training_nodes(graph.as_graph_def(), ["y"])
  kept = {node.name for node in tidy.node if node.op in ("Identity", "CheckNumerics")}
  assert kept == {"y", "cond/switch_t", "cond/switch_f"}
  assert _run(tidy, "y", {"x:0": -1}) == 2


def test_must_run_on_cpu(graph):
  ops = tf.constant(1).op, tf.constant(1.0).op, tf.Variable(1.0).op
  assert [tf.graph_util.must_run_on_cpu(op) for op in ops] == [True, False, False]
  assert tf.graph_util.must_run_on_cpu(ops[2].node_def, pin_variables_on_cpu=True)
