"""Graphs that no front end would build are refused, and the process lives."""

import pytest
from google.protobuf import text_format

import tensorflow as tf
from tensorflow.python.framework.op_def_library import apply_op

FLOAT = "attr { key: 'T' value { type: DT_FLOAT } }"


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as sess:
    yield sess


@pytest.mark.parametrize("index", [0, 1 << 16, 1 << 40])
@pytest.mark.parametrize("op, inputs", [("_Arg", ""), ("_Retval", "input: 'x'")])
def test_only_the_runtime_adds_arguments_and_results(sess, op, inputs, index):
  node = f"name: 'own' op: '{op}' {inputs} {FLOAT} attr {{ key: 'index' value {{ i: {index} }} }}"
  x = tf.placeholder(tf.float32, name="x")
  graph = text_format.Parse(
    f"""node {{ {node} }} node {{ name: 'call' op: 'f' input: 'x' }}
    library {{ function {{
      signature {{ name: 'f' input_arg {{ name: 'x' type: DT_FLOAT }} }} node_def {{ {node} }}
    }} }}""",
    tf.GraphDef(),
  )
  tf.import_graph_def(graph, {"x:0": x}, name="")
  for target in "own", "call":
    with pytest.raises(tf.errors.InvalidArgumentError, match=f"'own' has the op {op}, which only"):
      sess.run([x, target], {x: 1})


@pytest.mark.parametrize(
  "op, others", [("Cross", 0), ("FakeQuantWithMinMaxVarsPerChannelGradient", 2)]
)
def test_a_scalar_is_refused_beside_an_input_of_unknown_rank(sess, op, others):
  with pytest.raises(ValueError, match="must be at least rank 1 but is rank 0"):
    apply_op(op, None, (tf.placeholder(tf.float32), 1.0, *[[1.0]] * others), {})
