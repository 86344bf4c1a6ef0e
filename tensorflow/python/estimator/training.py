"""Training with evaluations and exports along the way."""

import collections
import os
from collections.abc import Callable
from typing import Any, Self

from tensorflow.python.estimator.estimator import Estimator
from tensorflow.python.estimator.exporter import Exporter
from tensorflow.python.estimator.model_fn import checked_hooks
from tensorflow.python.estimator.run_config import RunConfig, TaskType
from tensorflow.python.training.hook_schedule import SecondOrStepTimer
from tensorflow.python.training.saving_hooks import CheckpointSaverListener
from tensorflow.python.util.tf_export import tf_export


def _check_input(input_fn: Any, label: str, steps: int | None) -> None:
  if not callable(input_fn):
    raise TypeError(f"`input_fn` must be callable, given: {input_fn!r}")
  if steps is not None and steps <= 0:
    raise ValueError(f"Must specify {label} > 0, given: {steps}")


@tf_export("estimator.TrainSpec")
class TrainSpec(collections.namedtuple("TrainSpec", "input_fn max_steps hooks")):
  """The arguments of `Estimator.train`, for `train_and_evaluate`."""

  def __new__(
    cls, input_fn: Callable[..., Any], max_steps: int | None = None, hooks: Any = None
  ) -> Self:
    _check_input(input_fn, "max_steps", max_steps)
    return super().__new__(cls, input_fn, max_steps, checked_hooks(hooks))


@tf_export("estimator.EvalSpec")
class EvalSpec(
  collections.namedtuple(
    "EvalSpec", "input_fn steps name hooks exporters start_delay_secs throttle_secs"
  )
):
  """The arguments of `Estimator.evaluate`, for `train_and_evaluate`.

  The `exporters` run after each evaluation. A checkpoint is passed over if the last evaluation
  began less than `throttle_secs` ago. `start_delay_secs` is for a cluster's evaluator alone.
  """

  def __new__(
    cls,
    input_fn: Callable[..., Any],
    steps: int | None = 100,
    name: str | None = None,
    hooks: Any = None,
    exporters: Any = None,
    start_delay_secs: float = 120,
    throttle_secs: float = 600,
  ) -> Self:
    _check_input(input_fn, "steps", steps)
    if not isinstance(name, str | None):
      raise TypeError(f"`name` must be string, given: {name!r}")
    if min(start_delay_secs, throttle_secs) < 0:
      raise ValueError(
        f"start_delay_secs and throttle_secs must be >= 0: {start_delay_secs}, {throttle_secs}"
      )
    exporters = (exporters,) if isinstance(exporters, Exporter) else tuple(exporters or ())
    if not all(isinstance(exporter, Exporter) for exporter in exporters):
      raise TypeError(f"`exporters` must be an Exporter or an iterable of them, not {exporters}")
    names = [exporter.name for exporter in exporters]
    if not all(names) or len(set(names)) < len(names):
      raise ValueError(f"`exporters` must have unique names that are not empty: {names}")
    hooks = checked_hooks(hooks)
    return super().__new__(
      cls, input_fn, steps, name, hooks, exporters, start_delay_secs, throttle_secs
    )


class AfterCheckpoints(CheckpointSaverListener):
  """Calls `action(step)` after the saves at which `timer` is due, and after the last one.

  The save with which a session starts does not count.
  """

  def __init__(self, timer: SecondOrStepTimer, action: Callable[[int], Any]) -> None:
    self._timer = timer
    self._action = action
    self._has_started = False

  def after_save(self, session: Any, global_step_value: int) -> None:
    if self._has_started and self._timer.should_trigger_for_step(global_step_value):
      self._act(global_step_value)
    self._has_started = True

  def end(self, session: Any, global_step_value: int) -> None:
    if global_step_value != self._timer.last_triggered_step():
      self._act(global_step_value)

  def _act(self, step: int) -> None:
    self._timer.update_last_triggered_step(step)
    self._action(step)


def refuse_cluster(config: RunConfig) -> None:
  """Raises unless this process is the whole of the training."""
  tasks = sum(map(config.cluster_spec.num_tasks, config.cluster_spec.jobs))
  if tasks > 1 or config.task_type == TaskType.EVALUATOR:
    raise NotImplementedError(
      "The cluster in TF_CONFIG needs tf.train.Server, which Headrace does not have. "
      "Unset TF_CONFIG to train and evaluate in this process."
    )


@tf_export("estimator.train_and_evaluate")
def train_and_evaluate(
  estimator: Estimator, train_spec: TrainSpec, eval_spec: EvalSpec
) -> tuple[dict[str, Any] | None, list[Any]]:
  """Trains, and pauses after checkpoints to evaluate and export.

  Returns:
    The last evaluation's metrics, and what each exporter returned then.
  """
  for value, kind in (estimator, Estimator), (train_spec, TrainSpec), (eval_spec, EvalSpec):
    if not isinstance(value, kind):
      raise TypeError(f"Expected a `tf.estimator.{kind.__name__}`, got {value!r}")
  refuse_cluster(estimator.config)
  result: tuple[dict[str, Any] | None, list[Any]] = None, []

  def evaluate(step: int) -> None:
    nonlocal result
    path = estimator.latest_checkpoint()
    metrics = estimator.evaluate(
      eval_spec.input_fn, eval_spec.steps, eval_spec.hooks, path, eval_spec.name
    )
    is_final = bool(train_spec.max_steps and step >= train_spec.max_steps)
    exports = [
      exporter.export(
        estimator=estimator,
        export_path=os.path.join(estimator.model_dir, "export", exporter.name),
        checkpoint_path=path,
        eval_result=metrics,
        is_the_final_export=is_final,
      )
      for exporter in eval_spec.exporters
    ]
    result = metrics, exports

  listener = AfterCheckpoints(SecondOrStepTimer(every_secs=eval_spec.throttle_secs), evaluate)
  estimator.train(
    train_spec.input_fn, train_spec.hooks, None, train_spec.max_steps, saving_listeners=[listener]
  )
  return result
