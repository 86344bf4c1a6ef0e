"""Loads MNIST-format files. It downloads nothing."""

from typing import Any

import numpy as np

from tensorflow.examples.tutorials.mnist.input_data import DataSet, Datasets, read_data_sets

__all__ = ["DataSet", "dense_to_one_hot", "load_mnist", "read_data_sets"]


def dense_to_one_hot(labels_dense: Any, num_classes: int) -> np.ndarray:
  """Returns a row of zeros with a single one for each label."""
  return np.eye(num_classes)[np.ravel(labels_dense)]


def load_mnist(train_dir: Any = "MNIST-data") -> Datasets:
  return read_data_sets(train_dir)
