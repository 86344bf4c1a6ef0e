"""Learns to tell three species of iris from four measurements, with an Estimator.

    python -m tensorflow.examples.iris.train [--model_dir DIR] [--steps N]

The data is R. A. Fisher's; tf.contrib.learn has a copy.
"""

import argparse
from collections.abc import Sequence
from typing import Any

import numpy as np

import tensorflow as tf

MEASUREMENTS = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
SPECIES = ["setosa", "versicolor", "virginica"]


def input_fn(training: bool) -> Any:
  """Serves four flowers in five for training, and the others for testing."""
  data, target = tf.contrib.learn.datasets.load_iris()
  rows = (np.arange(len(data)) % 5 > 0) == training
  features, labels = dict(zip(MEASUREMENTS, data[rows].T)), np.array(SPECIES)[target[rows]]
  epochs = None if training else 1
  return tf.estimator.inputs.numpy_input_fn(features, labels, 32, epochs, shuffle=training)


def main(argv: Sequence[str] | None = None) -> None:
  parser = argparse.ArgumentParser(description="Classifies irises.")
  parser.add_argument("--model_dir", help="where checkpoints go; by default a temporary folder")
  parser.add_argument("--steps", type=int, default=500, help="the step at which training ends")
  options = parser.parse_args(argv)

  classifier = tf.estimator.DNNClassifier(
    hidden_units=[16, 16],
    feature_columns=[tf.feature_column.numeric_column(name) for name in MEASUREMENTS],
    n_classes=len(SPECIES),
    label_vocabulary=SPECIES,
    config=tf.estimator.RunConfig(options.model_dir, tf_random_seed=1),
  )
  classifier.train(input_fn(training=True), max_steps=options.steps)
  print(f"Test accuracy: {classifier.evaluate(input_fn(training=False))['accuracy']:.2f}")
  first = next(classifier.predict(input_fn(training=False)))
  print(f"The first flower is {first['classes'][0].decode()} ({first['probabilities'].max():.0%})")


if __name__ == "__main__":
  main()
