import pytest

import tensorflow as tf
from tensorflow.tools.graph_transforms import TransformGraph


def test_the_usual_pipeline():
  with tf.Graph().as_default() as graph:
    x = tf.identity(tf.random_uniform([1, 2]), "x")
    product = tf.matmul(x, tf.identity([[1.0, 2.0], [3.0, 4.0]]))
    tf.add(product * tf.sqrt([4.0, 9.0]), 1.0, "y")
  transforms = [
    'strip_unused_nodes(type=float, shape="-1,2") remove_nodes(op=Identity, op=CheckNumerics)',
    "fold_constants(ignore_errors=true) fold_batch_norms fold_old_batch_norms",
    "add_default_attributes remove_device sort_by_execution_order",
  ]
  result = TransformGraph(graph.as_graph_def(), ["x"], ["y:0"], transforms)
  assert [node.op for node in result.node if node.op != "Const"] == ["Placeholder", "MatMul", "Add"]
  with tf.Graph().as_default(), tf.Session() as sess:
    tf.import_graph_def(result, name="")
    assert sess.run("y:0", {"x:0": [[1, 1]]}).tolist() == [[9, 19]]


@pytest.mark.parametrize("transform", ["quantize_nodes", "remove_device(quantize_nodes=1)"])
def test_what_is_missing_is_named(transform):
  with pytest.raises(tf.errors.InvalidArgumentError, match="'quantize_nodes'"):
    TransformGraph(tf.GraphDef(), [], [], [transform])
