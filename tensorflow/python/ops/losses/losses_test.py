import numpy as np
import pytest

import tensorflow as tf

X, Y = np.random.default_rng(0).random([2, 4, 3], np.float32)
WEIGHTS = np.float32([[1], [0], [2], [0.5]])


def run(fetches, feeds=None):
  with tf.Session() as session:
    return session.run(fetches, feeds)


@pytest.mark.parametrize(
  "loss, expected",
  [
    ("absolute_difference", abs(X - Y)),
    ("mean_squared_error", (X - Y) ** 2),
    ("huber_loss", (X - Y) ** 2 / 2),
    ("hinge_loss", 1 - (2 * Y - 1) * X),
    ("log_loss", -Y * np.log(X) - (1 - Y) * np.log(1 - X)),
    ("sigmoid_cross_entropy", np.logaddexp(0, X) - X * Y),
  ],
)
def test_elementwise_losses(loss, expected):
  actual = getattr(tf.losses, loss)(Y, X, WEIGHTS, reduction="none")
  np.testing.assert_allclose(run(actual), expected * WEIGHTS, rtol=1e-4)


@pytest.mark.parametrize("weights", [0.0, 2.0, WEIGHTS])
def test_reductions(weights):
  full = np.broadcast_to(weights, X.shape)
  divisors = {
    "SUM": 1,
    "MEAN": full.sum(),
    "SUM_OVER_BATCH_SIZE": 12,
    "SUM_BY_NONZERO_WEIGHTS": np.count_nonzero(full),
  }
  for name, divisor in divisors.items():
    loss = tf.losses.compute_weighted_loss(X, weights, reduction=getattr(tf.losses.Reduction, name))
    assert run(loss) == pytest.approx((X * full).sum() / (divisor or 1), rel=1e-5)


def test_cross_entropies_agree_and_are_collected():
  classes = np.array([0, 2, 1, 1])
  dense = tf.losses.softmax_cross_entropy(np.eye(3)[classes], X, WEIGHTS[:, 0])
  sparse = tf.losses.sparse_softmax_cross_entropy(classes[:, None], X, WEIGHTS)
  tf.add_to_collection(tf.GraphKeys.REGULARIZATION_LOSSES, tf.constant(1.0))
  assert dense.op.name == "softmax_cross_entropy_loss/value"
  assert tf.losses.get_losses() == [dense, sparse]
  assert run(tf.losses.get_total_loss()) == pytest.approx(2 * run(sparse) + 1, rel=1e-5)


def test_pairwise_error():
  gaps = (X - Y)[:, :, None] - (X - Y)[:, None, :]
  assert run(tf.losses.mean_pairwise_squared_error(Y, X)) == pytest.approx(
    (gaps**2).sum() / 6, rel=1e-5
  )


def test_bad_arguments():
  with pytest.raises(ValueError, match="weights can not be broadcast"):
    tf.losses.mean_squared_error(Y, X, [1.0, 2.0, 3.0])
  with pytest.raises(ValueError, match="labels must not be None"):
    tf.losses.log_loss(None, X)
  with pytest.raises(ValueError, match="Invalid Reduction Key 'mean'"):
    tf.losses.log_loss(Y, X, reduction="mean")
  weights = tf.placeholder(tf.float32)
  with pytest.raises(tf.errors.InvalidArgumentError, match="weights can not be broadcast"):
    run(tf.losses.mean_squared_error(Y, X, weights), {weights: [1, 2, 3]})
