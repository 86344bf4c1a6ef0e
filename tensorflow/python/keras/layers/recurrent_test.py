import json

import numpy as np
import pytest

import tensorflow as tf

layers, backend = tf.keras.layers, tf.keras.backend
X = np.random.RandomState(0).randn(2, 4, 3).astype(np.float32)


def run(fetches):
  return backend.get_session().run(fetches)


@pytest.mark.parametrize(
  "make",
  [
    lambda: layers.SimpleRNN(2, go_backwards=True),
    lambda: layers.GRU(2, dropout=0.5, recurrent_dropout=0.5, unroll=True),
    lambda: layers.LSTM(2, dropout=0.5, recurrent_dropout=0.5),
    lambda: layers.CuDNNGRU(2),
    lambda: layers.RNN([layers.LSTMCell(3), layers.GRUCell(2, reset_after=True)]),
    lambda: layers.Bidirectional(layers.CuDNNLSTM(2)),
  ],
)
def test_a_layer_made_from_its_config_skips_masked_steps(make):
  layer = make()
  expected = layer(tf.constant(X[:, :3]))
  assert layer.compute_output_shape(X.shape) == expected.shape
  copy = layers.deserialize(json.loads(json.dumps(layers.serialize(layer))))
  masked = copy(layers.Masking()(tf.constant(np.insert(X[:, :3], 1, 0, axis=1))))
  copy.set_weights(layer.get_weights())
  np.testing.assert_allclose(*run([masked, expected]), atol=1e-6)


def test_a_stateful_layer_goes_on_until_it_is_reset():
  whole, halves = layers.LSTM(2), layers.LSTM(2, stateful=True)
  x = tf.placeholder(tf.float32, [2, None, 3])
  expected, y = whole(tf.constant(X)), halves(x)
  halves.set_weights(whole.get_weights())
  assert [w.name for w in whole.weights] == [
    "lstm/kernel:0",
    "lstm/recurrent_kernel:0",
    "lstm/bias:0",
  ]
  assert whole.get_weights()[2].tolist() == [0, 0, 1, 1, 0, 0, 0, 0]
  step = backend.function([x], [y], halves.updates)
  for _ in range(2):
    step([X[:, :2]])
    np.testing.assert_allclose(step([X[:, 2:]])[0], run(expected), atol=1e-6)
    halves.reset_states()


def test_states_from_other_layers_are_recorded_as_inputs():
  x = tf.keras.Input([None, 3])
  _, *states = layers.LSTM(2, return_state=True)(x)
  decoder = layers.LSTM(2, return_sequences=True)
  assert decoder(x, initial_state=states).shape.as_list() == [None, None, 2]
  assert decoder.input == [x, *states]
  with pytest.raises(ValueError, match="not compatible with `cell.state_size`"):
    layers.GRU(5)(x, initial_state=states[0])


def test_time_distributed_applies_its_layer_to_each_step():
  layer = layers.TimeDistributed(layers.Dense(2))
  y = layer(tf.placeholder_with_default(X, [None, None, 3]))
  assert y.shape.as_list() == [None, None, 2]
  np.testing.assert_allclose(run(y), X @ layer.get_weights()[0], atol=1e-6)


@pytest.mark.parametrize("data_format", ["channels_last", "channels_first"])
def test_a_convolutional_lstm_on_one_pixel_is_an_lstm(data_format):
  plain, convolutional = layers.LSTM(2), layers.ConvLSTM2D(2, 1, data_format=data_format)
  images = X[..., None, None] if data_format == "channels_first" else X[:, :, None, None]
  outputs = plain(tf.constant(X)), tf.squeeze(convolutional(tf.constant(images)))
  convolutional.set_weights(
    [w.reshape(v.shape.as_list()) for w, v in zip(plain.get_weights(), convolutional.weights)]
  )
  np.testing.assert_allclose(*run(outputs), atol=1e-6)
