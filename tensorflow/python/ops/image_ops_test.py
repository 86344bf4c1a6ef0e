import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tensorflow as tf
from tensorflow.python.ops import gen_image_ops, image_ops

BATCH = np.random.default_rng(0).random((2, 6, 8, 3), np.float32)


@pytest.fixture(autouse=True)
def sess():
  with tf.Graph().as_default(), tf.Session() as opened:
    yield opened


def hidden(value):
  """Returns `value` as a tensor of which the graph knows only the rank."""
  return tf.placeholder_with_default(value, [None] * np.ndim(value))


def padded(x, rows, columns):
  return np.pad(x, [(0, 0), rows, columns, (0, 0)][-x.ndim :])


@pytest.mark.parametrize("make", [tf.constant, hidden])
@pytest.mark.parametrize("x", [BATCH, BATCH[0]], ids=["batch", "single"])
def test_geometry(x, make):
  image = make(x)
  pairs = [
    (tf.image.flip_left_right(image), np.flip(x, -2)),
    (tf.image.flip_up_down(image), np.flip(x, -3)),
    (tf.image.transpose(image), x.swapaxes(-3, -2)),
    (tf.image.central_crop(image, 0.5), x[..., 1:5, 2:6, :]),
    (tf.image.crop_to_bounding_box(image, make(1), 2, 3, 4), x[..., 1:4, 2:6, :]),
    (tf.image.pad_to_bounding_box(image, 1, make(2), 9, 10), padded(x, (1, 2), (2, 0))),
    (tf.image.resize_with_crop_or_pad(image, 9, 5), padded(x[..., 1:6, :], (1, 2), (0, 0))),
    (tf.image.resize_images(image, [3, 4]), x[..., ::2, ::2, :]),
    (tf.image.resize_images(image, [3, 99], preserve_aspect_ratio=True), x[..., ::2, ::2, :]),
    (tf.image.resize_image_with_pad(image, 3, 7), padded(x[..., ::2, ::2, :], (0, 0), (1, 2))),
    *((tf.image.rot90(image, make(k)), np.rot90(x, k, (-3, -2))) for k in (-1, 0, 1, 6)),
  ]
  for tensor, expected in pairs:
    assert_array_equal(tensor.eval(), expected)
    if make is tf.constant:
      assert tensor.shape.as_list() == list(expected.shape)


def test_target_sizes_are_static_whatever_the_input():
  image = tf.placeholder(tf.uint8)
  for resized in (
    tf.image.resize_with_crop_or_pad(image, 4, 5),
    tf.image.resize_image_with_pad(image, 4, 5),
    tf.image.resize_images(image, [4, 5]),
  ):
    assert resized.shape.as_list() == [4, 5, None]


def test_boxes_that_do_not_fit_are_refused_as_soon_as_known():
  with pytest.raises(ValueError, match="height must be >= target"):
    tf.image.crop_to_bounding_box(BATCH, 4, 0, 3, 3)
  with pytest.raises(tf.errors.InvalidArgumentError, match="height must be >= target"):
    tf.image.crop_to_bounding_box(hidden(BATCH), 4, 0, 3, 3).eval()
  with pytest.raises(ValueError, match="width must be <= target"):
    tf.image.pad_to_bounding_box(BATCH, 0, 1, 6, 8)


def test_bilinear_resizing_keeps_white_exactly_white():
  assert (tf.image.resize_images(np.full((7, 9, 3), 255, np.uint8), [31, 23]).eval() == 255).all()


def test_random_flips_treat_each_image_apart():
  pair = np.float32([[[0], [1]]])
  batch = tf.image.random_flip_left_right(np.stack([pair] * 100), seed=1).eval()
  single = tf.image.random_flip_up_down(pair.swapaxes(0, 1), seed=1)
  assert 30 < batch[:, 0, 0].sum() < 70
  assert 30 < sum(single.eval()[0, 0, 0] for _ in range(100)) < 70


def test_conversions_scale_to_the_range_of_the_type():
  convert, levels = tf.image.convert_image_dtype, np.arange(256, dtype=np.uint8)
  for dtype in tf.float32, tf.int16, tf.uint16:
    assert_array_equal(convert(convert(levels, dtype), tf.uint8).eval(), levels)
  assert_array_equal(convert([-1.0, 0.25, 2.0], tf.uint8, saturate=True).eval(), [0, 63, 255])


def test_adjustments_of_bytes_saturate():
  pixel = np.uint8([[[250, 100, 0]]])
  for adjusted, expected in [
    (tf.image.adjust_brightness(pixel, 0.2), [255, 151, 51]),
    (tf.image.adjust_hue(pixel, 1 / 3), [0, 250, 100]),
    (tf.image.adjust_saturation(pixel, 0), [250, 250, 250]),
    (tf.image.adjust_gamma(pixel, 2), [245, 39, 0]),
    (tf.image.grayscale_to_rgb(tf.image.rgb_to_grayscale(pixel)), [133, 133, 133]),
  ]:
    assert adjusted.dtype == tf.uint8
    assert adjusted.eval().ravel().tolist() == expected


def test_color_spaces_invert():
  assert_allclose(tf.image.yuv_to_rgb(tf.image.rgb_to_yuv(BATCH)).eval(), BATCH, atol=1e-5)
  assert_allclose(tf.image.yiq_to_rgb(tf.image.rgb_to_yiq(BATCH)).eval(), BATCH, atol=1e-5)


