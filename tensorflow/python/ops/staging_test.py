import pytest

import tensorflow as tf


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


def test_staging_area(sess):
  area = tf.contrib.staging.StagingArea([tf.int32], [[]], capacity=2)
  sess.run(area.put([1]))
  sess.run(area.put([2]))
  with pytest.raises(tf.errors.DeadlineExceededError):
    sess.run(area.put([3]), options=tf.RunOptions(timeout_in_ms=30))
  assert sess.run(area.peek(1)) == [2]
  assert sess.run([area.put([3]), area.get()])[1] == [1]
  assert sess.run(area.size()) == 2
  sess.run(area.clear())
  assert sess.run(area.size()) == 0
  with pytest.raises(tf.errors.ResourceExhaustedError, match="8 bytes"):
    sess.run(tf.contrib.staging.StagingArea([tf.int32], memory_limit=4).put([[1, 2]]))


@pytest.mark.parametrize("ordered", [False, True])
def test_map_staging_area(sess, ordered):
  area = tf.contrib.staging.MapStagingArea([tf.int32] * 2, names=["a", "b"], ordered=ordered)
  sizes = area.size(), area.incomplete_size()
  sess.run([area.put(7, {"b": 2}), area.put(9, {"a": 3, "b": 4})])
  assert sess.run(sizes) == (1, 1)
  sess.run(area.put(7, {"a": 1}))
  assert sess.run(area.peek(9)) == {"a": 3, "b": 4}
  assert sess.run(area.get()) == (7, {"a": 1, "b": 2})
  assert sess.run(area.get(9, ["b"])[1]) == {"b": 4}
  with pytest.raises(tf.errors.InvalidArgumentError, match="already been removed"):
    sess.run(area.get(9)[1])
  sess.run(area.clear())
  assert sess.run(sizes) == (0, 0)
