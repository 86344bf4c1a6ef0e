import pytest
from google.protobuf import text_format

import tensorflow as tf


@pytest.fixture
def graph_def():
  with tf.Graph().as_default() as source:
    tf.add(tf.placeholder(tf.float32, [2], "x"), [1.0, 2.0], name="sum")
  return source.as_graph_def()


def test_imports_get_unique_names(graph_def):
  names = [tf.import_graph_def(graph_def, None, ["sum"], n)[0].name for n in (None, None, "", "")]
  assert names == ["import/sum", "import_1/sum", "sum", "sum_1"]
  assert tf.no_op("sum").name == "sum_2"


def test_mapped_inputs(graph_def):
  total, op = tf.import_graph_def(graph_def, {"x:0": [10.0, 20.0]}, ["sum:0", "sum"])
  assert total.op is op
  with tf.Session():
    assert (total * 2).eval().tolist() == [22, 44]


def test_device_scopes_apply(graph_def):
  with tf.device("/cpu:0"):
    assert tf.import_graph_def(graph_def, return_elements=["sum"])[0].device == "/device:CPU:0"


@pytest.mark.parametrize(
  "options", [{"input_map": {"absent:0": 1.0}}, {"return_elements": ["absent"]}]
)
def test_unknown_names(graph_def, options):
  with pytest.raises(ValueError, match="absent"):
    tf.import_graph_def(graph_def, **options)


def test_attributes_of_a_newer_producer_are_dropped_if_default(graph_def):
  from tensorflow.core.framework import op_def_pb2

  graph_def.node[-1].attr["novel"].i = 1
  novel = {"name": "novel", "type": "int", "default_value": {"i": 1}}
  producer = op_def_pb2.OpList(op=[{"name": graph_def.node[-1].op, "attr": [novel]}])
  (op,) = tf.import_graph_def(graph_def, return_elements=["sum"], producer_op_list=producer)
  assert "novel" not in op.node_def.attr


def test_written_graphs_read_back(graph, graph_def, tmp_path):
  tf.import_graph_def(graph_def)
  tf.train.write_graph(graph, tmp_path / "new", "graph.pbtxt")
  tf.train.write_graph(graph, tmp_path / "new", "graph.pb", as_text=False)
  binary, text = (path.read_bytes() for path in sorted((tmp_path / "new").iterdir()))
  assert tf.GraphDef.FromString(binary) == text_format.Parse(text, tf.GraphDef())
  assert tf.GraphDef.FromString(binary) == graph.as_graph_def()


def test_shapes_can_be_added(graph, graph_def):
  tf.import_graph_def(graph_def)
  (shape,) = graph.as_graph_def(add_shapes=True).node[-1].attr["_output_shapes"].list.shape
  assert tf.TensorShape(shape) == [2]
