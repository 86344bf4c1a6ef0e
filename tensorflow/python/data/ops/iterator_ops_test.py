import concurrent.futures
import queue
import subprocess
import sys
import threading

import pytest

import tensorflow as tf
from tensorflow.python.data.ops import multi_device_iterator_ops
from tensorflow.python.data.ops.testing import drain

Dataset = tf.data.Dataset
BRIEFLY = tf.RunOptions(timeout_in_ms=20)


def test_one_shot_starts_afresh_in_each_session():
  next_element = Dataset.range(3).map(tf.negative).make_one_shot_iterator().get_next()
  for _ in range(2):
    with tf.Session() as sess:
      assert drain(sess, next_element) == [0, -1, -2]
      assert drain(sess, next_element) == []


def test_one_shot_refuses_feeds_and_state():
  for limit in (tf.placeholder(tf.int64, []), tf.Variable(1, dtype=tf.int64)):
    with pytest.raises(ValueError, match="make_initializable_iterator"):
      Dataset.range(limit).make_one_shot_iterator()


def test_initializable_keeps_its_feed():
  rows = tf.placeholder(tf.int32, [None])
  iterator = Dataset.from_tensor_slices(rows).prefetch(1).make_initializable_iterator()
  next_element = iterator.get_next()
  with tf.Session() as sess:
    with pytest.raises(tf.errors.FailedPreconditionError, match="has not been initialized"):
      sess.run(next_element)
    fed = sess.run(tf.range(3))
    for _ in range(2):
      sess.run(iterator.initializer, {rows: fed})
      fed += 10
      assert sess.run(next_element) == fed[0] - 10


def test_reinitializable_and_feedable():
  shared = tf.data.Iterator.from_structure(tf.int64, [])
  other = Dataset.range(7, 9).make_one_shot_iterator()
  handle = tf.placeholder(tf.string, [])
  chosen = tf.data.Iterator.from_string_handle(handle, tf.int64).get_next()
  with pytest.raises(TypeError, match="output shapes"):
    shared.make_initializer(Dataset.range(2).batch(1))
  with tf.Session() as sess:
    sess.run(shared.make_initializer(Dataset.range(2)))
    handles = sess.run([shared.string_handle(), other.string_handle()])
    assert [sess.run(chosen, {handle: handles[i]}) for i in (0, 1, 1, 0)] == [0, 7, 8, 1]
    with pytest.raises(tf.errors.InvalidArgumentError, match="nonsense"):
      sess.run(chosen, {handle: "nonsense"})
    with pytest.raises(tf.errors.InvalidArgumentError, match="type mismatch"):
      sess.run(tf.data.Iterator.from_string_handle(handles[0], tf.string).get_next())


def test_older_ops():
  attrs = {"output_types": [tf.int64], "output_shapes": [[]]}
  resource = tf.raw_ops.Iterator(shared_name="", container="", **attrs)
  iterator = tf.data.Iterator(resource, None, tf.int64, [], tf.Tensor)
  again = tf.raw_ops.IteratorFromStringHandle(string_handle=iterator.string_handle())
  with tf.Session() as sess:
    sess.run(iterator.make_initializer(Dataset.range(2)))
    assert drain(sess, tf.raw_ops.IteratorGetNextSync(iterator=again, **attrs)) == [[0], [1]]


def test_optionals():
  experimental = tf.data.experimental
  optional = experimental.get_next_as_optional(Dataset.range(5, 6).make_one_shot_iterator())
  nothing = experimental.Optional.none_from_structure(optional.value_structure)
  with tf.Session() as sess:
    assert sess.run([optional.has_value(), optional.get_value()]) == [True, 5]
    assert sess.run([optional.has_value(), nothing.has_value()]) == [False, False]
    assert sess.run(experimental.Optional.from_value({"a": 1}).get_value()) == {"a": 1}
    with pytest.raises(tf.errors.InvalidArgumentError, match="does not have a value"):
      sess.run(nothing.get_value())


