"""What the threads of `tensorflow.tools.soak.threads` do."""

import contextlib
import itertools
import random
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

import tensorflow as tf
from tensorflow.python.framework import function
from tensorflow.python.ops import data_flow_ops


class Workload:
  """Builds its part of the default graph. It may keep files in `folder`."""

  def __init__(self, folder: Path) -> None:
    pass

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    """Does one thing, beside any number of other threads, and checks its result."""
    raise NotImplementedError

  def check(self, sess: tf.Session) -> None:
    """Checks the state that the actions have left, once none is in progress."""


def _briefly(dice: random.Random) -> tf.RunOptions:
  return tf.RunOptions(timeout_in_ms=dice.randint(1, 4))


def _assert_distinct(items: list[int]) -> None:
  assert len(set(items)) == len(items), "An element was handed out twice"


class Regions(Workload):
  """Compiled arithmetic whose shapes and branch change, on a variable's packed weights."""

  def __init__(self, folder: Path) -> None:
    self._weights = np.random.RandomState(0).randn(24, 24).astype(np.float32) / 8
    self._x, self._squares = tf.placeholder(tf.float32, [None, 24]), tf.placeholder(tf.bool, [])
    hidden = tf.tanh(tf.matmul(self._x, tf.Variable(self._weights)) + 1)
    y = tf.cond(self._squares, lambda: hidden * hidden + 1, lambda: 2 - hidden / 2)
    self._fetches = [tf.reduce_sum(y, 1), tf.gradients(y, self._x)[0]]

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    rows, squares = dice.choice([1, 2, 3, 2048, dice.randint(1, 200)]), dice.random() < 0.5
    x = np.full([rows, 24], dice.random(), np.float32)
    options = tf.RunOptions(trace_level=dice.choice([0, 0, 0, tf.RunOptions.FULL_TRACE]))
    feeds = {self._x: x, self._squares: squares}
    sums, gradient = sess.run(self._fetches, feeds, options, tf.RunMetadata())
    hidden = np.tanh(x[0] @ self._weights + 1)
    y, slope = (hidden * hidden + 1, 2 * hidden) if squares else (2 - hidden / 2, -0.5)
    assert np.allclose(sums, y.sum(), atol=1e-3)
    assert np.allclose(gradient, self._weights @ (slope * (1 - hidden * hidden)), atol=1e-3)


