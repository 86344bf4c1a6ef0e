"""The limits in docs/reliability.md: what is within one works, and what is past it is refused."""

import gzip
import struct

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import gen_dataset_ops

FLOAT = {"type": tf.float32.as_datatype_enum}


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as sess:
    yield sess


def add_node(nodes, name, op, inputs, **attrs):
  attrs = {key: tf.AttrValue(**value) for key, value in attrs.items()}
  nodes.add(name=name, op=op, input=inputs, attr=attrs)


def graph_with_input():
  graph = tf.GraphDef()
  add_node(graph.node, "x", "Placeholder", [], dtype=FLOAT)
  return graph


def run_imported(sess, graph, fetch):
  tf.import_graph_def(graph, name="")
  return sess.run(fetch, {"x:0": 1})


def test_a_long_chain_needs_no_deep_stack(sess):
  graph, last = graph_with_input(), "x"
  for i in range(20_001):
    add_node(graph.node, f"n{i}", "Neg", [last], T=FLOAT)
    last = f"n{i}"
  assert run_imported(sess, graph, f"{last}:0") == -1


def test_conditionals_nest_without_limit(sess):
  graph, last, depth = graph_with_input(), "x", 1501
  for i in range(depth):
    add_node(graph.node, f"p{i}", "IsFinite", ["x"], T=FLOAT)
    add_node(graph.node, f"s{i}", "Switch", [last, f"p{i}"], T=FLOAT)
    add_node(graph.node, f"a{i}", "Abs", [f"s{i}:1"], T=FLOAT)
    add_node(graph.node, f"b{i}", "Add", [f"a{i}", "x"], T=FLOAT)
    last = f"b{i}"
  for i in reversed(range(depth)):
    add_node(graph.node, f"m{i}", "Merge", [f"s{i}", last], T=FLOAT, N={"i": 2})
    last = f"m{i}"
  assert run_imported(sess, graph, "m0:0") == depth + 1
  assert np.isinf(sess.run("m0:0", {"x:0": np.inf}))


def test_loops_nest_256_deep(sess):
  entered = [tf.constant(1)]
  for i in range(257):
    entered.append(tf.raw_ops.Enter(data=entered[-1], frame_name=f"loop{i}"))

  def leave(depth):
    value = entered[depth]
    for _ in range(depth):
      value = tf.raw_ops.Exit(data=value)
    return sess.run(value)

  assert leave(256) == 1
  with pytest.raises(tf.errors.InvalidArgumentError, match="nested more than 256"):
    leave(257)


def call_library(sess, callees, through_branch=False):
  """Calls f0, in a library where function i calls each of `callees[i]` in turn."""
  graph = graph_with_input()
  for i, numbers in enumerate(callees):
    function, last = graph.library.function.add(), "x"
    function.signature.name = f"f{i}"
    function.signature.input_arg.add(name="x", **FLOAT)
    function.signature.output_arg.add(name="y", **FLOAT)
    add_node(function.node_def, "p", "IsFinite", ["x"], T=FLOAT)
    for j, number in enumerate(numbers):
      if through_branch:
        callee, types = {"func": {"name": f"f{number}"}}, {"list": {"type": [FLOAT["type"]]}}
        attrs = {"then_branch": callee, "else_branch": callee, "Tin": types, "Tout": types}
        add_node(function.node_def, f"c{j}", "If", ["p:y:0", last], Tcond={"type": 10}, **attrs)
      else:
        add_node(function.node_def, f"c{j}", f"f{number}", [last])
      last = f"c{j}:{'output' if through_branch else 'y'}:0"
    function.ret["y"] = last
  add_node(graph.node, "y", "f0", ["x"])
  return run_imported(sess, graph, "y:0")


def test_calls_nest_100_deep(sess):
  assert call_library(sess, [[i + 1] for i in range(99)] + [[]]) == 1


@pytest.mark.parametrize("through_branch", [False, True])
@pytest.mark.parametrize(
  "callees, message",
  [
    ([[0]], "f0 is recursive"),
    ([[1], [2], [1]], "f1 is recursive"),
    ([[i + 1] for i in range(100)] + [[]], "nest more than 100 deep"),
    ([[i + 1] * 2 for i in range(40)] + [[]], "more than 4194304 nodes"),
  ],
)
def test_functions_without_bound_are_refused(sess, callees, message, through_branch):
  with pytest.raises(tf.errors.InvalidArgumentError, match=message):
    call_library(sess, callees, through_branch)


def test_a_dataset_cannot_read_itself(sess):
  with tf.Graph().as_default() as original:
    one = tf.data.Dataset.range(1)
    nested = one.flat_map(lambda _: tf.data.Dataset.range(1).flat_map(tf.data.Dataset.range))
    first = tf.data.experimental.get_single_element(nested)
  graph = original.as_graph_def()
  for function in graph.library.function:
    for node in function.node_def:
      if node.op == "FlatMapDataset":
        node.attr["f"].func.name = function.signature.name
  tf.import_graph_def(graph, name="")
  with pytest.raises(tf.errors.InvalidArgumentError, match="is recursive"):
    sess.run(first.name)


TYPES = {"output_types": [tf.int64], "output_shapes": [[]]}


