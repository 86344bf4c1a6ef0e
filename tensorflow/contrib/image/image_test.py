import numpy as np
import pytest

import tensorflow as tf

IMAGE = np.arange(9, dtype=np.float32).reshape(3, 3)


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as opened:
    yield opened


def test_quarter_turns(sess):
  batch = np.stack([IMAGE, IMAGE])[..., None]
  turned = tf.contrib.image.rotate(batch, [np.pi / 2, np.pi])
  assert turned.shape == batch.shape
  np.testing.assert_array_equal(sess.run(turned)[..., 0], [np.rot90(IMAGE), np.rot90(IMAGE, 2)])


def test_half_a_pixel_blends_with_zeros_outside(sess):
  moved = tf.contrib.image.translate(IMAGE[1:2], [0.5, 0], "BILINEAR")
  np.testing.assert_allclose(sess.run(moved), [[1.5, 3.5, 4.5]])


def test_composition_applies_first_to_last(sess):
  image = tf.contrib.image
  turn = image.angles_to_projective_transforms(np.pi / 2, 3, 3)
  both = image.compose_transforms(turn, image.translations_to_projective_transforms([1, 0]))
  moved = image.transform(IMAGE, both, output_shape=[3, 4])
  np.testing.assert_array_equal(sess.run(moved), np.pad(np.rot90(IMAGE), [(0, 0), (1, 0)]))


def test_gradient_moves_back(sess):
  image = tf.constant(IMAGE)
  (grad,) = tf.gradients(tf.contrib.image.translate(image, [1, 0]), image)
  np.testing.assert_array_equal(sess.run(grad), [[1, 1, 0]] * 3)


@pytest.mark.parametrize("method", ["NEAREST", "BILINEAR"])
def test_points_at_infinity_are_zero(sess, method):
  moved = tf.raw_ops.ImageProjectiveTransform(
    images=IMAGE[None, ..., None], transforms=[[np.nan] * 8], interpolation=method
  )
  assert not sess.run(moved).any()
