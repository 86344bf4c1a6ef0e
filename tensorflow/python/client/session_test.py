import collections
import contextlib
import gc
import pickle
import subprocess
import sys
import types
import weakref

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.core.protobuf import config_pb2
from tensorflow.python.client import device_lib, session

Pair = collections.namedtuple("Pair", "left right")


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as sess:
    yield sess


def test_fetches_come_back_in_their_own_form(sess):
  a, b, op = tf.constant(1), tf.constant(2), tf.no_op()
  ordered = collections.OrderedDict([("z", a), ("a", b)])
  cases = [
    (a, 1),
    (op, None),
    ("Const:0", 1),
    ([], []),
    ([a], [1]),
    ([a, b], [1, 2]),
    ((a, b), (1, 2)),
    (Pair(a, b), Pair(1, 2)),
    ([[a], b], [[1], 2]),
    ([[a, b]], [[1, 2]]),
    ([a, op, a], [1, None, 1]),
    ({1: a}, {1: 1}),
    ({True: a}, {True: 1}),
    ({"k": (b, {"op": op})}, {"k": (2, {"op": None})}),
    (ordered, collections.OrderedDict([("z", 1), ("a", 2)])),
    (collections.defaultdict(list, k=a), collections.defaultdict(list, k=1)),
    (collections.defaultdict(set, k=a), collections.defaultdict(set, k=1)),
  ]
  for fetches, expected in cases * 2:  # The second round is served from the cache.
    result = tf.nest.map_structure(lambda x: x and int(x), sess.run(fetches))
    assert repr(result) == repr(expected)


def test_fetches_that_change_in_place_are_looked_at_again(sess):
  class Record:
    __attrs_attrs__ = (types.SimpleNamespace(name="value"),)

    def __init__(self, value):
      self.value = value

  a, b = tf.constant(1), tf.constant(2)
  items, record = [a], Record(a)
  assert (sess.run(items), sess.run(record).value) == ([1], 1)
  items[0] = record.value = b
  assert (sess.run(items), sess.run(record).value) == ([2], 2)


@pytest.mark.parametrize(
  "dtype", ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
)
def test_values_survive_any_type_and_layout(sess, dtype):
  x = tf.placeholder(np.dtype(dtype))
  y = tf.identity(x)
  base = np.arange(12).reshape(3, 4).astype(dtype)
  unaligned = np.frombuffer(b"\0" + base.tobytes(), dtype, offset=1)
  swapped = base.astype(base.dtype.newbyteorder())
  layouts = [base, base.T, base[::-1, ::2], base[:0], unaligned, swapped, base.tolist()]
  layouts += [np.tile(base, 200).T, np.tile(base, (200, 1))[::-1, 1:]] * 2
  for value in [*layouts, np.broadcast_to(base, (2, 3, 4)), pickle.loads(pickle.dumps(base))]:
    result = sess.run(y, {x: value})
    assert type(result) is np.ndarray and result.dtype == dtype and result.flags.writeable
    np.testing.assert_array_equal(result, value)
  for value in [base[0, 1], np.array(base[0, 1]), 1, 1.0, True]:
    result = sess.run(y, {x: value})
    assert type(result) is base.dtype.type and result == 1


def test_a_feed_is_checked_after_others_have_passed(sess):
  x = tf.placeholder(tf.int8, [None, 2])
  y = tf.identity(x)
  for value in 2 * [[[1, 2]], np.array([[1.0, 2.0]]), ((1, 2), (3, 4))]:
    np.testing.assert_array_equal(sess.run(y, {x: value}), np.int8(value), strict=True)
  with pytest.raises(ValueError, match=r"Cannot feed value of shape \(1, 3\)"):
    sess.run(y, {x: [[1, 2, 3]]})
  with pytest.raises(TypeError, match="out of range"):
    sess.run(y, {x: 300})


def test_strings(sess):
  x = tf.placeholder(tf.string)
  y = tf.identity(x)
  assert sess.run(y, {x: "é"}) == "é".encode()
  assert sess.run(y, {x: [["a\0", b""], ["b" * 200, b"\xff"]]}).tolist() == [
    [b"a\0", b""],
    [b"b" * 200, b"\xff"],
  ]
  assert sess.run(y, {x: np.array(["a", "bc"])}).tolist() == [b"a", b"bc"]
  assert sess.run(y, {x: np.empty([0, 2], object)}).shape == (0, 2)
  with pytest.raises(tf.errors.InternalError, match="holds a int"):
    sess.run(y, {x: ["a", 1]})


