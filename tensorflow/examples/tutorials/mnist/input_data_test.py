"""Expected values are TensorFlow 1.14's on the same files."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.examples.mnist.train import SAMPLE
from tensorflow.examples.tutorials.mnist import input_data


def ten_examples(**options):
  return input_data.read_data_sets(SAMPLE, validation_size=5990, **options).train


def test_defaults():
  train, validation, test = input_data.read_data_sets(SAMPLE)
  assert (train.num_examples, validation.num_examples, test.num_examples) == (1000, 5000, 1000)
  assert (test.images.shape, test.images.dtype) == ((1000, 784), np.float32)
  assert test.images[0].sum(dtype=np.float64) == 131.20000664051622
  assert test.labels.dtype == np.uint8


def test_options():
  data = ten_examples(one_hot=True, reshape=False, dtype=tf.uint8)
  assert (data.images.shape, data.images.dtype) == ((10, 28, 28, 1), np.uint8)
  np.testing.assert_array_equal(
    data.labels, np.eye(10)[[0, 0, 9, 5, 0, 5, 8, 6, 7, 0]], strict=True
  )


def test_seeded_batches():
  data = ten_examples(seed=3)
  batches = [(data.next_batch(4)[1].tolist(), data.epochs_completed) for _ in range(6)]
  assert batches == [
    ([5, 0, 0, 9], 0),
    ([0, 8, 6, 0], 0),
    ([5, 7, 9, 5], 1),
    ([0, 0, 7, 0], 1),
    ([5, 6, 0, 8], 1),
    ([9, 0, 0, 0], 2),
  ]


def test_the_graphs_seed_orders_batches():
  with tf.Graph().as_default():
    tf.set_random_seed(3)
    assert ten_examples().next_batch(4)[1].tolist() == [5, 0, 0, 9]


def test_a_batch_may_span_epochs_and_keeps_its_pairs():
  data = ten_examples()
  label_of = {image.tobytes(): label for image, label in zip(data.images, data.labels)}
  images, labels = data.next_batch(25)
  assert (len(labels), data.epochs_completed) == (25, 2)
  assert [label_of[image.tobytes()] for image in images] == labels.tolist()


def test_images_are_in_the_order_of_the_epoch():
  data = ten_examples(seed=1)
  data.next_batch(20)
  first, _ = data.next_batch(4)
  images = data.images.copy()
  np.testing.assert_array_equal(np.concatenate([first, data.next_batch(6)[0]]), images)


def test_images_may_be_edited_or_replaced_within_an_epoch():
  data = ten_examples()
  data.next_batch(12)
  data.images[2] = 7
  assert (data.next_batch(1)[0] == 7).all()
  data.next_batch(19)
  data.images = np.arange(10)
  assert data.next_batch(3)[0].tolist() == [2, 3, 4]


def test_a_shuffle_leaves_the_callers_array_behind():
  data = ten_examples()
  held = data.images
  data.next_batch(1)
  held[:] = 7
  assert data.next_batch(9)[0].max() <= 1


def test_unshuffled_batches():
  assert ten_examples().next_batch(4, shuffle=False)[1].tolist() == [0, 0, 9, 5]


def test_fake_data_needs_no_files():
  data = input_data.read_data_sets("nowhere", fake_data=True).train
  assert data.num_examples == 10000
  assert data.next_batch(2, fake_data=True) == ([[1] * 784] * 2, [0, 0])


def test_refusals(tmp_path):
  with pytest.raises(FileNotFoundError, match="train-images-idx3-ubyte is missing.*downloaded"):
    input_data.read_data_sets(tmp_path)
  with pytest.raises(ValueError, match="between 0 and 6000. Received: 7000"):
    input_data.read_data_sets(SAMPLE, validation_size=7000)
  with pytest.raises(TypeError, match="Invalid image dtype tf.int32"):
    ten_examples(dtype=tf.int32)
  with pytest.raises(ValueError, match="batch of 1 from 0 examples"):
    input_data.read_data_sets(SAMPLE, validation_size=0).validation.next_batch(1)
