import json

import numpy as np
import pytest

import tensorflow as tf

K, L = tf.keras.backend, tf.keras.layers
rng = np.random.default_rng(0)
SEQUENCES, IMAGES, VOLUMES = (
  rng.normal(size=s) for s in [(2, 6, 3), (2, 6, 5, 3), (2, 4, 5, 4, 3)]
)
PAIR = [SEQUENCES, SEQUENCES[::-1]]


def softmax(x):
  return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def windows(x, size):
  return np.lib.stride_tricks.sliding_window_view(x, size, range(1, 1 + len(size)))


def causal(x, kernel, bias):
  return (
    np.einsum("btcw,wcf->btf", windows(np.pad(x, [(0, 0), (2, 0), (0, 0)]), [3]), kernel) + bias
  )


def depthwise(x, kernel):
  return np.einsum("bhwcij,ijcm->bhwcm", windows(x, [2, 2]), kernel).reshape(2, 5, 4, -1)


def transposed(x, kernel, bias):
  return np.einsum("bhwc,ijfc->bhiwjf", x, kernel).reshape(2, 12, 10, -1) + bias


def local(x, kernel, bias):
  return np.einsum("btcw,twcf->btf", windows(x, [2]), kernel.reshape(5, 2, 3, -1)) + bias


def local_dense(x, kernel, bias):
  return local(x, np.stack([kernel[t : t + 2, :, t] for t in range(5)]), bias)


def standardized(x, gamma, beta):
  return (x - x.mean(-1, keepdims=True)) / (x.var(-1, keepdims=True) + 1e-3) ** 0.5 * gamma + beta


def additive(x, scale):
  return softmax(np.tanh(x[0][:, :, None] + x[1][:, None]) @ scale) @ x[1]


CASES = [
  (lambda: L.Dense(2, "tanh"), SEQUENCES, lambda x, w, b: np.tanh(x @ w + b)),
  (lambda: L.Conv1D(2, 3, padding="causal"), SEQUENCES, causal),
  (lambda: L.Conv3D(2, 1), VOLUMES, lambda x, w, b: x @ w[0, 0, 0] + b),
  (lambda: L.Conv2DTranspose(2, 2, 2), IMAGES, transposed),
  (lambda: L.DepthwiseConv2D(2, depth_multiplier=2), IMAGES, lambda x, w, b: depthwise(x, w) + b),
  (lambda: L.SeparableConv2D(2, 2), IMAGES, lambda x, d, p, b: depthwise(x, d) @ p[0, 0] + b),
  (lambda: L.LocallyConnected1D(2, 2), SEQUENCES, local),
  (lambda: L.LocallyConnected1D(2, 2, implementation=2), SEQUENCES, local_dense),
  (lambda: L.MaxPool1D(), SEQUENCES, lambda x: x.reshape(2, 3, 2, 3).max(2)),
  (lambda: L.AvgPool2D(2, 1), IMAGES, lambda x: windows(x, [2, 2]).mean((-1, -2))),
  (lambda: L.GlobalMaxPool3D("channels_first"), VOLUMES, lambda x: x.max((2, 3, 4))),
  (lambda: L.ZeroPadding1D((1, 2)), SEQUENCES, lambda x: np.pad(x, [(0, 0), (1, 2), (0, 0)])),
  (lambda: L.Cropping2D(((1, 0), (1, 2))), IMAGES, lambda x: x[:, 1:, 1:-2]),
  (lambda: L.UpSampling2D((2, 3)), IMAGES, lambda x: x.repeat(2, 1).repeat(3, 2)),
  (lambda: L.UpSampling1D(), SEQUENCES, lambda x: x.repeat(2, 1)),
  (lambda: L.Flatten("channels_first"), SEQUENCES, lambda x: x.swapaxes(1, 2).reshape(2, -1)),
  (lambda: L.Reshape((-1, 2)), SEQUENCES, lambda x: x.reshape(2, -1, 2)),
  (lambda: L.Permute((2, 1)), SEQUENCES, lambda x: x.swapaxes(1, 2)),
  (lambda: L.ReLU(1, 0.5), SEQUENCES, lambda x: np.where(x > 0, np.minimum(x, 1), x / 2)),
  (lambda: L.PReLU(shared_axes=1), SEQUENCES, lambda x, a: np.where(x > 0, x, a * x)),
  (lambda: L.ELU(2), SEQUENCES, lambda x: np.where(x > 0, x, 2 * np.expm1(x))),
  (lambda: L.Activation("softmax"), SEQUENCES, softmax),
  (lambda: L.LayerNormalization(), SEQUENCES, standardized),
  (lambda: L.Lambda(lambda x, n: x[:, :n], arguments={"n": 2}), SEQUENCES, lambda x: x[:, :2]),
  (lambda: L.Lambda(K.abs, (6, 3)), SEQUENCES, np.abs),
  (lambda: L.Average(), PAIR, lambda x: np.mean(x, 0)),
  (lambda: L.Subtract(), PAIR, lambda x: x[0] - x[1]),
  (lambda: L.Concatenate(1), PAIR, lambda x: np.concatenate(x, 1)),
  (lambda: L.Dot(1), PAIR, lambda x: x[0].swapaxes(1, 2) @ x[1]),
  (lambda: L.Attention(), PAIR, lambda x: softmax(x[0] @ x[1].swapaxes(1, 2)) @ x[1]),
  (lambda: L.AdditiveAttention(), PAIR, additive),
]


