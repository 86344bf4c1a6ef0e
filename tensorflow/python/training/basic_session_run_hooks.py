"""The standard hooks. Those that write files are in `saving_hooks`, and are found here too."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tensorflow.python.framework import errors, ops
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.training.hook_schedule import GlobalStepHook
from tensorflow.python.training.hook_schedule import SecondOrStepTimer as SecondOrStepTimer
from tensorflow.python.training.saving_hooks import CheckpointSaverHook as CheckpointSaverHook
from tensorflow.python.training.saving_hooks import (
  CheckpointSaverListener as CheckpointSaverListener,
)
from tensorflow.python.training.saving_hooks import ProfilerHook as ProfilerHook
from tensorflow.python.training.saving_hooks import StepCounterHook as StepCounterHook
from tensorflow.python.training.saving_hooks import SummarySaverHook as SummarySaverHook
from tensorflow.python.training.session_run_hook import (
  SessionRunArgs,
  SessionRunContext,
  SessionRunHook,
  SessionRunValues,
)
from tensorflow.python.util.tf_export import tf_export


def _as_graph_element(obj: Any) -> Any:
  """Returns `obj`, or the tensor that it names. An op's name will do if it has one output."""
  graph = ops.get_default_graph()
  if not isinstance(obj, str):
    if getattr(obj, "graph", None) is not graph:
      raise ValueError(f"Passed {obj!r} should be a name, or belong to the default graph.")
    return obj
  if ":" in obj:
    return graph.as_graph_element(obj)
  outputs = graph.get_operation_by_name(obj).outputs
  if len(outputs) != 1:
    raise ValueError(f"Name {obj} is ambiguous, as this `Operation` has {len(outputs)} outputs.")
  return outputs[0]


@tf_export("train.LoggingTensorHook")
class LoggingTensorHook(SessionRunHook):
  """Logs values at the level INFO."""

  def __init__(
    self,
    tensors: Any,
    every_n_iter: int | None = None,
    every_n_secs: float | None = None,
    at_end: bool = False,
    formatter: Callable[[dict[Any, Any]], str] | None = None,
  ) -> None:
    """Says what to log, and when.

    Args:
      tensors: Tensors or their names, or a dict of them by label.
      every_n_iter: The runs between two lines.
      every_n_secs: Or else the seconds.
      at_end: Whether to log when the session ends. With it, neither period is needed.
      formatter: Makes the line from a dict of values by label.
    """
    periods = (every_n_iter is not None) + (every_n_secs is not None)
    if periods > 1 or not (periods or at_end):
      raise ValueError(
        "either at_end and/or exactly one of every_n_iter and every_n_secs must be provided."
      )
    if every_n_iter is not None and every_n_iter <= 0:
      raise ValueError(f"invalid every_n_iter={every_n_iter}.")
    if isinstance(tensors, Mapping):
      self._tensors = {label: tensors[label] for label in sorted(tensors)}
    else:
      self._tensors = {tensor: tensor for tensor in tensors}
    self._formatter = formatter
    self._log_at_end = at_end
    self._timer = SecondOrStepTimer(every_n_secs, every_n_iter) if periods else None

  def begin(self) -> None:
    if self._timer:
      self._timer.reset()
    self._iter_count = 0
    self._current_tensors = {label: _as_graph_element(x) for label, x in self._tensors.items()}

  def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
    self._should_trigger = self._timer and self._timer.should_trigger_for_step(self._iter_count)
    return SessionRunArgs(self._current_tensors) if self._should_trigger else None

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    if self._should_trigger:
      self._log_tensors(run_values.results)
    self._iter_count += 1

  def end(self, session: Any) -> None:
    if self._log_at_end:
      self._log_tensors(session.run(self._current_tensors))

  def _log_tensors(self, tensor_values: dict[Any, Any]) -> None:
    seconds = self._timer.update_last_triggered_step(self._iter_count)[0] if self._timer else None
    with np.printoptions(suppress=True):
      if self._formatter:
        logging.info(self._formatter(tensor_values))
        return
      line = ", ".join(f"{label} = {tensor_values[label]!s}" for label in self._tensors)
    logging.info("%s", line if seconds is None else f"{line} ({seconds:.3f} sec)")


