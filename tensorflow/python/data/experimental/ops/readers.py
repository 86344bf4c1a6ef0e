"""Datasets of CSV rows and of Examples, and whole pipelines over such files."""

import collections
import os
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.data.experimental.ops import csv_columns, interleave_ops, transformations
from tensorflow.python.data.ops import readers
from tensorflow.python.data.ops.dataset_ops import AUTOTUNE, Dataset, Transformation
from tensorflow.python.data.ops.readers import given_or
from tensorflow.python.data.util import structure
from tensorflow.python.framework import constant_op, dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.lib.io import file_io
from tensorflow.python.ops import gen_dataset_ops, parsing_examples
from tensorflow.python.util.tf_export import tf_export


def _as_default(default: Any) -> Tensor:
  if isinstance(default, dtypes.DType):
    return constant_op.constant([], default)
  return ops.convert_to_tensor(default, name="record_defaults")


@tf_export("data.experimental.CsvDataset")
class CsvDataset(Dataset):
  """Has a tuple of scalars for each row of CSV files, as RFC 4180 describes them.

  Args:
    filenames: One name or several.
    record_defaults: For each selected column, its value if missing; or its dtype, if required.
    compression_type: "", "ZLIB" or "GZIP".
    buffer_size: How many bytes to read at a time.
    header: Whether to skip each file's first row.
    field_delim: One character.
    use_quote_delim: If false, a quote is a character like any other.
    na_value: Like an empty field, this stands for a missing value.
    select_cols: Increasing numbers of columns; by default, all.
  """

  def __init__(
    self,
    filenames: Any,
    record_defaults: Sequence[Any],
    compression_type: TensorLike | None = None,
    buffer_size: TensorLike | None = None,
    header: TensorLike = False,
    field_delim: TensorLike = ",",
    use_quote_delim: TensorLike = True,
    na_value: TensorLike = "",
    select_cols: TensorLike | None = None,
  ) -> None:
    defaults = [_as_default(default) for default in record_defaults]
    spec = tuple(TensorSpec([], default.dtype) for default in defaults)
    variant = gen_dataset_ops.experimental_csv_dataset(
      readers.as_names(filenames),
      given_or(compression_type, ""),
      given_or(buffer_size, readers.DEFAULT_BUFFER_SIZE),
      header,
      field_delim,
      use_quote_delim,
      na_value,
      given_or(select_cols, []),
      defaults,
      structure.get_flat_tensor_shapes(spec),
    )
    super().__init__(variant, spec)


def _matching_files(file_pattern: Any) -> list[str]:
  patterns = file_pattern if isinstance(file_pattern, list | tuple) else [file_pattern]
  names = [name for x in patterns for name in file_io.get_matching_files(os.fspath(x))]
  if not names:
    raise ValueError(f"No files match {file_pattern}.")
  return names


def _epochs(dataset: Dataset, count: Any, shuffle: bool, buffer_size: Any, seed: Any) -> Dataset:
  if shuffle:
    dataset = dataset.shuffle(buffer_size, seed)
  return dataset.repeat(count)


def _column_numbers(selection: Sequence[Any], names: Sequence[str]) -> list[int]:
  for column in selection:
    if column not in (range(len(names)) if isinstance(column, int) else names):
      raise ValueError(f"{column!r} in select_columns is not among the columns {names}.")
  numbers = sorted(x if isinstance(x, int) else names.index(x) for x in selection)
  if len(set(numbers)) != len(numbers):
    raise ValueError("select_columns contains duplicate columns")
  return numbers


