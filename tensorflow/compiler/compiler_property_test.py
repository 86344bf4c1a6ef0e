"""Random graphs give the same results with the compiler as without it."""

import numpy as np
import pytest

import tensorflow as tf

WIDTHS = [1, 3, 8, 20, 64]


def plain_config():
  config = tf.ConfigProto()
  config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
  return config


class RandomModel:
  """Tensors of shape [batch, width], whose values stay small, and the variables beside them."""

  def __init__(self, seed):
    self.random = np.random.RandomState(seed)
    self.width = self.choose(WIDTHS)
    self.x = tf.placeholder(tf.float32, [None, self.width])
    self.flag = tf.placeholder(tf.bool, [])
    self.use_resource = self.random.rand() < 0.3
    self.row = self.variable(self.width)
    self.matrix = self.variable(self.width, self.width)
    self.filter = self.variable(3, 1, self.width, self.width)
    self.counter = self.variable(self.width, trainable=False)
    self.awaited = []

  def choose(self, options):
    return options[self.random.randint(len(options))]

  def variable(self, *shape, trainable=True):
    value = self.random.randn(*shape).astype("f") / np.sqrt(np.prod(shape[:-1]))
    return tf.Variable(value, trainable, dtype=tf.float32, use_resource=self.use_resource)

  def grow(self, pool, steps, depth=0):
    pool = list(pool)
    kinds = [self.pointwise] * 5 + [self.reduction, self.view, self.layer] * 2
    if depth < 2:
      kinds += [self.branch, self.loop]
    if depth == 0:
      kinds += [self.update]
    for _ in range(steps):
      result = self.choose(kinds)(self.choose(pool[-3:]), self.choose(pool), depth)
      result.set_shape([None, self.width])
      pool.append(result)
    return pool

  def pointwise(self, a, b, _):
    return self.choose(
      [
        lambda: tf.tanh(a + b),
        lambda: 0.5 * (a - b),
        lambda: a * tf.sigmoid(b),
        lambda: a / (2 + tf.square(b)),
        lambda: tf.nn.softplus(a) - 0.7,
        lambda: tf.nn.elu(a * self.row),
        lambda: tf.tanh(a) ** 3 + tf.zeros_like(b),
        lambda: a * tf.ones_like(b) + 0,
        lambda: tf.where(self.x > 0, a, b),
        lambda: tf.cast(tf.logical_and(self.x > -1, self.x < 1), tf.float32) * a,
        lambda: tf.add_n([a, b, a]) / 3,
        lambda: tf.sin(a) * tf.rsqrt(1 + b * b),
        lambda: tf.cast(tf.cast(a, tf.float64) * 0.9, tf.float32),
        lambda: a * tf.cast(tf.shape(b)[0] > 2, tf.float32),
      ]
    )()

  def reduction(self, a, b, _):
    axis = self.choose([0, 1, None])
    return self.choose(
      [
        lambda: a - tf.reduce_mean(b, axis, keepdims=True),
        lambda: a * tf.rsqrt(tf.reduce_mean(a * a, axis, keepdims=True) + 1),
        lambda: tf.nn.softmax(a) + tf.tanh(tf.nn.l2_loss(b) / 1000),
      ]
    )()

  def view(self, a, b, _):
    both = tf.concat([a, b], 1)
    return self.choose(
      [
        lambda: tf.multiply(*tf.split(tf.tanh(both), 2, 1)),
        lambda: both[:, 1 : self.width + 1] * 0.9,
        lambda: both[:, ::2] - b[:1] / 2,
        lambda: tf.tile(a[:, :1], [1, self.width]) / 2 + b / 2,
        lambda: tf.unstack(tf.transpose(tf.stack([a, b], 1), [1, 0, 2]), 2)[1] * 0.9,
        lambda: tf.reshape(tf.tanh(tf.reshape(a, [-1])), tf.shape(b)),
        lambda: tf.gather(a, tf.where(tf.is_finite(self.x[:, 0]))[:, 0]),
      ]
    )()

  def layer(self, a, b, _):
    image, gamma = a[None, :, None], 1 + self.row / 4
    convolved = lambda: tf.nn.conv2d(image, self.filter, [1, 1, 1, 1], "SAME")  # noqa: E731
    normalized = lambda x, **options: tf.nn.fused_batch_norm(  # noqa: E731
      x, gamma, self.row, epsilon=0.5, **options
    )[0][0, :, 0]
    moments = {"mean": self.row, "variance": tf.square(gamma), "is_training": False}
    return self.choose(
      [
        lambda: tf.tanh(tf.nn.bias_add(tf.matmul(a, self.matrix), self.row)),
        lambda: tf.matmul(a, tf.transpose(self.matrix)) * self.row / 2 + b / 2,
        lambda: (tf.matmul(a, self.matrix) + tf.matmul(b, self.matrix, False, True)) / 2,
        lambda: normalized(convolved()) / 2,
        lambda: tf.tanh(normalized(convolved(), **moments) + b),
      ]
    )()

  def branch(self, a, b, depth):
    predicate = self.choose(
      [lambda: self.flag, lambda: self.x[0, 0] > 0, lambda: tf.placeholder_with_default(True, [])]
    )()
    arm = lambda: self.grow([a, b], 2, depth + 1)[-1]  # noqa: E731
    return tf.cond(predicate, arm, arm)

  def loop(self, a, b, depth):
    count = self.choose([0, 2, 11] if depth == 0 else [0, 2])
    body = lambda i, h, g: (i + 1, tf.tanh(self.grow([b, g, h], 2, depth + 1)[-1] / 2), h)  # noqa: E731
    return tf.add(*tf.while_loop(lambda i, *_: i < count, body, (0, a, b))[1:]) / 2

  def update(self, a, b, _):
    """The copy before the update must keep the old value, and the read after it see the new."""
    with tf.control_dependencies(self.awaited):
      before = self.counter.read_value() * 1
    with tf.control_dependencies([before]):
      change = tf.assign_add(self.counter, tf.tanh(tf.reduce_mean(a, 0)) / 8)
    with tf.control_dependencies([change]):
      after = self.counter.read_value() * 1
    self.awaited = [after]
    return b + tf.stop_gradient(after - before)


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs(seed):
  with tf.Graph().as_default():
    model = RandomModel(seed)
    tensors = model.grow([model.x], 12)
    loss = tf.reduce_mean(tensors[-1] * model.choose(tensors))
    gradients = [g for g in tf.gradients(loss, [model.x, model.row, model.matrix]) if g is not None]
    with tf.control_dependencies([loss, *gradients]):
      train = tf.assign_sub(model.matrix, model.matrix * tf.tanh(loss) / 4)
    fetches = [loss, tensors[-1], model.choose(tensors), *map(tf.convert_to_tensor, gradients)]
    results = []
    for config in plain_config(), None:
      data = np.random.RandomState(seed)
      with tf.Session(config=config) as session:
        session.run(tf.global_variables_initializer())
        results.append([])
        for step, batch in enumerate([5, 5, 1, 300, 5, 300]):
          feed = {model.x: data.randn(batch, model.width), model.flag: step % 3 == 0}
          results[-1] += session.run([fetches, train], feed)[0]
  for expected, actual in zip(*results):
    scale = np.abs(expected).max()
    np.testing.assert_allclose(actual, expected, rtol=0, atol=2e-4 * scale + 1e-6)


