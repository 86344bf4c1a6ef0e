import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.framework import host_values, tensor_util


@pytest.mark.parametrize(
  ("value", "dtype"),
  [
    (1, tf.int32),
    ([1, 2**40], tf.int64),
    ([1, 2.5], tf.float32),
    ([], tf.float32),
    (True, tf.bool),
    (1j, tf.complex128),
    (np.float64(1), tf.float64),
    (np.arange(2, dtype=">i2"), tf.int16),
    ([tf.Dimension(3), -1], tf.int32),
    (range(3), tf.int32),
  ],
)
def test_inferred_types(value, dtype):
  constant = tf.constant(value)
  assert constant.dtype is dtype
  np.testing.assert_array_equal(tf.get_static_value(constant), value)


def test_strings_keep_every_byte():
  assert tf.get_static_value(tf.constant([["é", b"a\0"]])).tolist() == [[b"\xc3\xa9", b"a\0"]]
  assert tf.get_static_value(tf.constant(np.array(["a"]))).tolist() == [b"a"]


def test_shape_is_filled_with_the_last_value():
  assert tf.get_static_value(tf.constant([1, 2], shape=[2, 2])).tolist() == [[1, 2], [2, 2]]
  assert tf.constant(1, shape=[0, 2]).shape == [0, 2]


def test_later_changes_to_the_array_do_not_show():
  array = np.zeros(100, np.float32)
  constant = tf.constant(array)
  array += 1
  tf.get_static_value(constant)[:] = 2
  assert not tf.get_static_value(constant).any()


@pytest.mark.parametrize(
  ("args", "error", "message"),
  [
    ((None,), ValueError, "None values not supported"),
    (([1, None],), TypeError, "Failed to convert"),
    (([1, "a"],), TypeError, "Failed to convert"),
    (([[1], [1, 2]],), ValueError, "must be a dense tensor"),
    (([["a"], ["b", "c"]],), ValueError, "must be a dense tensor"),
    (([1, 1.5], tf.int32), TypeError, "Expected int32, got 1.5 of type 'float'"),
    (("a", tf.float32), TypeError, "Expected float32, got 'a'"),
    ((1, tf.string), TypeError, "Expected string, got 1"),
    (([1, 2, 3], None, [2]), ValueError, "Too many elements"),
    ((1, None, [-1]), ValueError, "negative"),
    (([1], None, [2], "c", True), TypeError, "Expected Tensor's shape"),
  ],
)
def test_bad_values(args, error, message):
  with pytest.raises(error, match=message):
    tf.constant(*args)


def test_bfloat16_rounds_ties_to_even():
  bits = tf.get_static_value(tf.constant([1 + 2**-8, 1 + 3 * 2**-8, -np.inf, np.nan], tf.bfloat16))
  np.testing.assert_array_equal(host_values.cast(bits, tf.float32), [1, 1 + 2**-6, -np.inf, np.nan])


@pytest.mark.parametrize("shape", [[], [1], [2, 3], [0, 2]])
def test_tensor_protos_round_trip(shape):
  numbers = np.random.default_rng(0).integers(0, 100, shape)
  for dtype in map(tf.as_dtype, [*range(1, 20), 22, 23]):
    source = numbers.astype(bytes) if dtype is tf.string else numbers
    expected = host_values.to_array(source, dtype)
    np.testing.assert_array_equal(
      tf.make_ndarray(tf.make_tensor_proto(source, dtype)), expected, strict=True
    )


def test_a_filled_proto_stays_small():
  assert tf.make_tensor_proto(7, shape=[10**6, 10**6]).int_val == [7]


def test_static_values_cannot_be_fed(graph):
  x = tf.placeholder(tf.float32, [2, 3])
  sizes = tf.concat([tf.shape(x), tf.range(2)], 0)
  assert tf.get_static_value(sizes).tolist() == [2, 3, 0, 1]
  assert not graph.is_feedable(sizes)
  assert tf.get_static_value(x) is None


def test_partly_known_shapes():
  x, size = tf.placeholder(tf.float32, [None, 3, 4]), tf.placeholder(tf.int32, [])
  sizes = tf.concat([tf.shape(x)[1:], tf.stack([size, 5]), [-1]], 0)
  assert tensor_util.constant_value_as_shape(sizes).as_list() == [3, 4, None, 5, None]
  assert tf.get_static_value(tf.stack([size, 5]), partial=True).tolist() == [None, 5]
