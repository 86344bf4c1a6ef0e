import time

import pytest

import tensorflow as tf


def wait_until(condition):
  for _ in range(3000):
    if condition():
      return
    time.sleep(0.01)
  pytest.fail("It never happened")


def test_threads_save_and_summarise_and_the_next_run_resumes(tmp_path):
  step = tf.train.create_global_step()
  count = step.assign_add(1)
  tf.summary.scalar("step", step)
  supervisor = tf.train.Supervisor(logdir=tmp_path, save_model_secs=0.02, save_summaries_secs=0.02)
  (path,) = tmp_path.glob("events.*")
  with supervisor.managed_session() as session:
    session.run(count)
    wait_until((tmp_path / "model.ckpt-1.meta").exists)
    supervisor.summary_computed(session, tf.Summary(value=[{"tag": "mine"}]))
  events = list(tf.train.summary_iterator(str(path)))
  assert {v.tag for e in events for v in e.summary.value} == {"step", "global_step/sec", "mine"}
  logs = [event.session_log.status for event in events if event.HasField("session_log")]
  assert logs[:2] + logs[-1:] == [tf.SessionLog.START, tf.SessionLog.CHECKPOINT, tf.SessionLog.STOP]
  assert (tmp_path / "graph.pbtxt").exists()
  with supervisor.managed_session(start_standard_services=False) as session:
    assert session.run(count) == 2


def test_the_end_of_the_input_is_quiet_and_other_errors_are_not():
  item = tf.train.range_input_producer(2, num_epochs=1, shuffle=False).dequeue()
  supervisor, items = tf.train.Supervisor(), []
  with supervisor.managed_session() as session:
    while True:
      items.append(session.run(item))
  assert items == [0, 1]
  with pytest.raises(ZeroDivisionError), supervisor.managed_session():
    supervisor.loop(0, lambda: 1 / 0)
    supervisor.wait_for_stop()


def test_only_the_chief_writes(tmp_path):
  with tf.device("/cpu:0"):
    tf.Variable(1, name="shared")
  worker = tf.train.Supervisor(is_chief=False, logdir=tmp_path)
  assert (worker.summary_writer, worker.save_path) == (None, None)
  with pytest.raises(tf.errors.DeadlineExceededError, match="shared"):
    worker.prepare_or_wait_for_session(max_wait_secs=0)
  with tf.Graph().as_default(), pytest.raises(ValueError, match="device set: unplaced"):
    tf.Variable(1, name="unplaced")
    tf.train.Supervisor(is_chief=False)


def test_the_basic_loop_starts_again_when_aborted():
  count = tf.train.create_global_step().assign_add(1)
  supervisor, seen = tf.train.Supervisor(), []

  def step(session, last):
    seen.append(session.run(count))
    if len(seen) == 2:
      raise tf.errors.AbortedError(None, None, "lost")
    if seen[-1] == last:
      supervisor.request_stop()

  tf.train.basic_train_loop(supervisor, step, kwargs={"last": 3})
  assert seen == [1, 2, 1, 2, 3]


def test_a_manager_recovers_only_what_is_whole(tmp_path):
  saved, other = tf.Variable(1), tf.Variable(2, name="other")
  saver = tf.train.Saver([saved])
  manager = tf.train.SessionManager(
    ready_op=tf.report_uninitialized_variables([saved]), recovery_wait_secs=0.01
  )
  assert not manager.recover_session(
    "", saver, tmp_path, wait_for_checkpoint=True, max_wait_secs=0.02
  )[1]
  saver.save(manager.prepare_session("", saved.assign(5)), str(tmp_path / "model"))
  session, is_ready = manager.recover_session("", saver, tmp_path)
  assert is_ready and session.run(saved) == 5
  strict = tf.train.SessionManager(ready_op=tf.assert_variables_initialized([saved, other]))
  assert not strict.recover_session("", saver, tmp_path)[1]
  with pytest.raises(RuntimeError, match="did not make model ready.*other"):
    strict.prepare_session("", other.initializer, saver, tmp_path)
