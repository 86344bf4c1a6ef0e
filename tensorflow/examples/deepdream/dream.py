"""Trains a small network on digits, then changes noise until one of its channels sees a lot in it.

python -m tensorflow.examples.deepdream.dream dream.png [--channel N]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import tensorflow as tf
from tensorflow.examples.mnist import idx
from tensorflow.examples.mnist.train import SAMPLE

CHANNELS = 16


def features(images: tf.Tensor) -> tf.Tensor:
  """The convolutions, which take images of any size."""
  with tf.variable_scope("features", reuse=tf.AUTO_REUSE):
    edges = tf.layers.conv2d(images, 8, 5, 2, activation=tf.nn.relu, name="edges")
    return tf.layers.conv2d(edges, CHANNELS, 5, 2, name="strokes")


def learn_digits(session: tf.Session, steps: int, rng: np.random.Generator) -> None:
  digits, _ = idx.read_folder(SAMPLE)
  images, labels = tf.placeholder(tf.float32, [None, 28, 28, 1]), tf.placeholder(tf.int32, [None])
  logits = tf.layers.dense(tf.layers.flatten(tf.nn.relu(features(images))), 10)
  loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
  step = tf.train.AdamOptimizer(0.01).minimize(loss)
  session.run(tf.global_variables_initializer())
  for batch in rng.integers(len(digits.labels), size=[steps, 32]):
    session.run(step, {images: digits.images[batch, ..., None] / 255, labels: digits.labels[batch]})


def dream(session: tf.Session, picture: np.ndarray, channel: int, octaves: int = 3) -> np.ndarray:
  """Climbs the gradient of a channel's energy, at sizes that grow to that of `picture`."""
  image, size = tf.placeholder(tf.float32, [None, None, 1]), tf.placeholder(tf.int32, [2])
  energy = tf.reduce_mean(tf.square(tf.nn.relu(features(image[None])[..., channel])))
  (slope,) = tf.gradients(energy, image)
  climbed = tf.clip_by_value(image + 0.02 * slope / (tf.reduce_mean(tf.abs(slope)) + 1e-12), 0, 1)
  resized = tf.image.resize_images(image, size)
  before, full_size = session.run(energy, {image: picture}), np.array(picture.shape[:2])
  for octave in reversed(range(octaves)):
    picture = session.run(resized, {image: picture, size: (full_size / 1.4**octave).astype(int)})
    for _ in range(10):
      picture = session.run(climbed, {image: picture})
  print(f"energy {before:.4f} -> {session.run(energy, {image: picture}):.4f}")
  return picture


def main(argv: Sequence[str] | None = None) -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("output", type=Path, help="the PNG file to write")
  parser.add_argument("--channel", type=int, default=0, choices=range(CHANNELS))
  parser.add_argument("--steps", type=int, default=300, help="of training")
  flags = parser.parse_args(argv)
  rng = np.random.default_rng(0)
  with tf.Graph().as_default(), tf.Session() as session:
    tf.set_random_seed(0)
    learn_digits(session, flags.steps, rng)
    picture = dream(session, rng.random([128, 128, 1]), flags.channel)
    flags.output.write_bytes(tf.image.encode_png((picture * 255).astype(np.uint8)).eval())


if __name__ == "__main__":
  main()
