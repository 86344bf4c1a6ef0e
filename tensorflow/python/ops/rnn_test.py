import numpy as np
import pytest

import tensorflow as tf

cells = tf.nn.rnn_cell
X = np.random.RandomState(0).randn(3, 4, 2).astype(np.float32)
LENGTHS = [3, 1, 0]


def run(fetches, feed=None):
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    return session.run(fetches, feed)


def names():
  return [variable.op.name for variable in tf.global_variables()]


def sigmoid(x):
  return 1 / (1 + np.exp(-x))


def test_an_lstm_follows_its_equations_up_to_each_length():
  x, cell = tf.placeholder(tf.float32, [None, None, 2]), cells.LSTMCell(5)
  result = tf.nn.dynamic_rnn(cell, x, LENGTHS, dtype=tf.float32)
  assert result[0].shape.as_list() == [None, None, 5]
  assert names() == ["rnn/lstm_cell/kernel", "rnn/lstm_cell/bias"]
  (outputs, state), (kernel, bias) = run([result, cell.weights], {x: X})
  for row, length in enumerate(LENGTHS):
    c, h, expected = np.zeros(5), np.zeros(5), np.zeros([4, 5])
    for time in range(length):
      i, j, f, o = np.split(np.r_[X[row, time], h] @ kernel + bias, 4)
      c = c * sigmoid(f + 1) + sigmoid(i) * np.tanh(j)
      expected[time] = h = np.tanh(c) * sigmoid(o)
    np.testing.assert_allclose(outputs[row], expected, atol=1e-6)
    np.testing.assert_allclose([state.c[row], state.h[row]], [c, h], atol=1e-6)


def test_static_and_dynamic_rnns_agree_in_both_directions_and_in_their_gradients():
  x = tf.constant(X)
  pair = cells.MultiRNNCell([cells.GRUCell(3), cells.BasicLSTMCell(2)]), cells.BasicRNNCell(2)
  static, *_ = tf.nn.static_bidirectional_rnn(
    *pair, tf.unstack(x, axis=1), None, None, tf.float32, LENGTHS
  )
  dynamic, _ = tf.nn.bidirectional_dynamic_rnn(*pair, x, LENGTHS, dtype=tf.float32)
  assert names()[0] == "bidirectional_rnn/fw/multi_rnn_cell/cell_0/gru_cell/gates/kernel"
  assert len(pair[0].trainable_weights) == 6
  outputs = tf.stack(static, 1), tf.concat(dynamic, 2)
  for a, b in zip(
    *run([[y, *tf.gradients(y**2, [x, *tf.trainable_variables()])] for y in outputs])
  ):
    np.testing.assert_allclose(a, b, atol=1e-5)


def test_raw_rnn_can_do_what_dynamic_rnn_does():
  cell, x = cells.GRUCell(3), tf.constant(X)

  def loop_fn(time, output, state, count):
    state = cell.zero_state(3, tf.float32) if output is None else state
    return (
      time >= LENGTHS,
      x[:, time],
      state,
      output,
      tf.constant(0) if output is None else count + 1,
    )

  emitted, state, count = tf.nn.raw_rnn(cell, loop_fn)
  raw, dynamic = run(
    [(emitted.stack(), state, count), tf.nn.dynamic_rnn(cell, x, LENGTHS, dtype=tf.float32)]
  )
  np.testing.assert_allclose(raw[0].swapaxes(0, 1), dynamic[0][:, :3], atol=1e-6)
  np.testing.assert_allclose(raw[1], dynamic[1], atol=1e-6)
  assert raw[2] == 3


class OldStyleCell(cells.RNNCell):
  """Sums its inputs. Like many, it calls no base constructor."""

  state_size = output_size = 2

  def __init__(self):
    pass

  def __call__(self, inputs, state, scope=None):
    state += inputs * tf.get_variable("scale", [], initializer=tf.ones_initializer())
    return state, state


def test_a_cell_may_override_call_and_skip_the_constructor():
  cell = cells.MultiRNNCell([cells.DropoutWrapper(OldStyleCell())])
  outputs, _ = tf.nn.static_rnn(cell, tf.unstack(X, axis=1), dtype=tf.float32)
  assert names() == ["rnn/multi_rnn_cell/cell_0/scale"]
  np.testing.assert_allclose(run(tf.stack(outputs, 1)), X.cumsum(1), atol=1e-6)


def test_a_state_saver_carries_the_state_between_runs():
  class Saver:
    kept = tf.Variable(tf.zeros([3, 2]))

    def state(self, name):
      return self.kept + 0

    def save_state(self, name, value):
      return self.kept.assign(value)

  outputs, _ = tf.nn.static_state_saving_rnn(OldStyleCell(), tf.unstack(X, axis=1), Saver(), "sum")
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for runs in 1, 2:
      np.testing.assert_allclose(session.run(outputs[-1]), runs * X.sum(1), atol=1e-5)


def test_variational_dropout_keeps_its_mask_and_spares_the_memory():
  cell = cells.DropoutWrapper(cells.LSTMCell(40), 1, 0.5, 0.5, True, dtype=tf.float32, seed=1)
  outputs, state = run(tf.nn.dynamic_rnn(cell, X, dtype=tf.float32))
  dropped = outputs == 0
  assert (dropped == dropped[0, 0]).all() and 0 < dropped.mean() < 1
  assert state.c.all() and not state.h.all()


def test_a_second_cell_in_a_scope_needs_reuse():
  tf.nn.dynamic_rnn(cells.GRUCell(2), X, dtype=tf.float32)
  tf.nn.dynamic_rnn(cells.GRUCell(2, reuse=True), X, dtype=tf.float32)
  with pytest.raises(ValueError, match="rnn/gru_cell/gates/kernel already exists"):
    tf.nn.dynamic_rnn(cells.GRUCell(2), X, dtype=tf.float32)


@pytest.mark.parametrize(
  ("build", "error", "text"),
  [
    (lambda: tf.nn.dynamic_rnn("cell", X), TypeError, "is not an RNNCell"),
    (lambda: tf.nn.dynamic_rnn(cells.GRUCell(2), X), ValueError, "must give a dtype"),
    (lambda: tf.nn.dynamic_rnn(cells.GRUCell(2), X[0]), ValueError, "rank at least 3"),
    (lambda: tf.nn.dynamic_rnn(cells.GRUCell(2), X, 3, None, tf.float32), ValueError, "a vector"),
    (lambda: tf.nn.static_rnn(cells.GRUCell(2), tf.constant(X)), TypeError, "a sequence"),
    (lambda: cells.DropoutWrapper(cells.GRUCell(2), 1.5), ValueError, "input_keep_prob"),
    (lambda: cells.MultiRNNCell([]), ValueError, "at least one cell"),
  ],
)
def test_mistakes_are_named(build, error, text):
  with pytest.raises(error, match=text):
    build()


def test_a_batch_size_may_come_in_a_list():
  assert tf.nn.rnn_cell.GRUCell(3).zero_state([2], tf.float32).shape == [2, 3]
