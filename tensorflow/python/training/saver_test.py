import os
import resource
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.training.saving import builder

V1 = tf.train.SaverDef.V1


@pytest.fixture
def sess():
  with tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as opened:
    yield opened


@pytest.fixture
def x(sess):
  variable = tf.Variable([1.0, 2.0], name="x")
  sess.run(variable.initializer)
  return variable


@pytest.mark.parametrize(
  "options",
  [
    {},
    {"sharded": True},
    {"write_version": V1},
    {"write_version": V1, "sharded": True},
    {"restore_sequentially": True, "builder": builder.BaseSaverBuilder()},
  ],
)
def test_values_come_back_after_an_oddly_named_folder_moves(tmp_path, sess, x, options):
  with tf.device("/cpu:1"):
    words = tf.Variable(["a", "bc"], use_resource=True)
  table = tf.get_variable("table", [5, 2], partitioner=tf.fixed_size_partitioner(2))
  sess.run(tf.global_variables_initializer())
  expected = sess.run([x, words, list(table)])
  saver = tf.train.Saver(max_to_keep=1, **options)
  for step in 1, 2:
    saver.save(sess, tmp_path / "rún [1]" / "m[a]", step)
  shutil.move(tmp_path / "rún [1]", moved := tmp_path / "nëw [2]")
  assert not any("m[a]-1" in name or "temp" in name for name in os.listdir(moved))
  with tf.Graph().as_default(), tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as new:
    imported = tf.train.import_meta_graph(moved / "m[a]-2.meta", import_scope="copy")
    imported.restore(new, tf.train.latest_checkpoint(moved))
    values = new.run(tf.global_variables())
  np.testing.assert_equal([*values[:2], values[2:]], expected)


def test_node_names(x):
  before = len(x.graph.get_operations())
  saver_def = tf.train.Saver().as_saver_def()
  assert [op.name.removeprefix("save/") for op in x.graph.get_operations()[before:]] == [
    *("filename/input", "filename", "Const", "SaveV2/tensor_names", "SaveV2/shape_and_slices"),
    *("SaveV2", "control_dependency", "RestoreV2/tensor_names", "RestoreV2/shape_and_slices"),
    *("RestoreV2", "Assign", "restore_all"),
  ]
  assert saver_def.filename_tensor_name == "save/Const:0"


def test_old_checkpoints_are_deleted_or_kept(tmp_path, sess, x, monkeypatch):
  clock = [0]
  monkeypatch.setattr("time.time", lambda: clock[0] * 3600)
  saver = tf.train.Saver(max_to_keep=2, keep_checkpoint_every_n_hours=2.5, pad_step_number=True)
  paths = []
  for clock[0] in range(1, 8):
    paths.append(saver.save(sess, tmp_path / "m", tf.constant(clock[0]), write_meta_graph=False))
  assert [path[-8:] for path in paths if tf.train.checkpoint_exists(path)] == [
    f"0000000{i}" for i in (3, 6, 7)
  ]
  state = tf.train.get_checkpoint_state(tmp_path)
  assert state.all_model_checkpoint_paths == saver.last_checkpoints == paths[-2:]
  saver.recover_last_checkpoints(paths)
  assert saver.last_checkpoints == [paths[2], *paths[-2:]]


def test_relative_paths(tmp_path, sess, x, monkeypatch):
  monkeypatch.chdir(tmp_path)
  assert tf.train.Saver().save(sess, "m") == "m"
  assert tf.train.latest_checkpoint(".") == "./m"
  tf.train.Saver(save_relative_paths=True).save(sess, tmp_path / "a/m")
  assert (tmp_path / "a/checkpoint").read_text().startswith('model_checkpoint_path: "m"\n')


def test_state_files_as_people_leave_them(tmp_path, sess, x):
  path = tf.train.Saver().save(sess, tmp_path / "m")
  for recorded in rb"C:\\runs\\m", b"nowhere://bucket/m", b"m":
    (tmp_path / "checkpoint").write_bytes(
      b'\xef\xbb\xbfmodel_checkpoint_path: "%s"\r\n\r\n' % recorded
    )
    assert tf.train.latest_checkpoint(tmp_path) == path
  (tmp_path / "checkpoint").write_text('model_checkpoint_path: "m')
  with pytest.raises(tf.errors.DataLossError, match=f"{tmp_path}/checkpoint"):
    tf.train.latest_checkpoint(tmp_path)
  assert tf.train.latest_checkpoint(tmp_path / "absent") is None


