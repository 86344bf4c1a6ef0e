import numpy as np
import pytest

import tensorflow as tf


def passes(check):
  with tf.Session() as session:
    try:
      session.run(check)
    except tf.errors.InvalidArgumentError as error:
      assert "why" in error.message
      return False
  return True


def hidden(value):
  return tf.placeholder_with_default(value, None)


@pytest.mark.parametrize(
  ("name", "operands", "expected"),
  [
    ("equal", [0.0], [False, True, False]),
    ("none_equal", [0.0], [True, False, True]),
    ("less", [0.0], [True, False, False]),
    ("less_equal", [0.0], [True, True, False]),
    ("greater", [0.0], [False, False, True]),
    ("greater_equal", [0.0], [False, True, True]),
    ("near", [1e-7], [False, True, False]),
    ("negative", [], [True, False, False]),
    ("non_positive", [], [True, True, False]),
    ("positive", [], [False, False, True]),
    ("non_negative", [], [False, True, True]),
  ],
)
def test_comparisons(name, operands, expected):
  check = getattr(tf.debugging, f"assert_{name}")
  assert [
    passes(check(hidden([x]), *operands, message="why")) for x in (-1.0, 0.0, 1.0)
  ] == expected


@pytest.mark.parametrize(
  ("check", "right", "wrong"),
  [("assert_rank", 1, 0), ("assert_rank_at_least", 0, 2), ("assert_rank_in", [0, 1], [0, 2])],
)
def test_ranks_are_checked_as_early_as_possible(check, right, wrong):
  check = getattr(tf, check)
  assert passes([check(hidden([1]), right), check([1], right)])
  assert not passes(check(hidden([1]), wrong, message="why"))
  with pytest.raises(ValueError, match="Received rank 1"):
    check([1], wrong)


@pytest.mark.parametrize(
  ("check", "right", "wrong", "error"),
  [
    (lambda x: tf.assert_equal(x, 1), [1, 1], [1, 2], tf.errors.InvalidArgumentError),
    (lambda x: tf.assert_type(x, tf.int32), 1, 1.0, TypeError),
    (lambda x: tf.assert_integer(x), 1, 1.0, TypeError),
    (lambda x: tf.assert_scalar(x), 1, [1], ValueError),
    (lambda x: tf.assert_same_float_dtype([tf.constant(x), None]), 1.0, 1, ValueError),
    (lambda x: tf.assert_proper_iterable(x), [1], "text", TypeError),
  ],
)
def test_checks_while_building(check, right, wrong, error):
  check(right)
  with pytest.raises(error):
    check(wrong)


def test_order():
  checks = [[tf.is_non_decreasing(x), tf.is_strictly_increasing(x)] for x in ([1], [1, 1], [2, 1])]
  with tf.Session() as session:
    assert session.run(checks) == [[True, True], [True, False], [False, False]]


def test_numerics():
  tf.exp(tf.log(tf.constant(-1.0), name="why"))
  assert not passes(tf.add_check_numerics_ops())
  assert passes(tf.verify_tensor_all_finite(1.0, "why"))
  assert not passes(tf.debugging.assert_all_finite(np.inf, "why"))


def test_assert_shapes():
  with tf.Graph().as_default(), tf.Session() as sess:
    x, y = tf.placeholder(tf.float32), tf.zeros([5, 4, 2])
    check = tf.debugging.assert_shapes({x: ("N", 3), y: (..., None, "N"), 1.0: ()})
    sess.run(check, {x: [[1, 2, 3]] * 2})
    for wrong in [[1, 2, 3]], [[1, 2]] * 2, [1, 2, 3]:
      with pytest.raises(tf.errors.InvalidArgumentError):
        sess.run(check, {x: wrong})
    with pytest.raises(ValueError, match="must have size 5. Received size 2"):
      tf.debugging.assert_shapes([(y, "N.N")])
