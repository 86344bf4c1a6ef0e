import json
import os
import types

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tensorflow as tf
from tensorflow.python.estimator import early_stopping

E = tf.estimator
X = np.float32([1, 2])
RECEIVER = E.export.build_raw_serving_input_receiver_fn


def model_fn(features, labels, mode):
  guess = features["x"] * tf.get_variable("slope", initializer=0.0)
  if mode == E.ModeKeys.PREDICT:
    return E.EstimatorSpec(mode, {"y": guess, "x": features["x"]})
  loss = tf.losses.mean_squared_error(labels, guess)
  step = tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_global_step())
  return E.EstimatorSpec(mode, guess, loss, step, {"mean": tf.metrics.mean(guess)})


def data(epochs=None):
  return E.inputs.numpy_input_fn({"x": X}, 3 * X, 2, epochs, shuffle=False)


def slope(steps):
  return 3 * (1 - 0.5**steps)


def receiver():
  return RECEIVER({"x": tf.placeholder(tf.float32, [None])})()


def test_trains_resumes_evaluates_and_predicts(tmp_path):
  E.Estimator(model_fn, tmp_path).train(data(), steps=1)
  model = E.Estimator(model_fn, tmp_path).train(data(1)).train(data(), max_steps=3)
  model.train(data(), max_steps=2)
  assert model.get_variable_names() == ["global_step", "slope"]
  expected = {"global_step": 3, "loss": 2.5 * (3 - slope(3)) ** 2, "mean": 1.5 * slope(3)}
  assert model.evaluate(data(), steps=2, name="a") == pytest.approx(expected)
  assert early_stopping.read_eval_metrics(tmp_path / "eval_a")[3].keys() == {"loss", "mean"}
  assert list(model.predict(data(1), ["y"])) == [{"y": slope(3)}, {"y": 2 * slope(3)}]


def test_predict_leaves_the_default_graph_alone(tmp_path, graph):
  predictions = E.Estimator(model_fn, tmp_path).predict(data(), yield_single_examples=False)
  assert_array_equal(next(predictions)["y"], [0, 0])
  assert tf.get_default_graph() is graph


def test_warm_start_applies_only_without_a_checkpoint(tmp_path):
  source = E.Estimator(model_fn, tmp_path / "a").train(data(), steps=2)
  exported = source.export_saved_model(tmp_path / "export", receiver)
  model = E.Estimator(model_fn, tmp_path / "b", warm_start_from=exported)
  assert model.evaluate(data(1))["mean"] == 1.5 * slope(2)
  model.train(data(), steps=1)
  tf.gfile.DeleteRecursively(exported)
  assert model.train(data(), steps=1).get_variable_value("slope") == slope(4)


def test_exports_every_mode(tmp_path):
  model = E.Estimator(model_fn, tmp_path).train(data(), steps=1)
  x, y = tf.placeholder(tf.float32, [None]), tf.placeholder(tf.float32, [None])
  supervised = E.experimental.build_raw_supervised_input_receiver_fn({"x": x}, y)
  receivers = {"train": supervised, "eval": supervised, "infer": receiver}
  extra = {"a/b": tmp_path / "checkpoint"}
  folder = model.experimental_export_all_saved_models(tmp_path / "export", receivers, extra)
  assert os.path.exists(os.path.join(folder, b"assets.extra/a/b"))
  assert tf.contrib.predictor.from_saved_model(folder)({"x": [2]})["y"] == [2 * slope(1)]
  with tf.Session(graph=tf.Graph()) as session:
    signature = tf.saved_model.loader.load(session, ["eval"], folder).signature_def["eval"]
    feed = {signature.inputs["x"].name: [1], signature.inputs["label"].name: [0]}
    assert session.run(signature.outputs["loss"].name, feed) == slope(1) ** 2


def test_train_and_evaluate_with_exporters(tmp_path):
  model = E.Estimator(model_fn, config=E.RunConfig(tmp_path, save_checkpoints_steps=1))
  exporters = [
    E.LatestExporter("latest", receiver, exports_to_keep=2),
    E.FinalExporter("final", receiver),
    E.BestExporter("worst", receiver, compare_fn=lambda best, new: new["loss"] > best["loss"]),
  ]
  evaluation = E.EvalSpec(data(1), exporters=exporters, throttle_secs=0)
  metrics, exports = E.train_and_evaluate(model, E.TrainSpec(data(), 3), evaluation)
  assert metrics["global_step"] == 3 and exports[2] is None
  assert [len(os.listdir(tmp_path / "export" / each.name)) for each in exporters] == [2, 1, 1]
  assert list(early_stopping.read_eval_metrics(model.eval_dir())) == [1, 2, 3]


@pytest.mark.parametrize(
  "make, metric, bound, last_step",
  [("lower", "loss", 2, 2), ("higher", "mean", 2, 1), ("no_increase", "loss", 2, 3)],
)
def test_early_stopping(tmp_path, make, metric, bound, last_step):
  model = E.Estimator(model_fn, config=E.RunConfig(tmp_path, save_checkpoints_steps=1))
  hook = getattr(E.experimental, f"stop_if_{make}_hook")(model, metric, bound, None, 0, None, 1)
  specs = E.TrainSpec(data(), 9, [hook]), E.EvalSpec(data(1), throttle_secs=0)
  assert E.train_and_evaluate(model, *specs)[0]["global_step"] == last_step


