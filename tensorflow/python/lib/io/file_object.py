"""Open files of any registered file system."""

import codecs
import io
import os
from typing import Any, Self

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import errors
from tensorflow.python.lib.io.handles import Owned, Path

_MODES = ("r", "w", "a", "r+", "w+", "a+")


class _RawInput(io.RawIOBase):
  def __init__(self, path: bytes) -> None:
    self._file = Owned(c_api.TF_NewInputFile(path), c_api.TF_DeleteInputFile)
    self._position = 0

  def readable(self) -> bool:
    return True

  seekable = readable

  def size(self) -> int:
    return c_api.TF_InputFileSize(self._file.handle)

  def readinto(self, buffer: Any) -> int:
    count = c_api.TF_InputFileRead(self._file.handle, self._position, buffer)
    self._position += count
    return count

  def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
    self._position = offset + (self._position if whence == io.SEEK_CUR else 0)
    return self._position


class FileIO:
  """A file, which is opened when it is first read or written.

  Without "b" in `mode`, reads return UTF-8 text, less a byte order mark, and lines that end in
  CRLF end in LF. Sizes and positions count bytes in either case.
  """

  def __init__(self, name: Path, mode: str) -> None:
    self._name = name
    self._mode = mode
    self._binary = "b" in mode
    self._access = mode.replace("b", "").replace("t", "")
    self._input: io.BufferedReader | None = None
    self._output: Owned | None = None
    self._was_written = False
    if self._access not in _MODES:
      message = f"mode is not 'r' or 'w' or 'a' or 'r+' or 'w+' or 'a+': {mode!r}"
      raise errors.InvalidArgumentError(None, None, message)

  @property
  def name(self) -> Path:
    return self._name

  @property
  def mode(self) -> str:
    return self._mode

  def readable(self) -> bool:
    return self._access not in ("w", "a")

  def writable(self) -> bool:
    return self._access != "r"

  def seekable(self) -> bool:
    return True

  def _refusal(self, purpose: str) -> errors.OpError:
    return errors.PermissionDeniedError(
      None, None, f"File isn't open for {purpose}: {self._name!s}"
    )

  def _reader(self) -> io.BufferedReader:
    if not self.readable():
      raise self._refusal("reading")
    self.flush()
    if self._input is None:
      self._input = io.BufferedReader(_RawInput(os.fsencode(self._name)), 1 << 16)
    return self._input

  def _writer(self) -> Owned:
    if not self.writable():
      raise self._refusal("writing")
    if self._output is None:
      append = "a" in self._access or self._was_written
      handle = c_api.TF_NewOutputFile(os.fsencode(self._name), append)
      self._output = Owned(handle, c_api.TF_DeleteOutputFile, c_api.TF_OutputFileClose)
      self._was_written = True
    return self._output

  def _content(self) -> io.BufferedReader:
    reader = self._reader()
    if not self._binary and reader.tell() == 0 and reader.peek().startswith(codecs.BOM_UTF8):
      reader.read(len(codecs.BOM_UTF8))
    return reader

  def _text(self, data: bytes) -> str:
    try:
      return data.decode()
    except UnicodeDecodeError as error:
      error.reason += f", in {self._name!s}, which is not UTF-8 text"
      raise

  def size(self) -> int:
    """Returns the file's length in bytes."""
    self.flush()
    return c_api.TF_FileStatistics(os.fsencode(self._name))[0]

  def read(self, n: int | None = -1) -> Any:
    """Returns the next `n` bytes, or all that are left. Text is never cut within a character."""
    reader = self._content()
    if n is None or n < 0:
      data = reader.read(max(self.size() - reader.tell(), 0))
      data += reader.read()  # A pipe has no size.
    else:
      data = reader.read(n if n < 1 << 24 else min(n, max(self.size(), 1 << 24)))
    if self._binary:
      return data
    while data and b"\x80" <= reader.peek()[:1] < b"\xc0":
      data += reader.read(1)
    return self._text(data)

  def readline(self) -> Any:
    """Returns the next line with its end, or nothing at the end of the file."""
    line = self._content().readline()
    return line if self._binary else self._text(line.replace(b"\r\n", b"\n"))

  def readlines(self) -> list[Any]:
    """Returns the lines that are left."""
    return list(self)

  def seek(self, offset: int | None = None, whence: int = 0, position: int | None = None) -> int:
    """Moves the place of reading, as Python's files do. `position` is an old name for `offset`."""
    if offset is None:
      offset, position = position, None
    if offset is None or position is not None:
      raise TypeError("seek() takes exactly one of offset and position")
    if whence not in (0, 1, 2):
      raise errors.InvalidArgumentError(None, None, f"Invalid whence argument: {whence}")
    reader = self._reader()
    offset += 0 if whence == 0 else reader.tell() if whence == 1 else self.size()
    if offset < 0:
      message = f"Seeking to a negative position, {offset}, in {self._name!s}"
      raise errors.InvalidArgumentError(None, None, message)
    return reader.seek(offset)

  def tell(self) -> int:
    """Returns the place of reading, or in a file that is only written, its length."""
    if self.readable():
      return self._reader().tell()
    writer = self._writer()
    return c_api.TF_OutputFileTell(writer.handle)

  def write(self, file_content: Any) -> int:
    """Adds bytes, or text as UTF-8, at the end."""
    if not isinstance(file_content, str | bytes):
      file_content = bytes(memoryview(file_content))
    writer = self._writer()
    c_api.TF_OutputFileWrite(writer.handle, file_content)
    return len(file_content)

  def flush(self) -> None:
    """Lets other readers see what was written."""
    if (output := self._output) is not None:
      c_api.TF_OutputFileFlush(output.handle)

  def close(self) -> None:
    """Writes what is buffered. A later read starts again from the beginning."""
    output, self._input, self._output = self._output, None, None
    if output is not None:
      c_api.TF_OutputFileClose(output.handle)

  def __enter__(self) -> Self:
    return self

  def __exit__(self, *exception: object) -> None:
    self.close()

  def __iter__(self) -> Self:
    return self

  def __next__(self) -> Any:
    if line := self.readline():
      return line
    raise StopIteration

  next = __next__
