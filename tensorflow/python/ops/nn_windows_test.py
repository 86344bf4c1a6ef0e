"""Tests the many spellings of convolution and pooling against the plain ones."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.kernel_tests import window_references as reference
from tensorflow.python.ops import nn_ops

FORMATS = {1: ("NWC", "NCW"), 2: ("NHWC", "NCHW"), 3: ("NDHWC", "NCDHW")}


def normal(*shape):
  return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def check(actual, expected):
  assert actual.shape.as_list() == list(expected.shape)
  with tf.Session() as sess:
    np.testing.assert_allclose(sess.run(actual), expected, atol=1e-4)


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize("channels_first", [False, True])
def test_every_rank_and_layout(rank, channels_first):
  data_format = FORMATS[rank][channels_first]
  x, w = normal(2, *[5] * (rank + 1)), normal(*[2] * rank, 5, 3)
  twos = [1, 1, *[2] * rank] if channels_first else [1, *[2] * rank, 1]
  attrs = {"strides": twos, "padding": "SAME", "data_format": data_format}
  y = np.float32(reference.convolve(x, w, **attrs))
  spread = reference.backprop_input(x.shape, w, y, **attrs)
  check(tf.nn.convolution(x, w, "SAME", [2] * rank, data_format=data_format), y)
  check(getattr(tf.nn, f"conv{rank}d")(x, w, 2, "SAME", data_format=data_format), y)
  for transpose in tf.nn.conv_transpose, getattr(tf.nn, f"conv{rank}d_transpose"):
    check(transpose(y, w, x.shape, twos, data_format=data_format), spread)
  for kind, function in ("max", reference.max_pool), ("avg", reference.avg_pool):
    pooled = function(x, ksize=twos, **attrs)
    for suffix in f"{rank}d", "_v2":
      check(getattr(tf.nn, f"{kind}_pool{suffix}")(x, 2, [2], "SAME", data_format), pooled)
    dilated = function(
      x, ksize=twos, **attrs | {"padding": "VALID", "strides": [1] * 5}, dilations=twos
    )
    two = [2] * rank
    check(tf.nn.pool(x, two, kind.upper(), "VALID", two, data_format=data_format), dilated)


def test_dilated_padded_and_separable_convolutions():
  x, w, mix = normal(2, 7, 6, 3), normal(3, 2, 3, 3), normal(1, 1, 9, 2)
  attrs = {"strides": [1] * 4, "padding": "SAME", "dilations": [1, 3, 3, 1]}
  dilated = reference.convolve(x, w, **attrs)
  check(tf.nn.atrous_conv2d(x, w, 3, "SAME"), dilated)
  check(
    tf.nn.with_space_to_batch(x, [3, 3], "SAME", lambda y, _, p: tf.nn.conv2d(y, w, 1, p), w.shape),
    dilated,
  )
  spread = reference.backprop_input(x.shape, w, x, **attrs)
  check(tf.nn.atrous_conv2d_transpose(x, w, x.shape, 3, "SAME"), spread)
  separable = reference.convolve(x, w, depthwise=True, **attrs) @ mix[0, 0]
  check(tf.nn.separable_conv2d(x, w, mix, [1] * 4, "SAME", [3, 3]), separable)
  pads = [[0, 0], [2, 0], [1, 3], [0, 0]]
  check(
    tf.nn.conv2d(x, w, 1, pads),
    reference.convolve(np.pad(x, pads), w, strides=[1] * 4, padding="VALID"),
  )


def test_static_shapes_keep_what_is_known():
  x, w = tf.placeholder(tf.float32, [None, 9, None, 3]), normal(3, 3, 3, 3)
  assert tf.nn.conv2d(x, w, 2, "VALID").shape.as_list() == [None, 4, None, 3]
  assert tf.nn.max_pool(x, 2, 2, "SAME").shape.as_list() == [None, 5, None, 3]
  y = tf.nn.conv2d_transpose(x, w, [tf.shape(x)[0], 18, 8, 3], 2)
  assert y.shape.as_list() == [None, 18, 8, 3]


@pytest.mark.parametrize(
  ("build", "text"),
  [
    (lambda x: tf.nn.conv2d(x, x, [1, 1, 1], "SAME"), "length 1, 2 or 4"),
    (lambda x: tf.nn.conv2d(x, x, 1, [1, 1]), "a pair of numbers per axis"),
    (lambda x: tf.nn.conv2d(x, x, 1, "same"), "same"),
    (lambda x: tf.nn.max_pool(x, 1, 1, "SAME", "NWC"), "data_format"),
    (lambda x: tf.nn.pool(x, [1, 1], "MIN", "SAME"), "pooling_type"),
    (lambda x: tf.nn.pool(x, [1, 1], "MAX", "SAME", [2, 2]), "SAME padding"),
  ],
)
def test_bad_arguments(build, text):
  with pytest.raises(ValueError, match=text):
    build(tf.ones([2, 2, 2, 2]))


def test_dilation_and_erosion_ignore_the_padding():
  x, kernel = normal(2, 5, 6, 3) - 9, normal(3, 3, 3)
  padded = np.pad(x, [(0, 0), (2, 2), (1, 1), (0, 0)], constant_values=np.nan)
  windows = np.lib.stride_tricks.sliding_window_view(padded, (5, 3), (1, 2))[..., ::2, :]
  offsets = kernel.transpose(2, 0, 1)
  window = [1, 1, 1, 1], [1, 2, 1, 1], "SAME"
  check(tf.nn.dilation2d(x, kernel, *window), np.nanmax(windows + offsets, (4, 5)))
  check(tf.nn.erosion2d(x, kernel, *window), np.nanmin(windows - offsets[:, ::-1, ::-1], (4, 5)))


@pytest.mark.parametrize(
  ("pseudo_random", "rows", "columns"),
  [
    (False, [0, 2, 3, 4, 6, 8, 9, 11, 13, 14, 16, 17, 18, 20], [0, 2, 3, 5, 7, 9, 11, 13]),
    (True, [0, 1, 3, 4, 6, 8, 9, 11, 12, 14, 15, 17, 18, 20], [0, 2, 4, 5, 7, 9, 11, 13]),
  ],
)
def test_seeded_fractional_grids_are_tensorflows(pseudo_random, rows, columns):
  with tf.Graph().as_default(), tf.Session() as sess:
    x, ratios = np.arange(260).reshape([1, 20, 13, 1]), [1, 1.44, 1.73, 1]
    pooled, *edges = sess.run(
      tf.nn.fractional_max_pool(x, ratios, pseudo_random, False, True, 1, 2)
    )
    assert [edge.tolist() for edge in edges] == [rows, columns]
    np.testing.assert_array_equal(pooled, x[:, edges[0][1:] - 1][:, :, edges[1][1:] - 1])
    unseeded = tf.nn.fractional_avg_pool(x, ratios, pseudo_random)[1]
    assert len({tuple(sess.run(unseeded)) for _ in range(20)}) > 1


def test_a_seed_fixes_the_grid_of_fractional_pooling():
  images = tf.ones([1, 30, 30, 1])
  _, rows, _ = nn_ops.fractional_max_pool_v2(images, [1, 1.4, 1.4, 1], seed=3)
  with tf.Session():
    assert rows.eval().tolist() == rows.eval().tolist()


def test_sizes_from_python_2_division():
  x, kernel = normal(1, 4, 4, 2), normal(2, 2, 2, 1)
  whole, halves = [1, 2, 2, 1], [1, 4 / 2, np.float32(5 / 2), 1]
  with tf.Session() as sess:
    for make in (
      lambda sizes: tf.nn.max_pool(x, sizes, sizes, "VALID"),
      lambda sizes: tf.nn.conv2d(x, kernel, sizes, "VALID"),
      lambda sizes: tf.nn.atrous_conv2d(x, kernel, sizes[1], "SAME"),
      lambda sizes: tf.space_to_batch(x, [[0, 0], [0, 0]], sizes[1]),
    ):
      check(make(halves), sess.run(make(whole)))


def test_convolution_object():
  x, kernel = normal(1, 6, 6, 2), normal(2, 2, 2, 3)
  convolve = nn_ops.Convolution(x.shape, kernel.shape, "SAME", dilation_rate=[2, 2])
  with tf.Session() as sess:
    check(convolve(x, kernel), sess.run(tf.nn.atrous_conv2d(x, kernel, 2, "SAME")))
  with pytest.raises(ValueError, match="same rank"):
    nn_ops.Convolution(x.shape, [2, 2, 3], "SAME")
