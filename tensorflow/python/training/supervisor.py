"""`tf.train.Supervisor`: a training loop whose checkpoints and summaries come from threads."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from tensorflow.core.util.event_pb2 import SessionLog
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import GraphKeys
from tensorflow.python.ops import variables
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.summary import summary as summary_lib
from tensorflow.python.training import coordinator, saving_hooks, training_util
from tensorflow.python.training import saver as saver_lib
from tensorflow.python.training.scaffold import Scaffold, _part
from tensorflow.python.training.session_manager import SessionManager
from tensorflow.python.util.tf_export import tf_export

_USE_DEFAULT: Any = 0


def _resolve(given: Any, key: str, build: Callable[[], Any] = lambda: None) -> Any:
  """Returns `given`, or for USE_DEFAULT a collection's first item, which is built if need be."""
  if given is not _USE_DEFAULT:
    return given
  if items := ops.get_collection(key):
    return items[0]
  item = build()
  if item is not None:
    ops.add_to_collection(key, item)
  return item


def _default_saver() -> Any:
  return saver_lib.Saver() if variables.global_variables() else None


def _tensor_named_global_step() -> ops.Tensor | None:
  try:
    step = ops.get_default_graph().get_tensor_by_name("global_step:0")
  except KeyError:
    return None
  return step if step.dtype.base_dtype in (dtypes.int32, dtypes.int64) else None


