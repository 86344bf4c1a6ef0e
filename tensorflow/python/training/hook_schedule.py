"""When hooks act: timers, and the base of the hooks that follow the global step."""

import time
from typing import Any

from tensorflow.python.training import training_util
from tensorflow.python.training.session_run_hook import (
  SessionRunArgs,
  SessionRunContext,
  SessionRunHook,
)
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.SecondOrStepTimer")
class SecondOrStepTimer:
  """Triggers at first, then at most once in `every_secs` or in `every_steps`. Give one of them."""

  def __init__(self, every_secs: float | None = None, every_steps: int | None = None) -> None:
    if every_secs is None and every_steps is None:
      raise ValueError("Either every_secs or every_steps should be provided.")
    if every_secs is not None and every_steps is not None:
      raise ValueError("Can not provide both every_secs and every_steps.")
    self._every_secs = every_secs
    self._every_steps = every_steps
    self.reset()

  def reset(self) -> None:
    """Forgets the last trigger."""
    self._last_triggered_step: Any = None
    self._last_triggered_time: Any = None

  def should_trigger_for_step(self, step: Any) -> bool:
    """Returns whether it is time to act at `step`. It never is twice at one step."""
    if self._last_triggered_step is None:
      return True
    if step == self._last_triggered_step:
      return False
    if self._every_secs is not None:
      return time.time() >= self._last_triggered_time + self._every_secs
    return step >= self._last_triggered_step + self._every_steps

  def update_last_triggered_step(self, step: Any) -> tuple[float | None, int | None]:
    """Records a trigger. Returns the seconds and steps since the last; at first, two Nones."""
    last_time, last_step = self._last_triggered_time, self._last_triggered_step
    self._last_triggered_time, self._last_triggered_step = time.time(), step
    if last_time is None:
      return None, None
    return self._last_triggered_time - last_time, step - last_step

  def last_triggered_step(self) -> int | None:
    """Returns the step that was last recorded."""
    return self._last_triggered_step


class GlobalStepHook(SessionRunHook):
  """Fetches the global step with each run.

  That value may be from before the run's increment. Being sure takes a run of its own, which
  subclasses pay for only when they are about to act.
  """

  _steps_per_run = 1

  def _set_steps_per_run(self, steps_per_run: int) -> None:
    """Says by how much one run raises the global step."""
    self._steps_per_run = steps_per_run

  def begin(self) -> None:
    self._global_step_tensor: Any = training_util._get_or_create_global_step_read()
    if self._global_step_tensor is None:
      raise RuntimeError(f"Global step should be created to use {type(self).__name__}.")

  def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
    return SessionRunArgs(self._global_step_tensor)

  def _current_step(self, session: Any) -> Any:
    return session.run(self._global_step_tensor)

  def _due_step(self, timer: SecondOrStepTimer, session: Any, stale_step: Any) -> Any:
    """Returns the global step if `timer` should trigger for it, and otherwise None."""
    if not timer.should_trigger_for_step(stale_step + self._steps_per_run):
      return None
    step = self._current_step(session)
    return step if timer.should_trigger_for_step(step) else None