@tf_export("data.experimental.make_csv_dataset")
def make_csv_dataset(
  file_pattern: Any,
  batch_size: int,
  column_names: Sequence[str] | None = None,
  column_defaults: Sequence[Any] | None = None,
  label_name: str | None = None,
  select_columns: Sequence[Any] | None = None,
  field_delim: str = ",",
  use_quote_delim: bool = True,
  na_value: str = "",
  header: bool = True,
  num_epochs: int | None = None,
  shuffle: bool = True,
  shuffle_buffer_size: int = 10000,
  shuffle_seed: Any = None,
  prefetch_buffer_size: int | None = AUTOTUNE,
  num_parallel_reads: int | None = 1,
  sloppy: bool = False,
  num_rows_for_inference: int | None = 100,
  compression_type: str | None = None,
  ignore_errors: bool = False,
) -> Dataset:
  """Has batches of rows, as a dict of columns; with `label_name`, as that and the labels.

  Names that are not given come from the header, and types from the first rows. With `num_epochs`
  of None, it is endless and every batch is whole.
  """
  filenames = _matching_files(file_pattern)
  files = csv_columns.CsvFiles(filenames, field_delim, use_quote_delim, compression_type)
  if column_names is None and not header:
    raise ValueError("Cannot infer column names without a header line.")
  every_name = files.header() if column_names is None else list(column_names)
  if len(set(every_name)) != len(every_name):
    raise ValueError(f"Cannot have duplicate column names: {every_name}")
  selected = None if select_columns is None else _column_numbers(select_columns, every_name)
  columns = given_or(selected, range(len(every_name)))
  names = [every_name[column] for column in columns]
  if column_defaults is None:
    width = len(every_name)
    column_defaults = files.defaults(width, columns, header, na_value, num_rows_for_inference)
  if len(column_defaults) != len(names):
    raise ValueError(f"There are {len(column_defaults)} column_defaults for {len(names)} columns.")
  if label_name is not None and label_name not in names:
    raise ValueError("`label_name` provided must be one of the columns.")

  def rows_of(name: Tensor) -> Dataset:
    layout = header, field_delim, use_quote_delim, na_value, selected
    rows = CsvDataset(name, column_defaults, compression_type, None, *layout)
    return rows.apply(transformations.ignore_errors()) if ignore_errors else rows

  def by_name(*values: Tensor) -> Any:
    features = collections.OrderedDict(zip(names, values))
    return features if label_name is None else (features, features.pop(label_name))

  dataset = Dataset.from_tensor_slices(filenames)
  if shuffle:
    dataset = dataset.shuffle(len(filenames), shuffle_seed)
  reads = given_or(num_parallel_reads, 1)
  dataset = dataset.apply(interleave_ops.parallel_interleave(rows_of, reads, sloppy=sloppy))
  dataset = _epochs(dataset, num_epochs, shuffle, shuffle_buffer_size, shuffle_seed)
  return dataset.batch(batch_size, num_epochs is None).map(by_name).prefetch(prefetch_buffer_size)


@tf_export("data.experimental.parse_example_dataset")
def parse_example_dataset(features: Any, num_parallel_calls: TensorLike = 1) -> Transformation:
  """Applies `tf.io.parse_example` to each vector of serialized Examples."""
  if features is None:
    raise ValueError(f"Missing: features was {features}")
  return lambda dataset: dataset.map(
    lambda batch: parsing_examples.parse_example(batch, features), num_parallel_calls
  )


@tf_export("data.experimental.make_batched_features_dataset")
def make_batched_features_dataset(
  file_pattern: Any,
  batch_size: int,
  features: Any,
  reader: Callable[..., Dataset] = readers.TFRecordDataset,
  label_key: str | None = None,
  reader_args: Sequence[Any] | None = None,
  num_epochs: int | None = None,
  shuffle: bool = True,
  shuffle_buffer_size: int = 10000,
  shuffle_seed: Any = None,
  prefetch_buffer_size: int | None = AUTOTUNE,
  reader_num_threads: int = 1,
  parser_num_threads: int = 2,
  sloppy_ordering: bool = False,
  drop_final_batch: bool = False,
) -> Dataset:
  """Has batches of parsed Examples, as a dict; with `label_key`, as that and the labels."""
  if label_key is not None and label_key not in features:
    raise ValueError(
      f"The `label_key` provided ({label_key!r}) must be one of the `features` keys."
    )
  dataset = Dataset.list_files(file_pattern, shuffle, shuffle_seed).apply(
    interleave_ops.parallel_interleave(
      lambda name: reader(name, *(reader_args or ())), reader_num_threads, sloppy=sloppy_ordering
    )
  )
  if dataset.output_types == (dtypes.string, dtypes.string):
    dataset = dataset.map(lambda _, value: value)
  dataset = _epochs(dataset, num_epochs, shuffle, shuffle_buffer_size, shuffle_seed)
  dataset = dataset.batch(batch_size, drop_final_batch or num_epochs is None)
  dataset = dataset.apply(parse_example_dataset(features, parser_num_threads))
  if label_key is not None:
    dataset = dataset.map(lambda parsed: (parsed, parsed.pop(label_key)))
  return dataset.prefetch(prefetch_buffer_size)
