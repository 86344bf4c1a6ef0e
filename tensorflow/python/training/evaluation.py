"""One pass of evaluation over a checkpoint, for Estimator and slim."""

import math
import time
from collections.abc import Callable, Iterable
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import GraphKeys
from tensorflow.python.ops import init_ops, state_ops, variable_scope
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.training import basic_session_run_hooks, monitored_session
from tensorflow.python.training.session_run_hook import (
  SessionRunArgs,
  SessionRunContext,
  SessionRunHook,
  SessionRunValues,
)
from tensorflow.python.util import nest


def _get_or_create_eval_step() -> Any:
  """Returns the local variable that counts the runs of an evaluation."""
  steps = ops.get_collection(GraphKeys.EVAL_STEP)
  if len(steps) > 1:
    raise ValueError("Multiple tensors added to tf.GraphKeys.EVAL_STEP")
  if steps:
    return steps[0]
  return variable_scope.get_variable(
    GraphKeys.EVAL_STEP,
    [],
    dtypes.int64,
    init_ops.Zeros(),
    regularizer=variable_scope.no_regularizer,
    trainable=False,
    collections=[GraphKeys.LOCAL_VARIABLES, GraphKeys.EVAL_STEP],
  )


def _get_latest_eval_step_value(update_ops: Any) -> ops.Tensor:
  """Returns the count as it is after `update_ops`, which may be nested."""
  step = _get_or_create_eval_step()
  with ops.control_dependencies(nest.flatten(update_ops)):
    return step.read_value() + 0


class _StopAfterNEvalsHook(SessionRunHook):
  """Stops after `num_evals` runs; with None, only the end of the input does."""

  def __init__(self, num_evals: int | None, log_progress: bool = True) -> None:
    self._num_evals = num_evals
    self._log_progress = log_progress
    self._evals_completed: ops.Tensor | None = None

  def _set_evals_completed_tensor(self, updated_eval_step: ops.Tensor) -> None:
    self._evals_completed = updated_eval_step

  def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
    return SessionRunArgs(self._evals_completed)

  def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
    done, total = run_values.results, self._num_evals
    if total is None:
      if self._log_progress:
        logging.info("Evaluation [%d]", done)
      return
    if self._log_progress and (done % max(1, math.floor(total / 10)) == 0 or done >= total):
      logging.info("Evaluation [%d/%d]", done, total)
    if done >= total:
      run_context.request_stop()


def _evaluator(
  master: str,
  scaffold: monitored_session.Scaffold | None,
  eval_ops: Any,
  feed_dict: Any,
  final_ops: Any,
  final_ops_feed_dict: Any,
  hooks: Iterable[SessionRunHook] | None,
  config: Any,
) -> Callable[[Any], Any]:
  """Adds an evaluation's ops, and returns a function that runs them on a checkpoint."""
  eval_step = _get_or_create_eval_step()
  hooks = list(hooks or ())
  if eval_ops is not None:
    eval_ops = [eval_ops, state_ops.assign_add(eval_step, 1, use_locking=True)]
    completed = _get_latest_eval_step_value(eval_ops)
    for hook in hooks:
      if isinstance(hook, _StopAfterNEvalsHook):
        hook._set_evals_completed_tensor(completed)

  def evaluate(checkpoint_path: Any) -> Any:
    logging.info("Starting evaluation at %s", time.strftime("%Y-%m-%dT%H:%M:%S"))
    creator = monitored_session.ChiefSessionCreator(
      scaffold, master, config, checkpoint_filename_with_path=checkpoint_path
    )
    final = basic_session_run_hooks.FinalOpsHook(final_ops, final_ops_feed_dict)
    with monitored_session.MonitoredSession(creator, [*hooks, final]) as session:
      while eval_ops is not None and not session.should_stop():
        session.run(eval_ops, feed_dict)
    logging.info("Finished evaluation at %s", time.strftime("%Y-%m-%dT%H:%M:%S"))
    return final.final_ops_values

  return evaluate


def _evaluate_once(
  checkpoint_path: Any,
  master: str = "",
  scaffold: monitored_session.Scaffold | None = None,
  eval_ops: Any = None,
  feed_dict: Any = None,
  final_ops: Any = None,
  final_ops_feed_dict: Any = None,
  hooks: Iterable[SessionRunHook] | None = None,
  config: Any = None,
) -> Any:
  """Restores a checkpoint, runs `eval_ops` until a hook or the input stops, and runs `final_ops`.

  Returns:
    The values of `final_ops`.
  """
  evaluate = _evaluator(
    master, scaffold, eval_ops, feed_dict, final_ops, final_ops_feed_dict, hooks, config
  )
  return evaluate(checkpoint_path)
