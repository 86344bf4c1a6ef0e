import pytest

import tensorflow as tf


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as opened:
    yield opened


def test_conversions(sess):
  inner = tf.RaggedTensor.from_row_lengths([1, 2, 3], [2, 0, 1])
  x = tf.RaggedTensor.from_value_rowids(inner, [0, 2, 2], nrows=4)
  assert x.shape.as_list()[1:] == [None, None]
  assert sess.run(x).to_list() == [[[1, 2]], [], [[], [3]], []]
  assert sess.run(x.to_sparse()).indices.tolist() == [[0, 0, 0], [0, 0, 1], [2, 1, 0]]
  assert sess.run(x.bounding_shape()).tolist() == [4, 2, 2]
  assert sess.run(inner.to_tensor(-1)).tolist() == [[1, 2], [-1, -1], [3, -1]]


def test_bad_splits_are_refused(sess):
  splits = tf.placeholder(tf.int64, [None])
  x = tf.RaggedTensor.from_row_splits([1, 2, 3], splits)
  for bad in [1, 3], [0, 2], [0, 4, 3]:
    with pytest.raises(tf.errors.InvalidArgumentError, match="row_splits must rise"):
      sess.run(x, {splits: bad})


def test_splitting_keeps_the_outer_axes(sess):
  words = tf.strings.split([["a b"], [""]], result_type="RaggedTensor")
  assert sess.run(words).to_list() == [[[b"a", b"b"]], [[]]]
  assert sess.run(tf.strings.bytes_split(["ab", ""])).to_list() == [[b"a", b"b"], []]
  assert sess.run(tf.strings.bytes_split("ab")).tolist() == [b"a", b"b"]
  characters, offsets = sess.run(tf.strings.unicode_split_with_offsets(["\u00e9a"], "UTF-8"))
  assert characters.to_list() == [["\u00e9".encode(), b"a"]]
  assert offsets.to_list() == [[0, 2]]


def test_encoding_undoes_decoding(sess):
  texts = [["\u20ac1".encode(), b""], [b"a", b"bc"]]
  codes = tf.strings.unicode_decode(texts, "UTF-8")
  assert sess.run(tf.strings.unicode_encode(codes, "UTF-8")).to_list() == texts
  assert sess.run(tf.strings.unicode_encode([[97, 98], [99, 100]], "UTF-8")).tolist() == [
    b"ab",
    b"cd",
  ]
  assert sess.run(tf.strings.unicode_encode([97], "UTF-16-BE")) == b"\x00a"
