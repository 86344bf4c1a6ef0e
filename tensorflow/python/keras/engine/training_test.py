"""Training on each kind of data, with callbacks."""

import csv

import numpy as np
import pytest

import tensorflow as tf

keras, layers, callbacks = tf.keras, tf.keras.layers, tf.keras.callbacks
X = np.random.RandomState(0).rand(8, 3).astype(np.float32)
Y = X.sum(1, keepdims=True)


def _linear(optimizer=None, **options):
  model = keras.Sequential([layers.Dense(1, None, False, "zeros", input_shape=(3,))])
  model.compile(optimizer or keras.optimizers.SGD(0.1), "mse", **options)
  return model


class _Halves(keras.utils.Sequence):
  passes = 0

  def __len__(self):
    return 2

  def __getitem__(self, index):
    return X[index * 4 :][:4], Y[index * 4 :][:4]

  def on_epoch_end(self):
    self.passes += 1


def _dataset():
  return tf.data.Dataset.from_tensor_slices((X, Y)).batch(4)


@pytest.mark.parametrize(
  "arguments",
  [
    lambda: {"x": X, "y": Y[:, 0], "batch_size": 4},
    lambda: {"x": X.tolist(), "y": Y.tolist(), "batch_size": 4, "steps_per_epoch": 2},
    lambda: {"x": _Halves()},
    lambda: {"x": _Halves(), "workers": 0},
    lambda: {"x": _Halves(), "workers": 2, "use_multiprocessing": True},
    lambda: {"x": (_Halves()[i % 2] for i in range(99)), "steps_per_epoch": 2},
    lambda: {"x": _dataset()},
    lambda: {"x": _dataset().repeat().make_one_shot_iterator(), "steps_per_epoch": 2},
    lambda: dict(
      zip("xy", _dataset().repeat().make_one_shot_iterator().get_next()), steps_per_epoch=2
    ),
  ],
)
def test_every_kind_of_data_takes_the_same_steps(arguments):
  expected = np.zeros((3, 1))
  for x, y in [*_Halves()] * 2:
    expected -= 0.1 * 2 * x.T @ (x @ expected - y) / 4
  model = _linear()
  model.fit(**arguments(), epochs=2, verbose=0, shuffle=False)
  np.testing.assert_allclose(model.get_weights()[0], expected, 1e-5)


def test_a_sequence_hears_of_each_epoch_and_errors_reach_the_caller():
  model, sequence = _linear(tf.train.AdamOptimizer()), _Halves()
  model.fit_generator(sequence, epochs=3, verbose=0)
  assert sequence.passes == 3
  with pytest.raises(ZeroDivisionError):
    model.fit((1 / n for n in [0]), verbose=0)


def test_training_stops_when_the_data_runs_out():
  assert _linear().fit(_dataset(), steps_per_epoch=2, epochs=5, verbose=0).epoch == [0]


def test_sample_weights_count_in_the_loss_and_the_weighted_metrics():
  model, weights = _linear(metrics=["mae"], weighted_metrics=["mae"]), np.arange(8.0)
  expected = np.mean(Y[:, 0] ** 2 * weights), Y.mean(), np.average(Y[:, 0], weights=weights)
  np.testing.assert_allclose(model.evaluate(X, Y, 3, 0, weights), expected, 1e-5)


def test_freezing_counts_from_the_next_compile():
  model = _linear()
  model.trainable = False
  model.train_on_batch(X, Y)
  assert (before := model.get_weights()[0]).all()
  model.compile("sgd", "mse")
  model.train_on_batch(X, Y)
  np.testing.assert_array_equal(model.get_weights()[0], before)


def test_repeated_use_does_not_enlarge_the_graph():
  model, dataset = _linear(metrics=["mae"]), _dataset()
  model.fit(dataset, validation_data=dataset, verbose=0)
  tf.get_default_graph().finalize()
  assert len(model.fit(dataset, validation_data=dataset, verbose=0).history) == 4


