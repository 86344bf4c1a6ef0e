"""The threads that keep queues filled."""

import contextlib
import threading
import weakref
from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import errors, ops
from tensorflow.python.platform import tf_logging
from tensorflow.python.training.coordinator import Coordinator
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.QueueRunner", "train.queue_runner.QueueRunner")
class QueueRunner:
  """Runs each of `enqueue_ops` again and again, in a thread of its own.

  A thread ends when its op raises one of `queue_closed_exception_types`, by default
  `OutOfRangeError`, and the last to end runs `close_op`. When a coordinator stops, `cancel_op`
  is run. Give either the queue and its ops, or a `queue_runner_def`.
  """

  def __init__(
    self,
    queue: Any = None,
    enqueue_ops: Sequence[Any] | None = None,
    close_op: ops.Operation | None = None,
    cancel_op: ops.Operation | None = None,
    queue_closed_exception_types: tuple[type, ...] | None = None,
    queue_runner_def: Any = None,
    import_scope: str | None = None,
  ) -> None:
    closed_types = queue_closed_exception_types
    if queue_runner_def is not None:
      if queue or enqueue_ops:
        raise ValueError("queue_runner_def and queue are mutually exclusive.")

      def find(name: str) -> Any:
        return ops.get_default_graph().as_graph_element(ops.prepend_name_scope(name, import_scope))

      queue = find(queue_runner_def.queue_name)
      enqueue_ops = [find(name) for name in queue_runner_def.enqueue_op_name]
      close_op = find(queue_runner_def.close_op_name)
      cancel_op = find(queue_runner_def.cancel_op_name)
      codes = queue_runner_def.queue_closed_exception_types
      closed_types = tuple(map(errors.exception_type_from_error_code, codes)) or None
    if not queue or not enqueue_ops:
      raise ValueError("Must provide queue and enqueue_ops.")
    if closed_types is None:
      closed_types = (errors.OutOfRangeError,)
    if not (
      isinstance(closed_types, tuple)
      and closed_types
      and all(issubclass(each, errors.OpError) for each in closed_types)
    ):
      raise TypeError(
        "queue_closed_exception_types, when provided, must be a tuple of tf.error types, "
        f"but saw: {closed_types}"
      )
    self._queue = queue
    self._enqueue_ops = enqueue_ops
    self._close_op = queue.close() if close_op is None else close_op
    self._cancel_op = queue.close(cancel_pending_enqueues=True) if cancel_op is None else cancel_op
    self._queue_closed_exception_types: tuple[Any, ...] = closed_types
    self._exceptions_raised: list[Exception] = []
    self._lock = threading.Lock()
    self._runs_per_session: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()

  queue = property(lambda self: self._queue)
  enqueue_ops = property(lambda self: self._enqueue_ops)
  close_op = property(lambda self: self._close_op)
  cancel_op = property(lambda self: self._cancel_op)
  queue_closed_exception_types = property(lambda self: self._queue_closed_exception_types)
  name = property(lambda self: self._queue.name, doc="The queue's name.")
  exceptions_raised = property(
    lambda self: self._exceptions_raised, doc="What ended threads that had no coordinator."
  )

  def create_threads(
    self, sess: Any, coord: Coordinator | None = None, daemon: bool = False, start: bool = False
  ) -> list[threading.Thread]:
    """Returns the threads for `sess`, or none if it has some already.

    With `coord`, errors go to it, and one more thread cancels the enqueues when it stops.
    """
    with self._lock:
      if self._runs_per_session.get(sess):
        return []
      self._runs_per_session[sess] = len(self._enqueue_ops)
      self._exceptions_raised = []
    jobs: list[tuple[str, Any, Any]] = [
      (getattr(op, "name", "enqueue"), self._run, (sess, op, coord)) for op in self._enqueue_ops
    ]
    if coord:
      jobs.append(("close_on_stop", self._close_on_stop, (sess, self._cancel_op, coord)))
    threads = [
      threading.Thread(None, job, f"QueueRunnerThread-{self.name}-{name}", args, daemon=daemon)
      for name, job, args in jobs
    ]
    for thread in threads:
      if coord:
        coord.register_thread(thread)
      if start:
        thread.start()
    return threads

  def _run(self, sess: Any, enqueue_op: Any, coord: Coordinator | None = None) -> None:
    try:
      try:
        enqueue = sess.make_callable(enqueue_op)
        while not (coord and coord.should_stop()):
          enqueue()
        return
      except self._queue_closed_exception_types:
        pass
      finally:
        with self._lock:
          self._runs_per_session[sess] -= 1
          is_last = not self._runs_per_session[sess]
      if is_last:
        _close(sess, self._close_op)
    except Exception as error:
      self._fail(sess, error, coord)

  def _fail(self, sess: Any, error: Exception, coord: Coordinator | None) -> None:
    if getattr(sess, "_closed", False) or (coord and coord.should_stop()):
      return  # Being stopped is no failure.
    if not isinstance(error, errors.CancelledError):
      # The session adds this to the errors of those who then find a queue closed.
      vars(sess).setdefault(
        "_queue_runner_failure",
        f"The queue runner of '{self.name}' had failed with {type(error).__name__}: {error}",
      )
    if coord:
      coord.request_stop(error)
      return
    tf_logging.error("Exception in QueueRunner: %s", error)
    with self._lock:
      self._exceptions_raised.append(error)
      is_last = not self._runs_per_session[sess]
    if is_last:
      _close(sess, self._close_op)  # Or else consumers would wait for ever.

  def _close_on_stop(self, sess: Any, cancel_op: ops.Operation, coord: Coordinator) -> None:
    coord.wait_for_stop()
    _close(sess, cancel_op)

  def to_proto(self, export_scope: str | None = None) -> Any:
    """Returns a QueueRunnerDef, or None if the queue is not within `export_scope`."""
    from tensorflow.core.protobuf import queue_runner_pb2

    if export_scope is not None and not self.name.startswith(export_scope):
      return None
    return queue_runner_pb2.QueueRunnerDef(
      queue_name=ops.strip_name_scope(self.name, export_scope),
      enqueue_op_name=[ops.strip_name_scope(op.name, export_scope) for op in self._enqueue_ops],
      close_op_name=ops.strip_name_scope(self._close_op.name, export_scope),
      cancel_op_name=ops.strip_name_scope(self._cancel_op.name, export_scope),
      queue_closed_exception_types=[
        errors.error_code_from_exception_type(each) for each in self._queue_closed_exception_types
      ],
    )

  @staticmethod
  def from_proto(queue_runner_def: Any, import_scope: str | None = None) -> "QueueRunner":
    """Returns the runner that a QueueRunnerDef describes, in the default graph."""
    return QueueRunner(queue_runner_def=queue_runner_def, import_scope=import_scope)