@pytest.mark.parametrize(("make", "data", "reference"), CASES)
def test_values_and_shapes_after_a_round_trip_through_json(make, data, reference):
  layer = L.deserialize(json.loads(json.dumps(L.serialize(make()))))
  inputs = tf.nest.map_structure(lambda x: L.Input(x.shape[1:]), data)
  outputs = layer(inputs)
  weights = [np.random.default_rng(1).normal(size=K.int_shape(w)) for w in layer.weights]
  layer.set_weights(weights)
  expected = reference(data, *weights)
  np.testing.assert_allclose(K.function(inputs, outputs)(data), expected, 1e-4, 1e-4)
  predicted = layer.compute_output_shape(tf.nest.map_structure(K.int_shape, inputs))
  assert predicted.as_list() == outputs.shape.as_list() == [None, *expected.shape[1:]]


@pytest.mark.parametrize(
  ("make", "variance"),
  [
    (lambda: L.Dropout(0.5), 1),
    (lambda: L.SpatialDropout1D(0.5), 1),
    (lambda: L.GaussianNoise(0.5), 0.25),
    (lambda: L.GaussianDropout(0.2), 0.25),
  ],
)
def test_noise_keeps_the_mean_and_is_for_training_only(make, variance):
  tf.set_random_seed(0)
  run = K.function([K.learning_phase()], make()(tf.ones([100, 2, 100])))
  assert (run([False]) == 1).all()
  noisy = run([True])
  np.testing.assert_allclose([noisy.mean(), noisy.var()], [1, variance], atol=0.05)


def test_custom_classes_must_be_named():
  class Double(L.Layer):
    pass

  stored = L.serialize(Double())
  with pytest.raises(ValueError, match="Unknown layer: Double"):
    L.deserialize(stored)
  with tf.keras.utils.custom_object_scope({"Double": Double}):
    assert isinstance(L.deserialize(stored), Double)


def test_bytecode_of_another_python_is_refused():
  config = L.Lambda(lambda x: x, name="same").get_config() | {"function": ("4wEAAAAA", None, None)}
  with pytest.raises(ValueError, match=r"same .* another version of Python"):
    L.Lambda.from_config(config)


def test_rare_options_survive_a_config():
  layers = tf.keras.layers
  for layer, key in [
    (layers.AlphaDropout(0.5, seed=1), "seed"),
    (layers.StackedRNNCells([layers.GRUCell(1)], reverse_state_order=True), "reverse_state_order"),
  ]:
    assert getattr(type(layer).from_config(layer.get_config()), key) == 1