def test_a_result_shares_memory_with_nothing(sess):
  c, x = tf.constant([1.0, 2.0]), tf.placeholder(tf.float32)
  fed = np.ones(2, np.float32)
  fetches = [c, tf.identity(c), tf.identity(x), tf.identity(x)]
  results = sess.run(fetches, {x: fed})
  for index, result in enumerate(results):
    result[:] = 10 + index
  assert [result[0] for result in results] == [10, 11, 12, 13]
  assert sess.run(c).tolist() == [1, 2] and fed.tolist() == [1, 1]
  sess.close()
  assert results[0].tolist() == [10, 10]


def test_a_run_keeps_no_reference_to_its_feeds(sess):
  x = tf.placeholder(tf.float32)
  fed = np.ones(2, np.float32)
  watch = weakref.ref(fed)
  sess.run(tf.identity(x), {x: fed})
  del fed
  assert watch() is None


def test_a_fetch_that_is_fed_comes_back_as_an_array(sess):
  x = tf.placeholder(tf.string)
  assert repr(sess.run(x, {x: "text"})) == repr(np.array("text", object))


def test_feed_keys(sess):
  a, b = tf.placeholder(tf.int32, name="a"), tf.placeholder(tf.int32, name="b")
  fetches = [tf.identity(a), tf.identity(b)]
  for feed in 2 * [
    {a: 1, b: 2},
    {b: 2, a: 1},
    {"a:0": 1, b: 2},
    {(a, (b,)): [1, [2]]},
    {Pair(a, b): Pair(1, 2)},
    {a: 9, "a:0": 1, b: 2},
    types.MappingProxyType({a: 1, b: 2}),
  ]:
    assert sess.run(fetches, feed) == [1, 2]


def test_sparse_values(sess):
  parts = [tf.placeholder(dtype) for dtype in (tf.int64, tf.float32, tf.int64)]
  value = tf.SparseTensorValue([[0, 1]], [5.0], [2, 2])
  copy = tf.SparseTensor(*map(tf.identity, parts))
  result = sess.run(copy, {tf.SparseTensor(*parts): value})
  assert type(result) is tf.SparseTensorValue
  assert [part.tolist() for part in result] == list(value)

  slices = tf.IndexedSlices(parts[1], parts[0])
  result = sess.run(slices, {slices: ([[1.0]], [3], None)})
  assert (result.values.tolist(), result.indices.tolist(), result.dense_shape) == ([[1]], [3], None)


def test_bad_arguments(sess):
  with pytest.raises(RuntimeError, match="graph is empty"):
    sess.run([])
  x = tf.placeholder(tf.int32, [None, 2], name="x")
  y = tf.identity(x)
  sess.run(y, {x: [[1, 2]]})
  with tf.Graph().as_default():
    foreign = tf.constant(1)
  hidden = tf.constant(1)
  sess.graph.prevent_fetching(hidden.op)
  sess.graph.prevent_feeding(hidden)
  for fetches, feed, error, phrase in [
    ([y, None], None, TypeError, "Fetch argument None has invalid type"),
    (np.ones(2), None, TypeError, "has invalid type"),
    ("missing:0", None, ValueError, "cannot be interpreted as a Tensor"),
    (foreign, None, ValueError, "is not an element of this graph"),
    (hidden, None, ValueError, "not fetchable"),
    (y, {hidden: 1}, ValueError, "may not be fed"),
    (y, {"x": 1}, TypeError, "Cannot interpret feed_dict key"),
    (y, [x], TypeError, "must be a dictionary"),
    (y, {x: y}, TypeError, "cannot be a tf.Tensor"),
    (y, {x: 2**40}, TypeError, "not compatible with Tensor type"),
    (y, {x: np.int32([[1, 2, 3]])}, ValueError, r"shape \(1, 3\) for Tensor 'x:0'.*\(\?, 2\)"),
    (y, {x: 1}, ValueError, "Cannot feed value of shape"),
    (y, {(x, y): [1]}, ValueError, "Key had 2 elements"),
  ]:
    with pytest.raises(error, match=phrase):
      sess.run(fetches, feed)
  for arguments in [{"target": 1}, {"graph": 1}, {"config": {}}, {"config": tf.ConfigProto}]:
    with pytest.raises(TypeError, match="must be a"):
      tf.Session(**arguments)


def test_a_failure_names_the_operation_and_the_line_that_built_it(sess):
  x, line = tf.placeholder(tf.float32, name="x"), sys._getframe().f_lineno
  for run in [lambda: sess.run(x), lambda: sess.make_callable(x)()]:
    with pytest.raises(tf.errors.InvalidArgumentError, match="You must feed") as caught:
      run()
    error = caught.value
    assert str(error).endswith(f"[[node x (Placeholder), built at session_test.py:{line}]]")
    assert error.op is x.op and error.node_def.name == "x"
  copy = pickle.loads(pickle.dumps(error))
  assert (type(copy), copy.message, copy.error_code) == (type(error), error.message, 3)


