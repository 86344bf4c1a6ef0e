"""How the time to build and to plan a graph grows with its size."""

import time

import tensorflow as tf


def measure(layers: int) -> tuple[int, float, float]:
  """Returns the size of a deep training graph, and the seconds to build it and to first run it."""
  with tf.Graph().as_default() as graph, tf.Session() as session:
    start = time.perf_counter()
    x = y = tf.placeholder(tf.float32, [None, 8])
    for _ in range(layers):
      y += tf.tanh(tf.matmul(y, tf.Variable(tf.zeros([8, 8]))))
    train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(y))
    built = time.perf_counter()
    session.run(tf.global_variables_initializer())
    session.run(train, {x: [[1.0] * 8]})
    return len(graph.get_operations()), built - start, time.perf_counter() - built


def main() -> None:
  measure(10)  # Imports what is needed.
  print(f"{'nodes':>8}{'build, s':>12}{'plan, s':>12}")
  for layers in 400, 4000:
    print("{:8}{:12.2f}{:12.2f}".format(*measure(layers)))
