"""Random programs with nested conds and loops on two devices, against a plain evaluation."""

import random

import numpy as np
import pytest

import tensorflow as tf

STEP = 1e-30  # The imaginary part of f(x + STEP * 1j), over STEP, is f'(x) to full precision.


class Plain:
  """Runs a program on complex NumPy vectors."""

  tanh = staticmethod(np.tanh)

  def place(self, device, compute):
    return compute()

  def positive(self, x):
    return x.sum().real > 0

  def cond(self, pred, yes, no):
    return yes() if pred else no()

  def loop(self, count, body, state, width):
    for i in range(count):
      state = body(i, state)
    return state

  def scan(self, body, rows, start):
    totals = [start]
    for row in rows:
      totals.append(body(totals[-1], row))
    return sum(totals[1:])


class Graph:
  """Builds a program's graph."""

  tanh = staticmethod(tf.tanh)

  def place(self, device, compute):
    with tf.device(f"/cpu:{device}"):
      return compute()

  def positive(self, x):
    return tf.reduce_sum(x) > 0

  def cond(self, pred, yes, no):
    return tf.cond(pred, yes, no)

  def loop(self, count, body, state, width):
    def step(i, state):
      return i + 1, body(i, state)

    shapes = [tf.TensorShape([]), [tf.TensorShape([None])] * len(state)]
    return tf.while_loop(lambda i, _: i < count, step, [0, state], shapes, width)[1]

  def scan(self, body, rows, start):
    def shaped(x):
      return tf.reshape(x, [2])

    totals = tf.scan(lambda total, row: shaped(body(total, row)), tf.stack(rows), shaped(start))
    return tf.reduce_sum(totals, 0)


def run_program(on, seed, depth, floats, ints):
  """Interprets the program that `seed` stands for. Its form depends on no value."""
  rng = random.Random(seed)
  device, first, second, third = (rng.randrange(n) for n in (2, 2**30, 2**30, 2**30))
  a, b, n = rng.choice(floats), floats[-1 - rng.randrange(2)], rng.choice(ints)
  kind = rng.choice(["chain", "chain", "cond", "loop", "loop", "scan"] if depth else range(5))

  def part(seed, more_floats=(), more_ints=()):
    return run_program(on, seed, depth - 1, [*floats, *more_floats], [*ints, *more_ints])

  def compute():
    match kind:
      case "chain":
        return part(second, [part(first)]) + a
      case "cond":
        pred = on.positive(a) if third % 2 else n % 2 > 0
        return on.cond(pred, lambda: part(first), lambda: part(second))
      case "loop":
        width = [1, 2, 10][third % 3]
        state = on.loop(n, lambda i, s: [part(first, s, [i]), part(second, s, [i])], [a, b], width)
        return state[0] if third % 2 else state[0] - state[1]
      case "scan":
        return on.scan(lambda total, row: part(first, [total, row]), [a, b], b)
    return [lambda: a, lambda: on.tanh(a + b), lambda: on.tanh(a * b), lambda: b * 0.5][kind % 4]()

  return on.place(device, compute)


@pytest.mark.parametrize("seed", range(40))
def test_values_and_gradients_match_plain_evaluation(seed):
  xs = [tf.placeholder(tf.float64, [None if seed % 2 else 2]) for _ in range(2)]
  n = tf.placeholder(tf.int32, [])
  y = run_program(Graph(), seed, 3, xs, [n])
  grads = tf.gradients(
    y, xs, colocate_gradients_with_ops=seed % 3 > 0, unconnected_gradients="zero"
  )
  config = tf.ConfigProto(device_count={"CPU": 2}, operation_timeout_in_ms=20_000)
  with tf.Session(config=config) as session:
    for count in 0, 1, 3:
      point = np.random.default_rng([seed, count]).normal(size=(2, 2))

      def plain(values, count=count):
        return run_program(Plain(), seed, 3, list(values), [count])

      nudges = np.eye(4).reshape(4, 2, 2) * STEP * 1j
      expected = [plain(point + nudge).sum().imag / STEP for nudge in nudges]
      value, found = session.run([y, grads], {n: count, **dict(zip(xs, point))})
      np.testing.assert_allclose(value, plain(point), atol=1e-10)
      np.testing.assert_allclose(np.ravel(found), expected, atol=1e-10)


@pytest.mark.parametrize("seed", range(10))
def test_an_imported_program_has_the_same_gradients(seed):
  def gradients(graph):
    xs = [graph.get_tensor_by_name(name) for name in ("a:0", "b:0")]
    grads = tf.gradients(graph.get_tensor_by_name("y:0"), xs, unconnected_gradients="zero")
    config = tf.ConfigProto(device_count={"CPU": 2}, operation_timeout_in_ms=20_000)
    return tf.Session(config=config).run(grads, {"a:0": [0.3, -1], "b:0": [-0.5, 0.2], "n:0": 3})

  xs = [tf.placeholder(tf.float64, [2], name) for name in "ab"]
  tf.identity(run_program(Graph(), seed, 3, xs, [tf.placeholder(tf.int32, [], "n")]), "y")
  pruned = tf.graph_util.extract_sub_graph(tf.get_default_graph().as_graph_def(), [*"abny"])
  expected = gradients(tf.get_default_graph())
  with tf.Graph().as_default() as imported:
    tf.import_graph_def(pruned, name="")
    np.testing.assert_allclose(gradients(imported), expected, atol=1e-10)
