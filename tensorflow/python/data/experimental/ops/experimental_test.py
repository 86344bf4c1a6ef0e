import os
import threading

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.data.ops.testing import contents, drain

Dataset = tf.data.Dataset
experimental = tf.data.experimental
contrib = tf.contrib.data


def ranges(n):
  return Dataset.range(n)


@pytest.mark.parametrize(
  ("transformation", "expected"),
  [
    (experimental.map_and_batch(tf.square, 2), [[0, 1], [4, 9], [16]]),
    (experimental.map_and_batch(tf.square, 3, drop_remainder=True), [[0, 1, 4]]),
    (experimental.parallel_interleave(ranges, 2), [0, 0, 1, 0, 1, 0, 2, 1, 2, 3]),
    (experimental.scan(np.int64(0), lambda total, x: (total + x, total)), [0, 0, 1, 3, 6]),
    (experimental.take_while(lambda x: x % 3 < 2), [0, 1]),
    (lambda d: d.map(lambda x: x % 3).apply(experimental.unique()), [0, 1, 2]),
    (lambda d: d.map(lambda x: 4 // (x - 2)).apply(experimental.ignore_errors()), [-2, -4, 4, 2]),
    (
      experimental.group_by_window(lambda x: x % 2, lambda _, w: w.batch(9), 2),
      [[0, 2], [1, 3], [4]],
    ),
    (contrib.sliding_window_batch(3, window_shift=2), [[0, 1, 2], [2, 3, 4]]),
    (contrib.batch_and_drop_remainder(3), [[0, 1, 2]]),
    (contrib.assert_element_shape([]), [0, 1, 2, 3, 4]),
    (experimental.prefetch_to_device("/cpu:0"), [0, 1, 2, 3, 4]),
  ],
)
def test_transformations(transformation, expected):
  assert contents(Dataset.range(5).apply(transformation)) == expected


def test_seeded_draws_are_tensorflows():
  assert contents(experimental.RandomDataset(1).take(2)) == [2870909127, 3455438759]
  shuffled = Dataset.range(10).apply(experimental.shuffle_and_repeat(4, 2, seed=1))
  assert contents(shuffled)[10:] == [0, 4, 3, 2, 6, 8, 9, 7, 1, 5]
  datasets = [Dataset.from_tensors(i).repeat(5) for i in range(3)]
  sampled = experimental.sample_from_datasets(datasets, [0.2, 0.3, 0.5], seed=1)
  assert contents(sampled) == [2, 1, 0, 0, 0, 0, 2, 2, 2, 0, 2, 1, 1, 1, 1]


def test_choose_from_datasets():
  datasets = [Dataset.range(1), experimental.Counter(10, 5)]
  chosen = experimental.choose_from_datasets(datasets, Dataset.range(2).repeat(3))
  assert contents(chosen) == [0, 10, 15, 20]
  with pytest.raises(tf.errors.InvalidArgumentError, match="2 is not in"):
    contents(experimental.choose_from_datasets(datasets, Dataset.range(3)))


def test_sloppy_interleave_passes_a_stalled_input():
  released = threading.Event()

  def generate(n):
    if n == 0:
      released.wait()
    yield n

  def make(n):
    return Dataset.from_generator(generate, tf.int64, args=[n])

  dataset = Dataset.range(4).apply(contrib.sloppy_interleave(make, 2))
  next_element = dataset.make_one_shot_iterator().get_next()
  with tf.Session() as sess:
    assert [sess.run(next_element) for _ in range(3)] == [1, 2, 3]
    released.set()
    assert drain(sess, next_element) == [0]


@pytest.mark.parametrize("sloppy", [False, True])
def test_interleave_keeps_its_threads_through_short_empty_and_failing_inputs(sloppy):
  threads = set()
  earlier = set(os.listdir("/proc/self/task"))

  def read(n):
    threads.update(os.listdir("/proc/self/task"))
    if n % 7 == 0:
      raise ValueError("unreadable")
    return n

  def make(n):
    return Dataset.from_tensors(n).repeat(n % 3).map(lambda n: tf.py_func(read, [n], tf.int64))

  dataset = Dataset.range(100).apply(experimental.parallel_interleave(make, 3, sloppy=sloppy))
  found = contents(dataset.apply(experimental.ignore_errors()))
  assert sorted(found) == [n for n in range(100) for _ in range(n % 3) if n % 7]
  assert len(threads - earlier) < os.cpu_count() + 20  # One for each input would be over 50.


def test_buckets():
  sequences = Dataset.from_tensor_slices([1, 3, 2, 4, 1]).map(lambda n: tf.fill([n], n))
  batches = sequences.apply(experimental.bucket_by_sequence_length(tf.size, [3], [2, 9]))
  assert contents(batches) == [[[1, 0], [2, 2]], [[1]], [[3, 3, 3, 0], [4, 4, 4, 4]]]
  full = experimental.bucket_by_sequence_length(
    tf.size, [3, 6], [9] * 3, pad_to_bucket_boundary=True
  )
  assert contents(sequences.apply(full).map(tf.shape)) == [[3, 2], [2, 5]]


def test_reducers():
  reducer = experimental.Reducer(lambda key: key * 100, tf.add, tf.negative)
  grouped = Dataset.range(5).apply(experimental.group_by_reducer(lambda x: x % 2, reducer))
  assert contents(grouped) == [-6, -104]
  with tf.Session() as sess:
    assert sess.run(contrib.reduce_dataset(Dataset.range(5), reducer)) == -10
    for size, phrase in ((0, "empty"), (2, "more than one")):
      with pytest.raises(tf.errors.InvalidArgumentError, match=phrase):
        sess.run(experimental.get_single_element(Dataset.range(size)))


def test_cardinality():
  numbers = Dataset.range(7)
  datasets = [numbers.batch(2), numbers.repeat(), numbers.filter(lambda x: x > 0)]
  with tf.Session() as sess:
    assert sess.run([experimental.cardinality(dataset) for dataset in datasets]) == [4, -1, -2]


def test_dense_to_sparse_batch():
  batches = Dataset.range(3).map(tf.range).apply(experimental.dense_to_sparse_batch(3, [4]))
  assert contents(batches) == [([[1, 0], [2, 0], [2, 1]], [0, 0, 1], [3, 4])]


@pytest.mark.parametrize("initial", [None, [0.8, 0.2]])
def test_rejection_resample(initial):
  resample = experimental.rejection_resample(lambda x: x % 5 // 4, [0.5, 0.5], initial, seed=1)
  ((classes, _),) = contents(Dataset.range(5000).apply(resample).batch(5000))
  assert np.mean(classes) == pytest.approx(0.5, abs=0.04)
