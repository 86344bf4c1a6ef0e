"""The classic two-convolution network."""

import math
from collections.abc import Sequence

import tensorflow as tf


def _parameters(shape: Sequence[int]) -> tuple[tf.Variable, tf.Variable]:
  """Returns a layer's weights, scaled so that activations keep their size, and its biases."""
  initializer = tf.truncated_normal_initializer(stddev=math.prod(shape[:-1]) ** -0.5)
  weights = tf.get_variable("weights", shape, initializer=initializer)
  return weights, tf.get_variable("biases", shape[-1:], initializer=tf.zeros_initializer())


def _convolve_and_pool(x: tf.Tensor, channels: int, name: str) -> tf.Tensor:
  with tf.variable_scope(name):
    weights, biases = _parameters([5, 5, int(x.shape[-1]), channels])
    x = tf.nn.conv2d(x, weights, strides=[1, 1, 1, 1], padding="SAME")
    x = tf.nn.relu(tf.nn.bias_add(x, biases))
    return tf.nn.max_pool(x, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="SAME")


def _dense(x: tf.Tensor, units: int, name: str) -> tf.Tensor:
  with tf.variable_scope(name):
    weights, biases = _parameters([int(x.shape[-1]), units])
    return tf.nn.bias_add(tf.matmul(x, weights), biases)


class Classifier:
  """The way from images to classes, built in the default graph."""

  def __init__(self, image_shape: Sequence[int], classes: int) -> None:
    self.images = tf.placeholder(tf.uint8, [None, *image_shape], name="images")
    with tf.name_scope("scale"):
      x = tf.expand_dims(tf.cast(self.images, tf.float32) / 127.5 - 1, -1)
    x = _convolve_and_pool(x, 32, "conv1")
    x = _convolve_and_pool(x, 64, "conv2")
    x = tf.reshape(x, [-1, x.shape[1:].num_elements()], name="flatten")
    x = tf.nn.relu(_dense(x, 1024, "hidden"))
    self.logits = _dense(x, classes, "logits")
    self.predictions = tf.argmax(self.logits, axis=1, name="predictions")


class Network(Classifier):
  """The classifier with its training step."""

  def __init__(self, image_shape: Sequence[int], classes: int) -> None:
    super().__init__(image_shape, classes)
    self.labels = tf.placeholder(tf.int32, [None], name="labels")
    self.learning_rate = tf.placeholder(tf.float32, [], name="learning_rate")
    with tf.name_scope("loss"):
      self.loss = tf.reduce_mean(
        tf.nn.sparse_softmax_cross_entropy_with_logits(labels=self.labels, logits=self.logits)
      )
    self.global_step = tf.train.create_global_step()
    self.step = tf.train.AdamOptimizer(self.learning_rate).minimize(self.loss, self.global_step)