def test_early_stopping_names_a_missing_metric(tmp_path):
  model = E.Estimator(model_fn, tmp_path)
  model.evaluate(data(1))
  hook = E.experimental.stop_if_lower_hook(model, "lost", 0)
  with pytest.raises(KeyError, match="no metric 'lost', only .*'loss'"):
    model.train(data(), [hook], 1)


def test_in_memory_evaluation_and_added_metrics(tmp_path):
  model = E.add_metrics(
    E.Estimator(model_fn, tmp_path), lambda labels: {"label": tf.metrics.mean(labels)}
  )
  model.train(data(), [E.experimental.InMemoryEvaluatorHook(model, data(1), every_n_iter=2)], 3)
  history = early_stopping.read_eval_metrics(model.eval_dir())
  assert {step: each["mean"] for step, each in history.items()} == {
    step: 1.5 * slope(step) for step in (0, 2, 3)
  }
  assert history[3]["label"] == 4.5


def test_keras_metrics(tmp_path):
  def metric_fn(labels):
    total = tf.keras.metrics.Sum()
    total.update_state(labels)
    return {"total": total}

  model = E.add_metrics(E.Estimator(model_fn, tmp_path), metric_fn).train(data(1))
  assert model.evaluate(data(2))["total"] == 18


def read_all(input_fn):
  tensors, batches = input_fn(), []
  with tf.train.MonitoredSession() as session:
    while not session.should_stop():
      batches.append(session.run(tensors))
  return batches


def test_numpy_input_serves_each_row_once_an_epoch():
  x = np.arange(5)
  batches = read_all(E.inputs.numpy_input_fn(x, {"y": x.astype(str)}, 4, 2, shuffle=True))
  assert [len(features) for features, _ in batches] == [4, 4, 2]
  assert_array_equal(np.bincount(np.concatenate([features for features, _ in batches])), [2] * 5)
  assert all(list(map(int, labels["y"])) == list(features) for features, labels in batches)


def test_pandas_input():
  class Frame(dict):
    index = range(2)
    columns = property(list)

  features, labels = read_all(E.inputs.pandas_input_fn(Frame(x=X), Frame(y=-X), shuffle=False))[0]
  assert_allclose([features["x"], labels["y"]], [X, -X])
  with pytest.raises(ValueError, match="mismatched"):
    E.inputs.pandas_input_fn(Frame(x=X), types.SimpleNamespace(index=[1, 0]), shuffle=False)


def test_tf_config_is_read(tmp_path, monkeypatch):
  cluster = {"chief": ["c:1"], "ps": ["p:1"], "worker": ["w:1", "w:2"]}
  settings = {"cluster": cluster, "task": {"type": "worker", "index": 1}}
  monkeypatch.setenv("TF_CONFIG", json.dumps(settings))
  config = E.RunConfig(tmp_path).replace(save_checkpoints_steps=5)
  assert (config.master, config.is_chief, config.global_id_in_cluster) == ("grpc://w:2", False, 2)
  assert (config.num_ps_replicas, config.num_worker_replicas) == (1, 3)
  assert config.save_checkpoints_secs is None
  assert config.session_config.device_filters == ["/job:ps", "/job:worker/task:1"]


@pytest.mark.parametrize(
  "call, error, message",
  [
    (lambda m: E.Estimator(lambda x: x), ValueError, "features argument"),
    (lambda m: E.Estimator(model_fn, params={"a": 1}), ValueError, "params argument"),
    (lambda m: E.Estimator(model_fn, "a", E.RunConfig("b")), ValueError, "different values"),
    (lambda m: m.train(data(), steps=1, max_steps=1), ValueError, "both steps and max_steps"),
    (lambda m: m.train(data(), steps=0), ValueError, "steps > 0"),
    (lambda m: m.train(data(), [print]), TypeError, "SessionRunHook"),
    (lambda m: m.train(lambda: (1, 2, 3)), ValueError, "len 2 tuple"),
    (lambda m: m.get_variable_names(), ValueError, "Could not find trained model"),
    (lambda m: next(m.predict(data(), ["z"])), ValueError, "at least one output"),
    (lambda m: E.EstimatorSpec("train", loss=tf.ones([])), ValueError, "Missing train_op"),
    (lambda m: E.EstimatorSpec("eval", loss=tf.ones([2])), ValueError, "must be scalar"),
    (lambda m: E.EstimatorSpec("infer", {"a": 1}), TypeError, "must be Tensor"),
    (lambda m: E.RunConfig(train_distribute=1), ValueError, "train_distribute"),
    (lambda m: E.RunConfig().replace(master=""), ValueError, "master"),
    (lambda m: E.inputs.numpy_input_fn(X), ValueError, "shuffle"),
    (lambda m: E.inputs.numpy_input_fn(X, X[:1], shuffle=False)(), ValueError, "mismatched"),
  ],
)
def test_mistakes(tmp_path, call, error, message):
  with pytest.raises(error, match=message):
    call(E.Estimator(model_fn, tmp_path))
