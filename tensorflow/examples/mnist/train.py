"""Trains the classic two-convolution network to classify images, and prints its test accuracy."""

import argparse
import itertools
import math
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.examples.mnist import idx, logdir
from tensorflow.examples.mnist.network import Network
from tensorflow.examples.mnist.progress import Progress

SAMPLE = Path(__file__).with_name("sample")
_LEAST_DEFAULT_STEPS = 200
_WARM_UP = 0.1  # The share of the steps over which the learning rate rises.
_EVALUATION_BATCH = 250


def _batches(count: int, size: int, seed: int) -> Iterator[np.ndarray]:
  """Yields the indices of each batch, in a new order for every pass over the examples."""
  random = np.random.RandomState(seed)
  size = min(size, count)
  while True:
    yield from random.permutation(count)[: count - count % size].reshape(-1, size)


def train(
  session: Any, network: Network, data: idx.Examples, flags: argparse.Namespace, done: int = 0
) -> None:
  """Takes the steps after the first `done`, with the batches that an unbroken run would have."""
  steps = flags.steps or max(_LEAST_DEFAULT_STEPS, len(data.labels) // flags.batch_size)
  progress = Progress(steps, sys.stdout)
  batches = _batches(len(data.labels), flags.batch_size, flags.seed)
  for step, batch in enumerate(itertools.islice(batches, done, steps), start=done + 1):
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


def _run(
  network: Network, training: idx.Examples, test: idx.Examples, flags: argparse.Namespace
) -> float:
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    train(session, network, training, flags)
    return accuracy(session, network, test)


def _run_with_logdir(
  network: Network, training: idx.Examples, test: idx.Examples, flags: argparse.Namespace
) -> float:
  with logdir.open_session(network, flags.logdir, flags.checkpoint_steps) as session:
    unhooked = session.raw_session()
    if done := tf.train.global_step(unhooked, network.global_step):
      print(f"resuming after step {done}")
    train(session, network, training, flags, done)
    result = accuracy(unhooked, network, test)
    step = tf.train.global_step(unhooked, network.global_step)
  logdir.record_accuracy(flags.logdir, step, result)
  print(f"the model is in {logdir.export(network, flags.logdir, step)}")
  return result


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
  parser.add_argument(
    "--logdir",
    type=os.path.expanduser,
    help="a folder for checkpoints, summaries and the trained model; a run resumes from it",
  )
  parser.add_argument(
    "--checkpoint_steps", type=int, default=100, help="between checkpoints (default: %(default)s)"
  )
  flags = parser.parse_args(argv)
  for name in ("steps", "batch_size", "learning_rate", "checkpoint_steps"):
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
    run = _run_with_logdir if flags.logdir else _run
    try:
      print(f"test accuracy {run(network, training, test, flags):.3f}")
    except tf.errors.OpError as error:
      sys.exit(f"error: {error.message}")


if __name__ == "__main__":
  try:
    main()
  except KeyboardInterrupt:
    print()  # Leaves the progress bar's line.
    sys.exit(130)
