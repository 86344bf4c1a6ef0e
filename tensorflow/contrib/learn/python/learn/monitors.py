"""Monitors: the older form of a training's hooks. They count steps from 1."""

import math
import time
from typing import Any

from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.training import checkpoint_management, training_util
from tensorflow.python.training.session_run_hook import SessionRunArgs, SessionRunHook


class BaseMonitor:
  """Is called around each training step."""

  _estimator: Any = None
  _max_steps: int | None = None

  @property
  def run_on_all_workers(self) -> bool:
    return False

  def set_estimator(self, estimator: Any) -> None:
    self._estimator = estimator

  def begin(self, max_steps: int | None = None) -> None:
    """Is called before the training, while the graph can still be changed."""
    self._max_steps = max_steps

  def step_begin(self, step: int) -> list[Any]:
    """Returns the tensors, or their names, that the step should also compute."""
    return []

  def step_end(self, step: int, output: dict[Any, Any]) -> bool:
    """Gets the values that `step_begin` asked for. Returning True stops the training."""
    return False

  def post_step(self, step: int, session: Any) -> None:
    """Is called after `step_end`, and may run the session."""

  def end(self, session: Any = None) -> None:
    """Is called after the training."""


class EveryN(BaseMonitor):
  """Calls its `every_n_` methods in the first steps, then periodically, and for the last step."""

  def __init__(self, every_n_steps: int = 100, first_n_steps: int = 1) -> None:
    self._every_n_steps = every_n_steps
    self._first_n_steps = first_n_steps
    self._last_active_step = 0
    self._last_step = 0

  def every_n_step_begin(self, step: int) -> list[Any]:
    return []

  def every_n_step_end(self, step: int, outputs: dict[Any, Any]) -> bool:
    return False

  def every_n_post_step(self, step: int, session: Any) -> None:
    """Is `post_step` for the chosen steps."""

  def step_begin(self, step: int) -> list[Any]:
    self._last_step = step
    if self._first_n_steps < step < self._last_active_step + self._every_n_steps:
      return []
    self._last_active_step = step
    return self.every_n_step_begin(step)

  def step_end(self, step: int, output: dict[Any, Any]) -> bool:
    return step == self._last_active_step and self.every_n_step_end(step, output)

  def post_step(self, step: int, session: Any) -> None:
    if step == self._last_active_step:
      self.every_n_post_step(step, session)

  def end(self, session: Any = None) -> None:
    if self._last_step != self._last_active_step:
      self.every_n_post_step(self._last_step, session)


class StopAtStep(BaseMonitor):
  """Stops after `num_steps` more steps, or at `last_step`."""

  def __init__(self, num_steps: int | None = None, last_step: int | None = None) -> None:
    if (num_steps is None) == (last_step is None):
      raise ValueError("Exactly one of num_steps and last_step must be specified.")
    self._num_steps = num_steps or 0
    self._last_step = last_step

  def step_end(self, step: int, output: dict[Any, Any]) -> bool:
    if self._last_step is None:
      self._last_step = step + self._num_steps - 1
    return step >= self._last_step


class PrintTensor(EveryN):
  """Logs some tensors, given as a list of names or a dict from labels to names."""

  def __init__(self, tensor_names: Any, every_n: int = 100, first_n: int = 1) -> None:
    super().__init__(every_n, first_n)
    is_dict = isinstance(tensor_names, dict)
    self._names = tensor_names if is_dict else {name: name for name in tensor_names}

  def every_n_step_begin(self, step: int) -> list[Any]:
    return list(self._names.values())

  def every_n_step_end(self, step: int, outputs: dict[Any, Any]) -> bool:
    values = (f"{label} = {outputs[name]}" for label, name in self._names.items())
    logging.info("Step %d: %s", step, ", ".join(values))
    return False


class CaptureVariable(EveryN):
  """Keeps a tensor's `values`, by step."""

  def __init__(self, var_name: str, every_n: int = 100, first_n: int = 1) -> None:
    super().__init__(every_n, first_n)
    self._name = var_name
    self.values: dict[int, Any] = {}

  def every_n_step_begin(self, step: int) -> list[Any]:
    return [self._name]

  def every_n_step_end(self, step: int, outputs: dict[Any, Any]) -> bool:
    self.values[step] = outputs[self._name]
    return False


