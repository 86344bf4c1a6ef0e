"""Small data sets in CSV files. Nothing is downloaded."""

import csv
import io
import os
from typing import Any, NamedTuple

import numpy as np

from tensorflow.examples.tutorials.mnist.input_data import Datasets as Datasets
from tensorflow.python.lib.io import file_io


class Dataset(NamedTuple):
  data: np.ndarray
  target: np.ndarray


def _rows(filename: Any) -> list[list[str]]:
  text = file_io.read_file_to_string(filename, binary_mode=True).decode("utf-8-sig")
  return [row for row in csv.reader(io.StringIO(text, newline="")) if "".join(row).strip()]


def _split(rows: list[list[str]], target_dtype: Any, features_dtype: Any, column: int) -> Dataset:
  if len(widths := {len(row) for row in rows}) > 1:
    raise ValueError(f"The lines have different numbers of fields: {sorted(widths)}")
  target = [row.pop(column) for row in rows]
  return Dataset(np.array(rows, features_dtype), np.array(target, target_dtype))


def load_csv_with_header(
  filename: Any, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
  """Reads a file whose first line starts with the numbers of examples and of features."""
  header, *rows = _rows(filename) or [[]]
  dataset = _split(rows, target_dtype, features_dtype, target_column)
  if [field.strip() for field in header[:2]] != [str(size) for size in dataset.data.shape]:
    raise ValueError(f"{filename} has data of shape {dataset.data.shape}, but the header {header}")
  return dataset


def load_csv_without_header(
  filename: Any, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
  """Reads a file with an example on each line."""
  return _split(_rows(filename), target_dtype, features_dtype, target_column)


def load_iris(data_path: Any = None) -> Dataset:
  """Returns four measurements of 150 irises, and their species."""
  path = data_path or os.path.join(os.path.dirname(__file__), "data", "iris.csv")
  return load_csv_with_header(path, np.int64, np.float64)


def maybe_download(filename: str, work_directory: Any, source_url: str) -> str:
  """Returns the path of a file that must already be in `work_directory`."""
  path = os.path.join(work_directory, filename)
  if not file_io.file_exists(path):
    raise FileNotFoundError(f"Nothing is downloaded: copy {source_url} to {path}")
  return path
