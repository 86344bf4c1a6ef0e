"""Tests initialising from checkpoints, with and without vocabularies, and looking into them."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import gen_checkpoint_ops
from tensorflow.python.tools import inspect_checkpoint

MATRIX = np.arange(6, dtype="f4").reshape(3, 2)


@pytest.fixture
def saved(tmp_path):
  with tf.Graph().as_default(), tf.Session() as sess:
    (
      tf.Variable(MATRIX, name="old/w"),
      tf.Variable(MATRIX.T, name="t"),
      tf.Variable(5.0, name="old/b"),
    )
    sess.run(tf.global_variables_initializer())
    return tf.train.Saver().save(sess, tmp_path / "m")


def initial(*variables):
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    return [value.tolist() for value in sess.run([tf.identity(each) for each in variables])]


@pytest.mark.parametrize(
  "scope, mapping",
  [
    ("new", {"old/": "new/"}),
    ("new/old", {"/": "new/"}),
    ("old", {"/": "/"}),
    ("new", {"old/w": "new/w", "old/b": "new/b"}),
  ],
)
def test_init_from_checkpoint_by_name(tmp_path, saved, scope, mapping):
  with tf.variable_scope(scope):
    w = tf.get_variable("w", [3, 2], partitioner=tf.fixed_size_partitioner(2))
    b = tf.get_variable("b", [], use_resource=True)
  tf.train.init_from_checkpoint(tmp_path, mapping)
  assert initial(w, b, tf.Variable(b.initialized_value() + 1)) == [MATRIX.tolist(), 5, 6]


def test_init_from_checkpoint_mistakes(saved):
  x = tf.Variable([0.0], name="x")
  for mapping, message in [
    ({"absent": x}, "absent is not found"),
    ({"old/w": x}, r"x:0 \(\(1,\)\).*old/w \(\[3, 2\]\)"),
    ({"old/w": "new/"}, "scope only"),
  ]:
    with pytest.raises(ValueError, match=message):
      tf.train.init_from_checkpoint(saved, mapping)


def test_warm_start(tmp_path, saved):
  (tmp_path / "old").write_bytes(b"\xef\xbb\xbfa\r\nb\r\nc\r\n")
  (tmp_path / "new").write_text("c\nnew\na")
  files = str(tmp_path / "new"), 3, 1, str(tmp_path / "old")
  rows = tf.get_variable("rows", [4, 2], partitioner=tf.fixed_size_partitioner(2))
  columns = tf.get_variable("columns", [2, 4])
  b, twin, cold = (tf.Variable(0.0, name=name) for name in ("old/b", "twin", "cold"))
  vocabularies = {
    "rows": tf.train.VocabInfo(*files, backup_initializer=tf.ones_initializer()),
    "columns": tf.train.VocabInfo(*files, old_vocab_size=2, axis=1),
  }
  names = {"rows": "old/w", "columns": "t", "twin": "old/b"}
  tf.train.warm_start(saved, "(?!cold)", vocabularies, names)
  assert initial(b, twin, cold) == [5, 5, 0]
  assert initial(rows, columns) == [[[4, 5], [1, 1], [0, 1], [1, 1]], [[0, 0, 0, 0], [0, 0, 1, 0]]]
  with pytest.raises(ValueError, match=r"not used: \['typo'\]"):
    tf.train.warm_start(saved, var_name_to_prev_var_name={"typo": "t"})


def test_remapping_mistakes(tmp_path, saved):
  (tmp_path / "words").write_text("a\na\n")
  words = str(tmp_path / "words")
  remap, load = (
    gen_checkpoint_ops.generate_vocab_remapping,
    gen_checkpoint_ops.load_and_remap_matrix,
  )
  with tf.Session() as sess:
    for fetch, message in [
      (remap(words, words, 1, 2), "has 2 lines, but 3"),
      (remap(words, words, 0, 2), "'a' twice"),
      (load(saved, "old/w", [3], [], [], 1, 2), "Row 3"),
      (load(saved, "old/w", [-1], [], [1], 1, 2), "has 1 elements, but 2"),
      (load(saved, "old/b", [0], [], [], 1, 2), "float matrix"),
    ]:
      with pytest.raises(tf.errors.OpError, match=message):
        sess.run(fetch)


def test_looking_into_a_checkpoint(tmp_path, saved, capsys):
  assert tf.train.list_variables(tmp_path) == [("old/b", []), ("old/w", [3, 2]), ("t", [2, 3])]
  assert list(tf.train.checkpoints_iterator(tmp_path, timeout=0)) == [saved]
  inspect_checkpoint.main([f"--file_name={saved}"])
  inspect_checkpoint.print_tensors_in_checkpoint_file(saved, "old/b", False, False, "old")
  assert capsys.readouterr().out == (
    "old/b (DT_FLOAT) []\nold/w (DT_FLOAT) [3,2]\nt (DT_FLOAT) [2,3]\n\n"
    "# Total number of params: 13\ntensor_name:  old/b\n5.0\n# Total number of params: 6\n"
  )
  with pytest.raises(SystemExit, match="Key absent not found"):
    inspect_checkpoint.main([f"--file_name={saved}", "--tensor_name=absent"])
