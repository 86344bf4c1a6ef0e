import pytest

import tensorflow as tf
from tensorflow.python.framework import meta_graph


def _layer(x, scope):
  with tf.name_scope(scope), tf.device("/cpu:0"):
    y = tf.multiply(x, tf.Variable(3.0, name="w"), name="y")
  tf.add_to_collection("outputs", y)
  return y


@pytest.mark.parametrize("as_text", [False, True])
def test_collections_come_back(graph, tmp_path, as_text):
  plain = {"ints": [1, 2**40], "floats": [0.5], "texts": [b"\xff", b"a"]}
  with tf.Graph().as_default():
    _layer(2.0, "layer")
    tf.Variable(1, trainable=False, use_resource=True, name="r")
    for key, values in {**plain, "objects": [object()]}.items():
      tf.get_collection_ref(key).extend(values)
    meta_graph.export_scoped_meta_graph(tmp_path / "m", as_text=as_text, clear_devices=True)
  variables = meta_graph.import_scoped_meta_graph(tmp_path / "m", import_scope="new")
  assert list(variables) == ["layer/w:0", "r:0"]
  assert tf.trainable_variables()[0] is variables["layer/w:0"]
  assert {key: tf.get_collection(key) for key in plain} == plain
  assert not tf.get_collection("objects")
  (y,) = tf.get_collection("outputs")
  assert (y.name, y.device) == ("new/layer/y:0", "")
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    assert sess.run([y, variables["r:0"]]) == [6, 1]


def test_a_scope_is_exported_alone(graph):
  with tf.Graph().as_default():
    _layer(_layer(tf.placeholder(tf.float32, name="x"), "layer1"), "layer10")
    stored, variables = meta_graph.export_scoped_meta_graph(export_scope="layer1")
  assert list(variables) == ["w:0"]
  with pytest.raises(ValueError, match=r"unbound inputs: \$unbound_inputs_x"):
    meta_graph.import_scoped_meta_graph(stored)
  meta_graph.import_scoped_meta_graph(stored, input_map={"$unbound_inputs_x": tf.constant(5.0)})
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    assert sess.run(tf.get_collection("outputs")) == [15]


def test_a_scope_is_copied(graph):
  _layer(2.0, "a")
  assert meta_graph.copy_scoped_meta_graph("a", "b")["w:0"].name == "b/w:0"


def test_default_attributes_are_stripped_and_filled_in(graph):
  with tf.Graph().as_default():
    tf.matmul([[1.0]], [[2.0]], transpose_b=True, name="product")
    stored, _ = meta_graph.export_scoped_meta_graph(strip_default_attrs=True)
  assert set(stored.graph_def.node[-1].attr) == {"T", "transpose_b", "_output_shapes"}
  assert [op.name for op in stored.meta_info_def.stripped_op_list.op] == ["Const", "MatMul"]
  meta_graph.import_scoped_meta_graph(stored)
  assert graph.get_operation_by_name("product").get_attr("transpose_a") is False


def test_other_savers_are_left_out(graph):
  _layer(2.0, "layer")
  _, kept = tf.train.Saver(name="first"), tf.train.Saver(name="second")
  stored, _ = meta_graph.export_scoped_meta_graph(
    saver_def=kept.as_saver_def(), clear_extraneous_savers=True
  )
  assert {node.name.split("/")[0] for node in stored.graph_def.node} == {"layer", "second"}


def test_text_may_have_a_bom_and_crlf(tmp_path):
  (tmp_path / "m").write_bytes(b'\xef\xbb\xbfgraph_def {\r\n node { name: "a" }\r\n}\r\n')
  assert meta_graph.read_meta_graph_file(tmp_path / "m").graph_def.node[0].name == "a"


@pytest.mark.parametrize("content", [None, b"graph_def { nod", b"\x12\xff\x01\x0a"])
def test_bad_files_are_named(tmp_path, content):
  if content:
    (tmp_path / "bad.meta").write_bytes(content)
  with pytest.raises(OSError, match=r"bad\.meta"):
    meta_graph.read_meta_graph_file(tmp_path / "bad.meta")
