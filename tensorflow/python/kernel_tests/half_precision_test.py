"""Whatever adds many 16-bit numbers keeps a wider sum: in their own type, it would stop growing."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import gen_array_ops

N = 6000  # The terms are near 1, and float16 cannot count past 2048.
ZEROS = np.zeros(N, np.int32)
COORDINATES = ZEROS[:, None]
EVERY = np.arange(N)[:, None]


def updated(update, indices, use_resource):
  def build(x):
    zero = tf.zeros([1], x.dtype)
    variable = tf.Variable(zero, use_resource=use_resource, collections=["fresh"])
    return tf.identity(update(variable, indices, x))

  return build


def image(x, layout="NHWC"):
  return tf.reshape(x, [1, 60, 100, 1] if layout == "NHWC" else [1, 1, 60, 100])


def slope(function, shape):
  """The gradient of an input of that shape, which `function` spreads over N elements."""

  def build(x):
    source = tf.ones(shape, x.dtype)
    y = function(source)
    return tf.convert_to_tensor(tf.gradients(y, source, tf.reshape(x, y.shape))[0])

  return build


def blank(like, layout="NHWC"):
  return image(tf.ones([N], like.dtype), layout)


def batch_norm(x):
  one = tf.ones([1], tf.float32)
  return tf.nn.fused_batch_norm(image(x), one, one)[1]


SUMS = {
  "reduce_sum": tf.reduce_sum,
  "reduce_sum of columns": lambda x: tf.reduce_sum(tf.reshape(x, [-1, 2]), 0),
  "reduce_mean": lambda x: tf.reduce_mean(x * 64),
  "reduce_euclidean_norm": tf.math.reduce_euclidean_norm,
  "reduce_logsumexp": tf.reduce_logsumexp,
  "reduce_std": tf.math.reduce_std,
  "norm": tf.norm,
  "l2_loss": tf.nn.l2_loss,
  "l2_normalize": tf.nn.l2_normalize,
  "global_norm": lambda x: tf.global_norm([x]),
  "moments": lambda x: tf.stack(tf.nn.moments(x, [0])),
  "fused_batch_norm": batch_norm,
  "cumsum": tf.cumsum,
  "add_n": lambda x: tf.add_n([x[:8], x[:8] * 2048, *[x[8:16] / 4] * 300]),
  "accumulate_n": lambda x: tf.accumulate_n([x[:8] * 2048, *[x[8:16] / 4] * 300]),
  "matmul": lambda x: tf.matmul(x[None], x[:, None]),
  "segment_sum": lambda x: tf.segment_sum(x, ZEROS),
  "segment_mean": lambda x: tf.segment_mean(x, ZEROS),
  "unsorted_segment_sum": lambda x: tf.unsorted_segment_sum(x, ZEROS, 1),
  "unsorted_segment_mean": lambda x: tf.unsorted_segment_mean(x, ZEROS, 1),
  "sparse_segment_sum": lambda x: tf.sparse_segment_sum(x, ZEROS, ZEROS),
  "sparse_reduce_sum": lambda x: tf.sparse_reduce_sum(tf.SparseTensor(EVERY, x, [N])),
  "sparse_add": lambda x: tf.sparse_add(tf.SparseTensor(COORDINATES, x, [1]), x[:1]),
  "softmax": tf.nn.softmax,
  "log_softmax": tf.nn.log_softmax,
  "cross_entropy": lambda x: tf.nn.sparse_softmax_cross_entropy_with_logits(labels=0, logits=x),
  "avg_pool": lambda x: tf.nn.avg_pool(image(x), [1, 60, 100, 1], [1] * 4, "VALID"),
  "conv2d": lambda x: tf.nn.conv2d(image(x), tf.reshape(x, [60, 100, 1, 1]), [1] * 4, "VALID"),
  "bias_add's gradient": slope(lambda b: tf.nn.bias_add(blank(b), b), [1]),
  "bias_add's in NCHW": slope(lambda b: tf.nn.bias_add(blank(b, "NCHW"), b, "NCHW"), [1]),
  "conv2d's gradient": slope(lambda w: tf.nn.conv2d(blank(w), w, [1] * 4, "SAME"), [1] * 4),
  "tile's gradient": slope(lambda x: tf.tile(x, [N]), [1]),
  "broadcast_to's gradient": slope(lambda x: tf.broadcast_to(x, [N]), [1]),
  "gather's gradient": slope(lambda x: tf.gather(x, ZEROS), [1]),
  "gather_nd's gradient": slope(lambda x: tf.gather_nd(x, np.zeros([N, 2], int)), [1, 1]),
  "upsampling's gradient": slope(lambda x: tf.image.resize_nearest_neighbor(x, [60, 100]), [1] * 4),
  "scatter_nd": lambda x: tf.scatter_nd(COORDINATES, x, [1]),
  "tensor_scatter_add": lambda x: tf.tensor_scatter_add(x[:1], COORDINATES, x),
  "tensor_scatter_sub": lambda x: tf.tensor_scatter_sub(x[:1], COORDINATES, x),
  "non_aliasing_add": lambda x: gen_array_ops.scatter_nd_non_aliasing_add(x[:1], COORDINATES, x),
  "scatter_add of a scalar": lambda x: updated(tf.scatter_add, ZEROS, False)(x[0]),
  **{
    f"{update.__name__}, {use_resource=}": updated(update, indices, use_resource)
    for update, indices in [
      (tf.scatter_add, ZEROS),
      (tf.scatter_sub, ZEROS),
      (tf.scatter_nd_add, COORDINATES),
      (tf.scatter_nd_sub, COORDINATES),
    ]
    for use_resource in (False, True)
  },
}


@pytest.mark.parametrize("name", SUMS)
def test_is_as_accurate_as_its_result_can_be(name):
  values = np.random.default_rng(0).uniform(0.5, 1.5, N).astype(np.float16)
  with tf.Graph().as_default(), tf.Session() as sess:
    inputs = [tf.placeholder(dtype, [N]) for dtype in (tf.float16, tf.float32)]
    results = [SUMS[name](x) for x in inputs]
    for _ in range(4):  # Later runs are compiled.
      sess.run(tf.variables_initializer(tf.get_collection("fresh")))
      actual, wanted = sess.run(results, dict.fromkeys(inputs, values))
      np.testing.assert_allclose(actual, wanted, rtol=3e-3)
