"""Evaluating one checkpoint, or each one that training writes.

For each, `initial_op` runs once, `eval_op` runs `num_evals` times (if None, until the input ends),
and `final_op` gives the result. Then `summary_op`, by default all summaries, goes to `logdir`.
"""

from typing import Any

import tensorflow as tf
from tensorflow.contrib.training.python.training import evaluation

_USE_DEFAULT: Any = 0  # Where None means "none at all".

checkpoints_iterator = evaluation.checkpoints_iterator
wait_for_new_checkpoint = evaluation.wait_for_new_checkpoint


class _Prepare(tf.train.SessionRunHook):
  """Does after each restore what a scaffold does only when there is nothing to restore."""

  def __init__(self, op: Any, feeds: Any, fn: Any) -> None:
    self._op, self._feeds, self._fn = op, feeds, fn

  def after_create_session(self, session: Any, coord: Any) -> None:
    if self._op is not None:
      session.run(self._op, self._feeds)
    if self._fn is not None:
      self._fn(session)


def _options(given: dict[str, Any]) -> dict[str, Any]:
  """Turns the arguments of this module's functions into those of `contrib.training`'s."""
  hooks = [
    _Prepare(given["initial_op"], given["initial_op_feed_dict"], given.get("init_fn")),
    evaluation.StopAfterNEvalsHook(given["num_evals"]),
  ]
  summary_op = (
    tf.summary.merge_all() if given["summary_op"] is _USE_DEFAULT else given["summary_op"]
  )
  if summary_op is not None:
    hooks.append(
      evaluation.SummaryAtEndHook(given["logdir"], None, summary_op, given["summary_op_feed_dict"])
    )
  restored = given["variables_to_restore"]
  return {
    "master": given["master"],
    "scaffold": tf.train.Scaffold(saver=None if restored is None else tf.train.Saver(restored)),
    "eval_ops": given["eval_op"],
    "feed_dict": given["eval_op_feed_dict"],
    "final_ops": given["final_op"],
    "final_ops_feed_dict": given["final_op_feed_dict"],
    "hooks": [*hooks, *(given["hooks"] or ())],
    "config": given["session_config"],
  }


def evaluate_once(
  master: str,
  checkpoint_path: str,
  logdir: Any,
  num_evals: Any = 1,
  initial_op: Any = None,
  initial_op_feed_dict: Any = None,
  eval_op: Any = None,
  eval_op_feed_dict: Any = None,
  final_op: Any = None,
  final_op_feed_dict: Any = None,
  summary_op: Any = _USE_DEFAULT,
  summary_op_feed_dict: Any = None,
  variables_to_restore: Any = None,
  session_config: Any = None,
  hooks: Any = None,
) -> Any:
  """Evaluates one checkpoint, and returns the value of `final_op`."""
  return evaluation.evaluate_once(checkpoint_path, **_options(locals()))


def evaluation_loop(
  master: str,
  checkpoint_dir: str,
  logdir: Any,
  num_evals: Any = 1,
  initial_op: Any = None,
  initial_op_feed_dict: Any = None,
  init_fn: Any = None,
  eval_op: Any = None,
  eval_op_feed_dict: Any = None,
  final_op: Any = None,
  final_op_feed_dict: Any = None,
  summary_op: Any = _USE_DEFAULT,
  summary_op_feed_dict: Any = None,
  variables_to_restore: Any = None,
  eval_interval_secs: float = 60,
  max_number_of_evaluations: int | None = None,
  session_config: Any = None,
  timeout: float | None = None,
  timeout_fn: Any = None,
  hooks: Any = None,
) -> Any:
  """Evaluates each new checkpoint in a folder, and returns the last value of `final_op`."""
  return evaluation.evaluate_repeatedly(
    checkpoint_dir,
    eval_interval_secs=eval_interval_secs,
    max_number_of_evaluations=max_number_of_evaluations,
    timeout=timeout,
    timeout_fn=timeout_fn,
    **_options(locals()),
  )
