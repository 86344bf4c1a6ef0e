"""The hooks of `tf.train` under `tf.estimator`, and one that evaluates without a checkpoint."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.estimator import eval_records, loops
from tensorflow.python.estimator.model_fn import ModeKeys, checked_hooks
from tensorflow.python.ops import variables
from tensorflow.python.training import basic_session_run_hooks as basic
from tensorflow.python.training import evaluation, hook_schedule, saving_hooks, session_run_hook
from tensorflow.python.training.scaffold import Scaffold
from tensorflow.python.util.tf_export import tf_export

FeedFnHook = tf_export("estimator.FeedFnHook")(basic.FeedFnHook)
FinalOpsHook = tf_export("estimator.FinalOpsHook")(basic.FinalOpsHook)
GlobalStepWaiterHook = tf_export("estimator.GlobalStepWaiterHook")(basic.GlobalStepWaiterHook)
LoggingTensorHook = tf_export("estimator.LoggingTensorHook")(basic.LoggingTensorHook)
NanLossDuringTrainingError = tf_export("estimator.NanLossDuringTrainingError")(
  basic.NanLossDuringTrainingError
)
NanTensorHook = tf_export("estimator.NanTensorHook")(basic.NanTensorHook)
StopAtStepHook = tf_export("estimator.StopAtStepHook")(basic.StopAtStepHook)
SecondOrStepTimer = tf_export("estimator.SecondOrStepTimer")(hook_schedule.SecondOrStepTimer)
CheckpointSaverHook = tf_export("estimator.CheckpointSaverHook")(saving_hooks.CheckpointSaverHook)
CheckpointSaverListener = tf_export("estimator.CheckpointSaverListener")(
  saving_hooks.CheckpointSaverListener
)
ProfilerHook = tf_export("estimator.ProfilerHook")(saving_hooks.ProfilerHook)
StepCounterHook = tf_export("estimator.StepCounterHook")(saving_hooks.StepCounterHook)
SummarySaverHook = tf_export("estimator.SummarySaverHook")(saving_hooks.SummarySaverHook)
SessionRunArgs = tf_export("estimator.SessionRunArgs")(session_run_hook.SessionRunArgs)
SessionRunContext = tf_export("estimator.SessionRunContext")(session_run_hook.SessionRunContext)
SessionRunHook = tf_export("estimator.SessionRunHook")(session_run_hook.SessionRunHook)
SessionRunValues = tf_export("estimator.SessionRunValues")(session_run_hook.SessionRunValues)


@tf_export("estimator.experimental.InMemoryEvaluatorHook")
class InMemoryEvaluatorHook(session_run_hook.SessionRunHook):
  """Evaluates the variables in training at the start, each `every_n_iter` runs, and at the end.

  The other arguments are those of `Estimator.evaluate`. The results are written as events.
  """

  def __init__(
    self,
    estimator: Any,
    input_fn: Callable[..., Any],
    steps: int | None = None,
    hooks: Any = None,
    name: str | None = None,
    every_n_iter: int = 100,
  ) -> None:
    if every_n_iter is None or every_n_iter <= 0:
      raise ValueError(f"invalid every_n_iter={every_n_iter}.")
    self._estimator = estimator
    self._input_fn = input_fn
    self._hooks = [*checked_hooks(hooks), evaluation._StopAfterNEvalsHook(steps)]
    self._name = name
    self._every_n_iter = every_n_iter

  def begin(self) -> None:
    self._variables = {variable.op.name: variable for variable in variables.global_variables()}
    self._runs = 0

  def after_create_session(self, session: Any, coord: Any) -> None:
    self._evaluate(session)

  def after_run(self, run_context: Any, run_values: Any) -> None:
    self._runs += 1
    if self._runs % self._every_n_iter == 0:
      self._evaluate(run_context.session)

  def end(self, session: Any) -> None:
    if self._runs % self._every_n_iter:
      self._evaluate(session)

  def _evaluate(self, training_session: Any) -> None:
    estimator = self._estimator
    with estimator._new_graph():
      spec, input_hooks = estimator._build(self._input_fn, ModeKeys.EVAL)
      shared = [v for v in variables.global_variables() if v.op.name in self._variables]
      values = training_session.run([self._variables[v.op.name] for v in shared])

      def load(scaffold: Scaffold, session: Any) -> None:
        for variable, value in zip(shared, values):
          variable.load(value, session)

      spec = spec._replace(scaffold=Scaffold(init_fn=load, copy_from_scaffold=spec.scaffold))
      results = loops.evaluate(spec, estimator.config, None, input_hooks + self._hooks)
      eval_records.write(estimator.eval_dir(self._name), results, None)
