"""What the layers within a layer know of the call that they are part of."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any


class _CallContext(threading.local):
  """Describes the innermost call of a layer that is in progress in this thread."""

  in_call = False
  training: Any = None

  @contextlib.contextmanager
  def enter(self, training: Any) -> Iterator[None]:
    """Begins a call. If `training` is None, that of the enclosing call goes on."""
    outer = self.in_call, self.training
    self.in_call, self.training = True, self.training if training is None else training
    try:
      yield
    finally:
      self.in_call, self.training = outer


current = _CallContext()
