import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import framework


def names(variables):
  return [v.op.name for v in variables]


def test_arg_scopes_nest_unwind_and_are_reusable():
  @framework.add_arg_scope
  def pair(a=0, b=0):
    return a, b

  with framework.arg_scope([pair], a=1, b=1), framework.arg_scope([pair], b=2) as inner:
    assert (pair(), pair(a=3)) == ((1, 2), (3, 2))
  assert pair() == (0, 0)
  with framework.arg_scope(inner):
    assert pair() == (1, 2)
  with pytest.raises(ValueError, match="len is not decorated"), framework.arg_scope([len]):
    pass


def test_finds_variables():
  for name in "w", "a/w", "a/raw", "b/w":
    framework.model_variable(name, [1])
  framework.local_variable(0)
  assert names(framework.get_variables_by_name("w")) == ["w", "a/w", "b/w"]
  assert names(framework.get_variables_by_name("w", "a")) == ["a/w"]
  assert names(framework.get_model_variables("a", "aw")) == ["a/raw"]
  assert names(framework.get_variables_to_restore(["a", "b"], ["a/r"])) == ["a/w", "b/w"]
  assert names(framework.filter_variables(tf.global_variables(), ["/"], ["raw"])) == ["a/w", "b/w"]


def test_restores_parts_and_skips_missing_variables(tmp_path):
  tf.get_variable("v", initializer=[1.0, 2, 3, 4])
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    path = tf.train.Saver().save(session, str(tmp_path / "model"))
  with tf.Graph().as_default(), tf.Session() as session:
    v = tf.get_variable("v", [4], partitioner=tf.fixed_size_partitioner(2))
    tf.get_variable("new", [])
    with pytest.raises(ValueError, match=r"missing variable \[new\]"):
      framework.assign_from_checkpoint(path, tf.global_variables())
    session.run(*framework.assign_from_checkpoint(path, tf.global_variables(), True))
    framework.assign_from_values_fn({"v/part_0": [0, 0]})(session)
    assert tf.identity(v).eval().tolist() == [0, 0, 3, 4]
    framework.assign_from_checkpoint_fn(path, tf.global_variables(), True)(session)
    assert tf.identity(v).eval().tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("kind", ["delta_orthogonal", "orthogonal_2d"])
def test_orthogonal_convolutions_keep_norms(kind):
  kernel = getattr(framework, f"convolutional_{kind}")(2.0, seed=1)([3, 3, 4, 6])
  x = np.random.RandomState(0).randn(1, 5, 5, 4).astype(np.float32)
  y = tf.nn.conv2d(np.pad(x, [(0, 0), (2, 2), (2, 2), (0, 0)]), kernel, 1, "VALID")
  assert np.linalg.norm(tf.Session().run(y)) == pytest.approx(2 * np.linalg.norm(x), 1e-4)


def test_small_helpers():
  result = framework.py_func(
    lambda x: {"y": x["x"] + 1}, [{"x": 1}], None, {"y": tf.int32}, {"y": []}
  )
  assert tf.Session().run(result) == {"y": 2}
  chooser = framework.VariableDeviceChooser(2)
  assert [tf.DeviceSpec.from_string(chooser(None)).task for _ in range(3)] == [0, 1, 0]
  spec = framework.BoundedTensorSpec([2], tf.int32, 0, [1, 2])
  assert spec == framework.BoundedTensorSpec.from_spec(spec)
  with pytest.raises(ValueError, match="Invalid shape"):
    framework.with_shape([2], tf.zeros([3]))


def test_loads_an_embedding_for_a_new_vocabulary(tmp_path):
  old, new = tmp_path / "old.txt", tmp_path / "new.txt"
  old.write_text("a\nb\n")
  new.write_text("\ufeffb\r\nc\r\na\r\n", encoding="utf-8")
  with tf.Graph().as_default(), tf.Session() as session:
    session.run(tf.get_variable("e", initializer=[[1.0, 2], [3, 4]]).initializer)
    path = tf.train.Saver().save(session, str(tmp_path / "model"))
  load = framework.load_embedding_initializer(
    path, "e", 3, 2, old, new, num_oov_buckets=1, initializer=tf.constant_initializer(9)
  )
  table = tf.get_variable("e", [4, 2], initializer=load, partitioner=tf.fixed_size_partitioner(2))
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    assert tf.identity(table).eval().tolist() == [[3, 4], [9, 9], [1, 2], [9, 9]]