def test_multi_device_iterator_deals_in_order():
  iterator = multi_device_iterator_ops.MultiDeviceIterator(Dataset.range(4), ["/cpu:0", "/cpu:1"])
  with tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as sess:
    sess.run(iterator.initializer)
    assert drain(sess, iterator.get_next()) == [[0, 1], [2, 3]]


@pytest.mark.parametrize("calls", [None, 2])
def test_a_failed_element_does_not_end_the_pass(calls):
  next_element = (
    Dataset.range(-1, 2).map(lambda x: 6 // x, calls).make_one_shot_iterator().get_next()
  )
  with tf.Session() as sess:
    assert sess.run(next_element) == -6
    with pytest.raises(tf.errors.InvalidArgumentError, match="zero"):
      sess.run(next_element)
    assert drain(sess, next_element) == [6]


@pytest.mark.parametrize("buffer_size", [0, 2])
def test_a_timeout_loses_nothing(buffer_size):
  source = queue.Queue()
  dataset = Dataset.from_generator(lambda: iter(source.get, None), tf.int32).prefetch(buffer_size)
  next_element = dataset.make_one_shot_iterator().get_next()
  with tf.Session() as sess:
    for value in range(3):
      with pytest.raises(tf.errors.DeadlineExceededError):
        sess.run(next_element, options=BRIEFLY)
      source.put(value)
      assert sess.run(next_element) == value
    source.put(None)


def test_endless_work_ends_with_a_timeout_a_restart_or_the_session():
  nothing = Dataset.range(3).repeat().map(tf.square, 2).filter(lambda x: x < 0).prefetch(1)
  iterator = nothing.make_initializable_iterator()
  total = Dataset.range(3).repeat().reduce(tf.constant(0, tf.int64), tf.add)
  with tf.Session() as sess:
    for fetch in (iterator.get_next(), total, iterator.get_next()):
      sess.run(iterator.initializer)
      with pytest.raises(tf.errors.DeadlineExceededError):
        sess.run(fetch, options=BRIEFLY)


def test_closing_cancels_a_waiting_run():
  entered, released = threading.Event(), threading.Event()

  def generate():
    entered.set()
    yield released.wait()

  next_element = Dataset.from_generator(generate, tf.bool).make_one_shot_iterator().get_next()
  with concurrent.futures.ThreadPoolExecutor(1) as pool, tf.Session() as sess:
    run = pool.submit(sess.run, next_element)
    entered.wait()
    sess.close()
    assert isinstance(run.exception(), tf.errors.CancelledError)
  released.set()


def test_concurrent_runs_share_the_elements():
  next_element = Dataset.range(2000).map(tf.abs, 2).prefetch(1).make_one_shot_iterator().get_next()
  with concurrent.futures.ThreadPoolExecutor(4) as pool, tf.Session() as sess:
    parts = list(pool.map(lambda _: drain(sess, next_element), range(4)))
  assert sorted(x for part in parts for x in part) == list(range(2000))


def test_exit_and_fork_with_busy_threads():
  program = """
import ctypes, itertools, os, tensorflow as tf
busy = tf.data.Dataset.range(9).repeat().map(lambda x: tf.linalg.inv(tf.eye(50)), 2)
busy = tf.data.Dataset.zip((busy, tf.data.Dataset.from_generator(itertools.count, tf.int64)))
next_element = busy.prefetch(10**6).make_one_shot_iterator().get_next()
sess = tf.Session()
sess.run(next_element)
ctypes.pythonapi.Py_IncRef(ctypes.py_object(sess))  # So it is never closed.
if os.fork() == 0:
  try:
    sess.run(next_element)
  except tf.errors.FailedPreconditionError:
    sess.close()
    os._exit(7)
assert os.waitstatus_to_exitcode(os.wait()[1]) == 7
"""
  done = subprocess.run(
    [sys.executable, "-c", program], capture_output=True, timeout=100, check=False
  )
  assert (done.returncode, done.stderr) == (0, b"")
