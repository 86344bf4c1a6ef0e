import io

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python import debug as tf_debug
from tensorflow.python.tools import saved_model_cli


def watched(folder, fetches, feeds=None, sess=None, **how):
  options = tf.RunOptions()
  tf_debug.watch_graph(options, tf.get_default_graph(), debug_urls=f"file://{folder}", **how)
  return (sess or tf.Session()).run(fetches, feeds, options), tf_debug.DebugDumpDir(folder)


def test_each_debug_op(tmp_path):
  values = [[np.nan, -np.inf, -2], [0, 5, np.inf]]
  x = tf.identity(tf.constant(values), name="scope/x")
  debug_ops = ["DebugIdentity", "DebugNanCount", "DebugNumericSummary"]
  _, dump = watched(tmp_path / "a dump, é", x, debug_ops=debug_ops, global_step=7)
  copy, count, summary = (dump.get_tensors("scope/x", 0, op)[0] for op in debug_ops)
  np.testing.assert_array_equal(copy, values)
  assert count.tolist() == [1]
  np.testing.assert_allclose(summary, [1, 6, 1, 1, 1, 1, 1, 1, -2, 5, 1, 26 / 3, 1, 2, 2, 3])
  assert (dump.core_metadata.global_step, dump.core_metadata.output_names) == (7, ["scope/x:0"])
  assert dump.devices() == ["/job:localhost/replica:0/task:0/device:CPU:0"]


def test_a_summary_can_be_muted_and_types_passed_over(tmp_path):
  fetches = [tf.constant(value, name=name) for name, value in {"a": 1, "b": 9, "c": "c"}.items()]
  op = "DebugNumericSummary(upper_bound=5; mute_if_healthy=true)"
  _, dump = watched(tmp_path, fetches, debug_ops=op, tolerate_debug_op_creation_failures=True)
  assert [datum.node_name for datum in dump.dumped_tensor_data] == ["b"]
  with pytest.raises(tf.errors.OpError, match=r"node c \(Const\)"):
    watched(tmp_path, fetches, debug_ops=op)


@pytest.mark.parametrize("use_resource", [False, True])
def test_a_variable_is_seen_before_its_update(tmp_path, use_resource):
  v, sess = tf.Variable(1.0, name="v", use_resource=use_resource), tf.Session()
  update = tf.assign_add(v, tf.multiply(v, 2, name="step"))
  _, dump = watched(tmp_path / "0", v.initializer, sess=sess)
  assert dump.get_tensors("v", 0, "DebugIdentity")[0].initialized == use_resource
  result, dump = watched(tmp_path / "1", update, sess=sess)
  read = dump.node_inputs("step")[0]
  assert (result, dump.get_tensors(read, 0, "DebugIdentity")) == (3, [1])
  assert dump.find_some_path("v", "step") == ["v", read, "step"]
  assert dump.node_recipients(read) == ["step"]


@pytest.mark.parametrize("devices", [1, 2])
def test_watching_everything_changes_no_result(tmp_path, devices):
  x = tf.placeholder(tf.float32, [])

  def body(i, y):
    with tf.device(f"/cpu:{devices - 1}"):
      inner = tf.while_loop(lambda z: z < 3, lambda z: z * x, [y])
    return i + 1, tf.identity(tf.cond(i > 0, lambda: inner * x, lambda: inner + x), name="y")

  y = tf.while_loop(lambda i, y: i < 3, body, [0, x])[1]
  fetches = [y, tf.gradients(y, x), tf.constant(["a", ""]), tf.zeros([0])]
  sess = tf.Session(config=tf.ConfigProto(device_count={"CPU": devices}))
  results, dump = watched(tmp_path, fetches, {x: 2}, sess)
  np.testing.assert_equal(results, sess.run(fetches, {x: 2}))
  assert dump.get_tensors("while/y", 0, "DebugIdentity") == [6, 12, 24]
  assert len(dump.devices()) == devices
  assert dump.find(tf_debug.has_inf_or_nan) == []


