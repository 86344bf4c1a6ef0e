from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tensorflow as tf

BRIEFLY = tf.RunOptions(timeout_in_ms=30)


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


@pytest.mark.parametrize("form", ["", "V2"])
@pytest.mark.parametrize("kind", ["FIFO", "PaddingFIFO", "RandomShuffle", "Priority"])
def test_a_dequeue_that_fails_loses_nothing(sess, kind, form):
  types, shapes = ([], []) if kind == "Priority" else ([tf.int64], [[]])
  handle = getattr(tf.raw_ops, f"{kind}Queue{form}")(component_types=types, shapes=shapes)
  queue = tf.QueueBase([tf.int64], [[]], None, handle)
  sess.run(queue.enqueue_many([[1, 2]]))
  sess.run(queue.enqueue(3))
  with pytest.raises(tf.errors.DeadlineExceededError):
    sess.run(queue.dequeue_many(4), options=BRIEFLY)
  sess.run(queue.close())
  with pytest.raises(tf.errors.OutOfRangeError, match="requested 4, current size 3"):
    sess.run(queue.dequeue_many(4))
  assert sess.run([queue.size(), queue.is_closed()]) == [3, True]
  taken = [sess.run(queue.dequeue()), *sess.run(queue.dequeue_up_to(4))]
  assert (sorted(taken) if kind == "RandomShuffle" else taken) == [1, 2, 3]
  with pytest.raises(tf.errors.CancelledError, match="is closed"):
    sess.run(queue.enqueue(4))


def test_a_batch_may_exceed_the_capacity(sess):
  queue = tf.FIFOQueue(2, tf.int32, [])
  _, batch = sess.run([queue.enqueue_many([list(range(9))]), queue.dequeue_many(9)])
  assert batch.tolist() == list(range(9))


def test_seeded_shuffling_is_tensorflows(sess):
  queue = tf.RandomShuffleQueue(20, 0, tf.int32, [], seed=3)
  sess.run(queue.enqueue_many([list(range(10))]))
  assert sess.run(queue.dequeue_many(10)).tolist() == [7, 1, 4, 5, 6, 8, 0, 9, 2, 3]


def test_padding_and_priorities(sess):
  padded = tf.PaddingFIFOQueue(3, [tf.int32, tf.string], [[None, None], [None]], ["n", "s"])
  sess.run(padded.enqueue({"n": [[1], [2]], "s": ["a"]}))
  sess.run(padded.enqueue({"n": [[3, 4]], "s": ["b", "c"]}))
  batch = sess.run(padded.dequeue_many(2))
  assert batch["n"].tolist() == [[[1, 0], [2, 0]], [[3, 4], [0, 0]]]
  assert batch["s"].tolist() == [[b"a", b""], [b"b", b"c"]]
  ranked = tf.PriorityQueue(5, [tf.string], [[]])
  sess.run(ranked.enqueue_many([[3, 1, 1], list("abc")]))
  assert sess.run(ranked.dequeue_many(3))[1].tolist() == [b"b", b"c", b"a"]


def test_elements_are_snapshots(sess):
  variable, fed, array = tf.Variable([1.0]), tf.placeholder(tf.float32), np.ones(1, np.float32)
  queue = tf.FIFOQueue(1, [tf.float32] * 2)
  sess.run(variable.initializer)
  sess.run(queue.enqueue([variable, fed]), {fed: array})
  array += 1
  sess.run(variable.assign_add([1.0]))
  assert np.ravel(sess.run(queue.dequeue())).tolist() == [1, 1]


def test_sharing_and_choosing(sess):
  first, twin, other = (tf.FIFOQueue(2, tf.int32, [], shared_name=name) for name in "aab")
  sess.run(tf.QueueBase.from_list(1, [other, first]).enqueue(5))
  assert sess.run(twin.dequeue()) == 5
  with pytest.raises(tf.errors.InvalidArgumentError, match="shared name 'a'"):
    sess.run(tf.FIFOQueue(2, tf.string, shared_name="a").size())
  fed = tf.placeholder(tf.int32)
  with pytest.raises(tf.errors.InvalidArgumentError, match=r"Expected \[\], got \[1\]"):
    sess.run(first.enqueue(fed), {fed: [1]})


def test_elements_come_once_beside_dequeues_that_time_out(sess):
  queue, item = tf.FIFOQueue(4, tf.int32, []), tf.placeholder(tf.int32, [])
  fill, close = queue.enqueue(item), queue.close()

  def consume(take, options):
    seen = []
    while True:
      try:
        seen += sess.run(take, options=options).tolist()
      except tf.errors.DeadlineExceededError:
        continue
      except tf.errors.OutOfRangeError:
        return seen

  takes = [queue.dequeue_up_to(7), queue.dequeue_up_to(3), queue.dequeue_many(1001)]
  with ThreadPoolExecutor(3) as pool:
    consumers = pool.map(consume, takes, [None, None, tf.RunOptions(timeout_in_ms=2)])
    for n in range(1000):
      sess.run(fill, {item: n})
    sess.run(close)
  assert sorted(n for seen in consumers for n in seen) == list(range(1000))


def test_closing_frees_a_blocked_enqueue(sess):
  queue = tf.FIFOQueue(1, tf.int32, [])
  fill, take, cancel = queue.enqueue_many([[1, 2, 3]]), queue.dequeue(), queue.close(True)
  with ThreadPoolExecutor(1) as pool:
    blocked = pool.submit(sess.run, fill)
    assert sess.run(take) == 1
    sess.run(cancel)
    assert isinstance(blocked.exception(), tf.errors.CancelledError)


def test_only_the_queue_that_nobody_feeds_is_reported(sess, capfd):
  idle, slow = (tf.FIFOQueue(1, tf.int32, [], name=name) for name in ("idle", "slow"))
  steps = [slow.enqueue(idle.dequeue()), slow.dequeue()]
  with ThreadPoolExecutor(2) as pool:
    runs = [pool.submit(sess.run, step) for step in steps]
    printed = ""
    while "start_queue_runners" not in printed:
      with pytest.raises(TimeoutError):
        runs[1].result(0.7)
      printed += capfd.readouterr().err
    sess.close()
    assert all(isinstance(run.exception(), tf.errors.CancelledError) for run in runs)
  assert "'idle'" in printed
  assert "'slow'" not in printed
