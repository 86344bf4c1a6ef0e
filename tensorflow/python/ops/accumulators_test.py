import pytest

import tensorflow as tf


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


@pytest.mark.parametrize(("reduction", "expected"), [("MEAN", [2, 4]), ("SUM", [4, 8])])
def test_stale_gradients_are_dropped(sess, reduction, expected):
  accumulator = tf.ConditionalAccumulator(tf.float32, [2], reduction_type=reduction)
  sess.run(accumulator.set_global_step(5))
  for grad, step in ([1, 2], 5), ([9, 9], 4), ([3, 6], 6):
    sess.run(accumulator.apply_grad(grad, step))
  assert sess.run(accumulator.take_grad(2)).tolist() == expected
  sess.run(accumulator.apply_grad([1, 1], 5))
  assert sess.run(accumulator.num_accumulated()) == 0


def test_each_row_has_its_own_mean(sess):
  accumulator = tf.SparseConditionalAccumulator(tf.float32, [4, 1])
  applies = [accumulator.apply_grad([2, 0], [[1], [2]]), accumulator.apply_grad([2], [[5]], [4, 1])]
  _, taken = sess.run([applies, accumulator.take_grad(2)])
  assert [part.tolist() for part in taken] == [[0, 2], [[2], [3]], [4, 1]]
  with pytest.raises(tf.errors.InvalidArgumentError, match="index 4"):
    sess.run(accumulator.apply_grad([4], [[1]]))