class ValidationMonitor(EveryN):
  """Every so many steps, evaluates the newest checkpoint if it has not yet.

  It stops the training once the best `early_stopping_metric` is `early_stopping_rounds` steps old.
  It looks for a checkpoint at most every `check_interval_secs`.
  The data and the other arguments are those of `Estimator.evaluate`.
  """

  def __init__(
    self,
    x: Any = None,
    y: Any = None,
    input_fn: Any = None,
    batch_size: int | None = None,
    eval_steps: int | None = None,
    every_n_steps: int = 100,
    metrics: Any = None,
    hooks: Any = None,
    early_stopping_rounds: int | None = None,
    early_stopping_metric: str = "loss",
    early_stopping_metric_minimize: bool = True,
    name: str | None = None,
    check_interval_secs: float = 5,
  ) -> None:
    super().__init__(every_n_steps, first_n_steps=-1)
    self._check_interval_secs, self._checked_at = check_interval_secs, -math.inf
    if x is None and input_fn is None:
      raise ValueError("Either x or input_fn should be provided.")
    older = {"x": x, "y": y, "batch_size": batch_size, "metrics": metrics}
    self._arguments = {"input_fn": input_fn, "steps": eval_steps, "hooks": hooks, "name": name}
    self._arguments |= {key: value for key, value in older.items() if value is not None}
    self.early_stopping_rounds = early_stopping_rounds
    self.early_stopping_metric = early_stopping_metric
    self._sign = 1 if early_stopping_metric_minimize else -1
    self._evaluated: str | None = None
    self.early_stopped = False
    self.best_step = 0
    self.best_value: Any = None
    self.best_metrics: dict[str, Any] | None = None

  def every_n_step_end(self, step: int, outputs: dict[Any, Any]) -> bool:
    if (now := time.monotonic()) - self._checked_at < self._check_interval_secs:
      return False
    self._checked_at = now
    path = checkpoint_management.latest_checkpoint(self._estimator.model_dir)
    if path in (None, self._evaluated):
      return False
    self._evaluated = path
    results = self._estimator.evaluate(**self._arguments)
    logging.info("Validation (step %d): %s", step, results)
    if self.early_stopping_rounds is None:
      return False
    if self.early_stopping_metric not in results:
      raise ValueError(f"Metric {self.early_stopping_metric} missing from {list(results)}.")
    value = results[self.early_stopping_metric]
    if self.best_value is None or self._sign * value < self._sign * self.best_value:
      self.best_step, self.best_value, self.best_metrics = step, value, results
    self.early_stopped = step - self.best_step >= self.early_stopping_rounds
    return self.early_stopped


class _MonitorHook(SessionRunHook):
  def __init__(self, monitor: BaseMonitor) -> None:
    self._monitor = monitor

  def begin(self) -> None:
    self._global_step = training_util.get_global_step()
    self._monitor.begin(max_steps=None)

  def before_run(self, run_context: Any) -> SessionRunArgs:
    self._step = int(run_context.session.run(self._global_step)) + 1
    graph, fetches = self._global_step.graph, {}
    for key in self._monitor.step_begin(self._step) or ():
      fetches[key] = graph.as_graph_element(f"{key}:0" if _names_an_op(key) else key)
    return SessionRunArgs(fetches)

  def after_run(self, run_context: Any, run_values: Any) -> None:
    if self._monitor.step_end(self._step, run_values.results or {}):
      run_context.request_stop()
    self._monitor.post_step(self._step, run_context.session)

  def end(self, session: Any) -> None:
    self._monitor.end(session)


def _names_an_op(key: Any) -> bool:
  return isinstance(key, str) and ":" not in key


def replace_monitors_with_hooks(monitors_or_hooks: Any, estimator: Any) -> list[SessionRunHook]:
  """Returns hooks that do the work of some hooks and of monitors of `estimator`."""
  hooks = []
  for each in monitors_or_hooks or ():
    if not isinstance(each, BaseMonitor):
      hooks.append(each)
    elif estimator.config.is_chief or each.run_on_all_workers:
      each.set_estimator(estimator)
      hooks.append(_MonitorHook(each))
  return hooks