def test_standardization():
  standard = tf.image.per_image_standardization(BATCH + 100).eval()
  assert_allclose(standard.mean((1, 2, 3)), 0, atol=1e-3)
  assert_allclose(standard.std((1, 2, 3)), 1, atol=1e-3)
  assert_array_equal(tf.image.per_image_standardization(np.ones((2, 2, 3))).eval(), 0)


def test_measures():
  ramp = np.float32([[0, 1, 2], [10, 11, 12], [20, 21, 22]]).reshape(1, 3, 3, 1)
  assert tf.image.total_variation(ramp).eval() == [66]
  assert [step.eval().sum() for step in tf.image.image_gradients(ramp)] == [60, 6]
  assert tf.image.sobel_edges(ramp).eval()[0, 1, 1, 0].tolist() == [80, 8]
  assert_allclose(tf.image.psnr(BATCH, BATCH + 0.1, 1).eval(), [20, 20], rtol=1e-5)
  gray = np.full((12, 12, 1), 0.5, np.float32)
  assert tf.image.ssim(gray, gray / 2, 1).eval() == pytest.approx(0.8, abs=1e-3)


@pytest.mark.parametrize(
  "sample", [tf.image.sample_distorted_bounding_box, gen_image_ops.sample_distorted_bounding_box]
)
def test_distorted_boxes_keep_their_limits(sess, sample):
  middle = [[[0.4, 0.4, 0.6, 0.6]]]
  box = sample([50, 100, 3], middle, seed=1, min_object_covered=1.0, area_range=[0.2, 0.4])
  crops = [sess.run(box) for _ in range(50)]
  assert len({tuple(crop.begin) for crop in crops}) > 30
  for (top, left, _), (height, width, depth), corners in crops:
    assert top <= 20 <= 30 <= top + height <= 50
    assert left <= 40 <= 60 <= left + width <= 100
    assert 1000 <= height * width <= 2000
    assert 0.73 < width / height < 1.35
    assert depth == -1
    assert_allclose(
      corners[0, 0] * [50, 100, 50, 100], [top, left, top + height, left + width], 1e-6
    )
  with pytest.raises(tf.errors.InvalidArgumentError, match="No bounding boxes"):
    sess.run(sample([50, 100, 3], np.zeros((1, 0, 4), np.float32)))


def test_ssim_multiscale_gives_tensorflows_value():
  x = np.float32(np.sin(np.linspace(0, 900, 45 * 47)) ** 2).reshape(45, 47, 1)
  assert_allclose(tf.image.ssim_multiscale(x, x * x, 1.0, (0.2, 0.3, 0.5)).eval(), 0.960221, 1e-4)


def test_glimpses():
  images = np.tile(np.arange(10, 35, dtype="f").reshape([1, 5, 5, 1]), [3, 1, 1, 1])
  with tf.Graph().as_default(), tf.Session() as sess:
    for uniform in True, False:
      glimpses = tf.image.extract_glimpse(
        images, [3, 2], [[0, 0], [0.5, 0.3], [1, 1]], True, True, uniform
      )
      middle, aside, corner = sess.run(glimpses)
      np.testing.assert_array_equal(middle, images[0, 1:4, 1:3])
      np.testing.assert_array_equal(aside, images[0, 2:5, 2:4])
      np.testing.assert_array_equal(corner[:2, :1], images[0, 3:, 4:])
      assert 10 <= corner.min() <= corner.max() <= 34


def test_volume_patches():
  x = np.arange(1, 19).reshape([1, 2, 3, 3, 1])
  with tf.Graph().as_default(), tf.Session() as sess:
    patches = sess.run(tf.extract_volume_patches(x, [1, 2, 1, 2, 1], [1, 2, 3, 2, 1], "SAME"))
  assert patches.tolist() == [[[[[1, 2, 10, 11], [3, 0, 12, 0]]]]]


def test_combined_suppression_keeps_classes_apart():
  boxes = np.reshape([[0, 0, 1, 1], [0, 0, 1, 0.9], [0, 2, 1, 3]], [1, 3, 1, 4]).astype("f")
  scores = [[[0.5, 0.0], [0.25, 0.75], [0.125, 0.0]]]
  with tf.Graph().as_default(), tf.Session() as sess:
    found = sess.run(tf.image.combined_non_max_suppression(boxes, scores, 2, 4, 0.5, 0.1))
  assert found.nmsed_scores.tolist() == [[0.75, 0.5, 0.125, 0]]
  assert found.nmsed_classes.tolist() == [[1, 0, 0, 0]]
  assert found.nmsed_boxes[0, 2:].tolist() == [[0, 1, 1, 1], [0, 0, 0, 0]]
  assert found.valid_detections.tolist() == [3]


def test_a_glimpse_can_be_padded_with_zeros(sess):
  glimpse = image_ops.extract_glimpse_v2(
    tf.ones([1, 1, 1, 1]), [2, 2], [[1, 1]], False, False, "zero"
  )
  assert glimpse.eval().ravel().tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize(
  ("number", "word"), list(enumerate(["bilinear", "nearest", "bicubic", "area"]))
)
def test_resize_methods_by_word(number, word):
  by_number, by_word = (tf.image.resize(tf.ones([1, 2, 2, 1]), [3, 3], m) for m in (number, word))
  assert by_word.op.type == by_number.op.type
