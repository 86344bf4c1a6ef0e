import pytest

import tensorflow as tf


def count():
  return tf.assign_add(tf.train.get_or_create_global_step(), 1)


def run_all(session, op):
  with session:
    results = []
    while not session.should_stop():
      results.append(session.run(op))
  return results


class Recorder(tf.train.SessionRunHook):
  def __init__(self, request=None):
    self.calls = []
    self.request = request

  def begin(self):
    self.calls.append("begin")

  def after_create_session(self, session, coord):
    self.calls.append("create")
    self.coord = coord

  def before_run(self, run_context):
    self.calls.append("before")
    return self.request

  def after_run(self, run_context, run_values):
    self.calls.append("after")
    self.values = run_values

  def end(self, session):
    self.calls.append("end")


class FailOnce(tf.train.SessionRunHook):
  def __init__(self, run, error):
    self.left = run
    self.error = error

  def before_run(self, run_context):
    self.left -= 1
    if self.left == 0:
      raise self.error(None, None, "lost")


def test_hooks_add_fetches_feeds_and_options(graph):
  x, y = tf.placeholder(tf.int32), tf.placeholder(tf.int32)
  total = x + y
  traced = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE, timeout_in_ms=1)
  busy, idle = Recorder(tf.train.SessionRunArgs({"x": x * 2}, {y: 10}, traced)), Recorder()
  feeds, options = {x: 1}, tf.RunOptions(timeout_in_ms=60000)
  with tf.train.MonitoredSession(hooks=[busy, idle]) as session:
    assert graph.finalized
    assert session.run([total], feeds, options) == [11]
    with pytest.raises(RuntimeError, match="Same tensor is fed"):
      session.run(total, {x: 1, y: 2})
  assert (busy.values.results, idle.values.results) == ({"x": 2}, None)
  assert (idle.values.options.trace_level, idle.values.options.timeout_in_ms) == (3, 60000)
  assert idle.values.run_metadata.step_stats.dev_stats
  assert (feeds, options.trace_level) == ({x: 1}, 0)
  assert idle.calls == ["begin", "create", "before", "after", "end"]
  assert session.should_stop() and not graph.finalized
  with pytest.raises(RuntimeError, match="already closed"):
    session.run(total)


def test_only_the_end_of_the_input_ends_a_session_quietly():
  batch = tf.train.range_input_producer(3, num_epochs=1, shuffle=False).dequeue()
  quiet, failed = Recorder(), Recorder()
  assert run_all(tf.train.MonitoredSession(hooks=[quiet]), batch) == [0, 1, 2]
  with pytest.raises(KeyError), tf.train.MonitoredSession(hooks=[failed]):
    raise KeyError
  assert (quiet.calls[-1], failed.calls[-1]) == ("end", "create")


@pytest.mark.parametrize("make", [tf.train.MonitoredSession, tf.train.SingularMonitoredSession])
def test_a_thread_s_error_reaches_the_caller(make):
  hook, step = Recorder(), count()
  session = make(hooks=[hook])
  hook.coord.request_stop(KeyError("from a thread"))
  with pytest.raises(KeyError, match="from a thread"):
    run_all(session, step)


@pytest.mark.parametrize("error", [tf.errors.AbortedError, tf.errors.UnavailableError])
def test_recovery_goes_back_to_the_checkpoint(tmp_path, error):
  step, recorder = count(), Recorder()
  hooks = [FailOnce(6, error), recorder, tf.train.StopAtStepHook(last_step=7)]
  session = tf.train.MonitoredTrainingSession(
    checkpoint_dir=tmp_path, hooks=hooks, save_checkpoint_steps=3
  )
  assert run_all(session, step) == [1, 2, 3, 4, 5, 4, 5, 6, 7]
  assert (recorder.calls.count("begin"), recorder.calls.count("create")) == (1, 2)
  with pytest.raises(error):
    run_all(tf.train.SingularMonitoredSession([FailOnce(1, error)]), step)


def test_a_thread_s_preemption_is_recovered_from():
  hook, step = Recorder(), count()
  with tf.train.MonitoredSession(hooks=[hook]) as session:
    session.run(step)
    hook.coord.request_stop(tf.errors.AbortedError(None, None, "lost"))
    assert not session.should_stop()
    assert session.run(step) == 1


def test_a_step_function_is_repeated_whole():
  step = count()
  seen = []

  def step_fn(step_context):
    seen.append(step_context.session.run(step))
    return step_context.run_with_hooks(step)

  with tf.train.MonitoredSession(hooks=[FailOnce(1, tf.errors.AbortedError)]) as session:
    assert (session.run_step_fn(step_fn), seen) == (2, [1, 1])
    with pytest.raises(ValueError, match="step_context"):
      session.run_step_fn(lambda: None)
    session.run_step_fn(lambda step_context: step_context.request_stop())
    pytest.fail("request_stop returned")


def test_training_resumes_and_writes_the_usual_files(tmp_path):
  step = count()
  tf.summary.scalar("one", 1)
  for expected in ([1, 2], [3, 4]):
    session = tf.train.MonitoredTrainingSession(
      checkpoint_dir=str(tmp_path), hooks=[tf.train.StopAtStepHook(2)]
    )
    assert isinstance(session._sess._sess._sess._sess, tf.Session)
    assert run_all(session, step) == expected
  assert tf.train.latest_checkpoint(str(tmp_path)).endswith("model.ckpt-4")
  assert (tmp_path / "graph.pbtxt").exists()
  (path,) = tmp_path.glob("events.*")
  events = tf.train.summary_iterator(str(path))
  assert [(e.step, value.tag) for e in events for value in e.summary.value] == [
    (1, "one"),
    (3, "one"),
  ]


def test_periods_of_none_write_nothing(tmp_path):
  count()
  tf.train.MonitoredTrainingSession(
    checkpoint_dir=tmp_path,
    save_checkpoint_secs=None,
    save_summaries_steps=None,
    log_step_count_steps=None,
  ).close()
  assert not list(tmp_path.iterdir())


def test_a_scaffold_s_parts_are_given_inherited_or_built():
  start = tf.placeholder_with_default(0, [])
  v = tf.Variable(start)
  local = tf.Variable(v + 1, collections=[tf.GraphKeys.LOCAL_VARIABLES])
  double = v.assign(v * 2)
  base = tf.train.Scaffold(init_fn=lambda scaffold, session: session.run(double))
  scaffold = tf.train.Scaffold(init_feed_dict={start: 4}, copy_from_scaffold=base)
  with tf.train.SingularMonitoredSession(scaffold=scaffold) as session:
    assert session.raw_session().run([v, local]) == [8, 9]
  assert tf.get_collection(tf.GraphKeys.SAVERS) == [scaffold.saver]
  tf.add_to_collection(tf.GraphKeys.SAVERS, tf.train.Saver())
  with pytest.raises(RuntimeError, match="More than one item"):
    tf.train.Scaffold().finalize()


def test_variables_without_a_value_are_named():
  tf.Variable(1, name="forgotten")
  with pytest.raises(RuntimeError, match="not initialized: forgotten"):
    tf.train.MonitoredTrainingSession(scaffold=tf.train.Scaffold(init_op=tf.no_op()))
  with pytest.raises(tf.errors.DeadlineExceededError, match="not initialized: forgotten"):
    tf.train.MonitoredTrainingSession(is_chief=False, max_wait_secs=0)
