import gc
import subprocess
import sys
import textwrap
import threading
import weakref

import numpy as np
import pytest

import tensorflow as tf


@pytest.fixture
def sess():
  config = tf.ConfigProto(operation_timeout_in_ms=60_000)
  with tf.Graph().as_default(), tf.Session(config=config) as opened:
    yield opened


@pytest.mark.parametrize("stateful", [True, False])
def test_arguments_and_results(sess, stateful):
  def function(vector, number, word, words):
    assert (type(number), type(word), words.dtype) == (np.int32, bytes, object)
    return vector[::-1] * 2, int(number), word + b"\0", [*words, "\u00e9"]

  types = [tf.float32, tf.int64, tf.string, tf.string]
  outputs = tf.py_func(function, [[1.0, 2.0], 3, "hi", ["a"]], types, stateful)
  assert outputs[0].shape.rank is None
  vector, number, word, words = sess.run(outputs)
  assert (vector.tolist(), number, word) == ([4, 2], 3, b"hi\0")
  assert words.tolist() == [b"a", "\u00e9".encode()]


def test_without_results_it_is_an_operation(sess):
  seen = []
  op = tf.numpy_function(seen.append, [5], [])
  assert isinstance(op, tf.Operation)
  sess.run(op)
  sess.run(op)
  assert seen == [5, 5]


def test_no_memory_is_shared_with_the_function(sess):
  kept = np.ones(3, np.float32)

  def overwrite(array):
    array[:] = 0
    return kept

  x = tf.placeholder(tf.float32)
  feed = np.full(3, 7, np.float32)
  result = sess.run(tf.py_func(overwrite, [x], tf.float32) + x, {x: feed})
  assert (result.tolist(), feed.tolist(), kept.tolist()) == ([8] * 3, [7] * 3, [1] * 3)


@pytest.mark.parametrize(
  ("raised", "expected"),
  [
    (ValueError, tf.errors.InvalidArgumentError),
    (TypeError, tf.errors.InvalidArgumentError),
    (StopIteration, tf.errors.OutOfRangeError),
    (MemoryError, tf.errors.ResourceExhaustedError),
    (NotImplementedError, tf.errors.UnimplementedError),
    (OSError, tf.errors.UnknownError),
    (SystemExit, tf.errors.UnknownError),
  ],
)
def test_exceptions(sess, raised, expected):
  def fail():
    raise raised("oops \0 \ud800")

  op = tf.py_func(fail, [], [])
  with pytest.raises(expected, match=f"(?s)^{raised.__name__}: oops.*in fail") as caught:
    sess.run(op)
  assert caught.value.op is op


@pytest.mark.parametrize(
  ("result", "expected", "text"),
  [
    (1.0, tf.errors.InvalidArgumentError, "is double, but expects float"),
    (None, tf.errors.InvalidArgumentError, "returns 0 values, but expects to see 1"),
    ({}, tf.errors.UnimplementedError, "Unsupported object type dict"),
    (np.datetime64(0, "s"), tf.errors.InvalidArgumentError, "No tensor holds"),
  ],
)
def test_bad_results(sess, result, expected, text):
  with pytest.raises(expected, match=text):
    sess.run(tf.py_func(lambda: result, [], tf.float32))


def test_it_may_run_its_own_session(sess):
  n = tf.placeholder(tf.int64)
  total = tf.py_func(lambda k: k and k + sess.run(total, {n: k - 1}), [n], tf.int64)
  assert sess.run(total, {n: 30}) == 465


def test_functions_may_wait_for_one_another(sess):
  barrier = threading.Barrier(20, timeout=60)
  arrivals = sess.run([tf.py_func(barrier.wait, [], tf.int64) for _ in range(20)])
  assert sorted(arrivals) == list(range(20))


def test_in_a_loop(sess):
  squares = tf.map_fn(lambda x: tf.py_func(np.square, [x], tf.int32), tf.range(100))
  assert sess.run(squares).tolist() == [x * x for x in range(100)]


def test_a_cancelled_run_does_not_wait_for_the_function(sess):
  release = threading.Event()
  waited = tf.py_func(release.wait, [], tf.bool)
  with pytest.raises(tf.errors.DeadlineExceededError):
    sess.run(waited, options=tf.RunOptions(timeout_in_ms=20))
  release.set()
  assert sess.run(waited)
  with pytest.raises(tf.errors.CancelledError):
    sess.run(tf.py_func(sess.close, [], []))


def test_the_function_lives_as_long_as_its_graph():
  with tf.Graph().as_default() as graph:
    tf.py_func(lambda graph=graph: None, [], [], name="call")
  graph_def, reference = graph.as_graph_def(), weakref.ref(graph)
  with tf.Graph().as_default(), tf.Session() as sess:
    tf.import_graph_def(graph_def, name="")
    gc.collect()
    sess.run("call")
    del graph
    gc.collect()
    assert reference() is None
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"callback pyfunc_\d+ is not found"):
      sess.run("call")


def test_fork_and_exit():
  program = """
    import atexit, os, threading, time
    import tensorflow as tf

    pid = tf.py_func(os.getpid, [], tf.int64)
    sess = tf.Session()
    assert sess.run(pid) == os.getpid()
    if os.fork() == 0:
      os._exit(int(tf.Session().run(pid) != os.getpid()))
    assert os.wait()[1] == 0

    started = threading.Event()
    def spin():
      started.set()
      while True:
        time.sleep(0.001)
    threading.Thread(target=sess.run, args=[tf.py_func(spin, [], [])], daemon=True).start()
    started.wait()
    atexit.register(lambda: print(sess.run(pid) == os.getpid()))
  """
  command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", textwrap.dedent(program)]
  done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
  assert (done.returncode, done.stdout, done.stderr) == (0, "True\n", "")