class Loops(Workload):
  """Sums of the numbers below n: compiled, cut across devices, and with calls that wait."""

  def __init__(self, folder: Path) -> None:
    self._n = tf.placeholder(tf.int32, [])

    def total(n: tf.Tensor, term: Callable[[tf.Tensor], tf.Tensor]) -> tf.Tensor:
      _, result = tf.while_loop(lambda i, _: i < n, lambda i, s: (i + 1, s + term(i)), [0, 0])
      return result

    def far_away(i: tf.Tensor) -> tf.Tensor:
      with tf.device("/cpu:1"):
        return tf.cond(i % 3 > 0, lambda: i * 1, lambda: total(i, tf.ones_like))

    def in_python(i: tf.Tensor) -> tf.Tensor:
      return tf.reshape(tf.py_func(np.copy, [i], tf.int32), [])

    called = function.Defun(tf.int32, shape_func=lambda op: [[]])(lambda i: 2 * i - i)
    self._sums = [total(self._n, term) for term in (tf.identity, far_away, in_python, called)]
    one = tf.constant(1.0)
    terms = tf.map_fn(lambda i: i * one, tf.range(self._n, dtype=tf.float32))
    self._sums.append(tf.gradients(terms, one)[0])

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    n = dice.randint(1, 20)
    sums = sess.run(dice.sample(self._sums, 2), {self._n: n})
    assert sums == [n * (n - 1) // 2] * 2


class Failures(Workload):
  """Runs that fail or time out while their other parts are busy or waiting."""

  def __init__(self, folder: Path) -> None:
    with tf.device("/cpu:1"):
      waiting = tf.FIFOQueue(1, tf.int32, [[]], shared_name="empty").dequeue()
    self._stuck = [waiting + 1, tf.while_loop(lambda x: x >= 0, lambda x: x + 1, [0.0])]
    self._failing = tf.gather([1], tf.py_func(lambda: np.int32(7), [], tf.int32))

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    fails = dice.random() < 0.5
    with contextlib.suppress(
      tf.errors.InvalidArgumentError if fails else tf.errors.DeadlineExceededError
    ):
      if fails:
        sess.run([self._stuck[0], self._failing])
      else:
        sess.run(self._stuck, options=_briefly(dice))
      raise AssertionError("The run succeeded")


class Counters(Workload):
  """Updates that lock, of both kinds of variable and of a table."""

  def __init__(self, folder: Path) -> None:
    self._counts = [tf.Variable(tf.zeros([500]), use_resource=kind) for kind in (False, True)]
    self._table = tf.contrib.lookup.MutableHashTable(tf.int64, tf.int64, -1)
    self._key = tf.placeholder(tf.int64, [])
    updates = [count.assign_add(tf.ones([500]), True, read_value=False) for count in self._counts]
    with tf.control_dependencies([*updates, self._table.insert(self._key, -self._key)]):
      self._fetches = [self._table.lookup(self._key), self._counts[1].read_value()]
    self._keys = itertools.count()

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    key = next(self._keys)
    value, snapshot = sess.run(self._fetches, {self._key: key})
    assert value == -key and np.ptp(snapshot) == 0

  def check(self, sess: tf.Session) -> None:
    with sess.graph.as_default():
      totals = sess.run([*self._counts, self._table.size()])
    expected = next(self._keys)
    assert all(np.all(total == expected) for total in totals)


class Queues(Workload):
  """Small queues and a staging area, whose users often time out. Nothing comes out twice."""

  def __init__(self, folder: Path) -> None:
    self._item = tf.placeholder(tf.int64, [])
    self._puts, self._takes = [], []
    for queue in (tf.FIFOQueue(2, tf.int64, [[]]), tf.RandomShuffleQueue(3, 1, tf.int64, [[]])):
      self._puts += [queue.enqueue(self._item), queue.enqueue_many([self._item + [0, 1, 2]])]
      self._takes += [queue.dequeue(), queue.dequeue_many(3)]
    area = data_flow_ops.StagingArea([tf.int64], capacity=2)
    self._puts.append(area.put([self._item]))
    self._takes.append(area.get())
    self._items = itertools.count(step=3)
    self._taken: list[int] = []

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    with contextlib.suppress(tf.errors.DeadlineExceededError):
      sess.run(dice.choice(self._puts), {self._item: next(self._items)}, _briefly(dice))
    with contextlib.suppress(tf.errors.DeadlineExceededError):
      self._taken.extend(
        np.ravel(sess.run(dice.choice(self._takes), None, _briefly(dice))).tolist()
      )

  def check(self, sess: tf.Session) -> None:
    _assert_distinct(self._taken)
    assert max(self._taken, default=-1) < next(self._items)


class Handovers(Workload):
  """Runs that each put an element and take one, with no timeout: a lost wake-up would hang."""

  def __init__(self, folder: Path) -> None:
    queue, self._item = tf.FIFOQueue(1, tf.int64, [[]]), tf.placeholder(tf.int64, [])
    self._fetches = [queue.dequeue(), queue.enqueue(self._item)]
    self._items = itertools.count()
    self._taken: list[int] = []

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    self._taken.append(sess.run(self._fetches, {self._item: next(self._items)})[0])

  def check(self, sess: tf.Session) -> None:
    assert sorted(self._taken) == list(range(next(self._items)))


class SharedInputs(Workload):
  """An iterator with every threaded stage, and a reader. Each element comes out once."""

  def __init__(self, folder: Path) -> None:
    numbers = tf.data.Dataset.range(1 << 40).map(lambda i: 4 * i, num_parallel_calls=3)
    numbers = numbers.interleave(lambda i: tf.data.Dataset.range(i, i + 4), 2, 4, 2)
    self._next = numbers.prefetch(2).make_one_shot_iterator().get_next()
    (folder / "lines").write_text("".join(f"{i}\n" for i in range(7)))
    paths = tf.FIFOQueue(-1, tf.string)
    with tf.control_dependencies([paths.enqueue(str(folder / "lines"))]):
      self._line = tf.strings.to_number(tf.TextLineReader().read(paths)[1], tf.int32)
    self._taken: list[tuple[int, int]] = []

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    self._taken.append(sess.run((self._next, self._line)))

  def check(self, sess: tf.Session) -> None:
    expected = range(len(self._taken))
    assert sorted(number for number, _ in self._taken) == list(expected)
    assert sorted(line for _, line in self._taken) == sorted(i % 7 for i in expected)


class RestartedInputs(Workload):
  """An iterator that is initialised again while it is read, and a dataset that is reduced."""

  def __init__(self, folder: Path) -> None:
    def scatter(i: tf.Tensor) -> tf.data.Dataset:
      return tf.data.Dataset.from_tensors(i).repeat(3).cache()

    numbers = tf.data.Dataset.range(20).map(lambda i: tf.py_func(np.copy, [i], tf.int64), 2)
    numbers = numbers.apply(tf.data.experimental.parallel_interleave(scatter, 3, sloppy=True))
    self._total = numbers.take(60).reduce(np.int64(0), lambda a, b: a + tf.reshape(b, []))
    iterator = numbers.shuffle(5).repeat().batch(2).prefetch(-1).make_initializable_iterator()
    self._initializer, self._next = iterator.initializer, iterator.get_next()
    self._has_started = False

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    if not self._has_started or dice.random() < 0.2:
      sess.run(self._initializer)
      self._has_started = True
    if dice.random() < 0.1:
      assert sess.run(self._total) == 3 * sum(range(20))
    with contextlib.suppress(tf.errors.CancelledError, tf.errors.DeadlineExceededError):
      batch = sess.run(self._next, options=dice.choice([None, _briefly(dice)]))
      assert len(batch) == 2 and set(batch) <= set(range(20))


class PartialRuns(Workload):
  """Partial runs across devices, some of which are abandoned."""

  def __init__(self, folder: Path) -> None:
    self._feeds = [tf.placeholder(tf.int32, []) for _ in range(2)]
    with tf.device("/cpu:1"):
      double = 2 * self._feeds[0]
    self._fetches = [double, double + self._feeds[1]]

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    n, handle = dice.randrange(1000), sess.partial_run_setup(self._fetches, self._feeds)
    assert sess.partial_run(handle, self._fetches[0], {self._feeds[0]: n}) == 2 * n
    if dice.random() < 0.9:
      assert sess.partial_run(handle, self._fetches[1], {self._feeds[1]: 1}) == 2 * n + 1


class Growth(Workload):
  """Nodes that are added, and planned, while others run."""

  def __init__(self, folder: Path) -> None:
    self._base = tf.Variable(5)
    self._building = threading.Lock()  # Only running is thread-safe.

  def act(self, sess: tf.Session, dice: random.Random) -> None:
    n = dice.randrange(1000)
    with self._building, sess.graph.as_default():
      result = self._base * n + 1
    assert sess.run(result) == 5 * n + 1


ALL = Workload.__subclasses__()
