"""`tf.logging`: Python's logger named "tensorflow"."""

import collections
import logging
import sys
from typing import Any

from tensorflow.python.util.tf_export import tf_export

DEBUG = tf_export("logging.DEBUG")(logging.DEBUG)
INFO = tf_export("logging.INFO")(logging.INFO)
WARN = tf_export("logging.WARN")(logging.WARN)
ERROR = tf_export("logging.ERROR")(logging.ERROR)
FATAL = tf_export("logging.FATAL")(logging.FATAL)

_logger = logging.getLogger("tensorflow")
_handler = logging.StreamHandler()
_handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
_handler.addFilter(lambda record: not (_logger.propagate and logging.root.handlers))  # Not twice.
_logger.addHandler(_handler)

_calls_by_line: collections.Counter[tuple[str, int]] = collections.Counter()

# The logger's own methods, so that a record names the caller's line.
debug = tf_export("logging.debug")(_logger.debug)
info = tf_export("logging.info")(_logger.info)
warning = warn = tf_export("logging.warning", "logging.warn")(_logger.warning)
error = tf_export("logging.error")(_logger.error)
fatal = tf_export("logging.fatal")(_logger.critical)
log = vlog = tf_export("logging.log", "logging.vlog")(_logger.log)
flush = tf_export("logging.flush")(_handler.flush)


@tf_export("get_logger")
def get_logger() -> logging.Logger:
  """Returns the logger that `tf.logging` writes to."""
  return _logger


@tf_export("logging.get_verbosity")
def get_verbosity() -> int:
  """Returns the lowest level that is logged."""
  return _logger.getEffectiveLevel()


@tf_export("logging.set_verbosity")
def set_verbosity(v: int | str) -> None:
  """Sets the lowest level that is logged."""
  _logger.setLevel(v)


def _earlier_calls() -> int:
  """Counts a call from the line that called this function's caller."""
  frame = sys._getframe(2)
  line = frame.f_code.co_filename, frame.f_lineno
  _calls_by_line[line] += 1
  return _calls_by_line[line] - 1


@tf_export("logging.log_if")
def log_if(level: int, msg: str, condition: Any, *args: Any) -> None:
  """Logs `msg % args` if `condition` is true."""
  if condition:
    _logger.log(level, msg, *args, stacklevel=2)


@tf_export("logging.log_every_n")
def log_every_n(level: int, msg: str, n: int, *args: Any) -> None:
  """Logs `msg % args` the first time that the calling line runs, and then every `n`th time."""
  if _earlier_calls() % n == 0:
    _logger.log(level, msg, *args, stacklevel=2)


@tf_export("logging.log_first_n")
def log_first_n(level: int, msg: str, n: int, *args: Any) -> None:
  """Logs `msg % args` the first `n` times that the calling line runs."""
  if _earlier_calls() < n:
    _logger.log(level, msg, *args, stacklevel=2)
