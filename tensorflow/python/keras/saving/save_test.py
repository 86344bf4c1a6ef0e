"""Models and weights in files."""

import shutil
import sys

import numpy as np
import pytest

import tensorflow as tf

keras, layers = tf.keras, tf.keras.layers
X = np.random.RandomState(0).rand(6, 3).astype(np.float32)


def _model(loss="mse", units=3, **shape):
  stack = [layers.Dense(4, name="first", **shape), layers.BatchNormalization(), layers.Dense(units)]
  model = keras.Sequential(stack)
  schedule = keras.optimizers.schedules.ExponentialDecay(0.1, 1, 0.5)
  model.compile(keras.optimizers.Adam(schedule), loss, [keras.metrics.MeanAbsoluteError()])
  return model


def _assert_train_alike(a, b):
  for _ in range(2):
    np.testing.assert_allclose(a.train_on_batch(X, X), b.train_on_batch(X, X), 1e-5)


@pytest.mark.parametrize("shape", [{}, {"input_shape": (3,)}])
def test_a_loaded_model_trains_on_as_it_would_have(tmp_path, shape):
  def cubic(y_true, y_pred):
    return abs(y_true - y_pred) ** 3

  model = _model(cubic, **shape)
  model.train_on_batch(X, X)
  model.save(tmp_path / "my model.h5")
  with pytest.raises(ValueError, match="Unknown loss function: cubic"):
    keras.models.load_model(tmp_path / "my model.h5").train_on_batch(X, X)
  _assert_train_alike(model, keras.models.load_model(tmp_path / "my model.h5", {"cubic": cubic}))


def test_a_checkpoint_reaches_variables_that_are_made_later(tmp_path):
  model, other = _model(), _model()
  model.train_on_batch(X, X)
  model.save_weights(tmp_path / "run/ckpt")
  status = other.load_weights(tf.train.latest_checkpoint(str(tmp_path / "run")))
  shutil.rmtree(tmp_path / "run")
  _assert_train_alike(model, other)
  status.assert_consumed()


def test_checkpoint_keys_are_tensorflows(tmp_path):
  model = _model(input_shape=(3,))
  model.train_on_batch(X, X)
  model.save_weights(tmp_path / "ckpt")
  keys = {key.partition("/.ATTRIBUTES")[0] for key, _ in tf.train.list_variables(str(tmp_path))}
  slot = "layer_with_weights-2/bias/.OPTIMIZER_SLOT/optimizer/m"
  assert {"layer_with_weights-1/moving_mean", "optimizer/iter", "optimizer/beta_1", slot} <= keys


def test_weights_that_do_not_fit_change_nothing_unless_matched_by_name(tmp_path):
  model, other = _model(input_shape=(3,)), _model(units=2, input_shape=(3,))
  model.save_weights(tmp_path / "w.h5")
  before = other.get_weights()[0]
  with pytest.raises(ValueError, match="incompatible"):
    other.load_weights(tmp_path / "w.h5")
  np.testing.assert_array_equal(other.get_weights()[0], before)
  other.load_weights(tmp_path / "w.h5", by_name=True)
  np.testing.assert_array_equal(other.get_weights()[0], model.get_weights()[0])


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
  model, path = _model(input_shape=(3,)), tmp_path / "w.h5"
  path.write_bytes(b"old")
  monkeypatch.setattr("h5py.Group.create_dataset", lambda *_, **__: 1 / 0)
  with pytest.raises(ZeroDivisionError):
    model.save(path)
  assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
  monkeypatch.setitem(sys.modules, "h5py", None)
  with pytest.raises(ImportError, match="h5py"):
    model.save(path)


def test_weights_outside_layers_are_saved(tmp_path):
  model = keras.Sequential([layers.Dense(1, input_dim=3)])
  scale = model.add_weight("scale", [], initializer="ones")
  model.save_weights(tmp_path / "w.h5")
  keras.backend.set_value(scale, 5)
  model.load_weights(tmp_path / "w.h5")
  assert keras.backend.get_value(scale) == 1


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(("kind", "options"), [("LSTM", {}), ("GRU", {"reset_after": True})])
def test_recurrent_layers_load_their_cudnn_twins(tmp_path, kind, options, direction):
  twins = [
    getattr(layers, f"CuDNN{kind}")(4, bias_initializer="normal"),
    getattr(layers, kind)(4, recurrent_activation="sigmoid", bias_initializer="normal", **options),
  ]
  saved, loaded = (
    keras.Sequential([layers.Bidirectional(twin, input_shape=(2, 3))])
    for twin in twins[::direction]
  )
  saved.save_weights(tmp_path / "a.h5")
  loaded.load_weights(tmp_path / "a.h5")
  x = X.reshape(3, 2, 3)
  np.testing.assert_allclose(loaded.predict(x), saved.predict(x), atol=1e-6)


@pytest.mark.parametrize("name", ["RMSprop", "Adam"])
def test_an_optimizer_of_keras_2_2_keeps_its_state(tmp_path, name):
  model = keras.Sequential([layers.Dense(3, input_shape=(3,))])
  model.compile(name, "mse")
  model.train_on_batch(X, X)
  model.save(tmp_path / "a.h5")
  with pytest.importorskip("h5py").File(tmp_path / "a.h5", "r+") as file:
    settings = file.attrs["training_config"]
    file.attrs["training_config"] = settings.replace("learning_rate", "lr")
    group = file["optimizer_weights"]
    group["unused"] = np.zeros(1)
    names = list(group.attrs["weight_names"])
    group.attrs["weight_names"] = names[1:] if name == "RMSprop" else [*names, b"unused", b"unused"]
  keras.models.load_model(tmp_path / "a.h5").save(tmp_path / "b.h5")
  _assert_train_alike(keras.models.load_model(tmp_path / "b.h5"), model)
