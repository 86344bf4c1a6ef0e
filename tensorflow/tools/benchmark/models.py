"""Models unlike those that the compiler was tuned on. TensorFlow 2 can run them too."""

from __future__ import annotations

from typing import Any

import numpy as np

import tensorflow.compat.v1 as tf

_RANDOM = np.random.RandomState(0)


def _weights(*shape: int) -> tf.Variable:
  return tf.Variable(tf.random_normal(shape, stddev=float(np.prod(shape[:-1])) ** -0.5))


def _fed(*shape: int) -> tuple[tf.Tensor, dict[tf.Tensor, np.ndarray]]:
  x = tf.placeholder(tf.float32, (None, *shape[1:]))
  return x, {x: _RANDOM.randn(*shape).astype(np.float32)}


def _trained(output: tf.Tensor) -> Any:
  loss = tf.reduce_mean(tf.square(output - 0.5))
  return [loss, tf.train.AdamOptimizer(1e-4).minimize(loss)]


def _normalized(x: tf.Tensor, is_training: bool) -> tf.Tensor:
  scale, offset = (tf.Variable(tf.fill([int(x.shape[3])], value)) for value in (1.0, 0.0))
  moments = () if is_training else (offset, scale)
  return tf.nn.relu6(tf.nn.fused_batch_norm(x, scale, offset, *moments, is_training=is_training)[0])


def _mobilenet(x: tf.Tensor, is_training: bool) -> tf.Tensor:
  x = _normalized(tf.nn.conv2d(x, _weights(3, 3, 3, 32), [1, 2, 2, 1], "SAME"), is_training)
  for width in [64, 128, 128, 256, 256, *6 * [512], 1024, 1024]:
    channels = int(x.shape[3])
    stride = 2 if 64 < width != channels else 1
    x = tf.nn.depthwise_conv2d(x, _weights(3, 3, channels, 1), [1, stride, stride, 1], "SAME")
    x = tf.nn.conv2d(_normalized(x, is_training), _weights(1, 1, channels, width), [1] * 4, "SAME")
    x = _normalized(x, is_training)
  return tf.matmul(tf.reduce_mean(x, [1, 2]), _weights(1024, 1000))


def depthwise_training() -> tuple[Any, Any]:
  """MobileNet on 8 images of 128 by 128."""
  x, feed = _fed(8, 128, 128, 3)
  return _trained(_mobilenet(x, is_training=True)), feed


def depthwise_one_image() -> tuple[Any, Any]:
  x, feed = _fed(1, 224, 224, 3)
  return _mobilenet(x, is_training=False), feed


def transposed_convolutions() -> tuple[Any, Any]:
  """Trains a generator of 16 images of 64 by 64."""
  noise, feed = _fed(16, 100)
  x = tf.reshape(tf.matmul(noise, _weights(100, 4 * 4 * 256)), [-1, 4, 4, 256])
  for side, width in (8, 128), (16, 64), (32, 32), (64, 3):
    kernel = _weights(5, 5, width, int(x.shape[3]))
    x = tf.nn.conv2d_transpose(_normalized(x, True), kernel, [16, side, side, width], [1, 2, 2, 1])
  return _trained(tf.tanh(x)), feed


def _gru(inputs: tf.Tensor, width: int) -> tf.Tensor:
  """Returns the states for `inputs` of shape [time, batch, width]."""
  gates, candidate, bias = (
    _weights(2 * width, 2 * width),
    _weights(2 * width, width),
    _weights(width),
  )

  def step(state: tf.Tensor, x: tf.Tensor) -> tf.Tensor:
    reset, keep = tf.split(tf.sigmoid(tf.matmul(tf.concat([x, state], 1), gates) + 1), 2, 1)
    new = tf.tanh(tf.matmul(tf.concat([x, reset * state], 1), candidate) + bias)
    return keep * state + (1 - keep) * new

  return tf.scan(step, inputs, tf.zeros_like(inputs[0]))


def gru_training() -> tuple[Any, Any]:
  x, feed = _fed(50, 32, 256)
  return _trained(_gru(x, 256)), feed


def gru_one_sequence() -> tuple[Any, Any]:
  x, feed = _fed(100, 1, 256)
  return _gru(x, 256)[-1], feed


def changing_shapes() -> tuple[Any, Any]:
  """Trains a GRU with self-attention. No step has the batch size and length of an earlier one."""
  x = tf.placeholder(tf.float32, [None, None, 128])
  states = tf.transpose(_gru(x, 128), [1, 0, 2])
  mixed = states + tf.matmul(tf.nn.softmax(tf.matmul(states, states, transpose_b=True)), states)
  mean, variance = tf.nn.moments(mixed, [2], keep_dims=True)
  output = tf.tensordot((mixed - mean) * tf.rsqrt(variance + 1e-6), _weights(128, 256), 1)
  shapes = [(10 + i % 41, 8 + i // 41, 128) for i in _RANDOM.permutation(41 * 25)[:200]]
  return _trained(output), [{x: _RANDOM.randn(*shape).astype(np.float32)} for shape in shapes]


CASES = {
  case.__name__: case
  for case in (
    depthwise_training,
    depthwise_one_image,
    transposed_convolutions,
    gru_training,
    gru_one_sequence,
    changing_shapes,
  )
}
