"""Converts generated images to TFRecords, trains a network, fine-tunes it, and evaluates both.

python -m tensorflow.examples.slim_flow.flow FOLDER
"""

import argparse
import pathlib
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.contrib import slim

SIZE, BATCH = 16, 32


def convert(path: pathlib.Path, classes: int, count: int, seed: int) -> Any:
  """Writes PNG images of noisy stripes, whose direction is the class. Returns their `Dataset`."""
  random, (rows, columns) = np.random.RandomState(seed), np.mgrid[:SIZE, :SIZE]
  with tf.Graph().as_default(), tf.Session() as session, tf.io.TFRecordWriter(str(path)) as writer:
    pixels = tf.placeholder(tf.uint8)
    png = tf.image.encode_png(pixels)
    for label in random.randint(classes, size=count):
      angle = np.pi * label / classes
      wave = np.sin(rows * np.cos(angle) + columns * np.sin(angle) + random.uniform(0, 2 * np.pi))
      image = (128 + 70 * wave + random.uniform(-50, 50, wave.shape)).astype(np.uint8)
      example = tf.train.Example()
      example.features.feature["image/encoded"].bytes_list.value.append(
        session.run(png, {pixels: image[..., None]})
      )
      example.features.feature["label"].int64_list.value.append(label)
      writer.write(example.SerializeToString())
  features = {
    "image/encoded": tf.FixedLenFeature([], tf.string),
    "image/format": tf.FixedLenFeature([], tf.string, "png"),
    "label": tf.FixedLenFeature([], tf.int64),
  }
  handlers = slim.tfexample_decoder
  items = {
    "image": handlers.Image(shape=[SIZE, SIZE, 1], channels=1),
    "label": handlers.Tensor("label"),
  }
  decoder = handlers.TFExampleDecoder(features, items)
  return slim.dataset.Dataset(str(path), tf.TFRecordReader, decoder, count, {}, classes=classes)


def classify(dataset: Any, is_training: bool) -> tuple[tf.Tensor, tf.Tensor]:
  """Returns the logits and labels of the next batch."""
  provider = slim.dataset_data_provider.DatasetDataProvider(dataset, shuffle=is_training)
  images, labels = tf.train.batch(provider.get(["image", "label"]), BATCH)
  net = tf.cast(images, tf.float32) / 128 - 1
  with slim.arg_scope([slim.conv2d], stride=2, weights_regularizer=slim.l2_regularizer(1e-4)):
    net = slim.repeat(net, 2, slim.conv2d, 16, 3, scope="features")
  return slim.linear(tf.reduce_mean(net, [1, 2]), dataset.classes, scope="logits"), labels


def train(
  dataset: Any, logdir: pathlib.Path, steps: int, start: pathlib.Path | None = None
) -> None:
  """Trains from scratch, or with the features of the checkpoint in `start` and new logits."""
  with tf.Graph().as_default():
    tf.set_random_seed(0)
    logits, labels = classify(dataset, is_training=True)
    tf.losses.sparse_softmax_cross_entropy(labels, logits)
    restore = None
    if start:
      restore = slim.assign_from_checkpoint_fn(
        tf.train.latest_checkpoint(str(start)), slim.get_model_variables("features")
      )
    step = slim.learning.create_train_op(tf.losses.get_total_loss(), tf.train.AdamOptimizer(0.01))
    slim.learning.train(step, str(logdir), number_of_steps=steps, init_fn=restore)


def evaluate(dataset: Any, logdir: pathlib.Path) -> float:
  """Returns the accuracy of the latest checkpoint."""
  with tf.Graph().as_default():
    logits, labels = classify(dataset, is_training=False)
    accuracy, update = tf.metrics.accuracy(labels, tf.argmax(logits, 1))
    tf.summary.scalar("accuracy", accuracy)
    checkpoint, batches = tf.train.latest_checkpoint(str(logdir)), dataset.num_samples // BATCH
    return slim.evaluation.evaluate_once(
      "", checkpoint, str(logdir / "eval"), batches, eval_op=update, final_op=accuracy
    )


def main(argv: list[str] | None = None) -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("folder", type=pathlib.Path, help="receives the records and checkpoints")
  folder = parser.parse_args(argv).folder
  folder.mkdir(parents=True, exist_ok=True)
  for name, classes, start in ("trained", 3, None), ("fine-tuned", 5, folder / "trained"):
    train(
      convert(folder / f"{name}-train.tfrecord", classes, 512, seed=0), folder / name, 100, start
    )
    accuracy = evaluate(
      convert(folder / f"{name}-test.tfrecord", classes, 128, seed=1), folder / name
    )
    print(f"{name} on {classes} classes: accuracy {accuracy:.2f}")


if __name__ == "__main__":
  main()
