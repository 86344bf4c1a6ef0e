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


def _rows(filename: Any) -> list[tuple[int, list[str]]]:
  """Returns the number and the fields of each line that is not blank."""
  text = file_io.read_file_to_string(filename, binary_mode=True).decode("utf-8-sig")
  reader = csv.reader(io.StringIO(text, newline=""))
  return [(reader.line_num, row) for row in reader if "".join(row).strip()]


def _split(
  filename: Any, rows: list[Any], target_dtype: Any, features_dtype: Any, column: int
) -> Dataset:
  if not rows:
    raise ValueError(f"{filename} holds no examples")
  width, data, target = len(rows[0][1]), [], []
  for line, row in rows:
    try:
      if len(row) != width:
        raise ValueError(f"it has {len(row)} fields, but line {rows[0][0]} has {width}")
      target.append(np.array(row.pop(column), target_dtype))
      data.append(np.array(row, features_dtype))
    except ValueError as error:
      raise ValueError(f"{filename}:{line} is no comma-separated example: {error}") from None
  return Dataset(np.array(data), np.array(target, target_dtype))


def load_csv_with_header(
  filename: Any, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
  """Reads a file whose first line starts with the numbers of examples and of features."""
  (_, header), *rows = _rows(filename) or [(0, [])]
  dataset = _split(filename, rows, target_dtype, features_dtype, target_column)
  if [field.strip() for field in header[:2]] != [str(size) for size in dataset.data.shape]:
    raise ValueError(f"{filename} has data of shape {dataset.data.shape}, but the header {header}")
  return dataset


def load_csv_without_header(
  filename: Any, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
  """Reads a file with an example on each line."""
  return _split(filename, _rows(filename), target_dtype, features_dtype, target_column)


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
