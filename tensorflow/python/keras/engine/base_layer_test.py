import numpy as np
import pytest

import tensorflow as tf

K, layers = tf.keras.backend, tf.keras.layers


class Block(layers.Layer):
  def __init__(self):
    super().__init__()
    self.gain = self.add_weight("gain", initializer="ones")
    self.steps = []
    self.steps.append(layers.Dense(2, kernel_regularizer="l2", activity_regularizer="l1"))
    self.named = {"norm": layers.BatchNormalization()}

  def call(self, inputs, training=None):
    return self.named["norm"](self.steps[0](inputs)) * self.gain


def test_state_is_gathered_from_containers():
  block = Block()
  block(tf.ones([2, 3]))
  stems = [weight.op.name.rpartition("/")[2] for weight in block.weights]
  assert stems == ["gain", "kernel", "bias", "gamma", "beta", "moving_mean", "moving_variance"]
  assert (len(block.losses), len(block.updates), block.count_params()) == (2, 2, 17)
  assert [edge.name for edge in block._checkpoint_dependencies] == ["gain", "steps", "named"]
  block.trainable = False
  assert (block.trainable_weights, block.updates, block.steps[0].trainable) == ([], [], False)


def test_losses_and_updates_belong_to_their_call():
  block, first, second = Block(), tf.ones([2, 3]), tf.ones([2, 3])
  block(first)
  block(second)
  assert block.get_updates_for(second) == block.updates[2:]
  assert block.get_losses_for(first) + block.get_losses_for(None) == block.losses[::2]


def test_training_reaches_the_layers_within():
  block = Block()
  block(tf.ones([2, 3]), training=False)
  assert not block.updates


def test_calls_on_inputs_are_recorded():
  x, layer = tf.keras.Input([3]), layers.Dense(2)
  y, _ = layer(x), layer(x)
  assert y._keras_history == (layer, 0, 0)
  assert (layer.input, layer.output, layer.output_shape) == (x, y, (None, 2))
  assert len(layer.inbound_nodes) == 2
  assert tf.keras.utils.get_source_inputs(y) == [x]
  with pytest.raises(AttributeError, match="not connected"):
    _ = layers.Dense(2).output


def test_plain_ops_between_layers_become_layers():
  scaled = tf.keras.Input([2]) * [2, 3]
  layers.Dense(1)(scaled)
  again = layers.deserialize(layers.serialize(scaled._keras_history.layer))
  np.testing.assert_array_equal(K.eval(again(tf.ones([1, 2]))), [[2, 3]])


def test_masks_travel_with_tensors():
  embedded = layers.Embedding(3, 1, mask_zero=True, weights=[np.c_[[9, 1, 2]]])(
    np.array([[1, 2, 0]])
  )
  assert K.eval(layers.GlobalAveragePooling1D()(layers.Dropout(0.5)(embedded))) == [[1.5]]


def test_weights_are_checked_when_set():
  layer = layers.Dense(2, use_bias=False)
  layer.build([None, 3])
  with pytest.raises(ValueError, match="expecting 1 weights"):
    layer.set_weights([])
  with pytest.raises(ValueError, match=r"\(3, 2\) not compatible"):
    layer.set_weights([np.ones([2, 2])])
  with pytest.raises(ValueError, match="expected axis -1 of input shape to have value 3"):
    layer(tf.ones([1, 4]))
