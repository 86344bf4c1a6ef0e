"""Trains the classic two-convolution network to classify images, and prints its test accuracy."""

import argparse
import itertools
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import tensorflow as tf
from tensorflow.examples.mnist import idx
from tensorflow.examples.mnist.progress import Progress

SAMPLE = Path(__file__).with_name("sample")
_LEAST_DEFAULT_STEPS = 200
_WARM_UP = 0.1  # The share of the steps over which the learning rate rises.
_EVALUATION_BATCH = 250


def _parameters(shape: Sequence[int]) -> tuple[tf.Variable, tf.Variable]:
  """Returns a layer's weights, scaled so that activations keep their size, and its biases."""
  initializer = tf.truncated_normal_initializer(stddev=math.prod(shape[:-1]) ** -0.5)
  weights = tf.get_variable("weights", shape, initializer=initializer)
  return weights, tf.get_variable("biases", shape[-1:], initializer=tf.zeros_initializer())


def _convolve_and_pool(x: tf.Tensor, channels: int, name: str) -> tf.Tensor:
  with tf.variable_scope(name):
    weights, biases = _parameters([5, 5, int(x.shape[-1]), channels])
    x = tf.nn.conv2d(x, weights, strides=[1, 1, 1, 1], padding="SAME")
    x = tf.nn.relu(tf.nn.bias_add(x, biases))
    return tf.nn.max_pool(x, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="SAME")


def _dense(x: tf.Tensor, units: int, name: str) -> tf.Tensor:
  with tf.variable_scope(name):
    weights, biases = _parameters([int(x.shape[-1]), units])
    return tf.nn.bias_add(tf.matmul(x, weights), biases)


class Network:
  """The classifier and its training step, built in the default graph."""

  def __init__(self, image_shape: Sequence[int], classes: int) -> None:
    self.images = tf.placeholder(tf.uint8, [None, *image_shape], name="images")
    self.labels = tf.placeholder(tf.int32, [None], name="labels")
    self.learning_rate = tf.placeholder(tf.float32, [], name="learning_rate")

    x = tf.expand_dims(tf.cast(self.images, tf.float32) / 127.5 - 1, -1)
    x = _convolve_and_pool(x, 32, "conv1")
    x = _convolve_and_pool(x, 64, "conv2")
    x = tf.reshape(x, [-1, x.shape[1:].num_elements()])
    x = tf.nn.relu(_dense(x, 1024, "hidden"))
    logits = _dense(x, classes, "logits")

    self.predictions = tf.argmax(logits, axis=1)
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=self.labels, logits=logits)
    self.loss = tf.reduce_mean(losses)
    self.step = tf.train.AdamOptimizer(self.learning_rate).minimize(self.loss)


def _batches(count: int, size: int, seed: int) -> Iterator[np.ndarray]:
  """Yields the indices of each batch, in a new order for every pass over the examples."""
  random = np.random.RandomState(seed)
  size = min(size, count)
  while True:
    yield from random.permutation(count)[: count - count % size].reshape(-1, size)


def train(
  session: tf.Session, network: Network, data: idx.Examples, flags: argparse.Namespace
) -> None:
  steps = flags.steps or max(_LEAST_DEFAULT_STEPS, len(data.labels) // flags.batch_size)
  progress = Progress(steps, sys.stdout)
  batches = _batches(len(data.labels), flags.batch_size, flags.seed)
  for step, batch in enumerate(itertools.islice(batches, steps), start=1):
    schedule = np.interp(step / (steps + 1), [0, _WARM_UP, 1], [0, 1, 0])
    feeds = {
      network.images: data.images[batch],
      network.labels: data.labels[batch],
      network.learning_rate: flags.learning_rate * schedule,
    }
    loss, _ = session.run([network.loss, network.step], feeds)
    progress.update(step, loss)


def accuracy(session: tf.Session, network: Network, data: idx.Examples) -> float:
  batches = np.array_split(data.images, math.ceil(len(data.images) / _EVALUATION_BATCH))
  predictions = [session.run(network.predictions, {network.images: batch}) for batch in batches]
  return float(np.mean(np.concatenate(predictions) == data.labels))


def _parse_flags(argv: Sequence[str] | None) -> argparse.Namespace:
  parser = argparse.ArgumentParser("python -m tensorflow.examples.mnist.train", description=__doc__)
  parser.add_argument(
    "--data_dir",
    default=SAMPLE,
    help="a folder with MNIST's four files, gzipped or not (default: a sample of Fashion-MNIST)",
  )
  parser.add_argument(
    "--steps",
    type=int,
    help=f"batches to train on (default: one pass, but at least {_LEAST_DEFAULT_STEPS})",
  )
  parser.add_argument("--batch_size", type=int, default=64, help="(default: %(default)s)")
  parser.add_argument(
    "--learning_rate", type=float, default=0.002, help="at its peak (default: %(default)s)"
  )
  parser.add_argument("--seed", type=int, default=1, help="(default: %(default)s)")
  flags = parser.parse_args(argv)
  for name in ("steps", "batch_size", "learning_rate"):
    value = getattr(flags, name)
    if value is not None and not 0 < value < 2**31:
      parser.error(f"--{name} must be above 0 and below 2**31, not {value}")
  if not 0 <= flags.seed < 2**32:
    parser.error(f"--seed must be from 0 to 2**32 - 1, not {flags.seed}")
  return flags


def main(argv: Sequence[str] | None = None) -> None:
  flags = _parse_flags(argv)
  try:
    training, test = idx.read_folder(flags.data_dir)
  except (OSError, idx.FormatError) as error:
    sys.exit(f"error: {error}")
  source = "a sample of Fashion-MNIST" if flags.data_dir == SAMPLE else flags.data_dir
  print(f"{len(training.labels)} training and {len(test.labels)} test images from {source}")

  with tf.Graph().as_default():
    tf.set_random_seed(flags.seed)
    network = Network(training.images.shape[1:], classes=int(training.labels.max()) + 1)
    with tf.Session() as session:
      session.run(tf.global_variables_initializer())
      train(session, network, training, flags)
      print(f"test accuracy {accuracy(session, network, test):.3f}")


if __name__ == "__main__":
  try:
    main()
  except KeyboardInterrupt:
    print()  # Leaves the progress bar's line.
    sys.exit(130)
