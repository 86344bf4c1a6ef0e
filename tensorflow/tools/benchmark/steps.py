"""Whole steps. Each function builds a graph, and returns what to fetch and what to feed."""

from __future__ import annotations

from typing import Any

import numpy as np

import tensorflow as tf


def _layer(*shape: int) -> tuple[tf.Variable, tf.Variable]:
  return tf.Variable(tf.truncated_normal(shape, stddev=0.03)), tf.Variable(tf.zeros(shape[-1:]))


def _classify(images: tf.Tensor, x: tf.Tensor, widths: list[int], batch: int) -> tuple[Any, Any]:
  for width in widths:
    x = tf.nn.relu(tf.nn.xw_plus_b(x, *_layer(int(x.shape[1]), width)))
  logits = tf.nn.xw_plus_b(x, *_layer(widths[-1], 10))
  labels = tf.placeholder(tf.int32, [None])
  losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
  loss = tf.reduce_mean(losses)
  random = np.random.RandomState(0)
  feed = {
    images: random.rand(batch, 784).astype(np.float32),
    labels: random.randint(0, 10, batch).astype(np.int32),
  }
  return [loss, tf.train.AdamOptimizer(1e-4).minimize(loss)], feed


def one_addition() -> tuple[Any, Any]:
  x = tf.placeholder(tf.float32, [])
  return x + 1, {x: np.array(2, np.float32)}


def thousand_small_ops() -> tuple[Any, Any]:
  x = y = tf.placeholder(tf.float32, [32])
  for offset in np.linspace(0, 1, 250 * 32, dtype=np.float32).reshape(250, 32):
    y += tf.tanh(y - offset) * (offset / 100)
  return y, {x: np.ones(32, np.float32)}


def thousand_iterations() -> tuple[Any, Any]:
  x = tf.placeholder(tf.float32, [32])
  results = tf.while_loop(lambda i, _: i < 1000, lambda i, y: (i + 1, tf.tanh(y + x)), (0, x))
  return results[1], {x: np.ones(32, np.float32)}


def perceptron() -> tuple[Any, Any]:
  images = tf.placeholder(tf.float32, [None, 784])
  return _classify(images, images, [256, 256], batch=128)


def convolutional_network() -> tuple[Any, Any]:
  images = tf.placeholder(tf.float32, [None, 784])
  x = tf.reshape(images, [-1, 28, 28, 1])
  for channels in (32, 64):
    weights, biases = _layer(5, 5, int(x.shape[3]), channels)
    x = tf.nn.relu(tf.nn.bias_add(tf.nn.conv2d(x, weights, [1, 1, 1, 1], "SAME"), biases))
    x = tf.nn.max_pool(x, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
  return _classify(images, tf.reshape(x, [-1, 7 * 7 * 64]), [1024], batch=64)


def lstm_language_model() -> tuple[Any, Any]:
  """Two layers of 200 units, on 20 sequences of 20 words out of 10,000."""
  words = tf.placeholder(tf.int32, [None, None])
  x = tf.nn.embedding_lookup(tf.get_variable("embedding", [10000, 200]), words[:, :-1])
  cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(200) for _ in range(2)])
  outputs, _ = tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)
  logits = tf.nn.xw_plus_b(tf.reshape(outputs, [-1, 200]), *_layer(200, 10000))
  labels = tf.reshape(words[:, 1:], [-1])
  losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
  loss = tf.reduce_mean(losses)
  feed = {words: np.random.RandomState(0).randint(0, 10000, [20, 21]).astype(np.int32)}
  return [loss, tf.train.GradientDescentOptimizer(0.1).minimize(loss)], feed


def resnet_50() -> tuple[Any, Any]:
  from tensorflow.contrib import slim
  from tensorflow.contrib.slim.nets import resnet_v1

  images, labels = tf.placeholder(tf.float32, [8, 224, 224, 3]), tf.placeholder(tf.int32, [8])
  with slim.arg_scope(resnet_v1.resnet_arg_scope()):
    logits, _ = resnet_v1.resnet_v1_50(images, 1000)
  tf.losses.sparse_softmax_cross_entropy(labels, tf.squeeze(logits, [1, 2]))
  optimizer = tf.train.MomentumOptimizer(1e-3, 0.9)
  random = np.random.RandomState(0)
  feed = {
    images: random.rand(8, 224, 224, 3).astype(np.float32),
    labels: random.randint(0, 1000, 8).astype(np.int32),
  }
  return slim.learning.create_train_op(tf.losses.get_total_loss(), optimizer), feed


CASES = {
  case.__name__: case
  for case in (
    one_addition,
    thousand_small_ops,
    thousand_iterations,
    perceptron,
    convolutional_network,
    resnet_50,
    lstm_language_model,
  )
}
