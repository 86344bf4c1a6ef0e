import json
import logging
import time

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.training import evaluation


def train(hooks, runs, by=1):
  """Returns the global step's last value."""
  step = tf.assign_add(tf.train.get_or_create_global_step(), by)
  with tf.train.SingularMonitoredSession(hooks) as session:
    return [session.run(step) for _ in range(runs) if not session.should_stop()][-1]


def summaries(folder):
  (path,) = folder.glob("events.*")
  return [
    (e.step, value.tag) for e in tf.train.summary_iterator(str(path)) for value in e.summary.value
  ]


def test_a_timer_counts_seconds_or_steps(monkeypatch):
  by_time, by_steps = (
    tf.train.SecondOrStepTimer(every_secs=5),
    tf.train.SecondOrStepTimer(every_steps=3),
  )
  monkeypatch.setattr(time, "time", lambda: 100)
  for timer in (by_time, by_steps):
    assert timer.should_trigger_for_step(1)
    assert timer.update_last_triggered_step(1) == (None, None)
    assert not timer.should_trigger_for_step(3)
  monkeypatch.setattr(time, "time", lambda: 105)
  for timer in (by_time, by_steps):
    assert not timer.should_trigger_for_step(1)
    assert timer.should_trigger_for_step(4)
    assert timer.update_last_triggered_step(4) == (5, 3)


@pytest.mark.parametrize(
  "make",
  [
    lambda: tf.train.SecondOrStepTimer(),
    lambda: tf.train.SecondOrStepTimer(1, 1),
    lambda: tf.train.StopAtStepHook(1, 1),
    lambda: tf.train.LoggingTensorHook(["x"]),
    lambda: tf.train.LoggingTensorHook(["x"], every_n_iter=0),
    lambda: tf.train.StepCounterHook(every_n_secs=1),
    lambda: tf.train.SummarySaverHook(save_steps=1),
    lambda: tf.train.CheckpointSaverHook("x", 1, saver=object(), scaffold=object()),
  ],
)
def test_arguments_that_conflict_are_refused(make):
  with pytest.raises(ValueError):
    make()


@pytest.mark.parametrize("resource", [False, True])
def test_stopping_is_exact(resource):
  with pytest.raises(RuntimeError, match="Global step should be created to use StopAtStepHook"):
    tf.train.StopAtStepHook(1).begin()
  with tf.variable_scope("", use_resource=resource):
    tf.train.create_global_step()
  assert train([tf.train.StopAtStepHook(num_steps=3)], 9) == 3


def test_logging(caplog):
  tf.constant(0.1, name="tenth")
  tf.constant([1e-7, 1], name="small")
  hooks = [
    tf.train.LoggingTensorHook({"b": "small:0", "a": "tenth"}, every_n_iter=2),
    tf.train.LoggingTensorHook(
      ["tenth"], at_end=True, formatter=lambda values: f"100% {[*values]}"
    ),
  ]
  with caplog.at_level(logging.INFO, "tensorflow"):
    train(hooks, 4)
  first, second, last = caplog.messages[-3:]
  assert first == "a = 0.1, b = [0.0000001 1.       ]"
  assert second.startswith(first) and second.endswith(" sec)")
  assert last == "100% ['tenth']"


def test_checkpoints_and_listeners(tmp_path):
  calls = []

  class Listener(tf.train.CheckpointSaverListener):
    def before_save(self, session, global_step_value):
      assert not list(tmp_path.glob(f"model.ckpt-{global_step_value}.*"))

    def after_save(self, session, global_step_value):
      calls.append(tf.train.load_variable(str(tmp_path), "global_step"))
      return global_step_value == 6

    def end(self, session, global_step_value):
      calls.append(f"end {global_step_value}")

  assert (
    train([tf.train.CheckpointSaverHook(tmp_path, save_steps=3, listeners=[Listener()])], 9) == 6
  )
  assert calls == [0, 3, 6, "end 6"]


def test_summaries_and_speed(tmp_path):
  ops = [tf.summary.scalar("a", 1), tf.summary.scalar("b", 2)]
  hooks = [
    tf.train.SummarySaverHook(3, output_dir=tmp_path, summary_op=ops),
    tf.train.StepCounterHook(2, output_dir=tmp_path),
  ]
  train(hooks, 5)
  speed = "global_step/sec"
  assert summaries(tmp_path) == [(1, "a"), (1, "b"), (3, speed), (4, "a"), (4, "b"), (5, speed)]


def test_a_nan_loss_fails_or_stops():
  loss = tf.constant([1, np.nan])
  assert train([tf.train.NanTensorHook(loss, fail_on_nan_loss=False)], 5) == 1
  with pytest.raises(tf.train.NanLossDuringTrainingError):
    train([tf.train.NanTensorHook(loss)], 5)


def test_feeds_and_final_ops():
  by = tf.placeholder(tf.int64, [])
  final = tf.train.FinalOpsHook(tf.train.create_global_step() * by, {by: 10})
  assert train([tf.train.FeedFnHook(lambda: {by: 2}), final], 3, by) == 6
  assert final.final_ops_values == 60


def test_waiting_for_the_global_step(monkeypatch):
  step = tf.train.create_global_step()
  other_worker = step.assign_add(2)
  with tf.train.SingularMonitoredSession([tf.train.GlobalStepWaiterHook(5)]) as session:
    monkeypatch.setattr(time, "sleep", lambda seconds: session.raw_session().run(other_worker))
    assert session.run(step) == 6


def test_profiling(tmp_path):
  train([tf.train.ProfilerHook(save_steps=2, output_dir=tmp_path)], 5)
  assert sorted(path.name for path in tmp_path.glob("*.json")) == [
    "timeline-2.json",
    "timeline-4.json",
  ]
  assert "AssignAdd" in {
    e["name"] for e in json.loads((tmp_path / "timeline-2.json").read_text())["traceEvents"]
  }


def test_one_pass_of_evaluation(tmp_path):
  train([tf.train.CheckpointSaverHook(tmp_path, save_secs=600)], 5)
  total = tf.Variable(0, dtype=tf.int64, collections=[tf.GraphKeys.LOCAL_VARIABLES])
  tf.get_default_graph().clear_collection(tf.GraphKeys.LOCAL_INIT_OP)
  result = evaluation._evaluate_once(
    tf.train.latest_checkpoint(str(tmp_path)),
    eval_ops={"total": total.assign_add(tf.train.get_global_step())},
    final_ops={"total": total},
    hooks=[evaluation._StopAfterNEvalsHook(3)],
  )
  assert result == {"total": 15}
