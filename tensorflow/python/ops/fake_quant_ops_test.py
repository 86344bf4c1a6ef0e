import pytest

import tensorflow as tf

quantize = tf.quantization.quantize_and_dequantize


@pytest.mark.parametrize(
  ("options", "expected"),
  [
    ({}, [-2, -0.5, 0, 0.5]),
    ({"round_mode": "HALF_UP"}, [-2, -0.5, 0.5, 0.5]),
    ({"range_given": True}, [-1, -0.5, 0.25, 0.75]),
    ({"narrow_range": True}, [-2, -2 / 3, 0, 2 / 3]),
    ({"signed_input": False, "range_given": True}, [0, 0, 2 * 0.75 / 7, 0.75]),
  ],
)
def test_quantize_and_dequantize(options, expected):
  x = tf.constant([-2, -0.6, 0.25, 0.7])
  y = quantize(x, -1, 0.75, num_bits=3, **options)
  values, slopes = tf.Session().run([y, tf.gradients(y, x)[0]])
  assert values.tolist() == pytest.approx(expected)
  assert slopes.tolist() == [1] * 4


def test_empty_and_backward_ranges():
  assert tf.Session().run(quantize([0.0], 0, 0)) == 0
  with pytest.raises(tf.errors.InvalidArgumentError, match="Invalid range"):
    tf.Session().run(quantize([0.0], 1, 0, range_given=True))
