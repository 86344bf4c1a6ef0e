"""One FileWriter for each folder, since TensorBoard follows only a folder's newest file."""

import os
import threading
from typing import Any, ClassVar

from tensorflow.python.framework import ops
from tensorflow.python.summary.writer.writer import FileWriter
from tensorflow.python.util.tf_export import tf_export


@tf_export("summary.FileWriterCache")
class FileWriterCache:
  """The writers that hooks share."""

  _cache: ClassVar[dict[str, FileWriter]] = {}
  _lock = threading.RLock()

  @staticmethod
  def get(logdir: Any) -> FileWriter:
    """Returns the open writer for `logdir`. A new one starts with the default graph."""
    logdir = os.fsdecode(logdir)
    with FileWriterCache._lock:
      writer = FileWriterCache._cache.get(logdir)
      if writer is None:
        writer = FileWriterCache._cache[logdir] = FileWriter(logdir, ops.get_default_graph())
      writer.reopen()  # An earlier user may have closed it.
      return writer

  @staticmethod
  def clear() -> None:
    """Closes and forgets every writer."""
    with FileWriterCache._lock:
      while FileWriterCache._cache:
        FileWriterCache._cache.popitem()[1].close()
