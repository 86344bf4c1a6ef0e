"""Data sets for trying models out."""

from typing import Any

from tensorflow.contrib.learn.python.learn.datasets import base, mnist
from tensorflow.contrib.learn.python.learn.datasets.base import load_iris

DATASETS: dict[str, Any] = {"iris": load_iris, "mnist": mnist.load_mnist}

__all__ = ["base", "load_dataset", "load_iris", "mnist"]


def load_dataset(name: str, size: str = "small", test_with_fake_data: bool = False) -> Any:
  """Returns "iris", or "mnist" from the folder MNIST-data. Neither has sizes or fake data."""
  if name not in DATASETS:
    raise ValueError(f"Name of dataset is not found: {name}. There are {list(DATASETS)}.")
  return DATASETS[name]()
