import random
import struct

import pytest

import tensorflow as tf
from tensorflow.python.kernel_tests.mutations import count_refusals


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as opened:
    yield opened


def feature(values):
  kinds = {int: "int64_list", float: "float_list", bytes: "bytes_list"}
  return tf.train.Feature(**({kinds[type(values[0])]: {"value": values}} if values else {}))


def example(**features):
  features = {key: feature(values) for key, values in features.items()}
  return tf.train.Example(features={"feature": features}).SerializeToString()


def sequence_example(context, **lists):
  lists = {key: {"feature": list(map(feature, steps))} for key, steps in lists.items()}
  return (
    context + tf.train.SequenceExample(feature_lists={"feature_list": lists}).SerializeToString()
  )


def field(number, payload):
  return bytes([number << 3 | 2, len(payload)]) + payload


def plain(value):
  return [part.tolist() for part in value] if isinstance(value, tuple) else value.tolist()


def test_batch_of_every_kind(sess):
  records = [example(a=[-3], b=[1.0, 2.0], c=[b"x", b""], d=[1, 2, 3, 2**62]), example(a=[4], b=[])]
  features = {
    "a": tf.FixedLenFeature([], tf.int64),
    "b": tf.FixedLenFeature([2, 1], tf.float32, [7, 8]),
    "c": tf.VarLenFeature(tf.string),
    "d": tf.FixedLenSequenceFeature([2], tf.int64, True, -1),
  }
  parsed = tf.parse_example(records, features)
  assert [parsed[key].shape.as_list() for key in "abd"] == [[2], [2, 2, 1], [2, None, 2]]
  assert {key: plain(value) for key, value in sess.run(parsed).items()} == {
    "a": [-3, 4],
    "b": [[[1], [2]], [[7], [8]]],
    "c": [[[0, 0], [0, 1]], [b"x", b""], [2, 2]],
    "d": [[[1, 2], [3, 2**62]], [[-1, -1], [-1, -1]]],
  }
  empty = sess.run(tf.parse_example([], features))
  assert (empty["b"].shape, empty["d"].shape) == ((0, 2, 1), (0, 0, 2))


def test_sparse_feature_is_sorted(sess):
  spec = {"m": tf.SparseFeature(["i", "j"], "v", tf.float32, [5, 2])}
  parsed = sess.run(tf.parse_single_example(example(i=[3, 1], j=[0, 1], v=[1.0, 2.0]), spec))
  assert {k: plain(v) for k, v in parsed.items()} == {"m": [[[1, 1], [3, 0]], [2, 1], [5, 2]]}


def test_integers_of_every_width_survive(sess):
  rng = random.Random(1)
  values = [sign * rng.getrandbits(bits) for bits in range(1, 64) for sign in (1, -1)]
  parsed = tf.parse_single_example(example(a=values), {"a": tf.VarLenFeature(tf.int64)})
  assert sess.run(parsed["a"].values).tolist() == values


@pytest.mark.parametrize(
  ("stored", "dtype", "values"),
  [
    (field(3, b"\x08\x01" + field(1, b"\x02\x03") + b"\x08\x04"), tf.int64, [1, 2, 3, 4]),
    (field(2, (b"\x0d" + struct.pack("<f", 1.5)) * 2), tf.float32, [1.5, 1.5]),
    (field(3, b"\x08\x01") + b"\x20\x05" + field(3, b"\x10\x07\x08\x02"), tf.int64, [1, 2]),
    (field(3, b"\x08\x01") + field(1, field(1, b"x")) + field(3, b"\x08\x02"), tf.int64, [2]),
  ],
  ids=["mixed packing", "unpacked floats", "merged lists and unknown fields", "last kind wins"],
)
def test_any_valid_encoding(sess, stored, dtype, values):
  entry = field(2, stored) + b"\x19" + bytes(8) + field(1, b"a")  # The key may come last.
  record = example(a=[b"replaced"]) + field(1, field(1, entry)) + field(9, b"?") + example(b=[1])
  parsed = tf.parse_single_example(record, {"a": tf.VarLenFeature(dtype)})
  assert sess.run(parsed["a"].values).tolist() == values


@pytest.mark.parametrize(
  ("record", "spec", "text"),
  [
    (
      b"",
      tf.FixedLenFeature([], tf.int64),
      r"Name: n, Feature: a \(data type: int64\) is required",
    ),
    (example(a=[1, 2]), tf.FixedLenFeature([], tf.int64), "Values size: 2"),
    (example(a=[1.0]), tf.VarLenFeature(tf.int64), "Data type: float but expected type: int64"),
    (example(a=[1]), tf.FixedLenSequenceFeature([2], tf.int64, True), "not a multiple"),
    (example(a=[1]), tf.FixedLenSequenceFeature([0], tf.int64, True), "not a multiple"),
    (b"\xff\x01", tf.VarLenFeature(tf.int64), "Could not parse example input"),
  ],
)
def test_bad_record(sess, record, spec, text):
  with pytest.raises(tf.errors.InvalidArgumentError, match=text):
    sess.run(tf.parse_example([record], {"a": spec}, example_names=["n"]))


@pytest.mark.parametrize(
  ("spec", "text"),
  [
    (tf.FixedLenFeature([None], tf.int64), "Consider using FixedLenSequenceFeature"),
    (tf.FixedLenSequenceFeature([], tf.int64), "requires allow_missing"),
    (tf.int64, "Invalid feature"),
  ],
)
def test_bad_feature(spec, text):
  with pytest.raises(ValueError, match=text):
    tf.parse_single_example(b"", {"a": spec})


CONTEXT = {"n": tf.FixedLenFeature([], tf.int64, 0)}
LISTS = {"p": tf.FixedLenSequenceFeature([2], tf.float32, True), "w": tf.VarLenFeature(tf.string)}
SEQUENCE = sequence_example(example(n=[2]), p=[[1.0, 2.0], [3.0, 4.0]], w=[[], [b"a", b"b"]])


def test_single_sequence(sess):
  context, lists = sess.run(tf.parse_single_sequence_example(SEQUENCE, CONTEXT, LISTS))
  assert context == {"n": 2}
  assert plain(lists["p"]) == [[1, 2], [3, 4]]
  assert plain(lists["w"]) == [[[1, 0], [1, 1]], [b"a", b"b"], [2, 2]]
  required = {"q": tf.FixedLenSequenceFeature([], tf.int64)}
  with pytest.raises(tf.errors.InvalidArgumentError, match="Feature list 'q' is required"):
    sess.run(tf.parse_single_sequence_example(SEQUENCE, None, required))


def test_batch_of_sequences(sess):
  context, lists, lengths = sess.run(tf.io.parse_sequence_example([b"", SEQUENCE], CONTEXT, LISTS))
  assert (plain(context["n"]), plain(lengths["p"])) == ([0, 2], [0, 2])
  assert plain(lists["p"]) == [[[0, 0], [0, 0]], [[1, 2], [3, 4]]]
  assert plain(lists["w"]) == [[[1, 1, 0], [1, 1, 1]], [b"a", b"b"], [2, 2, 2]]


def test_damaged_records(sess):
  record = tf.placeholder(tf.string)
  parsed = tf.parse_single_sequence_example(record, CONTEXT, LISTS)
  assert 0 < count_refusals(sess, parsed, record, SEQUENCE) < 400
