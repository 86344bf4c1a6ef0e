"""The standard hooks that write checkpoints, summaries and traces."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

from tensorflow.core.framework.summary_pb2 import Summary
from tensorflow.core.protobuf import config_pb2
from tensorflow.core.util.event_pb2 import SessionLog
from tensorflow.python.client import timeline
from tensorflow.python.framework import graph_io, meta_graph, ops
from tensorflow.python.lib.io import file_io
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.summary.writer.writer_cache import FileWriterCache
from tensorflow.python.training import training_util
from tensorflow.python.training.hook_schedule import GlobalStepHook, SecondOrStepTimer
from tensorflow.python.training.session_run_hook import (
  SessionRunArgs,
  SessionRunContext,
  SessionRunValues,
)
from tensorflow.python.util.tf_export import tf_export


def record_graph(graph: ops.Graph, saver: Any, folder: str | None, writer: Any) -> None:
  """Writes `graph` to `folder`/graph.pbtxt and to `writer`, where they are not None."""
  graph_def = graph.as_graph_def(add_shapes=True)
  if folder is not None:
    graph_io.write_graph(graph_def, folder, "graph.pbtxt")
  if writer is not None:
    saver_def = saver.saver_def if saver else None
    writer.add_graph(graph)
    writer.add_meta_graph(
      meta_graph.create_meta_graph_def(graph_def=graph_def, saver_def=saver_def, graph=graph)
    )


def record_speed(writer: Any, tag: str, step: int, steps_per_second: float) -> None:
  """Logs how fast the global step rises, and gives that to `writer` unless it is None."""
  if writer is not None:
    writer.add_summary(Summary(value=[{"tag": tag, "simple_value": steps_per_second}]), step)
  logging.info("%s: %g", tag, steps_per_second)


@tf_export("train.CheckpointSaverListener")
class CheckpointSaverListener:
  """The base of objects that a `CheckpointSaverHook` calls around each save."""

  def begin(self) -> None:
    """Is called once, while the graph can still be changed."""

  def before_save(self, session: Any, global_step_value: int) -> None:
    """Is called before each save."""

  def after_save(self, session: Any, global_step_value: int) -> bool | None:
    """Is called after each save. Returning True stops the training."""
    return None

  def end(self, session: Any, global_step_value: int) -> None:
    """Is called after the last save."""


@tf_export("train.CheckpointSaverHook")
class CheckpointSaverHook(GlobalStepHook):
  """Saves a checkpoint when the session starts, periodically, and when it ends."""

  def __init__(
    self,
    checkpoint_dir: Any,
    save_secs: float | None = None,
    save_steps: int | None = None,
    saver: Any = None,
    checkpoint_basename: str = "model.ckpt",
    scaffold: Any = None,
    listeners: Sequence[CheckpointSaverListener] | None = None,
  ) -> None:
    """Says where to save, and when.

    Args:
      checkpoint_dir: The folder. It also gets graph.pbtxt and an event file.
      save_secs: The seconds between two saves.
      save_steps: Or else the global steps.
      saver: The `Saver`; by default the scaffold's, or the one in `GraphKeys.SAVERS`.
      checkpoint_basename: What the files' names start with.
      scaffold: A `Scaffold`, instead of `saver`.
      listeners: What to call around each save.
    """
    if saver is not None and scaffold is not None:
      raise ValueError("You cannot provide both saver and scaffold.")
    self._checkpoint_dir = os.fsdecode(checkpoint_dir)
    self._save_path = os.path.join(self._checkpoint_dir, checkpoint_basename)
    self._saver = saver
    self._scaffold = scaffold
    self._timer = SecondOrStepTimer(save_secs, save_steps)
    self._listeners = list(listeners or ())

  def begin(self) -> None:
    super().begin()
    self._summary_writer = FileWriterCache.get(self._checkpoint_dir)
    for listener in self._listeners:
      listener.begin()

  def after_create_session(self, session: Any, coord: Any) -> None:
    graph = self._global_step_tensor.graph
    record_graph(graph, self._get_saver(), self._checkpoint_dir, self._summary_writer)
    step = self._current_step(session)
    self._save(session, step)
    self._timer.update_last_triggered_step(step)

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    step = self._due_step(self._timer, run_context.session, run_values.results)
    if step is not None:
      self._timer.update_last_triggered_step(step)
      if self._save(run_context.session, step):
        run_context.request_stop()

  def end(self, session: Any) -> None:
    step = self._current_step(session)
    if step != self._timer.last_triggered_step():
      self._save(session, step)
    for listener in self._listeners:
      listener.end(session, step)

  def _save(self, session: Any, step: int) -> bool:
    """Returns whether a listener asks to stop."""
    logging.info("Saving checkpoints for %d into %s.", step, self._save_path)
    for listener in self._listeners:
      listener.before_save(session, step)
    self._get_saver().save(session, self._save_path, global_step=step)
    log = SessionLog(status=SessionLog.CHECKPOINT, checkpoint_path=self._save_path)
    self._summary_writer.add_session_log(log, step)
    answers = [listener.after_save(session, step) for listener in self._listeners]
    return any(answers)

  def _get_saver(self) -> Any:
    if self._saver is not None:
      return self._saver
    if self._scaffold is not None:
      return self._scaffold.saver
    savers = self._global_step_tensor.graph.get_collection(ops.GraphKeys.SAVERS)
    if len(savers) != 1:
      raise RuntimeError(
        f"The collection '{ops.GraphKeys.SAVERS}' has {len(savers)} items, not one. "
        "Give CheckpointSaverHook a saver or a scaffold."
      )
    return savers[0]


@tf_export("train.StepCounterHook")
class StepCounterHook(GlobalStepHook):
  """Logs the global steps per second, and writes them to `summary_writer` or `output_dir`."""

  def __init__(
    self,
    every_n_steps: int | None = 100,
    every_n_secs: float | None = None,
    output_dir: Any = None,
    summary_writer: Any = None,
  ) -> None:
    if (every_n_steps is None) == (every_n_secs is None):
      raise ValueError("exactly one of every_n_steps and every_n_secs should be provided.")
    self._timer = SecondOrStepTimer(every_n_secs, every_n_steps)
    self._output_dir = output_dir
    self._summary_writer = summary_writer

  def begin(self) -> None:
    super().begin()
    if self._summary_writer is None and self._output_dir:
      self._summary_writer = FileWriterCache.get(self._output_dir)
    self._summary_tag = f"{training_util.get_global_step().op.name}/sec"

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    step = self._due_step(self._timer, run_context.session, run_values.results)
    if step is not None:
      seconds, steps = self._timer.update_last_triggered_step(step)
      if seconds and steps:
        self._log_and_record(steps, seconds, step)

  def _log_and_record(self, elapsed_steps: int, elapsed_time: float, global_step: int) -> None:
    record_speed(self._summary_writer, self._summary_tag, global_step, elapsed_steps / elapsed_time)


@tf_export("train.SummarySaverHook")
class SummarySaverHook(GlobalStepHook):
  """Adds summary ops to the first run and then periodically, and writes what they yield."""

  def __init__(
    self,
    save_steps: int | None = None,
    save_secs: float | None = None,
    output_dir: Any = None,
    summary_writer: Any = None,
    scaffold: Any = None,
    summary_op: Any = None,
  ) -> None:
    """Says what to write, where and when.

    Args:
      save_steps: The global steps between two summaries.
      save_secs: Or else the seconds.
      output_dir: The folder to write to, unless there is a `summary_writer`.
      summary_writer: A `FileWriter`.
      scaffold: A `Scaffold` whose `summary_op` is run.
      summary_op: Or else a summary op, or a list of them.
    """
    if (scaffold is None) == (summary_op is None):
      raise ValueError("Exactly one of scaffold or summary_op must be provided.")
    self._timer = SecondOrStepTimer(save_secs, save_steps)
    self._output_dir = output_dir
    self._summary_writer = summary_writer
    self._scaffold = scaffold
    self._summary_op = summary_op

  def begin(self) -> None:
    super().begin()
    if self._summary_writer is None and self._output_dir:
      self._summary_writer = FileWriterCache.get(self._output_dir)
    self._next_step: Any = None

  def after_create_session(self, session: Any, coord: Any) -> None:
    self._next_step = None  # A recovery goes back to a checkpoint, and TensorBoard must be told.

  def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
    is_first = self._next_step is None
    self._request_summary = is_first or self._timer.should_trigger_for_step(self._next_step)
    fetches = {"global_step": self._global_step_tensor}
    if self._request_summary:
      op = self._scaffold.summary_op if self._summary_op is None else self._summary_op
      if op is not None:
        fetches["summary"] = op if isinstance(op, list | tuple) else [op]
    return SessionRunArgs(fetches)

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    if self._summary_writer is None:
      return
    step = run_values.results["global_step"] + 1
    if self._request_summary:
      step = self._current_step(run_context.session)
      if self._next_step is None:
        self._summary_writer.add_session_log(SessionLog(status=SessionLog.START), step)
      self._timer.update_last_triggered_step(step)
      for summary in run_values.results.get("summary", ()):
        self._summary_writer.add_summary(summary, step)
    self._next_step = step + 1

  def end(self, session: Any = None) -> None:
    if self._summary_writer is not None:
      self._summary_writer.flush()


@tf_export("train.ProfilerHook")
class ProfilerHook(GlobalStepHook):
  """Traces a run periodically, to `output_dir`/timeline-STEP.json and for TensorBoard.

  The file is in Chrome's trace format. The first run, which also prepares the step, is left out.
  """

  def __init__(
    self,
    save_steps: int | None = None,
    save_secs: float | None = None,
    output_dir: Any = "",
    show_dataflow: bool = True,
    show_memory: bool = False,
  ) -> None:
    self._timer = SecondOrStepTimer(save_secs, save_steps)
    self._output_dir = os.fsdecode(output_dir)
    self._show_dataflow = show_dataflow
    self._show_memory = show_memory

  def begin(self) -> None:
    super().begin()
    self._file_writer = FileWriterCache.get(self._output_dir)
    self._next_step: Any = None

  def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
    is_first = self._next_step is None
    self._tracing = not is_first and self._timer.should_trigger_for_step(self._next_step)
    if not self._tracing:
      return SessionRunArgs(self._global_step_tensor)
    options = config_pb2.RunOptions(trace_level=config_pb2.RunOptions.FULL_TRACE)
    return SessionRunArgs(self._global_step_tensor, options=options)

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    if self._next_step is None:
      self._timer.update_last_triggered_step(run_values.results)
    step = run_values.results + 1
    if self._tracing:
      step = self._current_step(run_context.session)
      if step != self._timer.last_triggered_step():  # Some runs leave the global step alone.
        self._timer.update_last_triggered_step(step)
        self._save(step, run_values.run_metadata)
    self._next_step = step + 1

  def _save(self, step: int, run_metadata: Any) -> None:
    path = os.path.join(self._output_dir, f"timeline-{step}.json")
    logging.info("Saving timeline for %d into '%s'.", step, path)
    trace = timeline.Timeline(run_metadata.step_stats).generate_chrome_trace_format(
      show_dataflow=self._show_dataflow, show_memory=self._show_memory
    )
    file_io.atomic_write_string_to_file(path, trace)
    # A shared writer refuses a tag twice, and training afresh in one folder repeats the steps.
    with contextlib.suppress(ValueError):
      self._file_writer.add_run_metadata(run_metadata, f"step_{step}")
