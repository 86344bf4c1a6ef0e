"""Event files: TFRecord files of `Event` messages. The first gives the format's version."""

import os
import socket
import threading
import time
import warnings
from typing import Any

from tensorflow.core.util import event_pb2
from tensorflow.python.lib.io import file_io, tf_record

_FILE_VERSION = "brain.Event:2"


class EventsWriter:
  """Appends to a file named `file_prefix`.out.tfevents.SECONDS.HOST.NANOSECONDS`suffix`.

  TensorBoard reads a folder's files in the order of their names. The nanoseconds keep that order,
  and keep two writers that start within a second from sharing a file.
  """

  def __init__(self, file_prefix: str | bytes, suffix: str | bytes = "") -> None:
    self._prefix = os.fsdecode(file_prefix)
    self._suffix = os.fsdecode(suffix)
    self._start_file()

  def _start_file(self) -> None:
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    stamp = f"{seconds:010}.{socket.gethostname()}.{nanoseconds:09}"
    self._path = f"{self._prefix}.out.tfevents.{stamp}{self._suffix}"
    file_io.recursive_create_dir(os.path.dirname(self._path) or ".")
    self._records = tf_record.TFRecordWriter(self._path)
    self._append(event_pb2.Event(wall_time=time.time(), file_version=_FILE_VERSION))

  def _append(self, event: Any) -> None:
    self._records.write(event.SerializeToString())
    self._records.flush()

  def FileName(self) -> bytes:
    return os.fsencode(self._path)

  def WriteEvent(self, event: Any) -> None:
    """Hands `event` to the operating system. If the file was deleted, starts another first."""
    if type(event).__name__ != "Event":  # TensorBoard has a class of its own.
      raise TypeError(f"Expected an event_pb2.Event proto, but got {type(event)}")
    if not file_io.file_exists(self._path):
      self._records.close()
      self._start_file()
    self._append(event)

  def Flush(self) -> None:
    """Nothing is ever held back."""

  def Close(self) -> None:
    self._records.close()


class EventFileWriter:
  """Writes events to a new file in `logdir`, from any thread.

  Each is written at once, which is within any `max_queue` and `flush_secs`. So TensorBoard is up to
  date, and a program that exits or is killed without `close` loses nothing.
  """

  def __init__(
    self,
    logdir: Any,
    max_queue: int = 10,
    flush_secs: float = 120,
    filename_suffix: str | None = None,
  ) -> None:
    self._logdir = os.fsdecode(logdir)
    self._suffix = filename_suffix or ""
    self._lock = threading.RLock()  # A signal handler may close the writer during a write.
    self._file: EventsWriter | None = None
    self.reopen()

  def get_logdir(self) -> str:
    return self._logdir

  def reopen(self) -> None:
    """Starts a new file if the writer is closed."""
    with self._lock:
      if self._file is None:
        self._file = EventsWriter(os.path.join(self._logdir, "events"), self._suffix)

  def add_event(self, event: Any) -> None:
    with self._lock:
      if self._file is not None:
        self._file.WriteEvent(event)
        return
    warnings.warn(
      f"Attempting to use a closed FileWriter for {self._logdir}. Events are dropped until its "
      "reopen() is called.",
      stacklevel=2,
    )

  def flush(self) -> None:
    """Nothing is ever held back."""

  def close(self) -> None:
    with self._lock:
      file, self._file = self._file, None
      if file is not None:
        file.Close()