@pytest.mark.parametrize(
  ("watch", "text"),
  [
    ({"debug_urls": "grpc://localhost:1"}, "grpc://localhost:1' is not supported"),
    ({"debug_urls": "dumps"}, "must be file://"),
    ({"debug_ops": "Add"}, "'Add' is none of"),
    ({"debug_ops": "DebugIdentity(colour=red)"}, "cannot take 'colour=red'"),
    ({"output_slot": 3}, "3"),
  ],
)
def test_bad_watches_are_refused(watch, text):
  x, options = tf.constant(1, name="x"), tf.RunOptions()
  tf_debug.add_debug_tensor_watch(options, "x", **watch)
  with pytest.raises(tf.errors.OpError, match=text):
    tf.Session().run(x, options=options)


def test_a_dump_stays_in_its_folder(tmp_path):
  with pytest.raises(tf.errors.InvalidArgumentError, match="outside"):
    watched(tmp_path / "a" / "b", tf.constant(1, name="../../x"))


def test_wrappers_that_stream_are_refused():
  with pytest.raises(NotImplementedError, match="TensorBoardDebugWrapperSession is not"):
    tf_debug.TensorBoardDebugWrapperSession(tf.Session(), "localhost:1")


def test_the_dumping_wrapper_and_hook(tmp_path):
  y = tf.log(tf.constant(0.0), name="y") + 1

  def only_logs(fetches, feeds):
    return tf_debug.WatchOptions(op_type_regex_whitelist="Log")

  with tf_debug.DumpingDebugWrapperSession(tf.Session(), tmp_path / "wrapper", only_logs) as sess:
    assert y.eval() == sess.make_callable(y)() == -np.inf
  hook = tf_debug.DumpingDebugHook(tmp_path / "hook", only_logs)
  with tf.train.MonitoredSession(hooks=[hook]) as sess:
    sess.run(y)
  dumps = [tf_debug.DebugDumpDir(folder) for folder in tmp_path.glob("*/run_*")]
  found = [[x.watch_key for x in dump.find(tf_debug.has_inf_or_nan)] for dump in dumps]
  assert found == [["y:0:DebugIdentity"]] * 3
  assert dumps[0].run_fetches_info == repr(y)
  with pytest.raises(ValueError, match="non-empty"):
    tf_debug.DumpingDebugWrapperSession(tf.Session(), tmp_path)


@pytest.mark.parametrize("hooked", [False, True])
def test_the_prompt_runs_until_a_filter_passes(monkeypatch, capsys, tmp_path, hooked):
  commands = (
    "lt\nrun -f nonesuch\nrun -f has_inf_or_nan\npt y[1:] -s\nni y\npf x\nli y\n'\nrun -p\n"
  )
  monkeypatch.setattr("sys.stdin", io.StringIO(commands))
  x = tf.placeholder(tf.float32, name="x")
  y = tf.log(x + 0, name="y")
  if hooked:
    sess = tf.train.MonitoredSession(hooks=[tf_debug.LocalCLIDebugHook(dump_root=tmp_path)])
  else:
    sess = tf_debug.LocalCLIDebugWrapperSession(tf.Session(), tmp_path)
  for value in 2, 1, 0, 1, 1, 1:
    assert sess.run(y, {x: [1, value]})[0] == 0
  text = capsys.readouterr().out
  for part in "Nothing has run", "nonesuch", "#3 has passed", "[-inf]", "add (Add)", "[1, 0]":
    assert part in text
  assert 'y = tf.log(x + 0, name="y")' in text
  assert "total execution time" in text
  assert not list(tmp_path.iterdir())


def test_the_prompt_calls_feeds_by_their_names(monkeypatch, capsys):
  monkeypatch.setattr("sys.stdin", io.StringIO("run\nli y\nni y\npt y -n 3\n"))
  a, b, c = (tf.placeholder(tf.float32, name=name) for name in "abc")
  y = tf.subtract(c, b, name="y")
  tf_debug.LocalCLIDebugWrapperSession(tf.Session()).run(y, {b: 1, a: 2, c: 3})
  text = capsys.readouterr().out
  for part in "c:0 (fed)\nb:0 (fed)", "Read by: y (fetched)", "y:0 has 1 value(s)":
    assert part in text


def test_the_prompt_shows_a_failed_run_and_then_raises(monkeypatch, capsys):
  monkeypatch.setattr("sys.stdin", io.StringIO("run\npt index\n"))
  picked = tf.gather([1], tf.add(tf.placeholder_with_default(40, []), 2, name="index"))
  with pytest.raises(tf.errors.InvalidArgumentError):
    tf_debug.LocalCLIDebugWrapperSession(tf.Session()).run(picked)
  assert "shape ()\n42" in capsys.readouterr().out


