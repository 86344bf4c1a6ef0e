import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib.image.python.ops import distort_image_ops


@pytest.fixture(autouse=True)
def session():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


@pytest.mark.parametrize(
  "valid, top_k, expected",
  [(-1, -1, [[-1, 1, 0], [2, 1]]), (1, -1, [[1, -1, -1], [-1, 0]]), (3, 1, [[-1, 1, -1], [-1, 1]])],
)
def test_bipartite_match(valid, top_k, expected):
  matches = tf.contrib.image.bipartite_match([[5, 2], [4, 1], [3, np.inf]], valid, top_k)
  assert [match.eval().tolist() for match in matches] == expected


def test_half_a_turn_of_hue_mirrors_about_grey():
  pixels = np.float32([[[0.2, 0.5, 0.7]]])
  grey = distort_image_ops.random_hsv_in_yiq(pixels, 1, 0, 0).eval()
  np.testing.assert_allclose(grey, np.full([1, 1, 3], 0.4331), atol=1e-5)
  turned = distort_image_ops.adjust_hsv_in_yiq(pixels, np.pi).eval()
  np.testing.assert_allclose(turned, 2 * grey - pixels, atol=1e-5)