@pytest.mark.parametrize("use_resource", [False, True])
def test_a_mismatch_is_named_and_changes_nothing(tmp_path, sess, x, use_resource):
  saver = tf.train.Saver({"a": x, "b": tf.Variable(x.initial_value)})
  sess.run(tf.global_variables_initializer())
  path = saver.save(sess, tmp_path / "m")
  other = tf.Variable([[0.0], [0.0]], name="other", use_resource=use_resource)
  x.load([7, 7])
  with pytest.raises(tf.errors.InvalidArgumentError, match=r"variable other .*\[2,1\].*\[2\]"):
    tf.train.Saver({"a": x, "b": other}).restore(sess, path)
  with pytest.raises(tf.errors.NotFoundError, match="Key other not found"):
    tf.train.Saver({"a": x, "other": other}).restore(sess, path)
  assert x.eval().tolist() == [7, 7]
  tf.train.Saver({"b": other}, reshape=True).restore(sess, path)
  assert other.eval().tolist() == [[1], [2]]


def test_mistakes(tmp_path, sess):
  with pytest.raises(ValueError, match="No variables to save"):
    tf.train.Saver()
  assert tf.train.Saver(allow_empty=True).save(sess, tmp_path / "m") is None
  deferred = tf.train.Saver(defer_build=True)
  with pytest.raises(RuntimeError, match="build"):
    deferred.save(sess, tmp_path / "m")
  x = tf.Variable(1)
  deferred.build()
  for path, message in (None, "it is None"), (tmp_path, "use tf.train.latest_checkpoint"):
    with pytest.raises(ValueError, match=message):
      deferred.restore(sess, path)
  with pytest.raises(tf.errors.FailedPreconditionError, match="uninitialized"):
    deferred.save(sess, tmp_path / "m")
  with pytest.raises(ValueError, match="collides"):
    deferred.save(sess, tmp_path / "checkpoint")
  with pytest.raises(ValueError, match="two names"):
    tf.train.Saver({"a": x, "b": x})
  with pytest.raises(TypeError, match="not a Variable"):
    tf.train.Saver([x + 1])


def test_saveable_objects(tmp_path, sess):
  class Doubled(builder.BaseSaverBuilder.SaveableObject):
    def restore(self, restored_tensors, restored_shapes):
      return self.op.assign(restored_tensors[0] + 1)

  x = tf.Variable(3, collections=[])
  saveable = Doubled(x, [builder.BaseSaverBuilder.SaveSpec(x * 2, "", "key")], "name")
  tf.add_to_collection(tf.GraphKeys.SAVEABLE_OBJECTS, saveable)
  sess.run(x.initializer)
  saver = tf.train.Saver()
  saver.restore(sess, saver.save(sess, tmp_path / "m", write_meta_graph=False))
  assert (x.eval(), tf.train.load_variable(tmp_path, "key")) == (7, 6)


def test_a_large_model_is_restored_in_batches():
  for index in range(64):
    tf.get_variable(f"v{index}", [1 << 22], initializer=tf.zeros_initializer())
  tf.train.Saver()
  reads = [op for op in tf.get_default_graph().get_operations() if op.type == "RestoreV2"]
  assert [len(op.outputs) for op in reads] == [4] * 16
  assert [len(op.inputs[1].op.control_inputs) for op in reads] == [0] + [4] * 15


@pytest.mark.parametrize("step", [None, 2])
@pytest.mark.parametrize("options", [{}, {"sharded": True}, {"write_version": V1}])
def test_a_save_without_room_leaves_the_previous_checkpoint(tmp_path, sess, step, options):
  x = tf.Variable(np.ones(100000), name="x")
  sess.run(x.initializer)
  saver = tf.train.Saver(max_to_keep=1, **options)
  path = saver.save(sess, tmp_path / "m")
  files = {each for each in tmp_path.rglob("*") if each.is_file()}
  x.load(np.zeros(100000))
  limits = resource.getrlimit(resource.RLIMIT_FSIZE)
  with pytest.raises(tf.errors.OpError, match=f"{tmp_path}/m.*too large"):
    try:
      resource.setrlimit(resource.RLIMIT_FSIZE, (400000, limits[1]))
      saver.save(sess, tmp_path / "m", step)
    finally:
      resource.setrlimit(resource.RLIMIT_FSIZE, limits)
  assert {each for each in tmp_path.rglob("*") if each.is_file()} == files
  assert tf.train.latest_checkpoint(tmp_path) == path
  assert tf.train.load_variable(path, "x").all()


KILLED_WHILE_WRITING = """
import resource, signal, sys
import tensorflow as tf
x = tf.Variable(tf.zeros([100000]), name="x")
with tf.Session() as sess:
  sess.run(x.initializer)
  resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
  resource.setrlimit(resource.RLIMIT_FSIZE, (200000, 200000))
  signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
  tf.train.Saver().save(sess, sys.argv[1])
"""


def test_a_killed_save_leaves_the_previous_checkpoint(tmp_path, sess, x):
  path = tf.train.Saver().save(sess, tmp_path / "m")
  killed = subprocess.run([sys.executable, "-B", "-c", KILLED_WHILE_WRITING, path], check=False)
  assert killed.returncode == -signal.SIGXFSZ
  assert tf.train.load_variable(tmp_path, "x").tolist() == [1, 2]