def test_make_callable(sess):
  x = tf.placeholder(tf.int32, [])
  call = sess.make_callable({"y": tf.identity(x)}, [x])
  assert call(3) == {"y": 3}
  for values in [(), (1, 2)]:
    with pytest.raises(TypeError, match="Expected 1 values"):
      call(*values)
  metadata = tf.RunMetadata()
  options = tf.RunOptions(output_partition_graphs=True)
  sess.make_callable(tf.constant(1), accept_options=True)(options=options, run_metadata=metadata)
  assert len(metadata.partition_graphs) == 1
  sess.close()
  with pytest.raises(RuntimeError, match="closed Session"):
    call(3)


def test_tracing(sess):
  x = tf.placeholder(tf.float32)
  y, metadata = tf.negative(x, name="y"), tf.RunMetadata()
  sess.run(y, {x: 1.0}, tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE), metadata)
  (device,) = metadata.step_stats.dev_stats
  assert device.device == sess.list_devices()[0].name
  assert "y = Neg(_Arg0)" in [stats.timeline_label for stats in device.node_stats]
  sess.run(y, {x: 1.0}, run_metadata=metadata)
  assert metadata == tf.RunMetadata()


def test_config():
  devices = device_lib.list_local_devices(tf.ConfigProto(device_count={"CPU": 2, "GPU": 0}))
  assert [device.name for device in devices] == ["/device:CPU:0", "/device:CPU:1"]
  with pytest.raises(tf.errors.UnimplementedError, match="build_cost_model"):
    tf.Session(config=tf.ConfigProto(graph_options=tf.GraphOptions(build_cost_model=1)))


def test_defaults_and_closing():
  graph = tf.Graph()
  with tf.Session(graph=graph) as sess:
    c = tf.constant(1)
    assert c.graph is graph and c.eval() == 1
    with pytest.raises(RuntimeError, match="not re-entrant"), sess:
      pass
  with pytest.raises(RuntimeError, match="closed Session"):
    sess.run(c)
  sess.close()

  first, second = tf.InteractiveSession(graph=graph), tf.InteractiveSession()
  first.close()
  assert tf.get_default_session() is second and tf.get_default_graph() is not graph
  second.close()
  assert tf.get_default_session() is None


def test_an_interactive_session_places_only_what_it_runs():
  with tf.Graph().as_default():
    with tf.device("/gpu:7"):
      tf.constant(1)
    c, sess = tf.constant(2), tf.InteractiveSession()
    assert sess.run(c) == 2
    sess.close()
    with pytest.raises(tf.errors.InvalidArgumentError, match="Cannot assign a device"):
      tf.Session().run(c)


def test_the_cache_is_bounded(sess, monkeypatch):
  monkeypatch.setattr(session, "_MAX_STEPS", 3)
  constants = [tf.constant(i) for i in range(5)]
  assert [sess.run(c) for c in constants * 2] == [0, 1, 2, 3, 4] * 2
  assert len(sess._steps) == 3


def test_a_session_that_its_graph_refers_to_is_collected():
  with tf.Graph().as_default() as graph:
    sess, x = tf.Session(), tf.placeholder(tf.int32)
    sess.run([tf.identity(x)], {x: 1})
    graph.add_to_collection("sessions", sess)
  watch = weakref.ref(sess)
  del sess, graph, x
  gc.collect()
  assert watch() is None


def test_a_plain_session_loads_no_protobuf():
  program = """
import sys, tensorflow as tf
assert tf.Session().run(tf.constant(1)) == 1
assert "google.protobuf" not in sys.modules
"""
  subprocess.run([sys.executable, "-c", program], check=True)


def test_the_views_of_a_dictionary_are_fetched_as_lists():
  named = {tf.constant(1, name="one").name: tf.constant(2)}
  with tf.Session() as sess:
    assert sess.run([named.keys(), named.values()]) == [[1], [2]]


def test_what_stand_alone_keras_asks_of_sessions_and_graphs():
  x, y = tf.placeholder(tf.int32, name="x"), tf.placeholder(tf.int32, name="y")
  options = config_pb2.CallableOptions(
    feed=[x.name], fetch=[(x - y).name], target=[tf.no_op().name]
  )
  options.tensor_connection.add(from_tensor=(x * 3).name, to_tensor=y.name)
  with tf.Session() as sess:
    assert sess._make_callable_from_options(options)(2) == [-4]
  seen = []
  with tf.device("/job:a"), tf.device("/cpu:0"):
    sess.graph._apply_device_functions(types.SimpleNamespace(_set_device=seen.append))
  assert [(device.job, device.device_type) for device in seen] == [("a", "CPU")]


def test_a_default_session_may_be_entered_by_hand():
  with tf.Graph().as_default(), contextlib.closing(tf.Session()) as sess:
    context = sess.as_default()
    context.enforce_nesting = False
    context.__enter__()
    assert tf.constant(1).eval() == 1
    context.__exit__(None, None, None)