def wrapped(wrap, times):
  start = tf.data.Dataset.range(1)._variant_tensor
  shapes = [tf.TensorShape([]), tf.TensorShape(None)]
  return tf.while_loop(lambda i, _: i < times, lambda i, x: (i + 1, wrap(x)), [0, start], shapes)[1]


def take(dataset):
  return gen_dataset_ops.take_dataset(dataset, 1, **TYPES)


def test_datasets_chain_5000_deep(sess):
  assert sess.run(gen_dataset_ops.dataset_to_single_element(wrapped(take, 5000), **TYPES)) == [0]


@pytest.mark.parametrize(
  "wrap",
  [
    take,
    lambda x: gen_dataset_ops.optional_from_value([x]),
    lambda x: gen_dataset_ops.tensor_dataset([x], [[]]),
    lambda x: gen_dataset_ops.tensor_slice_dataset([tf.reshape(x, [1])], [[]]),
  ],
)
def test_datasets_and_optionals_nest_no_deeper(sess, wrap):
  with pytest.raises(tf.errors.InvalidArgumentError, match="more than 5000"):
    sess.run(wrapped(wrap, 5001).op)


def test_a_function_cannot_lengthen_a_chain_past_the_limit(sess):
  def chain(dataset):
    for _ in range(600):
      dataset = dataset.take(1)
    return dataset

  inner = tf.data.experimental.from_variant(
    wrapped(take, 4500), tf.data.experimental.get_structure(tf.data.Dataset.range(1))
  )
  outer = chain(tf.data.Dataset.range(1).flat_map(lambda _: inner))
  with pytest.raises(tf.errors.InvalidArgumentError, match="more than 5000"):
    sess.run(tf.data.experimental.get_single_element(outer))


def test_the_rank_is_at_most_254(sess):
  shape = tf.placeholder(tf.int32)
  total = tf.reduce_sum(tf.transpose(tf.fill(shape, 1.0)) + 1)
  assert sess.run(total, {shape: [1] * 252 + [2, 3]}) == 12
  with pytest.raises(tf.errors.InvalidArgumentError, match="rank 255; the limit is 254"):
    sess.run(total, {shape: [1] * 255})
  with pytest.raises(ValueError, match="rank 300; the limit is 254"):
    tf.placeholder(tf.float32, [1] * 300)


def test_an_op_has_a_bounded_number_of_outputs(sess):
  with pytest.raises(ValueError, match="the limit is 16777216"):
    tf.split(tf.placeholder(tf.float32), 2**24 + 1)


def test_a_size_that_has_many_paths_to_it_is_derived_once(sess):
  sizes = tf.shape(tf.placeholder(tf.float32, [None, 3]))
  for _ in range(15):
    sizes = tf.concat([sizes] * 8, 0)[:2]
  assert tf.zeros(sizes).shape.as_list() == [None, 3]


def test_a_tensor_proto_is_under_2_gb(sess):
  with pytest.raises(ValueError, match="larger than 2GB"):
    tf.make_tensor_proto(np.zeros(2**31, np.uint8))  # Its pages are never touched.


@pytest.mark.parametrize(
  "setting", [{"device_count": {"CPU": 4097}}, {"intra_op_parallelism_threads": 4097}]
)
def test_a_session_has_at_most_4096_devices_and_threads(setting):
  with pytest.raises(tf.errors.InvalidArgumentError, match="4097.*4096"):
    tf.Session(graph=tf.Graph(), config=tf.ConfigProto(**setting))


def test_messages_nest_100_deep(sess):
  graph = graph_with_input()
  value = graph.node[0].attr["_deep"]
  for _ in range(40):
    value = value.func.attr["a"]
  value.i = 1
  with pytest.raises(ValueError, match="nest more than 100 deep"):
    tf.import_graph_def(graph)


def test_python_structures_nest_as_deep_as_python_recurses(sess):
  nested = tf.constant(1)
  for _ in range(100_000):
    nested = [nested]
  with pytest.raises(RecursionError):
    sess.run(nested)


def masked_checksum(data):
  crc = 0xFFFFFFFF
  for byte in data:
    crc ^= byte
    for _ in range(8):
      crc = (crc >> 1) ^ (0x82F63B78 * (crc & 1))
  crc ^= 0xFFFFFFFF
  return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def test_a_record_that_claims_to_be_huge_is_refused(tmp_path):
  length, path = struct.pack("<Q", 2**60), tmp_path / "claims"
  path.write_bytes(length + masked_checksum(length) + bytes(100))
  with pytest.raises(tf.errors.DataLossError, match="truncated record at 0 in .*claims"):
    next(tf.io.tf_record_iterator(path))
  path.write_bytes(gzip.compress(path.read_bytes()))
  with pytest.raises(tf.errors.InvalidArgumentError, match="claims needs .* limit is 2 GiB"):
    next(tf.io.tf_record_iterator(path, "GZIP"))


def test_a_record_that_could_not_be_read_is_not_written(tmp_path):
  with tf.io.TFRecordWriter(tmp_path / "records") as writer:
    with pytest.raises(tf.errors.InvalidArgumentError, match="the limit is 2 GiB"):
      writer.write(bytes(2**31))  # Its pages are never touched.
    writer.write(b"small")
  assert list(tf.io.tf_record_iterator(tmp_path / "records")) == [b"small"]
