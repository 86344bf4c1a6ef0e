import numpy as np
import pytest

import tensorflow as tf


@pytest.fixture(autouse=True)
def session():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


def test_weights_line_up_with_the_batch():
  errors = np.float32([[1, 2, 3], [4, 5, 6]])
  assert tf.contrib.losses.absolute_difference(errors, 0 * errors, [2, 0]).eval() == 4
  assert len(tf.losses.get_losses()) == 1


def test_an_arg_scope_redirects_the_losses():
  with tf.contrib.framework.arg_scope([tf.contrib.losses.add_loss], loss_collection="other"):
    loss = tf.contrib.losses.softmax_cross_entropy([[0.0, 0.0]], [[1, 0]])
  assert (tf.get_collection("other"), tf.losses.get_losses()) == ([loss], [])
  assert loss.eval() == pytest.approx(np.log(2))
