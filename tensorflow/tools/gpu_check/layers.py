"""What goes to cuBLAS and cuDNN, and whole networks whose steps are replayed as graphs."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.tools.gpu_check.comparison import assert_like_cpu, random

_TOLERANCES = {tf.float32: 1e-4, tf.float64: 1e-10, tf.float16: 2e-2, tf.bfloat16: 1e-1}
_PRODUCTS = (
  ((3, 4), (4, 5)),
  ((3, 0), (0, 5)),
  ((33, 360), (360, 5)),  # Its sums are cut into slices.
  ((2, 3, 4), (2, 4, 5)),
  ((2, 3, 4), (4, 5)),
  ((3, 4), (2, 4, 5)),
  ((2, 1, 3, 3, 4), (1, 2, 3, 4, 5)),
  ((2, 3, 1, 3, 4), (3, 2, 4, 5)),
)
_EITHER = False, True


def _operand(*shape: int, dtype: tf.DType = tf.float32, skips: int = 0) -> tf.Tensor:
  """Returns a tensor that the compiler cannot fold. One that `skips` elements is not aligned."""
  values = tf.cast(tf.Variable(random(skips + int(np.prod(shape)))), dtype)
  return tf.reshape(values[skips:] if skips else values, shape)


def _with_gradients(y: tf.Tensor, *inputs: tf.Tensor) -> list[Any]:
  return [y, *tf.gradients(y, inputs, _operand(*y.shape.as_list(), dtype=y.dtype))]


def _layout(shape: Sequence[Any], is_first: bool) -> list[Any]:
  batch, *pixels, channels = shape
  return [batch, channels, *pixels] if is_first else list(shape)


def products(dtype: tf.DType) -> None:
  def flipped(shape: Sequence[int], flips: bool) -> tf.Tensor:
    return _operand(*shape[:-2], *shape[-2:][:: -1 if flips else 1], dtype=dtype)

  def build() -> Any:
    return [
      tf.matmul(flipped(a, i), flipped(b, j), adjoint_a=i, adjoint_b=j)
      for (a, b), i, j in itertools.product(_PRODUCTS, _EITHER, _EITHER)
    ]

  assert_like_cpu(build, tolerance=_TOLERANCES[dtype])


def convolution(seed: int) -> None:
  """Takes enough steps for the routes to be timed, and the fastest to be used."""
  rng = np.random.default_rng(seed)
  is_first = seed % 2 == 1
  dtype = [tf.float32, tf.float32, tf.float64, tf.float16][seed // 2 % 4]
  window = rng.integers(1, 5, 2) if seed % 10 else np.array([1, 1])
  strides, dilations = rng.permutation(np.array([rng.integers(1, 4, 2), [1, 1]]))
  pixels = (window - 1) * dilations + rng.integers(1, 7, 2)
  explicit = _layout([[0, 0], *rng.integers(0, 5, (2, 2)).tolist(), [0, 0]], is_first)
  groups, channels = int(rng.choice([1, 1, 2])), int(rng.choice([3, 8]))

  def build() -> Any:
    x = _operand(*_layout([2, *pixels, channels * groups], is_first), dtype=dtype, skips=seed % 3)
    w = _operand(*window, channels, 4, dtype=dtype)
    y = tf.nn.conv2d(
      x,
      w,
      _layout([1, *strides.tolist(), 1], is_first),
      ["SAME", "VALID", explicit][seed // 3 % 3],
      data_format="NCHW" if is_first else "NHWC",
      dilations=_layout([1, *dilations.tolist(), 1], is_first),
    )
    return _with_gradients(y, x, w)

  assert_like_cpu(build, steps=4, tolerance=_TOLERANCES[dtype])


def depthwise_and_volumes(is_first: bool) -> None:
  def build() -> Any:
    x, w = _operand(*_layout([2, 6, 5, 3], is_first)), _operand(3, 2, 3, 2)
    layout = "NCHW" if is_first else "NHWC"
    y = tf.nn.depthwise_conv2d_native(x, w, _layout([1, 2, 2, 1], is_first), "SAME", layout)
    volume, taps = _operand(*_layout([2, 4, 5, 3, 2], is_first)), _operand(3, 2, 2, 2, 3)
    layout = "NCDHW" if is_first else "NDHWC"
    z = tf.nn.conv3d(volume, taps, _layout([1, 2, 1, 2, 1], is_first), "SAME", layout)
    return _with_gradients(y, x, w), _with_gradients(z, volume, taps)

  assert_like_cpu(build, steps=5)


def pooling(dtype: tf.DType, is_first: bool, padding: str) -> None:
  def build() -> Any:
    results = []
    for pools, pixels, window, strides, layouts in [
      ((tf.nn.max_pool, tf.nn.avg_pool), (6, 7), (3, 2), (2, 1), ("NHWC", "NCHW")),
      ((tf.nn.max_pool3d, tf.nn.avg_pool3d), (4, 5, 3), (3, 2, 2), (2, 2, 1), ("NDHWC", "NCDHW")),
    ]:
      x = _operand(*_layout([2, *pixels, 3], is_first), dtype=dtype, skips=1)
      sizes = [_layout([1, *values, 1], is_first) for values in (window, strides)]
      for pool in pools:
        inputs = x, tf.nn.relu(x)  # The second has ties.
        results += [_with_gradients(pool(y, *sizes, padding, layouts[is_first]), y) for y in inputs]
    return results

  assert_like_cpu(build, tolerance=_TOLERANCES[dtype])


def batch_normalization(dtype: tf.DType, is_first: bool, is_training: bool, compiles: bool) -> None:
  def normalized(*shape: int) -> Any:
    x = _operand(*_layout(shape, is_first), dtype=dtype)
    scale, offset = _operand(5), _operand(5, skips=1)
    moments = [None] * 2 if is_training else [_operand(5, skips=2), tf.abs(_operand(5, skips=3))]
    y, *reported = tf.nn.fused_batch_norm(
      x, scale, offset, *moments, 0.01, "NCHW" if is_first else "NHWC", is_training
    )
    return reported, _with_gradients(y, x, scale, offset)

  def build() -> Any:
    return normalized(2, 8, 7, 5), normalized(1, 1, 1, 5), normalized(0, 2, 2, 5)

  assert_like_cpu(build, steps=2, tolerance=_TOLERANCES[dtype], compiles=compiles)


def _trained(logits: tf.Tensor) -> Any:
  labels = np.arange(logits.shape.as_list()[0]) % logits.shape.as_list()[1]
  loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
  with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    return loss, tf.train.MomentumOptimizer(0.05, 0.9).minimize(loss, tf.train.create_global_step())


def residual_network() -> None:
  def layer(x: tf.Tensor, size: int, stride: int = 1) -> tf.Tensor:
    x = tf.layers.conv2d(x, 8, size, stride, "same")
    return tf.tanh(tf.layers.batch_normalization(x, training=True))

  def build() -> Any:
    x = layer(tf.constant(random(4, 16, 16, 3)), 3, 2)
    for _ in range(3):
      x += layer(layer(x, 1), 3)
    x = tf.layers.flatten(tf.layers.max_pooling2d(x, 2, 2))
    return _trained(tf.layers.dense(tf.nn.dropout(x, rate=0.1), 3))

  assert_like_cpu(build, steps=10, tolerance=1e-3, is_all_on_gpu=False)


def recurrent_network() -> None:
  def build() -> Any:
    table = tf.get_variable("table", [9, 4])
    words = tf.nn.embedding_lookup(table, np.arange(18).reshape(3, 6) % 9)
    _, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(5), words, [6, 2, 4], dtype=tf.float32)
    return _trained(state.h)

  assert_like_cpu(build, steps=8, tolerance=1e-3)


def checks() -> Iterator[tuple[str, Callable[[], None]]]:
  narrow = tf.float32, tf.float16
  cases: list[tuple[Any, ...]] = [
    (products, _TOLERANCES),
    (convolution, range(60)),
    (depthwise_and_volumes, _EITHER),
    (pooling, narrow, _EITHER, ("SAME", "VALID")),
    (batch_normalization, narrow, _EITHER, _EITHER, _EITHER),
    (residual_network,),
    (recurrent_network,),
  ]
  for case, *choices in cases:
    for arguments in itertools.product(*choices):
      words = [str(getattr(argument, "name", argument)) for argument in arguments]
      yield " ".join([case.__name__, *words]), functools.partial(case, *arguments)
