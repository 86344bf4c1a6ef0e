import pathlib
import shutil

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import predictor
from tensorflow.python.framework import graph_io

# Every release must read these files, so never rewrite them.
# In each, y = x * w**3 by a loop; w is 2.
STORED = pathlib.Path(__file__).parent / "testdata"


def _model(use_resource=False):
  x = tf.placeholder(tf.float32, [None], "x")
  return x, tf.multiply(x, tf.Variable(2.0, use_resource=use_resource, name="w"), "y")


def _session():
  sess = tf.Session()
  sess.run(tf.global_variables_initializer())
  return sess


@pytest.mark.parametrize("use_resource", [False, True])
def test_simple_save_and_predictor(tmp_path, use_resource):
  x, y = _model(use_resource)
  tf.saved_model.simple_save(_session(), tmp_path / "a [1] é", {"in": x}, {"out": y})
  predict = predictor.from_saved_model(shutil.move(tmp_path / "a [1] é", tmp_path / "b [2] é"))
  assert predict({"in": [1, 2]})["out"].tolist() == [2, 4]
  with pytest.raises(ValueError, match="unexpected keys.*other"):
    predict({"other": [1]})


@pytest.mark.parametrize("as_text", [False, True])
def test_graphs_share_variables_and_are_picked_by_tags(tmp_path, as_text):
  builder = tf.saved_model.Builder(tmp_path)
  _model()
  builder.add_meta_graph_and_variables(_session(), ["train"])
  with tf.Graph().as_default():
    tf.negative(tf.Variable(0.0, name="w"), "y")
    builder.add_meta_graph(["serve", "gpu"], strip_default_attrs=True)
  assert not tf.saved_model.contains_saved_model(tmp_path)
  builder.save(as_text)
  with tf.Session(graph=tf.Graph()) as sess:
    for _ in range(2):
      tf.saved_model.load(sess, ["gpu", "serve"], tmp_path, import_scope="m")
    assert sess.run(["m/y:0", "m_1/y:0"]) == [-2, -2]
    with pytest.raises(RuntimeError, match=r"tags 'serve' could not be found.*\['gpu', 'serve'\]"):
      tf.saved_model.load(sess, ["serve"], tmp_path)


def test_assets_reach_the_main_op(tmp_path):
  for folder in "ab":
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "words").write_text(folder)
  assets = [tf.constant(str(tmp_path / folder / "words")) for folder in "aba"]
  paths = tf.Variable(["", "", ""], collections=[], trainable=False, name="paths")
  builder = tf.saved_model.Builder(tmp_path / "model")
  main_op = paths.assign(tf.stack(assets)).op
  builder.add_meta_graph_and_variables(tf.Session(), ["serve"], None, assets, main_op=main_op)
  builder.save()
  with tf.Session(graph=tf.Graph()) as sess:
    tf.saved_model.load(sess, ["serve"], tmp_path / "model")
    found = [pathlib.Path(path.decode()) for path in sess.run("paths:0")]
  assert [path.read_text() for path in found] == ["a", "b", "a"]
  assert set(found) == set((tmp_path / "model/assets").iterdir())


def test_misuse(tmp_path):
  with pytest.raises(OSError, match="SavedModel file does not exist"):
    tf.saved_model.load(tf.Session(), ["serve"], tmp_path)
  with pytest.raises(AssertionError, match="not been saved yet"):
    tf.saved_model.Builder(tmp_path).add_meta_graph(["serve"])
  (tmp_path / "precious").touch()
  with pytest.raises(AssertionError, match="isn't empty"):
    tf.saved_model.Builder(tmp_path)


def test_signatures():
  examples, scores = tf.placeholder(tf.string), tf.placeholder(tf.float32)
  signatures = [
    tf.saved_model.regression_signature_def(examples, scores),
    tf.saved_model.classification_signature_def(examples, None, scores),
    tf.saved_model.predict_signature_def({"a": scores}, {"b": examples}),
    tf.saved_model.build_signature_def(method_name=tf.saved_model.PREDICT_METHOD_NAME),
  ]
  assert list(map(tf.saved_model.is_valid_signature, signatures)) == [True, True, True, False]
  with pytest.raises(ValueError, match="must be a string Tensor"):
    tf.saved_model.regression_signature_def(scores, scores)
  sparse = tf.sparse_placeholder(tf.int32)
  info = tf.saved_model.build_tensor_info(sparse)
  assert tf.saved_model.get_tensor_from_tensor_info(info).indices is sparse.indices


def test_the_stored_saved_model():
  assert predictor.from_saved_model(STORED / "saved_model")({"x": [1, 2]})["y"].tolist() == [8, 16]


def test_the_stored_graph_def():
  tf.import_graph_def(graph_io.read_message(tf.GraphDef, STORED / "frozen.pb"), name="")
  assert tf.Session().run("y:0", {"x:0": [1, 2]}).tolist() == [8, 16]


def test_the_stored_meta_graph():
  saver = tf.train.import_meta_graph(str(STORED / "loop.meta"))
  slopes = tf.gradients(tf.get_collection("y"), tf.trainable_variables())
  with tf.Session() as sess:
    saver.restore(sess, str(STORED / "saved_model/variables/variables"))
    np.testing.assert_array_equal(sess.run(slopes, {"x:0": [1, 2]}), [36])
