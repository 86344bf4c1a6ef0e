"""Shows how far training has come."""

import shutil
import time
from typing import TextIO

_BAR_WIDTH = 24
_PLAIN_LINES = 10


class Progress:
  """A bar that is redrawn on a terminal; in a file or pipe, a line at every tenth of the way."""

  def __init__(self, steps: int, stream: TextIO) -> None:
    self._steps = steps
    self._stream = stream
    self._start = time.monotonic()

  def update(self, step: int, loss: float) -> None:
    """Reports that `step`, counted from 1, is done."""
    bar = ("#" * self._part(step, _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
    elapsed = time.monotonic() - self._start
    line = f"[{bar}] step {step}/{self._steps}  loss {loss:.3f}  {elapsed:.0f} s"
    if self._stream.isatty():
      # A line that wrapped could not be redrawn.
      line = line[: shutil.get_terminal_size().columns - 1]
      end = "\n" if step == self._steps else ""
      print(f"\r{line}\x1b[K", end=end, file=self._stream, flush=True)
    elif self._part(step, _PLAIN_LINES) > self._part(step - 1, _PLAIN_LINES):
      print(line, file=self._stream, flush=True)

  def _part(self, step: int, parts: int) -> int:
    return step * parts // self._steps
