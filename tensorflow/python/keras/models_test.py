"""Building, describing and copying models."""

import numpy as np
import pytest

import tensorflow as tf

keras, layers = tf.keras, tf.keras.layers
X = np.random.RandomState(0).rand(6, 3).astype(np.float32)


def _branching():
  a, b = keras.Input((3,), name="a"), keras.Input((3,), name="b")
  tower = keras.Sequential([layers.Dense(3, input_shape=(3,))], name="tower")
  shared = layers.Dense(3, name="shared")
  joined = layers.Add(name="join")([shared(layers.ReLU(name="r")(shared(tower(a)))), tower(b)])
  return keras.Model([a, b], [joined * 2, shared(b)])


@pytest.mark.parametrize(
  "copy", [keras.models.clone_model, lambda m: keras.models.model_from_json(m.to_json())]
)
def test_a_copy_has_the_same_layers_and_outputs(copy):
  model = _branching()
  other = copy(model)
  other.set_weights(model.get_weights())
  assert [x.name for x in other.layers] == [x.name for x in model.layers]
  assert not set(map(id, other.weights)) & set(map(id, model.weights))
  np.testing.assert_allclose(other.predict([X, -X]), model.predict({"a": X, "b": -X}), 1e-6)
  assert model.compute_output_shape([(5, 3), (5, 3)]) == [[5, 3], [5, 3]]


def test_graph_mistakes_are_named():
  a, b = keras.Input((3,)), keras.Input((3,), name="forgotten")
  with pytest.raises(ValueError, match="Graph disconnected.*forgotten"):
    keras.Model(a, layers.add([a, b]))
  with pytest.raises(ValueError, match='"twin" is used 2 times'):
    keras.Model(a, layers.Dense(1, name="twin")(layers.Dense(1, name="twin")(a)))
  with pytest.raises(ValueError, match="must come from `tf.keras.Input`"):
    keras.Model(tf.zeros([1]), a)
  with pytest.raises(TypeError, match="instance of class Layer"):
    keras.Sequential([len])


def test_sequential_grows_and_shrinks():
  model = keras.Sequential([keras.Input((3,)), layers.Dense(4)])
  assert model.predict(X).shape == (6, 4)
  model.add(layers.Dense(1))
  assert model.predict_classes(X).shape == (6, 1)
  model.pop()
  assert model.output_shape == (None, 4)
  assert model.predict(X).shape == (6, 4)
  assert keras.Sequential.from_config(model.get_config()).input_shape == (None, 3)


@pytest.mark.parametrize("batch", [[[1, 2, 3]], [[[1, 2, 3]]], [[X[0]]], [X[:1]]])
def test_a_batch_may_be_given_in_lists(batch):
  assert keras.Sequential([layers.Dense(2, input_dim=3)]).predict(batch).shape == (1, 2)


def test_summary_needs_a_built_model():
  model, lines = keras.Sequential([layers.Dense(500, name="wide")]), []
  with pytest.raises(ValueError, match="not yet been built"):
    model.summary()
  model.build((None, 3))
  model.summary(print_fn=lines.append)
  assert lines[4].split() == ["wide", "(Dense)", "multiple", "2000"]
  assert "Total params: 2,000" in lines


def test_added_losses_and_metrics_follow_a_nested_and_copied_model():
  x = keras.Input((3,))
  inner = keras.Model(x, layers.Activation("linear")(x))
  inner.add_loss(tf.reduce_mean(inner.output))
  inner.add_metric(tf.reduce_max(inner.output), "mean", "peak")
  y = keras.Input((3,))
  outer = keras.Model(y, keras.models.model_from_json(inner.to_json())(y * 2))
  outer.compile("sgd")
  assert outer.metrics_names == ["loss", "peak"]
  np.testing.assert_allclose(outer.evaluate(X, verbose=0), [2 * X.mean(), 2 * X.max()], 1e-5)


def test_a_subclass_gets_the_learning_phase():
  class Phased(keras.Model):
    def __init__(self):
      super().__init__()
      self.scale = self.add_weight("scale", [], initializer="ones")

    def call(self, inputs, training=None):
      return keras.backend.in_train_phase(inputs["x"] * 0, inputs["x"], training) * self.scale

  model = Phased()
  model.compile("sgd", "mae")
  assert model.train_on_batch({"x": X}, X) == pytest.approx(X.mean())
  assert model.test_on_batch({"x": X}, X) == 0


def test_the_other_import_paths():
  from tensorflow.contrib.keras.layers import Dense
  from tensorflow.python.keras import Model, __version__
  from tensorflow.python.keras.callbacks import History
  from tensorflow.python.keras.models import load_model

  assert (Dense, Model, History) == (layers.Dense, keras.Model, keras.callbacks.History)
  assert (load_model, __version__) == (keras.models.load_model, keras.__version__)