def _close(sess: Any, close_op: ops.Operation) -> None:
  with contextlib.suppress(errors.OpError, RuntimeError):  # The session may be closed by now.
    sess.run(close_op)


@tf_export("train.add_queue_runner", "train.queue_runner.add_queue_runner")
def add_queue_runner(qr: QueueRunner, collection: str = ops.GraphKeys.QUEUE_RUNNERS) -> None:
  """Lists `qr` for `start_queue_runners`."""
  ops.add_to_collection(collection, qr)


@tf_export("train.start_queue_runners", "train.queue_runner.start_queue_runners")
def start_queue_runners(
  sess: Any = None,
  coord: Coordinator | None = None,
  daemon: bool = True,
  start: bool = True,
  collection: str = ops.GraphKeys.QUEUE_RUNNERS,
) -> list[threading.Thread]:
  """Starts the threads of every runner in a collection of the session's graph, and returns them."""
  sess = ops.get_default_session() if sess is None else sess
  if sess is None:
    raise ValueError(
      "Cannot start queue runners: No default session is registered. "
      "Use `with sess.as_default()` or pass an explicit session."
    )
  if not hasattr(sess, "make_callable"):
    if hasattr(sess, "should_stop"):
      return []  # A monitored session has started them itself.
    raise TypeError(f"sess must be a `tf.Session` object. Given class: {type(sess)}")
  return [
    thread
    for runner in sess.graph.get_collection(collection)
    for thread in runner.create_threads(sess, coord=coord, daemon=daemon, start=start)
  ]
