import pytest

import tensorflow as tf
from tensorflow.contrib import graph_editor as ge


@pytest.fixture
def chain():
  with tf.Graph().as_default(), tf.Session():
    x = tf.constant(2.0, name="x")
    square = tf.square(x, "square")
    yield x, square, tf.add(square, x, "sum")


def test_walks_and_filters(chain):
  x, square, total = chain
  assert ge.get_forward_walk_ops(x.op, False, stop_at_ts=[square]) in (
    [square.op, total.op],
    [total.op, square.op],
  )
  assert ge.get_backward_walk_ops(total, stop_at_ts=[x]) == [total.op, square.op]
  assert ge.filter_ts_from_regex([total.op], "^s") == [square, total]
  assert ge.select_ops("^s", x.op, graph=x.graph) == [square.op, total.op, x.op]
  assert ge.sgv(square.op, total.op).inputs == [x]


def test_a_copy_is_rerouted_alone(chain):
  x, square, total = chain
  copies, info = ge.copy_with_input_replacements(ge.sgv([total.op, square.op]), {}, dst_scope="c")
  assert ge.reroute_ts([tf.constant(3.0)], [x], can_modify=copies) == 2
  assert info.transformed(total).name == "c/sum:0"
  assert (total.eval(), info.transformed(total).eval()) == (6, 12)


def test_graph_replace(chain):
  x, square, total = chain
  replaced = ge.graph_replace({"total": total, "x": x}, {square: x * 5})
  assert replaced["x"] is x
  assert (replaced["total"].eval(), tf.gradients(replaced["total"], x)[0].eval()) == (12, 6)


def test_control_inputs(chain):
  _, square, total = chain
  first = tf.no_op()
  ge.add_control_inputs(total.op, [first, square.op])
  ge.remove_control_inputs(total.op, square.op)
  assert total.op.control_inputs == [first]