@tf_export("train.Supervisor")
class Supervisor:
  """Makes a ready session, and runs threads that feed its queues, save it and summarise it.

      supervisor = tf.train.Supervisor(logdir="logs")
      with supervisor.managed_session() as sess:
        while not supervisor.should_stop():
          sess.run(train_op)

  Where an argument may be `USE_DEFAULT`, it is then taken from the graph's collections or built,
  and None does without it.
  """

  USE_DEFAULT = _USE_DEFAULT

  def __init__(
    self,
    graph: ops.Graph | None = None,
    ready_op: Any = USE_DEFAULT,
    ready_for_local_init_op: Any = USE_DEFAULT,
    is_chief: bool = True,
    init_op: Any = USE_DEFAULT,
    init_feed_dict: Any = None,
    local_init_op: Any = USE_DEFAULT,
    logdir: Any = None,
    summary_op: Any = USE_DEFAULT,
    saver: Any = USE_DEFAULT,
    global_step: Any = USE_DEFAULT,
    save_summaries_secs: float | None = 120,
    save_model_secs: float | None = 600,
    recovery_wait_secs: float = 30,
    stop_grace_secs: float = 120,
    checkpoint_basename: str = "model.ckpt",
    session_manager: SessionManager | None = None,
    summary_writer: Any = USE_DEFAULT,
    init_fn: Callable[[Any], Any] | None = None,
    local_init_run_options: Any = None,
  ) -> None:
    """Completes the graph, and finalizes it. The properties and `SessionManager` explain the rest.

    Args:
      logdir: Where the chief restores from, and writes checkpoints and events.
      stop_grace_secs: How long `stop` waits for threads.
      init_fn: Is called with the session after `init_op`.
    """
    self._graph = graph or ops.get_default_graph()
    with self._graph.as_default():
      report = variables.report_uninitialized_variables
      self._ready_op = _resolve(ready_op, GraphKeys.READY_OP, report)
      self._ready_for_local_init_op = _resolve(
        ready_for_local_init_op, GraphKeys.READY_FOR_LOCAL_INIT_OP
      )
      self._init_op = _resolve(init_op, GraphKeys.INIT_OP, variables.global_variables_initializer)
      self._local_init_op = _resolve(
        local_init_op, GraphKeys.LOCAL_INIT_OP, Scaffold.default_local_init_op
      )
      self._saver = _resolve(saver, GraphKeys.SAVERS, _default_saver)
      self._summary_op = _resolve(summary_op, GraphKeys.SUMMARY_OP, summary_lib.merge_all)
      self._global_step = _resolve(global_step, GraphKeys.GLOBAL_STEP, _tensor_named_global_step)
    self._is_chief = is_chief
    self._init_feed_dict = init_feed_dict
    self._init_fn = init_fn
    self._stop_grace_secs = stop_grace_secs
    self._coord = coordinator.Coordinator()
    self._session_manager = session_manager or SessionManager(
      self._local_init_op,
      self._ready_op,
      self._ready_for_local_init_op,
      self._graph,
      recovery_wait_secs,
      local_init_run_options,
    )

    if self._graph._lockstep is not None and self._graph._lockstep.rank > 0:
      logdir = None  # Rank 0 restores, writes, and gives the other ranks its variables.
    self._logdir = os.fsdecode(logdir) if is_chief and logdir else None
    self._save_path = self._logdir and os.path.join(self._logdir, checkpoint_basename)
    self._save_summaries_secs = save_summaries_secs if is_chief else None
    self._save_model_secs = save_model_secs if is_chief else None
    if summary_writer is _USE_DEFAULT:
      summary_writer = summary_lib.FileWriter(self._logdir) if self._logdir else None
    self._summary_writer = summary_writer if is_chief else None
    self._graph_is_in_events = False
    if not is_chief:
      self._check_variables_are_shared()
    self._graph.finalize()

  is_chief = _part("is_chief", "Whether this task initialises the model and writes the files.")
  session_manager = _part("session_manager", "What makes the session.")
  coord = _part("coord", "The threads' `Coordinator`.")
  init_op = _part("init_op", "Initialises the shared variables, if there is no checkpoint.")
  init_feed_dict = _part("init_feed_dict", "The feeds of `init_op`.")
  ready_op = _part("ready_op", "Yields the names of the variables without a value.")
  ready_for_local_init_op = _part("ready_for_local_init_op", "The same, before local ones are set.")
  summary_writer = _part("summary_writer", "The chief's `FileWriter`.")
  summary_op = _part("summary_op", "What the summary thread runs.")
  save_summaries_secs = _part("save_summaries_secs", "The time between summaries; 0 for none.")
  global_step = _part("global_step", "What numbers the checkpoints and summaries.")
  saver = _part("saver", "Restores and saves the model.")
  save_model_secs = _part("save_model_secs", "The time between checkpoints; 0 for none.")
  save_path = _part("save_path", "What the checkpoints' names start with.")

  def _check_variables_are_shared(self) -> None:
    for op in self._graph.get_operations():
      if op.type in ("Variable", "VariableV2") and not op.device:
        raise ValueError(
          f"When using replicas, all Variables must have their device set: {op.name}"
        )

  @contextlib.contextmanager
  def managed_session(
    self,
    master: str = "",
    config: Any = None,
    start_standard_services: bool = True,
    close_summary_writer: bool = True,
  ) -> Iterator[Any]:
    """Yields `prepare_or_wait_for_session`'s session, and then stops the threads and closes it.

    The first error, of the block or of a thread, is raised at the end. OutOfRangeError is not.
    """
    sess = None
    try:
      sess = self.prepare_or_wait_for_session(
        master, config, start_standard_services=start_standard_services
      )
      yield sess
    except Exception as error:
      self.request_stop(error)
      if sess is None:
        raise
    finally:
      try:
        self.stop(close_summary_writer=close_summary_writer)
      finally:
        if sess is not None:
          with contextlib.suppress(Exception):  # It would hide the first error.
            sess.close()

  def prepare_or_wait_for_session(
    self,
    master: str = "",
    config: Any = None,
    wait_for_checkpoint: bool = False,
    max_wait_secs: float = 7200,
    start_standard_services: bool = True,
  ) -> Any:
    """Returns a ready session. `start_standard_services` covers the queue runners too."""
    self._coord.clear_stop()
    if self._summary_writer:
      self._summary_writer.reopen()
    if self._is_chief:
      sess = self._session_manager.prepare_session(
        master,
        init_op=self.init_op,
        saver=self.saver,
        checkpoint_dir=self._logdir,
        wait_for_checkpoint=wait_for_checkpoint,
        max_wait_secs=max_wait_secs,
        config=config,
        init_feed_dict=self._init_feed_dict,
        init_fn=self._init_fn,
      )
      writer = None if self._graph_is_in_events else self._summary_writer
      saving_hooks.record_graph(self._graph, self._saver, self._logdir, writer)
      self._graph_is_in_events = True
      if start_standard_services:
        self.start_standard_services(sess)
    else:
      sess = self._session_manager.wait_for_session(
        master, config=config, max_wait_secs=max_wait_secs
      )
    if start_standard_services:
      self.start_queue_runners(sess)
    return sess

  def start_standard_services(self, sess: Any) -> list[threading.Thread]:
    """Starts and returns the threads that write to `logdir`: summaries, speed and checkpoints."""
    if not self._is_chief:
      raise RuntimeError("Only chief supervisor can start standard services.")
    if not self._logdir:
      logging.info("Standard services need a 'logdir' passed to the Supervisor")
      return []
    threads: list[threading.Thread] = []
    if self._summary_writer and self._global_step is not None:
      self._summary_writer.add_session_log(SessionLog(status=SessionLog.START), self._step(sess))
    if self._summary_writer and self._save_summaries_secs:
      if self._summary_op is not None:
        threads.append(self.loop(self._save_summaries_secs, self._write_summary, [sess]))
      if self._global_step is not None:
        threads.append(self.loop(self._save_summaries_secs, self._speedometer(sess)))
    if self._saver and self._save_model_secs:
      threads.append(self.loop(self._save_model_secs, self._write_checkpoint, [sess]))
    return threads

  def _step(self, sess: Any) -> int | None:
    if self._global_step is None:
      return None
    return training_util.global_step(sess, self._global_step)

  def _write_summary(self, sess: Any) -> None:
    self.summary_computed(sess, sess.run(self._summary_op))

  def _speedometer(self, sess: Any) -> Callable[[], None]:
    tag = f"{self._global_step.op.name}/sec"
    last = (time.monotonic(), training_util.global_step(sess, self._global_step))

    def measure() -> None:
      nonlocal last
      now, step = time.monotonic(), training_util.global_step(sess, self._global_step)
      saving_hooks.record_speed(self._summary_writer, tag, step, (step - last[1]) / (now - last[0]))
      last = now, step

    return measure

  def _write_checkpoint(self, sess: Any) -> None:
    logging.info("Saving checkpoint to path %s", self._save_path)
    step = self._step(sess)
    self._saver.save(sess, self._save_path, global_step=step)
    if self._summary_writer and step is not None:
      log = SessionLog(status=SessionLog.CHECKPOINT, checkpoint_path=self._save_path)
      self._summary_writer.add_session_log(log, step)

  def start_queue_runners(
    self, sess: Any, queue_runners: Iterable[Any] | None = None
  ) -> list[threading.Thread]:
    """Starts and returns the threads of `queue_runners`; by default, of all in the graph."""
    if queue_runners is None:
      queue_runners = self._graph.get_collection(GraphKeys.QUEUE_RUNNERS)
    return [
      thread
      for runner in queue_runners
      for thread in runner.create_threads(sess, coord=self._coord, daemon=True, start=True)
    ]

  def loop(
    self,
    timer_interval_secs: float | None,
    target: Callable[..., Any],
    args: Sequence[Any] | None = None,
    kwargs: Mapping[str, Any] | None = None,
  ) -> coordinator.LooperThread:
    """Starts a thread that calls `target` at intervals, until the supervisor stops."""
    return coordinator.LooperThread.loop(self._coord, timer_interval_secs, target, args, kwargs)

  def summary_computed(self, sess: Any, summary: Any, global_step: int | None = None) -> None:
    """Writes a summary, by default under the current global step."""
    if not self._summary_writer:
      raise RuntimeError("Writing a summary requires a summary writer.")
    step = self._step(sess) if global_step is None else global_step
    self._summary_writer.add_summary(summary, step)

  def stop(
    self,
    threads: Iterable[threading.Thread] | None = None,
    close_summary_writer: bool = True,
    ignore_live_threads: bool = False,
  ) -> None:
    """Stops its threads and `threads`, and raises their first error. The session stays open."""
    self._coord.request_stop()
    try:
      self._coord.join(threads, self._stop_grace_secs, ignore_live_threads)
    finally:
      if close_summary_writer and self._summary_writer and self._graph_is_in_events:
        self._summary_writer.add_session_log(SessionLog(status=SessionLog.STOP))
        self._summary_writer.close()
        self._graph_is_in_events = False

  def request_stop(self, ex: Any = None) -> None:
    """See `Coordinator.request_stop`."""
    self._coord.request_stop(ex)

  def should_stop(self) -> bool:
    """See `Coordinator.should_stop`."""
    return self._coord.should_stop()

  def stop_on_exception(self) -> contextlib.AbstractContextManager[None]:
    """See `Coordinator.stop_on_exception`."""
    return self._coord.stop_on_exception()

  def wait_for_stop(self) -> None:
    """Returns when a stop has been requested."""
    self._coord.wait_for_stop()

  # Older spellings.
  PrepareSession = prepare_or_wait_for_session
  StartQueueRunners = start_queue_runners
  StartStandardServices = start_standard_services
  Stop = stop
  RequestStop = request_stop
  Loop = loop
  ShouldStop = should_stop
  StopOnException = stop_on_exception
  WaitForStop = wait_for_stop
  SummaryComputed = summary_computed
