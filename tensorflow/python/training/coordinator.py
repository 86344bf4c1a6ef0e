"""Stopping several threads together, and passing on the error that stopped them."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from tensorflow.python.framework import errors
from tensorflow.python.platform import tf_logging
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.Coordinator")
class Coordinator:
  """A stop signal that threads share. The first error given with it is raised again by `join`.

  Errors of `clean_stop_exception_types`, by default `OutOfRangeError`, count as a normal end.
  """

  def __init__(self, clean_stop_exception_types: Iterable[type] | None = None) -> None:
    if clean_stop_exception_types is None:
      clean_stop_exception_types = [errors.OutOfRangeError]
    self._clean_stop_exception_types = tuple(clean_stop_exception_types)
    self._lock = threading.Lock()
    self._stop_event = threading.Event()
    self._error: BaseException | None = None
    self._joined = False
    self._registered_threads: set[threading.Thread] = set()

  @property
  def joined(self) -> bool:
    """Whether `join` has ended."""
    return self._joined

  def request_stop(self, ex: Any = None) -> None:
    """Asks the threads to stop. `ex` is the cause: an exception, or `sys.exc_info()`."""
    error = ex[1] if isinstance(ex, tuple) and len(ex) == 3 else ex
    if isinstance(error, self._clean_stop_exception_types):
      error = None
    elif error is not None and not isinstance(error, BaseException):
      error = ValueError(f"ex must be an exception or the result of sys.exc_info(), not {ex!r}")
    with self._lock:
      if self._joined and error is not None:
        raise error  # Nobody is left to raise it later.
      if not self._stop_event.is_set():
        if error is not None:
          tf_logging.info("Error reported to Coordinator: %s, %s", type(error), error)
        self._error = error
        self._stop_event.set()

  def clear_stop(self) -> None:
    """Forgets a request to stop, and its error."""
    with self._lock:
      self._joined = False
      self._error = None
      self._stop_event.clear()

  def should_stop(self) -> bool:
    """Returns whether a stop was requested."""
    return self._stop_event.is_set()

  @contextlib.contextmanager
  def stop_on_exception(self) -> Iterator[None]:
    """Hands whatever the block raises to `request_stop`."""
    try:
      yield
    except BaseException as error:
      self.request_stop(error)

  def wait_for_stop(self, timeout: float | None = None) -> bool:
    """Waits up to `timeout` seconds for a request to stop, and returns whether there is one."""
    return self._stop_event.wait(timeout)

  def register_thread(self, thread: threading.Thread) -> None:
    """Makes `join` wait for `thread`."""
    with self._lock:
      self._registered_threads.add(thread)

  def join(
    self,
    threads: Iterable[threading.Thread] | None = None,
    stop_grace_period_secs: float = 120,
    ignore_live_threads: bool = False,
  ) -> None:
    """Waits for `threads` and the registered threads, then raises the error that stopped them.

    Threads that outlast a request to stop by `stop_grace_period_secs` cause a RuntimeError,
    unless `ignore_live_threads`.
    """
    with self._lock:
      waited_for = self._registered_threads.union(threads or ())
    for thread in waited_for:
      while thread.is_alive() and not self.should_stop():
        thread.join(0.1)
    deadline = time.monotonic() + stop_grace_period_secs
    for thread in waited_for:
      if thread.is_alive():
        thread.join(min(max(0, deadline - time.monotonic()), threading.TIMEOUT_MAX))
    with self._lock:
      self._joined = True
      self._registered_threads = set()
    self.raise_requested_exception()
    late = sorted(thread.name for thread in waited_for if thread.is_alive())
    if late and not ignore_live_threads:
      raise RuntimeError(f"Coordinator stopped with threads still running: {' '.join(late)}")

  def raise_requested_exception(self) -> None:
    """Raises the error that was given to `request_stop`, if any."""
    error = self._error
    if error is not None:
      raise error


@tf_export("train.LooperThread")
class LooperThread(threading.Thread):
  """Calls `target`, or a subclass's `run_loop`, again and again until `coord` stops.

  Calls begin `timer_interval_secs` apart, or back to back if that is None.
  """

  def __init__(
    self,
    coord: Coordinator,
    timer_interval_secs: float | None,
    target: Callable[..., Any] | None = None,
    args: Sequence[Any] | None = None,
    kwargs: Mapping[str, Any] | None = None,
  ) -> None:
    if not isinstance(coord, Coordinator):
      raise ValueError(f"'coord' argument must be a Coordinator: {coord!r}")
    if target is None and (args or kwargs):
      raise ValueError("'args' and 'kwargs' argument require that you also pass 'target'")
    super().__init__(target=target, args=args or (), kwargs=kwargs, daemon=True)
    self._coord = coord
    self._timer_interval_secs = timer_interval_secs
    self._call = target and (lambda: target(*(args or ()), **(kwargs or {})))
    coord.register_thread(self)

  @staticmethod
  def loop(
    coord: Coordinator,
    timer_interval_secs: float | None,
    target: Callable[..., Any],
    args: Sequence[Any] | None = None,
    kwargs: Mapping[str, Any] | None = None,
  ) -> "LooperThread":
    """Makes a LooperThread and starts it."""
    looper = LooperThread(coord, timer_interval_secs, target, args, kwargs)
    looper.start()
    return looper

  def run(self) -> None:
    with self._coord.stop_on_exception():
      self.start_loop()
      due = time.monotonic()
      while not self._coord.wait_for_stop(max(0, due - time.monotonic())):
        due += self._timer_interval_secs or 0
        self.run_loop()
      self.stop_loop()

  def start_loop(self) -> None:
    """Is called once, before the first `run_loop`."""

  def stop_loop(self) -> None:
    """Is called once, after the last `run_loop`, unless that raised."""

  def run_loop(self) -> None:
    """Does one round of the work."""
    if self._call:
      self._call()
