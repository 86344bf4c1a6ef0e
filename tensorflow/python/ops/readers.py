"""Readers, which take names of files from a queue and yield the files' records."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import gen_data_flow_ops, gen_io_ops, queues
from tensorflow.python.util.tf_export import tf_export


@tf_export("ReaderBase")
class ReaderBase:
  """The operations on the reader behind the handle `reader_ref`."""

  def __init__(self, reader_ref: Tensor, supports_serialize: bool = False) -> None:
    self._reader_ref = reader_ref
    self._supports_serialize = supports_serialize

  reader_ref = property(lambda self: self._reader_ref)
  supports_serialize = property(lambda self: self._supports_serialize)

  def _op(self, op: str) -> Callable[..., Any]:
    return queues.op_for_handle(gen_io_ops, f"reader_{op}", self._reader_ref)

  def _handle_of(self, queue: Any) -> Tensor:
    handle = queue if isinstance(queue, ops.Tensor) else queue.queue_ref
    if handle.dtype == dtypes.resource and self._reader_ref.dtype != dtypes.resource:
      return gen_data_flow_ops.fake_queue(handle)
    return handle

  def read(self, queue: Any, name: str | None = None) -> Any:
    """Returns the next record's `key` and `value`, taking another name from `queue` if need be."""
    return self._op("read")(self._handle_of(queue), name=name)

  def read_up_to(self, queue: Any, num_records: TensorLike, name: str | None = None) -> Any:
    """Returns the next `num_records` `keys` and `values`, or as many as their file has left."""
    return self._op("read_up_to")(self._handle_of(queue), num_records, name=name)

  def num_records_produced(self, name: str | None = None) -> Tensor:
    """Returns how many records were read."""
    return self._op("num_records_produced")(name=name)

  def num_work_units_completed(self, name: str | None = None) -> Tensor:
    """Returns how many files were finished."""
    return self._op("num_work_units_completed")(name=name)

  def serialize_state(self, name: str | None = None) -> Tensor:
    """Returns the reader's state as a string, if it `supports_serialize`."""
    return self._op("serialize_state")(name=name)

  def restore_state(self, state: TensorLike, name: str | None = None) -> Operation:
    """Goes back to a state that `serialize_state` gave."""
    return self._op("restore_state")(state, name=name)

  def reset(self, name: str | None = None) -> Operation:
    """Drops the rest of the present file, and zeroes the counts."""
    return self._op("reset")(name=name)


@tf_export("IdentityReader")
class IdentityReader(ReaderBase):
  """Yields each queued string as both key and value."""

  def __init__(self, name: str | None = None) -> None:
    super().__init__(gen_io_ops.identity_reader_v2(name=name), supports_serialize=True)


@tf_export("WholeFileReader")
class WholeFileReader(ReaderBase):
  """Yields each file's name and contents."""

  def __init__(self, name: str | None = None) -> None:
    super().__init__(gen_io_ops.whole_file_reader_v2(name=name), supports_serialize=True)


@tf_export("TextLineReader")
class TextLineReader(ReaderBase):
  """Yields lines without their ends. A key is "file:number", from 1."""

  def __init__(self, skip_header_lines: int | None = None, name: str | None = None) -> None:
    super().__init__(gen_io_ops.text_line_reader_v2(skip_header_lines, name=name))


@tf_export("FixedLengthRecordReader")
class FixedLengthRecordReader(ReaderBase):
  """Yields records of one length. A key is "file:number", from 0.

  Records start `hop_bytes` apart, if that is given. `encoding` may be "GZIP" or "ZLIB".
  """

  def __init__(
    self,
    record_bytes: int,
    header_bytes: int | None = None,
    footer_bytes: int | None = None,
    hop_bytes: int | None = None,
    name: str | None = None,
    encoding: str | None = None,
  ) -> None:
    super().__init__(
      gen_io_ops.fixed_length_record_reader_v2(
        record_bytes, header_bytes, footer_bytes, hop_bytes, encoding=encoding, name=name
      )
    )


@tf_export("TFRecordReader")
class TFRecordReader(ReaderBase):
  """Yields the records of TFRecord files. A key is "file:offset"."""

  def __init__(self, name: str | None = None, options: Any = None) -> None:
    compression = compression_name(options)
    super().__init__(gen_io_ops.tf_record_reader_v2(compression_type=compression, name=name))


def compression_name(options: Any) -> str:
  """Returns "", "ZLIB" or "GZIP" for that name, a TFRecordCompressionType or TFRecordOptions."""
  from tensorflow.python.lib.io import tf_record

  return tf_record.TFRecordOptions.get_compression_type_string(options)
