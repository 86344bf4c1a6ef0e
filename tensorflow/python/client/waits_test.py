"""Every kind of wait ends on a timeout, Ctrl-C or closing, and a timeout says what was awaited."""

import contextlib
import os
import random
import select
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import tensorflow as tf
from tensorflow.python.framework import function
from tensorflow.python.ops import data_flow_ops


@pytest.fixture
def pipe(tmp_path):
  """The path of a named pipe that nobody else opens."""
  os.mkfifo(tmp_path / "pipe")
  return str(tmp_path / "pipe")


def enqueue_past_capacity(pipe):
  return tf.FIFOQueue(1, tf.int32).enqueue_many([[1, 2]])


def dequeue(pipe):
  return tf.FIFOQueue(1, tf.int32, [[]]).dequeue_many(2)


def dequeue_on_another_device(pipe):
  with tf.device("/cpu:1"):
    return dequeue(pipe)


def dequeue_in_a_function(pipe):
  queue = tf.FIFOQueue(1, tf.int32)
  return function.Defun()(lambda: queue.dequeue())()


def take_from_a_barrier(pipe):
  return data_flow_ops.Barrier([tf.int32], [[]]).take_many(1)[0]


def take_a_gradient(pipe):
  return tf.ConditionalAccumulator(tf.float32, []).take_grad(1)


def unstage(pipe):
  return data_flow_ops.StagingArea([tf.int32]).get()[0]


def read_without_paths(pipe):
  return tf.TextLineReader().read(tf.FIFOQueue(1, tf.string))[0]


def call_python(pipe):
  return tf.py_func(lambda: threading.Event().wait(20), [], tf.bool)


def filter_everything_out(pipe):
  nothing = tf.data.Dataset.range(1).repeat().filter(lambda x: x < 0)
  return nothing.make_one_shot_iterator().get_next()


def read_lines_ahead(pipe):
  return tf.data.TextLineDataset(pipe).prefetch(1).make_one_shot_iterator().get_next()


def read_lines_from_a_queue(pipe):
  paths = tf.FIFOQueue(9, tf.string)
  with tf.control_dependencies([paths.enqueue(pipe)]):
    return tf.TextLineReader().read(paths).value


def reduce_records(pipe):
  return tf.data.TFRecordDataset(pipe).reduce(0, lambda count, _: count + 1)


def read_file(pipe):
  return tf.read_file(pipe)


def write_file(pipe):
  return tf.write_file(pipe, "text")


def read_vocabulary(pipe):
  return tf.contrib.lookup.index_table_from_file(pipe).initializer


WAITS = [
  enqueue_past_capacity,
  dequeue,
  dequeue_on_another_device,
  dequeue_in_a_function,
  take_from_a_barrier,
  take_a_gradient,
  unstage,
  read_without_paths,
  call_python,
  filter_everything_out,
  read_lines_ahead,
  read_lines_from_a_queue,
  reduce_records,
  read_file,
  write_file,
  read_vocabulary,
]


def assert_ctrl_c_ends(call):
  timer = threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT])
  with pytest.raises(KeyboardInterrupt):
    timer.start()
    call()
  timer.join()


@pytest.mark.parametrize("wait", WAITS)
def test_a_waiting_run_can_be_ended(wait, pipe):
  config = tf.ConfigProto(device_count={"CPU": 2})
  with tf.Graph().as_default(), tf.Session(config=config) as sess:
    fetch = wait(pipe)
    with pytest.raises(tf.errors.DeadlineExceededError, match="it was waiting for") as caught:
      sess.run(fetch, options=tf.RunOptions(timeout_in_ms=20))
    assert caught.value.op is getattr(fetch, "op", fetch)
    assert_ctrl_c_ends(lambda: sess.run(fetch))
    closer = threading.Timer(0.02, sess.close)
    # The other two mean that closing came first.
    with pytest.raises((tf.errors.CancelledError, tf.errors.FailedPreconditionError, RuntimeError)):
      closer.start()
      sess.run(fetch)
    closer.join()


def test_a_closed_session_lets_go_of_its_readers_pipe(pipe):
  with ThreadPoolExecutor(1) as pool, tf.Graph().as_default(), tf.Session() as sess:
    pool.submit(sess.run, read_lines_from_a_queue(pipe))
    writer = os.open(pipe, os.O_WRONLY)  # Returns once the reader has opened it.
    sess.close()
  poller = select.poll()
  poller.register(writer, 0)
  assert poller.poll(60_000) == [(writer, select.POLLERR)]
  os.close(writer)


@pytest.mark.parametrize("through_iterator", [False, True])
def test_polling_with_a_timeout_loses_no_element(through_iterator):
  """Elements come at about the time at which the runs that wait for them time out."""
  dice, taken = random.Random(0), []
  with tf.Graph().as_default(), tf.Session() as sess:
    queue, item = tf.FIFOQueue(-1, tf.int32, [[]]), tf.placeholder(tf.int32, [])
    put, close, take = queue.enqueue(item), queue.close(), queue.dequeue()
    if through_iterator:
      items = (
        tf.data.Dataset.range(400).map(lambda _: queue.dequeue()).make_initializable_iterator()
      )
      sess.run(items.initializer)
      take = items.get_next()

    def feed():
      for i in range(400):
        time.sleep(dice.uniform(0.0008, 0.0012))
        sess.run(put, {item: i})
      sess.run(close)

    feeder = threading.Thread(target=feed)
    feeder.start()
    with contextlib.suppress(tf.errors.OutOfRangeError):
      while True:
        with contextlib.suppress(tf.errors.DeadlineExceededError):
          taken.append(sess.run(take, options=tf.RunOptions(timeout_in_ms=1)))
    feeder.join()
  assert taken == list(range(400))


@pytest.mark.parametrize(
  "call",
  [
    lambda pipe: tf.gfile.Open(pipe).read(),
    lambda pipe: tf.gfile.Open(pipe, "w").write("text"),
    lambda pipe: next(tf.io.tf_record_iterator(pipe)),
    lambda pipe: tf.gfile.Copy(pipe, pipe + "2"),
    tf.io.TFRecordWriter,
  ],
)
def test_ctrl_c_ends_a_wait_for_a_pipe(call, pipe):
  assert_ctrl_c_ends(lambda: call(pipe))


@pytest.mark.parametrize(
  "open_writer", [lambda pipe: tf.gfile.Open(pipe, "w"), tf.io.TFRecordWriter]
)
def test_ctrl_c_ends_a_write_to_a_full_pipe(open_writer, pipe):
  with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)):
    writer = open_writer(pipe)
    assert_ctrl_c_ends(lambda: writer.write(bytes(1 << 20)))
    with pytest.raises(tf.errors.CancelledError, match="while waiting for .*pipe"):
      writer.close()


def test_threads_take_turns_at_a_full_pipe(pipe):
  records = [bytes([i]) * 100_000 for i in range(3)]
  with ThreadPoolExecutor(4) as pool:
    read = pool.submit(lambda: sorted(tf.io.tf_record_iterator(pipe)))
    with tf.io.TFRecordWriter(pipe) as writer:
      list(pool.map(writer.write, records))
    assert read.result() == records


def test_more_than_a_pipe_holds_passes_through_it(pipe):
  text = os.urandom(1 << 20)
  with tf.Graph().as_default(), tf.Session() as sess:
    assert sess.run([tf.read_file(pipe), tf.write_file(pipe, text)])[0] == text