@tf_export("train.StopAtStepHook")
class StopAtStepHook(GlobalStepHook):
  """Stops when the global step has risen by `num_steps`, or has reached `last_step`.

  A session that is restored at or past `last_step` still makes one run.
  """

  def __init__(self, num_steps: int | None = None, last_step: int | None = None) -> None:
    if num_steps is None and last_step is None:
      raise ValueError("One of num_steps or last_step must be specified.")
    if num_steps is not None and last_step is not None:
      raise ValueError("Only one of num_steps or last_step can be specified.")
    self._num_steps = num_steps
    self._last_step = last_step

  def after_create_session(self, session: Any, coord: Any) -> None:
    if self._last_step is None:
      self._last_step = self._current_step(session) + self._num_steps

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    is_near = run_values.results + self._steps_per_run >= self._last_step
    if is_near and self._current_step(run_context.session) >= self._last_step:
      run_context.request_stop()


@tf_export("train.GlobalStepWaiterHook")
class GlobalStepWaiterHook(GlobalStepHook):
  """Holds back a worker's first run until others have raised the global step far enough."""

  def __init__(self, wait_until_step: int) -> None:
    self._wait_until_step = wait_until_step

  def begin(self) -> None:
    super().begin()
    self._waiting = self._wait_until_step > 0

  def before_run(self, run_context: SessionRunContext) -> None:
    if self._waiting:
      logging.info("Waiting for global step %d before starting training.", self._wait_until_step)
      while self._current_step(run_context.session) < self._wait_until_step:
        time.sleep(0.5)
      self._waiting = False


@tf_export("train.NanLossDuringTrainingError")
class NanLossDuringTrainingError(RuntimeError):
  """What `NanTensorHook` raises."""

  def __str__(self) -> str:
    return "NaN loss during training."


@tf_export("train.NanTensorHook")
class NanTensorHook(SessionRunHook):
  """Fails when the loss is NaN, or only stops the session if not `fail_on_nan_loss`."""

  def __init__(self, loss_tensor: Any, fail_on_nan_loss: bool = True) -> None:
    self._loss_tensor = loss_tensor
    self._fail_on_nan_loss = fail_on_nan_loss

  def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
    return SessionRunArgs(self._loss_tensor)

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    if not np.isnan(run_values.results).any():
      return
    message = "Model diverged with loss = NaN."
    if self._fail_on_nan_loss:
      logging.error(message)
      raise NanLossDuringTrainingError
    logging.warning(message)
    run_context.request_stop()


@tf_export("train.FinalOpsHook")
class FinalOpsHook(SessionRunHook):
  """Runs `final_ops` when the session ends."""

  def __init__(self, final_ops: Any, final_ops_feed_dict: Any = None) -> None:
    self._final_ops = final_ops
    self._final_ops_feed_dict = final_ops_feed_dict
    self._final_ops_values = None

  @property
  def final_ops_values(self) -> Any:
    """Their values, or None before the end."""
    return self._final_ops_values

  def end(self, session: Any) -> None:
    if self._final_ops is None:
      return
    try:
      self._final_ops_values = session.run(self._final_ops, feed_dict=self._final_ops_feed_dict)
    except (errors.OutOfRangeError, StopIteration):
      logging.warning(
        "An OutOfRangeError or StopIteration came from the ops of a FinalOpsHook. They have a "
        "dependency back to some input source that is used up; let them read only variables."
      )
      raise


@tf_export("train.FeedFnHook")
class FeedFnHook(SessionRunHook):
  """Adds the dict that `feed_fn()` returns to each run's feeds."""

  def __init__(self, feed_fn: Callable[[], Any]) -> None:
    self.feed_fn = feed_fn

  def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
    return SessionRunArgs(None, self.feed_fn())
