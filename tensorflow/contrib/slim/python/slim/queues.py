"""Running a graph's queue runners for the length of a `with` block."""

import contextlib
import threading
from collections.abc import Iterator

import tensorflow as tf

_RUNNING = threading.Lock()


class NestedQueueRunnerError(Exception):
  """`QueueRunners` was entered twice at once."""


@contextlib.contextmanager
def QueueRunners(session: tf.Session) -> Iterator[None]:
  """Starts all queue runners in `session`, and stops them at the end."""
  if not _RUNNING.acquire(blocking=False):
    raise NestedQueueRunnerError("QueueRunners cannot be nested")
  with contextlib.ExitStack() as stack:
    stack.callback(_RUNNING.release)
    coordinator = tf.train.Coordinator()
    stack.callback(coordinator.join, ignore_live_threads=True)
    stack.callback(coordinator.request_stop)
    tf.train.start_queue_runners(session, coordinator)
    yield
