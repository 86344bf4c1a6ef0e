"""The sessions in which an `EstimatorSpec` of the default graph is run."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.estimator.model_fn import LOSS_METRIC_KEY, EstimatorSpec
from tensorflow.python.estimator.run_config import RunConfig
from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import GraphKeys
from tensorflow.python.ops import control_flow_ops, metrics
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.summary import summary
from tensorflow.python.training import (
  basic_session_run_hooks,
  evaluation,
  monitored_session,
  saver,
  saving_hooks,
  training_util,
)
from tensorflow.python.training.session_run_hook import SessionRunHook


class _StartIterator(SessionRunHook):
  def __init__(self, iterator: Any) -> None:
    self._initializer = iterator.initializer

  def after_create_session(self, session: Any, coord: Any) -> None:
    session.run(self._initializer)


def unpack_input(result: Any) -> tuple[Any, Any, list[SessionRunHook]]:
  """Returns the features and labels in what an input function returned, and hooks to start them."""
  hooks: list[SessionRunHook] = []
  if isinstance(result, dataset_ops.Dataset):
    iterator = result.make_initializable_iterator()
    result, hooks = iterator.get_next(), [_StartIterator(iterator)]
  if not isinstance(result, list | tuple):
    return result, None, hooks
  if len(result) != 2:
    raise ValueError(f"input_fn should return (features, labels) as a len 2 tuple, not {result}.")
  return result[0], result[1], hooks


def train(spec: EstimatorSpec, config: RunConfig, hooks: list[Any], listeners: list[Any]) -> None:
  """Runs the training op until a hook or the input stops, with summaries and checkpoints."""
  if not any(each.op.name == "loss" for each in ops.get_collection(GraphKeys.SUMMARIES)):
    summary.scalar("loss", spec.loss)
  ops.add_to_collection(GraphKeys.LOSSES, spec.loss)
  hooks = [*hooks, basic_session_run_hooks.NanTensorHook(spec.loss)]
  if config.log_step_count_steps:
    logged = {"loss": spec.loss, "step": training_util.get_global_step()}
    hooks.append(basic_session_run_hooks.LoggingTensorHook(logged, config.log_step_count_steps))
  hooks += spec.training_hooks
  if not (spec.scaffold.saver or ops.get_collection(GraphKeys.SAVERS)):
    default_saver = saver.Saver(
      sharded=True,
      max_to_keep=config.keep_checkpoint_max,
      keep_checkpoint_every_n_hours=config.keep_checkpoint_every_n_hours,
      defer_build=True,
      save_relative_paths=True,
    )
    ops.add_to_collection(GraphKeys.SAVERS, default_saver)

  chief_hooks = list(spec.training_chief_hooks)
  savers = [h for h in hooks + chief_hooks if isinstance(h, saving_hooks.CheckpointSaverHook)]
  period = config.save_checkpoints_secs or None, config.save_checkpoints_steps or None
  if not savers and any(period):
    savers = [saving_hooks.CheckpointSaverHook(config.model_dir, *period, scaffold=spec.scaffold)]
    chief_hooks = savers + chief_hooks
  if listeners and not savers:
    raise ValueError(
      "There should be a CheckpointSaverHook to use saving_listeners. Please set one of "
      "RunConfig.save_checkpoints_steps or RunConfig.save_checkpoints_secs."
    )
  for listener in listeners:
    if not isinstance(listener, saving_hooks.CheckpointSaverListener):
      raise TypeError(f"saving_listeners must be CheckpointSaverListeners, given: {listener!r}")
    if listener not in savers[0]._listeners:
      savers[0]._listeners.append(listener)

  loss = None
  with monitored_session.MonitoredTrainingSession(
    config.master,
    config.is_chief,
    config.model_dir,
    spec.scaffold,
    hooks,
    chief_hooks,
    save_checkpoint_secs=None,
    save_summaries_steps=config.save_summary_steps,
    config=config.session_config,
    log_step_count_steps=config.log_step_count_steps,
  ) as session:
    while not session.should_stop():
      _, loss = session.run([spec.train_op, spec.loss])
  logging.info("Loss for final step: %s.", loss)


def evaluate(
  spec: EstimatorSpec, config: RunConfig, checkpoint: str | None, hooks: list[Any]
) -> dict[str, Any]:
  """Returns the metrics' values after updating them until a hook or the input stops."""
  for reserved in LOSS_METRIC_KEY, GraphKeys.GLOBAL_STEP:
    if reserved in spec.eval_metric_ops:
      raise ValueError(f'Metric with name "{reserved}" is not allowed: Estimator defines it.')
  pairs = sorted((spec.eval_metric_ops | {LOSS_METRIC_KEY: metrics.mean(spec.loss)}).items())
  values = {key: value for key, (value, _) in pairs}
  return evaluation._evaluate_once(
    checkpoint,
    config.evaluation_master,
    spec.scaffold,
    control_flow_ops.group(*(update for _, (_, update) in pairs)),
    final_ops=values | {GraphKeys.GLOBAL_STEP: training_util.get_global_step()},
    hooks=[*hooks, *spec.evaluation_hooks],
    config=config.session_config,
  )


def select_predictions(predictions: Any, keys: Iterable[str] | None) -> Any:
  if not keys:
    return predictions
  if not isinstance(predictions, dict):
    raise ValueError("predict_keys argument is not valid in case of non-dict predictions.")
  keys = [keys] if isinstance(keys, str) else list(keys)
  if not (chosen := {key: value for key, value in predictions.items() if key in keys}):
    raise ValueError(f"Expected to run at least one output from {list(predictions)}, not {keys}.")
  return chosen


def prediction_session(
  spec: EstimatorSpec, config: RunConfig, checkpoint: str | None, hooks: list[Any]
) -> monitored_session.MonitoredSession:
  creator = monitored_session.ChiefSessionCreator(
    spec.scaffold, config.master, config.session_config, checkpoint_filename_with_path=checkpoint
  )
  return monitored_session.MonitoredSession(creator, hooks)


def run_to_end(session: monitored_session.MonitoredSession, fetches: Any) -> Iterator[Any]:
  """Yields the values of `fetches` until the input ends, and closes the session."""
  with session:
    while not session.should_stop():
      yield session.run(fetches)


def split_batch(batch: Any) -> Iterable[Any]:
  """Returns the rows of an array, or a dict for each row of a dict of arrays."""
  if not isinstance(batch, dict):
    return batch
  lengths = {key: np.shape(value)[:1] for key, value in batch.items()}
  if len(set(lengths.values())) > 1 or () in lengths.values():
    raise ValueError(
      f"Batch length of predictions should be same, or yield_single_examples False: {lengths}"
    )
  return (dict(zip(batch, row)) for row in zip(*batch.values()))
