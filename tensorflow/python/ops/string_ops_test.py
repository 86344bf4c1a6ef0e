import numpy as np
import pytest

import tensorflow as tf


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as opened:
    yield opened


def test_strong_hash_of_the_example_in_the_siphash_paper(sess):
  key = np.frombuffer(bytes(range(16)), "<i8").tolist()
  buckets = 2**63 - 1
  bucket = tf.strings.to_hash_bucket_strong(bytes(range(15)), buckets, key)
  assert sess.run(bucket) == 0xA129CA6149BE45E5 % buckets


def test_strong_hash_needs_a_key_of_two(sess):
  with pytest.raises(tf.errors.InvalidArgumentError, match="Key must have 2 elements"):
    sess.run(tf.strings.to_hash_bucket_strong("a", 2, [1]))


@pytest.mark.parametrize("shape", [None, [2, 2]])
def test_reduce_join_defaults_to_row_major_order(sess, shape):
  x = tf.placeholder(tf.string, shape)
  assert sess.run(tf.reduce_join(x, separator="-"), {x: [["a", "b"], ["c", "d"]]}) == b"a-b-c-d"


def test_old_and_new_spellings(sess):
  assert sess.run(tf.reduce_join(["a", "b"], reduction_indices=0, keepdims=True)) == [b"ab"]
  assert sess.run(tf.reduce_join("a")) == b"a"
  assert sess.run(tf.strings.to_number(input="2")) == 2
  assert sess.run(tf.string_split(["a,b"], delimiter=",").values).tolist() == [b"a", b"b"]
  assert sess.run(tf.strings.split(source=["a  b"]).values).tolist() == [b"a", b"b"]


def test_split_adds_an_axis_to_any_rank(sess):
  result = sess.run(tf.strings.split([[["a b", ""]], [["c", "d"]]]))
  assert result.indices.tolist() == [[0, 0, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [1, 0, 1, 0]]
  assert result.values.tolist() == [b"a", b"b", b"c", b"d"]
  assert result.dense_shape.tolist() == [2, 1, 2, 2]


def test_ragged_results_are_refused(sess):
  with pytest.raises(NotImplementedError, match="RaggedTensor"):
    tf.strings.split(["a"], result_type="RaggedTensor")


def test_format(sess):
  assert sess.run(tf.strings.format("x = {}", tf.constant([1, 2]))) == b"x = [1 2]"
  with pytest.raises(ValueError, match="2 placeholder"):
    tf.strings.format("{} {}", tf.constant(1))


def test_edit_distance(sess):
  def word(text):
    return tf.SparseTensor([[0, i] for i in range(len(text))], list(text), [1, len(text)])

  assert sess.run(tf.edit_distance(word("kitten"), word("sitting"), normalize=False)) == [3]
  with pytest.raises(TypeError, match="Truth must be a SparseTensor"):
    tf.edit_distance(word("a"), ["a"])
