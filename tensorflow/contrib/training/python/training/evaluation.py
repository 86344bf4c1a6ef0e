"""Evaluating one checkpoint, or each that a training job writes."""

import itertools
from collections.abc import Callable
from typing import Any

from tensorflow.python.summary import summary
from tensorflow.python.summary.writer.writer_cache import FileWriterCache
from tensorflow.python.training import checkpoint_utils, evaluation, session_run_hook, training_util

StopAfterNEvalsHook = evaluation._StopAfterNEvalsHook
evaluate_once = evaluation._evaluate_once
get_or_create_eval_step = evaluation._get_or_create_eval_step
checkpoints_iterator = checkpoint_utils.checkpoints_iterator
wait_for_new_checkpoint = checkpoint_utils.wait_for_new_checkpoint


class SummaryAtEndHook(session_run_hook.SessionRunHook):
  """Writes `summary_op`, by default all the graph's summaries, when the session ends."""

  def __init__(
    self,
    log_dir: Any = None,
    summary_writer: Any = None,
    summary_op: Any = None,
    feed_dict: Any = None,
  ) -> None:
    if log_dir is None and summary_writer is None:
      raise ValueError("One of log_dir or summary_writer should be used.")
    self._log_dir = log_dir
    self._writer = summary_writer
    self._given_op = summary_op
    self._feed_dict = feed_dict

  def begin(self) -> None:
    self._summary_op = summary.merge_all() if self._given_op is None else self._given_op
    self._global_step = training_util.get_or_create_global_step()

  def end(self, session: Any) -> None:
    writer = self._writer or FileWriterCache.get(self._log_dir)
    if self._summary_op is not None:
      step = training_util.global_step(session, self._global_step)
      writer.add_summary(session.run(self._summary_op, self._feed_dict), step)
    writer.flush()


def evaluate_repeatedly(
  checkpoint_dir: Any,
  master: str = "",
  scaffold: Any = None,
  eval_ops: Any = None,
  feed_dict: Any = None,
  final_ops: Any = None,
  final_ops_feed_dict: Any = None,
  eval_interval_secs: float = 60,
  hooks: Any = None,
  config: Any = None,
  max_number_of_evaluations: int | None = None,
  timeout: float | None = None,
  timeout_fn: Callable[[], bool] | None = None,
) -> Any:
  """Does `evaluate_once` for what `checkpoints_iterator` yields, and returns the last result."""
  paths = checkpoints_iterator(checkpoint_dir, eval_interval_secs, timeout, timeout_fn)
  evaluate = evaluation._evaluator(
    master, scaffold, eval_ops, feed_dict, final_ops, final_ops_feed_dict, hooks, config
  )
  result = None
  for path in itertools.islice(paths, max_number_of_evaluations):
    result = evaluate(path)
  return result
