"""A progress bar for the terminal."""

import sys
import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from tensorflow.python.util.tf_export import tf_export


def _clock(seconds: float) -> str:
  minutes, seconds = divmod(int(seconds), 60)
  if minutes >= 60:
    return f"{minutes // 60}:{minutes % 60:02d}:{seconds:02d}"
  return f"{minutes}:{seconds:02d}" if minutes else f"{seconds}s"


def _pace(seconds: float) -> str:
  scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
  return f"{seconds * scale:.0f}{unit}"


@tf_export("keras.utils.Progbar")
class Progbar:
  """Shows progress towards `target`, which may be None, with the means of named values.

  `verbose` is 0 for nothing, 1 for a bar that is redrawn every `interval` seconds, and 2 for the
  last line alone. Of the `stateful_metrics`, the latest value is shown rather than the mean.
  """

  def __init__(
    self,
    target: int | None,
    width: int = 30,
    verbose: int = 1,
    interval: float = 0.05,
    stateful_metrics: Iterable[str] | None = None,
    unit_name: str = "step",
  ) -> None:
    self.target, self.width, self.verbose, self.interval = target, width, verbose, interval
    self.stateful_metrics, self.unit_name = set(stateful_metrics or ()), unit_name
    self._sums: dict[str, tuple[Any, int]] = {}
    self._seen_so_far = self._last_width = 0
    self._start, self._last_shown = time.monotonic(), -np.inf

  def record(self, current: int, values: Any) -> None:
    """Like `update`, without printing."""
    gain = max(current - self._seen_so_far, 1)
    for name, value in values or ():
      total, count = (0.0, 0) if name in self.stateful_metrics else self._sums.get(name, (0.0, 0))
      self._sums[name] = total + value * gain, count + gain
    self._seen_so_far = current

  def update(self, current: int, values: Any = None) -> None:
    """Moves to `current`. `values` are (name, value) pairs for the steps since the last call."""
    self.record(current, values)
    self.show()

  def add(self, n: int, values: Any = None) -> None:
    """Moves on by `n`."""
    self.update(self._seen_so_far + n, values)

  def show(self) -> None:
    """Prints the line, if it is due."""
    now = time.monotonic()
    is_done = self.target is not None and self._seen_so_far >= self.target
    if self.verbose == 1 and (is_done or now - self._last_shown >= self.interval):
      line = self._count() + self._bar(is_done) + self._timing(now, is_done) + self._means()
      sys.stdout.write("\r" + line.ljust(self._last_width) + "\n" * is_done)
      sys.stdout.flush()
      self._last_shown, self._last_width = now, len(line)
    elif self.verbose == 2 and is_done:
      print(f"{self._count()} - {now - self._start:.0f}s{self._means()}", flush=True)

  def _count(self) -> str:
    if self.target is None:
      return f"{self._seen_so_far:7d}/Unknown"
    return f"{self._seen_so_far:{len(str(self.target))}}/{self.target}"

  def _bar(self, is_done: bool) -> str:
    if self.target is None:
      return ""
    filled = 0 if is_done else int(self.width * self._seen_so_far / self.target)
    bar = "=" * self.width if is_done else "=" * (filled - 1) + ">" * (filled > 0)
    return f" [{bar.ljust(self.width, '.')}]"

  def _timing(self, now: float, is_done: bool) -> str:
    each = (now - self._start) / max(self._seen_so_far, 1)
    if is_done or self.target is None:
      return f" - {now - self._start:.0f}s {_pace(each)}/{self.unit_name}"
    return f" - ETA: {_clock(each * (self.target - self._seen_so_far))}"

  def _means(self) -> str:
    means = {name: np.mean(total / count) for name, (total, count) in self._sums.items()}
    return "".join(f" - {k}: {v:{'.4f' if abs(v) > 1e-3 else '.4e'}}" for k, v in means.items())
