"""The threads that answer PyFunc nodes by calling their functions.

One thread always waits for the next call, so a function may run a session that calls another. The
threads are unknown to `threading`, so that neither the program nor its exit waits for them.
"""

import _thread
import contextlib
import itertools
import os
import traceback
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import errors_impl

_MAX_IDLE_THREADS = 8

_CODES: dict[type[BaseException], int] = {
  ValueError: errors_impl.INVALID_ARGUMENT,
  TypeError: errors_impl.INVALID_ARGUMENT,
  StopIteration: errors_impl.OUT_OF_RANGE,
  MemoryError: errors_impl.RESOURCE_EXHAUSTED,
  NotImplementedError: errors_impl.UNIMPLEMENTED,
}

_numbers = itertools.count()


class Registration:
  """Lets nodes call `function` by `token`, for as long as this object lives."""

  def __init__(self, function: Callable[..., Any]) -> None:
    self.function = function
    self.token = f"pyfunc_{next(_numbers)}"
    _registrations[self.token] = self
    _threads.start()


_registrations: weakref.WeakValueDictionary[str, Registration] = weakref.WeakValueDictionary()


def _to_array(result: Any) -> np.ndarray:
  array = np.asarray(result)
  if array.dtype.kind in "SU":
    array = np.array(result, object)  # A NumPy string would lose its trailing NUL bytes.
  if array.dtype.kind == "O":
    for item in array.flat:
      if not isinstance(item, bytes | str):
        raise NotImplementedError(f"Unsupported object type {type(item).__name__}")
  return array


def _evaluate(call: c_api.Handle) -> list[np.ndarray]:
  token = c_api.TF_ScriptCallToken(call)
  registration = _registrations.get(token)
  if registration is None:
    raise ValueError(f"callback {token} is not found: the graph that it was built in is gone")
  results = registration.function(*c_api.TF_ScriptCallTakeArguments(call))
  if not isinstance(results, list | tuple):
    results = [] if results is None else [results]
  return [_to_array(result) for result in results]


def _answer(call: c_api.Handle) -> None:
  try:
    c_api.TF_ScriptCallReturn(call, _evaluate(call))
  except BaseException as error:  # Even SystemExit must end the run, not just this thread.
    codes = (code for kind, code in _CODES.items() if isinstance(error, kind))
    text = "".join(traceback.format_exception_only(error) + traceback.format_exception(error))
    message = text.replace("\0", r"\x00").encode(errors="backslashreplace")
    c_api.TF_ScriptCallFail(call, next(codes, errors_impl.UNKNOWN), message)


class _Threads:
  def __init__(self) -> None:
    self._lock = _thread.allocate_lock()
    self._idle = 0
    self._started = False

  def start(self) -> None:
    with self._lock:
      if not self._started:
        c_api.TF_AcceptScriptCalls()
        self._add_thread()
        self._started = True

  def restart_after_fork(self) -> None:
    self._lock = _thread.allocate_lock()
    self._idle = 0
    if self._started:
      with self._lock:
        self._add_thread()

  def _add_thread(self) -> None:
    _thread.start_new_thread(self._serve, ())
    self._idle += 1

  def _serve(self) -> None:
    while True:
      call = c_api.TF_NextScriptCall()
      # If no more threads can start, as during exit, later calls wait for this one.
      with self._lock, contextlib.suppress(RuntimeError):
        self._idle -= 1
        if self._idle == 0:
          self._add_thread()
      _answer(call)
      with self._lock:
        if self._idle >= _MAX_IDLE_THREADS:
          return
        self._idle += 1


_threads = _Threads()
os.register_at_fork(after_in_child=_threads.restart_after_fork)