@pytest.fixture
def checks():
  tf.headrace.check_numerics()
  yield
  tf.headrace.check_numerics(False)


def test_the_switch_names_the_op_its_inputs_and_its_line(checks):
  x = tf.placeholder(tf.float32, [2], name="x")

  def body(i, y):
    return i + 1, tf.exp(tf.log(tf.subtract(y, 1, name="lower"), name="risky"))

  y, sess = tf.while_loop(lambda i, y: i < 3, body, [0, x])[1], tf.Session()
  np.testing.assert_allclose(sess.run(y, {x: [4, 5]}), [1, 2], 1e-5)
  with pytest.raises(tf.errors.InvalidArgumentError) as failure:
    sess.run(y, {x: [1.5, 5]})
  assert failure.value.op.name == "while/risky"
  assert "input  while/lower:0, float [2]: 2 from -0.5 to 3" in failure.value.message
  assert f"built at debug_test.py:{body.__code__.co_firstlineno + 1}]]" in failure.value.message
  with pytest.raises(tf.errors.InvalidArgumentError, match="x:0 : Tensor had Inf values"):
    sess.run(y, {x: [np.inf, 5]})
  tf.headrace.check_numerics(False)
  assert np.isnan(sess.run(y, {x: [1.5, 5]})[0])


def test_the_switch_lets_healthy_training_and_masks_be(checks):
  images = tf.random_normal([2, 4, 4, 1], seed=1)
  hidden = tf.layers.batch_normalization(tf.layers.conv2d(images, 2, 3), training=True)
  outputs, _ = tf.nn.dynamic_rnn(
    tf.nn.rnn_cell.GRUCell(2), tf.reshape(hidden, [2, 4, 2]), dtype=tf.float32
  )
  loss = tf.nn.softmax(tf.concat([outputs[0, -1], [-np.inf]], 0))[0]
  gradients, _ = tf.clip_by_global_norm(tf.gradients(loss, tf.trainable_variables()), 1)
  train = tf.train.AdamOptimizer().apply_gradients(zip(gradients, tf.trainable_variables()))
  sess = tf.Session()
  sess.run(tf.global_variables_initializer())
  assert 0 < sess.run([loss, train])[0] < 1


@pytest.mark.parametrize("dtype", [tf.float16, tf.float64, tf.complex64])
def test_check_ops_see_into_branches(dtype):
  x = tf.placeholder(dtype, [])
  y = tf.cond(tf.constant(True), lambda: tf.reciprocal(x * x, name="flip"), lambda: x) + tf.ones(
    [], dtype
  )
  tf.cond(tf.constant(False), lambda: tf.log(-1.0), lambda: 0.0)
  checks, sess = tf.add_check_numerics_ops(), tf.Session()
  assert sess.run([y, checks], {x: 1})[0] == 2
  assert not np.isfinite(sess.run(y, {x: 0}))
  with pytest.raises(tf.errors.InvalidArgumentError, match="cond/flip:0"):
    sess.run([y, checks], {x: 0})


def test_keras_and_the_saved_model_tool_reach_the_debugger(tmp_path, monkeypatch, capsys):
  sess = tf_debug.DumpingDebugWrapperSession(tf.Session(), tmp_path / "dumps")
  tf.keras.backend.set_session(sess)
  try:
    model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=[1], name="top")])
    y = model.predict(np.ones([1, 1]))
    tf.saved_model.simple_save(sess, tmp_path / "model", {"x": model.input}, {"y": model.output})
  finally:
    tf.keras.backend.clear_session()
  dumps = map(tf_debug.DebugDumpDir, (tmp_path / "dumps").iterdir())
  [datum] = (x for dump in dumps for x in dump.watch_key_to_data("top/BiasAdd:0:DebugIdentity"))
  assert datum.get_tensor() == y

  monkeypatch.setattr("sys.stdin", io.StringIO("run\n"))
  where = tmp_path / "model", "serve", "serving_default"
  saved_model_cli.run_saved_model_with_feed_dict(*where, {"x": [[1]]}, None, False, tf_debug=True)
  assert "top/MatMul:0" in capsys.readouterr().out
