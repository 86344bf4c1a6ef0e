import gc
import threading
import weakref

import pytest

import tensorflow as tf
from tensorflow.python.framework import ops


def test_names_are_unique_whatever_their_case():
  names = [tf.no_op(name).name for name in ("a", "a_2", "A", "a", "a_1")]
  assert names == ["a", "a_2", "A_1", "a_3", "a_1_1"]
  with pytest.raises(ValueError, match="'a b' is not a valid"):
    tf.constant(0, name="a b")


def test_name_scopes_nest_reset_and_reenter():
  with tf.name_scope("s") as scope, tf.name_scope(None, "t"):
    assert tf.no_op().name == "s/t/NoOp"
    with tf.name_scope(""):
      assert tf.no_op().name == "NoOp"
  with tf.name_scope("s") as second, tf.name_scope(scope):
    assert (second, tf.no_op().name) == ("s_1/", "s/NoOp")


def test_threads_build_side_by_side(graph):
  def build(scope):
    with tf.name_scope(scope):
      for _ in range(200):
        tf.constant(0)

  threads = [threading.Thread(target=build, args=[scope]) for scope in ("a/", "b/", "b/")]
  for thread in threads:
    thread.start()
  for thread in threads:
    thread.join()
  assert [op.name[:7] for op in graph.get_operations()].count("b/Const") == 400
  assert graph.version == 600


def test_inputs_choose_the_graph():
  with tf.Graph().as_default() as other:
    x = tf.constant(1)
    with pytest.raises(AssertionError, match="nested graphs"):
      tf.reset_default_graph()
  assert (x + 1).graph is other
  with pytest.raises(ValueError, match="must be from the same graph"):
    tf.add(x, tf.constant(1))


def test_an_unused_graph_is_freed():
  with tf.Graph().as_default():
    reference = weakref.ref((tf.constant(1) + 1).graph)
  gc.collect()
  assert reference() is None


def test_device_scopes():
  with tf.device("/job:worker/gpu:0"):
    with tf.device("/cpu:1"):
      assert tf.no_op().device == "/job:worker/device:CPU:1"
    with tf.device(None):
      assert tf.no_op().device == ""
    with tf.device(lambda op: "/job:ps" if op.node_def.op == "Const" else op.device):
      assert tf.constant(0).device == "/job:ps/device:GPU:0"
      assert tf.no_op().device == "/job:worker/device:GPU:0"
  with pytest.raises(ValueError, match="Unknown attribute: 'foo'"), tf.device("/foo:0"):
    pass


def test_colocation_overrides_devices():
  with tf.device("/cpu:1"):
    leader = tf.constant(0, name="leader")
  with tf.device("/gpu:0"), tf.colocate_with(leader):
    follower = tf.no_op()
    with tf.colocate_with(None, ignore_existing=True):
      free = tf.no_op("free")
  assert (follower.device, follower.colocation_groups()) == ("/device:CPU:1", [b"loc:@leader"])
  assert free.colocation_groups() == [b"loc:@free"]


def test_control_dependencies():
  a, b = tf.no_op(), tf.constant(0)
  with tf.control_dependencies([a]):
    first = tf.constant(1)
    with tf.control_dependencies([b]):
      assert tf.no_op().control_inputs == [a, b.op]
      assert tf.identity(first).op.control_inputs == [b.op]  # `first` already waits for `a`.
      with tf.init_scope():
        assert tf.no_op().control_inputs == []


def test_containers(graph):
  with graph.container("mine"):
    assert tf.Variable(0).op.get_attr("container") == b"mine"


def test_gradient_overrides(graph):
  gradient = tf.RegisterGradient("GraphTestGradient")(lambda op, grad: grad)
  with graph.gradient_override_map({"Identity": "GraphTestGradient"}):
    assert ops.get_gradient_function(tf.identity(1.0).op) is gradient
  with pytest.raises(KeyError, match="two gradient"):
    tf.NotDifferentiable("MatMul")


def test_collections():
  a, b = tf.no_op("net/a"), tf.no_op("b")
  for item in a, b, 3:
    tf.add_to_collections(["key", "key"], item)
  tf.get_collection("key").clear()
  assert (tf.get_collection("key"), tf.get_collection("key", "n.t")) == ([a, b, 3], [a])


def test_finalize(graph):
  graph.finalize()
  with pytest.raises(RuntimeError, match="finalized"):
    tf.no_op()
  with pytest.raises(RuntimeError, match="finalized"):
    tf.add_to_collection("key", 1)


@pytest.mark.parametrize(
  ("element", "error"),
  [("c:1", KeyError), ("d:0", KeyError), ("d", KeyError), ("c:x", ValueError), (3, TypeError)],
)
def test_elements_that_are_not_there(graph, element, error):
  c = tf.constant(0, name="c")
  assert (graph.as_graph_element("c:0"), graph.as_graph_element("c")) == (c, c.op)
  with pytest.raises(error):
    graph.as_graph_element(element)


def test_create_op(graph):
  x = tf.constant([1.0])
  op = graph.create_op("Pack", [x, x], attrs={"axis": tf.AttrValue(i=1)}, name="both")
  assert (op.name, op.outputs[0].shape, x.consumers()) == ("both", [1, 2], [op, op])


def test_rewiring():
  a, b = tf.constant(1), tf.constant(2)
  op = tf.identity(a).op
  op._update_input(0, b)
  op._add_control_input(a.op)
  op._set_attr("_note", tf.AttrValue(s=b"text"))
  assert (op.inputs, op.control_inputs, op.get_attr("_note")) == ((b,), [a.op], b"text")
  op._remove_all_control_inputs()
  assert op.node_def.input == [b.op.name]


def test_set_shape():
  x = tf.placeholder(tf.float32, [None, 3], "x")
  assert repr(x) == "<tf.Tensor 'x:0' shape=(?, 3) dtype=float32>"
  x.set_shape([2, None])
  assert tf.identity(x).shape == x.shape == [2, 3]
  with pytest.raises(ValueError):
    x.set_shape([3])


def test_an_operation_knows_the_line_that_made_it():
  frames = tf.no_op().traceback
  assert "frames = tf.no_op().traceback" in [text for _, _, _, text in frames]


def test_seeds():
  assert (tf.get_seed(None), tf.get_seed(3)) == ((None, None), (87654321, 3))
  tf.set_random_seed(0)
  assert (tf.get_seed(0), tf.get_seed(2**40)) == ((0, 2**31 - 1), (0, 512))


def test_slices_of_inputs_are_lists():
  a, b = tf.constant(1), tf.constant(2)
  op = (a + b).op
  assert op.inputs[:1] + [b] == op._inputs == [a, b]


def test_the_name_scope_can_be_set_directly(graph):
  with tf.name_scope("outer"):
    assert graph._name_stack == "outer"
    graph._name_stack = "other"
    assert tf.no_op("x").name == "other/x"


def test_a_registered_shape_function_does_not_replace_the_rule():
  from tensorflow.python.framework import common_shapes, ops

  assert ops.RegisterShape("Neg")(common_shapes.unknown_shape) is common_shapes.unknown_shape
  assert common_shapes.call_cpp_shape_fn(tf.negative([1, 2]).op) == [[2]]