def reshuffled(random, x):
  """Returns a random view, broadcast or sum of `x`, whose static shape is known."""
  shape = x.shape.as_list() or [1]
  x, axis = tf.reshape(x, shape), random.randint(len(shape))
  thin = [size if random.rand() < 0.5 else 1 for size in shape]
  other = tf.constant(random.randint(-2, 3, thin), x.dtype)
  axes = np.flatnonzero(random.rand(len(shape)) < 0.5)
  start, step = random.randint(shape[axis]), random.choice([1, 1, 2, -1])
  choices = [
    lambda: x + other,
    lambda: tf.maximum(x, other) - x,
    lambda: tf.where(x > other, x, -x),
    lambda: tf.cast(tf.cast(x, tf.bool)[..., : 1 + shape[-1] // 2], x.dtype),
    lambda: tf.transpose(x, random.permutation(len(shape))),
    lambda: tf.transpose(x, [*random.permutation(len(shape) - 1), len(shape) - 1]),
    lambda: tf.reshape(x, random.permutation(shape)),
    lambda: tf.reshape(x, [-1, shape[-1]]),
    lambda: x[(slice(None),) * axis + (slice(start, None, step),)],
    lambda: tf.tile(x, 1 + np.eye(len(shape), dtype=int)[axis]),
    lambda: tf.reduce_sum(x, axes),
    lambda: tf.minimum(x, tf.reduce_sum(x, axes, keepdims=True)),
  ]
  return choices[random.randint(len(choices))]()


@pytest.mark.parametrize("seed", range(100))
def test_random_layouts(seed):
  """Small whole numbers are exact in any order."""
  random = np.random.RandomState(seed)
  shape = [1 << 20]
  while np.prod(shape) > 100_000:
    shape = random.choice([1, 2, 3, 7, 16, 20, 64, 130, 3000], random.randint(1, 5))
  with tf.Graph().as_default():
    tensors = [tf.placeholder(tf.float32 if seed % 4 else tf.int32, shape)]
    for _ in range(7):
      result = reshuffled(random, tensors[-random.randint(1, 3) :][0])
      tensors.append(tf.clip_by_value(result, -9, 9) if "Sum" in result.op.type else result)
    fetches, feed = tensors[-2:], {tensors[0]: random.randint(-3, 4, shape)}
    with tf.Session(config=plain_config()) as session:
      expected = session.run(fetches, feed)
    with tf.Session() as session:
      for _ in range(3):
        np.testing.assert_equal(session.run(fetches, feed), expected)
