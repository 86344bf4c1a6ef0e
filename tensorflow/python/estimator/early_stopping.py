"""Hooks that end a training because of its evaluations."""

import os
from collections.abc import Callable
from typing import Any

from tensorflow.python.estimator import eval_records
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.training.hook_schedule import GlobalStepHook, SecondOrStepTimer
from tensorflow.python.training.session_run_hook import SessionRunHook
from tensorflow.python.util.tf_export import tf_export


def read_eval_metrics(eval_dir: Any) -> dict[int, dict[str, float]]:
  return eval_records.read(os.fsdecode(eval_dir), "events.out.tfevents.*")


class _StopOnPredicateHook(GlobalStepHook):
  def __init__(self, should_stop_fn: Callable[[], bool], timer: SecondOrStepTimer) -> None:
    self._should_stop_fn = should_stop_fn
    self._timer = timer

  def after_run(self, run_context: Any, run_values: Any) -> None:
    step = run_values.results
    if self._timer.should_trigger_for_step(step):
      self._timer.update_last_triggered_step(step)
      if self._should_stop_fn():
        logging.info("Requesting early stopping at global step %d", step)
        run_context.request_stop()


@tf_export("estimator.experimental.make_early_stopping_hook")
def make_early_stopping_hook(
  estimator: Any,
  should_stop_fn: Callable[[], bool],
  run_every_secs: float | None = 60,
  run_every_steps: int | None = None,
) -> SessionRunHook:
  """Returns a hook that asks `should_stop_fn()` at one of two periods; the other must be None."""
  if not callable(should_stop_fn):
    raise TypeError(f"`should_stop_fn` must be callable, not {should_stop_fn!r}")
  if run_every_secs is not None and run_every_steps is not None:
    raise ValueError("Only one of `run_every_secs` and `run_every_steps` must be set.")
  return _StopOnPredicateHook(should_stop_fn, SecondOrStepTimer(run_every_secs, run_every_steps))


def _history(estimator: Any, name: str, eval_dir: Any, min_steps: int) -> dict[int, float]:
  metrics = read_eval_metrics(eval_dir or estimator.eval_dir())
  for step, values in metrics.items():
    if step >= min_steps and name not in values:
      raise KeyError(f"The evaluation of step {step} has no metric {name!r}, only {list(values)}")
  return {step: values[name] for step, values in metrics.items() if step >= min_steps}


def _threshold_hook(sign: int) -> Callable[..., SessionRunHook]:
  def make_hook(
    estimator: Any,
    metric_name: str,
    threshold: float,
    eval_dir: Any = None,
    min_steps: int = 0,
    run_every_secs: float | None = 60,
    run_every_steps: int | None = None,
  ) -> SessionRunHook:
    """Returns a hook that stops once an evaluation from `min_steps` on has passed `threshold`."""

    def should_stop() -> bool:
      values = _history(estimator, metric_name, eval_dir, min_steps).values()
      return any(sign * value > sign * threshold for value in values)

    return make_early_stopping_hook(estimator, should_stop, run_every_secs, run_every_steps)

  return make_hook


stop_if_higher_hook = tf_export("estimator.experimental.stop_if_higher_hook")(_threshold_hook(1))
stop_if_lower_hook = tf_export("estimator.experimental.stop_if_lower_hook")(_threshold_hook(-1))


def _has_stalled(history: dict[int, float], sign: int, patience: int) -> bool:
  best = None
  for step, value in history.items():
    if best is None or sign * value > sign * history[best]:
      best = step
    if step - best >= patience:
      return True
  return False


@tf_export("estimator.experimental.stop_if_no_increase_hook")
def stop_if_no_increase_hook(
  estimator: Any,
  metric_name: str,
  max_steps_without_increase: int,
  eval_dir: Any = None,
  min_steps: int = 0,
  run_every_secs: float | None = 60,
  run_every_steps: int | None = None,
) -> SessionRunHook:
  """Returns a hook that stops once a metric's highest value is so many steps old."""

  def should_stop() -> bool:
    history = _history(estimator, metric_name, eval_dir, min_steps)
    return _has_stalled(history, 1, max_steps_without_increase)

  return make_early_stopping_hook(estimator, should_stop, run_every_secs, run_every_steps)


@tf_export("estimator.experimental.stop_if_no_decrease_hook")
def stop_if_no_decrease_hook(
  estimator: Any,
  metric_name: str,
  max_steps_without_decrease: int,
  eval_dir: Any = None,
  min_steps: int = 0,
  run_every_secs: float | None = 60,
  run_every_steps: int | None = None,
) -> SessionRunHook:
  """Returns a hook that stops once a metric's lowest value is so many steps old."""

  def should_stop() -> bool:
    history = _history(estimator, metric_name, eval_dir, min_steps)
    return _has_stalled(history, -1, max_steps_without_decrease)

  return make_early_stopping_hook(estimator, should_stop, run_every_secs, run_every_steps)
