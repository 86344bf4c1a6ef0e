"""Reading and writing TFRecord files from Python."""

import os
import zlib
from typing import Any, ClassVar, Self

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import errors
from tensorflow.python.lib.io.handles import Owned, Path
from tensorflow.python.util.tf_export import tf_export


@tf_export("io.TFRecordCompressionType", "python_io.TFRecordCompressionType")
class TFRecordCompressionType:
  """How a record file is compressed as a whole."""

  NONE = 0
  ZLIB = 1
  GZIP = 2


@tf_export("io.TFRecordOptions", "python_io.TFRecordOptions")
class TFRecordOptions:
  """A compression type, with zlib's settings for writing. The buffer sizes are only hints."""

  compression_type_map: ClassVar = {
    TFRecordCompressionType.NONE: "",
    TFRecordCompressionType.ZLIB: "ZLIB",
    TFRecordCompressionType.GZIP: "GZIP",
  }

  def __init__(
    self,
    compression_type: int | str | None = None,
    flush_mode: int | None = None,
    input_buffer_size: int | None = None,
    output_buffer_size: int | None = None,
    window_bits: int | None = None,
    compression_level: int | None = None,
    compression_method: int | None = None,
    mem_level: int | None = None,
    compression_strategy: int | None = None,
  ) -> None:
    self.get_compression_type_string(compression_type)
    if compression_method not in (None, zlib.DEFLATED):
      raise ValueError(f"compression_method must be zlib.DEFLATED, not {compression_method}")
    self.compression_type, self.compression_method = compression_type, compression_method
    self.compression_level, self.compression_strategy = compression_level, compression_strategy
    self.window_bits, self.mem_level, self.flush_mode = window_bits, mem_level, flush_mode
    self.input_buffer_size, self.output_buffer_size = input_buffer_size, output_buffer_size

  @classmethod
  def get_compression_type_string(cls, options: Any) -> str:
    """Returns "", "ZLIB" or "GZIP" for such a string, a compression type, options or None."""
    kind: Any = options.compression_type if isinstance(options, TFRecordOptions) else options
    name = cls.compression_type_map.get(kind or 0, str(kind))
    if name not in cls.compression_type_map.values():
      raise ValueError(f'Not a valid compression_type: "{kind}"')
    return name


@tf_export("io.TFRecordWriter", "python_io.TFRecordWriter")
class TFRecordWriter:
  """Writes a file of records. `options` is a TFRecordOptions, or just a compression type."""

  def __init__(self, path: Path, options: Any = None) -> None:
    if not isinstance(options, TFRecordOptions):
      options = TFRecordOptions(options)
    settings = [
      (options.compression_level, zlib.Z_DEFAULT_COMPRESSION),
      (options.window_bits, zlib.MAX_WBITS),
      (options.mem_level, 9),
      (options.compression_strategy, zlib.Z_DEFAULT_STRATEGY),
      (options.flush_mode, zlib.Z_NO_FLUSH),
    ]
    handle = c_api.TF_NewRecordWriter(
      os.fsencode(path),
      options.get_compression_type_string(options),
      *(default if given is None else given for given, default in settings),
    )
    self._writer = Owned(handle, c_api.TF_DeleteRecordWriter, c_api.TF_RecordWriterClose)

  def write(self, record: bytes | str) -> None:
    """Adds a record."""
    c_api.TF_RecordWriterWrite(self._writer.handle, record)

  def flush(self) -> None:
    """Lets readers see the records so far."""
    c_api.TF_RecordWriterFlush(self._writer.handle)

  def close(self) -> None:
    """Completes the file."""
    c_api.TF_RecordWriterClose(self._writer.handle)

  def __enter__(self) -> Self:
    return self

  def __exit__(self, *exception: object) -> None:
    self.close()


class RecordIterator:
  """The records of a file. After its end or an error, it can be asked again if the file grows."""

  def __init__(self, path: Path, compression: str | bytes = "", offset: int = 0) -> None:
    self._arguments = os.fsencode(path), compression, offset
    self._reader: Owned | None = None
    self._record = b""

  def _opened(self) -> Owned:
    if self._reader is None:
      self._reader = Owned(c_api.TF_NewRecordReader(*self._arguments), c_api.TF_DeleteRecordReader)
    return self._reader

  def __iter__(self) -> Self:
    return self

  def __next__(self) -> bytes:
    reader = self._opened()  # The iterator may be closed while this waits for a pipe.
    try:
      return c_api.TF_RecordReaderNext(reader.handle)
    except errors.OutOfRangeError:
      raise StopIteration from None

  def close(self) -> None:
    """Lets go of the file."""
    self._reader = None

  # The interface through which older releases of TensorBoard read.

  Close = close

  def GetNext(self) -> None:
    reader = self._opened()
    self._record = c_api.TF_RecordReaderNext(reader.handle)

  def record(self) -> bytes:
    return self._record

  def offset(self) -> int:
    return c_api.TF_RecordReaderTell(self._opened().handle)


@tf_export("io.tf_record_iterator", "python_io.tf_record_iterator")
def tf_record_iterator(path: Path, options: Any = None) -> RecordIterator:
  """Returns an iterator over a file's records. Damage raises DataLossError when it is reached."""
  return RecordIterator(path, TFRecordOptions.get_compression_type_string(options))


def PyRecordReader_New(
  filename: Path, start_offset: int, compression_type: str | bytes, status: Any = None
) -> RecordIterator:
  """Opens a record file, for `GetNext` and `record`. A failure is raised, not put in `status`."""
  records = RecordIterator(filename, compression_type, start_offset)
  records._opened()
  return records
