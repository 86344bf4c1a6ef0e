"""Datasets of the records in files."""

import os
from collections.abc import Callable
from typing import Any

from tensorflow.python.data.ops.dataset_ops import AUTOTUNE, Dataset
from tensorflow.python.data.util import structure
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import array_ops, gen_dataset_ops
from tensorflow.python.util.tf_export import tf_export

DEFAULT_BUFFER_SIZE = 256 << 10
_STRING = TensorSpec([], dtypes.string)


def as_names(filenames: Any) -> Tensor:
  """Returns a vector of the strings or paths."""
  if isinstance(filenames, os.PathLike):
    filenames = [filenames]
  if isinstance(filenames, list | tuple):
    filenames = [os.fspath(x) if isinstance(x, os.PathLike) else x for x in filenames]
  names = ops.convert_to_tensor(filenames, dtypes.string, "filenames")
  return array_ops.reshape(names, [-1], name="flat_filenames")


def given_or(value: Any, default: Any) -> Any:
  return default if value is None else value


class _FileDataset(Dataset):
  """Has the strings that `read` finds in some files, whose names may be a dataset too."""

  def __init__(self, filenames: Any, read: Callable[[Tensor], Tensor], parallel_reads: Any) -> None:
    def records(names: Tensor) -> Dataset:
      return Dataset(read(names), _STRING)

    if not isinstance(filenames, Dataset):
      names = as_names(filenames)
      if parallel_reads is None:
        super().__init__(read(names), _STRING)
        return
      filenames = Dataset.from_tensor_slices(names)
    if not structure.are_compatible(filenames.element_spec, _STRING):
      raise TypeError(f"`filenames` must be a dataset of scalar strings, not {filenames!r}.")
    if parallel_reads is None:
      dataset = filenames.flat_map(records)
    else:
      dataset = filenames.interleave(records, parallel_reads, num_parallel_calls=AUTOTUNE)
    super().__init__(dataset._variant_tensor, _STRING, [dataset])


@tf_export("data.TextLineDataset")
class TextLineDataset(_FileDataset):
  """Has the lines of text files, without their ends or a byte order mark.

  Args:
    filenames: One name, several, or a dataset of names.
    compression_type: "", "ZLIB" or "GZIP".
    buffer_size: How many bytes to read at a time.
    num_parallel_reads: How many files to read at once, taking a line from each in turn.
  """

  def __init__(
    self,
    filenames: Any,
    compression_type: TensorLike | None = None,
    buffer_size: TensorLike | None = None,
    num_parallel_reads: TensorLike | None = None,
  ) -> None:
    inputs = given_or(compression_type, ""), given_or(buffer_size, DEFAULT_BUFFER_SIZE)
    op = gen_dataset_ops.text_line_dataset
    super().__init__(filenames, lambda names: op(names, *inputs), num_parallel_reads)


@tf_export("data.TFRecordDataset")
class TFRecordDataset(_FileDataset):
  """Has the records of TFRecord files. The arguments are those of `TextLineDataset`."""

  def __init__(
    self,
    filenames: Any,
    compression_type: TensorLike | None = None,
    buffer_size: TensorLike | None = None,
    num_parallel_reads: TensorLike | None = None,
  ) -> None:
    inputs = given_or(compression_type, ""), given_or(buffer_size, DEFAULT_BUFFER_SIZE)
    op = gen_dataset_ops.tf_record_dataset
    super().__init__(filenames, lambda names: op(names, *inputs), num_parallel_reads)


@tf_export("data.FixedLengthRecordDataset")
class FixedLengthRecordDataset(_FileDataset):
  """Has the pieces of `record_bytes` that lie between each file's header and footer."""

  def __init__(
    self,
    filenames: Any,
    record_bytes: TensorLike,
    header_bytes: TensorLike | None = None,
    footer_bytes: TensorLike | None = None,
    buffer_size: TensorLike | None = None,
    compression_type: TensorLike | None = None,
    num_parallel_reads: TensorLike | None = None,
  ) -> None:
    lengths = given_or(header_bytes, 0), record_bytes, given_or(footer_bytes, 0)
    inputs = *lengths, given_or(buffer_size, DEFAULT_BUFFER_SIZE), given_or(compression_type, "")
    op = gen_dataset_ops.fixed_length_record_dataset_v2
    super().__init__(filenames, lambda names: op(names, *inputs), num_parallel_reads)
