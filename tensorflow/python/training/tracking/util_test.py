import pytest

import tensorflow as tf
from tensorflow.python.training.tracking import data_structures


def model(name):
  weight = tf.Variable([1.0], name=name)
  optimizer = tf.train.AdamOptimizer(0.1)
  root = tf.train.Checkpoint(optimizer=optimizer, parts=[{"a.b/c": weight}])
  root.skipped = data_structures.NoDependency(tf.Variable(0))
  return root, weight, lambda: optimizer.minimize(weight * weight, var_list=[weight])


def test_training_resumes_under_other_names(tmp_path):
  root, weight, minimize = model("first")
  step = minimize()
  with tf.Session() as sess:
    root.restore(None).initialize_or_restore()
    sess.run(step)
    path = root.save(tmp_path / "c")
    sess.run(step)
    expected = weight.eval()
    size = len(sess.graph.get_operations())
    assert root.save(tmp_path / "c") == tf.train.latest_checkpoint(tmp_path) == f"{tmp_path}/c-2"
    assert len(sess.graph.get_operations()) == size
  keys = [
    key.removesuffix("/.ATTRIBUTES/VARIABLE_VALUE") for key, _ in tf.train.list_variables(path)
  ]
  assert keys == [
    *("_CHECKPOINTABLE_OBJECT_GRAPH", "optimizer/beta1_power", "optimizer/beta2_power"),
    *("parts/0/a..b.Sc", "parts/0/a..b.Sc/.OPTIMIZER_SLOT/optimizer/m"),
    *("parts/0/a..b.Sc/.OPTIMIZER_SLOT/optimizer/v", "save_counter"),
  ]
  with tf.Graph().as_default(), tf.Session() as sess:
    root, weight, minimize = model("second")
    status = root.restore(path).assert_existing_objects_matched()
    with pytest.raises(AssertionError, match="beta1_power"):
      status.assert_consumed()
    step = minimize()  # The optimizer's variables are made after the call of restore.
    status.assert_consumed().run_restore_ops()
    sess.run(step)
    assert (weight.eval(), root.save_counter.eval()) == (expected, 1)
    root.extra = tf.Variable(7)
    with pytest.raises(AssertionError, match="extra"):
      status.assert_existing_objects_matched()
    status.initialize_or_restore()
    assert root.extra.eval() == 7


def test_savers_and_objects_read_each_others_files(tmp_path):
  x = tf.Variable(1, name="x", use_resource=True)
  root, saver = tf.train.Checkpoint(value=x), tf.train.Saver([x])
  with tf.Session() as sess:
    x.load(2)
    by_name = saver.save(sess, tmp_path / "name")
    x.load(3)
    by_object = root.write(tmp_path / "object")
    root.restore(by_name).assert_consumed().run_restore_ops()
    assert x.eval() == 2
    saver.restore(sess, by_object)
    assert x.eval() == 3


def test_manager_carries_on_from_its_folder(tmp_path):
  root = tf.train.Checkpoint(x=tf.Variable(1))
  with tf.Session():
    root.restore(None).initialize_or_restore()
    paths = [tf.train.CheckpointManager(root, tmp_path, 2).save() for _ in range(3)]
    manager = tf.train.CheckpointManager(root, tmp_path, 2)
    assert manager.checkpoints == paths[1:] == [f"{tmp_path}/ckpt-{i}" for i in (2, 3)]
    assert manager.save(tf.constant(9)) == manager.latest_checkpoint == f"{tmp_path}/ckpt-9"
  assert [tf.train.checkpoint_exists(path) for path in paths] == [False, False, True]


def test_python_state(tmp_path):
  class Note(tf.train.experimental.PythonState):
    text = b"saved"

    def serialize(self):
      return self.text

    def deserialize(self, string_value):
      self.text = string_value

  root = tf.train.Checkpoint(note=Note())
  with tf.Session():
    path = root.save(tmp_path / "c")
    root.note.text = b"changed"
    root.restore(path).run_restore_ops()
  assert root.note.text == b"saved"


def test_what_cannot_be_saved_is_refused(tmp_path):
  with pytest.raises(ValueError, match="trackable object for x"):
    tf.train.Checkpoint(x=1)
  with tf.Session(), pytest.raises(ValueError, match="non-string 1"):
    tf.train.Checkpoint(x={1: tf.Variable(0)}).write(tmp_path / "c")
