"""Runs that overlap other threads, signals and forks."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import gen_control_flow_ops as flow


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as sess:
    yield sess


def endless_loop():
  start = flow.enter(tf.constant(True), "endless")
  merged, _ = flow.merge([start, start])
  done, going = flow.switch(merged, flow.loop_cond(merged))
  merged.op._update_input(1, flow.next_iteration(going))
  return flow._exit(done)


def test_threads_get_their_own_results(sess):
  x = tf.placeholder(tf.int64)
  outputs = [tf.identity(x) for _ in range(8)]

  def work(seed):
    for i in range(200):
      value = np.full([i % 3] * (i % 2), seed * 1000 + i)
      np.testing.assert_array_equal(sess.run(outputs[i % 8], {x: value}), value)

  with ThreadPoolExecutor(4) as pool:
    list(pool.map(work, range(4)))


def test_closing_cancels_a_run(sess):
  loop = endless_loop()
  with ThreadPoolExecutor(1) as pool:
    running = pool.submit(sess.run, loop)
    time.sleep(0.2)
    sess.close()
    # On a stalled machine the run may not have started yet.
    assert isinstance(running.exception(), tf.errors.CancelledError | RuntimeError)


def test_a_timeout_ends_a_run(sess):
  with pytest.raises(tf.errors.DeadlineExceededError):
    sess.run(endless_loop(), options=tf.RunOptions(timeout_in_ms=20))
  assert sess.run(tf.constant(1)) == 1


def test_ctrl_c_interrupts_a_run(sess):
  loop = endless_loop()
  with pytest.raises(KeyboardInterrupt):
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    sess.run(loop)
  assert sess.run(tf.constant(1)) == 1


def test_a_signal_handler_may_close_the_session(sess):
  loop = endless_loop()
  previous = signal.signal(signal.SIGUSR1, lambda *_: sess.close())
  try:
    with pytest.raises((tf.errors.CancelledError, RuntimeError)):
      threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGUSR1]).start()
      sess.run(loop)
  finally:
    signal.signal(signal.SIGUSR1, previous)


def test_a_process_may_fork_and_exit_while_daemon_threads_run():
  program = """
import os, threading, time, tensorflow as tf
sess, c = tf.Session(), tf.constant([1, 2])
def spin():
  while True:
    sess.run(c)
for _ in range(2):
  threading.Thread(target=spin, daemon=True).start()
time.sleep(0.1)
if os.fork() == 0:
  with tf.Graph().as_default(), tf.Session() as own:
    assert own.run(tf.constant(3)) == 3
else:
  assert os.wait()[1] == 0
"""
  done = subprocess.run(
    [sys.executable, "-W", "ignore", "-c", program], capture_output=True, timeout=60
  )
  assert (done.returncode, done.stderr) == (0, b"")
