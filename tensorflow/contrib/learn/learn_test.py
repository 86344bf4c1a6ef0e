import os

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import tensorflow as tf
from tensorflow.contrib import learn

X = np.float32([1, 2])


def model_fn(x, y, mode):
  guess = x * tf.get_variable("slope", initializer=0.0)
  if mode == learn.ModeKeys.INFER:
    return {"y": guess}, None, None
  loss = tf.losses.mean_squared_error(y, guess)
  step = tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_global_step())
  return learn.ModelFnOps(mode, {"y": guess}, loss, step)


def input_fn():
  return tf.constant(X), tf.constant(3 * X)


@pytest.fixture(autouse=True)
def graph():
  tf.reset_default_graph()


def test_fit_score_and_predict(tmp_path):
  model = learn.SKCompat(learn.Estimator(model_fn, tmp_path))
  with pytest.raises(learn.NotFittedError):
    model.predict(X)
  capture = learn.monitors.CaptureVariable("global_step", every_n=2)
  model.fit(X, 3 * X, 2, monitors=[capture, learn.monitors.StopAtStep(3)])
  assert list(capture.values) == [1, 3]
  assert_array_equal(model.predict(X, 1)["y"], 2.625 * X)
  error = learn.MetricSpec(tf.metrics.mean_absolute_error, "y")
  assert model.score(X, 3 * X, metrics={"error": error})["error"] == 1.5 * 0.375


def test_validation_stops_early(tmp_path):
  model = learn.Estimator(model_fn, tmp_path, learn.RunConfig(save_checkpoints_steps=1))
  monitor = learn.monitors.ValidationMonitor(
    X, 0 * X, every_n_steps=1, early_stopping_rounds=2, check_interval_secs=0
  )
  model.fit(input_fn=input_fn, steps=9, monitors=[monitor])
  assert (monitor.best_step, model.get_variable_value("global_step")) == (1, 3)


@pytest.mark.parametrize("schedule", [None, "continuous_train_and_eval"])
def test_experiment(tmp_path, schedule):
  def serving_input_fn():
    x = tf.placeholder(tf.float32, [None])
    return learn.InputFnOps(x, None, {"x": x})

  def experiment_fn(config, hparams):
    export = learn.make_export_strategy(serving_input_fn, exports_to_keep=1)
    model = learn.Estimator(model_fn, config=config)
    return learn.Experiment(model, input_fn, input_fn, None, 2, 1, export_strategies=export)

  config = learn.RunConfig(model_dir=tmp_path)
  metrics, [folder] = learn.learn_runner.run(experiment_fn, None, schedule, config)
  assert metrics["global_step"] == 2 and len(os.listdir(tmp_path / "export/Servo")) == 1
  assert tf.contrib.predictor.from_saved_model(folder)({"x": [1]})["y"] == [2.25]
  signature = "default_input_alternative:default_output_alternative"
  assert tf.contrib.predictor.from_saved_model(folder, signature)({"x": [1]})["y"] == [2.25]
  experiment_fn(config, None).continuous_eval(delay_secs=0)
  assert (tmp_path / "eval_continuous").is_dir()


def test_validation_waits_between_looks(tmp_path):
  model = learn.Estimator(model_fn, tmp_path, learn.RunConfig(save_checkpoints_steps=1))
  monitor = learn.monitors.ValidationMonitor(
    X, 3 * X, every_n_steps=1, early_stopping_rounds=9, check_interval_secs=1e9
  )
  model.fit(input_fn=input_fn, steps=3, monitors=[monitor])
  assert monitor.best_step == 1


def test_a_constant_input_is_one_batch(tmp_path):
  model = learn.Estimator(model_fn, tmp_path).fit(input_fn=input_fn, steps=1)
  assert [row["y"] for row in model.predict(input_fn=input_fn)] == [1.5, 3]
  stream = model.predict(input_fn=lambda: tf.data.Dataset.from_tensors(X).repeat(2))
  assert len(list(stream)) == 4


def test_a_column_of_labels_and_a_tensor_as_metric(tmp_path):
  def with_rank(x, y, mode):
    return model_fn(x, y, mode)._replace(eval_metric_ops={"rank": tf.constant(y.shape.rank)})

  model = learn.Estimator(with_rank, tmp_path).fit(X, 3 * X[:, None], steps=1)
  assert model.evaluate(X, 3 * X[:, None])["rank"] == 1


def test_vocabulary_processor(tmp_path):
  processor = learn.preprocessing.VocabularyProcessor(4, min_frequency=1)
  ids = list(processor.fit_transform(["b a c a b d", "c c e f f"]))
  assert_array_equal(ids, [[3, 2, 1, 2], [1, 1, 0, 4]])
  processor.save(tmp_path / "vocabulary")
  restored = learn.preprocessing.VocabularyProcessor.restore(tmp_path / "vocabulary")
  assert list(restored.reverse(restored.transform(["f, new!"]))) == ["f <UNK> <UNK> <UNK>"]


def test_byte_processor():
  processor = learn.preprocessing.ByteProcessor(3)
  assert list(processor.reverse(processor.transform(["ab", "abé"]))) == ["ab", "ab"]


def test_datasets(tmp_path):
  iris = learn.datasets.load_dataset("iris")
  assert iris.data.shape == (150, 4) and list(np.bincount(iris.target)) == [50] * 3
  (tmp_path / "a.csv").write_bytes(b"\xef\xbb\xbf1,2.5\r\n\r\n0,3\r\n")
  data, target = learn.datasets.base.load_csv_without_header(tmp_path / "a.csv", int, float, 0)
  assert (data.tolist(), target.tolist()) == ([[2.5], [3]], [1, 0])
  with pytest.raises(ValueError, match="header"):
    learn.datasets.base.load_csv_with_header(tmp_path / "a.csv", int, float)
  with pytest.raises(FileNotFoundError, match="Nothing is downloaded"):
    learn.datasets.base.maybe_download("b.csv", tmp_path, "elsewhere")


@pytest.mark.parametrize(
  ("text", "message"),
  [("1,2\n\nn/a,3", "a.csv:3 .*'n/a'"), ("1,2\n3", "a.csv:2 .*1 fields"), ("", "no examples")],
)
def test_a_bad_csv_file_is_named_with_its_line(tmp_path, text, message):
  (tmp_path / "a.csv").write_text(text)
  with pytest.raises(ValueError, match=message):
    learn.datasets.base.load_csv_without_header(tmp_path / "a.csv", int, float)
