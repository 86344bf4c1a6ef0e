import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.framework import meta_graph


def _repeat(count, body, x, **options):
  return tf.while_loop(lambda i, _: i < count, lambda i, h: (i + 1, body(i, h)), [0, x], **options)[
    1
  ]


def _cond_in_loop(x):
  return _repeat(4, lambda i, h: tf.cond(i > 1, lambda: tf.sin(h) * x, lambda: h * h), x)


MODELS = {
  "loop": lambda x: _repeat(3, lambda i, h: tf.tanh(h * x), x),
  "cond_in_loop": _cond_in_loop,
  "nested": lambda x: _repeat(3, lambda i, h: _repeat(i, lambda j, g: tf.sin(g * h), h + x), x),
  "loop_in_cond": lambda x: tf.cond(x[0] > 0, lambda: _cond_in_loop(x), lambda: x * 3),
  "scan": lambda x: tf.scan(lambda total, item: total * item + x[0], x),
  "shape_only": lambda x: tf.cond(x[0] > 0, lambda: tf.ones(tf.shape(x)), lambda: x * x),
}


def _values(tensors, x="x:0"):
  with tf.Session() as sess:
    return [sess.run(tensors, {x: value}) for value in ([0.5, 0.7], [-0.3, 0.9])]


@pytest.mark.parametrize("route", ["bare", "pruned", "twice", "in_loop"])
@pytest.mark.parametrize("model", MODELS)
def test_gradients_survive_an_import(graph, model, route):
  with tf.Graph().as_default() as source:
    x = tf.placeholder(tf.float32, [None], "x")
    y = tf.identity(MODELS[model](x), "y")
    graph_def = source.as_graph_def()
    expected = _values([y, *tf.gradients(y, x)])
  if route == "pruned":
    graph_def = tf.graph_util.extract_sub_graph(graph_def, ["y"])
  if route == "twice":
    with tf.Graph().as_default():
      tf.import_graph_def(graph_def, name="")
      graph_def = meta_graph.export_scoped_meta_graph()[0].graph_def
  x = tf.placeholder(tf.float32, [None], "x")

  def apply(value):
    return tf.import_graph_def(graph_def, {"x:0": value}, ["y:0"])[0]

  y = _repeat(1, lambda _, h: tf.reshape(apply(h), [-1]), x) if route == "in_loop" else apply(x)
  np.testing.assert_allclose(_values([y, *tf.gradients(y, x)]), expected, rtol=1e-5)


def test_an_imported_gradient_loop_is_not_differentiated_again(graph):
  with tf.Graph().as_default() as source:
    x = tf.placeholder(tf.float32, [2], "x")
    tf.identity(tf.gradients(MODELS["loop"](x), x)[0], "slope")
  x, slope = tf.import_graph_def(source.as_graph_def(), None, ["x:0", "slope:0"])
  with pytest.raises(TypeError, match="Second-order"):
    tf.gradients(slope, x)


def test_back_prop_is_stored(graph):
  with tf.Graph().as_default():
    x = tf.placeholder(tf.float32, [], "x")
    tf.add_to_collection("ends", x)
    tf.add_to_collection("ends", _repeat(2, lambda _, h: h * h, x, back_prop=False))
    stored, _ = meta_graph.export_scoped_meta_graph()
  meta_graph.import_scoped_meta_graph(stored, import_scope="copy")
  x, y = tf.get_collection("ends")
  assert tf.gradients(y, x) == [None]


def test_contexts_are_stored_as_tensorflow_reads_them(graph):
  from tensorflow.core.protobuf import control_flow_pb2

  _cond_in_loop(tf.placeholder(tf.float32, [], "x"))
  stored = meta_graph.export_scoped_meta_graph()[0].collection_def
  assert "cond_context" not in stored
  (loop,) = map(
    control_flow_pb2.WhileContextDef.FromString, stored["while_context"].bytes_list.value
  )
  assert loop.context_name.encode() == graph.get_operation_by_name("while/Enter").get_attr(
    "frame_name"
  )
  assert loop.loop_exit_names == ["while/Exit:0", "while/Exit_1:0"]
  assert {*loop.loop_exit_names, *loop.loop_enter_names} < set(loop.values_def.values)
  assert list(loop.values_def.external_values) == ["x:0"]
  branches = {inner.cond_ctxt.branch: inner.cond_ctxt for inner in loop.nested_contexts}
  assert "while/cond/Sin:0" in set(branches[1].values_def.values) - set(
    branches[0].values_def.values
  )