@pytest.mark.parametrize(
  ("x", "y", "options", "message"),
  [
    (X[:, :2], Y, {}, r"expected dense_input to have shape \(3,\)"),
    (X, Y[:5], {}, "same number of samples"),
    ([X, X], Y, {}, "Expected to see 1 array"),
    (X[:0], Y[:0], {}, "empty"),
    (X, Y, {"sample_weight": Y[:3, 0]}, "sample_weight array with shape"),
    (X, Y * 0, {"class_weight": {1: 2.0}}, "must contain all classes"),
    (_Halves(), None, {"validation_split": 0.5}, "validation_split"),
  ],
)
def test_bad_data_is_named(x, y, options, message):
  with pytest.raises(ValueError, match=message):
    _linear().fit(x, y, verbose=0, **options)


def test_progress_is_printed(capsys):
  model = _linear()
  model.fit(X, Y, 2, 2, validation_split=0.25)
  model.predict(_dataset(), verbose=1)
  text = capsys.readouterr().out
  assert text.startswith("Train on 6 samples, validate on 2 samples\nEpoch 1/2\n")
  assert f"6/6 [{'=' * 30}]" in text
  assert f"val_loss: {model.history.history['val_loss'][1]:.4f}" in text
  assert f"2/2 [{'=' * 30}]" in text


def test_callbacks_steer_and_record(tmp_path):
  model, scores = _linear(), iter([3, 1, 2, 2, 2, 2])
  listeners = [
    callbacks.LambdaCallback(on_epoch_end=lambda _, logs: logs.update(score=next(scores))),
    callbacks.ModelCheckpoint(tmp_path / "{epoch}.h5", "score", save_best_only=True),
    callbacks.ReduceLROnPlateau("score", 0.5, patience=1),
    callbacks.EarlyStopping("score", patience=2, restore_best_weights=True),
    callbacks.CSVLogger(tmp_path / "log.csv"),
    callbacks.TensorBoard(tmp_path, histogram_freq=1, write_images=True),
  ]
  history = model.fit(X, Y, epochs=6, verbose=0, callbacks=listeners).history
  np.testing.assert_allclose(history["lr"], [0.1, 0.1, 0.1, 0.05], 1e-6)
  assert sorted(path.name for path in tmp_path.glob("*.h5")) == ["1.h5", "2.h5"]
  best = keras.models.load_model(tmp_path / "2.h5")
  np.testing.assert_array_equal(best.get_weights(), model.get_weights())
  rows = csv.DictReader((tmp_path / "log.csv").read_text().splitlines())
  assert [row["score"] for row in rows] == ["3", "1", "2", "2"]
  events = tf.train.summary_iterator(str(next(tmp_path.glob("events*"))))
  tags = {value.tag for event in events for value in event.summary.value}
  assert {"epoch_loss", "dense/kernel_0"} <= tags
  assert '"dense/MatMul"' in (tmp_path / "timeline-2.json").read_text()


def test_a_scheduled_rate_can_diverge_and_be_stopped():
  listeners = [callbacks.LearningRateScheduler(lambda epoch: 1e30), callbacks.TerminateOnNaN()]
  assert _linear().fit(X, Y, epochs=9, verbose=0, callbacks=listeners).epoch == [0, 1]


def test_a_batch_that_resets_the_metrics_counts_alone():
  model = tf.keras.Sequential([tf.keras.layers.Activation("linear", input_shape=(1,))])
  model.compile("sgd", "mse", ["mae"])
  calls = [(100, True), (1, False), (3, False), (8, True)]
  errors = [model.test_on_batch([[x]], [[0]], reset_metrics=reset)[1] for x, reset in calls]
  assert errors == [100, 1, 2, 8]


def test_no_samples_have_no_predictions():
  model = tf.keras.Sequential([tf.keras.layers.Dense(2, input_shape=(3,))])
  assert model.predict(np.zeros([0, 3])).shape == (0, 2)
