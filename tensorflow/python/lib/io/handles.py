"""What the modules that call the C API for files share."""

import os
import weakref
from collections.abc import Callable
from typing import TypeAlias

from tensorflow.python import pywrap_tensorflow as c_api

Path: TypeAlias = str | bytes | os.PathLike


class Owned:
  """A handle that is deleted with this object, so never during a call that another thread makes.

  With `close`, a file that is still open when the program ends is closed then.
  """

  def __init__(
    self,
    handle: c_api.Handle,
    delete: Callable[[c_api.Handle], None],
    close: Callable[[c_api.Handle], None] | None = None,
  ) -> None:
    self.handle = handle
    weakref.finalize(self, delete, handle).atexit = False  # type: ignore[misc]
    if close is not None:
      weakref.finalize(self, close, handle)  # Of two finalizers, the later runs first.


def split_fields(fields: bytes) -> list[str]:
  """Returns the strings of which each is followed by a NUL byte."""
  return os.fsdecode(fields).split("\0")[:-1]
